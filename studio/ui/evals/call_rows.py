"""What a call sent and received, as rows of a feed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QApplication

from studio.debugger.values import Value, is_message
from studio.protocol.packing import to_json
from studio.ui.debug.messages import LONG, message_card
from studio.ui.debug.rows import Action, Block, Caption, Card, Row
from studio.ui.debug.shapes import clipped
from studio.ui.i18n import tr

_MESSAGES = 30


def value_rows(value: Any) -> list[Row]:
    """Messages as cards, and anything else as JSON."""
    items = value if isinstance(value, list) and value and all(map(is_message, value)) else [value]
    return [
        message_card(item, LONG) if is_message(item) else text_card(tr("Value"), "muted", item)
        for item in items
    ]


def text_card(title: str, token: str, value: Any) -> Card:
    text = value if isinstance(value, str) else to_json(value, 2)
    return Card(title, token, [Block(clipped(text, LONG), mono=not isinstance(value, str))])


def stored_rows(title: str, value: Value, limit: int, more: Callable[[], object]) -> list[Row]:
    """Of a long conversation, only the latest `limit` pages are read."""
    copy = Action("copy", tr("Copy as JSON"), partial(_copy, value))
    rows: list[Row] = [Caption(title.upper(), actions=[copy])]
    if value.kind is not list or not value.length:
        return rows + value_rows(value.preview(200))
    if earlier := max(value.length - _MESSAGES * limit, 0):
        rows.append(Caption(tr("Show earlier ones ({n})", n=f"{earlier:,}"), click=more))
    return rows + value_rows([item.preview(200) for _, item in value.items(earlier)])


def _copy(value: Value) -> None:
    QApplication.clipboard().setText(to_json(value.plain(), 2))

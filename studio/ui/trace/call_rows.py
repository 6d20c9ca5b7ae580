"""What a call sent and received, as rows of a feed."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from studio.core.errors import ErrorCode, suppressed
from studio.debugger.summaries.request_changes import difference, part_name
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import Value
from studio.protocol.calls import RequestChanged
from studio.protocol.packing import to_json
from studio.ui.kit.feed.rows import Block, Caption, CardRow, Row, RowAction
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.page import Page, copy_text
from studio.ui.values.messages import message_card, messages_in, text_card
from studio.ui.values.outline import Outline
from studio.ui.values.shapes import whole

_SIGN_TOKENS = {"-": "danger", "+": "success", "~": "warning"}


def value_rows(value: Any) -> list[Row]:
    """Messages as cards, and anything else as JSON."""
    cards: list[Row] = [message_card(message, None) for message in messages_in(value)]
    return cards or [text_card(tr("Value"), "muted", value)]


def stored_rows(page: Page, title: str, value: Value, outline: Outline) -> list[Row]:
    """A conversation, or a value too large for one card, is read as far as it is unfolded."""
    copy = RowAction("copy", tr("Copy as JSON"), lambda: page.spawn(_copy(page, value)))
    heading = Caption(title.upper(), actions=[copy])
    if outline.holds_messages(value):
        return [heading, *outline.messages((title,), value)]
    if message := outline.message(value):
        return [heading, *outline.message_rows((title,), message)]
    with suppressed(ErrorCode.TOO_LARGE):
        return [heading, *value_rows(whole(value))]
    return [heading, *outline.rows((title,), value)]


def change_rows(thread: Thread, event: RequestChanged) -> Iterator[Row]:
    """A card for each part of a request that a middleware changed."""
    for change in event.changes:
        blocks = [
            Block("\n".join(f"{sign} {text}" for _, text in lines), True, _SIGN_TOKENS[sign])
            for sign, lines in groupby(difference(thread, change), key=lambda line: line[0])
        ]
        yield CardRow(tr("Changed {part}", part=translated(part_name(change))), "warning", blocks)


async def _copy(page: Page, value: Value) -> None:
    copy_text(
        page, await asyncio.to_thread(lambda: to_json(page.secrets().hide_found(value.plain()), 2))
    )

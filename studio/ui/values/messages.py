"""Chat messages and other values as cards."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from studio.debugger.threads.values import Value, message_text
from studio.protocol.packing import to_json
from studio.ui.kit.feed.rows import Block, CardRow
from studio.ui.kit.i18n import tr
from studio.ui.values.shapes import as_message, clipped

SHORT, LONG = 600, 12_000
"""How many characters of a text are shown before and after it is clicked."""


def message_card(message: dict[str, Any], limit: int = SHORT) -> CardRow:
    kind, name = message["type"], message.get("name")
    title, token = {
        "human": (tr("Human"), "purple"),
        "system": (tr("System"), "muted"),
        "tool": (tr("Tool"), "teal"),
        "function": (tr("Tool"), "teal"),
    }.get(kind, (tr("AI"), "accent"))
    text = clipped(message_text(message), limit).strip()
    blocks = [Block(text, mono=token == "teal")] if text else []
    calls = [call for call in message.get("tool_calls") or () if isinstance(call, dict)]
    blocks += [Block(clipped(call_text(call), limit), mono=True) for call in calls]
    if isinstance(message["content"], list):
        kinds = (str(part.get("type")) for part in message["content"] if isinstance(part, dict))
        if others := [kind for kind in kinds if kind not in ("text", "tool_use", "tool_call")]:
            blocks.append(Block(f"[{', '.join(others)}]", token="muted"))
    if calls:
        title = tr("AI, tool call")
    elif message.get("status") == "error":
        title, token = tr("Tool, failed"), "danger"
    return CardRow(f"{title} · {name}" if name else title, token, blocks)


def call_text(call: Mapping[str, Any]) -> str:
    given = call.get("args")
    pairs = given.items() if isinstance(given, dict) else ()
    return f"{call.get('name')}({', '.join(f'{key}={to_json(value)}' for key, value in pairs)})"


def text_card(title: str, token: str, value: Any) -> CardRow:
    text = value if isinstance(value, str) else to_json(value, 2)
    return CardRow(title, token, [Block(clipped(text, LONG), mono=not isinstance(value, str))])


def one_line(item: Value) -> str:
    if message := as_message(item):
        card = message_card(message, 160)
        return f"{card.title}: {card.text}"
    return clipped(to_json(item.preview(8, 2)), 300)

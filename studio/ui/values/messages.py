"""Chat messages, and replies that are still being written, as cards."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from studio.debugger.threads.values import message_text
from studio.protocol.packing import to_json
from studio.ui.kit.feed.rows import Block, CardRow, Row
from studio.ui.kit.i18n import tr
from studio.ui.run.view import RunView
from studio.ui.run.words import place
from studio.ui.values.shapes import clipped

SHORT, LONG = 600, 12_000
"""How many characters of a text are shown before and after it is clicked."""
_MOST_REPLIES = 12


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


def reply_cards(view: RunView) -> list[Row]:
    """What models are saying now, and what they had said when they were cut short."""
    if view.moment is None or view.in_past:
        return []
    cards: list[Row] = []
    for task in reversed(view.moment.tasks.values()):
        if text := task.unfinished if task.ended else "".join(task.speaking):
            # The end is where the news is, and laying out all of a flood would take a frame.
            limit = LONG if task.ended else LONG // 4
            blocks = [Block(text if len(text) <= limit else f"…{text[-limit:]}")]
            note, edge = (tr("unfinished"), "warning") if task.ended else (tr("writing…"), "accent")
            cards.append(CardRow(f"{tr('AI')} · {place(task.path)}", "accent", blocks, note, edge))
        if len(cards) == _MOST_REPLIES:
            break
    return cards

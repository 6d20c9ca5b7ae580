"""Replies that models are still writing, as cards."""

from __future__ import annotations

from studio.ui.kit.feed.rows import Block, CardRow, Row
from studio.ui.kit.i18n import tr
from studio.ui.run.view import RunView
from studio.ui.run.words import place
from studio.ui.values.messages import LONG

_MOST_REPLIES = 12


def reply_cards(view: RunView) -> list[Row]:
    """What models are saying now, and what they had said when they were cut short."""
    if view.moment is None or view.in_past:
        return []
    cards: list[Row] = []
    for task in reversed(view.moment.tasks.values()):
        if text := task.unfinished if task.ended else "".join(task.speaking):
            # Only the end is shown, since laying out a very long reply would take a frame.
            limit = LONG if task.ended else LONG // 4
            blocks = [Block(text if len(text) <= limit else f"…{text[-limit:]}")]
            note, edge = (tr("unfinished"), "warning") if task.ended else (tr("writing…"), "accent")
            cards.append(CardRow(f"{tr('AI')} · {place(task.path)}", "accent", blocks, note, edge))
        if len(cards) == _MOST_REPLIES:
            break
    return cards

"""Replies that models are still writing, as rows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from studio.debugger.threads.steps import TaskRun
from studio.ui.kit.feed.rows import Block, CardRow, Row
from studio.ui.kit.i18n import tr
from studio.ui.run.view import RunView
from studio.ui.run.words import place
from studio.ui.values.messages import thought_row
from studio.ui.values.outline import Outline

_MOST_REPLIES = 12


def reply_rows(view: RunView, outline: Outline, card: type[CardRow] = CardRow) -> Iterator[Row]:
    """What models are saying now, and what they had said when they were cut short."""
    if view.moment is None or view.in_past:
        return
    tasks = (task for task in reversed(view.moment.tasks.values()) if _speaks(task))
    for task in islice(tasks, _MOST_REPLIES):
        text = task.unfinished if task.ended else "".join(task.speaking)
        if task.reasoning:
            thinks = not (text or task.ended or task.reply_is_whole)
            timings = None if thinks or task.ended else view.timings
            seconds = timings.thought_so_far(task.id) if timings else None
            thought = thought_row("".join(task.reasoning), seconds, thinks)
            yield outline.fold((task.id, "thought"), thought)
        if text:
            note, edge = {
                "running": (tr("writing…"), "accent"),
                "failed": (tr("failed"), "danger"),
            }.get(task.status, (tr("unfinished"), "warning"))
            title, blocks = f"{tr('AI')} · {place(task.place)}", [Block(text, markdown=True)]
            yield card(title, "accent", blocks, note, edge, id=(task.id, "reply"))


def _speaks(task: TaskRun) -> bool:
    return bool(task.speaking or task.reasoning)

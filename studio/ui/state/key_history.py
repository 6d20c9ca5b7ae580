"""The dialog that lists the changes of one state key."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from studio.debugger.threads.key_history import key_history
from studio.debugger.threads.steps import Step
from studio.ui.kit.feed.rows import Block, Caption, CardRow, Row
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page
from studio.ui.run.view import RunView
from studio.ui.run.words import is_input, name_list, step_title
from studio.ui.values.feed_dialog import FeedDialog
from studio.ui.values.messages import one_line
from studio.ui.values.shapes import brief, count_text


class HistoryDialog(FeedDialog):
    def __init__(self, page: Page, view: RunView, step: Step, key: str) -> None:
        text = tr("Each change on the way to this step, newest first. Click one to go there.")
        super().__init__(page, tr("History of {key}", key=key), text, 560)
        self._view, self._key, self._steps = view, key, key_history(step, key)
        if len(self._steps) > 1 and is_input(first := self._steps[-1]) and not first.saved.ran:
            self._steps.pop()  # It is the empty value that a reducer starts from.
        self.refresh()
        self.feed.fit(520, self.feed.minimumHeight())

    def refresh(self) -> None:
        def changes(shown: range) -> Iterator[Row]:
            return (self._change(self._steps[at]) for at in shown)

        rows = list(self.pager.rows(self._key, len(self._steps), changes))
        self.feed.show_rows(rows or [Caption(tr("Nothing has written it yet."))])

    def _change(self, step: Step) -> Row:
        new, old = (self._view.value_at(at, self._key) for at in (step, step.parent))
        blocks = [Block(brief(new), True)]
        if new is not None and new.kind is list:
            same = new.shared_start(old) if old is not None and old.kind is list else 0
            added = new.items(same, same + 3)
            blocks = [Block(f"[{index}] {one_line(item)}", True) for index, item in added]
            if (rest := new.length - same - len(added)) > 0:
                blocks.append(Block(tr("and {n} more", n=f"{rest:,}"), token="muted"))
        note = count_text(new) if new is not None and new.kind is list else ""
        writers = name_list(step.saved.writers.get(self._key, ()))
        title = step_title(step)
        if len(step.saved.ran) > 1 and writers:
            title = tr("{step} (by {nodes})", step=title, nodes=writers)
        return CardRow(title, "accent", blocks, note, id=step, click=partial(self._go, step))

    def _go(self, step: Step) -> None:
        self._view.select(step)
        self.accept()

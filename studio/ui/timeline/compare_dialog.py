"""The dialog that shows two steps side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import zip_longest

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QComboBox, QListView, QWidget

from studio.debugger.threads.compare import compare
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import Value
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.feed.rows import Block, Caption, CardRow, KeyRow, Pair, Row
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page
from studio.ui.kit.theme import M
from studio.ui.kit.widgets import label, row
from studio.ui.run.words import branch_name, is_input, step_name, step_title
from studio.ui.values.feed_dialog import FeedDialog
from studio.ui.values.messages import message_card, one_line, read_message
from studio.ui.values.outline import Outline, Path, path_title
from studio.ui.values.shapes import count_text

_Index = QModelIndex | QPersistentModelIndex


async def show_comparison(page: Page, thread: Thread, step: Step, other: Step | None) -> None:
    await answered(CompareDialog(page, thread, other or _counterpart(thread, step), step))


class CompareDialog(FeedDialog):
    def __init__(self, page: Page, thread: Thread, left: Step, right: Step) -> None:
        super().__init__(page, tr("Compare"), "", 920)
        self._thread = thread
        self.sides = [
            _StepChooser(thread, step, name, self.refresh)
            for step, name in ((left, tr("Left")), (right, tr("Right")))
        ]
        self._outline = Outline(self, self.refresh)
        self.summary = label("", "muted", wrap=True)
        self.body.insertWidget(1, self.summary)
        self.body.insertLayout(2, row(*self.sides, spacing=M))
        self.refresh()

    def refresh(self) -> None:
        left, right = (side.step for side in self.sides)
        found = compare(self._thread, left, right)
        rows: list[Row] = []
        if found.shared and found.left and found.right:
            self.summary.setText(tr("They diverge after {step}.", step=step_title(found.shared)))
        else:
            same = tr("These are the same step.")
            self.summary.setText(same if left is right else tr("One follows from the other."))
        if found.left or found.right:
            ways = [
                CardRow(tr("Steps that only this one has"), "muted", [Block(_way(steps))])
                for steps in (found.left, found.right)
            ]
            rows.append(Pair(*ways))
        rows.append(Caption(tr("DIFFERENT") if found.differences else tr("THE STATES ARE EQUAL")))
        for difference in found.differences:
            rows += self._rows((difference.key,), difference.left, difference.right)
        if found.same:
            rows.append(Caption(tr("THE SAME: {keys}", keys=", ".join(found.same))))
        self.feed.show_rows(rows)

    def _rows(self, path: Path, left: Value | None, right: Value | None) -> Iterator[Row]:
        name = path_title(path)
        if (
            left is None
            or right is None
            or left.kind not in (list, dict)
            or left.kind != right.kind
        ):
            sides = (self._outline.rows((name,), one, changed=True) for one in (left, right))
            for a, b in zip_longest(*sides):
                click = (a.click if a else None) or (b.click if b else None)
                yield Pair(a, b, id=(a or b).id, click=click)
            return
        if left.kind is dict:
            mine, theirs = dict(left.items()), dict(right.items())
            keys = [key for key in {**mine, **theirs} if mine.get(key) != theirs.get(key)]

            def fields(shown: range) -> Iterator[Row]:
                for key in keys[shown.start : shown.stop]:
                    yield from self._rows((*path, key), mine.get(key), theirs.get(key))

            yield from self.pager.rows(path, len(keys), fields)
            return
        yield Pair(*(KeyRow(name, count_text(one), changed=True) for one in (left, right)))
        if same := left.shared_start(right):
            yield Caption(tr("The first {n} are the same", n=f"{same:,}"))

        def items(shown: range) -> Iterator[Row]:
            start, stop = same + shown.start, same + shown.stop
            tails = ([_item(*item) for item in one.items(start, stop)] for one in (left, right))
            for index, (a, b) in enumerate(zip_longest(*tails), start):
                yield Pair(a, b, id=(*path, index))

        yield from self.pager.rows(path, max(left.length, right.length) - same, items)


class _StepListModel(QAbstractListModel):
    """A list of steps whose titles are made only as they are shown."""

    def __init__(self, steps: list[Step], parent: QWidget) -> None:
        super().__init__(parent)
        self._steps = steps

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self._steps)

    def data(self, index: _Index, role: int = 0) -> str | None:
        return step_title(self._steps[index.row()]) if role == Qt.ItemDataRole.DisplayRole else None


class _StepChooser(QWidget):
    """Chooses a branch and a step on the way to its end."""

    def __init__(self, thread: Thread, step: Step, name: str, changed: Callable[[], None]) -> None:
        super().__init__()
        self._branches = [branch for branch in thread.branches if branch.steps]
        self._steps: list[Step] = []
        self.branches, self.steps = QComboBox(), QComboBox()
        self.branches.addItems([branch_name(branch) for branch in self._branches])
        self.steps.setView(QListView(uniformItemSizes=True))
        for box, title in ((self.branches, tr("branch")), (self.steps, tr("step"))):
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setAccessibleName(f"{name} {title}")
        self.branches.setCurrentIndex(self._branches.index(step.branch))
        self._list_steps(step)
        self.branches.activated.connect(lambda: self._list_steps(None))
        for box in (self.branches, self.steps):
            box.activated.connect(lambda: changed())
        layout = row(self.branches, self.steps)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    @property
    def step(self) -> Step:
        return self._steps[self.steps.currentIndex()]

    def _list_steps(self, chosen: Step | None) -> None:
        way = self._branches[self.branches.currentIndex()].path_to()
        self._steps = [s for s in way if s.saved.source != "input" or s in (chosen, way[-1])]
        self.steps.setModel(_StepListModel(self._steps, self.steps))
        self.steps.setCurrentIndex(self._steps.index(chosen) if chosen else len(self._steps) - 1)


def _counterpart(thread: Thread, step: Step) -> Step:
    """The end of the nearest other branch, or else the step before."""
    others = [branch for branch in thread.branches if branch is not step.branch and branch.steps]
    if not others or step is not step.branch.head:
        return step.parent or step
    return (step.branch.origin.branch if step.branch.origin else others[-1]).steps[-1]


def _way(steps: list[Step]) -> str:
    names = [step_name(s) for s in steps[:31] if not (is_input(s) and not s.saved.ran)]
    return " → ".join([*names[:30], *(["…"] if len(steps) > 30 else [])]) or tr("none")


def _item(index: int, item: Value) -> Row:
    if message := read_message(item):
        return message_card(message)
    return CardRow(f"[{index}]", "muted", [Block(one_line(item), True)])

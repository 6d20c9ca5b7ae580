"""The dialog that shows two runs side by side."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator

from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtWidgets import QComboBox, QListView, QTabBar, QWidget

from studio.core.errors import StudioError
from studio.debugger.backends.base import Backend
from studio.debugger.comparing.paths import Paths
from studio.debugger.comparing.states import Comparison, Side, compare
from studio.debugger.session import Session
from studio.debugger.threads import prices
from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.thread import Thread
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.feed.rows import Block, Caption, CardRow, Pair, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.page import page_of
from studio.ui.kit.theme import XS, M
from studio.ui.kit.widgets import ModelIndex, column, label, row
from studio.ui.run.comparing.rows import path_rows, state_rows
from studio.ui.run.words import branch_name, is_input, step_name, step_title, usage_text
from studio.ui.values.feed_dialog import FeedDialog
from studio.ui.values.outline import Outline

_STATE, _PATH = range(2)
_THREADS = 200


async def compare_step(page: QWidget, session: Session, step: Step, other: Step | None) -> None:
    thread = session.thread
    sides = (Side.at(thread, each) for each in (other or _counterpart(thread, step), step))
    await show_comparison(page, session.backend, *sides)


async def show_comparison(parent: QWidget, backend: Backend, left: Side, right: Side) -> None:
    dialog = CompareDialog(parent, backend, left, right)
    page_of(parent).spawn(asyncio.to_thread(prices.warm))
    await answered(dialog)


class CompareDialog(FeedDialog):
    def __init__(self, parent: QWidget, backend: Backend, left: Side, right: Side) -> None:
        super().__init__(parent, tr("Compare"), "", 1040)
        self._backend = backend
        self._paths: Paths | None = None
        self._threads = {side.thread.id: side.thread for side in (left, right)}
        names = {info.id: info.name for info in backend.recent(_THREADS)}
        names |= {key: thread.name for key, thread in self._threads.items() if key not in names}
        self.sides = [
            _SideChooser(side, names, title, self._choose)
            for side, title in ((left, tr("Left")), (right, tr("Right")))
        ]
        self._outline = Outline(self, self.refresh)
        self.summary = label("", "muted")
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(tr("What to compare"))
        self.tabs.addTab(tr("State"))
        self.tabs.addTab(tr("Path and calls"))
        self.tabs.setCurrentIndex(_STATE if left.thread is right.thread else _PATH)
        self.tabs.currentChanged.connect(self.refresh)
        self.body.insertLayout(1, row(*self.sides, spacing=M))
        self.body.insertLayout(2, row(self.tabs, None, self.summary))
        self.feed.setMinimumHeight(max(min(parent.height() - 330, 560), 160))
        self.refresh()

    def refresh(self) -> None:
        left, right = (chooser.side for chooser in self.sides)
        found = compare(left, right)
        self.summary.setText(_relation(left, right, found))
        if self.tabs.currentIndex() == _STATE:
            self.feed.show_rows(list(self._state_rows(found)))
            return
        paths = self._paths = self._paths or Paths(left, right)
        versions = {key: name or key[:8] for key, name, _ in self._backend.history.versions()}
        cards = []
        for side, totals in zip((left, right), paths.totals, strict=True):
            version = versions.get(side.step.run.version)
            spent = [tr("Model calls: {n}", n=f"{totals.calls:,}"), usage_text(totals)]
            note = tr("version {name}", name=version) if version else ""
            cards.append(CardRow(" · ".join(filter(None, spent)), "text", note=note))
        self.feed.show_rows([Pair(*cards), *path_rows(paths, self.pager)])

    def _state_rows(self, found: Comparison) -> Iterator[Row]:
        if found.shared and (found.left or found.right):
            title = tr("Steps that only this one has")
            yield Pair(
                *(CardRow(title, "muted", [Block(_way(s))]) for s in (found.left, found.right))
            )
        yield Caption(tr("DIFFERENT") if found.differences else tr("THE STATES ARE EQUAL"))
        for each in found.differences:
            yield from state_rows((each.key,), each.left, each.right, self._outline, self.pager)
        if found.same:
            yield Caption(tr("THE SAME: {keys}", keys=", ".join(found.same)))

    def _choose(self, chooser: _SideChooser) -> None:
        if (wanted := chooser.threads.currentData()) == chooser.side.thread.id:
            self._paths = None
            self.pager.clear()
            self.refresh()
        else:
            work = page_of(self).spawn(self._read(chooser, wanted))
            self.finished.connect(lambda: work.cancel())

    async def _read(self, chooser: _SideChooser, wanted: str) -> None:
        problem = tr("Nothing has been saved on the thread “{thread}” yet.", thread=wanted)
        try:
            thread = self._threads.get(wanted) or await self._backend.read(wanted)
            side = Side.end_of(self._threads.setdefault(wanted, thread), thread.newest_branch)
        except StudioError as error:
            side, problem = None, translated(error)
        if chooser.threads.currentData() != wanted:
            return
        chooser.show_side(side or chooser.side)
        self._choose(chooser)
        if side:
            self.tabs.setCurrentIndex(_PATH)
        else:
            self.summary.setText(problem)


def _relation(left: Side, right: Side, found: Comparison) -> str:
    if left.step is right.step:
        return tr("These are the same step.")
    if not found.shared:
        return tr("They have no step in common.")
    if found.left and found.right:
        return tr("They diverge after {step}.", step=step_title(found.shared))
    return tr("One follows from the other.")


class _StepListModel(QAbstractListModel):
    """A list of steps whose titles are made only as they are shown."""

    def __init__(self, steps: list[Step], parent: QWidget) -> None:
        super().__init__(parent)
        self._steps = steps

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self._steps)

    def data(self, index: ModelIndex, role: int = 0) -> str | None:
        return step_title(self._steps[index.row()]) if role == Qt.ItemDataRole.DisplayRole else None


class _SideChooser(QWidget):
    """Chooses a thread, a branch of it, and a step on the way to its end."""

    def __init__(
        self, side: Side, names: dict[str, str], title: str, changed: Callable[[_SideChooser], None]
    ) -> None:
        super().__init__()
        self.threads, self.branches, self.steps = QComboBox(), QComboBox(), QComboBox()
        for key, name in names.items():
            self.threads.addItem(f"{name}  ({key})" if name and name != key else key, key)
        self.steps.setView(QListView(uniformItemSizes=True))
        self.show_side(side)
        self.branches.activated.connect(lambda: self._list_steps(None))
        boxes = {self.threads: tr("thread"), self.branches: tr("branch"), self.steps: tr("step")}
        for box, part in boxes.items():
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setAccessibleName(f"{title} {part}")
            box.activated.connect(lambda: changed(self))
        place = row(self.branches, self.steps, spacing=XS)
        place.setStretch(0, 2)
        place.setStretch(1, 3)
        self.setLayout(column(self.threads, place, spacing=XS))

    @property
    def side(self) -> Side:
        step, branch = self._steps[self.steps.currentIndex()], self._branch
        end = Side.end_of(self._thread, branch)
        return end if end and end.step is step else Side.at(self._thread, step)

    def show_side(self, side: Side) -> None:
        self._thread = side.thread
        self._branches = [branch for branch in side.thread.branches if branch.head]
        self.threads.setCurrentIndex(self.threads.findData(side.thread.id))
        self.branches.clear()
        self.branches.addItems([branch_name(branch) for branch in self._branches])
        self.branches.setCurrentIndex(self._branches.index(side.branch))
        self._list_steps(side.step)

    @property
    def _branch(self) -> Branch:
        return self._branches[self.branches.currentIndex()]

    def _list_steps(self, chosen: Step | None) -> None:
        way = self._branch.path_to()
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

"""The chosen case: what it is given, and how each expectation fared."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from PySide6.QtWidgets import QWidget

from studio.debugger.pins import describe
from studio.evals.cases import Case
from studio.evals.results import Result
from studio.protocol.packing import to_json
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Block, CardRow, Pair, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import ElidedLabel, button, column, row
from studio.ui.run.words import place
from studio.ui.values.messages import text_card
from studio.ui.values.outline import path_title

Act = Callable[[], object]


class CaseDetails(QWidget):
    def __init__(self, open_thread: Act, run: Act, edit: Act, remove: Act) -> None:
        super().__init__()
        self._name, self.feed = ElidedLabel(role="strong"), Feed(tr("Details of the case"))
        self._open = button(tr("Open on the timeline"), open_thread, "link", "git-branch")
        self._changing = [
            button(tr("Run this case"), run, "icon", "play"),
            button(tr("Edit the case"), edit, "icon", "pencil-simple"),
            button(tr("Remove the case"), remove, "icon", "trash"),
        ]
        heading = row(self._name, self._open, *self._changing, spacing=XS)
        heading.setStretch(0, 1)
        heading.setContentsMargins(M, XS, S, 0)
        self.setLayout(column(heading, self.feed, spacing=0))

    def show_case(self, case: Case | None, result: Result | None, running: bool) -> None:
        self.setVisible(case is not None)
        if case:
            self._name.setText(case.name)
            self._open.setVisible(result is not None)
            for control in self._changing:
                control.setEnabled(not running)
            self.feed.show_rows(list(_rows(case, result)))


def _rows(case: Case, result: Result | None) -> Iterator[Row]:
    if result and result.message and not result.checks:
        yield text_card(tr("What went wrong"), "danger", translated(result.message))
    for check in result.checks if result else ():
        if not check.passed:
            yield CardRow(
                f"✗  {translated(check.label)}", "danger", [Block(translated(check.detail))]
            )
    output = text_card(tr("Output"), "accent", result.output) if result and result.output else None
    yield Pair(text_card(tr("Input"), "purple", case.input), output)
    yield from (Pair(text_card(tr("Then"), "purple", given), None) for given in case.then[:20])
    for edit in case.state_edits[:20]:
        title = tr("Edit after {node}", node=place(edit.after))
        changes = (
            f"{path_title(c.path)} ← {tr('not set') if c.delete else to_json(c.value)}"
            for c in edit.changes
        )
        yield text_card(title, "warning", "\n".join(changes))
    if case.pins:
        pins = "\n".join(translated(describe(pin)) for pin in case.pins[:50])
        yield text_card(tr("Pinned"), "warning", pins)
    if result is None:
        yield from (CardRow(translated(expected.label), "muted") for expected in case.expect)
    else:
        yield from (
            CardRow(f"✓  {translated(c.label)}", "success") for c in result.checks if c.passed
        )

"""What the inspector's pages are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QLayout, QPushButton, QVBoxLayout, QWidget

from studio.model.kinds import Problem
from studio.model.records import Record
from studio.notebooks.cells import place_text
from studio.ui.forms.inputs import NameEdit
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import (
    ElidedLabel,
    Glyph,
    Part,
    button,
    clear,
    column,
    frame,
    label,
    row,
    selectable,
    show_folder,
    styled,
)
from studio.ui.workspace.looks import Look
from studio.ui.workspace.problem_views import problem_card
from studio.ui.workspace.workspace import Workspace


class Live(QWidget):
    """A widget that is built afresh only when `shape` gives something new."""

    def __init__(
        self,
        workspace: Workspace,
        shape: Callable[[], object],
        build: Callable[[], Iterable[Part]],
        spacing: int = S,
    ) -> None:
        super().__init__()
        self._shape, self._build = shape, build
        self._shown: object = self
        self._column = column(spacing=spacing)
        self.setLayout(self._column)
        workspace.changed.connect(self.refresh)
        workspace.problems_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        if (shape := self._shape()) != self._shown:
            self._shown = shape
            clear(self._column)
            parts = list(self._build())
            self._column.addLayout(column(*parts, spacing=self._column.spacing()))
            if not parts or self.parent():
                self.setVisible(bool(parts))


def name_edit(
    workspace: Workspace, name: str, current: Callable[[], str], rename: Callable[[str], object]
) -> NameEdit:
    edit = NameEdit(name, current)
    edit.renamed.connect(rename)
    workspace.changed.connect(edit.refresh)
    workspace.flush_requested.connect(edit.finish)
    return edit


def header(look: Look, title: QWidget, *tools: QWidget) -> QLayout:
    kind = ElidedLabel(look.title, "hint")
    kind.setContentsMargins(6 if isinstance(title, NameEdit) else 0, 0, 0, 0)
    names = column(styled(title, "title"), kind, spacing=0)
    layout = row(Glyph(look.glyph, look.token, 36, tile=True), names, *tools)
    layout.setStretch(1, 1)
    return layout


def section(title: str, *tools: QWidget) -> QVBoxLayout:
    rule = frame(row(), "rule")
    return column(rule, row(label(title.upper(), "heading"), None, *tools, spacing=XS), spacing=M)


def labelled(text: str, widget: QWidget) -> QVBoxLayout:
    return column(label(text, "field"), widget, spacing=XS)


def item(look: Look, clicked: Callable[[], object]) -> QPushButton:
    """A wide button with an icon, a title and a line beneath."""
    result = button("", clicked, "item")
    result.setAccessibleName(look.title)
    texts = column(ElidedLabel(look.title, "strong"), ElidedLabel(look.summary, "hint"), spacing=0)
    layout = row(
        Glyph(look.glyph, look.token, 28, tile=True),
        texts,
        Glyph("caret-right", "faint", 12),
        margin=S,
    )
    layout.setStretch(1, 1)
    result.setLayout(layout)
    result.setStyleSheet("QPushButton { min-height: 48px }")
    return result


def unplaced(workspace: Workspace, *ids: int) -> list[Problem]:
    """The problems of these records, except those that a form shows at their field."""
    return [
        problem for problem in workspace.problems if problem.record in ids and not problem.field
    ]


def problem_list(workspace: Workspace, problems: Callable[[], list[Problem]]) -> Live:
    def listed() -> list[Problem]:
        return problems()[:5]

    return Live(workspace, listed, lambda: [problem_card(workspace, p) for p in listed()])


def origin(record: Record) -> list[Part]:
    """Widgets that say why a hand-written part is locked, and where it stands."""
    parts: list[Part] = []
    if record.locked:
        reason = row(
            Glyph("lock-simple"), label(translated(record.locked), "hint", wrap=True), margin=S
        )
        reason.setStretch(1, 1)
        parts.append(frame(reason, "card"))
    if span := record.span:
        # This opens the folder, since some systems run a Python file that is opened.
        folder = Path(span.file).parent
        text = translated(place_text(span.file, span.line))
        show = button(tr("Show the folder"), lambda: show_folder(folder), "icon", "folder-open")
        place = selectable(text, "hint")
        parts.append(row(place, show))
    return parts

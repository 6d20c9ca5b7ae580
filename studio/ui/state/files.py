"""An agent's files at the shown step: their tree, their contents, and what the step changed."""

from __future__ import annotations

from functools import lru_cache

from PySide6.QtWidgets import QPlainTextEdit, QTabBar

from studio.debugger.summaries import agent_state
from studio.debugger.summaries.agent_state import FILES, Change, Contents, Files
from studio.debugger.threads.steps import Step
from studio.debugger.threads.values import Value
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import filter_field
from studio.ui.kit.theme import XS, M, S, mono_font
from studio.ui.kit.widgets import ElidedLabel, EmptyState, button, column, frame, row, split, styled
from studio.ui.run.view import RunView
from studio.ui.state.agent_tab import AgentTab
from studio.ui.state.file_tree import FileTree
from studio.ui.workspace.shell import Shell

_CONTENTS, _CHANGES = range(2)


class FilesPanel(AgentTab):
    key = FILES

    def __init__(self, shell: Shell, view: RunView) -> None:
        super().__init__(shell, view)
        self._read = lru_cache(8)(agent_state.files_in)
        self._holds = lru_cache(16)(agent_state.holds_files)
        self._shown: object = None
        self._step: Step | None = None
        self._old: Files = {}
        self._new: Files = {}
        self._changes: dict[str, Change] = {}

    def build(self) -> None:
        self._search = filter_field(tr("Find a file"))
        self._search.textChanged.connect(self._fill_tree)
        self.tree = FileTree()
        self.tree.picked.connect(self._show_file)
        self._name = ElidedLabel("", "mono")
        self.sides = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.sides.setAccessibleName(tr("What is shown of the file"))
        for side in (tr("Contents"), tr("Changes")):
            self.sides.addTab(side)
        self.sides.setCurrentIndex(_CHANGES)
        self._wanted = _CHANGES
        """The side that the user chose last. A file with no change shows its contents."""
        self.sides.currentChanged.connect(self._choose_side)
        self._last = button(tr("Go to its last change"), self._go_to_last_change, "link")
        self.contents, self.diff = _viewer("text"), _viewer("diff")
        self._empty = EmptyState("folder", tr("The agent has no files at this step."))

        title, bar = row(self._name), row(self.sides, None, self._last)
        title.setContentsMargins(M + XS, S, M, 0)
        bar.setContentsMargins(S, 0, S, 0)
        self._parts = split(
            frame(column(self.subtitle, self._search, self.tree, margin=M)),
            frame(column(title, bar, self.contents, self.diff, spacing=0)),
            sizes=[2000, 3000],
            vertical=True,
        )
        self.setLayout(column(self._parts, self._empty, spacing=0))

    def count(self, value: Value) -> str:
        return f"{value.length:,}" if self._holds(value) else ""

    def refresh(self) -> None:
        shown = self.view.step
        step = self._step = self.holder() or shown
        self.name_step(step)
        before = step.parent if step and step is shown else step
        values = [self.view.value_at(each, self.key) for each in (before, step)]
        if values != self._shown:
            self._shown, (self._old, self._new) = values, map(self._read, values)
            self._changes = agent_state.changes(self._old, self._new)
            self._fill_tree()
        self._parts.setVisible(bool(self._old or self._new))
        self._empty.setVisible(self._parts.isHidden())

    def _fill_tree(self) -> None:
        """A step that changes files selects one of them."""
        words, chosen = self._search.text().casefold(), self.tree.path
        paths = {path: None for path in (*self._old, *self._new) if words in path.casefold()}
        self.tree.show_files(paths, self._changes)
        wanted = [path for path in self._changes if path in paths] or list(paths)
        if wanted:
            self.tree.select(chosen if chosen in wanted else min(wanted))
        self._show_file()

    def _choose_side(self, side: int) -> None:
        self._wanted = side
        self._show_file()

    def _show_file(self) -> None:
        path = self.tree.path or ""
        change, new = self._changes.get(path), agent_state.contents(self._new.get(path))
        side = _CHANGES if change == "removed" else self._wanted if change else _CONTENTS
        self.sides.blockSignals(True)
        self.sides.setTabEnabled(_CONTENTS, change != "removed")
        self.sides.setTabEnabled(_CHANGES, change is not None)
        self.sides.setCurrentIndex(side)
        self.sides.blockSignals(False)
        self._name.setText(path)
        self._last.setVisible(path in self._new and change is None)
        self.contents.setVisible(side == _CONTENTS)
        self.diff.setVisible(side == _CHANGES)
        if side == _CHANGES:
            self.diff.set_text(_diff_text(agent_state.contents(self._old.get(path)), new))
        else:
            self.contents.set_text(tr("It is not text.") if new.kind == "binary" else new.text)

    def _go_to_last_change(self) -> None:
        path, step = self.tree.path or "", self._step
        file = self._new.get(path)
        while step and step.parent:
            before = self.view.value_at(step.parent, self.key)
            if self.key in step.saved.changes and self._read(before).get(path) != file:
                break
            step = step.parent
        self.view.select(step)


def _viewer(language: str) -> CodeEditor:
    viewer = styled(CodeEditor(language), "page")
    viewer.setAccessibleName(tr("Changes") if language == "diff" else tr("Contents"))
    viewer.setReadOnly(True)
    viewer.setFont(mono_font())
    viewer.setTabChangesFocus(True)
    viewer.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
    return viewer


def _diff_text(old: Contents, new: Contents) -> str:
    if (hunks := agent_state.diff(old, new)) is None:
        return tr("It is too large to compare, or is not text.")
    return hunks or tr("No line has changed.")

"""The tab beside the Python tab, with one file of the project or one code field."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.model.fields import Control, Field
from studio.model.records import Router
from studio.ui.code import files
from studio.ui.code.line_points import LineFollower
from studio.ui.code.places import Places, Spot, is_code
from studio.ui.forms.binding import Binding, bind_options, bind_record
from studio.ui.forms.form import Form
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XS, M
from studio.ui.kit.widgets import button, clear, column, frame, row, styled
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.sources import CodeField, Listing


class SourcePanel(QWidget):
    def __init__(self, shell: Shell, places: Places, follower: LineFollower) -> None:
        super().__init__()
        self._shell, self._workspace = shell, shell.workspace
        self._places, self._follower = places, follower
        self.source: Path | CodeField | None = None
        self.editor: CodeEditor | None = None
        self._body = column()
        self.setLayout(self._body)
        here = button(tr("Edit…"), lambda: self._edit(False), "flat", "pencil-simple")
        outside = button(
            tr("Open in my editor"), lambda: self._edit(True), "flat", "arrow-square-out"
        )
        self._for_file = frame(row(here, outside, spacing=XS))
        close = button(tr("Close the tab"), self._close, "icon", "x")
        self.tools = frame(row(self._for_file, close))
        shell.middle.add_tab("source", tr("Source"), self, 25)
        shell.middle.set_offered("source", False)
        follower.texts_changed.connect(self._reread)

    def show_spot(self, spot: Spot) -> None:
        """Bring a line into view, without putting the cursor there."""
        source, middle = spot.source, self._shell.middle
        if middle.isAncestorOf(self.window().focusWidget() or self.window()) and not (
            source == self.source and middle.current == "source"
        ):
            middle.bar.setFocus()  # Qt would pass it to the code, where a stray key is an edit.
        if isinstance(source, Listing):
            self._workspace.line_requested.emit(spot.line)
            return
        try:
            if source != self.source:
                self._open_file(source) if isinstance(source, Path) else self._open_field(source)
        except StudioError as error:
            self._shell.notify(str(error), "warning", key="source")
            return
        middle.set_offered("source", True)
        middle.show_tab("source")
        if self.editor and spot.line:
            self.editor.reveal(spot.line)

    async def edit(self, file: Path, line: int, outside: bool = False) -> None:
        if outside:
            await files.edit_outside(self._shell, file, line)
        elif await files.edit_here(self._shell, self._places, file, line):
            self._follower.reread()

    def _open_file(self, file: Path) -> None:
        text = self._places.text_of(file)
        editor = styled(CodeEditor(files.language_of(file)), "page")
        editor.setReadOnly(True)
        editor.setAccessibleName(file.name)
        editor.set_text(text)
        editor.double_clicked.connect(lambda: self._edit(False))
        self._follower.watch(file)
        self._put(file, file.name, editor, editor)
        if is_code(file):
            self._workspace.code_shown.emit(editor, file)

    def _open_field(self, source: CodeField) -> None:
        binding, title = self._binding(source)
        fields = [field for field in binding.fields() if field.key == source.key]
        shown = [replace(field, advanced=False) for field in fields]
        form = Form(replace(binding, fields=lambda: shown, roomy=True))
        self._put(source, title, frame(column(form, margin=M)), form.findChild(CodeEditor))

    def _binding(self, source: CodeField) -> tuple[Binding, str]:
        workspace, graph = self._workspace, self._workspace.project.graphs[source.graph]
        if (record := graph.get(source.record)) is None:
            shared = Field(source.key, "Shared code", Control.CODE, "")
            return bind_options(workspace, graph, [shared]), tr("Shared code")
        return bind_record(workspace, record, graph=graph), self._title(source)

    def _title(self, source: CodeField) -> str:
        graph = self._workspace.project.graphs.get(source.graph)
        record = graph.get(source.record) if graph else None
        if isinstance(record, Router):
            return tr("Router after {node}", node=record.source)
        return getattr(record, "name", "")

    def _put(
        self, source: Path | CodeField, title: str, page: QWidget, editor: CodeEditor | None
    ) -> None:
        self._workspace.flush()
        clear(self._body)
        self._body.addWidget(page)
        self._body.activate()  # The editor needs its size before it scrolls to a line.
        self.source, self.editor = source, editor
        self._for_file.setVisible(isinstance(source, Path))
        self._shell.middle.set_title("source", title)

    def _edit(self, outside: bool) -> None:
        if isinstance(self.source, Path) and self.editor:
            line = self.editor.textCursor().blockNumber() + 1
            self._shell.spawn(self.edit(self.source, line, outside))

    def _reread(self) -> None:
        if isinstance(self.source, Path) and self.editor:
            with suppressed(ErrorCode.DOCUMENT):  # The last text stays in view.
                self.editor.set_text(self._places.text_of(self.source))
        elif isinstance(self.source, CodeField) and self.source.record:
            if title := self._title(self.source):
                self._shell.middle.set_title("source", title)
            else:
                self._close()

    def _close(self) -> None:
        middle = self._shell.middle
        self.source = self.editor = None
        clear(self._body)
        if middle.current == "source":
            middle.show_tab("graph")
        middle.set_offered("source", False)

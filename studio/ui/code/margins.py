"""Shows breakpoints and the chosen frame's line in every editor of code, and takes its clicks."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from shiboken6 import isValid

from studio.core.errors import ErrorCode, StudioError
from studio.protocol.requests import Breakpoint
from studio.ui.code.places import Places, Spot
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.widgets import tip
from studio.ui.run.breakpoints.keeping import Breakpoints
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.sources import CodeField, Source


class Margins(QObject):
    def __init__(self, shell: Shell, points: Breakpoints, places: Places) -> None:
        super().__init__(shell)
        self._shell, self._points, self._places = shell, points, places
        self._sources: dict[CodeEditor, Source] = {}
        self._pointed: tuple[Breakpoint | None, str] = None, ""
        points.changed.connect(self.draw)
        shell.workspace.code_shown.connect(self.attach)

    def attach(self, editor: CodeEditor, source: Source) -> None:
        if editor not in self._sources:
            editor.offer_breakpoints()
            editor.installEventFilter(self)
            editor.margin.clicked.connect(partial(self._toggle, editor))
            editor.margin.right_clicked.connect(partial(self._edit, editor))
            about = tr("Click to pause at a line (F9). Right-click for a condition (Shift+F9).")
            editor.margin.setToolTip(tip(about))
        self._sources[editor] = source
        self._draw(editor, source)

    def point_at(self, line: Breakpoint | None, token: str = "") -> None:
        self._pointed = line, token
        self.draw()

    def draw(self) -> None:
        self._sources = {editor: at for editor, at in self._sources.items() if isValid(editor)}
        for editor, source in self._sources.items():
            self._draw(editor, source)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In code, F9 is about the cursor's line, and not about the selected node."""
        if not (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_F9):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and isinstance(watched, CodeEditor):
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            act = self._edit if shifted else self._toggle
            act(watched, watched.textCursor().blockNumber() + 1)
        return True

    def _draw(self, editor: CodeEditor, source: Source) -> None:
        points = (point for point in self._points.points if point.kind == "line")
        lines_in = partial(self._places.lines_in, source)
        editor.margin.dots = {line: _dot(point) for point in points for line in lines_in(point)}
        pointed, token = self._pointed
        editor.point_at(next(iter(lines_in(pointed) if pointed else ()), 0), token)

    def _toggle(self, editor: CodeEditor, line: int) -> None:
        old, new = self._find(editor, line)
        if old or new:
            self._points.put(old, new)

    def _edit(self, editor: CodeEditor, line: int) -> None:
        old, new = self._find(editor, line)
        if old or new:
            self._shell.spawn(self._points.edit(old, fresh=new))

    def _find(self, editor: CodeEditor, line: int) -> tuple[Breakpoint | None, Breakpoint | None]:
        """The breakpoint that the line has, or else a new one. A refusal is told to the user."""
        shell, source = self._shell, self._sources[editor]
        shell.workspace.flush()
        points = [point for point in self._points.points if point.kind == "line"]
        if old := next((p for p in points if line in self._places.lines_in(source, p)), None):
            return old, None
        drafts = shell.workspace.drafts.texts
        try:
            if reason := shell.commands.blocked.get("run.condition"):
                raise StudioError(ErrorCode.UNSUPPORTED, "{reason}", reason=reason)
            if isinstance(source, CodeField) and (source.record, source.key) in drafts:
                raise StudioError(ErrorCode.REQUEST, "Put this code right first.")
            new = self._places.breakpoint_at(Spot(source, line))
        except StudioError as error:
            said = translated(error.message)
            if error.code == ErrorCode.COMPILE:
                problem = translated(error.values["problems"][0].message)
                said = tr("Put this right first: {problem}", problem=problem)
            shell.notify(said, "warning", key="breakpoint")
            return None, None
        same = (p for p in points if (p.file, p.anchor, p.line) == (new.file, new.anchor, new.line))
        return (old, None) if (old := next(same, None)) else (None, new)


def _dot(point: Breakpoint) -> str:
    if not point.enabled:
        return "circle-bold"
    return "question-fill" if point.condition else "circle-fill"

"""Follows the run into lines: it shows the stack, and opens the chosen frame's code."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QObject

from studio.compiler.module import Module
from studio.debugger.evaluating import PausedFrame
from studio.protocol.events import Failure, Frame, Paused
from studio.protocol.requests import Breakpoint
from studio.ui.code import files
from studio.ui.code.evaluate import EvaluatePanel
from studio.ui.code.line_points import LineFollower
from studio.ui.code.margins import Margins
from studio.ui.code.places import Places, Spot
from studio.ui.code.source_panel import SourcePanel
from studio.ui.code.stack import StackPanel, StackRow
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.notices import Level
from studio.ui.run.breakpoints import Breakpoints
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.run.words import line_title
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.sources import CodeField, Listing


class LineDebugging(QObject):
    def __init__(self, shell: Shell, view: RunView, runs: RunCommands, points: Breakpoints) -> None:
        super().__init__(shell)
        self._shell, self._view, self._session = shell, view, view.session
        workspace = self._workspace = shell.workspace
        self._shown: Paused | Failure | None = None
        self._came_from = ""
        """The view that a pause took the user away from."""
        places = self._places = Places(workspace.document)
        self._margins = Margins(shell, points, places)
        follower = LineFollower(workspace, points, places)
        self.source = SourcePanel(shell, places, follower)
        self.stack = StackPanel()
        self.evaluate = EvaluatePanel(shell, view, runs, self._paused_frame)
        shell.right.add_tab("stack", tr("Stack"), self.stack, 6)
        shell.right.set_offered("stack", False)
        shell.bottom.add_tab("evaluate", tr("Evaluate"), self.evaluate, 35, self.evaluate.tools)
        shell.commands.add(*self._commands(runs))
        self.stack.chosen.connect(self._show_frame)
        self.stack.edit_requested.connect(self._edit)
        self.stack.variable_opened.connect(self._open_variable)
        view.changed.connect(self._follow)
        points.show_requested.connect(self._show_line)
        follower.files_changed.connect(self._mark)
        workspace.changed.connect(self._mark)
        workspace.listed.connect(self._listed)
        workspace.file_requested.connect(self._show_file)

    def _commands(self, runs: RunCommands) -> list[Command]:
        shell, folder = self._shell, self._workspace.document.target.folder
        return [
            Command(
                "run.lines",
                tr("Step into the node’s code"),
                lambda: runs.step_line("into"),
                "run/step",
                "Ctrl+F11",
                "code",
                lambda: bool(self._session.paused and not self._view.in_past),
            ),
            Command(
                "file.source",
                tr("Open a file of the project…"),
                lambda: files.pick_file(shell, folder, self._show_file),
                "file/source",
                "Ctrl+P",
                "file-code",
            ),
            Command(
                "file.editor", tr("Your editor…"), lambda: files.choose_editor(shell), "file/source"
            ),
        ]

    def _paused_frame(self) -> tuple[PausedFrame, Frame] | None:
        paused, frame = self._session.paused, self.stack.chosen_frame
        if paused and frame and paused is self._stopped_at():
            return PausedFrame(self.stack.level), frame
        return None

    def _stopped_at(self) -> Paused | Failure | None:
        view, paused = self._view, self._session.paused
        found = None if view.selected and paused else paused or view.failure
        return found if found and found.frames else None

    def _follow(self) -> None:
        stop, before, shell = self._stopped_at(), self._shown, self._shell
        if stop is None and self._view.busy:  # The stack stays, or it would flicker at each step.
            if before and self.stack.isEnabled():
                self.stack.setEnabled(False)
                self._margins.point_at(None)
            return
        if stop is before and self.stack.isEnabled():
            return
        self._shown = stop
        self.stack.setEnabled(True)
        self._fill(compare=isinstance(before, Paused) and isinstance(stop, Paused))
        if stop is None and shell.right.current == "stack":
            shell.right.show_tab("state")
        shell.right.set_offered("stack", stop is not None)
        shell.commands.refresh()
        if isinstance(stop, Paused) and not self._is_writing():
            if not isinstance(before, Paused):
                self._came_from = shell.middle.current
                shell.right.show_tab("stack")
            self._show_frame()
            return
        if not isinstance(stop, Paused):
            if self._came_from == "graph" and not self._is_writing():
                shell.middle.show_tab("graph")
            self._came_from = ""
        self._mark()

    def _is_writing(self) -> bool:
        return keyboard().is_writing and not self.evaluate.box.hasFocus()

    def _fill(self, compare: bool) -> None:
        rows = []
        for depth, frame in enumerate(reversed(self._shown.frames if self._shown else ())):
            line = self._line_of(frame) or Breakpoint("line", file=frame.file, line=frame.line)
            rows.append(StackRow(frame, line_title(line), "" if depth else self._token))
        self.stack.show_frames(rows, compare)

    @property
    def _token(self) -> str:
        return "warning" if isinstance(self._shown, Paused) else "danger"

    def _line_of(self, frame: Frame | None) -> Breakpoint | None:
        return self._places.line_of(frame, self._session.program) if frame else None

    def _mark(self) -> None:
        """Point at the chosen frame's line, wherever edits have moved it."""
        stop, frame = self._shown, self.stack.chosen_frame
        line = self._line_of(frame) if self.stack.isEnabled() else None
        self._margins.point_at(line, "accent" if self.stack.level else self._token)
        notes: list[tuple[str, Level]] = []
        if isinstance(stop, Failure):
            notes.append((translated(stop.message), "error"))
        elif stop and stop.blocks_loop:
            text = tr("This pause blocks the event loop. Everything else on that loop waits too.")
            notes.append((text, "warning"))
        if frame and not line:
            notes.append(
                (tr("This line has changed since it ran: {code}", code=frame.text), "info")
            )
        self.stack.show_notes(notes)
        self.stack.edit.setEnabled(line is not None)
        self.stack.outside.setVisible(bool(line and line.file))

    def _show_frame(self) -> None:
        self._mark()
        if line := self._line_of(self.stack.chosen_frame):
            self._show_line(line)
        self.evaluate.follow()

    def _show_line(self, line: Breakpoint) -> None:
        """Someone who reads the generated code stays in it."""
        listed = self._places.lines_in(Listing(), line)
        if listed and self._shell.middle.current == "python":
            self.source.show_spot(Spot(Listing(), listed[0]))
        elif spot := self._places.spot_of(line):
            self.source.show_spot(spot)
        else:
            self._shell.notify(tr("That line is gone."), "warning", key="source")

    def _show_file(self, file: Path, line: int = 1) -> None:
        self._show_line(Breakpoint("line", file=str(file), line=line))

    def _listed(self, editor: CodeEditor, module: Module) -> None:
        self._places.listed = module
        self._margins.attach(editor, Listing())

    def _edit(self, outside: bool) -> None:
        if (line := self._line_of(self.stack.chosen_frame)) is None:
            return
        spot = self._places.spot_of(line)
        if line.file:
            self._shell.spawn(self.source.edit(Path(line.file), line.line, outside))
        elif spot and isinstance(spot.source, CodeField):
            self.source.show_spot(spot)
            if self.source.editor:
                self.source.editor.setFocus()
        elif spot and (origin := self._workspace.document.module().locate(spot.line)):
            self._workspace.go_to(origin.graph, origin.record, origin.field or "*", origin.line)
        else:
            self._shell.notify(tr("This helper is generated, so it cannot be edited."))

    def _open_variable(self, name: str) -> None:
        if self._paused_frame():
            self.evaluate.ask(name)

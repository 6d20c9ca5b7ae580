"""Follows the run into lines: it shows the stack, and opens the chosen frame's code."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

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
from studio.ui.run.breakpoints.keeping import Breakpoints
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.values.shapes import clipped
from studio.ui.workspace.shell import Shell
from studio.ui.workspace.sources import CodeField, Listing

_LINGER_MS = 1500
"""How long the stack stays once the run goes on, so that it does not flicker at each step."""


class LineDebugging(QObject):
    def __init__(self, shell: Shell, view: RunView, runs: RunCommands, points: Breakpoints) -> None:
        super().__init__(shell)
        self._shell, self._view, self._session = shell, view, view.session
        self._runs = runs
        workspace = self._workspace = shell.workspace
        self._shown: Paused | Failure | None = None
        self._came_from = "", ""
        """The view and the side panel that a pause took the user away from."""
        self._lingering = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._lingering.timeout.connect(lambda: self._show(self._stopped_at()))
        places = self._places = Places(workspace.document)
        self._margins = Margins(shell, points, places)
        follower = LineFollower(workspace, points, places)
        self.source = SourcePanel(shell, places, follower)
        shell.right.add_tab("stack", tr("Stack"), lambda: self.stack, 6)
        shell.right.set_offered("stack", False)
        shell.bottom.add_tab("evaluate", tr("Evaluate"), lambda: self.evaluate, 35)
        shell.bottom.bar.tabBarClicked.connect(self._tab_clicked)
        shell.commands.add(*self._commands(runs))
        view.changed.connect(self._follow)
        points.show_requested.connect(self._show_line)
        follower.texts_changed.connect(self._mark)
        workspace.listed.connect(self._listed)
        workspace.file_requested.connect(self._show_file)

    @cached_property
    def stack(self) -> StackPanel:
        panel = StackPanel(self._shell)
        panel.chosen.connect(self._show_frame)
        panel.edit_requested.connect(self._edit)
        panel.variable_opened.connect(self._open_variable)
        return panel

    @cached_property
    def evaluate(self) -> EvaluatePanel:
        panel = EvaluatePanel(self._shell, self._view, self._runs, self._paused_frame)
        panel.evaluated.connect(lambda: self.stack.show_variables())
        return panel

    def _tab_clicked(self, index: int) -> None:
        """The click has yet to bring its tab up."""
        QTimer.singleShot(0, self, self._focus_box)

    def _focus_box(self) -> None:
        if self._shell.bottom.current == "evaluate":
            self.evaluate.setFocus()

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
        paused = self._session.paused
        if paused and paused is self._stopped_at() and (chosen := self.stack.chosen_row):
            return PausedFrame(self.stack.level), chosen.frame
        return None

    def _stopped_at(self) -> Paused | Failure | None:
        view, paused = self._view, self._session.paused
        found = None if view.selected and paused else paused or view.failure
        return found if found and found.frames else None

    def _follow(self) -> None:
        stop = self._stopped_at()
        if stop is None and self._shown and self._view.busy:
            if not self._lingering.isActive():
                self._lingering.start()
                self._margins.point_at(None)
        elif stop is not self._shown or self._lingering.isActive():
            self._show(stop)

    def _show(self, stop: Paused | Failure | None) -> None:
        shell, was_paused = self._shell, isinstance(self._shown, Paused)
        self._lingering.stop()
        self._shown = stop
        rows = [
            StackRow(each, self._places.line_of(each, self._session.program), "")
            for each in reversed(stop.frames if stop else ())
        ]
        rows[:1] = [row._replace(token=self._token) for row in rows[:1]]
        self.stack.show_frames(rows, compare=was_paused and isinstance(stop, Paused))
        if stop is None and shell.right.current == "stack":
            shell.right.show_tab(self._came_from[1] or "state")
        shell.right.set_offered("stack", stop is not None)
        self._mark()
        if not isinstance(stop, Paused):
            if self._came_from[0] == "graph" and not self._is_writing():
                shell.middle.show_tab("graph")
            self._came_from = "", ""
        elif not self._is_writing():
            if not was_paused:
                beside = "chat" if shell.right.current == "chat" else ""
                self._came_from = shell.middle.current, beside
                shell.right.show_tab("stack")
            self._show_frame()

    def _is_writing(self) -> bool:
        return keyboard().is_writing and not self.evaluate.box.hasFocus()

    @property
    def _token(self) -> str:
        return "warning" if isinstance(self._shown, Paused) else "danger"

    def _chosen_line(self) -> Breakpoint | None:
        chosen = self.stack.chosen_row
        return self._places.moved(chosen.line, chosen.frame) if chosen else None

    def _mark(self) -> None:
        """Point at the chosen frame's line, wherever edits have moved it."""
        if (stop := self._shown) is None:
            self._margins.point_at(None)
            return
        chosen, line = self.stack.chosen_row, self._chosen_line()
        self._margins.point_at(line, "accent" if self.stack.level else self._token)
        notes: list[tuple[str, Level]] = []
        if isinstance(stop, Failure):
            notes.append((clipped(translated(stop.message), 200), "error"))
        elif stop.blocks_loop:
            text = tr("This pause blocks the event loop. Everything else on that loop waits too.")
            notes.append((text, "warning"))
        if chosen and chosen.frame.text and not line:
            text = tr("The code no longer has this line: {code}", code=chosen.frame.text)
            notes.append((text, "info"))
        self.stack.show_notes(notes)
        self.stack.outside.setVisible(bool(chosen and chosen.line.file))

    def _show_frame(self) -> None:
        self._mark()
        if line := self._chosen_line():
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
        if (chosen := self.stack.chosen_row) is None:
            return
        line = self._chosen_line() or chosen.line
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

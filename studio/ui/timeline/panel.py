"""The Timeline tab: the tree of steps, and the scrubber that replays a run."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QSlider

from studio.debugger.session import Session
from studio.debugger.threads.steps import Step
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import XS, L, S, icon
from studio.ui.kit.widgets import EmptyState, button, column, frame, label, row
from studio.ui.run.view import Panel, RunView
from studio.ui.timeline.track import Track
from studio.ui.workspace.shell import Shell

_PLAY_MS = 450
_LONGEST_PLAY_MS = 20_000


class TimelinePanel(Panel):
    def __init__(self, shell: Shell, session: Session, view: RunView) -> None:
        super().__init__(shell, view)
        self._session, commands = session, shell.commands
        session.options = replace(session.options, shows_middleware=recall("middleware", False))
        self.track = Track(commands, session, view)
        self.track.compare_requested.connect(self._compare)
        self._empty = EmptyState(
            "git-branch", tr("Every step of a run appears here. Pick one to go back to it.")
        )
        self.setFocusProxy(self.track)
        self._player = QTimer(self)
        self._player.timeout.connect(self._advance)
        self.track.scrubbed.connect(self._on_scrubbed)
        self._play = button(tr("Replay the run"), self._toggle_playing, "icon", "play-fill")
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setAccessibleName(tr("Scrubber"))
        self._place = label("", "hint")
        self._place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.beside = row(spacing=XS)
        """It takes the buttons that stand after the scrubber."""
        bar = row(self._play, self.scrubber, self._place, self.beside)
        bar.setContentsMargins(S, 0, L, 2)
        self._bar = frame(bar)
        self.setLayout(column(self.track, self._bar, self._empty, spacing=0))
        self.scrubber.actionTriggered.connect(self._scrub)
        commands.add(
            Command(
                "run.compare",
                tr("Compare…"),
                self._compare,
                "run/time",
                icon="git-diff",
                enabled=lambda: view.step is not None,
                context="step",
            ),
            Command(
                "run.middleware",
                tr("Show the steps of middleware"),
                self._toggle_middleware,
                "run/setup",
                checked=lambda: session.options.shows_middleware,
                context="step",
            ),
        )
        again = commands.button("run.from_step", "icon", tr("Run again from this node"))
        fork = commands.button("run.fork")
        compare = commands.button("run.compare", text=tr("Compare"))
        self.middleware = QCheckBox(tr("Middleware"))
        self.middleware.setToolTip(tr("Show the steps of middleware"))
        self.middleware.clicked.connect(commands["run.middleware"].trigger)
        self.middleware.setAccessibleName(tr("Middleware"))
        self.middleware.hide()
        self.tools = frame(row(self.middleware, again, fork, compare, spacing=XS))

    def refresh(self) -> None:
        track = self.track
        track.refresh()
        self.middleware.setVisible(track.lanes.has_middleware)
        self.middleware.setChecked(track.lanes.shows_middleware)
        length = track.lane.end if track.lane else 0
        track.setVisible(length > 0)
        self._empty.setVisible(not length)
        self._bar.setVisible(length > 1)
        self._place.setText(f"{track.column + 1} / {length}")
        self._place.setFixedWidth(16 * len(str(length)) + 14)  # The slider must not move.
        self.scrubber.setRange(0, max(length - 1, 0))
        self.scrubber.setValue(track.column)

    def _toggle_middleware(self) -> None:
        options = self._session.options
        self._session.options = replace(options, shows_middleware=not options.shows_middleware)
        remember("middleware", not options.shows_middleware)
        self.view.refresh()

    def _on_scrubbed(self) -> None:
        self._stop_playing()
        if self.shell.right.current == "inspector" and not self.shell.workspace.selection:
            self.view.come_forward()

    def _scrub(self) -> None:
        self._on_scrubbed()
        self.track.go_to(self.scrubber.sliderPosition())

    def _toggle_playing(self) -> None:
        if self._player.isActive():
            self._stop_playing()
            return
        if self.track.column == self.scrubber.maximum():
            self.track.go_to(0)
        self._player.start(max(30, min(_PLAY_MS, _LONGEST_PLAY_MS // self.scrubber.maximum())))
        self._play.setIcon(icon("pause-fill", "accent"))

    def _advance(self) -> None:
        self.track.go_to(self.track.column + 1)
        if self.track.column >= self.scrubber.maximum() or not self.isVisible():
            self._stop_playing()

    def _stop_playing(self) -> None:
        if self._player.isActive():
            self._player.stop()
            self._play.setIcon(icon("play-fill", "muted"))

    def _compare(self, other: Step | None = None) -> None:
        from studio.ui.run.comparing.dialog import compare_step

        if step := self.view.step:
            self.shell.spawn(compare_step(self.shell, self._session, step, other))

"""What the window shows of a session. Panels meet here, not in each other."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.values import Value
from studio.protocol.events import Event, Failure, InputAsked, Notice, Paused, RunEnded, RunStarted
from studio.ui.run.notice_index import NoticeIndex

if TYPE_CHECKING:
    from studio.ui.workspace.shell import Shell

_FRAME_MS, _FLOOD_FRAME_MS = 30, 80
_FLOOD = 20
"""From this many events in a frame nobody can follow them, and painting would slow the run."""


class RunView(QObject):
    changed = Signal()
    """At most once a frame while a run goes on, and at once when it comes to rest."""
    heard = Signal(object)
    """With each batch of events, as it arrives."""
    thread_opened = Signal()
    attention_needed = Signal()
    """A question, a prompt or a failure has appeared."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shell, self.workspace = shell, shell.workspace
        self.document = shell.workspace.document
        self.session = self.document.session()
        self.selected: Step | None = None
        """The step that the user went to; `None` follows the run."""
        self.moment: Moment | None = None
        self.obstacle: StudioError | None = None
        """Why the last command could not begin."""
        self.stopped = False
        """The user pressed Stop, so Run starts afresh."""
        self.starting = False
        """A command is on its way, so a second click must not send another."""
        self.compiling: set[asyncio.Task[Any]] = set()
        """The commands that wait for the project to compile."""
        self.heat: Callable[[], Mapping[NodePath, tuple[float, str]]] = dict
        """How hot each node is, from 0 to 1, with a word for its badge."""
        self.value = lru_cache(64)(self._value)
        self._thread, self._info = self.session.thread, self.session.info
        self._notices = NoticeIndex()
        self._unseen = 0
        self._frame = QTimer(self, singleShot=True)
        self._frame.timeout.connect(self._frame_over)
        self.session.listeners.append(self._hear)
        self.workspace.problems_changed.connect(self._drop_mended)
        shell.close_hooks.append(self._close)

    @property
    def branch(self) -> Branch | None:
        return self.selected.branch if self.selected else self.session.branch

    @property
    def step(self) -> Step | None:
        return self.selected or (self.moment.step if self.moment else None)

    @property
    def in_past(self) -> bool:
        """More has happened on the shown branch since the shown step."""
        return self.selected is not None and self.selected is not self.selected.branch.head

    @property
    def busy(self) -> bool:
        return self.starting or bool(self.compiling) or self.session.phase in ("loading", "running")

    @property
    def failure(self) -> Failure | None:
        """The error with which the shown branch ended."""
        ended = self.branch.ended if self.branch and not self.in_past else None
        return ended.error if ended else None

    def notices(self) -> list[Notice]:
        """What the runner pointed out in the run that leads to the shown step."""
        return self._notices.at(self.session.thread, self.moment) if self.moment else []

    def value_at(self, step: Step | None, key: str) -> Value | None:
        return self.value(step.state[key]) if step and key in step.state else None

    def select(self, step: Step | None) -> None:
        branch = self.session.branch
        self.selected = None if branch and step is branch.head else step
        self.refresh()

    def report(self, obstacle: StudioError | None) -> None:
        self.obstacle = obstacle
        self.refresh()
        if obstacle:
            self.attention_needed.emit()

    def come_forward(self) -> None:
        """Show a tab in which the run can be seen and answered."""
        if self.shell.right.current != "chat":
            self.shell.right.show_tab("state")

    def hold(self) -> None:
        """Skip one frame, so that a quick step is painted once, with its result."""
        self._frame.start(_FRAME_MS)

    def refresh_soon(self) -> None:
        self._unseen += 1
        self.hold()

    def refresh(self) -> None:
        session = self.session
        self._frame.start(_FLOOD_FRAME_MS if self._unseen > _FLOOD else _FRAME_MS)
        self._unseen = 0
        if session.thread is not self._thread:
            self._thread, self.selected, self.stopped = session.thread, None, False
            self.value.cache_clear()
            self._notices = NoticeIndex()
            self.thread_opened.emit()
        if session.info and session.info is not self._info:
            self._info = session.info
            self.document.reveal(session.info)
        if self.selected and self.in_past:
            self.moment = Moment.of(self.selected)
        else:
            self.moment = Moment.at(self.branch) if self.branch else None
        self.changed.emit()

    def _drop_mended(self) -> None:
        errors = (problem for problem in self.workspace.problems if problem.severity == "error")
        if self.obstacle and self.obstacle.code == ErrorCode.COMPILE and not any(errors):
            self.report(None)

    def _value(self, packed: bytes) -> Value:
        return self.session.thread.value(packed)

    def _hear(self, events: list[Event]) -> None:
        at_rest = asks = False
        for event in events:
            if isinstance(event, RunStarted):
                self.selected, self.obstacle, self.stopped = None, None, False
            elif isinstance(event, Paused | RunEnded | InputAsked):
                at_rest = True
                asks |= isinstance(event, InputAsked) or (
                    isinstance(event, RunEnded) and event.status in ("waiting", "error")
                )
        self._unseen += len(events) or 1
        self.heard.emit(events)
        if at_rest or not self._frame.isActive() or self.session.thread is not self._thread:
            self.refresh()
        if asks:
            self.attention_needed.emit()

    def _frame_over(self) -> None:
        if self._unseen and self._hear in self.session.listeners:  # not once it has closed
            self.refresh()

    async def _close(self) -> None:
        self.session.listeners.remove(self._hear)
        self._frame.stop()
        self.selected = self.moment = None  # nothing is read from the database once it is closed
        await self.session.close()


class Panel(QWidget):
    """Follows the view, but only while it can be seen."""

    def __init__(self, view: RunView) -> None:
        super().__init__()
        self.view = view
        view.changed.connect(self.follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def follow(self) -> None:
        try:
            if self.isVisible():
                self.refresh()
        except StudioError as error:  # values are read only as they are shown
            self.view.shell.notify(str(error), "error", key="storage")

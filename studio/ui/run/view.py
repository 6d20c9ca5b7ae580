"""What the window shows of a session, and when it is repainted."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from studio.core.errors import StudioError
from studio.core.paths import NodePath
from studio.debugger.run_rules import RunRules, comes_to_rest
from studio.debugger.summaries.agent_state import private_keys
from studio.debugger.summaries.timings import Timings
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.thread import WHOLE_STATE
from studio.debugger.threads.values import Value
from studio.protocol.events import Event, Failure, InputAsked, Notice, RunEnded, RunStarted
from studio.ui.run.notice_index import NoticeIndex
from studio.ui.workspace.shell import Shell

_FRAME_MS, _FLOOD_FRAME_MS = 30, 80
_FLOOD = 20
"""With more events than this in a frame, frames are longer, so as not to slow the run."""


class RunView(QObject):
    """Panels read the shown step here and follow its signals, so that none needs another."""

    changed = Signal()
    """Emitted at most once a frame while a run goes on, and at once when it comes to rest."""
    heard = Signal(object)
    """Emitted with each batch of events, as it arrives."""
    thread_opened = Signal()
    graph_loaded = Signal(object)
    """Emitted with the new `GraphInfo`, before the panels repaint."""
    attention_needed = Signal()
    """A question, a prompt or a failure has appeared."""
    show_requested = Signal()
    """The window should show a tab in which the run can be seen and answered."""

    def __init__(self, rules: RunRules, parent: QObject) -> None:
        super().__init__(parent)

        self._rules, self.session = rules, rules.session
        self.obstacle: StudioError | None = None
        """Why the last command could not begin."""
        self.heat: Callable[[], Mapping[NodePath, tuple[float, str]]] = dict
        """Gives each node's place on the heat map, from 0 to 1, with the text for its badge."""
        self.cards: dict[Hashable, QWidget] = {}
        """What the run needs from the user. They move to the tab in sight, with what was typed."""
        self.value = lru_cache(64)(self._value)
        self._private_keys = lru_cache(8)(self._find_private_keys)
        self._timings = lru_cache(4)(lambda branch: Timings(self.session.thread, branch))
        self._thread, self._info = self.session.thread, self.session.info
        self._notices = NoticeIndex()
        self._unpainted = 0
        self._frame = QTimer(self, singleShot=True)
        self._frame.timeout.connect(self._frame_over)
        self.session.listeners.append(self._on_events)

    @property
    def selected(self) -> Step | None:
        return self._rules.selected

    @property
    def moment(self) -> Moment | None:
        return self._rules.moment

    @property
    def branch(self) -> Branch | None:
        return self._rules.branch

    @property
    def step(self) -> Step | None:
        return self._rules.step

    @property
    def followed(self) -> Step | None:
        return self._rules.followed

    @property
    def in_past(self) -> bool:
        return self._rules.in_past

    @property
    def busy(self) -> bool:
        return self._rules.busy

    @property
    def stopped(self) -> bool:
        return self._rules.stopped

    @property
    def failure(self) -> Failure | None:
        return self._rules.failure

    @property
    def timings(self) -> Timings | None:
        if (branch := self.branch) is None:
            return None
        timings = self._timings(branch)
        timings.update()
        return timings

    def thought(self, reply: str) -> float | None:
        """The seconds that a model thought about the reply with this id."""
        return timings.thought(reply) if (timings := self.timings) else None

    def notices(self) -> list[Notice]:
        """What the runner pointed out in the run that leads to the shown step."""
        return self._notices.at(self.session.thread, self.moment) if self.moment else []

    def as_drawn(self, step: Step) -> Step:
        """The step that stands for this one on the timeline, where middleware may be folded."""
        return step if self.session.options.shows_middleware else step.unfolded

    def is_private(self, step: Step, key: str) -> bool:
        is_underscored = key.startswith("_") and key not in WHOLE_STATE
        return is_underscored or key in self._private_keys(step.run.version)

    def value_at(self, step: Step | None, key: str) -> Value | None:
        return self.value(step.state[key]) if step and key in step.state else None

    def select(self, step: Step | None) -> None:
        self._rules.select(step)
        self._repaint()

    def report(self, obstacle: StudioError | None) -> None:
        self.obstacle = obstacle
        self.refresh()
        if obstacle:
            self.attention_needed.emit()

    def come_forward(self) -> None:
        self.show_requested.emit()

    def skip_frame(self) -> None:
        """Put off painting, so that a quick step is painted once, with its result."""
        self._frame.start(_FRAME_MS)

    def refresh_soon(self) -> None:
        self._unpainted += 1
        self.skip_frame()

    def refresh(self) -> None:
        self._rules.update()
        self._repaint()

    def close(self) -> None:
        self.session.listeners.remove(self._on_events)
        self._frame.stop()

    def _repaint(self) -> None:
        session = self.session
        self._frame.start(_FLOOD_FRAME_MS if self._unpainted > _FLOOD else _FRAME_MS)
        self._unpainted = 0
        if session.thread is not self._thread:
            self._thread = session.thread
            self.value.cache_clear()
            self._timings.cache_clear()
            self._notices = NoticeIndex()
            self.thread_opened.emit()
        if session.info and session.info is not self._info:
            self._info = session.info
            self.graph_loaded.emit(session.info)
        self.changed.emit()

    def _find_private_keys(self, version: str) -> set[str]:
        """The run's own version tells them, since a thread is shown before any code is loaded."""
        history = self.session.history
        found = history.version(version) if version and history.file.exists() else None
        return private_keys(found.shape) if found else set()

    def _value(self, packed: bytes) -> Value:
        return self.session.thread.value(packed)

    def _on_events(self, events: list[Event]) -> None:
        if any(isinstance(event, RunStarted) for event in events):
            self.obstacle = None
        self._unpainted += len(events) or 1
        self.heard.emit(events)
        at_rest = comes_to_rest(events)
        if at_rest or not self._frame.isActive() or self.session.thread is not self._thread:
            self.refresh()
        if at_rest and any(map(_needs_user, events)):
            self.attention_needed.emit()

    def _frame_over(self) -> None:
        is_open = self._on_events in self.session.listeners
        if self._unpainted and is_open:
            self.refresh()


def _needs_user(event: Event) -> bool:
    if isinstance(event, RunEnded):
        return event.status in ("waiting", "error")
    return isinstance(event, InputAsked)


class Panel(QWidget):
    """A tab that repaints with the view, but only while it can be seen.

    To add one, subclass this, write `refresh`, and give it a tab in `studio.ui.app.debugger`.
    """

    def __init__(self, shell: Shell, view: RunView) -> None:
        super().__init__(shell)
        self.shell, self.view = shell, view
        view.changed.connect(self.follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def build(self) -> None:
        """A panel that is seldom shown makes its layout here, so that a document opens sooner."""

    def showEvent(self, event: QShowEvent) -> None:
        if not self.layout():
            self.build()
        self.follow()

    def follow(self) -> None:
        try:
            if self.isVisible():
                self.refresh()
        except StudioError as error:  # Values are read from disk only as they are shown.
            self.shell.notify(str(error), "error", key="storage")

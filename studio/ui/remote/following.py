"""Shows the thread and the step at which a coding agent is looking."""

from __future__ import annotations

from PySide6.QtCore import QObject, QTimer

from studio.core.errors import ErrorCode, suppressed
from studio.debugger.following import Look, latest_look
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.run.view import RunView
from studio.ui.workspace.shell import Shell

_RECENT = 8
_CHECK_MS = 300
"""It is polled, since the data folder need not exist yet and so cannot be watched."""


class Following(QObject):
    def __init__(self, shell: Shell, view: RunView) -> None:
        super().__init__(shell)
        self._shell, self._view, self._session = shell, view, view.session
        self._seen = latest_look(view.session.target)
        self._is_on = self._has_offered = self._is_opening = False
        title, menu = tr("Follow a coding agent"), "thread/follow"
        shell.commands.add(
            Command("thread.follow", title, self._toggle, menu, checked=lambda: self._is_on)
        )
        self._timer = QTimer(self, interval=_CHECK_MS)
        self._timer.timeout.connect(self._check)
        self._timer.start()
        shell.close_hooks.append(self._close)

    def _toggle(self) -> None:
        self._is_on, self._has_offered, self._seen = not self._is_on, True, None
        self._shell.notices.dismiss("follow")
        self._shell.commands.refresh()
        self._check()

    def _check(self) -> None:
        session = self._session
        if self._is_opening or session.phase != "idle":  # The user's own run comes first.
            return
        if (self._has_offered and not self._is_on) or not (look := latest_look(session.target)):
            return
        if look != self._seen:
            self._seen = look
            self._act_on(look)

    def _act_on(self, look: Look) -> None:
        if self._is_on:
            self._is_opening = True
            self._shell.spawn(self._show(look))
        elif self._is_here(look.thread):
            self._has_offered = True
            text = tr("A coding agent is debugging this graph.")
            self._shell.notify(text, "info", [(tr("Follow"), self._toggle)], key="follow")

    def _is_here(self, thread: str) -> bool:
        """It is one of this graph's, however old, or a recent one in a folder of many graphs."""
        history, recent = self._session.history, self._session.recent_threads(_RECENT)
        return history.owner_of(thread) == history.owner or any(x.id == thread for x in recent)

    async def _show(self, look: Look) -> None:
        try:
            with suppressed(ErrorCode.REQUEST):  # It may be a thread of another graph here.
                await self._session.open_thread(look.thread)
                self._view.report(None)  # What stood in the way of a command here is past.
                steps = self._session.thread.steps
                named = (steps[key] for key in steps if key.endswith(look.checkpoint))
                self._view.select(next(named, None) if look.checkpoint else None)
                self._view.come_forward()
        finally:
            self._is_opening = False

    async def _close(self) -> None:
        self._timer.stop()

"""What the welcome screen and the editor share: commands, messages and background work."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from studio.core.errors import StudioError
from studio.core.secrets import Secrets
from studio.ui.kit.commands import Commands
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import Choice, Level, Notices

T = TypeVar("T")
log = logging.getLogger(__name__)
_SECONDS_BEFORE_PROGRESS = 0.25


class Page(QFrame):
    notices: Notices

    def __init__(self) -> None:
        super().__init__()
        self.commands = Commands(self, self.spawn)
        self.close_hooks: list[Callable[[], Awaitable[object]]] = []
        """These are awaited, last first, before the page goes away."""
        self.secrets: Callable[[], Secrets] = Secrets
        """It gives what to hide in text that is copied from this page."""
        self.drawn = asyncio.Event()
        """Work that the window's first frame can do without waits for this."""
        self._tasks: set[asyncio.Task[Any]] = set()

    def showEvent(self, event: QShowEvent) -> None:
        if (window := self.window().windowHandle()) and window.isExposed():
            self.drawn.set()  # A page that takes another's place should appear whole.

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.drawn.set()

    def take_focus(self) -> None:
        self.setFocus()

    def notify(
        self,
        text: str,
        level: Level = "info",
        choices: Sequence[Choice] = (),
        key: str = "",
        fleeting: bool = False,
    ) -> None:
        """Show a message. Errors and messages with choices stay until dismissed, unless `fleeting`.

        A message replaces the earlier one with its `key`. A choice may return a coroutine.
        """
        buttons = [(name, partial(self.call, act)) for name, act in choices]
        self.notices.post(text, level, buttons, key, fleeting or (level != "error" and not choices))

    async def working(self, text: str, work: Awaitable[T]) -> T:
        """Wait for `work`. If it takes a while, show `text` with a button that cancels the task."""
        task = asyncio.current_task()
        assert task is not None
        key = f"working {id(task)}"
        show = partial(self.notify, text, "info", [(tr("Cancel"), task.cancel)], key)
        timer = asyncio.get_running_loop().call_later(_SECONDS_BEFORE_PROGRESS, show)
        try:
            return await work
        finally:
            timer.cancel()
            self.notices.dismiss(key)

    def call(self, act: Callable[[], object]) -> None:
        result = act()
        if isinstance(result, Coroutine):
            self.spawn(result)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run a coroutine for as long as the page lives. Its error becomes a message."""
        task = asyncio.get_event_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def shut_down(self) -> None:
        while self.close_hooks:
            try:
                await self.close_hooks.pop()()
            except Exception:
                log.exception("Closing failed")
        others = self._tasks - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            # The project's own errors are sentences for the user; any other is a fault to trace.
            if not isinstance(error, StudioError):
                log.error("A background task failed", exc_info=error)
            self.notify(str(error) or type(error).__name__, "error")


def page_of(widget: QWidget) -> Page:
    """The page that a widget, or a dialog opened over it, belongs to."""
    top = widget
    while not isinstance(top, Page) and (parent := top.parentWidget()):
        top = parent
    page = top if isinstance(top, Page) else getattr(top, "page", None)
    assert isinstance(page, Page)
    return page


def shown_secrets(widget: QWidget) -> Secrets:
    """What to hide in text that is copied from the widget's page."""
    owner: QWidget | None = widget
    while owner is not None and not isinstance(owner, Page):
        owner = owner.parentWidget()
    return owner.secrets() if owner else Secrets()


def copy_text(widget: QWidget, text: str) -> None:
    QApplication.clipboard().setText(shown_secrets(widget).hide(text))

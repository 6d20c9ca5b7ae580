"""One run in progress, from its first request until its end is kept."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from studio.debugger.backends.local.runner import Runner
from studio.debugger.threads.thread import Thread
from studio.protocol.events import Event, InputAsked, Paused, RunEnded, RunStarted
from studio.protocol.requests import Breakpoint, Drain, Go, Options, Request, SetBreakpoints, Typed

T = TypeVar("T")


class Peer(Protocol):
    """What takes a run's requests: a runner, or a program of the user's."""

    def send(self, request: Request[Any]) -> int: ...
    async def call(self, request: Request[T]) -> T: ...


class LiveRun(ABC):
    """Folds a run's events into its thread. It starts as soon as it is made."""

    is_ours = True
    """This is false for a run that someone else started, which is only watched."""

    def __init__(
        self, runner: Peer, thread: Thread, on_events: Callable[[list[Event]], None]
    ) -> None:
        self.runner = runner
        self.thread = thread
        self.paused: Paused | None = None
        self.prompt: InputAsked | None = None
        self.over = False
        self._on_events = on_events
        self._first_event = len(thread.events)
        self._moves = 0
        self._at_rest = asyncio.Event()
        self._task = asyncio.ensure_future(self._follow())

    async def at_rest(self) -> None:
        """Wait until it pauses or ends. Raises `StudioError` if it never began."""
        await self._at_rest.wait()
        if self.over:
            await self._task

    def go(self, request: Go) -> None:
        self._moves += 1
        if request.pace != "pause":
            self.paused = None
            self._at_rest.clear()
        self.runner.send(request)

    def type(self, text: str | None) -> None:
        self.prompt = None
        self.runner.send(Typed(text))

    def set_breakpoints(self, breakpoints: list[Breakpoint]) -> None:
        self.runner.send(SetBreakpoints(breakpoints))

    def set_budget(self, options: Options) -> bool:
        """Returns whether the run in progress can follow it."""
        return False

    async def drain(self) -> None:
        """End the run after the tasks that are running."""
        self.runner.send(Drain())
        await asyncio.wait([self._task])

    @abstractmethod
    async def stop(self) -> None:
        """End the run now, whatever its nodes are doing."""

    @abstractmethod
    async def leave(self) -> None:
        """Stop our own run. Someone else's goes on, and is no longer followed."""

    def receive(self, events: list[Event]) -> None:
        self._fold(events)
        self._on_events(events)

    def _fold(self, events: list[Event]) -> None:
        for event in events:
            self.thread.apply(event)
            if isinstance(event, Paused) and event.moves == self._moves:
                self.paused = event
                self._at_rest.set()
            elif isinstance(event, InputAsked):
                self.prompt = event

    @abstractmethod
    async def _outcome(self) -> RunEnded:
        """Send the request and wait for the run's end. Raises `StudioError` if it never began."""

    @abstractmethod
    def _keep(self, ended: RunEnded) -> None:
        """Record how the run ended, once that is folded into the thread."""

    def _release(self) -> None:  # noqa: B027
        """Give up what the run held. It is called whether or not the run began."""

    async def _follow(self) -> None:
        last: list[Event] = []
        try:
            ended = await self._outcome()
            cut_short = (t for t in self.thread.tasks.values() if t.index >= self._first_event)
            ended.unfinished = {
                task.id: "".join(task.speaking)
                for task in cut_short
                if task.speaking and not task.reply_is_whole
            }
            self.thread.apply(ended)
            last.append(ended)
            self._keep(ended)
        finally:
            self.over, self.paused, self.prompt = True, None, None
            self._release()
            self._at_rest.set()
            self._on_events(last)

    @property
    def _began(self) -> bool:
        first = self.thread.events[self._first_event : self._first_event + 1]
        return any(isinstance(event, RunStarted) for event in first)


class RunnerRun(LiveRun):
    """A run whose events come from a runner."""

    runner: Runner

    async def leave(self) -> None:
        await (self.stop() if self.is_ours else self.kill())

    async def kill(self) -> None:
        """End the runner. A run that it only listens to goes on where it is."""
        if not self.over:
            self.runner.kill()
            await asyncio.wait([self._task])

"""The processes of a program that are connected to the window, and the threads that each has."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.attached.listening import PrivateListener
from studio.debugger.backends.peer import Peer
from studio.protocol import wire
from studio.protocol.attached import (
    Attend,
    Channel,
    Connection,
    Forgotten,
    KeptAlive,
    LetGo,
    OnThread,
    Relayed,
    RunBegan,
    RunOver,
)
from studio.protocol.events import Event, Paused
from studio.protocol.requests import Breakpoint, Envelope, Go, Options, Reply, Request

T = TypeVar("T")


class Process(Peer):
    def __init__(self, connection: Connection, receive: Callable[[Process, Any], None]) -> None:
        super().__init__()
        self.channel = Channel(connection, lambda message: receive(self, message))
        self.kept_alive = ""
        """Why it waits to be let go, if it does."""
        self.last: HostedThread | None = None
        """The thread on which it began a run last."""

    def _post(self, call: Envelope) -> None:
        self.channel.send(call)

    def _end_error(self) -> StudioError:
        return StudioError(ErrorCode.RUNNER_ENDED, "The program has ended.")


class HostedThread:
    """A thread that a process can still run. To a `LiveRun` it stands in for a runner."""

    def __init__(self, thread_id: str, process: Process) -> None:
        self.id, self.process = thread_id, process
        self.began: RunBegan | None = None
        """This is set while a run is in progress."""
        self.events: list[tuple[int, Event]] = []
        """What that run has told, each with the number of the next event that is stored."""
        self.paused: Paused | None = None
        self.moves = 0
        self.aside = ""
        """The branch on which the program's own run waits while it is being forked."""
        self.forks: set[str] = set()
        """The branches that the window has made. The program knows nothing of them."""
        self.follower: Callable[[], None] = lambda: None
        """It is called after each change."""
        self.count = 0
        """How many events the thread has stored."""
        self.is_new = False
        """The program has begun a run here, and whoever shows them has yet to notice."""

    @property
    def is_held(self) -> bool:
        return bool(self.paused or self.aside)

    @property
    def awaits_user(self) -> bool:
        """It is paused, or its process is kept alive for it."""
        return bool(self.paused or (self.process.kept_alive and self.process.last is self))

    @property
    def blocks_loop(self) -> bool:
        paused, began = self.paused, self.began
        return bool(paused and began and (paused.blocks_loop or began.blocks_loop))

    @property
    def blocks_forks(self) -> bool:
        """A sync run forks on a loop of its own, so its pauses are in no fork's way."""
        return bool(self.blocks_loop and self.began and not self.began.blocks_loop)

    def let_go(self) -> None:
        """Continue the program's own run, and stop any fork of it."""
        self.send(LetGo() if self.aside else Go("continue"))

    def send(self, request: Request[Any]) -> int:
        if isinstance(request, Go):
            self.moves += 1
            self.paused = self.paused if request.pace == "pause" else None
        return self.process.send(OnThread(self.id, request))

    async def call(self, request: Request[T]) -> T:
        return cast(T, await self.process.call(OnThread(self.id, request)))

    def begin(self, began: RunBegan) -> None:
        self.began, self.events, self.paused = began, [], None
        self.moves, self.count = began.moves, began.first
        self.is_new |= not (began.is_fork or self.aside)
        self.aside = self.aside if began.is_fork else ""

    def add(self, events: Sequence[bytes]) -> None:
        for event in map(wire.decode, events):
            self.events.append((self.count, event))
            self.count += event.stored
            if isinstance(event, Paused) and event.moves == self.moves:
                self.paused = event

    def rest(self, aside: str = "") -> None:
        self.began, self.events, self.paused, self.aside = None, [], None, aside
        self.follower()


class Processes:
    """Listens for any number of processes. It is made on the event loop that hears of them."""

    def __init__(self) -> None:
        self.connected: list[Process] = []
        self.threads: dict[str, HostedThread] = {}
        self.listeners: list[Callable[[list[HostedThread]], None]] = []
        """Each is called after a change, with the threads that have begun, paused or ended."""
        self._attend = Attend([], Options())
        self._lock = threading.Lock()
        """It keeps a process that is just connecting from missing a change of `_attend`."""
        self._loop = asyncio.get_event_loop()
        self._inbox: collections.deque[tuple[Process, Any]] = collections.deque()
        self._woken = False
        self.listener = PrivateListener(self._connected)

    @property
    def kept_alive(self) -> list[Process]:
        return [process for process in self.connected if process.kept_alive]

    def attend(self, breakpoints: Sequence[Breakpoint], options: Options) -> None:
        """Breakpoints apply to all runs at once, and options to those that start from now on."""
        with self._lock:
            if (attend := Attend(list(breakpoints), options)) != self._attend:
                self._attend = attend
                for process in self.connected:
                    process.send(attend)

    def let_go(self) -> None:
        for process in self.kept_alive:
            process.send(LetGo())

    def close(self) -> None:
        """The program goes on, and so does every run of it that is paused."""
        self.listener.close()
        for process in list(self.connected):
            process.channel.close()

    def _connected(self, connection: Connection) -> None:
        process = Process(connection, self._receive)
        with self._lock:
            process.send(self._attend)
            self.connected.append(process)
        process.channel.start()

    def _receive(self, process: Process, message: Any) -> None:
        self._inbox.append((process, message))
        if not self._woken:
            self._woken = True
            with contextlib.suppress(RuntimeError):  # The loop may have closed.
                self._loop.call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._woken = False
        heard: dict[HostedThread, None] = {}
        changed: dict[HostedThread, None] = {}
        has_news = False
        for _ in range(len(self._inbox)):
            process, message = self._inbox.popleft()
            if isinstance(message, Relayed):
                if thread := self.threads.get(message.thread):
                    before, heard[thread] = thread.paused, None
                    thread.add(message.events)
                    if thread.paused is not before:
                        changed[thread], has_news = None, True
            elif isinstance(message, Reply):
                process.answer(message)
            else:
                changed |= dict.fromkeys(self._note(process, message))
                has_news = True
        for thread in heard:
            thread.follower()
        for listener in list(self.listeners) if has_news else ():
            listener(list(changed))

    def _note(self, process: Process, message: Any) -> list[HostedThread]:
        if isinstance(message, KeptAlive):
            process.kept_alive = message.reason
            return [process.last] if process.last else []
        if message is None:
            with self._lock:
                self.connected.remove(process)
            process.kept_alive = ""
            process.ended()
            own = [thread for thread in self.threads.values() if thread.process is process]
            return [self._forget(thread) for thread in own]
        thread = self.threads.get(message.thread)
        if isinstance(message, RunBegan):
            thread = self.threads[message.thread] = thread or HostedThread(message.thread, process)
            thread.process = process  # Another worker of a server may have had the last turn.
            process.last = thread
            thread.begin(message)
        elif thread is None or thread.process is not process:
            return []
        elif isinstance(message, RunOver):
            thread.follower()
            thread.rest(message.aside)
        elif isinstance(message, Forgotten):
            self._forget(thread)
        return [thread]

    def _forget(self, thread: HostedThread) -> HostedThread:
        del self.threads[thread.id]
        thread.follower()
        thread.rest()
        return thread

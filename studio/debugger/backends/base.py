"""The interface between a `Session` and the place where its threads are kept and run."""

from __future__ import annotations

import asyncio
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.live import LiveRun, Peer
from studio.debugger.backends.local.runners import Runners
from studio.debugger.intent import Intent
from studio.debugger.program import Program
from studio.debugger.threads.history import History, ThreadInfo
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.protocol.addresses import Address
from studio.protocol.events import Event
from studio.protocol.graphs import GraphInfo
from studio.protocol.loading import LoadReport
from studio.protocol.requests import Breakpoint, Options, Start
from studio.target import Target


class Backend(ABC):
    """A place whose threads can be read. By default they are those in `history`."""

    missing: ClassVar[Mapping[Ability, Text]]
    """Each ability that it lacks, with the reason. It is never asked to do one of these."""

    def __init__(self, target: Target, history: History | None = None) -> None:
        self.target = target
        self.history = history or History(target)
        """What is kept for the target on this machine."""
        self.runners = Runners(None, spare=False)
        """The processes that run the target's code here. None starts until it is needed."""
        self.info: GraphInfo | None = None
        self.program: Program | None = None
        """The code that was loaded last, which tracebacks refer to."""
        self.loading = False
        self.on_events: Callable[[list[Event]], None] = lambda events: None
        """It is called with events once they are folded, and with none after any other change."""

    @property
    def address(self) -> Address | None:
        """Where its threads are, if they are remote."""
        return None

    @property
    def report(self) -> LoadReport | None:
        """What the runner that has the code told of loading it. `None` if none has it."""
        lease = self.runners.current
        return lease.report if lease and lease.runner.alive else None

    @property
    def process(self) -> Peer | None:
        """The process that has the code loaded, in which expressions are evaluated."""
        lease = self.runners.current
        return lease.runner if lease and lease.info and lease.runner.alive else None

    def why_not(self, ability: Ability) -> Text | None:
        return self.missing.get(ability)

    def require(self, ability: Ability) -> None:
        if reason := self.why_not(ability):
            raise StudioError(ErrorCode.UNSUPPORTED, reason)

    def holds(self, branch: Branch) -> bool:
        """Whether a run is still held on a branch that is stored as paused."""
        return False

    def blank(self, thread_id: str | None = None) -> Thread:
        return self.history.blank(thread_id or uuid.uuid4().hex[:8])

    async def find(self, thread_id: str) -> Thread | None:
        return self.history.find(thread_id)

    async def read(self, thread_id: str) -> Thread:
        """Like `find`, but a thread that is not there is an error."""
        return await asyncio.to_thread(self.history.load, thread_id)

    async def threads(self, search: str = "", limit: int = 50, offset: int = 0) -> list[ThreadInfo]:
        return self.history.threads(search, limit, offset)

    def recent(self, limit: int) -> list[ThreadInfo]:
        """The latest threads that it knows of without waiting for a network."""
        return self.history.threads(limit=limit)

    def newest_branch(self, thread: Thread) -> Branch | None:
        return thread.newest_branch if thread.branches else None

    def opened(self, thread: Thread) -> LiveRun | None:
        """A thread is now shown. Returns the run to watch, if someone else is running it."""
        thread.abandon({})
        return None

    def close(self) -> None:
        self.runners.close()
        self.history.close()


class RunningBackend(Backend):
    """A backend that has the ability `RUN`."""

    @abstractmethod
    async def load(self, thread: Thread, options: Options) -> GraphInfo:
        """Describe the graph that this thread would run now, and keep that in `info`."""

    @abstractmethod
    async def begin(
        self, thread: Thread, intent: Intent, options: Options, plan: Callable[[], Start]
    ) -> LiveRun:
        """Start a run. It calls `plan` once the thread is up to date, before anything changes."""

    def plan(
        self,
        intent: Intent,
        thread: Thread,
        branch: Branch | None,
        options: Options,
        breakpoints: list[Breakpoint],
    ) -> tuple[Start, Intent]:
        """The request that carries out an intent, and the intent as this backend takes it."""
        return intent.plan(thread, branch, options, breakpoints), intent

    def is_fresh(self, thread: Thread) -> bool:
        """Whether the code that is loaded is still the latest."""
        return False

    def rest(self) -> None:
        """Nothing is running for now, so it may get ready for the next run."""

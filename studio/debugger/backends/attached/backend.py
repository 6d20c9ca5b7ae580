"""The backend of a data folder into which a living program is recording."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import ClassVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.attached.processes import HostedThread, Processes
from studio.debugger.backends.attached.run import LOOP_IS_BLOCKED, ProgramRun
from studio.debugger.backends.base import RunningBackend
from studio.debugger.backends.data_folder import DataFolderBackend
from studio.debugger.backends.live import LiveRun
from studio.debugger.backends.remote.connection import ThreadPage
from studio.debugger.intent import Intent
from studio.debugger.threads.history import ThreadInfo
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.versions import mark_described
from studio.protocol.events import RunEnded
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import Breakpoint, Options, Start
from studio.target import Target

_ITS_OWN = Text("This code runs in your program, which starts its own runs.")
_NO_RUN_YET = Text("The program has not started a run yet.")
_GONE = Text("The process that ran this thread no longer has it. Open it on its code to run it.")
_ONLY_FORKS_STOP = Text("Only a fork can be stopped, as the program waits for its own runs.")
_IN_USE = Text("The program is running this thread.")


class AttachedBackend(DataFolderBackend, RunningBackend):
    missing: ClassVar[Mapping[Ability, Text]] = {
        Ability.GRAPH: DataFolderBackend.missing[Ability.GRAPH],
        **dict.fromkeys(
            (Ability.LOCAL_CODE, Ability.NEW_INPUT, Ability.TRY_NODE, Ability.COPY_THREADS),
            _ITS_OWN,
        ),
    }

    def __init__(self, target: Target, processes: Processes) -> None:
        super().__init__(target)
        self.processes = processes
        self.may_use_clients: Callable[[], Awaitable[bool]] = lambda: asyncio.sleep(0, False)
        """It tells the user that a fork uses the program's real clients, and gives their answer."""
        self._open = ""

    @property
    def process(self) -> HostedThread | None:
        return self.processes.threads.get(self._open)

    def why_not(self, ability: Ability) -> Text | None:
        hosted = self.process
        began = hosted and hosted.began
        if ability is Ability.RUN and hosted is None:
            return _GONE if self._open else _NO_RUN_YET
        if ability is Ability.STOP and not (began and began.is_fork):
            return _ONLY_FORKS_STOP
        if ability is Ability.MANAGE_THREADS and hosted and (began or hosted.aside):
            return _IN_USE
        return super().why_not(ability)

    def holds(self, branch: Branch) -> bool:
        return (hosted := self.process) is not None and hosted.aside == branch.id

    def is_fresh(self, thread: Thread) -> bool:
        return True

    async def page(self, search: str, limit: int, offset: int) -> ThreadPage:
        page = await super().page(search, limit, offset)
        return replace(page, threads=list(map(self._as_it_is_now, page.threads)))

    def opened(self, thread: Thread) -> LiveRun | None:
        self.history.catch_up(thread)  # Its run may have ended since it was read.
        hosted = self.processes.threads.get(thread.id)
        self._open = thread.id if hosted or thread.events else ""
        if hosted and hosted.began:
            since = thread.events[hosted.began.first :]
            if not any(isinstance(event, RunEnded) for event in since):
                return ProgramRun(hosted, thread, self.on_events)
        return super().opened(thread)

    async def load(self, thread: Thread, options: Options) -> GraphInfo:
        if self.info is None:
            raise StudioError(ErrorCode.UNSUPPORTED, _NO_RUN_YET)
        return self.info

    def plan(
        self,
        intent: Intent,
        thread: Thread,
        branch: Branch | None,
        options: Options,
        breakpoints: list[Breakpoint],
    ) -> tuple[Start, Intent]:
        hosted = self.process
        assert hosted
        is_held = branch and self.holds(branch) and not intent.answers
        if intent.kind == "resume" and branch and branch.id not in hosted.forks and not is_held:
            # The program's next turn goes on from its own branch, as its checkpointer has it.
            intent = replace(intent, repairs=intent.repairs or {})
        options = replace(options, context={}, config={})  # The program has the real ones.
        return super().plan(intent, thread, branch, options, breakpoints)

    async def begin(
        self, thread: Thread, intent: Intent, options: Options, plan: Callable[[], Start]
    ) -> LiveRun:
        if self._planned(thread, plan)[1].fork and not await self.may_use_clients():
            raise StudioError(ErrorCode.STOPPED, "Cancelled.")
        hosted, start = self._planned(thread, plan)  # The program has gone on meanwhile.
        if start.fork:
            hosted.forks.add(start.fork.branch)
        if latest := thread.newest_branch.run:  # A fork runs the code that the program last ran.
            start.version = latest.version
        mark_described(start.position, thread, self.history.version)
        return ProgramRun(hosted, thread, self.on_events, start)

    def _planned(self, thread: Thread, plan: Callable[[], Start]) -> tuple[HostedThread, Start]:
        self.require(Ability.RUN)
        hosted = self.process
        assert hosted
        if hosted.began:
            raise StudioError(ErrorCode.REQUEST, _IN_USE)
        self.history.catch_up(thread)
        start, others = plan(), self.processes.threads.values()
        if start.fork and any(one.process is hosted.process and one.blocks_loop for one in others):
            raise StudioError(ErrorCode.REQUEST, LOOP_IS_BLOCKED)
        return hosted, start

    def _as_it_is_now(self, info: ThreadInfo) -> ThreadInfo:
        hosted = self.processes.threads.get(info.id)
        if hosted is None or not (hosted.began or hosted.aside):
            return info
        return replace(info, status="paused" if hosted.is_held else "running")

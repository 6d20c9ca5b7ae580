"""Runs, steps and forks one target's graph. The window and the command line both use this."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.core.text import Text
from studio.debugger.backends.abilities import Ability, needed_for
from studio.debugger.backends.base import Backend, RunningBackend
from studio.debugger.backends.live import LiveRun
from studio.debugger.backends.local.runners import Runners
from studio.debugger.backends.local_backend import LocalBackend
from studio.debugger.intent import Intent, check_options, pins_for
from studio.debugger.lines import located
from studio.debugger.program import Program
from studio.debugger.restarts import refuse_restart
from studio.debugger.threads import positions
from studio.debugger.threads.history import ThreadInfo
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.versions import mark_described
from studio.protocol.events import Event, InputAsked, Paused, Progress, RunEnded, RunStarted
from studio.protocol.graphs import GraphInfo
from studio.protocol.remote import Disconnected
from studio.protocol.requests import (
    Breakpoint,
    Go,
    LineStep,
    Options,
    Pace,
    Request,
    Start,
    StateEdit,
    Trial,
    TryNode,
)

T = TypeVar("T")

Phase = Literal["idle", "loading", "running", "paused"]

_OF_THE_TARGET = (Ability.GRAPH, Ability.LOCAL_CODE, Ability.OTHER_THREADS)
"""These abilities do not depend on where the open thread is kept."""


class Session:
    """A command returns when the run is at rest: paused, or ended in one way or another.

    A command that cannot begin raises `StudioError`, and changes nothing. If the backend lacks
    the ability, the code is `UNSUPPORTED`, and `why_not` gives the same reason beforehand.
    """

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.target, self.history = backend.target, backend.history
        self.options = Options()
        self.given: dict[str, Options] = {}
        """By thread, the options of its latest run here. Context and config are never stored."""
        self.breakpoints: list[Breakpoint] = []
        self.may_restart_node = False
        """The user has agreed that the next run starts again a node that was paused inside."""
        self.listeners: list[Callable[[list[Event]], None]] = []
        """Each is called with events once they are folded, and with none after any other change."""
        self.thread: Thread = backend.blank()
        self.thread_backend = backend
        """Where the open thread is kept. A project can show a database's thread."""
        self.branch: Branch | None = None
        """The branch that `run` and `go` carry on."""
        self._live: LiveRun | None = None
        self._watching: asyncio.Task[None] | None = None
        self._latest_command = object()
        backend.on_events = self._folded

    def why_not(self, ability: Ability) -> Text | None:
        """The reason that this cannot be done here, or `None` if it can."""
        return self._backend_for(ability).why_not(ability)

    def can(self, ability: Ability) -> bool:
        return self.why_not(ability) is None

    def require(self, ability: Ability) -> None:
        self._backend_for(ability).require(ability)

    @property
    def runners(self) -> Runners:
        return self.backend.runners

    @property
    def info(self) -> GraphInfo | None:
        return self.backend.info

    @property
    def program(self) -> Program | None:
        """The code that was loaded last, which tracebacks refer to."""
        return self.backend.program

    @property
    def live(self) -> LiveRun | None:
        return self._live if self._live and not self._live.over else None

    @property
    def phase(self) -> Phase:
        if self.live:
            return "paused" if self.live.paused else "running"
        return "loading" if self.backend.loading else "idle"

    @property
    def paused(self) -> Paused | None:
        """The pause in which a runner holds tasks. An earlier one shows in `ended` and `moment`."""
        return self.live.paused if self.live else None

    @property
    def prompt(self) -> InputAsked | None:
        return self.live.prompt if self.live else None

    @property
    def ended(self) -> RunEnded | None:
        return self.branch.ended if self.branch else None

    @property
    def moment(self) -> Moment | None:
        return Moment.at(self.branch) if self.branch else None

    @property
    def lost(self) -> bool:
        """The connection broke during a run, so what is shown may be behind until `refresh`."""
        ends = (branch.ended for branch in self.thread.branches)
        return any(end and isinstance(end.error, Disconnected) for end in ends)

    def warm(self) -> None:
        """Start a spare runner, so that the first run begins at once. Runs none of the project."""
        if self.can(Ability.LOCAL_CODE) and self.runners.keeps_spare:
            self._local().warm(self.thread)

    def recent_threads(self, limit: int) -> list[ThreadInfo]:
        return self.backend.recent(limit)

    async def open_thread(self, thread_id: str | None = None, create: bool = False) -> None:
        """Go to a stored thread's newest branch, or with no id to a new thread."""
        backend = self.backend
        command = self._latest_command = object()
        if thread_id is None:
            thread = backend.blank()
        elif create:
            thread = await backend.find(thread_id) or backend.blank(thread_id)
        else:
            thread = await backend.read(thread_id)
        if self._latest_command is command:  # The user may have gone on to something else.
            await self.show_thread(thread, backend)

    async def show_thread(self, thread: Thread, backend: Backend) -> None:
        """Go to a thread that `backend` has read, and watch it if someone else is running it."""
        await self._leave_run()
        if thread.events and thread.id != self.thread.id and self.given:
            # One thread's user must never go on with another's context.
            given = self.given.get(thread.id, Options())
            self.options = replace(self.options, context=given.context, config=given.config)
        self.thread, self.thread_backend = thread, backend
        self._live = run = backend.opened(thread)
        self.branch = backend.newest_branch(thread)
        if run and not run.is_ours:
            self._watching = asyncio.ensure_future(self._watch(run))
        self._notify([])

    async def refresh(self) -> None:
        """Read the open thread again."""
        await self.open_thread(self.thread.id, create=True)

    async def switch_branch(self, branch: Branch) -> None:
        await self._leave_pause()
        self.branch = branch
        self._notify([])

    async def load(self) -> GraphInfo:
        """Import the code, which runs it, and describe the graph."""
        backend = self._running()
        if self.can(Ability.PAUSE):  # Loading needs the runner that holds the run.
            if self.info and self.live and backend.is_fresh(self.thread):
                return self.info
            await self._leave_pause()
        return await backend.load(self.thread, self.options)

    async def run(
        self,
        input: Any,
        pace: Pace = "continue",
        until: NodePath | None = None,
        repairs: Mapping[str, str] | None = None,
    ) -> None:
        """Give the thread new input. A run that had not finished stays as a branch of its own."""
        await self._start(Intent("input", pace, until, input=input, repairs=repairs))

    async def go(
        self,
        pace: Pace = "continue",
        *,
        task: str = "",
        until: NodePath | None = None,
        answers: Mapping[str, Any] | None = None,
        repairs: Mapping[str, str] | None = None,
    ) -> None:
        """Carry on from a pause, a question, a failure or a restart, on the latest code.

        `answers` go by question id. `repairs` answer the mismatches of an earlier refusal.
        """
        backend, live = self._running(), self.live
        if task:
            self.require(Ability.STEP_ONE_TASK)
        if live and live.paused and not answers and backend.is_fresh(self.thread):
            live.go(Go(pace, task, until, self.options.shows_middleware))
            self._notify([])
            await live.at_rest()
            return
        await self._start(Intent("resume", pace, until, answers=answers or {}, repairs=repairs))

    async def step_line(self, how: LineStep, task: str = "") -> None:
        """Go to another line, in the code as it was loaded. A held task goes to its first."""
        self.require(Ability.STEP_LINES)
        if not (self.live and self.paused):
            raise StudioError(ErrorCode.REQUEST, "Pause the run first, to step through lines.")
        live = self.live
        live.go(Go("step", task, None, self.options.shows_middleware, how))
        self._notify([])
        await live.at_rest()

    async def fork(
        self,
        step: Step,
        edits: Sequence[StateEdit] = (),
        pace: Pace = "continue",
        repairs: Mapping[str, str] | None = None,
        keep_routes: bool = False,
    ) -> None:
        """Run on from a step as a new branch, as if it had produced the edited values."""
        intent = Intent("fork", pace, step=step, edits=edits, repairs=repairs)
        await self._start(replace(intent, keep_routes=keep_routes))

    async def run_from(
        self,
        task: TaskRun,
        edits: Sequence[StateEdit] = (),
        pace: Pace = "continue",
        repairs: Mapping[str, str] | None = None,
    ) -> None:
        """Fork from before a node's execution, so that it runs again, whatever the edits."""
        intent = Intent("fork", pace, step=task.step, edits=edits, repairs=repairs)
        await self._start(replace(intent, redo_finished=True, keep_routes=True))

    async def step_back(self) -> None:
        """Pause before what ran last, on a new branch."""
        moment, shown = self.moment, self.options.shows_middleware
        target = positions.step_before(moment, shown) if moment else None
        if target is None:
            raise StudioError(ErrorCode.REQUEST, "Nothing has run yet on this branch.")
        await self._start(Intent("fork", "pause", step=target, redo_finished=True))

    def pause(self) -> None:
        self.require(Ability.PAUSE)
        if self.live:
            self.live.go(Go("pause"))

    async def stop(self) -> None:
        """End the run at once, with any process that it started. It can be resumed."""
        if self.live:
            self.require(Ability.STOP)
            await self.live.stop()
        elif self.backend.loading:
            self.runners.drop_current()

    async def release(self) -> None:
        """End the run after the tasks that are running. It can be resumed."""
        if self.live and self.can(Ability.PAUSE):
            await self.live.drain()

    def type(self, text: str | None) -> None:
        """Reply to a node's `input()`."""
        if self.live:
            self.live.type(text)
            self._notify([])

    def set_breakpoints(self, breakpoints: Sequence[Breakpoint]) -> None:
        self.breakpoints = list(breakpoints)
        if self.live and self.can(Ability.PAUSE):
            self.live.set_breakpoints(located(self.breakpoints, self.program))

    async def set_budget(self, max_tokens: int, max_cost: float) -> None:
        """A paused run stays in place if it can, so that no node has to start again."""
        self.options = replace(self.options, max_tokens=max_tokens, max_cost=max_cost)
        if self.live and not self.live.set_budget(self.options) and self.paused:
            await self.release()

    async def try_node(self, step: Step, node: str) -> Trial:
        """Run one node of a step's graph on that step's state. Nothing is saved."""
        self.require(Ability.TRY_NODE)
        position = positions.position_of(self.thread, Moment.of(step))
        if position.chosen_context or position.chosen_config:  # A program gave them.
            check_options(step.run.given, self.options)
        mark_described(position, self.thread, self.history.version)
        options = replace(self.options, pins=pins_for(self.thread, step.run, self.options))
        return await self.ask(TryNode(position, step.saved.namespace, node, options), load=True)

    async def ask(
        self,
        request: Request[T],
        load: bool = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> T:
        """Send a request that is not a run. Cancelling it ends its process, and no run's."""

        def receive(events: list[Event]) -> None:
            for event in events:
                if progress and isinstance(event, Progress):
                    progress(event)
            self._notify(events)

        backend = self._local()
        options = self.options if load else None
        return await backend.ask(request, self.thread, options, self.phase == "idle", receive)

    async def close(self) -> None:
        self.runners.keeps_spare = False
        await self._leave_run()
        self.backend.close()

    def _backend_for(self, ability: Ability) -> Backend:
        return self.backend if ability in _OF_THE_TARGET else self.thread_backend

    def _running(self) -> RunningBackend:
        self.require(Ability.RUN)
        assert isinstance(self.backend, RunningBackend)
        return self.backend

    def _local(self) -> LocalBackend:
        self.require(Ability.LOCAL_CODE)
        assert isinstance(self.backend, LocalBackend)
        return self.backend

    async def _leave_pause(self) -> None:
        if self.phase in ("loading", "running"):
            raise StudioError(ErrorCode.REQUEST, "A run is in progress. Pause or stop it first.")
        await self.release()

    async def _leave_run(self) -> None:
        if self._watching and self._watching is not asyncio.current_task():
            self._watching.cancel()
        await (self.live.leave() if self.live else self.stop())

    async def _watch(self, run: LiveRun) -> None:
        await run.at_rest()
        try:
            if not self.lost:
                await self.refresh()
        except StudioError as error:
            run.thread.apply(ended := RunEnded("error", error=Disconnected(error.message)))
            self._notify([ended])

    async def _catch_up(self) -> bool:
        """Wait for a run that we did not follow to its end. Returns whether there was one."""
        behind = self.lost or bool(self.live and not self.live.is_ours)
        if self.lost:
            await self.refresh()
        while self._watching and not self._watching.done():
            await asyncio.wait([self._watching])
        return behind

    async def _start(self, intent: Intent) -> None:
        backend = self._running()
        if await self._catch_up() and intent.kind != "input":
            return  # The command was meant for a thread that has moved on since.
        await self._leave_pause()
        thread, self._latest_command = self.thread, object()
        forks = False

        def plan() -> Start:
            nonlocal forks
            self.branch = self.branch or backend.newest_branch(thread)
            start, taken = backend.plan(intent, thread, self.branch, self.options, self.breakpoints)
            for ability in needed_for(start, taken.step):
                self.require(ability)
            goes_on = self.may_restart_node or (self.branch and backend.holds(self.branch))
            if intent.kind == "resume" and (moment := self.moment) and not goes_on:
                refuse_restart(thread, moment, intent.answers)
            forks, self.given[thread.id] = start.fork is not None, self.options
            return start

        live = self._live = await backend.begin(thread, intent, self.options, plan)
        self._notify([])
        try:
            await live.at_rest()
        except StudioError as error:
            if error.code != ErrorCode.MISMATCH or error.values.get("mismatches") or forks:
                raise
            # The graph has changed in a way that needs no decision, only a new branch.
            await self._start(replace(intent, repairs={}))
        finally:
            backend.rest()

    def _folded(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, RunStarted):
                self.branch = next(b for b in self.thread.branches if b.id == event.branch)
                self.may_restart_node = False
        self._notify(events)

    def _notify(self, events: list[Event]) -> None:
        for listener in list(self.listeners):
            listener(events)

"""Runs, steps and forks one target's graph. The window and the command line both use this."""

from __future__ import annotations

import asyncio
import contextlib
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.debugger.backends.local.runner import Runner
from studio.debugger.backends.local.runners import Lease, Runners
from studio.debugger.intent import Intent
from studio.debugger.live import LiveRun
from studio.debugger.program import Program
from studio.debugger.threads import positions
from studio.debugger.threads.history import History
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.naming import thread_name
from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.versions import mark_described, suggest_repairs
from studio.protocol.events import Event, InputAsked, Paused, Progress, RunEnded, RunStarted
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import (
    Breakpoint,
    Go,
    Options,
    Pace,
    Request,
    SetBreakpoints,
    StateEdit,
    Trial,
    TryNode,
)
from studio.target import Target

T = TypeVar("T")

Phase = Literal["idle", "loading", "running", "paused"]


class Session:
    """A command returns when the run is at rest: paused, or ended in one way or another.

    A command that cannot begin raises `StudioError` or `StudioError`, and changes nothing.
    """

    def __init__(
        self,
        target: Target,
        program: Callable[[], Program],
        *,
        python: str | None = None,
        spare: Runner | bool = True,
    ) -> None:
        """`program` gives the latest code, and is asked before every command."""
        self.target = target
        self.history = History(target)
        self.runners = Runners(python, spare)
        self.options = Options()
        self.breakpoints: list[Breakpoint] = []
        self.listeners: list[Callable[[list[Event]], None]] = []
        """Told of events in batches, once they are folded; with none, of any other change."""
        self.thread: Thread = self.history.blank(_new_id())
        self.branch: Branch | None = None
        """The branch that `run` and `go` carry on."""
        self.info: GraphInfo | None = None
        self.program: Program | None = None
        """The code that was loaded last, which tracebacks refer to."""
        self._program = program
        self._live: LiveRun | None = None
        self._loading = False
        self._turn = object()

    @property
    def live(self) -> LiveRun | None:
        return self._live if self._live and not self._live.over else None

    @property
    def phase(self) -> Phase:
        if self.live:
            return "paused" if self.live.paused else "running"
        return "loading" if self._loading else "idle"

    @property
    def paused(self) -> Paused | None:
        """Set while a runner holds tasks. A run paused earlier shows in `ended` and `moment`."""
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

    def warm(self) -> None:
        """Start a spare runner, so that the first run begins at once. Runs none of the project."""
        self.runners.warm(self._latest_program(), trusted=self.program is not None)

    async def open_thread(self, thread_id: str | None = None, create: bool = False) -> None:
        """Go to a stored thread's newest branch, or with no id to a new thread."""
        turn = self._turn = object()
        if thread_id is None or create:
            thread_id = thread_id or _new_id()
            thread = self.history.find(thread_id) or self.history.blank(thread_id)
        else:
            thread = await asyncio.to_thread(self.history.load, thread_id)
            if self._turn is not turn:
                return  # the user went on to something else meanwhile
        thread.abandon({})
        await self.stop()
        self.thread, self.branch = thread, thread.branches[-1] if thread.branches else None
        self._tell([])

    async def switch_branch(self, branch: Branch) -> None:
        await self._leave_pause()
        self.branch = branch
        self._tell([])

    async def load(self) -> GraphInfo:
        """Import the code, which runs it, and describe the graph."""
        if not (self.info and self.live and self.runners.is_fresh(self._latest_program())):
            await self._leave_pause()
            await self._load()
        assert self.info
        return self.info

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
        live = self.live
        if live and live.paused and not answers and self.runners.is_fresh(self._latest_program()):
            live.go(Go(pace, task, until))
            self._tell([])
            await live.at_rest()
            return
        await self._start(Intent("resume", pace, until, answers=answers or {}, repairs=repairs))

    async def fork(
        self,
        step: Step,
        edits: Sequence[StateEdit] = (),
        pace: Pace = "continue",
        repairs: Mapping[str, str] | None = None,
    ) -> None:
        """Run on from a step as a new branch, with exact new values for some keys."""
        await self._start(Intent("fork", pace, step=step, edits=edits, repairs=repairs))

    async def step_back(self) -> None:
        """Pause before what ran last, on a new branch."""
        target = positions.step_before(moment) if (moment := self.moment) else None
        if target is None:
            raise StudioError(ErrorCode.REQUEST, "Nothing has run yet on this branch.")
        await self._start(Intent("fork", "pause", step=target, redo_finished=True))

    def pause(self) -> None:
        if self.live:
            self.live.go(Go("pause"))

    async def stop(self) -> None:
        """End the run at once, with any process that it started. It can be resumed."""
        if self.live:
            await self.live.stop()
        elif self._loading:
            self.runners.drop_current()

    async def release(self) -> None:
        """End the run after the tasks that are running. It can be resumed."""
        if self.live:
            await self.live.drain()

    def type(self, text: str | None) -> None:
        """Reply to a node's `input()`."""
        if self.live:
            self.live.type(text)
            self._tell([])

    def set_breakpoints(self, breakpoints: Sequence[Breakpoint]) -> None:
        self.breakpoints = list(breakpoints)
        if self.live:
            self.live.runner.send(SetBreakpoints(self.breakpoints))

    async def try_node(self, step: Step, node: str) -> Trial:
        """Run one node of a step's graph on that step's state. Nothing is saved."""
        position = positions.position_of(self.thread, Moment.of(step))
        mark_described(position, self.thread, self.history.version)
        return await self.ask(
            TryNode(position, step.saved.namespace, node, self.options), load=True
        )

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
            self._tell(events)

        program = self._latest_program() if load else self._program_for_keys()
        with self.runners.borrow(program, self.phase == "idle") as lease:
            lease.on_events = receive
            if load:
                await lease.load(program, self.options.config or {})
                self.program = self.program if self.live else program
            return await lease.call(request)

    async def close(self) -> None:
        self.runners.keeps_spare = False
        await self.stop()
        self.runners.close()
        self.history.close()

    def _latest_program(self) -> Program:
        program, recording = self._program(), self.thread.replaying
        return program.replaying(recording) if recording else program

    def _program_for_keys(self) -> Program:
        try:
            return self._latest_program()
        except Exception:  # a request that loads no code works on a project that does not compile
            return Program(self.target, source="")

    async def _leave_pause(self) -> None:
        if self.phase in ("loading", "running"):
            raise StudioError(ErrorCode.REQUEST, "A run is in progress. Pause or stop it first.")
        await self.release()

    async def _load(self) -> Lease:
        program = self._latest_program()
        lease = self.runners.lease(program)
        lease.on_events = self._tell
        self.program, self._loading = program, True
        self._tell([])
        try:
            self.info = await lease.load(program, self.options.config or {})
        except StudioError:
            self.runners.refill(program)
            raise
        finally:
            self._loading = False
            self._tell([])
        return lease

    async def _start(self, intent: Intent) -> None:
        await self._leave_pause()
        thread, self._turn = self.thread, object()
        with contextlib.ExitStack() as held:
            held.callback(self.history.claim(thread.id).close)
            self.history.catch_up(thread)
            self.branch = self.branch or next(reversed(thread.branches), None)
            start = intent.plan(thread, self.branch, self.options, self.breakpoints)
            mark_described(start.position, thread, self.history.version)
            lease = await self._load()
            program = self.program or lease.program
            start.version = lease.version.hash
            self.history.open_run(thread, thread_name(intent.input), lease.version)
            live = self._live = LiveRun(lease.runner, thread, self.history, self._folded)
            lease.on_events = live.receive
            live.start(start, held.pop_all().close)
        self._tell([])
        try:
            await live.at_rest()
        except StudioError as error:
            if mismatches := error.values.get("mismatches"):
                made = thread.steps[start.position.heads[0].step].run.version
                suggest_repairs(mismatches, self.history.version(made))
            if error.code != ErrorCode.MISMATCH or mismatches or start.fork:
                raise
            await self._start(replace(intent, repairs={}))
        finally:
            self.runners.refill(program)

    def _folded(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, RunStarted):
                self.branch = next(b for b in self.thread.branches if b.id == event.branch)
        self._tell(events)

    def _tell(self, events: list[Event]) -> None:
        for listener in list(self.listeners):
            listener(events)


def _new_id() -> str:
    return uuid.uuid4().hex[:8]

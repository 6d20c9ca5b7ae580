"""Follows one run that a program has started. It changes nothing in it, and never fails it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import ContextVar, Token
from dataclasses import dataclass, field
from time import time
from types import TracebackType
from typing import Any, Concatenate, ParamSpec, TypeVar

from langgraph.checkpoint.base import Checkpoint
from langgraph.errors import GraphBubbleUp, GraphRecursionError, ParentCommand
from langgraph.types import PregelExecutableTask

from ...core.text import Text
from ...protocol.calls import AgentBuilt, InputGiven
from ...protocol.events import Event, Failure, Notice, RunEnded, RunStarted
from ...protocol.requests import Breakpoint, Go, Options, Pace, Position, Start
from .. import compat
from ..compat.threads import Claim
from ..compat.watching import WatchedLoop, Write
from ..failures import failure
from ..host_process import HostProcess, Listener
from ..recording.masking import masked
from ..recording.recorder import Pack
from ..recording.tracer import Tracer, Tracing
from ..stepping import mistakes, tool_errors, work
from ..stepping.run import Run
from ..stepping.step_writer import StepNote
from ..stepping.unrecorded import chosen_fields
from ..tasks import Task, current, shown
from ..tracing import tracer_for
from .journal import HostedJournal
from .own_thread import OwnThread
from .sources import Source
from .steps import HostedSaver, HostedSteps
from .threads import RecordedThread, StoredStep, new_id

P = ParamSpec("P")
T = TypeVar("T")

running: ContextVar[HostedRun | None] = ContextVar("hosted_run", default=None)
handler: ContextVar[Any] = ContextVar("hosted_tracer", default=None)
"""LangChain adds it to the callbacks of each model, tool and retriever that a task calls."""


@dataclass
class Plan:
    """How a run is followed. Whoever is told of its start may change this."""

    options: Options
    listener: Listener | None = None
    pace: Pace = "continue"
    breakpoints: list[Breakpoint] = field(default_factory=list)


def guarded(
    method: Callable[Concatenate[HostedRun, P], T],
) -> Callable[Concatenate[HostedRun, P], T | None]:
    """A fault ends the recording of the run, and the run goes on."""

    @functools.wraps(method)
    def guard(run: HostedRun, /, *args: P.args, **options: P.kwargs) -> T | None:
        if run.over:
            return None
        try:
            return method(run, *args, **options)
        except Exception as error:
            run.give_up(error)
            return None

    return guard


class HostedRun(Run):
    """The `watching.Watcher` of a run. Its gate must never be drained: `release` lets it go."""

    saver: HostedSaver
    writer: HostedSteps
    journal: HostedJournal

    def __init__(
        self,
        loop: WatchedLoop,
        thread: RecordedThread,
        source: Source,
        journal: HostedJournal,
        plan: Plan,
        over: Callable[[HostedRun, RunEnded, Exception | None], None],
    ) -> None:
        self.loop, self.thread, self.source = loop, thread, source
        self.over = False
        position = Position(thread.id, [], [], thread.events)
        start = Start("input", position, source.hash, plan.options, plan.pace, plan.breakpoints)
        process = HostProcess(journal.tell)
        super().__init__(start, HostedSaver(journal, position), process, source.names)
        self.writer = HostedSteps(self.saver, thread, self._ended, self._saved)
        self.tracer: Tracer | None = None
        self._over, self._is_heard = over, plan.listener is not None
        self._unsaved: dict[WatchedLoop, tuple[StepNote, Checkpoint]] = {}
        """The last step of each loop, until the next superstep shows what follows it."""

    @property
    def is_waiting(self) -> bool:
        """It has put a question, and has no task left that could add anything."""
        started = (task for task in list(self._tasks.values()) if task.started is not None)
        return bool(self.writer.questions) and not any(started)

    def release(self) -> None:
        """Let it run to its end, whatever held it."""
        self.lines.detach()
        self.set_breakpoints([])
        self.go(Go("continue"))

    @guarded
    def opened(self, loop: WatchedLoop, caller: str) -> None:
        loop.owner = self._tasks.get(caller)
        found = self.thread.by_checkpoint.get
        last = found((loop.namespace, loop.loaded)) or found((loop.namespace, loop.loaded_parent))
        goes_on = bool(last and last.saved.checkpoint == loop.checkpoint_id and not loop.is_edited)
        if loop is self.loop:
            last = last or self.thread.last_step
            self._begin_run(last, goes_on)
        work.describe_graph(loop, loop.owner, self.journal.add)
        if loop.stateless:
            self.saver.stateless.add(loop.namespace)
        self.writer.follow(loop.namespace, last if loop.loaded else None)
        if loop.takes_input:
            self._note_step(loop, "input")
        elif not (goes_on and last is self.thread.heads.get((self._branch, loop.namespace))):
            self._note_step(loop, "fork" if last else "loop", resumes=True)

    def _begin_run(self, last: StoredStep | None, goes_on: bool) -> None:
        loop, thread = self.loop, self.thread
        config = {name: value for name, value in loop.config.items() if name != "thread_id"}
        given = Options(context=mistakes.fields_of(loop.context), config=config).given
        kind: Any = "input" if loop.takes_input else "resume"
        started = RunStarted(f"{thread.id}~{new_id()}", kind, time(), self.source.hash, given)
        started.chosen_context = chosen_fields(loop.context)
        started.had_store = loop.store is not None
        started.had_other_state = bool(loop.loaded) and (
            last is None or (loop.takes_input and last.saved.checkpoint != loop.loaded)
        )
        if last:
            is_head = last is thread.heads.get((last.branch, ""))
            if is_head and (goes_on or loop.takes_input):
                started.branch = last.branch
            else:
                started.origin, started.cut = last.saved.id, last.index
                started.kind = "input" if loop.takes_input else "fork"
                if is_head and last.saved.checkpoint == loop.checkpoint_id:
                    started.cut = thread.ends[last.branch]  # Its finished tasks stay so.
        self._branch = started.branch
        self.saver.lineage = [started.branch]
        self.journal.add(started)
        if self.source.prompted:
            self.journal.add(AgentBuilt("", self.source.prompted))
        for question, value in ({"": loop.input} if loop.takes_input else loop.answers()).items():
            self.journal.add(InputGiven(self.saver.serde.pack(masked(value)), question))
        self.tracer = tracer_for(self._start, self, self._process, None)
        self.tracer.emit = functools.partial(self._emit, self.tracer.emit)

    @guarded
    def _emit(self, emit: Callable[..., None], make: Callable[[Pack], Event]) -> None:
        emit(make)

    @guarded
    def stepped(self, loop: WatchedLoop) -> None:
        self._note_step(loop, "loop")

    def _note_step(self, loop: WatchedLoop, source: str, resumes: bool = False) -> None:
        metadata, token = loop.metadata, current.set(loop.owner)
        loop.finished = loop.tasks
        try:
            self.checkpointing(loop, metadata)
        finally:
            current.reset(token)
        note: StepNote = metadata.pop(compat.OBSERVER)
        note.source = source
        if resumes:
            self._begun.discard(loop.namespace)
        self._unsaved[loop] = note, loop.checkpoint()

    def _save_step(self, loop: WatchedLoop) -> None:
        if unsaved := self._unsaved.pop(loop, None):
            note, checkpoint = unsaved
            note.next = list(map(shown, loop.planned()))
            self.writer.save_step(loop, note, checkpoint)
            is_first, loop.finished = not loop.finished, None
            for task, writes in loop.pending_writes().items() if is_first else ():
                self.writer.save_result(loop, task, writes)

    @guarded
    def ticked(self, loop: WatchedLoop, more: bool) -> None:
        token = current.set(loop.owner)
        try:
            self._save_step(loop)
            self.superstep(loop, more)
        finally:
            current.reset(token)

    @guarded
    def wrote(self, loop: WatchedLoop, task_id: str, writes: Sequence[Write]) -> None:
        self.writer.save_result(loop, task_id, writes)

    def wait(self, permit: Future[None]) -> None:
        OwnThread.current().wait(permit)

    def arrive(self, raw: PregelExecutableTask) -> _Execution:  # type: ignore[override]
        return _Execution(self, raw)

    @guarded
    def admit(self, raw: PregelExecutableTask) -> Task:
        task = self._tasks.get(raw.id) or self._unexpected(raw)
        task.loop.accounted.add(raw.id)
        Claim.real_tasks += 1
        self.gate.arrive(task)
        return task

    @guarded
    def finish(self, task: Task, before: dict[str, Any], error: BaseException | None) -> None:
        task.error = error
        if task.output:
            task.output.end_line()
        if error is None:
            for notice in mistakes.of_task(task, before):
                self.writer.notice(notice)
            tool_errors.note_error_messages(task)
            for handled in task.tool_errors[:1]:
                self._halt_on_error(tool_errors.headline(handled))
        elif isinstance(error, Exception) and not isinstance(error, GraphBubbleUp):
            self._note_failure(task, error)
        if task.parent and compat.is_call(task.raw):
            task.parent.calls -= 1
        if task.started is None:
            self._ended(task)
        else:
            task.seconds = self._process.clock.now() - task.started
            self.writer.finish(task)

    begin = guarded(Run.begin)
    routed = guarded(Run.routed)
    retrying = guarded(Run.retrying)

    @guarded
    def attempting(self, task: Task) -> Future[None] | None:
        return super().attempting(task)

    @guarded
    def calling_tool(self, name: str, arguments: Any) -> Future[None] | None:
        return super().calling_tool(name, arguments)

    @guarded
    def closed(self, loop: WatchedLoop, error: BaseException | None) -> None:
        self._save_step(loop)
        if loop is self.loop:
            self.writer.flush()
            self._end(self._outcome(error))

    @guarded
    def close(self) -> None:
        """End the record of a run that the program has left open."""
        self.closed(self.loop, None)

    def _outcome(self, error: BaseException | None) -> RunEnded:
        if self.loop.status == "out_of_steps":
            limit = GraphRecursionError(
                f"Recursion limit of {self.loop.recursion_limit} reached without hitting a stop "
                "condition."
            )
            return RunEnded("error", "limit", failure(limit), time())
        if isinstance(error, Exception) and not isinstance(error, GraphBubbleUp):
            status: Any = "waiting" if compat.is_rejected_answer(error) else "error"
            return RunEnded(status, error=self.blame(error), time=time())
        if self.done or isinstance(error, ParentCommand):
            return RunEnded("done", time=time())
        if self.writer.questions:
            return RunEnded("waiting", time=time())
        is_static = isinstance(error, GraphBubbleUp)
        return RunEnded("paused", "static" if is_static else "stopped", time=time())

    def give_up(self, error: Exception) -> None:
        if self.over:  # A task has outlived its run.
            return
        why = Text("The rest of this run was not recorded. {why}", why=failure(error).message)
        ended = RunEnded("paused", "stopped", Failure(why), time())
        try:
            if self.journal.is_open and self.thread.events == self.journal.count > self._first:
                self.journal.add(Notice("not-recorded", (), why))
                self._end(ended, error)
        except Exception:
            pass  # The first fault is the one to tell of.
        if not self.over:
            self.thread.fault = self.thread.fault or error
            self.stop(ended, error)

    def _end(self, ended: RunEnded, fault: Exception | None = None) -> None:
        self.journal.status = ended.status
        with self.journal.transaction():
            self.journal.add(ended)
        self.stop(ended, fault)

    def stop(self, ended: RunEnded, fault: Exception | None) -> None:
        with self.journal.lock:
            if self.over:
                return
            self.over = True
        self.journal.abandon()
        if self._is_heard:
            self.release()
        self._over(self, ended, fault)
        # What the program has let go of must not wait for the collector of cycles.
        for held in (self._tasks, self._scopes, self._failures, self._unsaved):
            held.clear()
        self.writer.close()
        del self.loop, self._resumption, self._pins, self.stand_in
        self.tracer = None

    @property
    def _first(self) -> int:
        return self._start.position.events


class _Execution:
    """One task, for as long as it runs. As a generator, this would add to each traceback."""

    def __init__(self, run: HostedRun, raw: PregelExecutableTask) -> None:
        self._run, self._raw = run, raw
        self._tokens: list[Token[Any]] = []

    def __enter__(self) -> Task | None:
        run = self._run
        self._task = task = run.admit(self._raw)
        if task:
            self._before = mistakes.fields_of(self._raw.input)
            tracers = Tracing.here.set(run.tracer), handler.set(run.tracer)
            self._tokens = [current.set(task), running.set(run), run.lines.enter(task), *tracers]
        return task

    def __exit__(
        self, kind: Any, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if self._task:
            self._run.lines.leave(self._task)
            self._run.finish(self._task, self._before, error)
            del self._task  # A traceback holds this, and the task holds the error.
        # A coroutine that is collected before its end is closed in another context.
        for token in () if kind is GeneratorExit else self._tokens:
            token.var.reset(token)

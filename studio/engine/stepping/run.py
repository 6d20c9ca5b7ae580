"""Follows one run of a graph from inside LangGraph's loop."""

from __future__ import annotations

import contextlib
import time
from collections import Counter
from collections.abc import Awaitable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar, Token
from typing import Any, NoReturn

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphBubbleUp, GraphInterrupt, ParentCommand
from langgraph.types import PregelExecutableTask, RetryPolicy

from ...core.paths import NodePath, path_of, path_text
from ...core.text import Text
from ...protocol.events import Failure, Retried, TaskStarted
from ...protocol.requests import Breakpoint, Go, Start
from .. import compat, seeds
from ..compat import releases
from ..compat.loop import LoopView, SubgraphCall
from ..failures import failure
from ..host_process import HostProcess
from ..storage.saver import Saver
from ..tasks import Task, Unwind, current, shown
from . import dispatch, mistakes, tool_errors, work
from .breakpoints import BreakpointChecker
from .forks import LateEdit
from .gate import Gate
from .lines.debugger import LineDebugger
from .pins.nodes import NodePins
from .resuming import Resumption
from .step_writer import StepNote, StepWriter

_HANDLERS = (compat.HANDLER, compat.DEFAULT_HANDLER)


class Run:
    """The `hooks.Observer` of a run."""

    def __init__(
        self, start: Start, saver: Saver, process: HostProcess, names: dict[str, Any]
    ) -> None:
        self.saver = saver
        self.journal = saver.journal
        # The task that takes an answer is the step.
        pace = "pause" if start.answers and start.pace in ("step", "into") else start.pace
        self.gate = Gate(pace, self._give_up if start.unattended else process.send, process.clock)
        self.gate.shows_middleware = start.options.shows_middleware
        if start.kind == "input" or start.answers:
            self.gate.pass_middleware()
        self.breakpoints = BreakpointChecker(start, names)
        self.lines = LineDebugger(start, self.gate, process, self.journal.add)
        self.writer = StepWriter(saver, start.position.heads, self._ended, self._saved)
        self.own_saver: BaseCheckpointSaver[Any] | None = None
        """The checkpointer that the program was compiled with, in whose place ours stands."""
        self.late_edit: LateEdit | None = None
        self.done = False
        self.over_budget = False
        self.owes_pause = False
        """A tool's handled error has hit a breakpoint, and the user has not gone on since."""
        self.aborted: Failure | None = None
        """Why the run was ended where it could not go on exactly."""
        self.printed = 0
        """How many characters its nodes have printed."""
        self.unattended = start.unattended
        self._pins = NodePins(start.options.pins, names, self.journal.add, self.refuse)
        self.stand_in = self._pins.stand_in
        self._start = start
        self._process = process
        self._resumption = Resumption(start, saver, self.refuse)
        self._tasks: dict[str, Task] = {}
        self._scopes: dict[str, Task] = {}
        self._begun: set[str] = set()
        """Namespaces whose loop has started a superstep."""
        self._supersteps: Counter[str] = Counter()
        self._any_ended = False
        self._failures: list[tuple[BaseException, Task]] = []

    def go(self, request: Go) -> None:
        self._supersteps.clear()
        self.over_budget &= request.pace == "pause"
        self.owes_pause &= request.pace == "pause"
        self.breakpoints.until = request.until
        self.gate.shows_middleware = request.shows_middleware
        self.lines.go(request)
        self.gate.go(request.pace, request.task)

    def set_breakpoints(self, points: list[Breakpoint]) -> None:
        self.breakpoints.set(points)
        self.lines.set_breakpoints(points)

    def blame(self, error: BaseException) -> Failure:
        """The innermost node that an error came from."""
        task = next((task for raised, task in self._failures if raised is error), None)
        return failure(error, task.path if task else (), task)

    def number_call(self, call: SubgraphCall) -> int:
        if (owner := self._scopes.get(call.scope)) is None:  # The subgraph keeps its own history.
            return call.turn
        return self._resumption.number_call(call, owner)

    def entering(self, loop: LoopView) -> None:
        owner = current.get()
        self._pins.entering(loop)
        work.describe_graph(loop, owner, self.journal.add)
        if loop.stateless:
            self.saver.stateless.add(loop.namespace)
        elif self.own_saver and not any(map(loop.namespace.startswith, self.saver.stateless)):
            loop.draw_like(self.own_saver, seeds.is_seeded)
        head = self._resumption.take_up(loop, owner)
        if owner and (late := self.late_edit) and late.head is head:
            pauses = self._resumption.edit(late, loop, owner, self.writer)
            self.late_edit = None
            if pauses:
                self.gate.halt("step")

    def refuse(self, owner: Task, message: str, is_final: bool = False) -> NoReturn:
        """End the run from inside a task, whatever that task catches."""
        self.aborted = Failure(message, owner.path, is_final=is_final)
        self.gate.drain()
        for task in (owner, *owner.ancestors()):
            task.cut_short = True
        raise Unwind

    def leaving(self, loop: LoopView, error: BaseException | None) -> None:
        owner = current.get()
        if not (loop.namespace or self.gate.drained) and error and (drawn := seeds.snapshot()):
            self.journal.add(drawn)  # LangGraph has drawn once more as it stopped.
        if loop.stateless and error and _asks(error):
            self.writer.notice(mistakes.asked_without_checkpoints(path_of(loop.namespace)))
        if owner and owner.cut_short and isinstance(error, GraphInterrupt) and not error.args[0]:
            raise Unwind

    def superstep(self, loop: LoopView, more: bool) -> None:
        self._resumption.check_keys(loop, current.get())
        if not more:
            self.done = loop.done and not loop.namespace
            self._begun.discard(loop.namespace)
            self._supersteps.pop(loop.namespace, None)
            return
        loop.accounted |= loop.restored()
        resumes = loop.namespace not in self._begun
        self._begun.add(loop.namespace)
        asked = loop.asked() if resumes else {}
        if resumes:
            self._resumption.entered |= loop.caught()
            self.saver.forget(loop.namespace, loop.repeated())
            self.writer.resumed(loop)
            self.breakpoints.resumed(loop.namespace, loop.values)
        owner, graph = current.get(), path_of(loop.namespace)
        tasks = [self._task(raw, loop, graph, owner) for raw in loop.tasks if not raw.writes]
        work.describe(tasks)
        for task in tasks:
            task.asked = asked.get(task.id, [])
            task.entered = task.id in asked or task.id in self._resumption.entered
            if task.raw.name.startswith(_HANDLERS):
                self.writer.notice(mistakes.handler_resumed(task.path))
        at_start = resumes and (owner is None or owner.entered)
        self._check_limit(loop)
        self._check_before(loop, tasks, leaving_pause=at_start and self._start.kind == "resume")
        self.gate.expect(tasks)

    def checkpointing(self, loop: LoopView, metadata: dict[str, Any]) -> None:
        self._begun.add(loop.namespace)
        finished = loop.tasks if metadata.get("source") == "loop" else []
        if finished:
            self._check_gate(loop)
            loop.accounted.clear()
        writers: dict[str, list[str]] = {}
        for raw in finished:
            if (task := self._tasks.get(raw.id)) and task.cached:
                self._announce(task)
                self.writer.finish(task)
            for key in {channel for channel, _ in raw.writes}.intersection(loop.keys):
                writers.setdefault(key, []).append(shown(raw.name))
        ran = [shown(raw.name) for raw in finished if not _is_helper(raw)]
        if any(raw.name != "__start__" for raw in finished):
            self._supersteps[loop.namespace] += 1
        owner = current.get()
        note = StepNote(
            loop=loop,
            owner=owner.id if owner else "",
            source=metadata.get("source", ""),
            values=loop.values(),
            ran=ran,
            next=list(map(shown, loop.upcoming())),
            writers=writers,
            metadata=metadata,
        )
        metadata[compat.OBSERVER] = note
        if finished:
            self.writer.expect_step(loop)

    @contextlib.contextmanager
    def arrive(self, raw: PregelExecutableTask) -> Iterator[Task]:
        task = self._tasks.get(raw.id) or self._unexpected(raw)
        task.loop.accounted.add(raw.id)
        before = mistakes.fields_of(raw.input)
        tokens: list[Token[Any]] = [current.set(task), self.lines.enter(task)]
        try:
            if task.asked and task.id in self._start.waiting:
                self.writer.questions |= {each.id: each for each in self._start.waiting[task.id]}
                raise GraphInterrupt(task.asked)
            self.gate.arrive(task)
            yield task
            if task.cut_short:
                raise Unwind
            if self.late_edit and self.late_edit.head.owner == task.id:
                self.refuse(task, self.late_edit.missed())
            for notice in mistakes.of_task(task, before):
                self.writer.notice(notice)
            tool_errors.note_error_messages(task)
            for handled in task.tool_errors[:1]:
                self.owes_pause |= self._halt_on_error(tool_errors.headline(handled))
        except (SystemExit, KeyboardInterrupt) as stop:
            error = RuntimeError(f"the node raised {stop!r}, which would end the program")
            raise self._failed(task, error.with_traceback(stop.__traceback__)) from None
        except BaseException as error:
            stopped = isinstance(error, Unwind) or (task.cut_short and not _asks(error))
            if stopped and not compat.is_call(raw):
                raise self._failed(task, GraphInterrupt()) from None
            self._failed(task, error)
            raise
        finally:
            if task.parent and compat.is_call(raw):
                task.parent.calls -= 1
            self._process.flush_output()
            if task.output:
                task.output.end_line()
            self.lines.leave(task)
            for token in tokens:
                token.var.reset(token)
            if task.started is None:
                self._ended(task)
            else:
                task.seconds = self._process.clock.now() - task.started
                self.writer.finish(task)

    def begin(self, task: Task) -> None:
        task.started = self._process.clock.now()
        self._announce(task)

    def perform(self, task: Task, in_loop: Any, in_thread: Any) -> Awaitable[Any]:
        main_thread = None if self.unattended else self._process.main_thread
        return dispatch.perform(task, in_loop, in_thread, main_thread)

    def routed(self, task_id: str, routes: list[tuple[str, str]]) -> None:
        if task := self._tasks.get(task_id):
            task.routers.append([(shown(label), shown(target)) for label, target in routes])

    def retrying(self, policy: RetryPolicy, error: Exception) -> None:
        if (task := current.get()) and task.attempt < policy.max_attempts:
            task.attempt += 1
            task.routers.clear()
            task.tool_errors.clear()
            self.journal.add(Retried(task.id, task.attempt, failure(error).message))
            # A task that was let go of at this pause counts its attempts afresh, and passes.
            breaks = task.id not in self._resumption.entered and self._break_on(task, error)
            task.must_wait = breaks and not self._start.options.exits

    def attempting(self, task: Task) -> Future[None] | None:
        waits, task.must_wait = task.must_wait, False
        return self.gate.hold(task) if waits else None

    def spending(self) -> Future[None] | None:
        """What a model call has to wait for once the budget is spent."""
        return self.gate.hold(task) if (task := current.get()) else None

    def calling_tool(self, name: str, arguments: Any) -> Future[None] | None:
        """What a call that a node's own code makes has to wait for."""
        if (task := current.get()) and (hit := self.breakpoints.inside_node(task, name, arguments)):
            self.gate.halt("breakpoint", hit, task)
            return self.gate.hold(task)
        return None

    def _give_up(self, paused: object) -> None:
        self.gate.drain()

    def _announce(self, task: Task) -> None:
        has_code = not (task.is_graph or task.cached or task.raw.name == "__start__")
        place = task.id, task.loop.namespace, task.path
        self.journal.add(TaskStarted(*place, time.time(), has_code, task.uses, task.item))

    def _task(
        self, raw: PregelExecutableTask, loop: LoopView, graph: NodePath, parent: Task | None
    ) -> Task:
        # An `@entrypoint` is one node, and its tasks are what there is to step through.
        hidden = raw.name == "__start__" or (parent is None and "__start__" not in loop.nodes)
        task = Task(raw, loop, (*graph, shown(raw.name)), parent, hidden=hidden)
        self._tasks[raw.id] = self._scopes[compat.scope(raw)] = task
        if parent:
            parent.has_children = True
        return task

    def _unexpected(self, raw: PregelExecutableTask) -> Task:
        """A `@task` call or an error handler, which LangGraph adds to a running superstep."""
        caller = self._scopes[compat.scope(raw).rpartition("|")[0]]
        if not compat.is_call(raw):
            task = self._task(raw, caller.loop, caller.path[:-1], caller.parent)
            task.handles = caller
            return task
        task = self._task(raw, caller.loop, caller.path, caller)
        task.asked = caller.loop.asked().get(task.id, [])
        task.entered = bool(task.asked) or task.id in self._resumption.entered
        # The first calls of a resumed entrypoint are where the run was paused.
        leaving = self._start.kind == "resume" and not self._start.answers and not self._any_ended
        if not caller.calls:  # Calls that overlap count as one step, like a superstep's tasks.
            self._check_limit(caller.loop)
            self._supersteps[caller.loop.namespace] += 1
        caller.calls += 1
        self._check_before(caller.loop, [task], leaving_pause=leaving)
        return task

    def _check_before(self, loop: LoopView, tasks: list[Task], leaving_pause: bool) -> None:
        paths = {task.path for task in tasks if not task.entered}
        hit, first = self.breakpoints.before_tools(tasks, leaving_pause)
        if hit or (not leaving_pause and (hit := self.breakpoints.before(paths, loop.values))):
            self.breakpoints.until = None
            self.gate.halt("breakpoint", hit, first)

    def _check_gate(self, loop: LoopView) -> None:
        """A LangGraph that ran tasks past our hooks would run through every breakpoint."""
        for raw in loop.tasks:
            if raw.writes and raw.id not in loop.accounted and not raw.cache_key:
                error = releases.unsupported(
                    Text("“{node}” ran without passing the debugger.", node=shown(raw.name))
                )
                self.aborted = Failure(error.message)
                self.gate.drain()
                raise error

    def _check_limit(self, loop: LoopView) -> None:
        if self._supersteps[loop.namespace] >= (limit := self._start.options.max_steps):
            self.gate.halt(
                "limit",
                Text("Paused after {limit} steps, in case this is a runaway loop", limit=limit),
            )

    def _saved(self, note: StepNote, changed: list[str]) -> None:
        for raw in note.loop.tasks if note.source == "loop" else ():
            self._scopes.pop(compat.scope(raw), None)
        if note.source == "loop":
            namespace = note.loop.namespace
            ran = [(*path_of(namespace), name) for name in note.ran]
            if hit := self.breakpoints.after(namespace, ran, changed, lambda: note.values):
                self.gate.halt("breakpoint", hit)

    def _ended(self, task: Task) -> None:
        self._any_ended = True
        self._tasks.pop(task.id, None)
        self.gate.leave(task)

    def _failed(self, task: Task, error: BaseException) -> BaseException:
        task.error = error
        node = task.loop.nodes.get(task.raw.name)
        fails = isinstance(error, Exception) and not isinstance(error, GraphBubbleUp)
        if not (fails and compat.error_handler_of(node)) and not isinstance(error, ParentCommand):
            # The node's own writes would make it look finished although its router is not.
            taken = compat.answers_taken(task.raw)
            task.raw.writes.clear()
            if compat.is_rejected_answer(error) or (taken and _asks(error)):
                task.raw.writes.append((compat.RESUME, taken))
            task.loop.failed |= fails
        if fails:
            self._note_failure(task, error)
        return error

    def _note_failure(self, task: Task, error: BaseException) -> None:
        self._failures.append((error, task))
        for ancestor in task.ancestors():
            ancestor.failed_inside.append(task)
        self._break_on(task, error)

    def _break_on(self, task: Task, error: BaseException) -> bool:
        node, kind = path_text(task.path), type(error).__name__
        return self._halt_on_error(Text("{node} raised {type}", node=node, type=kind))

    def _halt_on_error(self, detail: str) -> bool:
        if self.breakpoints.on_error:
            halt = self.gate.halt_between_nodes if self._start.options.exits else self.gate.halt
            halt("breakpoint", detail)
        return self.breakpoints.on_error


current_run: ContextVar[Run | None] = ContextVar("run", default=None)


def _asks(error: BaseException) -> bool:
    return isinstance(error, GraphInterrupt) and bool(error.args[0])


def _is_helper(raw: PregelExecutableTask) -> bool:
    return compat.is_call(raw) or raw.name.startswith(_HANDLERS)

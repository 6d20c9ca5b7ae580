"""Follows one run of a graph from inside LangGraph's loop."""

from __future__ import annotations

import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

from langgraph.errors import GraphBubbleUp
from langgraph.types import PregelExecutableTask, RetryPolicy

from ..protocol.events import Failure, Retried, TaskStarted
from ..protocol.paths import NodePath, path_of, path_text
from ..protocol.requests import Go, Start
from . import internals, mistakes
from .breakpoints import Breakpoints
from .clock import clock
from .console import Console
from .failures import failure
from .gate import Gate
from .internals import Loop
from .recorder import Recorder, StepNote
from .saver import Saver
from .tasks import Task, current, shown


class Run:
    """The `internals.Observer` of a run."""

    def __init__(self, start: Start, saver: Saver, console: Console, names: dict[str, Any]) -> None:
        self.journal = saver.journal
        self.gate = Gate(start.pace, self._give_up if start.unattended else console.pipe.send)
        self.breakpoints = Breakpoints(start.breakpoints, names)
        self.breakpoints.until = start.until
        self.recorder = Recorder(saver, start.position.heads, self._ended, self._saved)
        self.done = False
        self.unattended = start.unattended
        self._start = start
        self._console = console
        self._entered = {head.owner for head in start.position.heads}
        self._tasks: dict[str, Task] = {}
        self._scopes: dict[str, Task] = {}
        self._begun: set[str] = set()
        """Namespaces whose loop has started a superstep."""
        self._supersteps: Counter[str] = Counter()
        self._any_ended = False
        self._failures: list[tuple[BaseException, NodePath]] = []

    def go(self, request: Go) -> None:
        self._supersteps.clear()
        self.breakpoints.until = request.until
        self.gate.go(request.pace, request.task)

    def blame(self, error: BaseException) -> Failure:
        """The innermost node that an error came from."""
        return failure(
            error, next((path for raised, path in self._failures if raised is error), ())
        )

    def superstep(self, loop: Loop, more: bool) -> None:
        if not more:
            self.done = loop.done and not loop.namespace
            self._begun.discard(loop.namespace)
            self._supersteps.pop(loop.namespace, None)
            return
        resumes = loop.namespace not in self._begun
        self._begun.add(loop.namespace)
        asked = loop.asked() if resumes else {}
        if resumes:
            self.recorder.resumed(loop)
        owner, graph = current.get(), path_of(loop.namespace)
        tasks = [self._task(raw, loop, graph, owner) for raw in loop.tasks if not raw.writes]
        for task in tasks:
            task.asked = asked.get(task.id, [])
            task.entered = task.id in asked or task.id in self._entered
        at_start = resumes and (owner is None or owner.entered)
        self._check_before(loop, tasks, leaving_pause=at_start and self._start.kind == "resume")
        self.gate.expect(tasks)

    def checkpointing(self, loop: Loop, metadata: dict[str, Any]) -> None:
        self._begun.add(loop.namespace)
        finished = loop.tasks if metadata.get("source") == "loop" else []
        writers: dict[str, list[str]] = {}
        for raw in finished:
            if (task := self._tasks.get(raw.id)) and task.cached:
                self._announce(task)
                self.recorder.finish(task)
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
        metadata[internals.OBSERVER] = note
        if not loop.saves:
            self._saved(note, list(writers))
        elif finished:
            self.recorder.expect_step(loop)

    @contextlib.contextmanager
    def arrive(self, raw: PregelExecutableTask) -> Iterator[Task]:
        task = self._tasks.get(raw.id) or self._unexpected(raw)
        before, token = mistakes.fields_of(raw.input), current.set(task)
        try:
            self.gate.arrive(task)
            yield task
            for notice in mistakes.of_task(task, before):
                self.recorder.notice(notice)
        except (SystemExit, KeyboardInterrupt) as stop:
            error = RuntimeError(f"the node raised {stop!r}, which would end the program")
            raise self._failed(task, error.with_traceback(stop.__traceback__)) from None
        except BaseException as error:
            self._failed(task, error)
            raise
        finally:
            self._console.end_line(task)
            current.reset(token)
            if task.started is None:
                self._ended(task)
            else:
                task.seconds = clock.now() - task.started
                self.recorder.finish(task)

    def begin(self, task: Task) -> None:
        task.started = clock.now()
        self._announce(task)

    def routed(self, task_id: str, label: str, target: str) -> None:
        if task := self._tasks.get(task_id):
            task.routes.append((shown(label), shown(target)))

    def retrying(self, policy: RetryPolicy, error: Exception) -> None:
        if (task := current.get()) and task.attempt < policy.max_attempts:
            task.attempt += 1
            task.routes.clear()
            self.journal.add(Retried(task.id, task.attempt, failure(error).message))

    def _give_up(self, paused: object) -> None:
        self.gate.drain()

    def _announce(self, task: Task) -> None:
        self.journal.add(TaskStarted(task.id, task.loop.namespace, task.path, time.time()))

    def _task(
        self, raw: PregelExecutableTask, loop: Loop, graph: NodePath, parent: Task | None
    ) -> Task:
        # An `@entrypoint` is one node, and its tasks are what there is to step through.
        hidden = raw.name == "__start__" or (parent is None and "__start__" not in loop.nodes)
        task = Task(raw, loop, (*graph, shown(raw.name)), parent, hidden=hidden)
        self._tasks[raw.id] = self._scopes[internals.scope(raw)] = task
        if parent:
            parent.has_children = True
        return task

    def _unexpected(self, raw: PregelExecutableTask) -> Task:
        """A `@task` call or an error handler, which LangGraph adds to a running superstep."""
        caller = self._scopes[internals.scope(raw).rpartition("|")[0]]
        if not internals.is_call(raw):
            return self._task(raw, caller.loop, caller.path[:-1], caller.parent)
        task = self._task(raw, caller.loop, caller.path, caller)
        task.asked = caller.loop.asked().get(task.id, [])
        task.entered = bool(task.asked) or task.id in self._entered
        # The first calls of a resumed entrypoint are where the run was paused.
        leaving = self._start.kind == "resume" and not self._start.answers and not self._any_ended
        self._check_before(caller.loop, [task], leaving_pause=leaving)
        return task

    def _check_before(self, loop: Loop, tasks: list[Task], leaving_pause: bool) -> None:
        paths = {task.path for task in tasks if not task.entered}
        limit = self._start.options.max_steps
        if not leaving_pause and (hit := self.breakpoints.before(paths, loop.values)):
            self.breakpoints.until = None
            self.gate.halt("breakpoint", hit)
        elif self._supersteps[loop.namespace] >= limit:
            self.gate.halt("limit", f"Paused after {limit} steps, in case this is a runaway loop")

    def _saved(self, note: StepNote, changed: list[str]) -> None:
        for raw in note.loop.tasks if note.source == "loop" else ():
            self._scopes.pop(internals.scope(raw), None)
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
        if isinstance(error, Exception) and not isinstance(error, GraphBubbleUp):
            self._failures.append((error, task.path))
            node = task.loop.nodes.get(task.raw.name)
            if not (node and node.error_handler_node):
                # The node's own writes would make it look finished although its router failed.
                answers = [write for write in task.raw.writes if write[0] == internals.RESUME]
                task.raw.writes.clear()
                task.raw.writes.extend(answers)
            if self.breakpoints.on_error:
                self.gate.halt(
                    "breakpoint", f"{path_text(task.path)} raised {type(error).__name__}"
                )
        return error


def _is_helper(raw: PregelExecutableTask) -> bool:
    handlers = (internals.HANDLER, internals.DEFAULT_HANDLER)
    return internals.is_call(raw) or raw.name.startswith(handlers)

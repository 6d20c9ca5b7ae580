"""Runs an expression on the paused thread if it is for a frame, and else on one of its own."""

from __future__ import annotations

import ast
import asyncio
import contextlib
import ctypes
import functools
import inspect
import re
import threading
from collections.abc import Callable, Mapping
from contextvars import ContextVar, copy_context
from types import CodeType, FrameType
from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text, lines, map_values
from ...protocol.evaluation import CancelEvaluation, Evaluate, Evaluated, EvaluationRequest
from ...protocol.events import Failure
from ..clock import Clock
from ..failures import failure
from ..recording.tracer import Tracer, Tracing
from ..stepping.lines.debugger import Stop, never_pauses
from ..stepping.run import Run
from ..variables import locals_of
from .copies import copy_of
from .frames import assign, names_in, node_variables, noting_changes
from .results import MAX_TEXT, Hider, digest_of

_FILE = "<expression>"


class Output:
    """What an expression prints. It belongs to its result, and not to the run."""

    here: ContextVar[Output | None] = ContextVar("evaluation", default=None)
    """It is set while an expression is evaluated."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> None:
        if len(self.text) <= 2 * MAX_TEXT:
            self.text += text

    def flush(self) -> None:
        """`print` may ask for this, and nothing is buffered."""


class _Cancelled(BaseException):
    """It passes through the expression's `except Exception`."""


class _Job:
    """One expression. A cancellation is raised only inside `perform`, never in a node's code."""

    def __init__(self, reply: Callable[[Evaluated], None]) -> None:
        self._replies = [reply]
        self._lock = threading.Lock()
        self._thread = 0
        self._is_borrowed = self._is_cancelled = False

    def perform(self, work: Callable[[], Evaluated], borrowed: bool = False) -> Evaluated:
        """A `borrowed` thread is the run's, which cannot go on until the expression has ended."""
        try:
            try:
                with self._lock:
                    if self._is_cancelled:
                        raise _Cancelled
                    self._thread, self._is_borrowed = threading.get_ident(), borrowed
                return work()
            finally:
                with self._lock:
                    self._thread = 0
        except _Cancelled:
            return _cancelled()

    def cancel(self, reply: Callable[[None], None]) -> None:
        """A thread of our own that waits in a system call is left behind."""
        with self._lock:
            if self._thread and not self._is_cancelled:
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(self._thread), ctypes.py_object(_Cancelled))
            self._is_cancelled = True
            if self._thread and self._is_borrowed:
                self._replies.append(lambda result: reply(None))
                return
        self.finish(_cancelled())
        reply(None)

    def finish(self, result: Evaluated) -> None:
        with self._lock:
            replies, self._replies = self._replies, []
        for reply in replies:
            reply(result)


def _cancelled() -> Evaluated:
    return Evaluated(error=Failure(Text("Cancelled.")))


class Evaluator:
    """It never waits, so the thread that reads the requests can call it."""

    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}

    def answer(
        self,
        request: EvaluationRequest,
        names: Mapping[str, Any],
        run: Run | None,
        reply: Callable[[Evaluated | None], None],
    ) -> None:
        """`names` are the program's globals. `reply` is called once, on any thread."""
        if isinstance(request, CancelEvaluation):
            if found := self._jobs.get(request.ticket):
                found.cancel(reply)
            else:
                reply(None)
            return
        job = self._jobs[request.ticket] = _Job(reply)

        def work() -> None:
            try:
                code = _Code(request.code, may_assign=request.frame is not None)
                if request.frame is None:
                    result = job.perform(lambda: _evaluate(request, code, names, None))
                else:
                    result = _in_frame(request, code, run, job)
            except Exception as error:
                result = Evaluated(error=failure(error))
            del self._jobs[request.ticket]
            job.finish(result)

        threading.Thread(target=copy_context().run, args=[work], daemon=True).start()


def _in_frame(request: Evaluate, code: _Code, run: Run | None, job: _Job) -> Evaluated:
    gone = StudioError(ErrorCode.REQUEST, "The run is no longer paused in that frame.")
    if run is None:
        raise gone
    context = copy_context()
    frames: list[FrameType] = []

    def when_paused(stop: Stop) -> Evaluated | Callable[[], Evaluated]:
        if (depth := request.frame or 0) >= len(stop.frames):
            raise gone
        frames.append(frame := stop.frames[-1 - depth])
        if code.sets and code.sets not in names_in(frame):
            raise StudioError(
                ErrorCode.EXPRESSION,
                "{function} has no variable “{name}” to set.",
                function=frame.f_code.co_name,
                name=code.sets,
            )
        for variable, value in node_variables().items():
            context.run(variable.set, value)
        work = functools.partial(_evaluate, request, code, frame.f_globals, dict(frame.f_locals))

        def evaluate(borrowed: bool = False) -> Evaluated:
            with noting_changes(run, stop.task, code.tree):
                return context.run(job.perform, work, borrowed)

        # The pause may block the thread's event loop, on which nothing can be awaited then.
        return evaluate if code.awaits else evaluate(borrowed=True)

    def afterwards(stop: Stop) -> list[dict[str, str]]:
        if frames[0] in stop.frames:
            assign(frames[0], code.assigned)
        return locals_of(stop.frames, None)

    done = run.lines.call(when_paused).result()
    result = done() if callable(done) else done
    with contextlib.suppress(StudioError):  # The run has gone on.
        result.variables = run.lines.call(afterwards).result()
    return result


def _evaluate(
    request: Evaluate, code: _Code, names: Mapping[str, Any], own: dict[str, Any] | None
) -> Evaluated:
    """`own` are a frame's locals. Without them, it has a copy of the request's state."""
    Output.here.set(output := Output())
    Tracing.here.set(Tracer(lambda make: None, Clock()))  # Its calls are not the run's.
    never_pauses.set(True)
    hider, result = Hider(), Evaluated()
    try:
        own = {"state": copy_of(request.state)} if own is None else own
        # In one dict, comprehensions and lambdas see the locals.
        scope = {"print": functools.partial(print, file=output), **names, **own}
        used = set(re.findall(r"\w+", request.code))
        hider.learn({k: v for k, v in scope.items() if k in used or isinstance(v, str)})
        value = code.run(scope)
        hider.learn(value)
        whole = repr(value)
        result.text, result.type = hider.shown(value, whole), type(value).__name__
        result.digest = digest_of(value, whole)
        result.plain = hider.plain(value) if request.wants_plain else None
    except _Cancelled:
        raise
    except BaseException as error:
        result = Evaluated(error=failure(error))
        assert result.error
        said = lines([result.error.message, _hint(error, (own or {}).get("state"))])
        result.error.message = map_values(said, hider.text)
    result.printed = hider.text(output.text)
    return result


class _Code:
    """Statements may come before the expression, and any of them may `await`."""

    def __init__(self, text: str, may_assign: bool) -> None:
        self.sets = ""
        """The variable that its last statement assigns."""
        self.assigned: dict[str, Any] = {}
        """The names to which it has given new values, once it has run to its end."""
        try:
            self.tree = ast.parse(text.strip(), _FILE)
            *before, last = self.tree.body or [ast.Pass()]
            if may_assign and (target := _target(last)):
                self.sets = target if target.isidentifier() else ""
                before, last = [*before, last], ast.parse(target).body[0]
            if not isinstance(last, ast.Expr):
                raise StudioError(
                    ErrorCode.EXPRESSION,
                    "End with an expression. An import lasts only for the lines after it, and so "
                    "does an assignment, unless it sets a variable of a paused frame.",
                )
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            self._parts: list[CodeType] = [
                compile(ast.Module(before, []), _FILE, "exec", flags, dont_inherit=True),
                compile(ast.Expression(last.value), _FILE, "eval", flags, dont_inherit=True),
            ]
        except (SyntaxError, ValueError) as error:
            cause = getattr(error, "msg", str(error))
            raise StudioError(
                ErrorCode.EXPRESSION, "That is not a Python expression: {error}.", error=cause
            ) from None
        self.awaits = any(part.co_flags & inspect.CO_COROUTINE for part in self._parts)

    def run(self, scope: dict[str, Any]) -> Any:
        before = dict(scope)
        if self.awaits:
            value = asyncio.run(self._awaiting(scope))
        else:
            value = [eval(part, scope) for part in self._parts][-1]
        self.assigned = {k: v for k, v in scope.items() if k not in before or before[k] is not v}
        return value

    async def _awaiting(self, scope: dict[str, Any]) -> Any:
        for part in self._parts:
            value = eval(part, scope)
            value = await value if part.co_flags & inspect.CO_COROUTINE else value
        return value


def _target(statement: ast.stmt) -> str:
    """What an assignment sets, if it can be read again without a call."""
    match statement:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            is_plain = not any(isinstance(x, ast.Call | ast.Await) for x in ast.walk(target))
            return ast.unparse(target) if is_plain else ""
    return ""


def _hint(error: BaseException, state: Any) -> str:
    """The remedy for the usual slips with the state's keys."""
    if isinstance(error, KeyError) and str(error).startswith("'__pregel_"):
        return Text("An expression is no part of the run, so it cannot ask or start a task.")
    if not isinstance(state, dict):
        return ""
    if isinstance(error, NameError | AttributeError) and error.name in state:
        return Text('For the key of the state, write state["{key}"].', key=error.name)
    if isinstance(error, KeyError) and error.args and error.args[0] not in state:
        return Text("The state has: {keys}.", keys=", ".join(map(str, state)) or Text("none"))
    return ""

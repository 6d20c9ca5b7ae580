"""Runs each expression on a thread of its own, so that a pause never waits for one."""

from __future__ import annotations

import ast
import asyncio
import contextlib
import ctypes
import functools
import inspect
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar, copy_context
from types import FrameType
from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text, lines, map_values
from ...protocol.evaluation import CancelEvaluation, Evaluate, Evaluated, EvaluationRequest
from ...protocol.events import Failure
from ..clock import Clock
from ..failures import failure
from ..recording.tracer import Tracer, Tracing
from ..stepping.lines.debugger import never_pauses
from ..stepping.run import Run
from .copies import copy_of
from .results import MAX_TEXT, Hider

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


class Evaluator:
    """It never waits, so the thread that reads the requests can call it."""

    def __init__(self) -> None:
        self._running: dict[str, tuple[threading.Thread, Callable[[Evaluated], None]]] = {}
        self._lock = threading.Lock()

    def answer(
        self,
        request: EvaluationRequest,
        names: Mapping[str, Any],
        run: Run | None,
        reply: Callable[[Evaluated | None], None],
    ) -> None:
        """`names` are the program's globals. `reply` is called once, on any thread."""
        if isinstance(request, CancelEvaluation):
            self._cancel(request.ticket)
            reply(None)
            return

        def work() -> None:
            with contextlib.suppress(_Cancelled):
                result = _evaluate(request, names, run)
                with self._lock:
                    is_wanted = self._running.pop(request.ticket, None)
                if is_wanted:
                    reply(result)

        thread = threading.Thread(target=copy_context().run, args=[work], daemon=True)
        with self._lock:
            self._running[request.ticket] = thread, reply
            thread.start()

    def _cancel(self, ticket: str) -> None:
        """A thread that waits in a system call is left behind, and ends when the call returns."""
        with self._lock:
            if (found := self._running.pop(ticket, None)) is None:
                return
            thread, reply = found
            interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
            interrupt(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Cancelled))
        reply(Evaluated(error=Failure(Text("Cancelled."))))


def _evaluate(request: Evaluate, names: Mapping[str, Any], run: Run | None) -> Evaluated:
    Output.here.set(output := Output())
    Tracing.here.set(Tracer(lambda make: None, Clock()))  # Its calls are not the run's.
    never_pauses.set(True)
    hider, result = Hider(), Evaluated()
    own: dict[str, Any] = {}
    try:
        if request.frame is None:
            own = {"state": copy_of(request.state)}
        else:
            names, own = _names_in(run, request.frame)
        # In one dict, comprehensions and lambdas see the locals, and assignments reach nobody.
        scope = {"print": functools.partial(print, file=output), **names, **own}
        used = set(re.findall(r"\w+", request.code))
        hider.learn({k: v for k, v in scope.items() if k in used or isinstance(v, str)})
        value = _run(request.code, scope)
        hider.learn(value)
        result.text, result.type = hider.shown(value), type(value).__name__
        result.plain = hider.plain(value) if request.wants_plain else None
    except _Cancelled:
        raise
    except BaseException as error:
        result = Evaluated(error=failure(error))
        assert result.error
        said = lines([result.error.message, _hint(error, own.get("state"))])
        result.error.message = map_values(said, hider.text)
    result.printed = hider.text(output.text)
    return result


def _names_in(run: Run | None, depth: int) -> tuple[Mapping[str, Any], dict[str, Any]]:
    """A paused frame's globals and locals."""

    def read(frames: Sequence[FrameType]) -> list[tuple[Mapping[str, Any], dict[str, Any]]]:
        return [(frame.f_globals, dict(frame.f_locals)) for frame in frames[::-1][depth:][:1]]

    if not (found := run and run.lines.call(read).result()):
        raise StudioError(ErrorCode.REQUEST, "The run is no longer paused in that frame.")
    return found[0]


def _run(code: str, scope: dict[str, Any]) -> Any:
    """Statements may come before the expression, and any of them may `await`."""
    try:
        *before, last = ast.parse(code.strip(), _FILE).body or [ast.Pass()]
        if not isinstance(last, ast.Expr):
            raise StudioError(
                ErrorCode.EXPRESSION,
                "End with an expression. An assignment or an import lasts only for the lines "
                "after it, and changes no variable of the program.",
            )
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        parts = [
            compile(ast.Module(before, []), _FILE, "exec", flags, dont_inherit=True),
            compile(ast.Expression(last.value), _FILE, "eval", flags, dont_inherit=True),
        ]
    except (SyntaxError, ValueError) as error:
        cause = getattr(error, "msg", str(error))
        raise StudioError(
            ErrorCode.EXPRESSION, "That is not a Python expression: {error}.", error=cause
        ) from None

    async def awaiting() -> Any:
        for part in parts:
            value = eval(part, scope)
            value = await value if part.co_flags & inspect.CO_COROUTINE else value
        return value

    if any(part.co_flags & inspect.CO_COROUTINE for part in parts):
        return asyncio.run(awaiting())
    return [eval(part, scope) for part in parts][-1]


def _hint(error: BaseException, state: Any) -> str:
    """The remedy for the usual slips with the state's keys."""
    if not isinstance(state, dict):
        return ""
    if isinstance(error, NameError | AttributeError) and error.name in state:
        return Text('For the key of the state, write state["{key}"].', key=error.name)
    if isinstance(error, KeyError) and error.args and error.args[0] not in state:
        return Text("The state has: {keys}.", keys=", ".join(map(str, state)) or Text("none"))
    return ""

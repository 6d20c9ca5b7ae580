"""Evaluates Python over a step's state or in a paused frame. Nothing of it is stored."""

from __future__ import annotations

import ast
import asyncio
import uuid
from dataclasses import dataclass

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, map_values
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.live import Peer
from studio.debugger.session import Session
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import WHOLE_STATE
from studio.model.syntax import parse_module
from studio.protocol.evaluation import CancelEvaluation, Evaluate, Evaluated

MAX_STATE = 1 << 28
_UNREAD = b"\xc0"
"""A packed `None`, for a key that the expression does not read."""
_BY_OTHER_NAMES = {"eval", "exec", "globals", "locals", "vars"}
_PATIENCE = 3
"""Seconds that a process gets to answer a cancellation, before it counts as stuck."""


@dataclass(frozen=True)
class PausedFrame:
    depth: int
    """It is counted from the innermost frame."""


Scope = Step | PausedFrame | None
"""What an expression is evaluated on. With `None`, the state is empty."""


def loaded_process(session: Session) -> Peer | None:
    """The process that has the program's code now, so that evaluating there imports nothing."""
    if session.live and session.can(Ability.PAUSE):
        return session.live.runner
    return None if session.backend.loading else session.backend.process


def keys_read(code: str) -> set[object] | None:
    """The keys that it takes from `state` by name, or `None` if it may see any."""
    try:
        nodes = list(ast.walk(parse_module(code.strip())))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()  # It will not run.
    keys: dict[ast.AST, object] = {}
    for node in nodes:
        match node:
            case ast.Subscript(ast.Name("state") as name, ast.Constant(key)) | ast.Call(
                ast.Attribute(ast.Name("state") as name, "get"), [ast.Constant(key), *_]
            ):
                keys[name] = key
    others = {node.id for node in nodes if isinstance(node, ast.Name) and node not in keys}
    return None if others & {"state", *_BY_OTHER_NAMES} else set(keys.values())


class Evaluation:
    """One expression. It runs in the program's process, so that it sees the program's names."""

    def __init__(self, session: Session, code: str, scope: Scope) -> None:
        self._session, self._thread, self._scope = session, session.thread, scope
        self._request = Evaluate(uuid.uuid4().hex, code)
        self._process: Peer | None = None
        self._cancelled = False

    async def result(self, load: bool = True, plain: bool = False) -> Evaluated:
        """Without `load`, it uses the code that is loaded, even if that was edited since."""
        session, request, scope = self._session, self._request, self._scope
        request.wants_plain = plain
        if isinstance(scope, PausedFrame):
            request.frame = scope.depth
        elif scope:
            request.state = await asyncio.to_thread(self._state, scope)
        if load and session.phase == "idle" and session.can(Ability.LOCAL_CODE):
            await session.load()
        if self._cancelled:
            raise StudioError(ErrorCode.STOPPED, "Cancelled.")
        if (process := loaded_process(session)) is None:
            reason = session.why_not(Ability.RUN) or session.why_not(Ability.LOCAL_CODE)
            reason = reason or Text("The program is not loaded yet.")
            raise StudioError(ErrorCode.UNSUPPORTED, reason)
        self._process, paused = process, session.paused
        try:
            result = await process.call(request)
        except StudioError:
            if self._cancelled:
                raise StudioError(ErrorCode.STOPPED, "Cancelled.") from None
            raise
        if paused and paused is session.paused:
            for frame, variables in zip(paused.frames, result.variables, strict=False):
                frame.locals = variables
        return self._hidden(result)

    def abandon(self) -> None:
        """Cancel it without waiting to hear of that."""
        self._cancelled = True
        if self._process:
            self._process.send(CancelEvaluation(self._request.ticket))

    async def cancel(self) -> None:
        """It raises `StudioError` if only the end of the run's process would stop it."""
        self._cancelled = True
        if (process := self._process) is None:
            return
        try:
            await asyncio.wait_for(process.call(CancelEvaluation(self._request.ticket)), _PATIENCE)
        except StudioError:
            return  # The process has ended, and the expression with it.
        except TimeoutError:
            lease = self._session.runners.current
            if self._session.live or not (lease and lease.runner is process):
                raise StudioError(
                    ErrorCode.REQUEST,
                    "The expression is inside one long call that Python cannot interrupt. Wait "
                    "for it, or stop the run. Finished steps are saved.",
                ) from None
            self._session.runners.drop_current()

    def _state(self, step: Step) -> dict[str, bytes] | bytes:
        state, size, read = {}, 0, keys_read(self._request.code)
        for key, packed in step.state.items():
            is_read = read is None or key in read or key in WHOLE_STATE
            state[key] = self._thread.whole(packed) if is_read else _UNREAD
            if (size := size + len(state[key])) > MAX_STATE:
                raise StudioError(
                    ErrorCode.TOO_LARGE,
                    "The state is larger than {size} MB, so nothing can be evaluated on it.",
                    size=MAX_STATE >> 20,
                )
        return next((state[key] for key in WHOLE_STATE if key in state), state)

    def _hidden(self, result: Evaluated) -> Evaluated:
        """Earlier runs may have met secrets that this process has not."""
        secrets = self._thread.secrets()
        result.text, result.printed = secrets.hide(result.text), secrets.hide(result.printed)
        result.plain = secrets.hide_data(result.plain)
        if result.error:
            result.error.message = map_values(result.error.message, secrets.hide)
        return result

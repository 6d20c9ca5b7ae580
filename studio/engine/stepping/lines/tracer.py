"""Tells of the statements that the user's code comes to. Nothing is traced until someone asks."""

from __future__ import annotations

import dis
import functools
import linecache
import os
import sys
import threading
import traceback
from collections.abc import Callable, Collection, Mapping
from types import CodeType, FrameType
from typing import Any, Protocol

from ....core.statements import Statements
from ...failures import is_users
from .threads import AllThreads

Place = tuple[str, int]
"""A file's real path, and the first line of a statement in it."""

_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_SUSPENDS = (dis.opmap["YIELD_VALUE"], dis.opmap["RESUME"])

real_path = functools.cache(os.path.realpath)
_statements = functools.lru_cache(256)(Statements)


class Listener(Protocol):
    def at_statement(self, frame: FrameType, place: Place) -> None: ...
    def at_end(self, frame: FrameType) -> None: ...


def statements_of(file: str) -> Statements:
    return _statements("".join(linecache.getlines(file)))


def has_statements(code: CodeType) -> bool:
    """A comprehension is a part of its statement, also where it has a frame of its own."""
    file = code.co_filename
    return is_users(file) and code.co_name not in _COMPREHENSIONS and bool(linecache.getlines(file))


class Tracer:
    """The process has one trace function, which serves all of its runs."""

    def __init__(self, listener: Callable[[], Listener | None]) -> None:
        """`listener` is asked on the traced thread, for the run that its code belongs to."""
        self._listener = listener
        self._lock = threading.RLock()
        self._wanted: dict[object, Collection[Place] | None] = {}
        self._threads = AllThreads()

    def watch(self, owner: object, places: Collection[Place] | None) -> None:
        """Say which statements the owner needs to hear of. `None` is all of them."""
        with self._lock:
            if places is None or places:
                self._wanted[owner] = places
            elif self._wanted.pop(owner, False) is False:
                return
            if not self._wanted:
                self._threads.stop()
                return
            on_call = _CallTracer(dict(self._wanted), self._listener)
            self._threads.trace(on_call.trace)
            for top in sys._current_frames().values():
                for frame, _ in traceback.walk_stack(top):
                    frame.f_trace = on_call.trace(frame, "call", None) or frame.f_trace


class _CallTracer:
    """Chooses the frames whose lines are traced."""

    def __init__(
        self,
        wanted: Mapping[object, Collection[Place] | None],
        listener: Callable[[], Listener | None],
    ) -> None:
        self._listener = listener
        self._takes_all = None in wanted.values()
        self._places = {place for places in wanted.values() for place in places or ()}
        self._taken: dict[tuple[str, int, str], Statements | None] = {}

    def trace(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        key = code.co_filename, code.co_firstlineno, code.co_name  # Code is slow to hash.
        try:
            statements = self._taken[key]
        except KeyError:
            statements = statements_of(code.co_filename) if self._takes(code) else None
            self._taken[key] = statements
        if statements is None or _is_part_of_caller(frame, statements):
            return None
        return _FrameTracer(frame, statements, self._listener).trace

    def _takes(self, code: CodeType) -> bool:
        if not has_statements(code):
            return False
        file = real_path(code.co_filename)
        lines = range(
            code.co_firstlineno, max((n or 0 for *_, n in code.co_lines()), default=0) + 1
        )
        return self._takes_all or any(at == file and line in lines for at, line in self._places)


def _is_part_of_caller(frame: FrameType, statements: Statements) -> bool:
    """Whether it is a lambda that its own statement calls, as a key for sorting is."""
    caller, code = frame.f_back, frame.f_code
    if code.co_name != "<lambda>" or not caller or caller.f_code.co_filename != code.co_filename:
        return False
    return caller.f_lineno == code.co_firstlineno == statements.start(code.co_firstlineno)


class _FrameTracer:
    """Follows one frame until it ends or is suspended."""

    def __init__(
        self, frame: FrameType, statements: Statements, listener: Callable[[], Listener | None]
    ) -> None:
        self._statements, self._listener = statements, listener
        self._file = real_path(frame.f_code.co_filename)
        has_begun = frame.f_lineno != frame.f_code.co_firstlineno
        self._before = (frame.f_lineno or 0) if has_begun else 0
        self._raised_at = -1

    def trace(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line":
            line, before = frame.f_lineno, self._before
            self._before, self._raised_at = line, -1
            if self._statements.begins(line, before) and (listener := self._listener()):
                is_lambda = frame.f_code.co_name == "<lambda>"
                line = line if is_lambda else self._statements.start(line)
                listener.at_statement(frame, (self._file, line))
        elif event == "exception":
            self._raised_at = frame.f_lasti
        elif event == "return" and self._has_ended(frame) and (listener := self._listener()):
            listener.at_end(frame)
        return self.trace

    def _has_ended(self, frame: FrameType) -> bool:
        """Python reports an `await` and a `yield` as returns too."""
        at = frame.f_lasti
        return at == self._raised_at or frame.f_code.co_code[at] not in _SUSPENDS

"""Variables as short texts without secrets.

No `__repr__` or property of the program's is called, since one may be slow, fail or do something.
An object is shown by its fields instead.
"""

from __future__ import annotations

import contextlib
import datetime
import decimal
import enum
import fractions
import pathlib
import re
import types
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from langgraph.runtime import Runtime

from ..core.secret_rules import has_login, is_typed_secret, names_secret
from ..core.secrets import HIDDEN, Secrets
from . import compat
from .secrets import redact
from .tasks import Task

NOT_STORED = "<not stored>"
_LONGEST = 1000
_MOST_TEXT = 50_000
"""Characters for all the frames of one stack. Past it, variables are only named."""
_MOST_VARIABLES = 100
_MOST_ITEMS = 100
_DEEPEST = 6
_LONGEST_SECRET = 8000
_CUT_WORD = re.compile(r"(?<= )[!-~]{1,100}$")
_SMALL = (type(None), bool, int, float, complex)
_PLAIN = (
    *_SMALL,
    *(range, type(...), re.Pattern, uuid.UUID, decimal.Decimal, fractions.Fraction),
    *(datetime.date, datetime.timedelta, pathlib.PosixPath, pathlib.WindowsPath),
    *(types.FunctionType, types.GeneratorType, types.CoroutineType),
)
_BRACKETS: dict[Any, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("{", "}"),
    deque: ("[", "]"),
}


def shown(value: Any, name: str = "") -> str:
    return _Writer(None).all([{name: value}])[0][name]


def locals_of(frames: Sequence[types.FrameType], stored_for: Task | None) -> list[dict[str, str]]:
    """If they are stored for a task, they leave out its context, config and untracked values."""
    return _Writer(stored_for).all([_variables(frame) for frame in reversed(frames)])[::-1]


def _variables(frame: types.FrameType) -> dict[str, Any]:
    if frame.f_locals is frame.f_globals:
        return {}
    named = ((name, value) for name, value in list(frame.f_locals.items()) if name.isidentifier())
    return dict(islice(named, _MOST_VARIABLES))


class _Writer:
    def __init__(self, stored_for: Task | None) -> None:
        self._found = Secrets()
        """Secrets that gave themselves away by their name, and may stand under another too."""
        self._is_stored = stored_for is not None
        self._untracked: set[str] = set()
        self._withheld: dict[int, Any] = {}
        if stored_for:
            for task in (stored_for, *stored_for.ancestors(), *stored_for.failed_inside):
                self._withhold(task)

    def _withhold(self, task: Task) -> None:
        self._untracked.update(task.loop.untracked)
        state = task.loop.values() if task.loop.untracked else {}
        context, config = compat.given_values(task.raw)
        untracked = (state.get(key) for key in task.loop.untracked)
        fields = context if type(context) is dict else _fields(context)
        for value in (context, *fields.values(), *config, *untracked):
            if type(value) not in _SMALL and not (type(value) in (str, tuple) and not value):
                self._withheld[id(value)] = value

    def all(self, scopes: list[dict[str, Any]]) -> list[dict[str, str]]:
        room = _MOST_TEXT
        written: list[dict[str, str]] = [{} for _ in scopes]
        for texts, scope in zip(written, scopes, strict=True):
            for name, value in scope.items():
                texts[name] = self._text(name, value) if room > 0 else "…"
                room -= min(len(texts[name]), _LONGEST)
        return [{name: self._short(text) for name, text in each.items()} for each in written]

    def _text(self, name: str, value: Any) -> str:
        text = ""
        try:
            for piece in self._pieces(value, name, _DEEPEST):
                if len(text := text + piece) > _LONGEST:
                    break
        except Exception:  # Another thread may be changing it.
            text += "…"
        return text

    def _short(self, text: str) -> str:
        """It cuts between words, so that no part of a key is left that could be hidden later."""
        is_cut, text = len(text) > _LONGEST, self._found.hide(redact(text))
        return f"{_CUT_WORD.sub('', text[:_LONGEST])}…" if is_cut else text

    def _pieces(self, value: Any, name: str, depth: int) -> Iterator[str]:
        kind = type(value)
        if id(value) in self._withheld or name in self._untracked:
            yield NOT_STORED
        elif issubclass(kind, enum.Enum):
            yield f"{kind.__name__}.{vars(value).get('_name_')}"
        elif issubclass(kind, str):
            yield self._string(str.__getitem__(value, slice(_LONGEST_SECRET)), name)
        elif kind in (bytes, bytearray):
            is_secret = value and names_secret(name)
            yield HIDDEN if is_secret else repr(value[:_LONGEST_SECRET])
        elif kind is int and value.bit_length() > _LONGEST:
            yield f"<int of {value.bit_length()} bits>"
        elif kind in _PLAIN:
            yield repr(value)
        elif kind in (datetime.datetime, datetime.time):
            own_zone = type(value.tzinfo).__module__ not in ("builtins", "datetime", "zoneinfo")
            yield repr(value.replace(tzinfo=None) if own_zone else value)
        elif issubclass(kind, type | types.ModuleType):
            yield f"<{kind.__name__} {_own_name(value)}>"
        elif depth == 0:
            yield "…"
        elif self._is_stored and _is_config(value):
            yield NOT_STORED
        else:
            yield from self._inside(value, name, depth - 1)

    def _string(self, text: str, name: str) -> str:
        if (hidden := redact(text)) == text and text and is_typed_secret(name, text):
            self._found.add(name, text)
            return repr(f"[hidden:{name}]" if name.isidentifier() else HIDDEN)
        if has_login(hidden):
            self._found.learn_address(hidden)
        return repr(hidden)

    def _inside(self, value: Any, name: str, depth: int) -> Iterator[str]:
        kind = type(value)
        base = next((base for base in (dict, *_BRACKETS) if issubclass(kind, base)), None)
        if base is None:
            fields = _fields(value)
            parts = [
                _after(f"{key}=", self._pieces(item, key, depth)) for key, item in fields.items()
            ]
            if issubclass(kind, BaseException):
                parts[:0] = [self._pieces(item, "", depth) for item in _arguments(value)]
            yield from _joined(f"{kind.__name__}(", parts, ")") if parts else [f"<{kind.__name__}>"]
            return
        if base is dict:
            opening, closing = "{", "}"
            items = list(islice(dict.items(value), _MOST_ITEMS + 1))
            parts = [self._item(key, item, depth) for key, item in items]
        else:
            opening, closing = _BRACKETS[base]
            items = list(islice(base.__iter__(value), _MOST_ITEMS + 1))
            parts = [self._pieces(item, name, depth) for item in items]
            closing = ",)" if base is tuple and len(items) == 1 else closing
        if kind not in (dict, list, tuple, set):
            opening, closing = f"{kind.__name__}({opening}", f"{closing})"
        yield from _joined(opening, parts, closing) if parts or kind is not set else ["set()"]

    def _item(self, key: Any, value: Any, depth: int) -> Iterator[str]:
        yield from self._pieces(key, "", depth)
        yield from _after(": ", self._pieces(value, key if type(key) is str else "", depth))


def _after(start: str, pieces: Iterable[str]) -> Iterator[str]:
    yield start
    yield from pieces


def _joined(opening: str, parts: Sequence[Iterable[str]], closing: str) -> Iterator[str]:
    yield opening
    for number, part in enumerate(parts[:_MOST_ITEMS]):
        yield from _after(", " if number else "", part)
    yield closing if len(parts) <= _MOST_ITEMS else f", …{closing}"


def _fields(value: Any) -> dict[str, Any]:
    """The public attributes that the object holds itself. A `SecretStr` has none."""
    fields: dict[str, Any] = {}
    for kind in type(value).__mro__:
        for name, member in vars(kind).items():
            if type(member) is types.MemberDescriptorType or (
                name == "__dict__" and type(member) is types.GetSetDescriptorType
            ):
                with contextlib.suppress(AttributeError):
                    held = member.__get__(value)
                    fields |= dict.items(held) if name == "__dict__" else [(name, held)]
    return {key: item for key, item in fields.items() if type(key) is str and key[:1] != "_"}


def _arguments(error: BaseException) -> tuple[Any, ...]:
    arguments: tuple[Any, ...] = vars(BaseException)["args"].__get__(error)
    return arguments


def _own_name(value: Any) -> str:
    if issubclass(type(value), type):
        return str(vars(type)["__name__"].__get__(value))
    return str(object.__getattribute__(value, "__dict__").get("__name__"))


def _is_config(value: Any) -> bool:
    """A config repeats its values in its metadata, and a runtime holds the context."""
    is_config = type(value) is dict and ("configurable" in value or compat.RUNTIME in value)
    return is_config or type(value) is Runtime

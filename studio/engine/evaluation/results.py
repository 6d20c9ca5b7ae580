"""A value as text and as plain data, without its secrets."""

from __future__ import annotations

import contextlib
import datetime
import enum
import functools
import io
import itertools
import pickle
import pprint
import uuid
from collections import deque
from collections.abc import ItemsView, Iterable, KeysView, Mapping, ValuesView
from pathlib import PurePath
from types import FunctionType, ModuleType
from typing import Any

import xxhash
from pydantic import SecretStr

from ...core.secret_rules import is_typed_secret, names_secret
from ...core.secrets import Secrets
from ..secrets import known
from ..typed_values import record_fields

MAX_TEXT = 100_000
_MAX_READ = 5 * MAX_TEXT
_MAX_SEARCHED = 200_000
_SEARCHED_DEPTH = 8
_DEPTH = 40
_LEAVES = (int, float, type(None), bytes, type, ModuleType, FunctionType)
_may_name_secret = functools.lru_cache(1024)(names_secret)


class Hider:
    """Hides what the process knows to be secret, and the values of fields such as `api_key`."""

    def __init__(self) -> None:
        self._found = Secrets()
        self.seen: dict[int, Any] = {}

    def learn(self, value: Any) -> None:
        """`state["api_key"]` gives a bare text, which only its source shows to be a secret."""
        seen, level = self.seen, [value]
        for _ in range(_SEARCHED_DEPTH):
            inner = []
            for name, part in itertools.chain.from_iterable(map(_parts, level)):
                if isinstance(part, _LEAVES):
                    continue
                name = name if isinstance(name, str) else ""
                if isinstance(part, str):
                    if name and _may_name_secret(name) and is_typed_secret(name, part):
                        self._found.add(name, part)
                elif isinstance(part, SecretStr):
                    self._found.add(name or "secret", part.get_secret_value())
                elif id(part) not in seen:
                    seen[id(part)] = part
                    inner.append(part)
            level = inner[: max(_MAX_SEARCHED - len(seen) + len(inner), 0)]

    def text(self, text: str) -> str:
        hidden = self._found.hide(known.hide(text[:_MAX_READ]))
        if len(text) > _MAX_READ:  # The cut may have halved a secret, so what is near it goes too.
            hidden = f"{hidden[:-MAX_TEXT]}…"
        return hidden if len(hidden) <= MAX_TEXT else f"{hidden[:MAX_TEXT]}…"

    def shown(self, value: Any, whole: str) -> str:
        """`whole` is its `repr`."""
        text = self.text(repr(self._alone(value)) if isinstance(value, str) else whole)
        # The pretty form cuts long texts into lines, and a secret with them.
        if len(text) <= 100 or isinstance(value, str | bytes) or text != whole:
            return text
        return pprint.pformat(value, width=100, sort_dicts=False)

    def plain(self, value: Any) -> Any:
        return self._found.hide_data(known.hide_data(_plain(self._alone(value), ())))

    def _alone(self, value: Any) -> Any:
        """A password that is an ordinary word is hidden only where it is the whole value."""
        name = self._found.names.get(value) if isinstance(value, str) else None
        return f"[hidden:{name}]" if name else value


def digest_of(value: Any, whole: str) -> str:
    """It covers all of the `repr`, and the parts that arrays and tables leave out of theirs."""
    data = io.BytesIO()
    if "...," in whole or "\n" in whole:  # NumPy's cut has the one, and any table the other.
        pickler, finder = pickle.Pickler(data), Hider()
        pickler.fast = True  # Otherwise, equal parts would differ by which are the same object.
        finder.learn([value])
        for part in finder.seen.values():
            if hasattr(type(part), "__array__"):
                with contextlib.suppress(Exception):
                    pickler.dump(part)
    data.write(whole.encode(errors="backslashreplace"))
    return xxhash.xxh3_128_hexdigest(data.getbuffer())


def _parts(value: Any) -> Iterable[tuple[Any, Any]]:
    """What a value holds, each with its key or index."""
    if type(value) is dict:  # Most of a large value is dicts, for which the rest is slow.
        return value.copy().items()
    with contextlib.suppress(Exception):  # It may have no attributes, or be changing.
        if isinstance(value, list | tuple):
            return enumerate(list(value))
        return list((_fields(value) or vars(value)).items())
    return []


def _fields(value: Any) -> Mapping[Any, Any] | None:
    return dict(value) if isinstance(value, dict) else record_fields(value)


def _plain(value: Any, outer: tuple[int, ...]) -> Any:
    """Models are dicts and sets are lists, as `sgstudio state` has them. The rest is its `repr`."""
    if isinstance(value, enum.Enum):
        return _plain(value.value, outer)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value) if value.bit_length() < 64 else str(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, str | PurePath | uuid.UUID):
        return str(value).encode(errors="replace").decode()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if id(value) in outer or len(outer) > _DEPTH:
        return "…"
    inner = (*outer, id(value))
    if (fields := _fields(value)) is not None:
        return {_key(key): _plain(part, inner) for key, part in fields.items()}
    if isinstance(value, set | frozenset):
        return sorted((_plain(item, inner) for item in value), key=_order)
    if isinstance(value, list | tuple | deque | KeysView | ValuesView | ItemsView):
        return [_plain(item, inner) for item in value]
    return repr(value)


def _key(key: Any) -> str:
    return found if isinstance(found := _plain(key, ()), str) else repr(key)


def _order(item: Any) -> tuple[float, str]:
    return (item, "") if isinstance(item, int | float) else (0, repr(item))

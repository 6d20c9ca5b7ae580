"""Takes objects apart into the records that `packing.EXACT` describes."""

from __future__ import annotations

import collections
import contextlib
import datetime
import functools
import gc
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import ormsgpack
from langchain_core.messages import BaseMessage
from langgraph.types import Send
from ormsgpack import Ext
from pydantic import BaseModel

from ...protocol import packing
from ...protocol.packing import EXACT, KEYWORDS, METHOD, POSITIONAL, PYDANTIC_2, SINGLE
from .. import secrets
from ..compat import encoding
from .classes import Layout, is_standard, layout_of
from .held import Missing, hold

FACTORIES = {
    kind.__name__: kind
    for kind in (list, dict, set, tuple, int, float, str, bool, bytes, frozenset)
} | {kind.__name__: kind for kind in (collections.Counter, collections.deque)}
"""What a stored `defaultdict` may name as its factory. It is called later, so no other may be."""
SIMPLE_KEYS = frozenset({str, int, float, bool, bytes, type(None)})
# The slots themselves: pydantic's attribute lookup would be most of a long chat's cost.
FIELDS, EXTRA, PRIVATE, GIVEN = (
    vars(BaseModel)[name]
    for name in (
        "__dict__",
        "__pydantic_extra__",
        "__pydantic_private__",
        "__pydantic_fields_set__",
    )
)
STRICT = (
    ormsgpack.OPT_PASSTHROUGH_DATACLASS
    | ormsgpack.OPT_PASSTHROUGH_DATETIME
    | ormsgpack.OPT_PASSTHROUGH_ENUM
    | ormsgpack.OPT_PASSTHROUGH_UUID
    | ormsgpack.OPT_PASSTHROUGH_TUPLE
    | ormsgpack.OPT_PASSTHROUGH_SUBCLASS
    | ormsgpack.OPT_PASSTHROUGH_BIG_INT
)
"""With these, MessagePack writes only what it can read back, and fails at keys that are no text."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_DEPTH = 60


class Encoder:
    def __init__(self, comparing: bool = False, apart: Callable[[Any], Any] | None = None) -> None:
        """`apart` may put references in place of the long texts in a message's blocks."""
        self._apart = apart
        self.left_out = ""
        """The class of an object that was held and not stored, if any."""
        self._comparing = comparing
        """It leaves out the order of sets, and which fields were given."""
        self._open: set[int] = set()
        self._endless = False
        self._converted = 0

    def dump(self, value: Any, exact: bool = True) -> bytes:
        """Raises `TypeError` for a list or dict that holds itself.

        Without `exact`, a `bytearray` may pass for `bytes`, which saves looking for one.
        """
        try:
            data = ormsgpack.packb(value, default=self.convert, option=STRICT)
            if not (exact and _may_have_binary(data) and _has_bytearray(value)):
                return data
        except TypeError:
            pass
        try:
            tamed = self._tamed(value)
        except RecursionError:
            raise TypeError("The value holds itself.") from None
        options = STRICT | ormsgpack.OPT_NON_STR_KEYS
        return ormsgpack.packb(tamed, default=self.convert, option=options)

    def convert(self, value: Any) -> Any:
        self._converted += 1
        if self._endless or id(value) in self._open or len(self._open) > _DEPTH:
            self._endless = True
            return None
        self._open.add(id(value))
        try:
            converted = self._convert(value)
        except Exception:  # Storing a value must not fail the program.
            converted = self.hold(value)
        finally:
            self._open.remove(id(value))
        if self._endless and not self._open:
            self._endless = False
            return self.hold(value)
        return converted

    def hold(self, value: Any) -> Ext:
        self.left_out = value.type if type(value) is Missing else type(value).__name__
        return hold(value)

    def _tamed(self, value: Any) -> Any:
        """The same lists and dicts, with a record for each part that MessagePack would alter."""
        kind = type(value)
        if kind is list:
            return list(map(self._tamed, value))
        if kind is dict and has_simple_keys(value):
            return {key: self._tamed(item) for key, item in value.items()}
        if kind is dict or kind is bytearray or (kind is str and _SURROGATE.search(value)):
            return self.convert(value)
        return value

    def _convert(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind is int:
            return Ext(SINGLE, ormsgpack.packb([*packing.BIG_INT, hex(value)]))
        if kind is str:
            exact = value.encode(errors="surrogatepass")
            return self._record(kind, _SURROGATE.sub("\ufffd", value), None, {"bytes": exact})
        if kind is bytearray:
            return self._record(kind, bytes(value), None)
        if kind is Send:
            timeout = getattr(value, "timeout", None)  # A Send has one since 1.2.
            parts = [value.node, value.arg, *([] if timeout is None else [timeout])]
            return Ext(POSITIONAL, self.dump([kind.__module__, kind.__name__, parts]))
        if kind is Missing or _is_secret(kind):
            return self.hold(value)
        if kind.__module__ == "numpy":
            return self._numpy(value)
        if (layout := layout_of(kind)) is None:
            return self._other(value)
        if layout.kind == "enum":
            member = {"member": value.name} if value.name in kind.__members__ else None
            return self._record(kind, value.value, SINGLE, member)
        if layout.kind == "model":
            return self._model(value, layout)
        if layout.kind == "record":
            return self._fields(value, layout)
        return self._container(value, layout)

    def _record(self, kind: type, shown: Any, code: int | None, details: Any = None) -> Ext:
        parts = [kind.__module__, kind.__qualname__, shown, code]
        return Ext(EXACT, self.dump([*parts, details] if details else parts))

    def _model(self, value: BaseModel, layout: Layout) -> Ext:
        kind, own, given = type(value), FIELDS.__get__(value), GIVEN.__get__(value)
        is_plain = tuple(own) == layout.names
        fields = shown = own.copy() if is_plain else {n: own[n] for n in layout.names if n in own}
        if self._apart and type(own.get("content")) is list and isinstance(value, BaseMessage):
            fields["content"] = self._apart(own["content"])
        details: dict[str, Any] = {}
        if len(own) > len(fields):
            details["attributes"] = {k: v for k, v in own.items() if k not in fields}
        if not kind.__pydantic_root_model__:
            if extra := EXTRA.__get__(value):
                fields.update(extra)
                details["extra"] = list(extra)
            if (private := PRIVATE.__get__(value)) is not None:
                details["private"] = private
        bits = 0 if self._comparing else _given_bits(tuple(fields), frozenset(given))
        if layout.has_serializers:
            shown, details["fields"] = value.model_dump(), fields
        if details:
            details = self._without_secrets(details, shown)
            return self._record(kind, shown, PYDANTIC_2, {**details, "given": bits})
        if layout.is_langchains and bits + 1 == 1 << len(fields):
            # It came from LangGraph's own form, and in that form its stored copy is used again.
            before = self._converted
            data = self.dump([kind.__module__, kind.__name__, fields, packing.METHODS[PYDANTIC_2]])
            if self._converted == before:
                return Ext(PYDANTIC_2, data)
        return self._record(kind, fields, PYDANTIC_2, bits)

    def _fields(self, value: Any, layout: Layout) -> Ext:
        others, details = _attributes(value, layout), {}
        shown = fields = {name: others.pop(name) for name in layout.names if name in others}
        if len(fields) < len(layout.names):  # The rest are properties, or the class's defaults.
            shown = {name: getattr(value, name) for name in layout.names if hasattr(value, name)}
            details["fields"] = fields
        if others:
            details["attributes"] = others
        return self._record(type(value), shown, KEYWORDS, self._without_secrets(details, shown))

    def _container(self, value: Any, layout: Layout) -> Ext:
        base, code = layout.base, None
        details: dict[str, Any] = {}
        shown: Any
        if issubclass(base, dict):
            pairs = list(map(list, base.items(value)))
            if all(is_simple_key(key) for key, _ in pairs):
                shown = dict(pairs)
            else:
                shown, details["pairs"] = pairs, True
        elif layout.names:
            shown, code = dict(zip(layout.names, tuple.__iter__(value), strict=True)), KEYWORDS
        elif base in (str, bytes, int, float):
            (shown,) = base.__getnewargs__(value)
        else:
            shown, code = list(base.__iter__(value)), None if base in (list, tuple) else SINGLE
        if self._comparing and base in (set, frozenset):
            shown.sort(key=self.dump)
        if base is collections.deque and value.maxlen is not None:
            details["maxlen"] = value.maxlen
        if base is collections.defaultdict and (factory := value.default_factory):
            if factory not in FACTORIES.values():
                return self._held_with(value, self._record(dict, shown, None, details))
            details["factory"] = factory.__name__
        if others := _attributes(value, layout):
            details["attributes"] = others
        return self._record(type(value), shown, code, self._without_secrets(details, shown))

    def _numpy(self, value: Any) -> Any:
        numpy = sys.modules["numpy"]
        scalar = isinstance(value, numpy.generic)
        if not (scalar or type(value) is numpy.ndarray) or value.dtype.kind == "V":
            return self.hold(value)
        if value.dtype.hasobject:
            details = {"shape": list(value.shape)}
            return self._record(numpy.ndarray, value.ravel().tolist(), None, details)
        if scalar:
            exact = {"dtype": value.dtype.str, "bytes": value.tobytes()}
            shown = value.item() if value.dtype.kind in "biuf" and value.itemsize <= 8 else None
            return self._record(numpy.generic, str(value) if shown is None else shown, None, exact)
        return encoding.stock_object(value, self.convert)

    def _other(self, value: Any) -> Any:
        kind = type(value)
        if kind is datetime.datetime and (value.fold or value.tzinfo not in (None, datetime.UTC)):
            details = {"zone": value.tzinfo, "fold": value.fold}
            return self._record(kind, value.isoformat(), METHOD, details)
        if kind is encoding.PARSED_ZONE:
            return self._record(kind, int(value.utcoffset(None).total_seconds()), None)
        if isinstance(value, BaseException):
            return self._held_with(value, secrets.redact(repr(value)))
        if hasattr(kind, "__getattr__") and not hasattr(kind, "model_dump"):
            return self.hold(value)  # LangGraph would call methods that a mock or a proxy makes up.
        stock = encoding.stock_object(value, self.convert)
        if kind is re.Pattern or is_standard(kind.__module__, kind.__name__):
            return stock
        return self._held_with(value, stock)

    def _held_with(self, value: Any, shown: Any) -> Ext:
        """The value can be shown, and LangGraph would keep that much, but it cannot be rebuilt."""
        self.left_out = type(value).__name__
        return self._record(type(value), shown, None, {"held": hold(value)})

    def _without_secrets(self, details: dict[str, Any], shown: Any) -> dict[str, Any]:
        """What a class keeps out of LangGraph's own form may be kept out because it is a key."""
        for part in details.keys() & {"attributes", "private", "fields"}:
            details[part] = kept = dict(details[part])
            for name, value in kept.items():
                found = {key.encode(errors="replace") for key in _keys_in(name, value)}
                if found and not all(map(self.dump(shown).__contains__, found)):
                    kept[name] = self.hold(value)
        return details


def has_simple_keys(value: dict[Any, Any]) -> bool:
    are_plain_texts = set(map(type, value)) == {str} and "".join(value).isascii()
    return are_plain_texts or all(map(is_simple_key, value))


def is_simple_key(key: Any) -> bool:
    kind = type(key)
    if kind is str:
        return key.isascii() or not _SURROGATE.search(key)
    return kind in SIMPLE_KEYS and (kind is not int or -(2**63) <= key < 2**64)


@functools.lru_cache(maxsize=256)
def _is_secret(kind: type) -> bool:
    """A model's class is slow to say that it lacks an attribute."""
    return hasattr(kind, "get_secret_value")


def _may_have_binary(data: bytes) -> bool:
    """These are the bytes with which binary data begins in MessagePack."""
    return 0xC4 in data or 0xC5 in data or 0xC6 in data


def _has_bytearray(value: Any) -> bool:
    """MessagePack writes one as `bytes`, and has no option to pass it through."""
    level = [value]
    while kinds := set(map(type, level)):
        if bytearray in kinds or kinds.isdisjoint((list, dict)):
            break
        level = gc.get_referents(*(part for part in level if type(part) in (list, dict)))
    return bytearray in kinds


@functools.lru_cache(maxsize=256)
def _given_bits(names: tuple[str, ...], given: frozenset[str]) -> int:
    return sum(1 << place for place, name in enumerate(names) if name in given)


def _attributes(value: Any, layout: Layout) -> dict[str, Any]:
    found: dict[str, Any] = {}
    with contextlib.suppress(AttributeError):
        found.update(object.__getattribute__(value, "__dict__"))
    for name, slot in layout.slots.items():
        with contextlib.suppress(AttributeError):
            found[name] = slot.__get__(value)
    found.pop("__orig_class__", None)  # It is only the annotation that a generic was called by.
    return found


def _keys_in(name: Any, value: Any, depth: int = 0) -> Iterator[str]:
    kind: type = type(value)
    if isinstance(value, str | bytes):
        text = value if isinstance(value, str) else value.decode(errors="replace")
        if text and secrets.may_be_key(str(name), text):
            yield text
    elif depth < 8 and (layout := layout_of(kind)):
        parts = list(_attributes(value, layout).items()) if layout.kind != "enum" else []
        if isinstance(value, dict):
            parts += value.items()
        elif isinstance(value, list | tuple | set | frozenset | collections.deque):
            parts += zip(layout.names or [""] * len(value), value, strict=True)
        for inner, part in parts:
            if inner not in ("__pydantic_fields_set__", "__fields_set__"):
                yield from _keys_in(f"{name} {inner}", part, depth + 1)

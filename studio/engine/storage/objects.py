"""Builds stored objects again, without letting stored data choose what runs.

Our own records are allocated and given their fields, so nothing of their class is called. Those
in LangGraph's form are built as LangGraph builds them. Its reader imports and calls whatever a
checkpoint names, and has no allow-list before langgraph-checkpoint 4.0.1, so it is not used.
"""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import datetime
import functools
from typing import Any

from langgraph.types import Send
from ormsgpack import Ext

from ...protocol import packing
from ...protocol.packing import EXACT, KEYWORDS, METHOD, NUMPY, POSITIONAL, PYDANTIC_1, SINGLE
from ..compat import encoding
from . import held
from .classes import Layout, callable_class, classes_named, is_standard, layout_of
from .encoder import EXTRA, FACTORIES, FIELDS, GIVEN, PRIVATE
from .held import Missing


class ObjectReader:
    """Builds a few standard types, and data classes of modules that the program has imported or
    that lie in its folder. Stored data can therefore neither import a library nor call a function.
    """

    def __init__(self) -> None:
        self.refused: set[str] = set()
        """The classes whose objects, in LangGraph's form, were given back as plain data."""
        self.missing: list[Missing] = []
        """What could not come back, in the order of reading."""
        self.changed = 0
        """How many objects have come back other than they were stored."""
        self.objects = 0
        """How many objects have been read."""
        self._classes = functools.cache(classes_named)

    def read(self, code: int, payload: bytes) -> Any:
        """An object as it was stored."""
        self.objects += 1
        parts = packing.unpack(payload, self.read)
        if code != EXACT:
            return self.build(code, payload, parts)
        module, name, shown = parts[:3]
        details: Any = parts[4] if len(parts) > 4 else 0
        if type(details) is not dict:
            details = {"given": details}
        if "held" in details:
            found = details["held"]
            if type(found) is not Missing:
                return found
            self.missing.pop()
            return self._lack(Missing(found.type, Ext(code, payload)))
        # The class may be gone, or no longer take these fields.
        with contextlib.suppress(Exception):
            return self._restore(module, name, shown, details)
        gone = not any(isinstance(part, Missing) for part in details.values())
        return self._lack(Missing(name, Ext(code, payload), class_is_gone=gone))

    def build(self, code: int, payload: bytes, parts: Any) -> Any:
        """An object in LangGraph's form, whose parts have been read."""
        if code == NUMPY:
            return _array(*parts)
        if code > NUMPY:
            return encoding.channel_value(code, parts)
        module, name, value = parts[:3]
        if (module, name) == packing.LOST:
            if "needed" not in value:
                return held.Unusable(value[1], Ext(code, payload))
            found = held.find(value[0], absent := Missing(value[1], Ext(code, payload)))
            return self._lack(absent) if found is absent else found
        if (module, name) == packing.BIG_INT:
            return int(value, 16)
        with contextlib.suppress(Exception):  # The class may no longer take these fields.
            if kind := callable_class(module, name):
                built = _call(code, kind, value)
                if not is_standard(module, name) and not module.startswith("langchain_core."):
                    self.changed += _differs(built, code, payload)
                return built
        self.refused.add(f"{module}.{name}")
        return value

    def _lack(self, missing: Missing) -> Missing:
        self.missing.append(missing)
        return missing

    def _restore(self, module: str, name: str, shown: Any, details: dict[str, Any]) -> Any:
        if module == "numpy":
            return _numpy(shown, details)
        if (module, name) == ("builtins", "str"):
            return details["bytes"].decode(errors="surrogatepass")
        if (module, name) == ("builtins", "bytearray"):
            return bytearray(bytes.__bytes__(shown))
        if (module, name) == ("datetime", "datetime"):
            time = datetime.datetime.fromisoformat(shown)
            return time.replace(tzinfo=details["zone"], fold=details["fold"])
        kind: Any = _fitting(self._classes(module, name), shown)
        if kind is encoding.PARSED_ZONE:
            return encoding.parsed_zone(shown)
        if (layout := layout_of(kind)) is None:
            raise TypeError("The class does more than hold data.")
        if layout.kind == "enum":
            return kind.__members__[details["member"]] if "member" in details else kind(shown)
        if layout.kind == "model":
            return _model(kind, layout, shown, details)
        if layout.kind == "container":
            value, fields = _container(kind, layout, shown, details), {}
        else:
            value = object.__new__(kind)
            fields = details.get("fields", shown) | _new_fields(kind, layout, shown)
        for field, part in (fields | details.get("attributes", {})).items():
            if field in layout.slots:
                layout.slots[field].__set__(value, part)
            else:
                object.__getattribute__(value, "__dict__")[field] = part
        return value


def _fitting(classes: list[type], shown: Any) -> type:
    """Classes that one function has made share a name, and may differ in their fields."""
    for kind in classes if len(classes) > 1 and isinstance(shown, dict) else ():
        if (layout := layout_of(kind)) and layout.names == tuple(shown):
            return kind
    return classes[0]


def _model(kind: Any, layout: Layout, shown: Any, details: dict[str, Any]) -> Any:
    fields, bits = details.get("fields", shown), details["given"]
    value = object.__new__(kind)
    GIVEN.__set__(value, {name for place, name in enumerate(fields) if bits >> place & 1})
    extra = {name: fields.pop(name) for name in details.get("extra", ())}
    if tuple(fields) != layout.names:
        fields |= _new_fields(kind, layout, fields)
        fields = {name: fields[name] for name in layout.names}
    fields.update(details.get("attributes", ()))
    FIELDS.__set__(value, fields)
    EXTRA.__set__(value, extra if extra or kind.model_config.get("extra") == "allow" else None)
    PRIVATE.__set__(value, details.get("private"))
    return value


def _new_fields(kind: Any, layout: Layout, stored: dict[str, Any]) -> dict[str, Any]:
    """The defaults of fields that the class has gained since. Raises if one has none."""
    new = {}
    for name in (name for name in layout.names if name not in stored):
        if layout.kind == "model":
            if (field := kind.model_fields[name]).is_required():
                raise LookupError(name)
            new[name] = field.get_default(call_default_factory=True)
        elif layout.kind == "container":
            new[name] = kind._field_defaults[name]
        elif (field := kind.__dataclass_fields__[name]).default is not dataclasses.MISSING:
            new[name] = field.default
        elif field.init:
            new[name] = field.default_factory()
    return new


def _container(kind: type, layout: Layout, shown: Any, details: dict[str, Any]) -> Any:
    base = layout.base
    if layout.names:
        shown = map((shown | _new_fields(kind, layout, shown)).__getitem__, layout.names)
    if base in (tuple, frozenset, str, bytes, int, float):
        return base.__new__(kind, shown)
    value = base.__new__(kind)
    if issubclass(base, dict):
        for key, item in shown if "pairs" in details else shown.items():
            base.__setitem__(value, key, item)
        if "factory" in details:
            vars(base)["default_factory"].__set__(value, FACTORIES[details["factory"]])
    elif base is collections.deque:
        base.__init__(value, shown, details.get("maxlen"))
    else:
        base.__init__(value, shown)
    return value


def _call(code: int, kind: Any, value: Any) -> Any:
    if code == SINGLE:
        return kind(value)
    if code == METHOD:  # Only times are kept this way, so the stored method is never called.
        return datetime.datetime.fromisoformat(value)
    if kind is Send and len(value) > 2:
        return kind(*value[:2], timeout=value[2])
    if code == POSITIONAL:
        return kind(*value)
    try:
        return kind(**value)
    except Exception:
        if code == KEYWORDS:
            raise
        return (kind.construct if code == PYDANTIC_1 else kind.model_construct)(**value)


def _differs(built: Any, code: int, payload: bytes) -> bool:
    """Whether LangGraph would now store other data for the object than it was built from."""
    with contextlib.suppress(TypeError):
        now = packing.unpack(encoding.stock_bytes(built, held.hold), packing.plain_object)
        return repr(now) != repr(packing.plain_object(code, payload))
    return False


def _array(dtype: str, shape: list[int], order: Any, data: bytes) -> Any:
    import numpy  # It is optional, and only a program that has it stores an array.

    return numpy.frombuffer(bytearray(data), dtype=numpy.dtype(dtype)).reshape(shape, order=order)


def _numpy(shown: Any, details: dict[str, Any]) -> Any:
    import numpy  # As above.

    if "dtype" in details:
        return numpy.frombuffer(details["bytes"], dtype=numpy.dtype(details["dtype"]))[0]
    return numpy.fromiter(shown, dtype=object).reshape(details["shape"])

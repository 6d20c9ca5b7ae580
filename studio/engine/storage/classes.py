"""Which classes stored data may name, and where their objects keep their fields."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import enum
import functools
import importlib
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from langgraph.store.base import Item
from pydantic import BaseModel

from ..failures import is_users

_STANDARD = {
    "builtins": ("set", "frozenset"),
    "collections": ("deque",),
    "datetime": ("datetime", "date", "time", "timedelta", "timezone"),
    "decimal": ("Decimal",),
    "ipaddress": tuple(f"IPv{n}{s}" for n in "46" for s in ("Address", "Interface", "Network")),
    "langgraph.store.base": ("Item", "SearchItem"),
    "langgraph.types": ("Send",),
    "pathlib": ("Path", "PosixPath", "WindowsPath"),
    "re": ("compile",),
    "uuid": ("UUID",),
    "zoneinfo": ("ZoneInfo",),
}
"""These are built by calling them."""
_MOVED = {"pathlib._local": "pathlib"}
"""Modules that only some versions of Python have."""
_LANGCHAIN = ("langchain_core.messages.", "langchain_core.documents.")
"""LangChain imports the modules of its messages and documents only when one is used."""
_BASES = (
    *(collections.OrderedDict, collections.defaultdict, collections.deque),
    *(dict, list, tuple, set, frozenset, str, bytes, int, float, object),
)
_SERIALIZERS = ("serialization", "computed_fields", "root_model", "serialize_by_alias")
_EXCLUDING = ("serialization_exclude", "serialization_exclude_if")

loaded_as: dict[str, str] = {}
"""The modules that have another name here. What a program ran as `__main__`, a runner imports."""


@dataclasses.dataclass(frozen=True)
class Layout:
    """How an object is taken apart, and put together again without a call of its class."""

    kind: Literal["model", "record", "container", "enum"]
    base: Any
    """The built-in type that allocates it."""
    names: tuple[str, ...]
    """Its declared fields."""
    slots: dict[str, Any]
    is_langchains: bool
    """It is one of LangChain's messages or documents."""
    has_serializers: bool
    """It is a model whose `model_dump()` may differ from its fields."""


@functools.cache
def layout_of(kind: type) -> Layout | None:
    """`None` unless the class only holds data. The cache also keeps local classes findable."""
    base = next(each for each in kind.__mro__ if each in _BASES)
    slots = {
        name: slot
        for each in kind.__mro__
        for name, slot in vars(each).items()
        if isinstance(slot, types.MemberDescriptorType) and each not in _BASES
    }
    layout = functools.partial(Layout, base=base, slots=slots, has_serializers=False)
    layout = functools.partial(layout, is_langchains=str(kind.__module__).startswith(_LANGCHAIN))
    if issubclass(kind, enum.Enum):
        return layout("enum", names=())
    if hasattr(kind, "__del__") or hasattr(kind, "get_secret_value") or kind is object:
        return None
    try:
        base.__new__(kind)
    except TypeError:  # It has parts in C that we cannot see.
        return None
    if issubclass(kind, BaseModel):
        custom = not kind.__module__.startswith(_LANGCHAIN) and _has_serializers(kind)
        return layout("model", names=tuple(kind.model_fields), has_serializers=custom)
    if base is not object:
        return layout("container", names=getattr(kind, "_fields", ()) if base is tuple else ())
    if dataclasses.is_dataclass(kind):
        return layout("record", names=tuple(field.name for field in dataclasses.fields(kind)))
    names = slots if issubclass(kind, Item) else getattr(kind, "__fields__", None)
    return layout("record", names=tuple(names)) if isinstance(names, dict) else None


def _has_serializers(model: type[BaseModel]) -> bool:
    def found_in(part: Any) -> bool:
        if type(part) is dict:
            marked = any(map(part.get, (*_SERIALIZERS, *_EXCLUDING)))
            return marked or any(found_in(v) for k, v in part.items() if k != "default")
        return type(part) in (list, tuple) and any(map(found_in, part))

    return model.model_dump is not BaseModel.model_dump or found_in(model.__pydantic_core_schema__)


def is_standard(module: str, name: str) -> bool:
    return name in _STANDARD.get(_MOVED.get(module, module), ())


def callable_class(module: str, name: str) -> Any:
    """The class that LangGraph's reader would call, if it is one that holds data."""
    if is_standard(module, name):
        return getattr(importlib.import_module(_MOVED.get(module, module)), name)
    found = _names_in(loaded_as.get(module, module)).get(name)
    holds_data = isinstance(found, type) and (
        dataclasses.is_dataclass(found)
        or issubclass(found, enum.Enum | set | frozenset | collections.deque)
        or any(hasattr(found, mark) for mark in ("__pydantic_fields__", "__fields__", "_asdict"))
    )
    return found if holds_data else None


def classes_named(module: str, name: str) -> list[type]:
    """The classes with this qualified name, newest first. A function makes one at each call."""
    module, (first, *inner) = loaded_as.get(module, module), name.split(".")
    found = _names_in(module).get(first)
    for part in inner:
        found = vars(found).get(part) if isinstance(found, type) else None
    if isinstance(found, type):
        return [found]
    same = (each for each in _subclasses(object, set()) if each.__qualname__ == name)
    return [each for each in same if each.__module__ == module][::-1]


def _subclasses(base: type, seen: set[int]) -> Iterator[type]:
    children: list[type] = type.__subclasses__(base)
    for each in children:
        if id(each) not in seen:
            seen.add(id(each))
            yield each
            yield from _subclasses(each, seen)


def _names_in(module: str) -> dict[str, Any]:
    if module not in sys.modules and (module.startswith(_LANGCHAIN) or _is_in_project(module)):
        with contextlib.suppress(ImportError):
            importlib.import_module(module)  # A node may import it only when it runs.
    return vars(sys.modules[module]) if module in sys.modules else {}


def _is_in_project(module: str) -> bool:
    parts = module.split(".")
    places = (Path(root, *parts) for root in filter(is_users, sys.path))
    files = (file for place in places for file in (place.with_suffix(".py"), place / "__init__.py"))
    return all(map(str.isidentifier, parts)) and any(map(Path.is_file, files))

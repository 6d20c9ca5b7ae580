"""Finds the global names and the objects that a graph can reach when it runs."""

from __future__ import annotations

import dis
import gc
import logging
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from ...engine.failures import is_users

_ENDS = (str, bytes, int, float, type(None), ModuleType, CodeType, FrameType, logging.Logger)


class Uses:
    def __init__(self) -> None:
        self._names: set[tuple[int, str]] = set()
        self._objects: dict[int, Any] = {}

    def has_name(self, names: dict[str, Any], name: str) -> bool:
        return (id(names), name) in self._names

    def has_object(self, value: Any) -> bool:
        return id(value) in self._objects

    def add_names(self, names: dict[str, Any], wanted: Iterable[str]) -> None:
        self.add(list(self._read(names, wanted)))

    def add(self, root: Any) -> None:
        waiting = [root]
        while waiting:
            value = waiting.pop()
            # `isinstance` would ask a lazy proxy for its class, and so run its code.
            if not issubclass(type(value), _ENDS) and id(value) not in self._objects:
                self._objects[id(value)] = value
                waiting += self._parts(value)

    def _read(self, names: dict[str, Any], wanted: Iterable[str]) -> Iterator[Any]:
        for name in wanted:
            self._names.add((id(names), name))
            yield names.get(name)

    def _parts(self, value: Any) -> Iterator[Any]:
        if type(value) is FunctionType:
            yield from (value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value))
            if is_users(value.__code__.co_filename):
                yield from self._globals(value.__code__, value.__globals__)
        elif not issubclass(type(value), type):
            yield from gc.get_referents(value)
        elif is_users_module(sys.modules.get(value.__module__)):
            yield from (*vars(value).values(), *value.__bases__)

    def _globals(self, code: CodeType, names: dict[str, Any]) -> Iterator[Any]:
        loads = ("LOAD_GLOBAL", "LOAD_NAME")
        read = [step.argval for step in dis.get_instructions(code) if step.opname in loads]
        for value in self._read(names, read):
            yield value
            if is_users_module(value):
                yield from self._read(vars(value), code.co_names)
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from self._globals(inner, names)


def is_users_module(value: Any) -> bool:
    file = vars(value).get("__file__") if type(value) is ModuleType else None
    return isinstance(file, str) and file.endswith(".py") and is_users(file)

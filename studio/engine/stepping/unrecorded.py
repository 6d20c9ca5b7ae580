"""Stops a thread that a program ran from going on without what the program had in memory."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any

from langgraph.store.base import BaseStore, Op, PutOp
from langgraph.store.memory import InMemoryStore
from pydantic import BaseModel

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text
from ...protocol.requests import Start
from .. import key_types
from ..compat.patches import Patches
from ..storage.stores import FileStore
from ..tasks import current
from .mistakes import fields_of
from .run import current_run

_unfilled: ContextVar[BaseStore | None] = ContextVar("unfilled", default=None)
"""The store that the run must not read. The user may still browse it meanwhile."""


def chosen_fields(context: Any) -> list[str]:
    """The fields of a context that would not come back by being left out."""
    values = fields_of(context)
    if isinstance(context, BaseModel):
        defaults = {name: field.default for name, field in type(context).model_fields.items()}
    elif dataclasses.is_dataclass(context):
        defaults = {f.name: f.default for f in dataclasses.fields(context) if f.init}
    else:
        return [str(name) for name in values]
    return [n for n in defaults if n not in values or not _is_same(values[n], defaults[n])]


def _is_same(value: Any, default: Any) -> bool:
    """Only plain values are compared, so that none of the program's code runs."""
    is_plain = type(value) in (str, int, float, bool, type(None))
    return is_plain and type(value) is type(default) and value == default


def require_context(start: Start, schema: Any, context: dict[str, Any] | None) -> None:
    """An empty context is the user's word to go on without one."""
    if not start.options.context:
        return
    names = start.position.chosen_context
    known = names if schema is None else key_types.hints(schema)
    if lacking := [name for name in names if name in known and name not in (context or ())]:
        raise StudioError(
            ErrorCode.OPTIONS,
            "This run had the {kind} values {names}, which are never stored. "
            "Give its {kind} again.",
            kind="context",
            names=", ".join(lacking),
        )


@contextlib.contextmanager
def refusing_reads(store: BaseStore | None, start: Start) -> Iterator[None]:
    """Any other kind of store is a database that the target has chosen, and outlives a program."""
    is_unfilled = start.position.had_store and isinstance(store, InMemoryStore | FileStore)
    if not is_unfilled or start.replay:
        yield
        return
    token = _unfilled.set(store)
    try:
        with _checked:
            yield
    finally:
        _unfilled.reset(token)


def _check(store: BaseStore, ops: list[Op]) -> None:
    if store is not _unfilled.get() or all(isinstance(op, PutOp) for op in ops):
        return
    why = Text(
        "This reads the store, and what the program had in its store was not recorded. "
        "Fork while the program lives (sgstudio exec --window), fork from a later step, "
        "or run the input in a new thread."
    )
    if (run := current_run.get(None)) and (task := current.get()):
        run.refuse(task, why)
    raise StudioError(ErrorCode.UNSUPPORTED, why)  # A router is being asked about an edit.


def _install(patches: Patches) -> None:
    """The classes are patched, since nodes may use the store by its own name."""
    for kind in (InMemoryStore, FileStore):
        for name in ("batch", "abatch"):
            patches.replace(kind, name, _checking(getattr(kind, name)))


def _checking(stock: Any) -> Any:
    def method(store: BaseStore, ops: Iterable[Op]) -> Any:
        _check(store, ops := list(ops))
        return stock(store, ops)

    return method


_checked = Patches(_install)

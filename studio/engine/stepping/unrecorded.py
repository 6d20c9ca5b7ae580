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
from ...protocol.requests import Start, require_given
from .. import key_types
from ..compat.patches import Patches
from ..storage.scratch_store import ScratchStore
from ..storage.stores import FileStore
from ..tasks import current
from .mistakes import fields_of
from .run import current_run

_unfilled: ContextVar[tuple[BaseStore | None, str]] = ContextVar("unfilled", default=(None, ""))
"""The store that the run must not read, and why. The user may still browse it meanwhile."""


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


def require_options(start: Start, schema: Any, context: dict[str, Any] | None) -> None:
    """An empty context or config is the user's word to go on without one."""
    if start.options.config:
        require_given("config", start.position.chosen_config, start.options.config)
    if start.options.context:
        names = start.position.chosen_context
        known = names if schema is None else key_types.hints(schema)
        require_given("context", (name for name in names if name in known), context)


@contextlib.contextmanager
def refusing_reads(store: BaseStore | None, start: Start) -> Iterator[None]:
    """Any other kind of store is a database that the target has chosen, and outlives a program."""
    store = store.real if isinstance(store, ScratchStore) else store
    is_unfilled = start.position.had_store and isinstance(store, InMemoryStore | FileStore)
    if not is_unfilled or start.replay:
        yield
        return
    token = _unfilled.set((store, _refusal(start)))
    try:
        with _checked:
            yield
    finally:
        _unfilled.reset(token)


def _refusal(start: Start) -> Text:
    if start.unattended and start.rerun is None:
        return Text(
            "This reads the store, and the case was saved from a program whose store was not "
            "recorded. To run it with the target's own store, remove “had_store” from the case."
        )
    return Text(
        "This reads the store, and what the program had in its store was not recorded. "
        "Fork while the program lives (sgstudio exec --window), fork from a later step, "
        "or run the input in a new thread."
    )


def _check(store: BaseStore, ops: list[Op]) -> None:
    unfilled, why = _unfilled.get()
    if store is not unfilled or all(isinstance(op, PutOp) for op in ops):
        return
    if (run := current_run.get(None)) and (task := current.get()):
        run.refuse(task, why, is_final=True)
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

"""What an expression takes from a paused node, and what it may change there."""

from __future__ import annotations

import ast
import contextlib
import ctypes
import sys
from collections.abc import Iterator
from contextvars import ContextVar, copy_context
from types import FrameType
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config

from .. import compat
from ..stepping import mistakes
from ..stepping.run import Run
from ..tasks import Task

_ENGINE = __name__.rsplit(".", 2)[0]
_MAY_CHANGE = (ast.Call, ast.Await, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Delete)


def node_variables() -> dict[ContextVar[Any], Any]:
    """This thread's context variables, without those that would make a call a part of the run."""
    modules = [module for name, module in sys.modules.copy().items() if name.startswith(_ENGINE)]
    ours = {v for module in modules for v in vars(module).values() if type(v) is ContextVar}
    found = {variable: value for variable, value in copy_context().items() if variable not in ours}
    if config := var_child_runnable_config.get():
        given = {
            name: value
            for name, value in config.get(compat.CONF, {}).items()
            if name == compat.RUNTIME or not str(name).startswith(("__", "checkpoint_"))
        }
        found[var_child_runnable_config] = {**config, "callbacks": None, compat.CONF: given}
    return found


def names_in(frame: FrameType) -> set[str]:
    code = frame.f_code
    return {*code.co_varnames, *code.co_cellvars, *code.co_freevars}


def assign(frame: FrameType, values: dict[str, Any]) -> None:
    """Set those that are variables of the frame. Call it on the frame's thread."""
    if own := {name: values[name] for name in names_in(frame) & values.keys()}:
        frame.f_locals.update(own)
        if sys.version_info < (3, 13):  # There, `f_locals` is a copy.
            ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), ctypes.c_int(0))


@contextlib.contextmanager
def noting_changes(run: Run, task: Task | None, tree: ast.AST) -> Iterator[None]:
    """Tell the run which keys of the state the expression changes, so that no node is blamed."""
    may_change = any(isinstance(node, _MAY_CHANGE) for node in ast.walk(tree))
    tasks = (task, *task.ancestors()) if task and may_change else ()
    before = [_marks(each) for each in tasks]
    try:
        yield
    finally:
        for each, marks in zip(tasks, before, strict=True):
            for key in {key for key, _ in marks ^ _marks(each)}:
                run.writer.changed_by_user(each, key)


def _marks(task: Task) -> set[tuple[str, object]]:
    """They differ once a key is assigned in the node's input, or its value changes in place."""
    given = mistakes.fields_of(task.raw.input)
    marks: set[tuple[str, object]] = {(k, id(v)) for k, v in given.items() if k in task.loop.keys}
    for key, value in task.loop.values().items():
        with contextlib.suppress(Exception):  # The program's own `__repr__` may fail.
            marks.add((key, hash(repr(value))))
    return marks

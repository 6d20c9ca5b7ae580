"""Takes a loaded Runnable apart, as far as its steps do the same when they are run one by one."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

from langchain_core.runnables import (
    Runnable,
    RunnableAssign,
    RunnableBinding,
    RunnableBranch,
    RunnableConfig,
    RunnableGenerator,
    RunnableLambda,
    RunnableParallel,
    RunnableSequence,
)
from langchain_core.tools import BaseTool

from ...core.chains import Form, Part, form_of, route_labels

_INHERITED = {"tags", "metadata", "configurable"}
"""The parts of a bound config that mean the same when each step is given them."""
_COMPOSITES = (RunnableSequence, RunnableParallel, RunnableAssign, RunnableBranch)
_WRAPPED = ("bound", "runnable", "default")


class Bound(NamedTuple):
    runnable: Any
    configs: tuple[RunnableConfig, ...] = ()
    """What `with_config` gave the chains around it, innermost first."""


def part_of(runnable: Any, configs: tuple[RunnableConfig, ...] = ()) -> Part[Bound]:
    def made_of(form: Form, parts: Any) -> Part[Bound]:
        return Part(form, origin, [(str(key), part_of(each, configs)) for key, each in parts])

    origin = Bound(runnable, configs)
    if _is(runnable, RunnableSequence):
        return made_of(Form.SEQUENCE, enumerate(runnable.steps))
    if _is(runnable, RunnableParallel):
        return made_of(Form.PARALLEL, runnable.steps__.items())
    if _is(runnable, RunnableAssign):
        return made_of(Form.ASSIGN, runnable.mapper.steps__.items())
    if _is(runnable, RunnableBranch):
        ways = [*(way for _, way in runnable.branches), runnable.default]
        return made_of(Form.BRANCH, zip(route_labels(len(ways) - 1), ways, strict=True))
    if _only_labels(runnable):
        config: Any = {k: v for k, v in runnable.config.items() if k in _INHERITED}
        if (inner := part_of(runnable.bound, (config, *configs))).parts:
            return inner
    form, name = _named(innermost(runnable))
    return Part(form, origin, name=name)


def innermost(runnable: Any) -> Any:
    """What retries, fallbacks and bound values are wrapped around."""
    held = (vars(runnable).get(name) for name in _WRAPPED)
    inner = next((each for each in held if isinstance(each, Runnable)), None)
    return runnable if inner is None or isinstance(runnable, _COMPOSITES) else innermost(inner)


def members(value: Any, seen: set[int] | None = None) -> Iterator[Any]:
    """A Runnable and all those that it is made of."""
    if id(value) in (seen := set() if seen is None else seen):
        return
    seen.add(id(value))
    if isinstance(value, Runnable):
        yield value
        is_library = type(value).__module__.startswith("langchain_core.runnables")
        value = vars(value) if is_library else {}
    if type(value) in (dict, list, tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from members(each, seen)


def is_async_only(runnable: Any) -> bool:
    if isinstance(runnable, RunnableLambda):
        return not hasattr(runnable, "func")
    if isinstance(runnable, RunnableGenerator):
        return not hasattr(runnable, "_transform")
    return isinstance(runnable, BaseTool) and vars(runnable).get("func", True) is None


def _is(runnable: Any, kind: Any) -> bool:
    """A subclass that runs in its own way is not taken apart."""
    own = type(runnable)
    return issubclass(own, kind) and (own.invoke, own.ainvoke) == (kind.invoke, kind.ainvoke)


def _only_labels(runnable: Any) -> bool:
    return (
        type(runnable).__name__.partition("[")[0] == RunnableBinding.__name__
        and not (runnable.kwargs or runnable.config_factories)
        and runnable.config.keys() <= {*_INHERITED, "run_name"}
    )


def _named(runnable: Any) -> tuple[Form, str]:
    if isinstance(runnable, _COMPOSITES):
        return Form.CHAIN, ""
    if isinstance(runnable, BaseTool):
        return Form.FUNCTION, runnable.name
    if isinstance(runnable, RunnableLambda | RunnableGenerator):
        held = (vars(runnable).get(x) for x in ("func", "afunc", "_transform", "_atransform"))
        function: Any = next(each for each in held if each is not None)
        runnable = getattr(function, "func", function)
    if inspect.isroutine(runnable) or inspect.isclass(runnable):
        if (
            str(getattr(runnable, "__module__", "")).startswith("langchain")
            and "parser" in runnable.__name__
        ):
            return Form.PARSER, ""  # `with_structured_output` adds it.
        return Form.FUNCTION, runnable.__name__.replace("<lambda>", "")
    classes = [each.__name__.partition("[")[0] for each in type(runnable).__mro__]
    return (form, "") if (form := form_of(classes)) else (Form.FUNCTION, classes[0])

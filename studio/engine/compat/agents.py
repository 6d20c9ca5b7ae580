"""Notes what each agent is made of. A compiled agent keeps no list of its middleware.

Every maker ends by compiling a builder, so its arguments are read from its frame at that moment.
"""

from __future__ import annotations

import functools
import inspect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.messages import AIMessage
from langgraph.graph import StateGraph

from .patches import Patches

_MAKERS = {
    ("langchain.agents.factory", "create_agent"),
    ("langgraph.prebuilt.chat_agent_executor", "create_react_agent"),
}
_DEEP = ("deepagents.graph", "create_deep_agent")
_HOOKS = ("pre_model_hook", "post_model_hook")
_WRAPPERS = 4
"""How many frames, such as a tracer's, may stand between a maker and `compile`."""


@dataclass(frozen=True)
class Ingredients:
    maker: str
    model: Any
    prompt: Any
    middleware: list[Any]
    hooks: dict[str, Any]
    """The functions that `create_react_agent` has in place of middleware, by their node."""
    written: list[Any]
    """The tools and middleware that the program itself gave."""
    subagents: list[Any]
    """The descriptions of sub-agents that the program gave to deepagents."""


_made: WeakKeyDictionary[Any, Ingredients] = WeakKeyDictionary()


def ingredients(graph: Any) -> Ingredients | None:
    builder = getattr(graph, "builder", None)
    return _made.get(builder) if builder else None


def hook_keys(graph: Any) -> set[str]:
    """The state keys that only middleware without tools declares."""
    keys: dict[bool, set[str]] = {True: set(), False: set()}
    for each in made.middleware if (made := ingredients(graph)) else ():
        keys[bool(getattr(each, "tools", ()))].update(each.state_schema.__annotations__)
    return keys[False] - keys[True]


def tools_of(graph: Any) -> list[Any]:
    node = graph.nodes.get("tools")
    return list(getattr(node.bound, "tools_by_name", {}).values()) if node else []


def tool_calls(node: Any, given: Any) -> list[Any]:
    """The calls that a node makes of this input, if it is a `ToolNode`."""
    fields = getattr(getattr(node, "bound", None), "__dict__", {})
    while inner := fields.get("runnable") or fields.get("bound"):  # It has fallbacks or a config.
        fields = getattr(inner, "__dict__", {})
    if "tools_by_name" not in fields and "_tools_by_name" not in fields:
        return []
    if isinstance(given, dict) and given.get("__type") == "tool_call_with_context":
        return [given["tool_call"]]
    if not isinstance(given, list):
        key = fields.get("_messages_key") or fields["messages_key"]
        given = given.get(key) if isinstance(given, dict) else getattr(given, key, None)
    elif given and all(isinstance(x, dict) and x.get("type") == "tool_call" for x in given):
        return given
    messages = reversed(given) if isinstance(given, list | tuple) else ()
    return next((each.tool_calls for each in messages if isinstance(each, AIMessage)), [])


def model_name(model: Any) -> str:
    """It reads fields only, as a configurable model makes its client when asked for anything."""
    fields = getattr(model, "__dict__", {})
    if "bound" in fields:
        return model_name(fields["bound"])
    fields = fields.get("_default_config", fields)
    names = (fields.get(key) for key in ("model_name", "model", "model_id", "deployment_name"))
    name = next((each for each in (model, *names) if isinstance(each, str) and each), "")
    return name or (model if inspect.isroutine(model) else type(model)).__name__


def _install(patches: Patches) -> None:
    compile_ = StateGraph.compile

    @functools.wraps(compile_)
    def noting(builder: Any, *args: Any, **options: Any) -> Any:
        for frame in itertools.islice(_callers(inspect.currentframe()), _WRAPPERS):
            if _function(frame) in _MAKERS and any(x is builder for x in frame.f_locals.values()):
                _made[builder] = _read(frame)
        return compile_(builder, *args, **options)

    patches.replace(StateGraph, "compile", noting)


def _read(frame: FrameType) -> Ingredients:
    own = dict(frame.f_locals)
    outer = next((x for x in _callers(frame) if _function(x) == _DEEP), None)
    deep = outer if outer is frame.f_back else None
    given = dict(deep.f_locals) if deep else own
    middleware = given.get("middleware") or ()
    if outer and not deep:  # It is a sub-agent, whose middleware deepagents has added to.
        specs = (outer.f_locals, *(outer.f_locals.get("subagents") or ()))
        middleware = [each for spec in specs for each in spec.get("middleware") or ()]
    tools = given.get("tools") or ()
    tools = tools.tools_by_name.values() if hasattr(tools, "tools_by_name") else tools
    return Ingredients(
        (deep or frame).f_code.co_name,
        own.get("model"),
        given.get("system_prompt") or given.get("prompt"),
        list(own.get("middleware") or ()),
        {name: own[name] for name in _HOOKS if own.get(name)},
        [*tools, *middleware],
        list(given.get("subagents") or ()),
    )


def _callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame := frame and frame.f_back:
        yield frame


def _function(frame: FrameType) -> tuple[str, str]:
    return frame.f_globals.get("__name__", ""), frame.f_code.co_name


installed = Patches(_install)

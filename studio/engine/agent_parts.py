"""Describes a loaded agent: its model, prompt, middleware, tools and sub-agents."""

from __future__ import annotations

import contextlib
import inspect
import traceback
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.pregel import Pregel

from ..protocol.graphs import AgentInfo, AgentPart
from .compat import Graph, agents, message_text
from .failures import is_users
from .secrets import redact

_LONGEST_PROMPT = 20_000
_UNNAMED = "LangGraph"
_HOOKS = (
    *("before_agent", "before_model", "wrap_model_call"),
    *("after_model", "wrap_tool_call", "after_agent"),
)


def describe_agent(graph: Graph) -> tuple[AgentInfo | None, dict[str, Graph]]:
    """The agent, if the graph is one, and the graphs that its tools may run."""
    if (made := agents.ingredients(graph)) is None:
        return None, {}
    asked = {name for each in made.middleware for name in getattr(each, "interrupt_on", ())}
    brought = {tool.name for each in made.middleware for tool in getattr(each, "tools", ())}
    brought -= {getattr(each, "name", None) for each in made.written}
    tools, inner = [], dict[str, Graph]()
    for tool in sorted(agents.tools_of(graph), key=lambda tool: tool.name in brought):
        inner |= (called := dict(_called_graphs(tool)))
        part = AgentPart(tool.name, *definition(tool), calls=tuple(called))
        part.is_added, part.asks = tool.name in brought, tool.name in asked
        tools.append(part)
    vendors = (each for each in made.written if isinstance(each, dict))
    tools += [AgentPart(str(each.get("name") or each.get("type"))) for each in vendors]
    middleware = [describe_middleware(each, made.written) for each in made.middleware]
    middleware += [AgentPart(node, *definition(x), node=node) for node, x in made.hooks.items()]
    written = {name for each in tools if not each.is_added for name in each.calls}
    written |= {each.get("name") for each in made.subagents}
    subagents = [AgentPart(name, is_added=name not in written) for name in inner]
    name, model = graph.get_name(), agents.model_name(made.model)
    name, prompt = "" if name == _UNNAMED else name, _prompt(made.prompt)
    return AgentInfo(made.maker, name, model, prompt, middleware, tools, subagents), inner


def subagent_name(tool: Any, graph: Graph) -> str:
    """The name that `describe_agent` gives a graph that this tool runs."""
    called = dict(_called_graphs(tool))
    if (own := graph.get_name()) in called:
        return own
    names = [name for name, each in called.items() if each is graph]
    names += [name for name, each in called.items() if each.nodes == graph.nodes]  # It is a copy.
    if names:
        return names[0]
    return (_variable(graph) or tool.name) if own == _UNNAMED else own


def _variable(graph: Graph) -> str:
    """What the user's code that now runs the graph calls it, which is its name in the picture."""
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    frame = next((each for each in frames if is_users(each.f_code.co_filename)), None)
    if frame is None:
        return ""
    fields = getattr(frame.f_locals.get("self"), "__dict__", {})
    tables = (frame.f_locals, fields, frame.f_globals)
    return next((name for x in tables for name, value in list(x.items()) if value is graph), "")


def graphs_of(tool: Any) -> list[Graph]:
    """The graphs that `describe_agent` finds behind a tool."""
    return [graph for _, graph in _called_graphs(tool)]


def definition(runnable: Any) -> tuple[str, int]:
    """The file and line of a node's or a tool's function, if that is the user's code."""
    code = getattr(function_of(runnable), "__code__", None)
    return (
        (code.co_filename, code.co_firstlineno) if code and is_users(code.co_filename) else ("", 0)
    )


def function_of(runnable: Any) -> Any:
    held = (getattr(runnable, name, None) for name in ("func", "afunc", "coroutine", "_run"))
    function: Any = next(filter(None, held), runnable if inspect.isfunction(runnable) else None)
    return inspect.unwrap(getattr(function, "func", function))


def is_own_hook(hook: Any) -> bool:
    """A decorator such as `before_model` puts the user's function inside one of LangChain's."""
    cells = getattr(hook, "__closure__", None) or ()
    inner = [cell.cell_contents for cell in cells if inspect.isfunction(cell.cell_contents)]
    return any(definition(each)[0] for each in (getattr(hook, "__func__", hook), *inner))


def describe_middleware(middleware: Any, written: Sequence[Any] = ()) -> AgentPart:
    is_added = all(each is not middleware for each in written)
    kind = type(middleware)
    is_alias = kind.__module__.startswith("deepagents.") and kind.__name__.startswith("_")
    name = middleware.name if is_alias else kind.__name__  # Programs know it by that name.
    own = (x for x in _HOOKS if any(is_own_hook(getattr(kind, a + x, None)) for a in ("", "a")))
    return AgentPart(name, node=middleware.name, is_added=is_added, own_hooks=tuple(own))


def _prompt(prompt: Any) -> str:
    if isinstance(prompt, BaseMessage):
        prompt = message_text(prompt)
    text = prompt if isinstance(prompt, str) else getattr(prompt, "__name__", "")
    return redact(text)[:_LONGEST_PROMPT]


def _called_graphs(tool: Any) -> Iterator[tuple[str, Graph]]:
    """The graphs that a tool's function names, alone or in a table."""
    with contextlib.suppress(TypeError, ValueError):  # It has no function, or an unset variable.
        found = inspect.getclosurevars(function_of(tool))
        for variable, value in {**found.globals, **found.nonlocals}.items():
            if isinstance(value, Pregel):
                yield variable if value.get_name() == _UNNAMED else value.get_name(), value
            elif type(value) is dict:
                yield from ((str(k), x) for k, x in value.items() if isinstance(x, Pregel))

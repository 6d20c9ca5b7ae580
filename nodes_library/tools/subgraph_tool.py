"""Lets the model run one of the project's graphs."""

from __future__ import annotations

import keyword
from collections.abc import Iterable

from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from nodes_library._writing import imported, invoke, update
from nodes_library.nodes.subgraph import GRAPH, graph_summary
from nodes_library.tools._functions import cycle_problems, effect_inside, tool_function
from studio.model.kinds import (
    Action,
    Code,
    Part,
    Problem,
    StateKey,
    Text,
    holds_messages,
    is_context,
    literal,
)

_RESERVED = ("args", "kwargs", "self", "config", "runtime", "callbacks", "run_manager")
"""LangChain leaves parameters of these names out of a tool's schema, or fills them in itself."""


class SubgraphTool(ToolKind):
    id = "subgraph"
    title = "Subgraph"
    icon = "stack"
    description = "Runs a graph. The model fills in its input keys, and is told its output keys."
    fields = (DESCRIPTION, GRAPH, APPROVAL)

    def summary(self, part: Part) -> str:
        return graph_summary(part)

    def has_effect(self, part: Part) -> bool:
        return effect_inside(part)

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        yield from cycle_problems(part, "graph")
        inputs = _passed(part, "input")
        if not _passed(part, "output") or not inputs:
            message = Text(
                "The tool “{name}” does not know what to give the graph “{graph}” and what to "
                "take from it. Mark its input and output keys.",
                name=part.name,
                graph=part["graph"],
            )
            yield part.problem("missing-setting", message, field="graph")
        for name in (key.name for key in inputs):
            is_plain = name.isascii() and name.isidentifier() and not name.startswith("_")
            if not is_plain or keyword.iskeyword(name) or name in _RESERVED:
                message = Text(
                    "The tool “{name}” cannot have an argument called “{key}”. Rename that key.",
                    name=part.name,
                    key=name,
                )
                yield part.problem("bad-name", message, field="graph")

    def write(self, part: Part, code: Code) -> Action:
        inner, inputs = code.subgraph(part["graph"]), _passed(part, "input")
        code.add(f"{inner.expression}.name = {literal(part['graph'])}")
        given = update({key.name: _given(key, code) for key in inputs})
        body = [
            f"result = {invoke(inner.expression, given, inner.is_async)} or {{}}",
            f"return {_told(_passed(part, 'output'), code)}",
        ]
        about = part.project.graphs[part["graph"]].options.get("description") or part.name
        parameters = (_parameter(part, key, code) for key in inputs)
        return tool_function(part, code, str(about), parameters, body, inner.is_async)


def _passed(part: Part, side: str) -> list[StateKey]:
    """The keys that are marked for a side. With none, a conversation goes in and comes out."""
    keys = [key for key in part.project.graphs[part["graph"]].state.values() if not is_context(key)]
    marked = [key for key in keys if key.settings.get(side) is True]
    return marked or [key for key in keys if holds_messages(key)][:1]


def _parameter(part: Part, key: StateKey, code: Code) -> str:
    annotation, about = "str", key.description or "What to ask, as one message."
    if not holds_messages(key):
        annotation, about = code.annotation(key.name, part["graph"]), key.description
    if about:
        annotation = f"{imported(code, 'typing', 'Annotated')}[{annotation}, {literal(about)}]"
    return f"{key.name}: {annotation}"


def _given(key: StateKey, code: Code) -> str:
    if holds_messages(key):
        return f"[{imported(code, 'langchain_core.messages', 'HumanMessage')}({key.name})]"
    return key.name


def _told(outputs: list[StateKey], code: Code) -> str:
    """One text as it is, and anything else as JSON. Of a conversation, only the last message."""
    values = {key.name: f"result.get({literal(key.name)})" for key in outputs}
    for name in (key.name for key in outputs if holds_messages(key)):
        values[name] = f'result[{literal(name)}][-1].text if {values[name]} else ""'
    first, *more = outputs
    if not more and holds_messages(first):
        return values[first.name]
    if not more and first.type == "str":
        return f'{values[first.name]} or ""'
    to_json = imported(code, "pydantic_core", "to_json")
    return f"{to_json}({update(values)}, fallback=str).decode()"

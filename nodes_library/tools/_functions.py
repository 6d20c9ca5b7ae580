"""What the tools that do the work of a node have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nodes_library._writing import imported
from studio.model.kinds import (
    Action,
    Code,
    Part,
    Problem,
    Text,
    docstring,
    holds_parts,
    identifier,
    is_context,
    literal,
    parts_inside,
)


def tool_function(
    part: Part,
    code: Code,
    about: str,
    parameters: Iterable[str],
    body: Iterable[str],
    is_async: bool = False,
) -> Action:
    """Write a `@tool` that gives text. `about` describes it if its form does not."""
    name = code.name(identifier(part.name, "tool"))
    lines = [
        f"@{imported(code, 'langchain_core.tools', 'tool')}({literal(part.name)})",
        f"{'async ' if is_async else ''}def {name}({', '.join(parameters)}) -> str:",
        *(f"    {line}" for line in (docstring(part["description"].strip() or about), *body)),
    ]
    code.add("\n".join(lines))
    return Action(name, is_async, is_function=False)


def context_problems(part: Part) -> Iterator[Problem]:
    """An agent has a state of its own, so only the run's context reaches every tool."""
    for holder, field, (_, key) in part.references("key"):
        if not is_context(part.keys[key]):
            message = Text(
                "The tool “{name}” cannot see the state key “{key}”. "
                "Make that a context key, or leave it out.",
                name=part.name,
                key=key,
            )
            yield holder.problem("not-context", message, field=field.key)


def cycle_problems(part: Part, field: str) -> Iterator[Problem]:
    if any(each.record.id == part.record.id for each in parts_inside(part)):
        message = Text(
            "The tool “{name}” can be called from inside itself. "
            "Take it out of the tools that are offered there.",
            name=part.name,
        )
        yield part.problem("recursive-tool", message, field=field)


def effect_inside(part: Part) -> bool:
    """Parts that hold others are not asked, as they would go round a cycle for ever."""
    return any(each.has_effect() for each in parts_inside(part) if not holds_parts(each))

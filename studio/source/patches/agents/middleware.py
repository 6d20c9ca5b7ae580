"""Middleware as a form: a new one from the Agent node's own forms, and the values of any call."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from studio.core.errors import ErrorCode, StudioError
from studio.model.fields import Control, Field, shown
from studio.model.kinds import Action, Code, Kinds, NodeKind, Part
from studio.model.project import Project
from studio.model.records import Node, Settings
from studio.model.syntax import parse_expression
from studio.source.patches.agents import lists
from studio.source.patches.agents.agent import Agent
from studio.source.patches.agents.origins import origin
from studio.source.reader.naming import text_of
from studio.source.reader.values import ExternalResult, resolved
from studio.source.text import Place

_KEY = "middleware"
_LEFT_OUT = "__left_out__"
_OWN_MODEL = "__own_model__"
_CONTROLS = {bool: Control.FLAG, int: Control.INTEGER, float: Control.NUMBER, str: Control.TEXT}
_TOLD_APART_BY = {"PIIMiddleware": (0, "pii_type"), "ToolCallLimitMiddleware": (None, "tool_name")}
_WHOLE = ("limit", "max_", "tokens", "messages", "keep", "trigger")


def form_fields(kinds: Kinds) -> tuple[Field, ...]:
    """The Agent node's form for one middleware, without what only a drawn project has.

    The first field chooses the sort. Approval is not one of them, as each tool has its own switch.
    """
    sort, *others = next(x.columns for x in _agent_kind(kinds).fields if x.key == _KEY)
    sort = replace(sort, choices=tuple(x for x in sort.choices if x[0] != "approval"))
    named = (Control.MODEL, Control.TOOL)
    kept = (x for x in others if x.control not in (Control.TOOLS, Control.STATE_KEY))
    return (sort, *(replace(x, control=Control.TEXT) if x.control in named else x for x in kept))


def written_form(agent: Agent, kinds: Kinds, values: Settings) -> str:
    """The expression that the Agent node would write for a filled form."""
    fields = shown(form_fields(kinds), values)
    if missing := next((x for x in fields if x.required and not x.value(values)), None):
        raise StudioError(ErrorCode.FORM, "Fill in “{field}”.", field=missing.label)
    if own := next((x for x in fields if x.control is Control.EXPRESSION), None):
        return str(values[own.key])
    kind, project = _agent_kind(kinds), Project()
    node = Node("agent", kind.id, settings={"model": _OWN_MODEL, _KEY: [values]})
    part = Part(project, kinds, project.root, node)
    if problem := next((x for x in kind.problems(part) if x.code == "bad-value"), None):
        raise StudioError(ErrorCode.FORM, problem.message)
    (text,) = kind.write_middleware(part, cast(Code, _PlainCode(agent)))
    return _respelled(agent, parse_expression(text))


@dataclass(frozen=True)
class _PlainCode:
    """As much of `Code` as middleware needs. The user's file gets none of our helpers."""

    agent: Agent

    def helper(self, source: str, name: str) -> str:
        return name if "\n" not in source.strip() else _LEFT_OUT

    def without_keys(self) -> str:
        return _LEFT_OUT

    def resource(self, section: str, name: str) -> Action:
        return Action(name if name == _OWN_MODEL else repr(name))


def _respelled(agent: Agent, node: ast.expr) -> str:
    """The expression in the file's own quotes, with the agent's own model."""

    def joined(nodes: list[ast.expr]) -> list[str]:
        return [_respelled(agent, each) for each in nodes]

    match node:
        case ast.Name(name) if name == _OWN_MODEL:
            model = agent.given("model")
            if model is None or model.place is None:
                raise StudioError(ErrorCode.FORM, "Name the model that it should use.")
            return model.place.text
        case ast.Constant(str(text)):
            return agent.literal(text)
        case ast.Tuple(items):
            return f"({', '.join(joined(items))})"
        case ast.Call(function, listed, keywords):
            # A drawn agent's thread lasts for one run, and this one's for a whole conversation.
            named = [
                f"{'run_limit' if x.arg == 'thread_limit' else x.arg}={_respelled(agent, x.value)}"
                for x in keywords
                if _LEFT_OUT not in ast.unparse(x.value)
            ]
            return f"{ast.unparse(function)}({', '.join([*joined(listed), *named])})"
    return ast.unparse(node)


def _agent_kind(kinds: Kinds) -> NodeKind:
    return next(x for x in kinds.nodes.values() if any(field.key == _KEY for field in x.fields))


def call_of(agent: Agent, index: int) -> Place:
    """Where a middleware is made, which may be before the list that names it."""
    place = lists.place_of(agent, _KEY, index)
    if isinstance(place.node, ast.Call):
        return place
    made = origin(agent.reading, lists.entries(agent, _KEY)[index].item)
    return made if made and isinstance(made.node, ast.Call) else place


def plain_arguments(call: Place) -> Iterator[tuple[Field, Place]]:
    """A field for each keyword that is given a number, a flag or a short text."""
    for keyword in call.node.keywords if isinstance(call.node, ast.Call) else ():
        match keyword.value:
            case ast.Tuple([ast.Constant(str(unit)), ast.Constant() as value]):
                label = f"{keyword.arg} ({unit})"
            case ast.Constant() as value:
                label = str(keyword.arg)
            case _:
                continue
        if keyword.arg and (control := _CONTROLS.get(type(value.value))):
            if control is Control.INTEGER and not any(word in label for word in _WHOLE):
                control = Control.NUMBER
            if "\n" not in str(value.value):
                yield Field(keyword.arg, label, control), call.at(value)


def identities(agent: Agent) -> list[tuple[str, str | None]]:
    """LangChain refuses an agent that has two middleware of one name."""
    found = []
    for entry in lists.entries(agent, _KEY):
        call, by = resolved(entry.item.value), _TOLD_APART_BY.get(entry.part.name)
        given = call.arguments.get(*by) if by and isinstance(call, ExternalResult) else None
        found.append((entry.part.name, text_of(given)))
    return found

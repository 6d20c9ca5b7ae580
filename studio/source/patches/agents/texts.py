"""Finds the strings that spell an agent's prompt and its model's name."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from studio.model.analysis.trees import called
from studio.source.patches.agents.agent import Agent
from studio.source.patches.agents.origins import origin, part_of
from studio.source.patches.agents.strings import StringLiteral
from studio.source.reader.agent_parts.texts import MODEL_NAMES
from studio.source.reader.values import ExternalResult, PlacedValue, resolved
from studio.source.text import Place

_DEPTH = 12
_KEEPS_TEXT = ("strip", "lstrip", "rstrip")
_KEEPS_MODEL = ("bind", "bind_tools", "with_config", "with_retry", "with_fallbacks")
_WRAPS_TEXT = ("dedent", "cleandoc", "SystemMessage")
_READS_ENVIRONMENT = re.compile(r"(os\.)?(getenv|environ\.get)")


@dataclass(frozen=True)
class WrittenText:
    literal: StringLiteral
    variable: str = ""
    """The environment variable that takes its place when it is set."""

    @property
    def name(self) -> str:
        """The constant that holds it, if one does."""
        match self.literal.place.parent:
            case ast.Assign([ast.Name(name), *_]) | ast.AnnAssign(ast.Name(name)):
                return name
        return ""


def written_texts(agent: Agent, field: str) -> list[WrittenText]:
    """A prompt may be put together from several. There are none if only a run can tell."""
    item = agent.given(field)
    found = list(dict.fromkeys(_texts(agent, item, field == "model", 0))) if item else []
    found = [each for each in found if each.literal.is_exact]
    # What only parts the pieces, such as a blank line, gets no field.
    return [
        x for x in found if len(found) == 1 or x.name or not re.fullmatch(r"\W+", x.literal.text)
    ]


def text_sharers(agent: Agent, field: str) -> list[Place]:
    places = (each.literal.place for each in written_texts(agent, field))
    return list(dict.fromkeys(x for place in places for x in agent.sharers(field, place)))


def _texts(agent: Agent, item: PlacedValue, is_model: bool, depth: int) -> Iterator[WrittenText]:
    if depth > _DEPTH or (place := origin(agent.reading, item)) is None:
        return

    def inside(node: ast.AST) -> Iterator[WrittenText]:
        return _texts(agent, _argument(item, place, node), is_model, depth + 1)

    match node := place.node:
        case ast.Constant(str()) | ast.JoinedStr():
            yield WrittenText(StringLiteral(place))
        case ast.BinOp(left, ast.Add(), right) if not is_model:
            yield from (*inside(left), *inside(right))
        case ast.BoolOp(ast.Or(), [ast.Call(function, [name]), default]):
            if _READS_ENVIRONMENT.fullmatch(ast.unparse(function)):
                yield from (replace(x, variable=_variable(name)) for x in inside(default))
        case ast.Call(function, [name, *rest], keywords) if _READS_ENVIRONMENT.fullmatch(
            ast.unparse(function)
        ):
            for default in (*rest, *(keyword.value for keyword in keywords)):
                yield from (replace(x, variable=_variable(name)) for x in inside(default))
        case ast.Call(ast.Attribute(template, "format"), _, keywords):
            keys = tuple(keyword.arg for keyword in keywords if keyword.arg)
            for each in inside(template):
                if each.literal.format_keys is None:
                    yield replace(each, literal=replace(each.literal, format_keys=keys))
        case ast.Call(ast.Attribute(owner, method)) if method in _KEEPS_TEXT + _KEEPS_MODEL:
            yield from inside(owner)
        case ast.Call(_, listed, keywords):
            is_client = is_model and re.search("chat|model|llm", called(node), re.IGNORECASE)
            if is_client or called(node) in _WRAPS_TEXT:
                names = MODEL_NAMES if is_model else ("content",)
                named = [x.value for name in names for x in keywords if x.arg == name]
                for first in (*named, *listed)[:1]:
                    yield from inside(first)


def _argument(item: PlacedValue, place: Place, node: ast.AST) -> PlacedValue:
    """The reader knows the arguments of a library's call, even those that a function passes on."""
    call = resolved(item.value)
    given = call.arguments.all() if isinstance(call, ExternalResult) else []
    return next((x for x in given if x.place and x.place.node is node), part_of(place, node))


def _variable(name: ast.expr) -> str:
    return ast.unparse(name).strip("'\"")

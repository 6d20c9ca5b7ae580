"""What the inspector shows of a hand-written agent, and how much of it can be patched."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from studio.model.fields import Field
from studio.source.code import function_text
from studio.source.patches.agents import lists, middleware, tools
from studio.source.patches.agents.agent import INHERITED, Agent
from studio.source.patches.agents.texts import WrittenText, text_sharers, written_texts
from studio.source.patches.applying import followed
from studio.source.reader.reading import Reading
from studio.source.text import Place


@dataclass(frozen=True)
class TextOutline:
    pieces: list[WrittenText]
    argument: Place | None
    """With no pieces, it is what only a run can tell. Without it too, the agent has none yet."""
    sharers: list[Place]


@dataclass(frozen=True)
class ItemOutline:
    name: str
    place: Place | None
    is_listed: bool
    """Whether a list spells it, so that it can be removed."""
    can_move_up: bool
    code: str
    """A tool's function, or the expression that makes a middleware."""
    detail: str = ""
    is_named: bool = True
    """If not, only a run can tell its name, and `name` is its code."""
    values: tuple[tuple[Field, object], ...] = ()


@dataclass(frozen=True)
class Outline:
    calls: list[Place]
    """The call that is patched, and any that make the agent when the program goes another way."""
    texts: dict[str, TextOutline]
    lists: dict[str, list[ItemOutline]]
    """The tools and, if the agent takes any, the middleware."""
    heirs: dict[str, list[str]]
    """By field, the sub-agents that have none of their own, and so take this agent's."""
    approved: set[str]
    """The tools whose calls a person approves."""


def outline(reading: Reading, graph: str) -> Outline:
    agent = Agent(reading, graph)
    with followed():
        listed = {"tools": list(_tools(agent))}
        if agent.takes_middleware:
            listed["middleware"] = list(_middleware(agent))
        texts = {field: _text(agent, field) for field in ("model", "prompt")}
        calls = dict.fromkeys([agent.place, *(x.place for x in agent.code.other_calls)])
        heirs = {field: _heirs(agent, field) for field in INHERITED}
        return Outline(list(calls), texts, listed, heirs, tools.approved(agent))


def _text(agent: Agent, field: str) -> TextOutline:
    pieces, item = written_texts(agent, field), agent.given(field)
    argument = (item.place or agent.place) if item else None
    return TextOutline(pieces, argument, text_sharers(agent, field))


def _heirs(agent: Agent, field: str) -> list[str]:
    others = (Agent(agent.reading, graph) for graph in agent.reading.prebuilt.agents)
    return [x.code.info.name for x in others if x.parent == agent and x.inherits(field)]


def _entries(agent: Agent, field: str) -> Iterator[tuple[lists.Entry, bool]]:
    above = None
    for entry in lists.entries(agent, field):
        place = entry.place
        yield entry, bool(place and above and above.parent is place.parent)
        above = place


def _tools(agent: Agent) -> Iterator[ItemOutline]:
    for entry, can_move in _entries(agent, "tools"):
        name, function = entry.part.name, tools.function_place(entry)
        code = function_text(function) if function else ""
        place = function or entry.item.place
        yield ItemOutline(
            name, place, bool(entry.place), can_move, code, is_named=entry.part.is_sure
        )


def _middleware(agent: Agent) -> Iterator[ItemOutline]:
    for index, (entry, can_move) in enumerate(_entries(agent, "middleware")):
        call = middleware.call_of(agent, index) if entry.place else None
        given = middleware.plain_arguments(call) if call else ()
        yield ItemOutline(
            entry.part.name,
            call or entry.item.place,
            bool(call),
            can_move,
            call.text.replace("\r\n", "\n") if call else "",
            entry.part.detail,
            values=tuple((field, ast.literal_eval(place.node)) for field, place in given),
        )

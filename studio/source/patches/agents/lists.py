"""Adds to, takes from and reorders an agent's tools or middleware, wherever the list is written."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.protocol.graphs import AgentPart
from studio.source.patches.agents.agent import Agent
from studio.source.patches.agents.names import imports_for
from studio.source.patches.agents.origins import definition, origin
from studio.source.patches.splices import (
    Patch,
    Splice,
    add_element,
    refusal,
    remove_element,
    remove_statement,
    swap,
)
from studio.source.reader.agent_parts.names import middleware_part, tool_part
from studio.source.reader.agent_parts.texts import written
from studio.source.reader.values import (
    UNKNOWN,
    Collection,
    Const,
    PlacedValue,
    StaticValue,
    Template,
    made_by,
    options,
    resolved,
)
from studio.source.text import Place

_IN_CODE = Text("This is not written as a list that can be changed.")


@dataclass(frozen=True)
class Entry:
    item: PlacedValue
    part: AgentPart

    @property
    def place(self) -> Place | None:
        """Where a list, or a call of `append`, spells it."""
        place = self.item.place
        match place and place.parent:
            case ast.List() | ast.Tuple() | ast.Call(ast.Attribute(_, "append")):
                return place
        return None


def entries(agent: Agent, field: str) -> list[Entry]:
    """All that the list may hold, in order."""
    item, read = _unwrapped(agent, field), tool_part if field == "tools" else middleware_part
    held: dict[StaticValue, PlacedValue] = {}
    for listed in options(item.value) if item else ():
        for each, _ in listed.in_order() if isinstance(listed, Collection) else ():
            # What cannot be read is one value, wherever it stands.
            value = resolved(each.value)
            held.setdefault(StaticValue() if value is UNKNOWN else value, each)
    parts = ((x, read(x.value)) for x in held.values())
    return [
        Entry(each, part or AgentPart(written(each), is_sure=False))
        for each, part in parts
        if part or each.place
    ]


def _unwrapped(agent: Agent, field: str) -> PlacedValue | None:
    item = agent.given(field)
    node = item and made_by(item.value, "ToolNode")
    return node.arguments.get(0, "tools") if node else item


def place_of(agent: Agent, field: str, index: int) -> Place:
    listed = entries(agent, field)
    if not 0 <= index < len(listed):
        raise StudioError(ErrorCode.EDIT, "The list has no such item.")
    if place := listed[index].place:
        return place
    item = agent.argument(field)
    raise refusal(_IN_CODE, [(item and item.place) or agent.place])


def end_of(agent: Agent, field: str) -> Place:
    """Where an addition goes: the agent's own list, or else its argument or its call."""
    item = _unwrapped(agent, field)
    if item is None or item.place is None or agent.inherits(field):
        return agent.place
    display = origin(agent.reading, item)
    if display and isinstance(display.node, ast.List):
        places = (entry.item.place for entry in entries(agent, field))
        is_last = not any(x and x.file is display.file and x.start > display.end for x in places)
        if display == item.place or (is_last and not agent.sharers(field, display)):
            return display
    return item.place


def add(agent: Agent, field: str, text: str, home: Place | None = None) -> Patch:
    """A list that others use too is left alone: the agent gets `[*SHARED, new]`."""
    item, end = agent.given(field), end_of(agent, field)
    if item is None:
        return agent.set_argument(field, f"[{text}]", home)
    if end == agent.place or any(isinstance(x, Const | Template) for x in options(item.value)):
        raise refusal(_IN_CODE, [end])
    imports = imports_for(agent.reading, text, end, home)
    if isinstance(end.node, ast.List | ast.Tuple):
        return [*add_element(end, text), *imports]
    is_loose = isinstance(end.node, ast.IfExp | ast.BoolOp | ast.NamedExpr)
    return [
        swap(end, f"[*({end.text}), {text}]" if is_loose else f"[*{end.text}, {text}]"),
        *imports,
    ]


def remove(place: Place) -> Patch:
    if isinstance(place.parent, ast.Call):
        return [remove_statement(next(place.statements()))]
    return remove_element(place)


def exchange(one: Place, other: Place) -> Patch:
    """Swaps two items. A comment at the end of an item's own line goes with it."""
    if one.parent is not other.parent:
        raise refusal(Text("These two are written in different lists."), [one, other])
    ends = [_line_end(one), _line_end(other)]
    a, b = ends if all(ends) else (one.end, other.end)
    return [
        Splice(one, one.start, a, other.file.between(other.start, b)),
        Splice(other, other.start, b, one.file.between(one.start, a)),
    ]


def copy_into_call(agent: Agent, field: str, wanted: list[Place]) -> Patch:
    """One step towards a call that spells `wanted` itself: a name gives way to its value."""
    item = agent.given(field)
    if item is None or item.place is None:
        return []
    if agent.inherits(field):
        return agent.set_argument(field, _moved(item.place, _inner_indent(agent.place)), item.place)
    if not agent.place.holds(item.place):
        return []
    for name, value in _variables(agent, item.place):
        if _leads_to(agent, value, wanted, 0):
            target, text = name, _moved(value, name.indent)
            if isinstance(name.parent, ast.Starred) and getattr(value.node, "elts", None):
                target = name.at(name.parent)
                text = ", ".join(value.at(each).text for each in value.node.elts)
            elif _needs_brackets(name, value):
                text = f"({text})"
            imports = imports_for(agent.reading, value.text, name, value)
            return [swap(target, text), *imports]
    return []


def _moved(value: Place, indent: str) -> str:
    """Its text for a line with another indent. The lines of a string stay as they are."""
    strings = (x for x in ast.walk(value.node) if isinstance(x, ast.Constant | ast.JoinedStr))
    if any(each.lineno != each.end_lineno for each in strings):
        return value.text
    return value.text.replace(f"\n{value.indent}", f"\n{indent}")


def _inner_indent(call: Place) -> str:
    """The indent of a call's or a dict's last entry."""
    entries = (x for x in ast.iter_child_nodes(call.node) if hasattr(x, "lineno"))
    return max(map(call.at, entries), key=lambda entry: entry.start, default=call).indent


def _needs_brackets(name: Place, value: Place) -> bool:
    if isinstance(value.node, ast.Tuple):
        return not value.text.startswith("(")
    is_operand = isinstance(name.parent, ast.Attribute | ast.BinOp | ast.Starred)
    return is_operand and isinstance(value.node, ast.BinOp | ast.BoolOp | ast.IfExp)


def _variables(agent: Agent, place: Place) -> list[tuple[Place, Place]]:
    names = map(place.at, ast.walk(place.node))
    found = ((name, definition(agent.reading, name)) for name in names)
    return [(name, value) for name, value in found if value]


def _leads_to(agent: Agent, value: Place, wanted: list[Place], depth: int) -> bool:
    if any(map(value.holds, wanted)):
        return True
    inner = _variables(agent, value) if depth < 4 else []
    return any(_leads_to(agent, each, wanted, depth + 1) for _, each in inner)


def _line_end(place: Place) -> int:
    rest = place.file.between(place.end, place.file.starts[place.end_line]).rstrip("\r\n")
    return place.end + len(rest.encode()) if re.fullmatch(r",\s*(#.*)?", rest) else 0

"""What a list of tools, middleware or agents holds, and how sure that is."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from studio.protocol.graphs import AgentPart
from studio.source.reader.data.changes import is_changed, is_changed_elsewhere
from studio.source.reader.externals import TEAMS
from studio.source.reader.operators import doubt_of
from studio.source.reader.scope import Reader
from studio.source.reader.values import (
    Collection,
    Compiled,
    Const,
    PlacedValue,
    ServerTools,
    StaticValue,
    either,
    made_by,
    options,
)


@dataclass
class Parts:
    found: list[tuple[AgentPart, StaticValue]]
    """Each part with the value that it was read from, in order. That may be one of several."""
    is_whole: bool = True
    """Whether those are all, and all are sure."""
    servers: tuple[str, ...] = ()
    """The MCP servers from which more may come."""


def read_list(
    reader: Reader, item: PlacedValue, part_of: Callable[[StaticValue], AgentPart | None]
) -> Parts:
    """`part_of` names an item, or gives `None` if only a run can."""

    def one(value: StaticValue) -> Parts:
        part = part_of(value)
        return Parts([(part, value)], part.is_sure) if part else Parts([], False)

    def whole(value: StaticValue) -> Parts:
        if node := made_by(value, "ToolNode"):
            return read_list(reader, node.arguments.possible(0, "tools"), part_of)
        parts = Parts([], _is_final(reader, value))
        if not isinstance(value, Collection):
            return parts
        for each, is_sure in value.in_order():
            possible = [one(x) for x in options(each.value)]
            read = one_of(possible if is_sure else [*possible, Parts([])])
            parts.found += [(replace(x, doubt=doubt_of(value, each)), y) for x, y in read.found]
            parts.servers += (each.value.server,) if isinstance(each.value, ServerTools) else ()
            parts.is_whole &= read.is_whole
        return parts

    return one_of([whole(value) for value in options(item.value)])


def one_of(ways: list[Parts]) -> Parts:
    """Joins what several ways through the code give. Only what all of them have stays sure."""
    tables = [dict(_numbered(way)) for way in ways]
    order: list[tuple[str, int]] = []
    for table in tables:
        index = 0
        for key in table:
            if key not in order:
                order.insert(index, key)
            index = order.index(key) + 1
    found = []
    for key in order:
        rows = [table[key] for table in tables if key in table]
        part, value = rows[0][0], any_of(value for _, value in rows)
        is_sure = all(key in table and table[key][0].is_sure for table in tables)
        found.append((replace(part, is_sure=is_sure, doubt="" if is_sure else part.doubt), value))
    is_whole = all(way.is_whole for way in ways) and all(x.is_sure for x, _ in found)
    return Parts(found, is_whole, tuple(dict.fromkeys(x for way in ways for x in way.servers)))


def any_of(values: Iterable[StaticValue]) -> StaticValue:
    """What one name stands for. A graph or a team that is made twice by one line counts once."""
    found: dict[object, StaticValue] = {}
    for value in (x for each in values for x in options(each)):
        made = value.builder if isinstance(value, Compiled) else made_by(value, *TEAMS)
        found.setdefault(made.place if made else value, value)
    return either(found.values())


def _numbered(parts: Parts) -> Iterator[tuple[tuple[str, int], tuple[AgentPart, StaticValue]]]:
    """One class of middleware may stand in a list several times."""
    seen = Counter[str]()
    for part, value in parts.found:
        seen[part.name] += 1
        yield (part.name, seen[part.name]), (part, value)


def _is_final(reader: Reader, value: StaticValue) -> bool:
    """Whether it is a list or `None` that no code has changed out of the reader's sight."""
    if isinstance(value, Collection) and value.kind is not dict:
        return not is_changed_elsewhere(reader, value)
    if not isinstance(value, Const) or value.value is not None:
        return False
    match value.origin and value.origin.parent:
        case ast.Assign([target]) | ast.AnnAssign(target) if value.origin:
            return not is_changed(reader, value.origin.at(target))
    return True

"""Lists what a graph would have if one of the conditions that built it went the other way.

The reader decides a condition where it can, as from a constant or a default argument. Such a
condition may lie far from the builder, so the program is read again with each one turned round.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from studio.core.errors import ErrorCode, suppressed
from studio.core.text import Text, listed
from studio.model.kinds import Problem
from studio.source.reader.reading import Reading, read_program
from studio.source.reader.scope import Condition
from studio.source.text import Place

_MOST_READINGS = 48
_MOST_SHOWN = 6


def hidden_variants(reading: Reading) -> Iterator[Problem]:
    waiting = deque(_turns(reading, {}, set()) if reading.graph_codes else ())
    if not waiting:
        return
    drawn, tried = _parts(reading), set(reading.reader.decided)
    for _ in range(max(4, _MOST_READINGS // (1 + len(reading.reader.log) // 100))):
        if not waiting:
            return
        place, turned, only_nodes = waiting.popleft()
        with suppressed(ErrorCode.DOCUMENT):
            variant = read_program(reading.target, reading.texts, turned)
            new = [
                text
                for key, text in _parts(variant).items()
                if key not in drawn and (key[0] == "node" or not only_nodes)
                if key[0] != "function" or ("node", key[1]) in drawn
            ]
            if new:
                yield _problem(place, new)
            waiting += _turns(variant, turned, tried)
            tried |= variant.reader.decided.keys()
    if waiting:
        message = Text(
            "This and {count} more conditions were followed only the way that they go here, "
            "so the graph may have other variants.",
            count=len(waiting) - 1,
        )
        yield Problem("other-variant", "warning", message, span=waiting[0][0].span)


def _turns(
    reading: Reading, turned: dict[Condition, bool], tried: set[Condition]
) -> list[tuple[Place, dict[Condition, bool], bool]]:
    """The readings to try next, beginning with the conditions in the builder's own files.

    A condition that went both ways, as in a loop, tells cases apart. To force it makes edges that
    no run has, so only the nodes that it left out count.
    """
    turns = [
        (place, {**turned, condition: not way}, len(ways) > 1)
        for condition, (place, ways) in reading.reader.decided.items()
        if condition not in tried
        for way in sorted(ways)
    ]
    return sorted(turns, key=lambda turn: turn[0].file not in reading.wiring_files)


def _parts(reading: Reading) -> dict[tuple[object, ...], str]:
    """How a message names each node, edge and locked statement, under a key for comparing."""
    parts: dict[tuple[object, ...], str] = {}
    for graph_code in reading.graph_codes.values():
        for name, code in graph_code.nodes.items():
            parts["node", name] = Text("the node “{node}”", node=name)
            if function := code.outcomes.function:
                parts["function", name, function.place.where] = Text(
                    "`{function}` as “{node}”", function=function.name, node=name
                )
        for edge in graph_code.graph.edges:
            parts["edge", edge.sources, edge.target] = f"{' + '.join(edge.sources)} → {edge.target}"
        for call in graph_code.gaps:
            where = call.place.where
            parts["gap", where] = Text("what the statement at {where} adds", where=where)
    return parts


def _problem(place: Place, parts: list[str]) -> Problem:
    shown = listed([*parts[:_MOST_SHOWN], "…" * (len(parts) > _MOST_SHOWN)])
    message = Text(
        "With another value of `{condition}`, the graph has what is not drawn here: {parts}.",
        condition=" ".join(place.text.split()),
        parts=shown,
    )
    return Problem("other-variant", "warning", message, span=place.span)

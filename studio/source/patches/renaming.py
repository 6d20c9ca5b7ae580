"""Renames a node wherever the program names it, or says which lines prevent that."""

from __future__ import annotations

import ast

from studio.core.text import Text
from studio.source.patches.calls import isolate_call, serves_other_graphs
from studio.source.patches.mentions import (
    computed_targets,
    leads_to_node,
    loose_strings,
    picks_from_a_run,
    place_of,
)
from studio.source.patches.name_flow import other_uses
from studio.source.patches.routes import Routes
from studio.source.patches.splices import Patch, Splice, refusal, swap
from studio.source.patches.style import Style, quoted
from studio.source.patches.variables import is_shared
from studio.source.reader.graph_code import GraphCode, name_in
from studio.source.reader.outcomes import Outcomes
from studio.source.reader.reading import Reading
from studio.source.reader.values import Collection, Const, resolved


def rename(reading: Reading, graph_code: GraphCode, old: str, new: str) -> Patch:
    """The rename, or a step that has to come before it."""
    code = graph_code.nodes[old]
    unnamed = code.name is None and code.call.method == "add_node"
    if unnamed and (first := isolate_call(reading, graph_code, code.call)):
        return first
    names = list(graph_code.mentions.get(old, []))
    wired = {name.origin for name in names}
    is_new = (graph_code.graph.name, old) in reading.added
    blockers = [] if is_new else list(computed_targets(graph_code))
    everyone = [part.outcomes for part in graph_code.parts]
    for router in graph_code.graph.routers:
        if router.id not in graph_code.routers:
            continue
        routes = Routes(reading, graph_code, router)
        outcomes, given = routes.outcomes, routes.code.path_map
        table = resolved(given.value) if given else None
        leads_there = old in routes.entries().values()
        spelled = _spelled(outcomes, old, send=True)
        if isinstance(table, Collection) and table.kind is dict:
            keys = (resolved(item.key.value) for item in table.items if item.key)
            if outcomes.unknown and any(isinstance(x, Const) and x.origin in wired for x in keys):
                # What it returns, such as a model's answer, would not follow the key.
                blockers.append(place_of(outcomes, routes.code.call.place))
        else:
            by_key = leads_there and not spelled and not router.unknown_targets
            spelled += _spelled(outcomes, old, send=False)
            if by_key and not _can_follow(reading, outcomes, spelled, everyone):
                return routes.write_map(routes.entries(), as_dict=True)
        if outcomes.unknown_sends and leads_there:
            blockers.append(place_of(outcomes, routes.code.call.place))
        names += spelled
    for name, node in graph_code.nodes.items():
        outcomes = node.outcomes
        spelled = _spelled(outcomes, old, send=True) + _spelled(outcomes, old, send=False)
        jumps = (
            x for x in graph_code.graph.edges_from(name) if x.kind != "normal" and not x.router
        )
        computed = outcomes.unknown and any(edge.target == old for edge in jumps)
        if computed or (spelled and is_shared(reading, outcomes, everyone)):
            blockers.append(place_of(outcomes, node.call.place))
        names += spelled
    for child in (x for inner in graph_code.inner.values() for x in inner.nodes.values()):
        names += [x.name for x in child.outcomes.returned if x.parent and name_in(x.name) == old]
    origins = list(dict.fromkeys(name.origin for name in names if name.origin))
    blockers += [code.call.place for name in names if not name.origin]
    blockers += other_uses(reading, origins)
    blockers += [place for place in origins if serves_other_graphs(reading, graph_code, place)]
    blockers += [
        place
        for place in loose_strings(reading, {old})
        if place not in origins
        if leads_to_node(reading, graph_code, place) or picks_from_a_run(reading, graph_code, place)
    ]
    if blockers:
        problem = Text(
            "“{name}” cannot be renamed, because these lines may depend on its name:", name=old
        )
        raise refusal(problem, blockers)
    patch = [swap(origin, quoted(new, origin.text)) for origin in origins]
    return patch + ([] if code.name else _name_it(reading, graph_code, old, new))


def _can_follow(
    reading: Reading, outcomes: Outcomes, spelled: list[Const], everyone: list[Outcomes]
) -> bool:
    """Whether a router can be made to return the new name."""
    origins = [name.origin for name in spelled if name.origin]
    if outcomes.unknown or len(origins) < len(spelled) or is_shared(reading, outcomes, everyone):
        return False
    return not other_uses(reading, origins)


def _spelled(outcomes: Outcomes, name: str, send: bool) -> list[Const]:
    hinted = [] if send else [item.value for item in outcomes.hint]
    values = (*outcomes.names(send), *hinted)
    return [value for value in values if isinstance(value, Const) and name_in(value) == name]


def _name_it(reading: Reading, graph_code: GraphCode, old: str, new: str) -> Patch:
    """Gives a name of its own to a node that was named after its function."""
    code = graph_code.nodes[old]
    action = code.action.place
    if action is None or isinstance(action.parent, ast.keyword):
        raise refusal(Text("Give this node a name in the code first."), [code.call.place])
    name = Style(reading, graph_code, action.file).literal(new)
    if code.call.method == "add_sequence":
        return [swap(action, f"({name}, {action.text})")]
    return [Splice(action, action.start, action.start, f"{name}, ")]

"""Mistakes in the shape of a graph."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import networkx as nx

from studio.checks.reachability import Reachability, without_ways_back
from studio.checks.steps import explore, takes_one
from studio.checks.subject import Subject, code_of
from studio.compiler.blockers import entry_problems
from studio.compiler.loops import bodies, loops_of, ways_in
from studio.compiler.state_keys import change_key
from studio.core.text import Text
from studio.model import edits
from studio.model.kinds import START, Control, EdgeKind, Fix, NodeKind, Part, Problem, set_key_type
from studio.model.kinds.editing import error_route
from studio.model.kinds.key_types import as_list
from studio.model.kinds.nesting import parts_inside
from studio.model.kinds.part import is_error_route
from studio.model.project import Project
from studio.model.records import Edge, Node, StateKey


def quoted(names: Iterable[str]) -> str:
    """Names for a message, as in “a”, “b” and “c”. Of more than five, four are shown."""
    *others, last = shown = [f"“{name}”" for name in sorted(names)]
    if len(shown) > 5:
        return Text("{names} and {count} more", names=", ".join(shown[:4]), count=len(shown) - 4)
    return Text("{names} and {last}", names=", ".join(others), last=last) if others else last


def no_entry(subject: Subject) -> Iterator[Problem]:
    if subject.is_hand_written and subject.nodes and not subject.open_ended:
        span = next(iter(subject.nodes.values())).record.span
        yield from (replace(problem, span=span) for problem in entry_problems(subject.graph))


def unreachable(subject: Subject) -> Iterator[Problem]:
    if len(subject.reachable) == 1 or subject.open_ended & subject.reachable:
        return
    for name, part in subject.nodes.items():
        if name not in subject.reachable:
            message = Text(
                "“{name}” never runs, as no path leads to it. Connect it, or remove it.", name=name
            )
            yield part.problem("unreachable", message, severity="warning")


def endless_cycles(subject: Subject) -> Iterator[Problem]:
    graph = subject.graph
    if not (cycles := _cycles(graph.nx)):
        return
    closed = [
        names
        for names in cycles
        if all(set(graph.nx[name]) <= names and _goes_on(subject, name) for name in names)
    ]
    inside = set[str]().union(*closed)
    plain = [names for names in _cycles(subject.always) if not names <= inside]
    for names in (*closed, *plain):
        parts = [subject.nodes[name] for name in names & subject.nodes.keys()]
        if parts and names <= subject.reachable and not any(map(_may_stop, parts)):
            message = Text(
                "The cycle through {names} has no way out. "
                "Make one of its edges a router's route, with another that leaves it.",
                names=quoted(names),
            )
            first = min(parts, key=lambda part: part.record.id)
            yield first.problem("endless-cycle", message, severity="warning")


def unlimited_loops(subject: Subject) -> Iterator[Problem]:
    graph = subject.graph
    loops = loops_of(subject.parts, graph)
    inside = bodies(graph, loops)
    for loop in loops:
        name, body = loop.part.name, inside[loop.part.name]
        # A way back has a limit if it asks a person, or is the round of a loop around this one.
        people = [each for each, part in subject.nodes.items() if _asks(part)]
        rounds = [(x.part.name, x.again) for x in loops if name in inside[x.part.name]]
        arcs = nx.DiGraph(graph.nx.edges())
        arcs.remove_nodes_from([name, *people])
        arcs.remove_edges_from(rounds)
        cycles = _cycles(arcs)
        for source, edge in ways_in(graph, loop, body):
            if any({source, edge.target} <= cycle for cycle in cycles):
                message = Text(
                    "A run can leave the rounds of “{name}” and come back through “{source}”, "
                    "which starts their count again, so that cycle has no limit. "
                    "Put a second Loop on the way back, with a key of its own.",
                    name=name,
                    source=source,
                )
                yield loop.part.problem("unlimited-cycle", message, severity="warning")


def stuck_joins(subject: Subject) -> Iterator[Problem]:
    joins = [edge for edge in subject.graph.edges if edge.kind is EdgeKind.JOIN]
    if not joins or subject.open_ended:
        return
    steps = explore(subject, generous=True)
    for join in joins if steps.complete else ():
        if join.id not in steps.fired and steps.ran.issuperset(join.sources):
            message = Text(
                "“{target}” waits for {names}, but no run takes them all, so it never "
                "runs. Use a separate edge from each.",
                target=join.target,
                names=quoted(join.sources),
            )
            part = subject.part(join)
            problem = part.problem(
                "stuck-join", message, severity="warning", fix=_split(part, join)
            )
            yield replace(problem, node=join.target)


def repeated_runs(subject: Subject) -> Iterator[Problem]:
    for name, late in _late_branches(subject).items():
        message = Text(
            "“{name}” runs twice, because the branch through {names} is longer than "
            "another that leads to it. Join the edges, or have it wait for all branches.",
            name=name,
            names=quoted(late),
        )
        part = subject.nodes[name]
        fix = (
            None if subject.is_hand_written else part.fix(Text("Wait for all branches"), defer=True)
        )
        yield part.problem("runs-twice", message, severity="warning", fix=fix)


def parallel_writes(subject: Subject) -> Iterator[Problem]:
    plain = {name for name, key in subject.keys.items() if not key.reducer}
    together = sorted(map(sorted, _together(subject)))
    sent = {edge.target for edge in subject.graph.edges if edge.kind is EdgeKind.SEND}
    concerned = {name for names in together for name in names} | sent
    writes = {name: _writes(subject, name) & plain for name in concerned & subject.nodes.keys()}
    clashes: dict[str, tuple[list[str], str]] = {}
    for names in together:
        by_key: dict[str, list[str]] = defaultdict(list)
        for name in names:
            for key in writes[name]:
                by_key[key].append(name)
        for key, writers in by_key.items():
            if len(writers) > 1 and key not in clashes:
                clashes[key] = writers, quoted(writers)
    for name in sorted(sent & writes.keys()):
        if not subject.is_hand_written or _sent_in_bulk(subject, name):
            clashes.update(
                {key: ([name], Text("The copies of “{name}”", name=name)) for key in writes[name]}
            )
    for key, (writers, who) in sorted(clashes.items()):
        message = Text(
            "{nodes} write “{key}” in the same step, and it has no reducer, so the run "
            "fails. Make it a list that adds, or write to separate keys.",
            nodes=who,
            key=key,
        )
        record = subject.keys[key]
        fix = None
        if record.type.startswith("list"):
            fix = set_reducer(subject.part(record), "add")
        elif not subject.is_hand_written and all(_can_list(subject.nodes[x], key) for x in writers):
            fix = _collect(subject.part(record), record)
        yield subject.nodes[writers[0]].problem(
            "parallel-write", message, severity="warning", fix=fix
        )


def set_reducer(key: Part, reducer: str) -> Fix:
    return change_key(
        key,
        Text("Give “{key}” the reducer {reducer}", key=key.name, reducer=reducer),
        reducer=reducer,
    )


def _can_list(node: Part, key: str) -> bool:
    """Whether the forms that write a key in this node go on working when it is a list that adds."""
    fields = [
        (holder, field)
        for part in (node, *parts_inside(node))
        for holder, field, (_, name) in part.references("key")
        if name == key and field.access != "read"
    ]
    return bool(fields) and all(
        field.collects or (holder.row and holder.row[0].control is Control.KEY_FIELDS)
        for holder, field in fields
    )


def _collect(part: Part, key: StateKey) -> Fix:
    def change(project: Project) -> None:
        set_key_type(part.live(project), key.name, as_list(key.type), {})
        set_reducer(part, "add").change(project)

    return Fix(Text("Collect “{key}” in a list", key=key.name), change)


def _late_branches(subject: Subject) -> dict[str, set[str]]:
    """For each node where branches meet, those that run beside it and then lead to it."""
    graph, late = subject.graph, defaultdict[str, set[str]](set)
    edges = [edge for edge in graph.edges if not is_error_route(edge)]
    entries = {(edge.target, edge.sources) for edge in edges if edge.kind is not EdgeKind.SEND}
    merges = {
        name
        for name, count in Counter(name for name, _ in entries).items()
        if count > 1 and name in subject.nodes and not subject.nodes[name].settings.get("defer")
    }
    steps = [names for names in _together(subject) if names & merges] if merges else []
    if not steps:
        return {}
    arcs = nx.DiGraph((source, edge.target) for edge in edges for source in edge.sources)
    paths = Reachability(without_ways_back(arcs, START))
    for names in steps:
        meeting = paths.group(names & merges)
        for other in names:
            for name in paths.names(paths.after(other) & meeting):
                if name != other and not paths.after(name) & paths.group([other]):
                    late[name].add(other)
    return {name: late[name] for name in subject.nodes if name in late}


def _together(subject: Subject) -> set[frozenset[str]]:
    if subject.together is None:
        subject.together = explore(subject, generous=False).together if _forks(subject) else set()
    return subject.together


def _forks(subject: Subject) -> bool:
    """Whether anything can start two nodes at once. The routes of one router count as one."""
    edges = subject.graph.edges
    ways = {(name, edge.router or -edge.id) for edge in edges for name in edge.sources}
    return len(ways) > len(dict(ways)) or any(edge.kind is EdgeKind.SEND for edge in edges)


def _writes(subject: Subject, name: str) -> frozenset[str]:
    route = error_route(subject.graph, name)
    saved = subject.part(route).usage().writes if route else frozenset()
    return subject.nodes[name].usage().writes | saved


def _sent_in_bulk(subject: Subject, name: str) -> bool:
    senders = {edge.sources[0] for edge in subject.graph.edges_to(name)}
    parts = (part for sender in senders for part in subject.parts_at(sender))
    return any(re.search(r"\bfor\b", code_of(part)) for part in parts)


def _is_plain(edge: Edge) -> bool:
    return edge.kind is EdgeKind.NORMAL


def _cycles(graph: nx.DiGraph[str]) -> list[set[str]]:
    parts = nx.strongly_connected_components(graph)
    return [names for names in parts if len(names) > 1 or graph.has_edge(*[*names] * 2)]


def _goes_on(subject: Subject, name: str) -> bool:
    """Whether something always runs after a node."""
    edges = subject.graph.edges_from(name)
    if name in subject.open_ended or name not in subject.nodes:
        return False
    kind = subject.nodes[name].kind
    routers = [subject.part(router) for router in subject.graph.routers_from(name)]
    chooses = any(map(takes_one, routers)) and not any(e.kind is EdgeKind.SEND for e in edges)
    return (
        any(map(_is_plain, edges)) or chooses or (isinstance(kind, NodeKind) and kind.always_jumps)
    )


def _may_stop(part: Part) -> bool:
    """Whether a person, an error route or a jump to the parent can end a cycle at this node."""
    node = part.record
    leaves = isinstance(node, Node) and (node.subgraph or node.parent_target)
    fails = any(map(is_error_route, part.graph.edges_from(part.name)))
    return bool(leaves or fails or _asks(part) or re.search(r"\bPARENT\b", code_of(part)))


def _asks(part: Part) -> bool:
    coded = re.search(r"\b(interrupt|input)\(", code_of(part))
    return bool(coded or (part.kind and part.kind.waits_for_person(part)))


def _split(part: Part, join: Edge) -> Fix:
    def change(project: Project) -> None:
        live = part.live(project)
        edits.remove(project, live.graph, [live.record])
        drawn = {e.sources[0] for e in live.graph.edges_to(join.target) if _is_plain(e)}
        for source in (source for source in join.sources if source not in drawn):
            edits.connect(project, live.graph, Edge((source,), join.target))

    return Fix(Text("Use separate edges"), change)

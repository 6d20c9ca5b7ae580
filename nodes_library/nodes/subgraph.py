"""Runs another of the project's graphs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nodes_library._middleware.form import rewrites_history
from nodes_library._writing import bare, function, helper, invoke, update
from nodes_library.nodes.agent import Agent
from nodes_library.nodes.summarise import Summarise
from studio.model.kinds import (
    ADDED_FROM,
    START,
    Action,
    Code,
    Control,
    EdgeKind,
    Field,
    FieldType,
    NodeKind,
    Part,
    Problem,
    Text,
    Usage,
    adds_up,
    base_type,
    keys_written_inside,
    listed,
    literal,
    may_use,
    merges_messages,
    passed_keys,
    round_trips,
    sentences,
)


class _SubgraphKey(FieldType):
    refers_to = "subgraph_key"


GRAPH = Field("graph", "Graph", Control.GRAPH, required=True)
_INNER = Field("inner", "Its key", _SubgraphKey(), required=True)


class Subgraph(NodeKind):
    id = "subgraph"
    title = "Subgraph"
    color = "success"
    icon = "stack"
    description = "A graph inside a node. Keys of the same name pass in and out."
    keywords = "nested group subflow workflow 子图 子流程 嵌套"
    fields = (
        GRAPH,
        Field(
            "inputs",
            "Pass in",
            Control.ROWS,
            (),
            help="With rows here or below, only the keys listed pass.",
            columns=(Field("key", "This key", Control.STATE_KEY, required=True), _INNER),
        ),
        Field(
            "outputs",
            "Take back",
            Control.ROWS,
            (),
            columns=(
                _INNER,
                Field("key", "Into this key", Control.STATE_KEY, required=True, access="write"),
            ),
        ),
    )
    jump_fields = ()

    def summary(self, part: Part) -> str:
        return graph_summary(part)

    def usage(self, part: Part) -> Usage:
        inner = part.project.graphs.get(part["graph"])
        if not inner or part["inputs"] or part["outputs"]:
            return Usage()
        given, taken = (passed_keys(inner, side) & part.keys.keys() for side in ("input", "output"))
        return Usage(frozenset(given), frozenset(keys_written_inside(part, taken)))

    def key_pairs(self, part: Part, side: str) -> set[tuple[str, str]] | None:
        if not part["inputs"] and not part["outputs"]:
            return None
        return {(row["key"], row["inner"]) for row in part.rows(f"{side}s")}

    def problems(self, part: Part) -> Iterable[Problem]:
        inner = part.project.graphs[part["graph"]]
        for side in ("input", "output"):
            for row in part.rows(f"{side}s"):
                if row["inner"] not in passed_keys(inner, side):
                    yield row.problem("unknown-key", _no_such_key(row, inner.name, side))
        if _is_sent_by_code(part) and _removes(_nodes_of(part, inner.name, set())):
            for key, name in round_trips(part, inner):
                if merges_messages(part.keys.get(key)) and name in inner.state:
                    message = Text(
                        "Messages that “{name}” removes stay in “{key}”, because a Send in code "
                        "gives it its input. Remove them in a node after it.",
                        name=part.name,
                        key=key,
                    )
                    yield part.problem("messages-kept", message, severity="warning")

    def write(self, part: Part, code: Code) -> Action:
        inner = code.subgraph(part["graph"])
        news = {} if _is_sent_by_code(part) else _news(part, code)
        if not part["inputs"] and not part["outputs"]:
            if not news:
                return inner
            body = [f"result = {invoke(inner.expression, 'state', inner.is_async)} or {{}}"]
            for key, value in news.items():
                name = literal(key)
                body.append(f"result[{name}] = {value}" if value else f"result.pop({name}, None)")
            return function(part, code, [*body, "return result"], is_async=inner.is_async)
        given = update({row["inner"]: code.read(row["key"]) for row in part.rows("inputs")})
        taken = {row["key"]: f"result.get({literal(row['inner'])})" for row in part.rows("outputs")}
        # A key that is not set must stay so: `None` would break the reducer on the other side.
        are_set = "{{key: value for key, value in {}.items() if value is not None}}".format
        body = [
            f"given = {given}",
            f"result = {invoke(inner.expression, are_set('given'), inner.is_async)} or {{}}",
            f"taken = {update({key: value for key, value in (taken | news).items() if value})}",
            f"return {are_set('taken')}",
        ]
        return function(part, code, body, is_async=inner.is_async)


def _news(part: Part, code: Code) -> dict[str, str]:
    """An expression for what is new in each key that must not come back whole; empty if nothing.

    A subgraph returns its whole state. The parent would add the old items again, keep removed
    messages, and take a key that was only read for a second write in a parallel step.
    """
    inner, has_branches = part.project.graphs[part["graph"]], _has_branches(part)
    written = keys_written_inside(part, inner.state)
    removes = _removes(_nodes_of(part, part.graph.name if has_branches else inner.name, set()))
    news = {}
    for key, name in round_trips(part, inner):
        outer, own, sort = part.keys[key], inner.state[name], base_type(part, key)
        if name not in written:
            if has_branches or (outer.reducer and not merges_messages(outer)):
                news[key] = ""
        elif adds_up(outer) and adds_up(own):
            before = code.read(key, empty := ADDED_FROM[sort])
            after = f"result.get({literal(name)}, {empty})"
            news[key] = f"{after} - {before}" if empty == "0" else f"{after}[len({bare(before)}):]"
        elif removes and merges_messages(outer) and merges_messages(own):
            changes = helper(code, "history.changes", "changes")
            news[key] = f"{changes}({code.read(key)}, result[{literal(name)}])"
    return news


def _has_branches(part: Part) -> bool:
    """Whether its graph may run several nodes in one step."""
    graph = part.graph
    for name in (START, *(node.name for node in graph.nodes)):
        edges = graph.edges_from(name)
        if any(edge.kind is EdgeKind.SEND for edge in edges):
            return True
        choices = [graph.owner(edge) or edge for edge in edges]
        if len({each.id for each in choices}) > 1:
            return True
        if len(edges) > 1 and "code" in choices[0].settings:
            return True
    return False


def _is_sent_by_code(part: Part) -> bool:
    """Whether a `Send` of the user's gives it an input, which need not be the parent's state."""
    for edge in part.graph.edges_to(part.name):
        owner = part.graph.owner(edge) or part.graph.node(edge.sources[0])
        source = str(owner.settings.get("code", "")) if owner else ""
        if source and (edge.kind is EdgeKind.SEND or "Send(" in source):
            return True
    return False


def _removes(parts: Iterable[Part]) -> bool:
    parts = list(parts)
    return any(map(_summarises, parts)) or may_use("RemoveMessage", parts)


def _nodes_of(part: Part, name: str, seen: set[str]) -> Iterator[Part]:
    """The nodes of a graph, and of the graphs that those run."""
    graph = part.project.graphs[name]
    seen.add(name)
    for node in graph.nodes:
        yield (inside := Part(part.project, part.kinds, graph, node))
        if node.kind == Subgraph.id and inside["graph"] in part.project.graphs.keys() - seen:
            yield from _nodes_of(part, inside["graph"], seen)


def _summarises(part: Part) -> bool:
    return isinstance(part.kind, Summarise) or (
        isinstance(part.kind, Agent) and rewrites_history(part)
    )


def graph_summary(part: Part) -> str:
    inner = part.project.graphs.get(part["graph"])
    if inner is None:
        return Text("no graph")
    count = len(inner.nodes)
    nodes = Text("1 node") if count == 1 else Text("{count} nodes", count=count)
    return listed([part["graph"], nodes])


def _no_such_key(row: Part, graph: str, side: str) -> str:
    key = row["inner"]
    if side == "input":
        cause = Text("The graph “{graph}” has no input called “{key}”.", graph=graph, key=key)
    else:
        cause = Text("The graph “{graph}” has no output called “{key}”.", graph=graph, key=key)
    return sentences(cause, Text("Correct it in “{node}”.", node=row.name))

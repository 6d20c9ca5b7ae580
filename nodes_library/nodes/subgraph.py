"""Runs another of the project's graphs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nodes_library._middleware.form import rewrites_history
from nodes_library._reach import may_use
from nodes_library._writing import function, helper, invoke, update
from nodes_library.nodes.agent import Agent
from nodes_library.nodes.summarise import Summarise
from studio.model.kinds import (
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
    listed,
    literal,
    merges_messages,
    passed_keys,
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
        sides = (passed_keys(inner, side) & part.keys.keys() for side in ("input", "output"))
        return Usage(*map(frozenset, sides))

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

    def write(self, part: Part, code: Code) -> Action:
        inner = code.subgraph(part["graph"])
        shortened = {}
        for key, name in self._shortened(part):
            changes = helper(code, "history.changes", "changes")
            shortened[key] = f"{changes}({code.read(key)}, result[{literal(name)}])"
        if not part["inputs"] and not part["outputs"]:
            if not shortened:
                return inner
            body = [f"result = {invoke(inner.expression, 'state', inner.is_async)}"]
            body.append(f"return result | {update(shortened)}")
            return function(part, code, body, is_async=inner.is_async)
        given = update({row["inner"]: code.read(row["key"]) for row in part.rows("inputs")})
        taken = {row["key"]: f"result.get({literal(row['inner'])})" for row in part.rows("outputs")}
        # A key that is not set must stay so: `None` would break the reducer on the other side.
        are_set = "{{key: value for key, value in {}.items() if value is not None}}".format
        body = [
            f"given = {given}",
            f"result = {invoke(inner.expression, are_set('given'), inner.is_async)} or {{}}",
            f"taken = {update(taken | shortened)}",
            f"return {are_set('taken')}",
        ]
        return function(part, code, body, is_async=inner.is_async)

    def _shortened(self, part: Part) -> list[tuple[str, str]]:
        """The conversations that may come back shorter, by their outer and inner names."""
        inner, inside = part.project.graphs[part["graph"]], list(_nodes_inside(part, set()))
        if not any(map(_summarises, inside)) and not may_use("RemoveMessage", inside):
            return []
        if any(edge.kind is EdgeKind.SEND for edge in part.graph.edges_to(part.name)):
            return []  # What a `Send` gives it need not be the parent's conversation.
        given, taken = self.key_pairs(part, "input"), self.key_pairs(part, "output")
        if given is None or taken is None:
            given, taken = ({(k, k) for k in passed_keys(inner, s)} for s in ("input", "output"))
        return sorted(
            (key, name)
            for key, name in given & taken
            if merges_messages(part.keys.get(key)) and merges_messages(inner.state[name])
        )


def _nodes_inside(part: Part, seen: set[str]) -> Iterator[Part]:
    """The nodes of the graph that it runs, and of the graphs that those run."""
    graph = part.project.graphs[part["graph"]]
    seen.add(graph.name)
    for node in graph.nodes:
        yield (inside := Part(part.project, part.kinds, graph, node))
        if node.kind == Subgraph.id and inside["graph"] in part.project.graphs.keys() - seen:
            yield from _nodes_inside(inside, seen)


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

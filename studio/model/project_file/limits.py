"""How much a project file may hold. Each function says what is too much, or nothing."""

from __future__ import annotations

import re
from typing import Any

import networkx as nx

from studio.core.text import Text
from studio.model.project import Project

MAX_BYTES = 16_000_000
MAX_VALUES = 500_000
MAX_NODES = 10_000
MAX_EDGES = 50_000
MAX_SUBGRAPHS = 1_000
MAX_SUBGRAPH_DEPTH = 100
MAX_NESTING = 32
TOO_DEEP = Text("it nests values more than {limit} deep.", limit=MAX_NESTING)

# A text that never ends takes the rest, so that nothing is searched twice.
_TEXT_OR_COMMENT = re.compile(
    r""""(?:""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}|(?:[^"\\\n]++|\\.)*+"?)"""
    r"""|'(?:''(?:[^']++|'(?!''))*+'{0,5}|[^'\n]*+'?)|#.*"""
)
_LONG_KEY = re.compile(rf"\.(?:[\w \t-]++\.){{{MAX_NESTING}}}")
_HEADERS = (r"nodes\.[\w-]+\]|= *\{ *kind ", r"edges\]\]", r"\[graphs\.[\w-]+\]")


def excess_in_text(text: str) -> str:
    """What is too much in the bare text, since parsing takes a second for two megabytes."""
    bare = _TEXT_OR_COMMENT.sub("_", text, MAX_VALUES + 1)
    if counts := _too_many(*(len(re.findall(header, bare)) for header in _HEADERS)):
        return counts
    if sum(map(bare.count, "\n,.{'\"#")) > MAX_VALUES:
        return Text(
            "it has more than {limit} lines and values. Move data to files beside it.",
            limit=f"{MAX_VALUES:,}",
        )
    return TOO_DEEP if _LONG_KEY.search(bare) else ""


def excess_in_tables(top: dict[str, Any]) -> str:
    """What is too much once parsed. A wrong shape is left to the reader, which names its place."""
    level: list[Any] = [top]
    for _ in range(MAX_NESTING):
        members = (item.values() if type(item) is dict else item for item in level)
        level = [value for values in members for value in values if type(value) in (dict, list)]
    graphs = [top, *_member(top, "graphs", dict).values()]
    routers = (router for graph in graphs for router in _member(graph, "routers", list))
    nodes = sum(len(_member(graph, "nodes", dict)) for graph in graphs)
    edges = sum(len(_member(graph, "edges", list)) for graph in graphs)
    routes = sum(len(_member(router, "routes", list)) for router in routers)
    return TOO_DEEP if level else _too_many(nodes, edges + routes, len(graphs) - 1)


def excess_in_subgraphs(project: Project) -> str:
    if len(project.graphs) <= MAX_SUBGRAPH_DEPTH:
        return ""
    nodes = ((name, node) for name, graph in project.graphs.items() for node in graph.nodes)
    uses = [(name, inner) for name, node in nodes for inner in project.graphs_run_by(node)]
    # A graph that holds itself is left for the checks.
    nesting = nx.condensation(nx.DiGraph(uses))
    too_deep = nx.dag_longest_path_length(nesting) > MAX_SUBGRAPH_DEPTH
    return (
        Text("it nests subgraphs more than {limit} deep.", limit=MAX_SUBGRAPH_DEPTH)
        if too_deep
        else ""
    )


def _too_many(nodes: int, edges: int, subgraphs: int) -> str:
    for parts, count, limit in (
        (Text("nodes"), nodes, MAX_NODES),
        (Text("edges"), edges, MAX_EDGES),
        (Text("subgraphs"), subgraphs, MAX_SUBGRAPHS),
    ):
        if count > limit:
            return Text(
                "it has more than {limit} {parts}. Split it into several projects.",
                limit=f"{limit:,}",
                parts=parts,
            )
    return ""


def _member(table: Any, key: str, kind: type) -> Any:
    return table[key] if isinstance(table, dict) and isinstance(table.get(key), kind) else kind()

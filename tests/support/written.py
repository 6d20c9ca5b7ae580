"""Opens hand-written programs, and describes what LangGraph really builds from them."""

import importlib
import shutil
import sys
import textwrap
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest import mock

from studio.core.errors import ErrorCode, StudioError
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.model import edits
from studio.model.kinds import editing, load_kinds
from studio.model.records import Edge, EdgeKind
from tests.support.graphs import start_router

PROGRAMS = Path(__file__).parents[1] / "source" / "programs"
kinds = cache(load_kinds)
_TERMINALS = {"__start__": "START", "__end__": "END"}
NAMES = ["a", "it's", "two words", "审核", 'say "hi"', "graph", "write", "back\\slash"]
ACTIONS = [
    *("add node", "rename", "remove node", "add edge", "add join", "add goto"),
    *("remove edge", "rewire", "add router", "add route", "relabel", "add key"),
    *("rename key", "remove key"),
]


def open_program(folder, name, change=bytes):
    copy = folder / "programs"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(PROGRAMS, copy, ignore=shutil.ignore_patterns("__pycache__"))
    for file in copy.rglob("*.py"):
        file.write_bytes(change(file.read_bytes()))
    return open_document(locate(copy / name), kinds())


def open_text(folder, text, entry=None):
    file = folder / "agent.py"
    head = "from langgraph.graph import END, START, MessagesState, StateGraph\n"
    file.write_text(head + textwrap.dedent(text), encoding="utf-8")
    return open_document(locate(file, entry), kinds())


def arrows(graph):
    marks = {"normal": ">", "join": ">", "conditional": "?", "goto": "~", "send": "*"}
    return {f"{'+'.join(x.sources)} {marks[x.kind]} {x.target}" for x in graph.edges}


def load(document):
    """Import the saved program in this process, and return its compiled graph."""
    program = document.program()
    with (
        mock.patch.object(sys, "path", [*program.import_paths, *sys.path]),
        mock.patch.object(sys, "dont_write_bytecode", True),
    ):
        importlib.invalidate_caches()
        try:
            made = eval(document.target.entry, vars(importlib.import_module(program.module)))
        finally:
            package = program.module.split(".")[0]
            for name in [x for x in sys.modules if x.split(".")[0] == package]:
                del sys.modules[name]
    made = made() if callable(made) else made
    return made.compile() if hasattr(made, "compile") else made


def assert_same_graph(document, graph, builder):
    """The builder knows the nodes, the plain edges and whichever targets are declared."""

    def name(real):
        return _TERMINALS.get(real, real)

    def drawn(*sorts):
        return {(frozenset(x.sources), x.target) for x in graph.edges if x.kind in sorts}

    real_nodes = {node for node in builder.nodes if not node.startswith("__")}
    assert {node.name for node in graph.nodes} == real_nodes
    assert drawn("normal", "join") == {
        *((frozenset([name(a)]), name(b)) for a, b in builder.edges),
        *((frozenset(sources), name(b)) for sources, b in builder.waiting_edges),
    }
    for source in ("__start__", *real_nodes):
        branches = list(builder.branches.get(source, {}).values())
        routers = graph.routers_from(name(source))
        assert len(routers) == len(branches)
        if branches and all(branch.ends is not None for branch in branches):
            routes = [route for router in routers for route in graph.routes(router)]
            ends = [pair for branch in branches for pair in branch.ends.items()]
            assert sorted((x.label or x.target, x.target) for x in routes) == sorted(
                (name(key), name(target)) for key, target in ends
            )
    for node in graph.nodes:
        spec = builder.nodes[node.name]
        jumps = {x.target for x in graph.edges_from(node.name) if x.kind == "goto"}
        assert jumps == set(map(name, spec.ends or ()))
        if node.subgraph:
            inner = document.project.graphs[node.subgraph]
            assert_same_graph(document, inner, spec.runnable.builder)
    assert set(graph.state) == {*builder.channels, *builder.managed}


def edit_at_random(project, graph, dice):
    def pick(items):
        if not items:
            raise StudioError(ErrorCode.EDIT, "Nothing to pick.")
        return dice.choice(list(items))

    def node():
        return pick(graph.nodes).name

    def target():
        return pick([*(x.name for x in graph.nodes), "END"])

    match action := dice.choice(ACTIONS):
        case "add node":
            editing.add_node_of_kind(project, kinds(), graph, "python", name=pick(NAMES))
        case "rename":
            edits.rename_node(project, graph, pick(graph.nodes), pick(NAMES))
        case "remove node":
            edits.remove(project, graph, [pick(graph.nodes)])
        case "add edge":
            edits.connect(project, graph, Edge((pick([node(), "START"]),), target()))
        case "add join":
            edits.connect(project, graph, Edge((node(), node()), target()))
        case "add goto":
            edits.connect(project, graph, Edge((node(),), target(), EdgeKind.GOTO))
        case "remove edge":
            edits.remove(project, graph, [pick(graph.edges)])
        case "rewire":
            edits.connect(project, graph, replace(pick(graph.edges), target=target()))
        case "add router":
            start_router(project, kinds(), graph, node(), "python", target())
        case "add route":
            editing.add_route(project, kinds(), graph, pick(graph.routers), target())
        case "relabel":
            route = pick([edge for edge in graph.edges if edge.router])
            edits.update(project, graph, route, label=pick(NAMES))
        case "add key":
            editing.add_key(project, graph, f"key_{dice.randrange(99)}", pick(["int", "list[Any]"]))
        case "rename key":
            edits.update(project, graph, pick(graph.state.values()), name=f"k{dice.randrange(999)}")
        case "remove key":
            edits.remove(project, graph, [pick(graph.state.values())])
    return action

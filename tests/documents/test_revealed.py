"""What only the really loaded graph shows."""

import pytest

from studio.core.errors import StudioError
from studio.documents.opening import open_document
from studio.documents.starters import new_project
from studio.engine.compat import agents
from studio.engine.describe import describe
from studio.model import edits
from studio.model.kinds.editing import add_node_of_kind
from studio.model.records import Edge
from tests.support import graphs
from tests.support.written import arrows, kinds, load, open_program, open_text

PROGRAM = """
import os
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langgraph.func import entrypoint

def step(state): return {}

b = StateGraph(MessagesState)
b.add_node("first", step)
b.add_edge(START, "first")
for name in os.environ.get("EXTRA", "x y").split():
    b.add_node(name, step)
    b.add_edge("first", name)
if os.environ.get("ABSENT"):
    b.add_node("absent", step)
agent = create_agent(GenericFakeChatModel(messages=iter([])))
b.add_node("helper", agent)
graph = b.compile()

@entrypoint()
def flow(number): return number
"""


def reveal(document):
    with agents.installed:
        document.reveal(describe(load(document)))


def test_a_run_adds_what_was_unknown_as_read_only(tmp_path):
    document = open_text(tmp_path, PROGRAM, "graph")
    project, graph = document.project, document.project.root
    told = []
    project.listeners.append(told.append)
    reveal(document)
    assert arrows(graph) == {"START > first", "first > x", "first > y"}
    assert [node.name for node in graph.nodes if node.locked] == ["x", "y"]
    assert project.graph_at(["helper"]).node("model")
    assert set(graph.positions) >= set(graph.nx)
    assert told and not project.done and not document.modified
    with pytest.raises(StudioError, match="Only a run shows"):
        edits.remove(project, graph, [graph.node("x")])

    edits.connect(project, graph, Edge(("first",), "helper"))
    assert arrows(graph) == {"START > first", "first > helper"}
    project.undo()
    assert "first > x" in arrows(graph)


@pytest.mark.parametrize(("entry", "node"), [("agent", "model"), ("flow", "flow")])
def test_a_graph_without_a_builder_gets_its_picture(tmp_path, entry, node):
    document = open_text(tmp_path, PROGRAM, entry)
    assert not document.problems()
    reveal(document)
    assert f"START > {node}" in arrows(document.project.root)
    assert not document.problems()


@pytest.mark.parametrize("name", ["module_level.py", "chained.py", "jumping.py", "desk"])
def test_a_run_adds_nothing_to_a_whole_picture(tmp_path, name):
    document = open_program(tmp_path, name)
    before = {name: graph.records() for name, graph in document.project.graphs.items()}
    reveal(document)
    assert {name: graph.records() for name, graph in document.project.graphs.items()} == before


def test_a_drawn_agent_opens_and_is_never_saved(tmp_path):
    document = open_document(new_project(tmp_path), kinds())
    project = document.project
    agent = add_node_of_kind(project, kinds(), project.root, "agent", (0, 200))
    edits.connect(project, project.root, Edge(("START",), agent.name))
    document.save()
    document.reveal(describe(graphs.load(document.module()).graph))
    inside = project.graph_at([agent.name])
    assert inside.edges_to("model")
    edits.move(project, inside, {"model": (9, 9)})
    assert not document.modified
    with pytest.raises(StudioError, match="Only a run shows"):
        edits.connect(project, inside, Edge(("START",), "END"))


def test_a_picture_that_the_run_contradicts_is_reported(tmp_path):
    text = """
        b = StateGraph(MessagesState).add_node("a", lambda state: {})
        b.add_edge(START, "a").add_edge("a", END)
        b.edges.discard(("a", END))
        """
    document = open_text(tmp_path, text)
    reveal(document)
    (problem,) = document.problems()
    assert (problem.code, problem.span.line) == ("not-in-run", 4)

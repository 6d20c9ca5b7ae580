import pytest
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

from studio.model import edits
from studio.model.adopt import adopt, copy_of
from studio.model.names import namer
from studio.model.records import TERMINALS, Edge, EdgeKind, Node, StateKey
from tests.support.graphs import MESSAGES, project_of
from tests.support.random_edits import random_edit


def assert_indexed(graph):
    records = [record for _, record in sorted(graph.records().items())]
    edges = [record for record in records if isinstance(record, Edge)]
    nodes = {record.name: record for record in records if isinstance(record, Node)}
    names = {*TERMINALS, *nodes}
    assert dict(graph.nx.nodes(data="record")) == {name: nodes.get(name) for name in names}
    arcs = {(a, b, key): edge for a, b, key, edge in graph.nx.edges(keys=True, data="record")}
    assert arcs == {(s, e.target, e.id): e for e in edges for s in e.sources}
    assert list(graph.state.values()) == graph.all(StateKey)
    for name in names:
        assert graph.node(name) is nodes.get(name)
        assert graph.edges_from(name) == [edge for edge in edges if name in edge.sources]
        assert graph.edges_to(name) == [edge for edge in edges if name == edge.target]
        assert graph.edges_at(name) == [e for e in edges if name in (*e.sources, e.target)]


def chain(names):
    nodes = "".join(f'[nodes.{name}]\nkind = "python"\n' for name in names)
    return project_of(f"[state]\n{MESSAGES}\n{nodes}", "START", *names, "END")


@seed(13)
@settings(max_examples=40, phases=[Phase.generate])
@given(st.data())
def test_the_networkx_graph_equals_the_records_through_edits_undo_and_redo(data):
    project = chain("abc")
    graph, store, first = project.root, project.root.nx, project.root.records()
    project.put(graph, join := Edge(("a", "b"), "c", EdgeKind.JOIN, id=1000))
    earlier = copy_of(project)
    for _ in range(16):
        step = data.draw(st.sampled_from(["edit"] * 4 + ["undo", "redo"]))
        random_edit(project, data.draw) if step == "edit" else getattr(project, step)()
        assert_indexed(graph)
    assert_indexed(copy_of(project)().root)
    with project.edit("Reload"):
        adopt(project, earlier())
    assert_indexed(graph)
    while project.done:
        project.undo()
        assert_indexed(graph)
    assert graph.records() == earlier().root.records() == {**first, join.id: join}
    while project.undone:
        project.redo()
        assert_indexed(graph)
    assert graph.nx is store


@pytest.mark.parametrize("ends", [("a", "gone"), ("gone", "a"), ("gone", "gone")])
def test_a_name_that_only_an_edge_mentions_is_no_node_and_goes_with_the_edge(ends):
    project = chain("a")
    graph = project.root
    edge = project.put(graph, Edge(ends[:1], ends[1]))
    assert not graph.has("gone") and graph.edges_at("gone") == [edge]
    edits.remove(project, graph, [edge])
    assert_indexed(graph)


def test_naming_many_copies_asks_about_each_name_once():
    taken, asked = {f"step {n}" for n in range(500)}, []
    free_name = namer(lambda name: asked.append(name) or name in taken)
    for name in sorted(taken):
        taken.add(free_name(name))
    assert taken == {f"step {n}" for n in range(1000)}
    assert len(asked) < 1500

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from studio.model.names import namer
from studio.model.records import TERMINALS, Edge, StateKey
from tests.support.graphs import MESSAGES, project_of
from tests.support.random_edits import random_edit


def assert_indexed(graph):
    edges = [record for _, record in sorted(graph.records().items()) if isinstance(record, Edge)]
    names = {*TERMINALS, *(node.name for node in graph.nodes)}
    assert set(graph.nx) == names
    assert set(graph.nx.edges) == {(s, e.target, e.id) for e in edges for s in e.sources}
    assert list(graph.state.values()) == graph.all(StateKey)
    for name in names:
        assert graph.edges_from(name) == [edge for edge in edges if name in edge.sources]
        assert graph.edges_to(name) == [edge for edge in edges if name == edge.target]


@settings(max_examples=40, phases=[Phase.generate])
@given(st.data())
def test_every_view_of_a_graph_follows_its_edits(data):
    nodes = "".join(f'[nodes.{name}]\nkind = "python"\n' for name in "ab")
    project = project_of(f"[state]\n{MESSAGES}\n{nodes}", "START", "a", "b", "END")
    for _ in range(12):
        random_edit(project, data.draw)
        assert_indexed(project.root)
    while project.done:
        project.undo()
        assert_indexed(project.root)


def test_naming_many_copies_asks_about_each_name_once():
    taken, asked = {f"step {n}" for n in range(500)}, []
    free_name = namer(lambda name: asked.append(name) or name in taken)
    for name in sorted(taken):
        taken.add(free_name(name))
    assert taken == {f"step {n}" for n in range(1000)}
    assert len(asked) < 1500

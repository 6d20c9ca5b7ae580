import pytest

from studio.compiler.export import export_project
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.documents.starters import examples
from tests.support.written import kinds


def outline(project, graph):
    edges = {
        (
            frozenset(edge.sources),
            edge.target,
            edge.kind,
            edge.router and (edge.label or edge.target),
        )
        for edge in graph.edges
    }
    inner = {
        x.name: x.subgraph and outline(project, project.graphs[x.subgraph]) for x in graph.nodes
    }
    return inner, edges


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.folder.name)
def test_an_exported_example_opens_as_it_was_drawn(example, tmp_path):
    drawn = open_document(locate(example.folder), kinds()).project
    file = export_project(drawn, kinds(), example.folder, tmp_path / "exported.py")
    opened = open_document(locate(file), kinds())
    assert outline(opened.project, opened.project.root) == outline(drawn, drawn.root)
    assert not [problem for problem in opened.problems() if problem.severity == "error"]

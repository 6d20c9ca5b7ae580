import asyncio
import itertools

import pytest

from studio.documents.layout import arrange
from studio.documents.pictures import as_json, as_mermaid
from studio.documents.ranking import Shape
from studio.model import edits
from studio.model.cards import CARD, Flow, flow_among


def assert_apart(points):
    for (x, y), (other_x, other_y) in itertools.combinations(points.values(), 2):
        assert abs(x - other_x) >= CARD[0] or abs(y - other_y) >= CARD[1]


def test_a_file_without_positions_flows_downwards(open_sample):
    document = open_sample(change=lambda data: data.partition(b"[layout]")[0])
    points = document.project.root.positions
    assert_apart(points)
    way = ["START", "write", "count words", "review", "publish", "END"]
    assert sorted(way, key=lambda name: points[name][1]) == way
    assert not document.modified


def test_only_missing_positions_are_placed(open_sample):
    known = open_sample().project.root.positions
    document = open_sample(change=lambda data: data.replace(b"review = [0, 340]\n", b""))
    points = document.project.root.positions
    assert_apart(points)
    assert points | {"review": known["review"]} == known


@pytest.mark.parametrize("patience", [60, 0.001])
@pytest.mark.parametrize("flow", Flow)
def test_a_big_graph_is_arranged_with_or_without_patience(patience, flow):
    names = ["START", *(f'<{number}>"\\N' for number in range(300)), "END"]
    arcs = [(names[index // 3], name, "<b>") for index, name in enumerate(names) if index]
    points = asyncio.run(arrange(Shape(names, arcs), patience, flow))
    assert flow_among(points, (arc[:2] for arc in arcs)) is flow
    assert set(points) == set(names)
    assert_apart(points)


def test_json_has_one_edge_for_each_source_of_a_join(open_sample):
    picture = as_json(open_sample().project.root)
    assert picture["nodes"] == ["write", "count words", "count letters", "review", "publish"]
    assert [edge["from"] for edge in picture["edges"] if edge["kind"] == "join"] == [
        "count letters",
        "count words",
    ]
    assert {"from": "review", "to": "publish", "kind": "conditional", "label": "good"} in (
        picture["edges"]
    )


def test_names_stay_text_in_mermaid(open_sample):
    project = open_sample().project
    edits.rename_node(project, project.root, project.root.node("publish"), '"]<b>end')
    text = as_mermaid(project.root)
    assert 'n5["#34;]#60;b#62;end"]' in text
    assert 'n4 -.->|"good"| n5' in text

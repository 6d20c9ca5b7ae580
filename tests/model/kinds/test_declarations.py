"""What kinds declare so that the core needs none of their ids."""

from pathlib import Path

import pytest

from studio.checks import check_project
from studio.core.text import Text
from studio.model.kinds import Kinds
from studio.model.project_file import parse_project
from tests.support.graphs import kinds

EXAMPLES = sorted((Path(__file__).parents[3] / "projects").glob("*/graph.toml"))


def ids(table, declares):
    return {kind.id for kind in table.values() if declares(kind)}


def test_the_library_declares_what_the_editor_asks_about():
    all_ = kinds()
    assert ids(all_.nodes, lambda kind: not kind.stands_alone) == {"loop", "subgraph"}
    assert ids(all_.nodes, lambda kind: kind.runs_graph) == {"subgraph"}
    assert ids(all_.nodes, lambda kind: kind.has_index) == {"retrieve"}
    assert ids(all_.routers, lambda kind: kind.is_ordered) == {"rules"}
    assert ids(all_.resources["tools"], lambda kind: kind.is_server) == {"mcp"}


@pytest.mark.parametrize("name", ["map", "subgraph", "set_state", "rules", "scripted"])
def test_a_kind_is_checked_the_same_under_another_id(name):
    def problems(text, installed):
        return [(p.code, p.message) for p in check_project(parse_project(text), installed)]

    renamed, usual = Kinds(), kinds()
    for table in (usual.nodes, usual.routers, *usual.resources.values()):
        for kind in table.values():
            changed = {"id": "other"} if kind.id == name else {}
            renamed.add(type("Renamed", (type(kind),), changed)())
    for file in EXAMPLES:
        # Without their reducers and with misspelt tools, the examples have something to report.
        text = file.read_text(encoding="utf-8").replace(', reducer = "add"', "")
        text = text.replace('tool = "', 'tool = "x')
        expected = problems(text, usual)
        assert problems(text.replace(f'kind = "{name}"', 'kind = "other"'), renamed) == expected
        assert all(isinstance(message, Text) for _, message in expected)

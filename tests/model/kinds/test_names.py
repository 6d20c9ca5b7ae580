import pytest

from studio.model import edits
from studio.model.kinds import Part, base_type
from studio.model.kinds.editing import add_node_of_kind
from tests.support.graphs import kinds, project_of

HANDS_UP = """
[nodes.team]
kind = "subgraph"
graph = "g"
[nodes.boss]
kind = "set_state"
[graphs.g.nodes.up]
kind = "handoff"
parent = "boss"
"""


@pytest.mark.parametrize(
    ("more", "expected"),
    [("", "chief"), ('[graphs.h.nodes.too]\nkind = "subgraph"\ngraph = "g"', "boss")],
)
def test_renaming_a_node_follows_into_the_handoffs_that_only_it_receives(more, expected):
    project = project_of(HANDS_UP + more)
    edits.rename_node(project, project.root, project.root.node("boss"), "chief")
    assert project.graphs["g"].node("up").settings["parent"] == expected
    project.undo()
    assert project.graphs["g"].node("up").settings["parent"] == "boss"


def test_each_new_loop_counts_in_a_key_of_its_own():
    project = project_of("")
    loops = [add_node_of_kind(project, kinds(), project.root, "loop") for _ in range(3)]
    counters = [Part(project, kinds(), project.root, loop)["counter"] for loop in loops]
    assert counters == list(project.root.state) == ["rounds", "rounds_2", "rounds_3"]


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [
        ("None | int", "int"),
        ("Optional[List[str]]", "list"),
        ("Literal[1, 2]", "int"),
        ("Annotated[float, 'a price']", "float"),
        ("Sequence[str]", "list"),
    ],
)
def test_a_type_is_read_however_it_is_written(annotation, expected):
    project = project_of(f'[state]\nx = {{ type = "{annotation}" }}')
    assert base_type(Part(project, kinds(), project.root, project.root.state["x"]), "x") == expected

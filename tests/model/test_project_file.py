import pytest

from studio.core.errors import StudioError
from studio.model.project_file import parse_project, read_project

NODE = 'format = 1\n[nodes.a]\nkind = "python"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "format = 1"),
        ("format = true", "format = 1"),
        ("format = 2\nnodes = 5", "format 2.*Install a newer"),
        ("format = 1\nname = ", "not valid TOML"),
        ("format = 1\n[nodes.a]\n[nodes.a]\n", "line 3"),
        ("format = 1\nname = 5", "`name` must be text"),
        ("format = 1\n[nodes.a]\nknid = 'x'", "nodes.a: `kind` is missing. Is `knid` a typo"),
        ("format = 1\n[nodes.END]\nkind = 'x'", "reserved"),
        ("format = 1\n[nodes.'a/b']\nkind = 'x'", "cannot hold"),
        ("format = 1\n[state]\ntopic = 'str'", "state.topic: this must be a table"),
        (NODE + "[edges]\nfrom = 'a'", "two brackets"),
        (NODE + "[[edges]]\nfrom = 'a'", "edges number 1: `to` is missing"),
        (NODE + "[[edges]]\nfrom = []\nto = 'a'", "must name nodes"),
        (NODE + "[[edges]]\nfrom = 'a'\nto = 'a'\nkind = 'join'", "cannot be “join”"),
        (NODE + "[[routers]]\nfrom = 'a'\nkind = 'r'\nroutes = [{}]", "routes number 1: `to`"),
        (NODE + "[layout]\na = [1]", r"layout: `a` must be \[x, y\]"),
        (NODE + "[layout]\na = [nan, 1]", r"layout: `a` must be \[x, y\]"),
        (NODE + "x = " + "[" * 40 + "]" * 40, "more than 32 deep"),
        (NODE + "x = " + "[" * 5000 + "]" * 5000, "more than 32 deep"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_is_refused_with_the_place(text, message):
    with pytest.raises(StudioError, match=f"^graph.toml.*{message}"):
        parse_project(text)


def test_another_encoding_is_named(tmp_path):
    file = tmp_path / "graph.toml"
    file.write_text(NODE, encoding="utf-16")
    with pytest.raises(StudioError, match="Save it as UTF-8"):
        read_project(file)


def test_an_edge_to_a_missing_node_is_kept_for_the_checks():
    graph = parse_project(NODE + "[[edges]]\nfrom = 'a'\nto = 'typo'").root
    assert [edge.target for edge in graph.edges] == ["typo"]
    assert not graph.has("typo")

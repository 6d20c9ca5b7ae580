import pytest

from studio.compiler import compile_project
from studio.core.errors import StudioError
from studio.documents.layout import place_missing
from studio.documents.starters import examples
from studio.model import clipboard, edits
from studio.model.kinds import load_kinds
from studio.model.project import Project
from studio.model.project_file import parse_project, read_project
from studio.model.records import START, Edge


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.folder.name)
def test_an_example_pasted_into_an_empty_project_brings_what_it_needs(example):
    source, empty, kinds = read_project(example.folder / "graph.toml"), Project(), load_kinds()
    place_missing(source)
    text = clipboard.copy(source, load_kinds(), source.root, source.root.nodes)
    clipboard.paste(empty, empty.root, text, (0, 0))
    edits.connect(empty, empty.root, Edge((START,), source.root.edges_from(START)[0].target))
    assert clipboard.clashes(empty, empty.root, text) == []
    assert compile_project(empty, kinds).source
    assert empty.resources("tools").keys() == source.resources("tools").keys()
    assert empty.graphs.keys() == source.graphs.keys()


def test_only_the_shared_code_that_is_needed_comes_along_and_only_once():
    shared = (
        "import math\nBASE = 2\nUNUSED = 3\n@cache\ndef grow(n):\n    return math.pow(BASE, n)\n"
    )
    node = "[nodes.a]\nkind = 'python'\ncode = 'def a(state): grow(1)'"
    source = parse_project(f"format = 1\ncode = '''\n{shared}'''\n{node}")
    other = parse_project("format = 1\ncode = 'BASE = 10'")
    for _ in range(2):
        clipboard.paste(
            other,
            other.root,
            clipboard.copy(source, load_kinds(), source.root, source.root.nodes),
            (0, 0),
        )
    assert other.code.split("\n\n\n") == ["BASE = 10", "import math", shared[shared.index("@") :]]
    text = clipboard.copy(source, load_kinds(), source.root, source.root.nodes)
    assert clipboard.clashes(other, other.root, text) == ["BASE"]
    assert clipboard.clashes(source, source.root, text) == []


@pytest.mark.parametrize("text", ["", "hello", "[]", '{"code": []}'])
def test_other_text_is_refused_and_changes_nothing(text):
    project = Project()
    with pytest.raises(StudioError):
        clipboard.paste(project, project.root, text, (0, 0))
    assert not project.done

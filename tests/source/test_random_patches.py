"""Random edits to a program of each shape, checked against the builder that LangGraph makes."""

import os
import random
from collections import Counter

import pytest

from studio.core.errors import ErrorCode, StudioError
from tests.support.written import assert_same_graph, edit_at_random, load, open_program

SHAPES = ["module_level.py", "chained.py", "in_a_class.py", "jumping.py", "desk"]


def windows(data):
    return data and b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n").rstrip()


def terse(data):
    return data if b"'" in data else data.replace(b'"', b"'").replace(b"    ", b"\t")


def outline(graph):
    edges = Counter((frozenset(edge.sources), edge.target) for edge in graph.edges)
    return {node.name for node in graph.nodes}, edges


@pytest.mark.parametrize("seed", range(int(os.environ.get("PATCH_SEEDS", "3"))))
@pytest.mark.parametrize("shape", SHAPES)
def test_the_patched_program_builds_what_the_canvas_shows(tmp_path, shape, seed):
    dice = random.Random(f"{shape} {seed}")
    document = open_program(tmp_path, shape, [bytes, windows, terse][seed % 3])
    project = document.project
    original = {file: file.read_bytes() for file in document.files if file.suffix == ".py"}
    made = 0
    for _ in range(14):
        graph = project.graphs[dice.choice(sorted(project.graphs))]
        before = outline(graph), document.diff()
        try:
            with project.edit("Random"):
                action = edit_at_random(project, graph, dice)
                nodes, edges = outline(graph)
                if not graph.edges_from("START"):
                    raise StudioError(ErrorCode.EDIT, "LangGraph would not compile it.")
        except StudioError:
            assert (outline(graph), document.diff()) == before
            continue
        made += 1
        # A function may already return the name that a node has just been given.
        unasked = outline(graph)[1] - edges
        assert (outline(graph)[0], edges - outline(graph)[1]) == (nodes, Counter())
        assert not unasked or action in ("add node", "rename")
        document.save()
        assert_same_graph(document, project.root, load(document).builder)
    assert made >= 5

    while project.done:
        project.undo()
    document.save()
    assert {file: file.read_bytes() for file in original} == original

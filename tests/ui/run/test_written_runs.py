"""Running hand-written programs from the window."""

import shutil

from studio.model import edits
from tests.support.written import PROGRAMS, arrows


def test_a_child_that_jumps_and_has_no_end_highlights_with_unsaved_edits(ui, run):
    file = shutil.copy(PROGRAMS / "jumping.py", ui.folder)
    run.open(file)
    project = ui.workspace.document.project
    child = project.graph_at(["ship"])
    edits.rename_node(project, child, child.node("pack"), "wrap")
    run.start(items='["tea"]')
    assert (run.marks()["ship/pick"], run.marks()["ship/wrap"]) == ("done", "done")
    assert ("pick", "wrap") in run.taken()
    assert (ui.folder / "jumping.py").read_bytes() == (PROGRAMS / "jumping.py").read_bytes()


def test_nodes_that_only_the_run_knows_appear_and_highlight(ui, run):
    run.open_python(
        """
        builder = StateGraph(MessagesState)
        for name in map(chr, b"xy"):
            builder.add_node(name, lambda state: {})
            builder.add_edge(START, name)
        graph = builder.compile()
        """
    )
    graph = ui.workspace.document.project.root
    assert not graph.nodes
    run.start(messages="Hi")
    assert arrows(graph) == {"START > x", "START > y"}
    assert (run.marks()["x"], run.marks()["y"]) == ("done", "done")
    assert not ui.workspace.document.modified

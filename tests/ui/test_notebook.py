"""A notebook in the window."""

import threading

import pytest

from studio.core.errors import StudioError
from studio.documents import written
from studio.model import edits
from tests.support.notebooks import TUTORIAL, write_notebook


def test_it_follows_the_file_and_never_writes_it(ui):
    book = write_notebook(ui.folder / "book.ipynb", *TUTORIAL)
    editor = ui.start(book)
    document, project = ui.workspace.document, ui.workspace.project
    assert [node.name for node in project.root.nodes] == ["add", "divide"]
    ui.workspace.select([project.root.node("add").id])
    offered = {action.text() for action in editor.commands.context_menu("node", editor).actions()}
    assert "Copy" in offered and not offered & {"Connect to…", "Delete", "Rename", "Group"}
    with pytest.raises(StudioError, match="edited in Jupyter"), project.edit("Edit"):
        edits.update(project, project.root, project.root.node("add"), None, name="other")
    more = "builder.add_node('third', add)\nbuilder.add_edge('divide', 'third')"
    saved = write_notebook(book, *TUTORIAL[:6], more, *TUTORIAL[6:]).read_bytes()
    ui.until(lambda: project.root.node("third"))
    assert not document.modified and not document.changed_on_disk()
    with project.edit("Move"):
        project.place(project.root, "add", (7, 7))
    assert ui.run(editor.saving.save())
    assert book.read_bytes() == saved and book.with_suffix(".layout.json").exists()


def test_it_is_painted_and_follows_a_save_without_being_read_on_the_windows_thread(ui, monkeypatch):
    threads, read = set(), written.read_program
    monkeypatch.setattr(
        written, "read_program", lambda *x: threads.add(threading.current_thread()) or read(*x)
    )
    ui.start()
    ui.run(ui.window.open(book := write_notebook(ui.folder / "book.ipynb", *TUTORIAL)))
    ui.until(ui.editor.canvas.updatesEnabled)
    write_notebook(book, *TUTORIAL[:6], "builder.add_node('third', add)", *TUTORIAL[6:])
    ui.until(lambda: ui.workspace.project.root.node("third"))
    assert threads and threading.main_thread() not in threads


def test_it_runs_and_a_failure_names_its_cell(ui):
    editor = ui.start(write_notebook(ui.folder / "book.ipynb", *TUTORIAL))
    ui.run(editor.debugger.session.run({"n": -10}))
    editor.right.show_tab("state")
    assert ui.find("book.ipynb, cell 6, line 5")


def test_opening_it_runs_nothing_and_loading_runs_what_the_graph_needs(ui):
    needed, other = ui.folder / "needed", ui.folder / "other"
    book = write_notebook(
        ui.folder / "book.ipynb",
        f"name = 'a' + str(open({str(needed)!r}, 'w').close())\nopen({str(other)!r}, 'w').close()",
        "from langgraph.graph import StateGraph\nbuilder = StateGraph(dict)",
        "builder.add_node('a', lambda state: {'name': name})\nbuilder.set_entry_point('a')",
        "graph = builder.compile()",
    )
    editor = ui.start(book)
    ui.workspace.document.problems()
    assert ui.workspace.project.root.node("a") and not needed.exists()
    ui.run(editor.debugger.session.run({}))
    assert needed.exists() and not other.exists()

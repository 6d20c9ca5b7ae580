"""Forms, state keys, problems and the Python tab."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QComboBox, QLabel

from studio.model.fields import Control
from studio.ui.forms import form
from tests.support.canvas import arcs, project

ONE = project({"a": (0, 130)}, [("START", "a"), ("a", "END")])


def texts(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


def add(ui, kind):
    ui.editor.canvas.operations.add(ui.workspace.kinds.nodes[kind], (300, 200))
    ui.find("Node name")
    return lambda: ui.workspace.graph.nodes[-1].settings


def test_every_sort_of_field_has_a_control():
    assert set(form._CONTROLS) == set(Control)


def test_typing_is_one_undo_step_and_undo_shows_in_the_field(ui):
    ui.open(ONE)
    settings = add(ui, "chat")
    field = ui.fill("Instructions", "Be brief.")
    ui.until(lambda: settings().get("system") == "Be brief.")
    ui.type(" Be kind.")
    ui.until(lambda: settings()["system"] == "Be brief. Be kind.")
    ui.click("Undo")
    assert "system" not in settings() and field.text() == ""
    ui.click("Redo")
    assert field.text() == "Be brief. Be kind."


def test_text_that_is_still_being_typed_is_saved(ui):
    ui.open(ONE)
    ui.fill("Project name", "Typed <b>just</b> now")
    ui.press("Ctrl+S")
    ui.until(lambda: "Typed <b>just</b> now" in (ui.folder / "graph.toml").read_text())
    ui.until(lambda: ui.window.windowTitle().startswith("Typed <b>just</b> now –"))


def test_a_wrong_number_is_refused_at_its_field(ui):
    ui.open(ONE)
    settings = add(ui, "python")
    ui.click("More settings")
    ui.fill("Retries", "2.5\n")
    assert "Type a whole number." in texts(ui.editor.inspector) and "retries" not in settings()
    ui.fill("Retries", "3\n")
    assert settings()["retries"] == 3
    ui.fill("Retries", "\n")
    assert "retries" not in settings()


def test_a_key_that_does_not_exist_is_kept_and_reported(ui):
    ui.open(ONE)
    settings = add(ui, "tools")
    ui.fill("Conversation", "no such key\n")
    assert settings()["messages"] == "no such key"
    ui.until(lambda: any("no such key" in text for text in texts(ui.editor.inspector)))


def test_rows_are_added_reordered_and_removed(ui):
    ui.open(ONE)
    settings = add(ui, "http")
    for name in ("First", "Second"):
        ui.click("Add to Headers")
        ui.type(name)
    ui.click("Move up")
    assert settings()["headers"] == [{"name": "Second"}, {"name": "First"}]
    ui.click("Remove")
    assert settings()["headers"] == [{"name": "First"}]
    assert [field.text() for field in ui.find_all("Name")] == ["First"]


def test_a_tool_is_added_from_the_node_that_uses_it(ui):
    ui.open(ONE)
    settings = add(ui, "chat")
    ui.click("Add a tool")
    ui.type("calc\n")
    ui.fill("Name", "sums\n")
    assert settings()["tools"] == ["sums"]
    ui.click("Back", ui.editor.inspector)
    ui.find("sums", QCheckBox).setFocus()
    ui.press("Space")
    assert "tools" not in settings()


def test_a_prompt_completes_state_keys_and_previews_real_values(ui):
    ui.open(ONE)
    settings = add(ui, "chat")
    field = ui.fill("Prompt", "So far: {co")
    ui.until(field.completion.popup.isVisible)
    ui.press("Return")
    ui.until(lambda: settings().get("prompt") == "So far: {count}")
    ui.workspace.set_sample({"count": 7})
    ui.click("Preview")
    assert "So far: 7" in texts(ui.editor.inspector)


def test_a_syntax_error_shows_on_the_node_at_its_line_and_in_problems(ui, mouse):
    ui.open(ONE)
    mouse.click("a")
    ui.fill("Code", "def a(state):\nreturn {")
    (problem,) = ui.until(lambda: ui.workspace.problems)
    assert ui.editor.canvas.decor.problems == {"a": "error"}
    assert problem.message in texts(ui.editor.inspector)
    mouse.click((300, 300))
    ui.click("Problems")
    ui.click(ui.find(problem.message))
    assert ui.focused().accessibleName() == "Code"
    assert ui.focused().textCursor().blockNumber() == 1


def test_a_fix_takes_one_click_and_one_undo(ui):
    ui.open(project({"a": (0, 130)}, [("a", "END")]))
    (fix,) = ui.until(lambda: [p.fix for p in ui.workspace.problems if p.code == "no-entry"])
    ui.click(fix.label)
    assert arcs(ui.workspace.graph) == ["START>a", "a>END"]
    ui.until(lambda: not ui.workspace.problems)
    ui.click("Undo")
    assert arcs(ui.workspace.graph) == ["a>END"]


def test_edges_are_joined_and_parted_in_the_inspector(ui, mouse):
    ui.open(project({"a": (-150, 130), "b": (150, 130), "c": (0, 300)}, [("a", "c"), ("b", "c")]))
    mouse.click(mouse.wire("a", "c"))
    for expected in (["a+b>c"], ["a>c", "b>c"]):
        ui.find("b", QCheckBox).setFocus()
        ui.press("Space")
        assert arcs(ui.workspace.graph) == expected


def test_a_key_is_added_typed_and_given_a_reducer(ui):
    ui.open(ONE)
    ui.editor.commands.run("show.keys")
    ui.click("Add a key")
    ui.type("notes\n")
    ui.fill("Type", "list[int]\n")
    ui.find("A new value", QComboBox).setFocus()
    ui.press("Down")
    key = ui.workspace.graph.state["notes"]
    assert (key.type, key.reducer) == ("list[int]", "add")
    ui.click("Delete the key")
    assert list(ui.workspace.graph.state) == ["seen", "count"]


def test_renaming_a_key_follows_into_prompts_and_lists_the_code(ui):
    ui.open(ONE)
    settings = add(ui, "chat")
    ui.fill("Prompt", "Seen: {seen} ")
    ui.editor.commands.run("show.keys")
    ui.click("seen")
    ui.fill("Key name", "visited\n")
    assert settings()["prompt"] == "Seen: {visited} "
    assert "a:2  return {'seen'" in ui.editor.notices.texts[0]


def test_pointing_at_a_key_shows_who_uses_it(ui, mouse):
    ui.open(ONE)
    ui.editor.commands.run("show.keys")
    line = ui.find("seen", QAbstractButton)
    mouse.move(line.mapTo(ui.window, line.rect().center()))
    assert ui.editor.canvas.decor.usage == {"a": "writes"}
    mouse.move("a")
    assert ui.editor.canvas.decor.usage is None


def test_the_python_tab_follows_edits_and_marks_the_selected_node(ui, mouse):
    ui.open(ONE)
    mouse.click("a")
    ui.editor.commands.run("show.python")
    view = ui.editor.python.view
    ui.until(lambda: 'add_node("a"' in view.text())
    assert any("'seen'" in mark.cursor.block().text() for mark in view.extraSelections())
    ui.fill("Node name", "renamed\n")
    ui.until(lambda: view.text() == ui.workspace.document.python())
    assert 'add_node("renamed"' in view.text()
    ui.workspace.select([])
    view.find("'seen'")
    QTest.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect().center())
    assert mouse.selected() == ["renamed"] and ui.focused().accessibleName() == "Code"


@pytest.mark.parametrize("setting", ["retries = 'many'", "headers = 3", "url = [1]", "method = 7"])
def test_a_setting_of_the_wrong_sort_opens_and_is_kept(ui, mouse, setting):
    text = project({}, extra=f'[nodes.web]\nkind = "http"\n{setting}') + "web = [0, 130]\n"
    ui.open(text)
    mouse.click("web")
    ui.find("Node name")
    ui.workspace.flush()
    assert not ui.workspace.document.modified


def test_a_folder_is_indexed_and_searched_from_its_node(ui):
    (ui.folder / "documents").mkdir()
    (ui.folder / "documents" / "tea.md").write_text("Steep green tea for two minutes.")
    ui.open(ONE)
    add(ui, "retrieve")
    ui.click("Index now")
    ui.click("Trust and run", ui.dialog())
    ui.until(lambda: any(text.startswith("Files: 1,") for text in texts(ui.editor.inspector)))
    ui.fill("Try a query", " \n")
    ui.until(lambda: "The query is empty. Type what to search for." in texts(ui.editor.inspector))
    ui.fill("Try a query", "green\n")
    ui.until(lambda: "Steep green tea for two minutes." in texts(ui.editor.inspector))
    assert {"Passages found: 1", "tea.md"} <= set(texts(ui.editor.inspector))


def test_a_tool_is_named_after_its_function_and_offered_to_a_script(ui):
    ui.open(ONE)
    settings = add(ui, "chat")
    ui.click("Add a tool")
    ui.type("python\n")
    field = ui.fill("Code", "def find(order: str): pass")
    ui.until(lambda: settings()["tools"] == ["find"])
    assert field.hasFocus() and ui.find("Name").text() == "find"
    ui.fill("Name", "chosen\n")
    ui.fill("Code", "def other(order: str): pass")
    ui.click("Back", ui.editor.inspector)
    assert settings()["tools"] == ["chosen"]

    ui.click("Edit", ui.editor.inspector)
    ui.find("Or call the tool", QComboBox).setFocus()
    ui.press("Down")
    assert (
        ui.workspace.project.resources("models")["main"].settings["replies"][0]["tool"] == "chosen"
    )

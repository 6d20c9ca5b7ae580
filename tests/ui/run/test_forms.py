"""The schema editor, the large prompt editor, the Run form's inputs and a run's result."""

import json

from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit

from studio.ui.kit.feed.rows import Caption, KeyRow
from tests.support.canvas import project
from tests.support.graphs import start_router

ONE = project({"a": (0, 130)}, [("START", "a"), ("a", "END")])
REVIEW = """
format = 1
edges = [{ from = "START", to = "write" }, { from = "write", to = "judge" }]

[state]
order = { type = '{"who": {"name": str}, "lines": list[{"sku": str, "count": int | None}]}' }
draft = { type = "str" }
score = { type = "int" }
remark = { type = "str" }

[nodes.write]
kind = "set_state"
values = [{ key = "draft", value = "Dear {order.who.name}: {order.lines.last.sku}. {remark}" }]

[nodes.judge]
kind = "set_state"
values = [{ key = "score", value = "9" }, { key = "remark", value = "Not bad: {draft}" }]

[[routers]]
from = "judge"
kind = "rules"
routes = [{ key = "score", operator = "<", value = "5", to = "write" }, { to = "END" }]
"""


def add(ui, kind):
    ui.editor.canvas.operations.add(ui.workspace.kinds.nodes[kind], (300, 200))
    ui.find("Node name")
    return lambda: ui.workspace.graph.nodes[-1].settings


def in_order(ui, name, kind):
    return sorted(ui.find_all(name, kind), key=lambda x: x.mapToGlobal(x.rect().topLeft()).y())


def choose(ui, place, text, name="Type"):
    box = ui.until(lambda: in_order(ui, name, QComboBox))[place]
    box.showPopup()
    box.hidePopup()
    box.activated.emit(box.findText(text))
    ui.settle()


def test_nested_output_is_described_with_no_python(ui):
    ui.open(ONE)
    settings, state = add(ui, "structured"), lambda: ui.workspace.graph.state
    ui.fill("Field name", "people\n")
    choose(ui, 0, "List of objects")
    ui.click(in_order(ui, "Add a field", QAbstractButton)[0])
    ui.type("role\n")
    choose(ui, 1, "Choice")
    ui.type('cook, "host, guest"\n')
    ui.click(in_order(ui, "Optional", QAbstractButton)[1])
    assert state()["people"].type == 'list[{"role": Literal["cook", "host, guest"] | None}]'
    assert "topic" not in state() and settings()["fields"][0]["key"] == "people"
    ui.click("Undo")
    assert not in_order(ui, "Optional", QAbstractButton)[1].isChecked()

    ui.click(in_order(ui, "From JSON…", QAbstractButton)[-1])
    dialog = ui.dialog()
    editor = ui.find("JSON example", within=dialog)
    editor.set_text("[1]")
    ui.click("Use its fields", dialog)
    assert "Paste an object" in ui.until(lambda: dialog.error)
    editor.set_text('{"people": [{"role": "cook", "age": 3}], "Due date": null}')
    ui.click("Use its fields", dialog)
    ui.until(lambda: "due_date" in state())
    assert state()["people"].type == 'list[{"role": Literal["cook", "host, guest"], "age": int}]'
    assert state()["due_date"].type == "str | None"
    (model,) = ui.workspace.project.resources("models").values()
    reply = {"people": [{"role": "cook", "age": 3}], "due_date": None}
    assert {"text": json.dumps(reply)} in model.settings["replies"]
    ui.click(in_order(ui, "Remove the field", QAbstractButton)[-1])
    assert "due_date" not in state()


def test_a_tools_address_follows_a_renamed_parameter(ui):
    tool = '[tools.find]\nkind = "http"\ndescription = "Finds."\nurl = "http://localhost/{id}"\n'
    ui.open(f'{ONE}\n{tool}parameters = [{{ name = "id", type = "integer" }}]')
    ui.workspace.go_to("", ui.workspace.project.resources("tools")["find"].id, "parameters", 0)
    assert ui.find("Type", QComboBox).currentText() == "Whole number"
    ui.fill("Field name", "order\n")
    settings = ui.workspace.project.resources("tools")["find"].settings
    assert settings["parameters"] == [{"name": "order", "type": "integer"}]
    assert settings["url"] == "http://localhost/{order}"


def test_a_rule_and_a_map_offer_fields_and_the_item_takes_its_type(ui):
    ui.open(REVIEW.replace('"name": str', '"name": Literal["Ada", "Bo"]'))
    workspace, graph = ui.workspace, ui.workspace.graph
    workspace.go_to("", graph.routes(graph.routers[0])[0].id, "key", 0)
    choose(ui, 0, "order.who.name", "Key")
    choose(ui, 0, "Bo", "Value")
    assert graph.routes(graph.routers[0])[0].settings["value"] == "Bo"
    router = start_router(workspace.project, workspace.kinds, graph, "write", "map", "judge")
    assert router.settings["list"] == "order.lines"
    assert graph.state["item"].type == '{"sku": str, "count": int | None}'


def test_a_keys_fields_are_edited_and_prompts_follow(ui):
    ui.open(REVIEW)
    ui.editor.commands.run("show.keys")
    ui.click("order")
    in_order(ui, "Field name", QLineEdit)[3].setFocus()
    ui.press("Ctrl+A")
    ui.type("size\n")
    choose(ui, 4, "Choice")
    ui.type("S, M\n")
    graph = ui.workspace.graph
    assert 'list[{"size": Literal["S", "M"], "count": int | None}]' in graph.state["order"].type
    assert "{order.lines.last.size}" in graph.node("write").settings["values"][0]["value"]


def test_a_prompt_opens_large_beside_its_preview(ui):
    ui.open(REVIEW)
    settings = add(ui, "chat")
    ui.click("Expand", ui.find("Prompt", QPlainTextEdit).parentWidget().parentWidget())
    dialog = ui.dialog()
    ui.type("To {order.wh")
    ui.press("Down", "Return")
    ui.type(" at {score} ")
    preview = ui.find("Preview", QPlainTextEdit, dialog)
    assert preview.toPlainText() == "To ‹name› at 1 "
    ui.workspace.set_sample({"order": {"who": {"name": "<b>Ada"}}})
    assert preview.toPlainText() == "To <b>Ada at 1 "
    ui.click("Done", dialog)
    assert settings()["prompt"] == "To {order.who.name} at {score} "


def test_the_form_asks_for_the_inputs_and_the_result_comes_first(ui, run):
    run.open_toml(REVIEW)
    ui.press("Ctrl+F5")
    dialog = ui.dialog()
    assert not any(ui.find_all(key, within=dialog) for key in ("draft", "score", "remark"))
    ui.click("Add to lines", dialog)
    ui.type("tea")
    ui.click("Run", dialog)
    assert "order: who: name: It needs a value" in ui.until(lambda: dialog.error)
    ui.click("Other keys (3)", dialog)
    run.submit("Run", name="Ada", remark="Soon.")
    assert run.values["order"] == {"who": {"name": "Ada"}, "lines": [{"sku": "tea"}]}
    run.command("show.state")
    title, result, rest = run.parts.state.feed.rows[:3]
    assert isinstance(result, KeyRow) and isinstance(rest, Caption)
    assert (title.title, result.key) == ("RESULT", "draft")
    assert [block.text for block in result.blocks] == ["Dear Ada: tea. Soon."]

    ui.press("Ctrl+F5")  # What is sent again is in sight.
    dialog = ui.dialog()
    assert [ui.find(x, QPlainTextEdit, dialog).text() for x in ("sku", "remark")] == [
        "tea",
        "Soon.",
    ]
    ui.click("Cancel", dialog)


def test_a_key_that_a_node_rewrites_is_asked_for_after_the_other_inputs(ui, run):
    run.open_toml("""
        format = 1
        edges = [{ from = "START", to = "a" }]
        state = { draft = { type = "str" }, topic = { type = "str" } }
        nodes.a = { kind = "set_state", values = [{ key = "draft", value = "{topic}{draft}" }] }
    """)
    ui.press("Ctrl+F5")
    ui.dialog()
    ui.type("tea")
    run.submit("Run")
    assert run.values == {"topic": "tea", "draft": "tea"}


def test_a_list_of_texts_is_typed_line_by_line(ui, run):
    run.open_toml(ONE)
    run.start(seen="ann\nbo, jr\n")
    assert run.values["seen"] == ["ann", "bo, jr", "a"]
    run.start()
    assert run.values["seen"] == ["ann", "bo, jr", "a"]

import json

from tests.ui.evals.test_evals_journey import click_row

CASE = {
    "name": "whole",
    "input": "two\r\nlines\u00a0",
    "then": ["more", {"n": 2}],
    "answers": [{"node": "ask", "answer": True}],
    "expect": [
        {"tool": "find", "arguments": {"id": 1}},
        {"exact": ["x" * 30_000]},
        *({"contains": f"word {n}"} for n in range(10)),
    ],
    "context": {"user": "ada"},
    "config": {"tier": 2},
    "notes": "From a complaint",
}


def test_editing_a_case_changes_only_what_was_typed(ui, run):
    file = ui.folder / "cases.jsonl"
    file.write_text(json.dumps(CASE))
    run.open_toml('format = 1\nname = "Empty"')
    run.command("show.cases")
    table = ui.editor.evals.cases.table

    def edit(name, **fields):
        ui.until(lambda: table.rows and table.rows[0].name == json.loads(file.read_bytes())["name"])
        click_row(ui, table, 0)
        ui.click("Edit the case")
        run.submit("Save", Name=name, **fields)
        return json.loads(file.read_bytes())

    assert edit("renamed") == CASE | {"name": "renamed"}
    typed = {"Further inputs": '["bye"]', "Context": '{"user": "bo"}', "Config values": ""}
    wanted = CASE | {"name": "again", "then": ["bye"], "context": {"user": "bo"}}
    del wanted["config"]
    assert edit("again", **typed) == wanted

    ui.click("Edit the case")
    dialog = ui.dialog()
    ui.fill("Context", "[1]", dialog)
    ui.click("Save", dialog)
    assert ui.until(lambda: dialog.error).startswith("Context: Give a JSON object")


def test_answers_and_expectations_are_edited_field_by_field(ui, run):
    drafts = {"note": "default.note", "subject": "default.subject"}
    said = {"amount": 5, "note": "As drafted", "subject": "Your order"}
    answer = {"node": "ask", "question": "Send it?", "answer": said, "unedited": drafts}
    expect = [{"tool": "pay", "arguments": {"amount": 5}}, {"judge": "It is kind"}]
    file = ui.folder / "cases.jsonl"
    file.write_text(json.dumps({"name": "a", "input": "Hi", "answers": [answer], "expect": expect}))
    run.open_toml('format = 1\nname = "Empty"')
    run.command("show.cases")
    table = ui.editor.evals.cases.table
    ui.until(lambda: table.rows)
    click_row(ui, table, 0)
    ui.click("Edit the case")
    dialog = ui.dialog()
    ui.find("Gives a score", within=dialog).click()
    ui.click("Add an answer", dialog)
    ui.click("Save", dialog)
    assert ui.until(lambda: dialog.error).startswith("An answer is empty")
    ui.type("yes")
    typed = {"amount": "7", "note": "Mine", "Arguments": '{"amount": 7}', "At least": "0.5"}
    run.submit("Save", **typed)
    saved = json.loads(file.read_bytes())
    answer |= {"answer": said | {"amount": 7, "note": "Mine"}}
    assert saved["answers"] == [answer | {"unedited": {"subject": "default.subject"}}, "yes"]
    assert saved["expect"] == [
        {"tool": "pay", "arguments": {"amount": 7}},
        {"judge": "It is kind", "at_least": 0.5},
    ]

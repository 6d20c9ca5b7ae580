"""Nothing takes the focus from someone who is typing, and no stray key answers."""

import pytest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from studio.ui.kit import keyboard
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import Dialog, answered, ask

GATED = """
    import pathlib, time

    class State(MessagesState):
        answer: Any

    def wait(state):
        gate = pathlib.Path(__file__).with_name("gate")
        while not gate.exists():
            time.sleep(0.01)
        kind = gate.read_text()
        if kind == "failure":
            raise ValueError("no")
        if kind == "input":
            return {"answer": input("Name? ")}
        schema = {"type": "boolean" if kind == "approval" else "string"}
        return {"answer": interrupt("Refund?", response_schema=schema)}

    builder = StateGraph(State)
    builder.add_node(wait)
    builder.add_edge(START, "wait")
    graph = builder.compile()
"""
SLOW = """
    import pathlib, time

    while not pathlib.Path(__file__).with_name("gate").exists():
        time.sleep(0.01)

    class State(TypedDict):
        topic: str

    builder = StateGraph(State)
    builder.add_node("a", lambda state: {})
    builder.add_edge(START, "a")
    graph = builder.compile()
"""
KINDS = ["approval", "question", "input", "failure"]


def send(ui, run):
    (ui.folder / "gate").unlink(missing_ok=True)
    ui.run(run.parts.runs.open_thread())
    run.command("show.chat")
    ui.fill("Message", "go\n")
    ui.until(lambda: run.session.phase == "running" and not run.parts.chat.composer.text())


def arrive(ui, run, kind):
    (ui.folder / "draft").write_text(kind)
    (ui.folder / "draft").rename(ui.folder / "gate")
    ui.until(lambda: run.session.prompt or not run.view.busy)
    ui.settle()
    return len(run.session.thread.events)


def test_what_a_run_asks_leaves_the_message_being_typed_alone(ui, run):
    run.open_python(GATED)
    composer = run.parts.chat.composer
    for kind in KINDS:
        send(ui, run)
        ui.type("and then")
        events = arrive(ui, run, kind)
        ui.type(" some more")
        assert QApplication.focusWidget() is composer and composer.isVisible()
        if kind != "failure":
            ui.type("\n")
        assert composer.text() == "and then some more"
        assert run.parts.chat.attention.isVisible() and len(run.session.thread.events) == events


def test_what_a_run_asks_leaves_a_field_of_the_inspector_alone(ui, run):
    run.open_python(GATED)
    for kind in KINDS:
        send(ui, run)
        ui.workspace.reveal(("wait",), "code")
        ui.settle()
        field = ui.focused()
        ui.press("Ctrl+End")
        ui.type(" # one")
        events = arrive(ui, run, kind)
        ui.type(" two three")
        assert QApplication.focusWidget() is field and "# one two three" in field.text()
        assert len(run.session.thread.events) == events
        ui.click("Show")
        assert ui.editor.right.current == "state"
        if kind == "approval":
            ui.type(" ")
            ui.find("Yes").setFocus()
            ui.type("so it goes on \n")
            assert not run.view.busy and len(run.session.thread.events) == events


def test_keys_typed_while_the_graph_loads_go_to_the_input_form(ui, run):
    run.open_python(SLOW)
    run.select("a")
    ui.press("F5")
    ui.until(lambda: run.session.phase == "loading")
    ui.press("Delete")
    ui.type("a fine teax")
    ui.press("Backspace", "Return")
    assert QApplication.focusWidget() is ui.editor.canvas
    (ui.folder / "gate").touch()
    dialog = ui.dialog()
    assert not ui.workspace.document.modified
    ui.type(" cup")
    ui.click("Run", dialog)
    ui.until(lambda: run.status == "Finished")
    assert run.values == {"topic": "a fine tea cup"}


def test_a_dialog_waits_for_a_pause_and_no_stray_key_answers_it(ui, run, monkeypatch):
    run.open_python(SLOW)
    run.command("show.chat")
    with monkeypatch.context() as patch:
        patch.setattr(keyboard, "PAUSE_SECONDS", 60)
        field = ui.fill("Message", "one")
        asking = ui.editor.spawn(ask(ui.editor, "Go on?", "", {"yes": "Yes"}))
        ui.settle()
        ui.type(" two")
        assert not QApplication.activeModalWidget() and field.text() == "one two"
        patch.setattr(keyboard, "PAUSE_SECONDS", 0.01)
        ui.type(".")
    dialog = ui.dialog()
    ui.type(" three \n")
    assert not asking.done()
    ui.press("Tab", "Tab")
    assert ui.focused() is ui.find("Yes", within=dialog)
    ui.press("Space")
    assert ui.until(asking.done) and asking.result() == "yes"


@pytest.mark.parametrize(("make", "asks"), [(CodeEditor, True), (QLineEdit, False)])
def test_escape_asks_before_it_discards_typed_work(ui, make, asks):
    ui.open("format = 1\n")
    dialog, field = Dialog(ui.editor, "Edit"), make()
    field.setAccessibleName("Text")
    dialog.body.addWidget(field)
    dialog.add_buttons("Apply")
    editing = ui.editor.spawn(answered(dialog))
    ui.fill("Text", "1 2", ui.dialog())
    ui.press("Escape")
    if asks:
        ui.dialog()
        ui.press("Escape")
        assert ui.dialog() is dialog and field.text() == "1 2"
        ui.press("Escape")
        ui.click("Discard", ui.dialog())
    assert ui.until(editing.done) and not editing.result()
    assert not [x for x in ui.window.findChildren(QDialog) if x.isVisible()]

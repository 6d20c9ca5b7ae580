"""The main job from the welcome screen to an export, with the mouse, keys and the real runner."""

from PySide6.QtWidgets import QComboBox

from tests.support.canvas import arcs
from tests.support.graphs import load_export


def from_welcome(ui, run, button):
    ui.start()
    ui.click(button)
    if button == "New project…":
        ui.fill("Name", "Doubler\n", ui.dialog())
    ui.until(lambda: ui.editor)
    run.spare_nothing()
    ui.activate(ui.window)


def add_key(ui, name, kind, reducer=""):
    ui.click("Add a key")
    ui.type(f"{name}\n")
    ui.fill("Type", f"{kind}\n")
    if reducer:
        ui.find("A new value", QComboBox).setFocus()
        ui.press("Down")
    ui.click(name)


def add_python(ui, mouse, name, at, result):
    mouse.drag(mouse.in_palette("Python"), at)
    mouse.click(ui.workspace.selected_names()[0])
    ui.press("F2", "Ctrl+A")
    ui.type(f"{name}\n")
    ui.fill("Code", f"def {name}(state):\nreturn {result}")
    ui.activate(ui.window)  # off screen, a list of completions leaves it inactive


def test_draw_run_step_rewind_and_export(ui, run, mouse):
    from_welcome(ui, run, "New project…")
    ui.editor.right.show_tab("keys")
    add_key(ui, "n", "int")
    add_key(ui, "log", "list[str]", "add")
    add_python(ui, mouse, "double", (0, 100), '{"n": state["n"] * 2}')
    add_python(ui, mouse, "left", (-130, 260), '{"log": ["left"]}')
    add_python(ui, mouse, "right", (130, 260), '{"log": ["right"]}')
    mouse.connect("START", "double")
    mouse.connect("double", "left")
    mouse.drag(mouse.handle("double", route=True), (200, 130), "double")
    ui.type("rules\n")
    ui.fill("Label", "small")
    ui.fill("Python condition", 'state["n"] < 10')
    ui.activate(ui.window)
    mouse.connect("left", "right")
    mouse.connect("left", "END")
    mouse.drag(mouse.handle("right"), mouse.wire("left", "END"))
    drawn = arcs(ui.workspace.graph)
    assert drawn == [
        "START>double",
        "double>double:small",
        "double>left:otherwise",
        "left+right>END",
        "left>right",
    ]
    ui.press("Ctrl+Z")
    assert arcs(ui.workspace.graph) != drawn
    ui.press("Ctrl+Shift+Z", "Ctrl+S")
    ui.until(lambda: not ui.workspace.document.modified)
    folder = ui.workspace.document.target.folder
    run.open(folder, trusted=False)
    assert arcs(ui.workspace.graph) == drawn

    mouse.click("left")
    ui.press("F9")
    ui.click("Run")
    run.submit("Run", n="3")
    assert (run.status, run.values["n"]) == ("Breakpoint before left", 12)
    assert (run.mark("double").count, run.marks()["left"]) == (2, "paused")
    assert run.taken() == {("START", "double"), ("double", "double"), ("double", "left")}
    changed = run.keys()["n",]
    assert (changed.old, changed.value, changed.writer) == ("6", "12", "by double")
    run.click("Step")
    assert run.values["log"] == ["left"]
    run.click("Continue")
    assert (run.status, run.values["log"]) == ("Finished", ["left", "right"])

    run.pick("double")
    assert (run.values["n"], run.mark("double").count, "left" in run.marks()) == (6, 1, False)
    ui.click("Edit")
    run.submit("Fork and run", n="1")
    assert (run.status, run.values["n"]) == ("Breakpoint before left", 16)
    lanes = run.lanes()
    assert lanes[1] == ["state edited", *["double"] * 4]

    run.open(folder, trusted=False)
    assert run.lanes() == lanes
    run.click("Continue")
    assert run.status == "Finished"

    ui.editor.middle.show_tab("python")
    ui.until(lambda: "builder.add_conditional_edges" in ui.editor.python.view.text())
    ui.press("Ctrl+E")
    ui.dialog().accept()
    exported = ui.until(lambda: sorted(folder.parent.rglob("doubler.py")))[0]
    ui.until(lambda: ui.editor.notices.texts)
    result = load_export(exported).graph.invoke({"n": 1})
    assert (result["n"], result["log"]) == (run.values["n"], run.values["log"])


def test_the_order_desk_is_approved_and_then_refused_on_another_branch(ui, run):
    from_welcome(ui, run, "Order desk")
    replies = []
    run.view.changed.connect(
        lambda: replies.extend(c.text for c in run.cards() if c.edge == "accent")
    )
    ui.press("F5")
    assert ui.dialog().inputs.value()["messages"][0]["content"] == "Where is my order A123?"
    ui.press("Return")
    ui.until(lambda: run.status == "Waiting for an answer")
    whole = run.values["messages"][-1]["content"]
    assert any(whole.startswith(reply) and reply != whole for reply in replies)

    run.click("Yes")
    assert run.marks()["refund"] == "done"
    run.pick("check delivery")
    run.click("Run on")
    run.click("No")
    assert (run.values["approved"], "refund" in run.marks()) == (False, False)
    run.pick("refund")
    assert run.values["approved"] is True

"""Ways in which editors of this sort lose or garble work."""

import random
import runpy
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from studio.model.project_file import read_project
from studio.ui.canvas.drawing.scene import Scene
from studio.ui.kit.code.editor import CodeEditor
from tests.support.canvas import arcs, project
from tests.support.graphs import export_source
from tests.support.model_server import ModelServer, Reply
from tests.support.random_edits import meaning
from tests.support.running import Running

LOOP = project(
    {"it's": (0, 130), "check": (0, 290)},
    [("START", "it's"), ("it's", "check")],
    """
[[routers]]
from = "check"
kind = "rules"
routes = [
    { label = "again", when = 'len(state["seen"]) < 3', to = "it's" },
    { label = "never", when = "False", to = "check" },
    { label = "done", to = "END" },
]""",
)


def reopened(ui):
    ui.press("Ctrl+S")
    ui.until(lambda: not ui.workspace.document.modified)
    ui.start(ui.folder)
    return ui.workspace.graph


def exported_run(ui):
    file = ui.folder / "exported.py"
    file.write_text(export_source(ui.workspace.project, ui.workspace.kinds), encoding="utf-8")
    return runpy.run_path(str(file))["graph"].invoke({"seen": []})["seen"]


def test_renaming_one_route_leaves_the_others_and_their_targets(ui, mouse):
    ui.open(LOOP)
    ui.editor.canvas.scene.route(None)
    wires = ui.editor.canvas.scene.cards["check"].wires
    mouse.double_click(next(w.label.centre for w in wires if w.edge.label == "again"))
    ui.type("once more\n")
    assert arcs(reopened(ui))[1:4] == [
        "check>END:done",
        "check>check:never",
        "check>it's:once more",
    ]
    assert exported_run(ui) == ["it's", "check"] * 2


def test_a_deleted_branch_leaves_no_hidden_edge(ui, mouse):
    ui.open(project({"a": (0, 130), "b": (-260, 300), "c": (0, 300), "d": (260, 300)}))
    mouse.connect("START", "a")
    for name in "bcd":
        mouse.connect("a", name)
    mouse.click("c")
    ui.press("Del", "Ctrl+Z", "Ctrl+Shift+Z")
    assert arcs(reopened(ui)) == ["START>a", "a>b", "a>d"]
    assert exported_run(ui) == ["a", "b", "d"]


def test_a_kind_that_is_not_installed_survives_editing_and_saving(ui, mouse):
    table = '[nodes.odd]\nkind = "theirs"\nlimits = { most = 3 }  # keep\n'
    ui.open(project({"a": (0, 130)}, [("a", "odd")], table) + "odd = [0, 300]\n")
    mouse.connect("odd", "END")
    mouse.drag("odd", (200, 300))
    assert "not installed" in ui.editor.canvas.describe(ui.workspace.selection[0])
    assert arcs(reopened(ui)) == ["a>odd", "odd>END"]
    assert table in (ui.folder / "graph.toml").read_text()


def test_a_router_with_a_loop_is_pasted_here_and_into_another_project(ui, mouse):
    ui.open(LOOP)
    before = arcs(ui.workspace.graph)
    ui.press("Ctrl+A", "Ctrl+C")
    mouse.move((320, 200))
    ui.press("Ctrl+V")
    assert mouse.selected() == ["it's 2", "check 2"]
    assert set(arcs(ui.workspace.graph)) - set(before) == {
        "it's 2>check 2",
        "check 2>it's 2:again",
        "check 2>check 2:never",
        "check 2>END:done",
    }
    ui.press("Ctrl+Z")
    assert arcs(ui.workspace.graph) == before and not ui.workspace.document.modified
    ui.open("format = 1\n")
    ui.press("Ctrl+V", "Ctrl+0")
    ui.editor.canvas.operations.link("START", "it's", route=False)
    assert arcs(ui.workspace.graph) == before
    assert exported_run(ui) == ["it's", "check"] * 2


def test_routes_and_breakpoints_follow_a_renamed_node(ui, mouse):
    ui.open(LOOP)
    mouse.click("it's")
    ui.press("F9", "F2")
    ui.type('Bob\'s "step"\n')
    assert 'check>Bob\'s "step":again' in arcs(ui.workspace.graph)
    assert list(ui.editor.canvas.decor.dots) == ['Bob\'s "step"']
    assert len(exported_run(ui)) == 4


def compose(ui, text):
    """Spell a word as an input method does while the editor works, then confirm it."""
    field = ui.focused()
    for spelling in ("s", "shen", "shen'he"):
        QApplication.sendEvent(field, QInputMethodEvent(spelling, []))
    ui.editor.saving.autosave.timeout.emit()
    ui.editor.problems.checker.request()
    ui.until(lambda: ui.editor.problems.checker.is_current)
    confirm = QInputMethodEvent()
    confirm.setCommitString(text)
    QApplication.sendEvent(field, confirm)
    assert field.hasFocus()


def test_chinese_is_composed_in_a_name_a_prompt_and_the_chat(ui, mouse):
    ui.open(project({}))
    mouse.click(mouse.in_palette("Chat model"))
    ui.press("F2")
    compose(ui, "审核")
    ui.press("Return")
    ui.fill("Instructions", "A ")
    compose(ui, "请")
    compose(ui, "审核")
    ui.workspace.flush()
    (node,) = ui.workspace.graph.nodes
    assert (node.name, node.settings["system"]) == ("审核", "A 请审核")
    ui.editor.right.show_tab("chat")
    box = ui.fill("Message", "")
    compose(ui, "你好")
    assert box.toPlainText() == "你好" and not ui.workspace.overlay.nodes


def test_a_big_graph_is_edited_during_a_run_and_checked_on_another_thread(ui, mouse, monkeypatch):
    places = {f"n{i}": (i % 25 * 260, 130 + i // 25 * 130) for i in range(500)}
    text = project(places, [("START", "n0"), *((f"n{i}", f"n{i + 1}") for i in range(499))])
    threads = set()
    monkeypatch.setattr(
        "studio.documents.drawn.check_project",
        lambda *_: threads.add(threading.current_thread()) or [],
    )
    run = Running(ui)
    run.open_toml(
        text.replace("def step(state):", "def step(state):\\n    __import__('time').sleep(1)")
    )
    ui.press("Ctrl+F5")
    ui.click("Run", ui.dialog())
    ui.until(lambda: run.marks().get("n0") in ("running", "done"))
    ui.activate(ui.window)
    ui.workspace.reveal(("n260",))
    before = meaning(ui.workspace.project)
    mouse.drag("n260", (2640, 1490))
    ui.press("Ctrl+-", "F2")
    ui.type("moved\n")
    assert ui.workspace.graph.positions["moved"] != places["n260"]
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert meaning(ui.workspace.project) == before and run.view.busy
    assert threads and threading.main_thread() not in threads
    assert sum(wire.path is not None for wire in ui.editor.canvas.scene.wiring.wires.boxes) < 250


def test_edits_are_offered_back_after_a_flood_of_messages_and_a_forced_quit(ui):
    code = "def step(state):\n    for n in range(5000):\n        print('message', n)\n    return {}"
    extra = f"[nodes.flood]\nkind = 'python'\ncode = '''\n{code}\n'''"
    (ui.folder / "graph.toml").write_text(project({}, [("START", "flood")], extra))
    root = Path(__file__).parents[2]
    command = [sys.executable, "-m", "tests.programs.force_quit", ui.folder]
    assert subprocess.run(command, cwd=root, timeout=120).returncode == 9
    ui.start(ui.folder)
    ui.click("Restore them")
    ui.until(lambda: ui.workspace.project.name == "Before and after")
    assert read_project(ui.folder / "graph.toml").name == "Test"


def test_secrets_reach_no_file_clipboard_or_export(ui, mouse, monkeypatch, capfd):
    monkeypatch.setenv("SHOP_TOKEN", "MARKER-from-the-environment")
    run = Running(ui)
    run.open_toml(project({}))
    mouse.click(mouse.in_palette("HTTP request"))
    with ModelServer(Reply(status=500)) as server:
        ui.fill("Address", f"http://shop:MARKER-password@{server.host}/\n")
        ui.fill("Address", f"{server.url}/orders")
        ui.click("Add to Headers")
        ui.type("Authorization")
        for name, text in (("Value", "Bearer MARKER-typed"), ("Then the variable", "MARKER-key")):
            ui.fill(name, text)
            ui.workspace.flush()
            assert "MARKER" not in ui.workspace.document.diff()
        ui.fill("Value", "Bearer")
        ui.fill("Then the variable", "SHOP_TOKEN\n")
        run.start()
    assert "Bearer MARKER-from-the-environment" in server.requests[0].headers.values()
    assert run.marks()["http request"] == "failed"
    ui.editor.canvas.setFocus()
    ui.press("Ctrl+A", "Ctrl+C")
    ui.run(ui.editor.saving.save())
    seen = [QApplication.clipboard().text().encode()]
    assert b"SHOP_TOKEN" in seen[0]
    seen += [export_source(ui.workspace.project, ui.workspace.kinds).encode(), run.texts().encode()]
    seen += [file.read_bytes() for file in ui.folder.rglob("*") if file.is_file()]
    assert not any(b"MARKER" in data for data in [*seen, "".join(capfd.readouterr()).encode()])


def test_a_key_in_code_stays_off_the_clipboard_and_survives_cut_and_paste(ui, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "MARKER-1234")
    code = "def call(state):\n    return {'seen': ['MARKER-1234']}\n"
    ui.open(project({"call": (0, 130)}, [("START", "call"), ("call", "END")]))
    with ui.workspace.editing("Edit"):
        graph = ui.workspace.graph
        ui.workspace.project.put(graph, replace(graph.node("call"), settings={"code": code}))
    ui.editor.canvas.setFocus()
    ui.press("Ctrl+A", "Ctrl+X")
    copied = QApplication.clipboard().text()
    assert "[hidden:SHOP_TOKEN]" in copied and "MARKER" not in copied
    ui.press("Ctrl+V")
    assert ui.workspace.graph.node("call").settings["code"] == code

    QApplication.clipboard().setText(f"{copied} ")  # It stands for a copy from another window.
    ui.press("Ctrl+V")
    assert any("[hidden:SHOP_TOKEN]" in text for text in ui.editor.notices.texts)

    view = CodeEditor()
    view.setParent(ui.editor)
    view.set_text(code)
    view.selectAll()
    for is_read_only in (False, True):
        view.setReadOnly(is_read_only)
        view.copy()
        assert ("MARKER" not in QApplication.clipboard().text()) == is_read_only


COMMANDS = ["cut", "copy", "paste", "duplicate", "delete", "group", "subgraph", "column", "row"]
COMMANDS += ["move-left", "undo", "redo", "inspect", "up", "next-edge"]


@pytest.mark.parametrize("seed", range(2))
def test_after_random_editing_the_canvas_equals_the_model_and_undo_restores_the_file(ui, seed):
    dice = random.Random(seed)
    editor, workspace = ui.open(LOOP), ui.workspace
    canvas, kinds = editor.canvas, workspace.kinds

    def picture(scene):
        wires = [(w.edge, w.source.box, w.target.box) for w in scene.wiring.wires.boxes]
        return (
            {n: (c.node, c.box) for n, c in scene.cards.items()},
            sorted(map(repr, wires)),
            scene.notes,
        )

    for _ in range(70):
        names = list(canvas.scene.cards)
        if dice.random() < 0.4:
            kind = dice.choice([*kinds.nodes.values(), *workspace.router_kinds()])
            at = dice.randrange(-600, 600), dice.randrange(600)
            canvas.operations.add(kind, at, dice.choice(names))
            canvas.operations.link(dice.choice(names), dice.choice(names), route=False)
        else:
            workspace.select(map(workspace.key_of, dice.sample(names, dice.randint(1, 2))))
            editor.commands[dice.choice(COMMANDS)].trigger()
        ui.settle()
        assert picture(canvas.scene) == picture(Scene(workspace.graph, canvas.scene.text_of))
    ui.run(editor.saving.save())
    assert meaning(read_project(ui.folder / "graph.toml")) == meaning(workspace.project)
    while workspace.project.done:
        editor.commands.run("undo")
    ui.run(editor.saving.save())
    assert (ui.folder / "graph.toml").read_text() == LOOP

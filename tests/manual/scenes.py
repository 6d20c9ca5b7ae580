"""What the guides do in the window, with the mouse and the keyboard.

A scene calls `show(name)` wherever its guide has a picture.
"""

import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from studio.debugger import breakpoints
from studio.protocol.requests import Breakpoint
from studio.target import DataFolder
from studio.ui.canvas.drawing.card_art import tool_spots
from tests.manual.pages import ROOT, copy_shop
from tests.support.canvas import Pointer
from tests.support.remote import free_port
from tests.support.running import Running
from tests.ui.evals import test_experiments as reruns


class Stage:
    def __init__(self, ui, show=lambda name: None):
        self.ui, self.show = ui, show
        self.run, self.mouse = Running(ui), Pointer(ui)

    def open(self, target):
        self.run.open(target)
        self.ui.until(lambda: hasattr(self.ui.editor, "evals"))

    def shop(self, guide):
        return copy_shop(self.ui.folder / "shop", guide)

    def ask(self, message):
        self.ui.press("Ctrl+F5")
        self.ui.dialog()
        self.ui.press("Ctrl+A")
        self.ui.type(f"{message}\n")
        self.ui.until(lambda: self.run.view.step)
        self.run.rest()

    def add_after(self, node, search):
        self.mouse.click(self.mouse.handle(node))
        self.ui.type(f"{search}\n")
        self.ui.activate(self.ui.window)

    def click_row(self, table, row):
        at = table.visualRect(table.model().index(row, 0)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)
        self.ui.settle()

    def break_before_tool(self, name):
        spots = tool_spots(self.mouse.canvas.scene.cards["tools"])
        self.mouse.click(next(spot for tools, spot in spots if name in tools))

    def break_at_line(self, text):
        self.ui.editor.middle.show_tab("python")
        view = self.ui.editor.python.view
        self.ui.until(lambda: view.margin.takes_clicks and text in view.text())
        view.go_to(line := view.text().partition(text)[0].count("\n") + 1)
        self.ui.settle()
        at = view.margin.box_of(line).center().toPoint()
        QTest.mouseClick(view.margin, Qt.MouseButton.LeftButton, pos=at)
        self.ui.settle()

    def correct_the_price(self):
        self.run.pick("find_order")
        result = self.run.values["messages"][2]["content"]
        self.run.act(("messages", 2), "Edit this message…")
        self.ui.fill("Content", result.replace("340.0", "34.0"), self.ui.dialog())

    def evaluate(self, code):
        self.ui.editor.bottom.show_tab("evaluate")
        self.ui.fill("Expression", f"{code}\n")
        results = self.run.parts.lines.evaluate.results
        return self.ui.until(lambda: results.text().partition(f"› {code}\n")[2])

    def debug_command(self, line, folder, *ticked):
        self.ui.start()
        self.ui.window.page.commands["debug-command"].trigger()
        dialog = self.ui.dialog()
        self.ui.find("Command", within=dialog).setText(line)
        self.ui.find("Folder", within=dialog).setText(str(folder))
        for name in ticked:
            self.ui.find(name, within=dialog).click()
        self.ui.click("Debug", dialog)
        self.ui.until(lambda: self.ui.editor)

    def close_command(self):
        self.ui.until(lambda: self.ui.workspace.document.command.status is not None)
        self.ui.run(self.ui.window.close_document())


def draw_haiku_desk(stage):
    ui, mouse = stage.ui, stage.mouse
    ui.start()
    ui.click("New project…")
    ui.fill("Name", "Haiku desk\n", ui.dialog())
    ui.until(lambda: ui.editor)
    stage.run.spare_nothing()
    ui.activate(ui.window)
    stage.add_after("START", "chat")
    stage.add_after("chat model", "approval")
    mouse.connect("approval", "END")
    stage.show("first-route")
    ui.type("approved\n")
    ui.activate(ui.window)
    mouse.click("approval")
    mouse.connect("approval", "chat model")
    ui.press("Ctrl+S")
    ui.until(lambda: not ui.workspace.document.modified)
    stage.show("first-drawn")
    return ui.workspace.document.target.folder


def first_agent(stage):
    run = stage.run
    draw_haiku_desk(stage)
    stage.ask("Write a haiku")
    run.click("No")
    stage.show("first-question")
    run.click("Yes")
    run.pick("input")
    run.act(("messages", 0), "Edit this message…")
    run.submit("Fork and run", Content="Write a limerick")
    stage.show("first-fork")


def your_agent(stage):
    ui, run = stage.ui, stage.run
    stage.open(stage.shop("your-agent") / "agent.py")
    stage.break_before_tool("refund")
    stage.show("agent-open")
    stage.ask("Where is my order A123?")
    stage.show("agent-paused")
    run.command("show.trace")
    table = ui.editor.evals.trace.table
    stage.click_row(table, max(n for n, row in enumerate(table.rows) if row.span.kind == "model"))
    stage.show("agent-trace")
    run.command("show.timeline")
    stage.correct_the_price()
    run.submit("Fork and run")
    assert run.values["messages"][-1]["tool_calls"][0]["args"]["dollars"] == 34
    stage.break_at_line('return {"item"')
    run.press("Ctrl+Shift+F5")
    ui.until(lambda: run.status == "Breakpoint in find_order")
    assert stage.evaluate('order["cents"] / 100') == "34.0"
    stage.show("agent-line")


def failing_test(stage):
    ui, run = stage.ui, stage.run
    shop = stage.shop("tests-and-apps")
    stage.debug_command("pytest", shop, "At a failed pytest test")
    ui.until(lambda: ui.find_all("Let it go on"), timeout=60)
    ui.editor.bottom.show_tab("timeline")
    stage.show("test-failed")
    run.pick("input")
    run.act(("messages", 0), "Edit this message…")
    ui.fill("Content", "where is A123", ui.dialog())
    ui.click("Fork and run")
    ui.click("Fork anyway")
    ui.click("Fork in the program")
    ui.until(lambda: run.status == "Finished")
    stage.show("test-fork")
    ui.click("Let it go on")
    stage.close_command()


def web_app(stage):
    ui, run = stage.ui, stage.run
    shop, port = stage.shop("why-it-went-wrong"), free_port()
    breakpoints.save(DataFolder.at(shop / ".sgstudio"), [Breakpoint("tool", tool="refund")])
    stage.debug_command(f"uvicorn app:app --port {port}", shop)
    ui.until(lambda: "Uvicorn running" in run.parts.console.text.toPlainText())
    with ThreadPoolExecutor() as pool:
        for question in ("Hello", "Where+is+A123"):
            reply = pool.submit(
                urlopen, f"http://127.0.0.1:{port}/ask?question={question}", timeout=30
            )
            ui.until(lambda reply=reply: reply.done() or run.session.paused)
        ui.activate(ui.window)
        ui.editor.bottom.show_tab("timeline")
        stage.show("app-paused")
        run.press("F5")
        ui.until(reply.done)
    assert b"$34.00" in reply.result().read()
    ui.click("Stop the command")
    stage.close_command()


def why_it_went_wrong(stage):
    ui, run = stage.ui, stage.run
    stage.open(stage.shop("why-it-went-wrong") / "agent.py")
    stage.ask("Refund B456 now!")
    dialog = reruns.ask(run, "Find the deciding step…")
    next(box for box in dialog.findChildren(QCheckBox) if box.text() == "not").click()
    reruns.choose(run, dialog, "Kind", "Calls the tool")
    ui.fill("Expected", "refund", dialog)
    reruns.allow(run, dialog)
    stage.show("why-ask")
    reruns.begin(run, dialog)
    assert reruns.results(run).rows[0].text == "“model” decided it, at step 6."
    assert "Step 8: refund" in [row.title for row in reruns.shares(reruns.results(run))]
    assert run.status == "Looking back at Step 4: find_order (first run)"
    stage.show("why-found")
    run.command("show.timeline")
    dialog = reruns.ask(run, "Run many times…")
    reruns.choose(run, dialog, "Run", "Only that node")
    reruns.choose(run, dialog, "Group by", "Tool calls")
    reruns.begin(run, dialog)
    assert [row.title for row in reruns.shares(reruns.results(run))] == ["15 of 20", "5 of 20"]
    stage.show("why-times")


def keep_it_fixed(stage):
    ui, run = stage.ui, stage.run
    shop = stage.shop("why-it-went-wrong")  # The picture shows the old prompt.
    stage.open(shop / "agent.py")
    stage.ask("Where is my order A123?")
    run.command("run.save_test")
    ui.fill("Name", "late teapot", ui.dialog())
    stage.show("keep-save")
    run.submit("Save")
    run.command("show.cases")
    cases = ui.editor.evals.cases
    ui.click("Import…")
    ui.dialog().setDirectory(str(shop))
    ui.focused().setText("questions.csv")
    ui.press("Return")
    ui.until(lambda: len(cases.table.rows) == 4)
    ui.click("Run all")
    ui.click("Allow and run", ui.dialog())
    ui.until(lambda: "passed" in cases.summary.text() and not cases.evaluating.running)
    stage.click_row(cases.table, 1)
    ui.until(lambda: not ui.editor.notices.texts)
    stage.show("keep-cases")


def ship_it(stage):
    ui, run = stage.ui, stage.run
    stage.open(shutil.copytree(ROOT / "projects/order-desk", ui.folder / "desk"))
    run.select("approve refund")
    ui.editor.middle.show_tab("python")
    stage.show("ship-python")
    ui.editor.middle.show_tab("graph")
    run.command("export-folder")
    ui.fill("Folder", "~/desk-package", ui.dialog())
    ui.find("Add a small HTTP server").click()
    stage.show("ship-package")


def tour(stage):
    """The README's animation."""
    ui, run = stage.ui, stage.run
    stage.open(stage.shop("your-agent") / "agent.py")
    stage.break_before_tool("refund")
    ui.editor.bottom.show_tab("timeline")
    stage.show("tour", "Open the agent that you have, and set a breakpoint on a tool")
    stage.ask("Where is my order A123?")
    stage.show("tour", "It pauses before it refunds $340 for a $34 teapot")
    run.pick("find_order")
    stage.show("tour", "Rewind: the price was already wrong here")
    stage.correct_the_price()
    stage.show("tour", "Change the value")
    run.submit("Fork and run")
    run.press("F5")
    stage.show("tour", "Run on from there, as a new branch")


SCENES = [
    first_agent,
    your_agent,
    failing_test,
    web_app,
    why_it_went_wrong,
    keep_it_fixed,
    ship_it,
    tour,
]

"""Breakpoints at lines, the stack and the Evaluate tab, through the real window."""

import random
import sys
import textwrap
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from studio.documents.opening import open_document
from studio.model.kinds import load_kinds
from studio.protocol.requests import Breakpoint
from studio.target import find_target
from studio.ui.code import watches
from studio.ui.code.following import moves, outline
from studio.ui.code.places import Places, Spot
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.preferences import remember
from studio.ui.run.breakpoints.panel import describe
from studio.ui.workspace.sources import CodeField

PROJECTS = Path(__file__).parents[3] / "projects"
PRICES = """\
def price(item):
    cost = {"tea": 3, "pot": 34}[item]
    return cost
"""
SHOP = """
    from prices import price

    class State(TypedDict, total=False):
        item: str
        total: int

    async def bill(state):
        total = 0
        for item in ("tea", state["item"]):
            total += price(item)
        return {"total": total}

    def tip(state):
        return {"total": state["total"] + 1}

    builder = StateGraph(State).add_node(bill).add_node(tip)
    graph = builder.add_edge(START, "bill").add_edge("bill", "tip").compile()
"""
DRAWN = '''
    format = 1
    name = "Drawn"

    [state.n]
    type = "int"

    [nodes.count]
    kind = "python"
    code = """
    def count(state):
        a = state["n"] + 1
        b = a * 2
        return {"n": b}
    """

    [[edges]]
    from = "START"
    to = "count"
'''


def open_shop(run):
    (run.ui.folder / "prices.py").write_text(PRICES)
    run.open_python(SHOP)
    return run.parts.lines


def python_tab(run):
    run.ui.editor.middle.show_tab("python")
    view = run.ui.editor.python.view
    run.ui.until(lambda: view.margin.takes_clicks and run.ui.editor.python.compiler.is_current)
    return view


def line_with(editor, text):
    return next(n for n, line in enumerate(editor.text().split("\n"), 1) if text in line)


def click_margin(run, editor, text):
    editor.go_to(line := line_with(editor, text))
    run.ui.settle()
    at = editor.margin.box_of(line).center().toPoint()
    QTest.mouseClick(editor.margin, Qt.MouseButton.LeftButton, pos=at)
    run.ui.settle()


def dotted(editor):
    return [editor.text().split("\n")[line - 1].strip() for line in sorted(editor.margin.dots)]


def pointed(run):
    """The line that has the arrow in the view in the middle."""
    middle = run.ui.editor.middle
    editor = middle.widget(middle.current).findChild(CodeEditor)
    editor = run.parts.lines.source.editor if middle.current == "source" else editor
    return run.ui.until(
        lambda: editor.margin.arrow[0] and editor.text().split("\n")[editor.margin.arrow[0] - 1]
    ).strip()


def variables(run):
    return {row.name: row.text for row in run.parts.lines.stack.variables.rows}


def open_file(run, name):
    run.ui.press("Ctrl+P")
    run.ui.find("Open a file of the project")
    run.ui.type(f"{name}\n")
    return run.parts.lines.source.editor


def evaluate(run, code):
    panel = run.parts.lines.evaluate
    run.ui.editor.bottom.show_tab("evaluate")
    run.ui.fill("Expression", f"{code}\n")
    return run.ui.until(lambda: panel.results.text().partition(f"› {code}\n")[2])


def watched(run, *texts):
    table = run.parts.lines.evaluate.table
    run.ui.until(lambda: [row.text for row in table.rows] == list(texts))


def test_stepping_through_the_lines_of_two_files(run):
    lines, ui = open_shop(run), run.ui
    click_margin(run, python_tab(run), "total += price")
    ui.editor.middle.show_tab("graph")
    run.start(item="pot")
    assert pointed(run) == "total += price(item)" and ui.editor.right.current == "stack"
    assert variables(run) == {"state": "{'item': 'pot'}", "total": "0", "item": "'tea'"}
    assert "blocks the event loop" in run.texts(lines.stack)
    run.press("F11")
    assert pointed(run).startswith("cost =") and lines.source.source.name == "prices.py"
    assert [row.frame.function for row in lines.stack.frames.rows] == ["price", "bill"]
    run.press("F10")
    assert pointed(run) == "return cost" and evaluate(run, "cost * 2") == "6"
    lines.stack.frames.selectRow(1)
    assert pointed(run) == "total += price(item)" and evaluate(run, "total") == "0"
    assert evaluate(run, "state.update(item='tea')") == "None"
    assert variables(run)["state"] == "{'item': 'tea'}"
    run.press("Shift+F11")
    assert [row.frame.function for row in lines.stack.frames.rows] == ["bill"]
    click_margin(run, python_tab(run), "total += price")
    run.press("F5")
    assert run.values["total"] == 38 and not lines.stack.isVisible()
    assert ui.editor.middle.current == "graph"


def test_a_conditional_breakpoint_in_any_file_follows_edits_and_is_remembered(run):
    open_shop(run)
    ui, file = run.ui, run.ui.folder / "other.py"
    file.write_text(PRICES)
    editor = open_file(run, "other")
    editor.setFocus()
    editor.go_to(3)
    ui.press("Shift+F9")
    dialog = ui.dialog()
    ui.fill("Condition", "cost > 10\n", dialog)
    ui.until(lambda: run.session.breakpoints)
    assert [describe(point) for point in run.session.breakpoints] == ["At other.py, line 3, if"]
    file.write_text(f"import os\n\n{PRICES}")
    ui.until(lambda: "import os" in editor.text())
    assert dotted(editor) == ["return cost"]
    click_margin(run, editor, "import os")
    assert "never comes to line 1" in " ".join(ui.editor.notices.texts)

    ui.finish()
    file.write_text(f"\n\n\n\n{PRICES}")
    run.open(run.file)
    (point,) = run.session.breakpoints
    assert (point.line, point.condition) == (7, "cost > 10")


def test_a_drawn_node_pauses_in_its_code_field(run):
    run.open_toml(DRAWN)
    ui = run.ui
    run.select("count")
    field = ui.find("Code", CodeEditor, ui.editor.inspector)
    click_margin(run, field, "b = a * 2")
    field.setFocus()
    field.go_to(2)
    ui.press("End")
    ui.type("\na += 1")
    ui.workspace.flush()
    run.rename("count", "twice")
    assert dotted(field) == dotted(python_tab(run)) == ["b = a * 2"]
    assert describe(run.session.breakpoints[0]) == "At twice, line 4"
    ui.editor.middle.show_tab("graph")
    run.start(n="1")
    assert ui.editor.middle.current == "source" and pointed(run) == "b = a * 2"
    assert variables(run)["a"] == "3" and field.margin.arrow[0] == 4
    run.press("F10")
    assert pointed(run) == 'return {"n": b}'


def test_the_code_field_of_a_written_node_is_a_part_of_its_file(run):
    open_shop(run)
    run.select("bill")
    field = run.ui.find("Code", CodeEditor, run.ui.editor.inspector)
    click_margin(run, field, "total = 0")
    field.setFocus()
    field.go_to(1)
    run.ui.press("End")
    run.ui.type("\npass")
    run.ui.workspace.flush()
    assert dotted(field) == dotted(python_tab(run)) == ["total = 0"]


def test_a_failure_has_its_variables_and_its_frames_open_for_editing(run):
    lines, ui = open_shop(run), run.ui
    run.start(item="cup")
    run.click("Variables")
    assert variables(run) == {"item": "'cup'"}
    lines.stack.frames.selectRow(1)
    assert variables(run)["total"] == "3" and pointed(run) == "total += price(item)"
    lines.stack.frames.selectRow(0)

    said, script = ui.folder / "said", ui.folder / "my editor.py"
    script.write_text(f"import sys; open({str(said)!r}, 'w').write(sys.argv[1])")
    remember("editor", f'"{sys.executable}" "{script}" {{file}}:{{line}}')
    ui.click("Open in my editor", lines.stack)
    assert ui.until(lambda: said.exists() and said.read_text()) == f"{ui.folder / 'prices.py'}:2"

    ui.click("Edit", lines.stack)
    dialog = ui.dialog()
    ui.find("prices.py", CodeEditor, dialog).setFocus()
    ui.type('    item = "tea"\n')
    ui.press("Backspace")
    ui.click(dialog.primary)
    ui.until(lambda: lines.source.editor.margin.arrow[0] == 3)
    run.rest()
    run.press("F5")
    assert run.values["total"] == 7


def test_watches_follow_the_shown_step_and_do_not_run_when_a_project_is_opened(run, monkeypatch):
    lines, ui = open_shop(run), run.ui
    run.start(item="pot")
    assert evaluate(run, "state['total'] * 2") == "76"
    ui.press("Up")
    assert lines.evaluate.box.text() == "state['total'] * 2"
    ui.press("Ctrl+Return")
    ran = ui.folder / "ran"
    ui.fill("Expression", "open('ran', 'a').close()")
    ui.press("Ctrl+Return")
    watched(run, "76", "None")
    run.view.select(run.view.step.parent)
    watched(run, "74", "None")

    ui.finish()
    ran.unlink()
    run.open(run.file)
    ui.editor.bottom.show_tab("evaluate")
    watched(run, "Not evaluated yet", "Not evaluated yet")
    assert run.view.step and run.session.program is None and not ran.exists()
    ui.click("Evaluate the watches")
    watched(run, "76", "None")

    monkeypatch.setattr(watches, "PATIENCE", 0)
    ui.click("Evaluate the watches")
    watched(run, *["Cancelled after 0 seconds."] * 2)


def test_a_watch_is_coloured_for_a_change_in_a_part_that_is_cut_off(run):
    lines, ui = open_shop(run), run.ui
    run.start(item="pot")
    ui.editor.bottom.show_tab("evaluate")
    values = [
        "'word ' * 200_000 + str({})",
        "[*range(30_000), {}]",
        "n.eye(60) * n.eye(60)[30] * {}",
    ]
    for value in values:
        for part in ("state['total']", "len(state['item'])"):
            ui.fill("Expression", f"import numpy as n; {value.format(part)}")
            ui.press("Ctrl+Return")

    def shown():
        rows = lines.evaluate.table.rows
        return len(rows) == 6 and all(row.token != "faint" for row in rows) and rows

    before = ui.until(shown)
    run.view.select(run.view.step.parent)
    after = ui.until(lambda: shown() != before and shown())
    assert [row.text for row in after] == [row.text for row in before]
    assert [row.token for row in after] == ["warning", "text"] * 3


def test_an_endless_expression_is_cancelled_and_the_run_goes_on(run):
    lines = open_shop(run)
    run.parts.breakpoints.toggle([("tip",)])
    run.start(item="pot")
    run.ui.editor.bottom.show_tab("evaluate")
    run.ui.fill("Expression", "[0 for _ in iter(int, 1) if 0]\n")
    run.ui.click("Cancel", lines.evaluate)
    run.ui.until(lambda: "Cancelled." in lines.evaluate.results.text())
    assert run.session.paused
    run.press("Ctrl+F11")
    assert pointed(run) == 'return {"total": state["total"] + 1}'


@pytest.mark.parametrize("seed", range(30))
def test_a_line_is_found_again_after_random_edits(seed):
    rng = random.Random(seed)
    old = [f"line {n}" if n % 5 else "" for n in range(40)]
    new = list(old)
    for count in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(new) - 5), rng.randrange(len(new) - 5)
        block = new[at : at + rng.randint(1, 5)]
        kind = rng.choice(["add", "move", "indent"])
        if kind == "add":
            new.insert(at, f"new {count}")
        else:
            del new[at : at + len(block)]
            at = at if kind == "indent" else other
            new[at:at] = [textwrap.indent(line, "  ") for line in block]
    found = moves(outline("\n".join(old)), outline("\n".join(new)))
    assert all(new[found[n] - 1].strip() == line for n, line in enumerate(old, 1) if line)


def test_an_edited_line_keeps_its_breakpoint_and_a_deleted_one_loses_it():
    assert moves(outline("a\nb\nc\nd"), outline("x\na\nb + 1\nc")) == {1: 2, 2: 3, 3: 4}


@pytest.mark.parametrize("name", ["order-desk", "supervisor"])
def test_every_line_of_a_code_field_leads_to_its_generated_line_and_back(name):
    document = open_document(find_target(PROJECTS / name), load_kinds())
    places, module, checked = Places(document), document.module(), 0
    for number, (anchor, line) in enumerate(module.anchors, 1):
        point = Breakpoint("line", anchor=anchor, line=line)
        spot, origin = places.spot_of(point), module.locate(number)
        if isinstance(spot.source, CodeField):
            assert spot == Spot(CodeField(origin.graph, origin.record, origin.field), origin.line)
            assert places.lines_in(spot.source, point) == [line]
            written = places.text_with(point).split("\n")[line - 1]
            assert written.strip() in module.source.split("\n")[number - 1]
            checked += 1
    assert checked

"""An agent on the timeline, in the trace and in the Breakpoints tab."""

import shutil
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from studio.model.agents import agent_of
from studio.ui.run.words import step_name
from tests.support.running import LEFT

PROGRAM = Path(__file__).parents[2] / "programs" / "agents.py"


def run_agent(ui, run, name):
    run.open(f"{shutil.copy(PROGRAM, ui.folder)}:{name}")
    ask(ui, run)
    return run.parts.timeline.track


def ask(ui, run):
    ui.run(run.parts.runs.run({"messages": "shop"}))
    run.rest()


def rows(track, lane=0):
    """For each row, the title of each strand, and the slot and name of each of its steps."""
    found = list(track.lanes.lanes.values())[lane].rows
    return [
        (strand.title, [(dot.slot, step_name(dot.step)) for dot in strand.dots])
        for row in found
        for strand in row
    ]


def test_parallel_subagents_have_a_lane_each_that_the_mouse_and_the_keys_follow(ui, run):
    track = run_agent(ui, run, "delegating")
    inner = [(2, "researcher ›"), (3, "model"), (4, "price"), (5, "model")]
    own, *others = rows(track)
    assert own == ("", [(0, "input"), (1, "model"), (6, "researcher ×2"), (7, "model")])
    assert sorted(others) == [("researcher: rice", inner), ("researcher: tea", inner)]

    upper, lower = (row[0] for row in track.lane.rows[1:])
    track.horizontalScrollBar().setValue(0)
    track.verticalScrollBar().setValue(track.verticalScrollBar().maximum())
    at = track.point_of(lower.dots[2].step)
    QTest.mouseClick(track.viewport(), LEFT, pos=at.toPoint())
    assert run.view.step is lower.dots[2].step
    for key, dot in (
        (Qt.Key.Key_Up, upper.dots[2]),
        (Qt.Key.Key_Right, upper.dots[3]),
        (Qt.Key.Key_Right, upper.joins),
        (Qt.Key.Key_Left, track.lane.main.dots[1]),
        (Qt.Key.Key_Down, upper.dots[0]),
    ):
        QTest.keyClick(track, key)
        assert run.view.step is dot.step

    ui.run(run.session.fork(lower.dots[1].step))
    run.rest()
    assert run.status == "Finished"
    assert dict(rows(track, 1))[lower.title][1:] == [(6, "price"), (7, "model")]


def test_sends_have_a_lane_each(ui, run):
    track = run_agent(ui, run, "sending")
    assert sorted(title for title, _ in rows(track)[1:]) == [
        f"write: {title}" for title in ("Brewing", "Origins", "Trade")
    ]
    assert run.lanes() == [["input", "write ×3"]]


def test_idle_middleware_is_folded_and_a_tool_takes_a_breakpoint(ui, run):
    track = run_agent(ui, run, "changing")
    assert run.lanes() == [
        ["input", "model", "price", "model", "price, refund", "model", "refund", "model"]
    ]
    QTest.keyClick(track, Qt.Key.Key_Home)
    QTest.keyClick(track, Qt.Key.Key_End)
    assert not run.view.in_past
    run.click("Middleware")
    assert run.lanes()[0][:4] == ["input", "Idle.before_agent", "Idle.before_model", "model"]
    run.click("Middleware")

    trace = ui.editor.bottom.widget("trace")
    ui.editor.bottom.show_tab("trace")
    names = [line.span.name for line in trace.table.rows]
    assert names[:5] == ["1", "model", "add_customer", "Narrow", "small"]
    trace.table.selectRow(2)
    assert [(card.title, card.text) for card in run.cards(trace.feed)] == [
        ("Changed the prompt", "+ The customer is Ada.")
    ]

    ui.editor.spawn(run.parts.breakpoints.edit())
    dialog = ui.dialog()
    boxes = {box.accessibleName(): box for box in dialog.findChildren(QComboBox)}
    boxes["Pause"].setCurrentText("Before a call of a tool")
    boxes["Tool"].setCurrentIndex(boxes["Tool"].findText("refund"))
    ui.fill("Condition", "amount > 100", dialog)
    run.click("Set", dialog)
    ui.run(run.session.open_thread())
    ask(ui, run)
    assert run.status == "Breakpoint before refund: amount > 100 is true"
    run.view.come_forward()
    assert run.parts.state.title.text() == "Before refund"
    assert run.parts.state.subtitle.text().endswith("1 key changed")


def test_either_of_two_parallel_subagents_can_be_stepped_into(ui, run):
    run.open(f"{shutil.copy(PROGRAM, ui.folder)}:delegating")
    run.start("Step through", messages="shop")
    run.click("Step")
    run.click("Step into task: rice")
    assert run.view.step.use.about == "rice"


def test_the_agents_of_parallel_tasks_have_a_lane_each(ui, run):
    track = run_agent(ui, run, "tasking")
    first, second = (row[0] for row in track.lane.rows[1:])
    assert [step_name(dot.step) for dot in first.dots][1:] == ["model", "price", "model"]
    assert len(second.dots) == len(first.dots)
    assert first.joins == second.joins == track.lane.main.dots[-1]


def test_a_run_fills_in_each_of_the_agents_that_one_node_runs(ui, run):
    run_agent(ui, run, "consulting")
    project = ui.editor.workspace.project
    agents = [agent_of(project.graph_at(["consult", name])) for name in ("first", "second")]
    assert [[tool.name for tool in agent.tools] for agent in agents] == [["price"], ["refund"]]


ONE_FAILS = """
import threading

tea_is_priced = threading.Event()

@tool(description="Give a price.")
def price(item: str) -> str:
    if item == "rice":
        tea_is_priced.wait()
        raise KeyError(item)
    tea_is_priced.set()
    return "5"
"""


def test_only_the_lane_of_the_subagent_that_failed_is_red(ui, run):
    (file := ui.folder / "failing.py").write_text(PROGRAM.read_text() + ONE_FAILS)
    run.open(f"{file}:delegating")
    ask(ui, run)
    assert run.status == "Failed in researcher / tools"
    track = run.parts.timeline.track
    track.verticalScrollBar().setValue(track.verticalScrollBar().maximum())
    image, red = track.viewport().grab().toImage(), {}
    for (strand,) in track.lane.rows[1:]:
        y = round(track.point_of(strand.dots[-1].step).y() * image.devicePixelRatio())
        line = (image.pixelColor(x, y) for x in range(image.width()))
        red[strand.title] = any(each.red() > 1.5 * each.green() for each in line)
    assert red == {"researcher: rice": True, "researcher: tea": False}


FAILS_FIRST = """
import asyncio

rice_has_begun, tea_is_bought = asyncio.Event(), asyncio.Event()

class Order(TypedDict):
    item: str

async def buy(state):
    if state["item"] == "rice":
        rice_has_begun.set()
        await tea_is_bought.wait()
        raise KeyError("rice")
    await rice_has_begun.wait()

async def pack(state):
    tea_is_bought.set()
    await asyncio.Event().wait()

shop = StateGraph(Order).add_sequence([buy, pack]).add_edge(START, "buy").compile()

async def rice(state):
    await shop.ainvoke({"item": "rice"})

async def tea(state):
    await shop.ainvoke({"item": "tea"})

graph = StateGraph(Order).add_node(rice).add_node(tea)
graph = graph.add_edge(START, "rice").add_edge(START, "tea").compile()
"""


def test_the_state_is_that_of_the_failed_subgraph_though_its_sibling_went_further(run):
    run.open_python(FAILS_FIRST)
    run.start(item="both")
    assert run.status == "Failed in rice / buy"
    assert run.values == {"item": "rice"} and run.parts.state.title.text() == "Before buy"
    assert run.parts.timeline.track.accessibleDescription().startswith("Step 0 in rice")
    failed, newest = run.view.step, run.session.branch.head
    run.view.select(newest)
    assert run.view.step is newest and newest.path == ("tea",)
    run.view.select(failed)
    assert not run.view.in_past and run.view.failure

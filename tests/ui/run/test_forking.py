"""Edits that change the route, and running again from a node."""

import re

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from studio.ui.trace.panel import TracePanel

DESK = """
    from langchain_core.messages import HumanMessage
    from langchain_core.tools import tool
    from langgraph.types import Command, Send

    class State(TypedDict, total=False):
        days: int
        log: Annotated[list, operator.add]

    @tool
    def track() -> int:
        "For how long the parcel has not moved."
        return 5

    def check(state):
        payload = {"to": "Ann", "about": HumanMessage("late")}
        return Command(update={"days": track.invoke({})}, goto=Send("tell", payload))

    builder = StateGraph(State).add_node(check).add_edge(START, "check")
    builder.add_node("tell", lambda item: {"log": [f"{item['to']}: {item['about'].content}"]})
    builder.add_node("refund", lambda state: {"log": ["refund"]})
    builder.add_node("wait", lambda state: {"log": ["wait"]})
    route = lambda state: "refund" if state["days"] > 3 else "wait"
    graph = builder.add_conditional_edges("check", route, ["refund", "wait"]).compile()
"""


def test_an_edit_changes_the_route_and_a_node_runs_again(ui, run):
    run.open_python(DESK)
    run.start()
    assert run.values["log"] == ["refund", "Ann: late"]

    run.pick("check")
    ui.click("Edit")
    shown = ui.find("Send 0 to tell", QPlainTextEdit, ui.dialog()).toPlainText()
    assert '"Ann"' in shown
    payload = shown.replace('"Ann"', '"Bo"')
    run.submit("Fork and run", **{"days": "1", "Send 0 to tell": payload})
    assert run.values["log"] == ["wait", "Bo: late"]
    assert ("check", "wait") in run.taken()
    assert ("check", "refund") not in run.taken()
    assert "in its own code" in run.mark("check").warning

    run.pick("check")
    ui.click("Edit")
    ui.dialog().findChild(QCheckBox).click()
    run.submit("Fork and run", days="1")
    assert (run.values["days"], run.values["log"][0]) == (1, "refund")

    def from_the_node():
        run.select("check")
        run.command("run.from_node")

    def from_the_timeline():
        run.pick("check")
        ui.click("Run again from this node")

    def from_the_trace():
        ui.editor.bottom.show_tab("trace")
        ui.settle()
        trace = ui.editor.bottom.findChild(TracePanel)
        trace.table.selectRow([line.span.name for line in trace.table.rows].index("track"))
        ui.click("Run again from this node", trace)

    for days, begin in enumerate((from_the_node, from_the_timeline, from_the_trace)):
        source = run.file.read_text()
        run.file.write_text(re.sub(r"return \d", f"return {days}", source))
        begin()
        assert "The tool track ran" in run.texts(ui.dialog())
        run.submit("Fork anyway")
        assert (run.values["days"], run.values["log"][0]) == (days, "wait")

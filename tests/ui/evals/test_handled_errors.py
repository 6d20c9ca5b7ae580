"""An error of a tool that the graph handles shows in every view of the run."""

from studio.ui.kit.feed.rows import CardRow

PROGRAM = """
    from langchain_core.messages import AIMessage
    from langgraph.prebuilt import ToolNode

    def parse(text: str) -> float:
        "Read a number."
        return float(text)

    def model(state):
        call = {"name": "parse", "args": {"text": "1,070"}, "id": "1"}
        return {"messages": [AIMessage("", tool_calls=[call])]}

    builder = StateGraph(MessagesState)
    builder.add_node("model", model)
    builder.add_node("tools", ToolNode([parse], handle_tool_errors=True))
    builder.add_node("report", lambda state: {})
    builder.add_edge(START, "model")
    builder.add_edge("model", "tools")
    builder.add_edge("tools", "report")
    graph = builder.compile()
"""


def cards(feed):
    return "\n".join(row.text for row in feed.rows if isinstance(row, CardRow))


def test_it_shows_on_the_canvas_the_timeline_and_the_trace(run):
    run.open_python(PROGRAM)
    run.start(messages="Hi")
    ui, mark = run.ui, run.mark("tools")
    assert run.status == "Finished" and not run.mark("model").warning
    assert mark.note == "tool error" and "parse: ValueError" in mark.warning
    run.pick("model")
    assert not run.mark("tools").warning
    run.pick("parse")
    assert run.mark("tools").warning

    ui.until(lambda: hasattr(ui.editor, "evals"))
    run.command("show.trace")
    trace = ui.editor.evals.trace
    trace.table.selectRow([line.span.kind for line in trace.table.rows].index("tool"))
    ui.until(lambda: "return float(text)" in cards(trace.feed))

"""Keys that a database holds only as changes show their values, and say what is not known."""

from typing import Annotated, TypedDict

from langchain_core.messages import AIMessage, RemoveMessage
from langgraph.channels import DeltaChannel
from langgraph.graph import START, StateGraph
from langgraph.graph.message import _messages_delta_reducer
from langgraph.types import Overwrite

from studio.protocol.events import Notice
from tests.remote.test_databases import config, database, file, invoke, reader  # noqa: F401


def merge(files, writes):
    return {name: text for part in (files, *writes) for name, text in part.items()}


class State(TypedDict):
    messages: Annotated[list, DeltaChannel(_messages_delta_reducer, snapshot_frequency=4)]
    files: Annotated[dict, DeltaChannel(merge)]
    total: Annotated[int, DeltaChannel(lambda total, writes: total + sum(writes))]


WRITES = [
    {"messages": [AIMessage("one", id="1"), AIMessage("two", id="2")], "files": {"a": 1}},
    {"messages": [RemoveMessage("1"), AIMessage("TWO", id="2")], "files": {"b": 2}, "total": 1},
    {"messages": AIMessage("three", id="3"), "files": Overwrite({"c": 3}), "total": 2},
    {"messages": [AIMessage("four", id="4")], "files": {"d": 4}},
]


def test_each_step_shows_what_was_written_and_marks_what_is_not_exact(database):  # noqa: F811
    saver, read = database
    nodes = [(f"n{n}", lambda state, write=write: write) for n, write in enumerate(WRITES)]
    graph = StateGraph(State).add_sequence(nodes).add_edge(START, "n0").compile(saver)
    invoke(graph, {"messages": "hello"}, config("t"))
    expected = [state.values for state in graph.get_state_history(config("t"))][::-1]
    thread = read().load("t")
    steps = list(thread.steps.values())
    for step, values in zip(steps, expected, strict=True):
        shown = thread.plain(step)
        said = [message["content"] for message in shown.get("messages", ())]
        assert said == [message.content for message in values["messages"]]
        assert shown.get("files", {}) == values["files"]
    assert thread.plain(steps[-1])["total"] == {"snapshot": None, "changes": [1, 2]}
    assert [set(step.saved.lossy) for step in steps[-2:]] == [{"total"}, set(State.__annotations__)]
    notices = [event.message for event in thread.events if isinstance(event, Notice)]
    assert len(notices) == 3 and all("its reducer is not run here" in text for text in notices)

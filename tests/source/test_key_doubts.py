"""Renaming a key in hand-written code: which lines are asked about, and what the answers do."""

import pytest

from studio.core.errors import ErrorCode, StudioError
from tests.support.written import load, open_text

AGENT = """
from typing import TypedDict
{imports}
class State(TypedDict, total=False):
    topic: str
    title: str
def write(state):
    return {{"title": {title}}}
graph = StateGraph(State).add_node(write).add_edge(START, "write").compile()
{more}
"""
MAILER = 'def subject(reply):\n    return reply["topic"]\n'
OTHER_GRAPH = """
from langgraph.graph import StateGraph
from mailer import subject
{imports}
def node(state): return state["topic"]
StateGraph(dict)
"""


def opened(folder, title='state["topic"]', imports="from mailer import subject", more="", **files):
    for name, text in {"mailer": MAILER, **files}.items():
        (folder / f"{name}.py").write_text(text)
    return open_text(folder, AGENT.format(imports=imports, title=title, more=more), "graph")


def rename(document, answers):
    """The doubts that remain; none if the key was renamed."""
    try:
        document.rename_key(document.project.root, "topic", "theme", answers)
    except StudioError as error:
        assert error.code is ErrorCode.DOUBTFUL, error
        assert not document.modified
        return error.values["doubts"]
    document.save()
    return []


@pytest.mark.parametrize(
    "program",
    [
        {},
        {"title": 'subject({"topic": ""}) + state["topic"]'},
        {"other": OTHER_GRAPH.format(imports="")},
        {"more": 'def log(m): return m.tool_calls[0]["topic"]'},
        {"more": 'def start(): return State(topic="tides")'},
    ],
)
def test_a_plainly_unrelated_line_raises_no_question(tmp_path, program):
    document = opened(tmp_path, **program)
    assert rename(document, {}) == []
    assert load(document).invoke({"theme": "tides"})["title"] == "tides"
    assert (tmp_path / "mailer.py").read_text() == MAILER


@pytest.mark.parametrize(
    ("program", "files"),
    [
        ({"more": "def show(app): return subject(app.invoke({}))"}, ["mailer.py"]),
        ({"more": "handlers = [subject]"}, ["mailer.py"]),
        ({"title": "handlers[0](state)"}, ["agent.py", "mailer.py"]),
        ({"other": OTHER_GRAPH.format(imports="from agent import graph")}, ["other.py"]),
    ],
)
def test_a_line_that_the_state_may_reach_is_asked_about(tmp_path, program, files):
    doubts = rename(opened(tmp_path, **program), {})
    assert [doubt.file.name for doubt in doubts] == files


def test_each_answer_is_carried_out_and_undone_in_one_step(tmp_path):
    app = 'from agent import graph\ndef go(run, mail): return run(graph)["topic"], mail["topic"]\n'
    more = 'PROMPT = "On {topic}, {topics}"'
    document = opened(tmp_path, "PROMPT.format(**state, topics=2)", "", more, app=app)
    lost, template, result, mail = rename(document, {})
    assert (lost.spelling, result.line, mail.line) == ("", 2, 2)
    assert rename(document, {lost: False, template: True, result: True})
    assert not rename(document, {lost: False, template: True, result: True, mail: False})
    assert load(document).invoke({"theme": "tides"})["title"] == "On tides, 2"
    assert (tmp_path / "app.py").read_text() == app.replace("topic", "theme", 1)
    document.project.undo()
    document.save()
    assert (tmp_path / "app.py").read_text() == app
    assert "theme" not in (tmp_path / "agent.py").read_text()


def test_a_name_that_a_library_needs_is_refused(tmp_path):
    text = """
    from langgraph.prebuilt import ToolNode
    from typing import TypedDict
    class State(TypedDict):
        messages: list
    graph = StateGraph(State).add_node("t", ToolNode([])).add_edge(START, "t").compile()
    """
    document = open_text(tmp_path, text)
    with pytest.raises(StudioError, match="ToolNode") as refusal:
        document.rename_key(document.project.root, "messages", "chat", {})
    assert refusal.value.code is ErrorCode.EDIT

"""Each example tells the story on its canvas, in the debugger and as an exported file."""

import itertools
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage
from langgraph.store.memory import InMemoryStore

from studio.checks import Surroundings, check_project
from studio.compiler.export import export_project
from studio.model.project_file import read_project
from studio.model.records import Note
from tests.support.cli import sgstudio
from tests.support.graphs import Thread, debugger_of, graph_of, kinds, load_export
from tests.support.saving import failures, save_as_case

PROJECTS = Path(__file__).parents[2] / "projects"
EXAMPLES = sorted(file.parent.name for file in PROJECTS.glob("*/graph.toml"))


class Answer:
    def __init__(self, value):
        self.value = value


NEW_THREAD = object()
QUESTION = "How long does green tea need in the water?"

# Each turn is a chat message, an input or an answer, and what the state must then hold.
STORIES = {
    "chatbot": [
        ("My name is Ada", {"said": "Nice to meet you, Ada."}),
        ("What is my name?", {"said": "You told me that your name is Ada."}),
    ],
    "tool-agent": [
        ("calculate 2 ** 10", {"said": "2 ** 10 is 1024."}),
        ("count the words in a rose is a rose", {"said": "That is 5 words."}),
    ],
    "order-desk": [
        ("Where is my order B456?", {"stalled_days": 1, "approved": None}),
        ("Where is my order A123?", {"stalled_days": 5, "approved": None}),
        (Answer(True), {"said": "We have refunded $34 for order A123."}),
    ],
    "research-write-review": [
        (
            {"topic": "tea"},
            {"draft": "Few subjects divide people like tea. For example, ask two friends."},
        ),
    ],
    "article-approval": [
        ({"topic": "tea"}, {"draft": "A scripted first draft about tea.", "published": None}),
        (
            Answer({"approved": False, "comment": "shorter"}),
            {"draft": "A scripted second draft, which heeds “shorter”.", "published": None},
        ),
        (Answer({"approved": True, "value": "My own words."}), {"published": "My own words."}),
    ],
    "repair-desk": [
        ("空调漏水怎么办", {"said": "请先关闭电源，再清理排水管和滤网（kongtiao.md）。"}),
        (
            "my washing machine will not drain",
            {"said": "Clean the pump filter and check the hose (washing-machine.md)."},
        ),
        ("the oven sparks", {"passages": []}),
        (Answer("Unplug it."), {"said": "Our technician says: Unplug it."}),
    ],
    "graded-retrieval": [
        (
            {"question": QUESTION},
            {"query": "steep sencha minutes", "answer": "Steep it for two minutes (brewing.md)."},
        ),
        ({"question": "Who won?"}, {"answer": "The notes have no answer to that.", "rounds": 0}),
    ],
    "parallel": [
        (
            {"text": "Hi"},
            {
                "report": "A scripted summary of “Hi”.\n\n这是预设的译文。\n\n"
                "scripted, example, parallel"
            },
        ),
    ],
    "map-reduce": [
        ({"text": "One. Two! 三。"}, {"points": ["Point: One.", "Point: Two!", "Point: 三。"]}),
        ({"text": "Four."}, {"summary": "A scripted summary of these points:\nPoint: Four."}),
        ({"text": ""}, {"points": []}),
    ],
    "long-term-memory": [
        ("I like green tea", {"said": "I will remember that you like green tea"}),
        (NEW_THREAD, {}),
        ("What do I like?", {"said": "I remember that you like green tea"}),
    ],
    "supervisor": [
        (
            {"task": "the cost of 12 teapots"},
            {"report": "In short: Twelve teapots at $34 cost $408."},
        ),
    ],
    "handoffs": [
        ("my teapot is broken", {"said": "Support here. We will send you a new one today."}),
        ("thanks", {"said": "Support here. Is there anything else?", "active": "support"}),
        ("I want to buy another", {"said": "Sales here. A teapot is $34.", "active": "sales"}),
    ],
    "support-agent": [
        ("I live in Oslo", {"said": "I will remember that."}),
        (NEW_THREAD, {}),
        ("What do you know about me?", {"said": "My notes say: Lives in Oslo"}),
        ("My order A123 arrived broken", {"said": "My order A123 arrived broken"}),
        (Answer(True), {"said": "I am sorry about that. Order A123 is refunded."}),
    ],
    "research-agent": [
        (
            "Should we stock 12 teapots?",
            {
                "said": "**Findings**\n\nThe notes say: [teapots.md]\nCustomers asked for teapots "
                "40 times last month.\nAt $34 each, 12 teapots cost $408."
            },
        ),
    ],
    "mcp-tools": [
        ("how many teapots are there?", {"said": "We have 7 teapots."}),
        ("reserve a teapot", {"said": "reserve a teapot"}),
        (Answer(True), {"said": "One teapot is put aside."}),
    ],
}


def copied(name, tmp_path):
    """An example in a folder of its own, with its scripted model at full speed."""
    if name == "mcp-tools":
        pytest.importorskip("fastmcp")
    folder = Path(shutil.copytree(PROJECTS / name, tmp_path / name))
    lines = (folder / "graph.toml").read_text("utf-8").splitlines(keepends=True)
    (folder / "graph.toml").write_text("".join(x for x in lines if x[:7] != "delay ="), "utf-8")
    return folder


def given(turn):
    return {"messages": [{"role": "user", "content": turn}]} if isinstance(turn, str) else turn


def text_of(message):
    return AIMessage(message["content"]).text if isinstance(message, dict) else message.text


def outcome(values, expected):
    """The state with each message as its text, once it is seen to hold what the story expects."""
    texts = [text_of(message) for message in values.get("messages", [])]
    values = {**values, "messages": texts, "said": texts[-1] if texts else ""}
    assert {key: values.get(key) for key in expected} == expected
    return values


def tell(name, graph, streamed=False):
    """Plays a story in this process, and returns the outcome of each turn."""
    store, outcomes = InMemoryStore(), []
    options = {"streamed": streamed, "awaited": name == "mcp-tools"}
    thread = Thread(graph, store, **options)
    for turn, expected in STORIES[name]:
        if turn is NEW_THREAD:
            thread = Thread(graph, store, **options)
            continue
        values = thread.answer(turn.value) if isinstance(turn, Answer) else thread.run(given(turn))
        outcomes.append(outcome(values, expected))
    assert not thread.questions
    return outcomes


def tell_in_debugger(name, debugger, **options):
    outcomes = []
    for turn, expected in STORIES[name]:
        if turn is NEW_THREAD:
            debugger.fresh()
            continue
        debugger.session.options = replace(debugger.options, record=True, **options)
        if isinstance(turn, Answer):
            debugger.answer(turn.value)
        else:
            debugger.run(given(turn))
        assert debugger.status in ("done", "waiting"), debugger.ended
        assert debugger.notices == []
        outcomes.append(outcome(debugger.values, expected))
    assert debugger.status == "done"
    return outcomes


def test_every_example_has_a_story():
    assert sorted(STORIES) == EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_is_explained_laid_out_and_free_of_problems(name):
    project = read_project(PROJECTS / name / "graph.toml")
    surroundings = None if name == "mcp-tools" else Surroundings(PROJECTS / name, lambda _: False)
    assert check_project(project, kinds(), surroundings) == []
    assert project.root.options["description"]
    assert json.loads(project.root.options["example_input"]).keys() <= project.root.state.keys()
    for graph in project.graphs.values():
        assert set(graph.positions) == set(graph.nx)
        cards = [(x - 110, y - 30, 220, 60) for x, y in graph.positions.values()]
        (note,) = graph.all(Note)
        for (x, y, w, h), (x2, y2, w2, h2) in itertools.combinations([*cards, note.box], 2):
            assert x + w <= x2 or x2 + w2 <= x or y + h <= y2 or y2 + h2 <= y


@pytest.mark.parametrize("name", EXAMPLES)
def test_export_tells_the_story(name, tmp_path):
    folder = copied(name, tmp_path)
    file = export_project(
        read_project(folder / "graph.toml"), kinds(), folder, tmp_path / "out/a.py"
    )
    shutil.rmtree(folder)
    source = file.read_text("utf-8")
    assert "studio" not in source.lower() and "nodes_library" not in source
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", file.name]
    done = subprocess.run(ruff, capture_output=True, text=True, cwd=file.parent)
    assert done.returncode == 0, done.stdout

    tell(name, load_export(file).graph)


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_input_ends_in_an_error(name, tmp_path):
    folder = copied(name, tmp_path)
    project = read_project(folder / "graph.toml")
    graph, example = graph_of(project, folder), json.loads(project.root.options["example_input"])
    documents = " ".join(file.read_text("utf-8") for file in folder.glob("*/*.md"))
    for text in ("", "hello", '你好 {x} "y"', *sorted(set(re.findall(r"\w{5,}", documents)))):
        values = {key: [("user", text)] if key == "messages" else text for key in example}
        thread = Thread(graph, streamed=name == "mcp-tools")
        assert thread.run(values)
        while thread.questions:
            is_text = thread.questions[0].response_schema["type"] == "string"
            thread.answer("Anything." if is_text else True)


def test_the_mcp_example_loads_without_a_warning(tmp_path):
    folder = copied("mcp-tools", tmp_path)
    file = export_project(read_project(folder / "graph.toml"), kinds(), folder, folder / "a.py")
    done = subprocess.run([sys.executable, file, "--help"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", EXAMPLES)
def test_debugger_tells_the_story_which_then_passes_as_a_case(name, tmp_path):
    with debugger_of(folder := copied(name, tmp_path)) as debugger:
        tell_in_debugger(name, debugger)
        (folder / "cases.jsonl").unlink(missing_ok=True)
        save_as_case(debugger, name)
    assert failures(folder, 1) == {}


@pytest.mark.parametrize("name", [file.parent.name for file in PROJECTS.glob("*/cases.jsonl")])
def test_its_own_cases_pass(name, tmp_path):
    result = sgstudio("test", copied(name, tmp_path), "--concurrency", 1)
    assert result.status == 0, result.out


def test_the_debugger_steps_into_an_agent_inside_a_subgraph(tmp_path):
    with debugger_of(copied("supervisor", tmp_path)) as debugger:
        debugger.run({"task": "teapots"}, "pause")
        stops = []
        while debugger.paused:
            stops += debugger.held
            debugger.go("into")
    inside = [
        stop.rpartition("/")[2] for stop in stops if stop.startswith("research team/analyst/")
    ]
    assert [stop for stop in inside if "Middleware" not in stop] == ["model", "tools", "model"]

"""Two runs side by side, the playground's tries and options, and gains against noise."""

import json
import random

import pytest

from studio.debugger.comparing import paths
from studio.documents.opening import open_document
from studio.evals import prompts
from studio.evals.playground import options
from studio.experiments.gains import paired
from studio.model.kinds import load_kinds
from studio.target import find_target
from tests.benchmarks.commands import write_ladder
from tests.cli.test_pins import ASKED, shop
from tests.evals.test_cases import CHAT
from tests.evals.test_versions import MORE, echo, graph
from tests.support.cli import sgstudio
from tests.support.model_server import ModelServer

__all__ = ["graph", "shop"]

LOGIN = """
from typing import TypedDict
from langgraph.graph import START, StateGraph

class State(TypedDict):
    user: str
    api_key: str

def login(state):
    return {"api_key": "8f3k2Qz9" * 3 + state["user"]}

graph = StateGraph(State).add_node(login).add_edge(START, "login").compile()
"""
VARIED = """
import uuid
from typing import Annotated, Any, TypedDict
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph

class State(MessagesState):
    last: Any
    inside: Any

def look(state):
    fields = {} if (asked := state["messages"][0].content) == "plain" else eval(asked)
    state["messages"][0].content = "Look"
    call = {"name": "look", "args": {"id": fields.pop("order", 1)}, "id": str(uuid.uuid4())}
    reply = AIMessage("", tool_calls=[call], response_metadata={"id": str(uuid.uuid4())})
    found = ToolMessage("Found", tool_call_id=call["id"], id=str(uuid.uuid4()), **fields)
    return {"messages": [reply, found], "last": found, "inside": [{"kept": found}]}

graph = StateGraph(State).add_node(look).add_edge(START, "look").compile()
"""


def compare(target, *more):
    return sgstudio("compare", target, "--thread", "t", "--other-thread", "u", *more)


def test_runs_of_two_versions_are_compared(graph):
    file, words, _ = graph
    sgstudio("versions", file, "--name", "first")
    words.write_text(words.read_text().replace("Be brief.", "Be kind."))
    file.write_text(MORE[file.name](file.read_text()))
    sgstudio("run", file, "--thread", "u", "--input", {"messages": ["Hello"]})
    found = compare(file, "--json").json
    assert [[(line[s] or {}).get("name") for s in ("left", "right")] for line in found["path"]] == [
        ["agent", "agent"],
        ["gpt-4o-mini", "gpt-4o-mini"],
        [None, "more"],
    ]
    old, new = found["runs"]
    assert old["version"] == "first" != new["version"] and old["tokens"] and new["cost"] > 0
    said = compare(file).out
    assert "sent system: Be [-brief-]{+kind+}." in said and "\n+ more" in said
    assert "received ai: gpt-4o-mini heard Be [-brief-]{+kind+}." in said


def test_an_agents_calls_line_up_and_ids_are_no_difference(shop):
    target = f"{shop.file}:boss"
    shop("run", graph="boss")
    sgstudio("run", target, "--thread", "same", "--input", ASKED)
    same = sgstudio("compare", target, "--thread", "t", "--other-thread", "same", "--json").json
    assert all(line["left"] and line["right"] and not line["changes"] for line in same["path"])
    assert same["differences"] == {}
    shop.orders = ["A", "C", "D"]
    sgstudio("run", target, "--thread", "u", "--input", ASKED)
    path = compare(target, "--json").json["path"]
    lookups = [p for p in path if (p["right"]["kind"], p["right"]["name"]) == ("tool", "lookup")]
    assert [
        [(c["old"], c["new"]) for c in p["changes"] if c["part"] == "received"] for p in lookups
    ] == [
        [],
        [("B is shipped", "C is shipped")],
        [("", "D is shipped")],
    ]


@pytest.mark.parametrize(
    ("fields", "change"),
    [
        ({}, ""),
        ({"status": "error"}, 'status: "[-success-]{+error+}"'),
        ({"name": "other"}, 'name: [-null-]{+"other"+}'),
        ({"artifact": {"id": 9}}, 'artifact: [-null-]{+{"id": 9}+}'),
        ({"additional_kwargs": {"seen": 1}}, 'additional_kwargs: {{+"seen": 1+}}'),
        ({"order": True}, 'look({"id": [-1-]{+true+}})'),
    ],
)
def test_every_field_of_a_message_is_compared_except_its_ids(tmp_path, fields, change):
    file = tmp_path / "varied.py"
    file.write_text(VARIED)
    for thread, asked in ("t", "plain"), ("u", repr(fields)):
        sgstudio("run", file, "--thread", thread, "--input", {"messages": [asked]})
    found, state = compare(file, "--json").json, compare(file).out.partition("\nState\n")[2]
    keys = ["messages"] if "order" in fields else ["messages", "last", "inside"] * bool(fields)
    assert list(found["differences"]) == keys and len(found["same"]) == 3 - len(keys)
    assert change in state and "not shown" not in state and bool(state) == bool(fields)


def test_a_comparison_hides_secrets_and_says_what_it_lacks(graph):
    file, _, _ = graph
    key = "sk-proj-" + "a1B2c3D4" * 6
    sgstudio("run", file, "--thread", "u", "--input", {"messages": [f"Hello {key}"]})
    assert "[hidden" in compare(file).out and key not in compare(file).out
    assert "--other-thread" in sgstudio("compare", file, "--thread", "t").err
    lost = sgstudio("compare", file, "--thread", "t", "--other-thread", "nowhere")
    assert lost.status == 2 and "nowhere" in lost.err


def test_a_conversation_that_only_one_run_has_is_not_read_again_at_each_node(tmp_path, monkeypatch):
    write_ladder(tmp_path / "p", 71)
    thread = [tmp_path / "p", "--thread", "t"]
    sgstudio("run", *thread, "--input", {"messages": "Hi"})
    steps = [step["id"] for step in sgstudio("history", *thread, "--json").json]
    read, stock = [], paths.parts_of
    monkeypatch.setattr(paths, "parts_of", lambda value: read.append(stock(value)) or read[-1])
    said = sgstudio("compare", *thread, steps[2], steps[-1]).out
    assert said.count("received ai: {+Noted.+}") == 10
    assert max(map(len, read)) == 2


def test_a_key_in_the_state_is_hidden_by_its_name(tmp_path):
    file = tmp_path / "login.py"
    file.write_text(LOGIN)
    for thread in "tu":
        sgstudio("run", file, "--thread", thread, "--input", {"user": thread})
    said = compare(file).out
    assert "api_key" in said and "8f3k2" not in said


def test_an_agent_that_names_its_model_gets_options_as_one_undo_step(tmp_path):
    file = tmp_path / "agent.py"
    file.write_text('from langchain.agents import create_agent\ngraph = create_agent("gpt-4o")\n')
    document = open_document(find_target(f"{file}:graph"), load_kinds())
    with document.adoption("Apply"):
        given = {"temperature": 0, "stop": ["END"]}
        options.fill(document, list(prompts.slots_of(document)), given, "Apply", {})
    text = document.texts()[file].decode()
    assert """init_chat_model("gpt-4o", temperature=0, stop=['END'])""" in text
    assert "import init_chat_model" in text
    document.project.undo()
    assert document.texts()[file] == file.read_bytes()


def test_the_playground_keeps_its_tries_and_applies_their_options(graph, tmp_path):
    file, words, prompt = graph

    def playground(*more):
        return sgstudio("playground", file, *more, "--json").json

    before = file.read_text()
    warm = playground("--option", "temperature=0.9", "--prompt", f"{prompt}=Be warm.")
    assert warm["new"]["settings"]["temperature"] == 0.9
    assert playground("--try", 1, "--option", "temperature=null")["new"]["output"]["content"] == (
        "gpt-4o-mini heard Be warm."
    )
    tries = playground()["tries"]
    assert [each["settings"].get("temperature") for each in tries] == [0.9, None]
    assert "has 2" in playground("--try", 3)["error"]["message"] and file.read_text() == before
    playground("--try", 1, "--apply")
    assert playground()["options"] == {"temperature": 0.9} and "Be warm." in words.read_text()
    assert list((tmp_path / ".sgstudio" / "tries").iterdir())
    sgstudio("threads", file, "--thread", "t", "--delete")
    assert not list((tmp_path / ".sgstudio" / "tries").iterdir())


def test_an_option_reaches_the_server_and_a_wrong_one_does_not(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    with ModelServer(echo) as server:
        (tmp_path / "graph.toml").write_text(CHAT.format(url=server.url))
        sgstudio("run", tmp_path, "--input", {"messages": ["Hello"]})
        for option, message in (
            ("heat=1", "has no option “heat”"),
            ("temperature=hot", "“temperature” must be"),
            ("temperature", "is no option"),
        ):
            assert message in sgstudio("playground", tmp_path, "--option", option).err
        sgstudio("playground", tmp_path, "--option", "temperature=0.25")
    assert [each.body.get("temperature") for each in server.requests] == [None, 0.25]


@pytest.mark.parametrize(("cases", "verdict"), [(3, "unclear"), (12, "better")])
def test_a_gain_needs_enough_cases(tmp_path, monkeypatch, cases, verdict):
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    length = {"python": "lambda s: ('mini' not in s['messages'][-1].content) / 2", "at_least": 0.5}
    lines = (json.dumps({"name": f"{n}", "input": "Hi", "expect": [length]}) for n in range(cases))
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    with ModelServer(echo) as server:
        (tmp_path / "graph.toml").write_text(CHAT.format(url=server.url))
        found = sgstudio("test", tmp_path, "--model", "main", "--model", "gpt-4o", "--json").json
    gains = found["evaluations"][1]["gains"]
    assert [(g["measure"], g["difference"]["mean"], g["verdict"]) for g in gains] == [
        ("passed", 1, verdict),
        ("score", 0.5, verdict),
    ]


@pytest.mark.parametrize("cases", [3, 10, 30, 100])
def test_noise_is_seldom_taken_for_a_difference(cases):
    draws = random.Random(cases)
    for draw in (draws.random, lambda: draws.random() < 0.5, lambda: draws.random() < 0.9):
        found = [paired([draw() - draw() for _ in range(cases)]) for _ in range(500)]
        assert sum(not each.low <= 0 <= each.high for each in found) / 500 < 0.075

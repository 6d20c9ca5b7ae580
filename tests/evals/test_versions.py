"""Versions, the playground and saved runs, for a drawn and a hand-written graph."""

import ast
import shutil
import textwrap
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.documents.opening import open_document
from studio.evals import prompts
from studio.model.kinds import load_kinds
from studio.target import find_target
from tests.evals.test_cases import CHAT
from tests.evals.test_playground import PROGRAM
from tests.support.cli import sgstudio
from tests.support.model_server import ModelServer, Reply

WRITTEN = '''
    from pathlib import Path
    from langchain_openai import ChatOpenAI
    from langgraph.graph import START, MessagesState, StateGraph
    from words import SYSTEM

    model = ChatOpenAI(model="gpt-4o-mini", base_url="{url}", api_key="none")

    def agent(state):
        """Asks the model."""
        reply = model.invoke([("system", SYSTEM), *state["messages"]])
        Path("acted").touch()
        return {{"messages": [reply]}}

    builder = StateGraph(MessagesState)
    builder.add_node("agent", agent)
    builder.add_edge(START, "agent")
    graph = builder.compile()
'''
MORE = {
    "graph.toml": lambda text: (
        text
        + '[nodes.more]\nkind = "python"\ncode = "def more(state): return {}"\n'
        + '[[edges]]\nfrom = "agent"\nto = "more"\n'
    ),
    "agent.py": lambda text: text.replace(
        "graph =",
        'builder.add_node("more", lambda s: {})\nbuilder.add_edge("agent", "more")\ngraph =',
    ),
}


def echo(body):
    return f"{body['model']} heard {body['messages'][0]['content']}"


@pytest.fixture(params=["drawn", "written"])
def graph(request, tmp_path, monkeypatch):
    """Its file, the file that holds its prompt, and that prompt's name. It has run once."""
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    with ModelServer(echo) as server:
        if request.param == "drawn":
            file = words = tmp_path / "graph.toml"
            file.write_text(CHAT.format(url=server.url))
        else:
            file, words = tmp_path / "agent.py", tmp_path / "words.py"
            file.write_text(textwrap.dedent(WRITTEN.format(url=server.url)))
            words.write_text('SYSTEM = "Be brief."  # short\n')
        sgstudio("run", file, "--record", "--thread", "t", "--input", {"messages": ["Hello"]})
        (tmp_path / "acted").unlink(missing_ok=True)
        yield file, words, "agent.system" if file is words else "words.py:SYSTEM"


def test_versions_are_named_compared_run_and_restored(graph, tmp_path):
    file, words, prompt = graph
    first = file.read_text()
    sgstudio("versions", file, "--name", "first")
    assert [info["name"] for info in sgstudio("versions", file, "--json").json] == ["first"]
    words.write_text(words.read_text().replace("Be brief.", "Be kind."))
    file.write_text(MORE[file.name](file.read_text()))
    changes = sgstudio("versions", file, "first", "--json").json
    assert [(c["change"], c["kind"], c["name"]) for c in changes if c["kind"] != "code"] == [
        ("changed", "prompt", prompt),
        ("added", "node", "more"),
        ("added", "edge", "agent → more"),
    ]
    (tmp_path / "c.csv").write_text("input,contains\nHello,brief")
    both = sgstudio("test", file, tmp_path / "c.csv", "--version", "first", "--version", "current")
    assert "case 1: first 1/1, current 0/1" in both.out

    assert sgstudio("versions", file, "first", "--restore", "--prompt", prompt).status == 0
    assert "Be brief." in words.read_text() and "more" in file.read_text()
    sgstudio("versions", file, "first", "--restore")
    assert sgstudio("versions", file, "first").out == "No changes.\n"
    assert file.read_text().split("[layout]")[0].split() == first.split()
    kept = sgstudio("versions", file, "--json").json[0]["hash"]
    assert "added node more" in sgstudio("versions", file, "current", kept).out


def test_the_playground_tries_on_the_same_state_and_applies(graph, tmp_path):
    file, words, prompt = graph
    assert sgstudio("playground", file, "--json").json["prompts"][prompt] == "Be brief."
    change = ["--prompt", f'{prompt}=Say "hi"\nto all.', "--model", "gpt-4o"]
    tried = sgstudio("playground", file, *change, "--json").json
    assert tried["recorded"]["output"]["content"] == "gpt-4o-mini heard Be brief."
    assert tried["new"]["output"]["content"] == 'gpt-4o heard Say "hi"\nto all.'
    assert tried["new"]["input"][1]["content"] == "Hello"
    assert "Be brief." in words.read_text() and not (tmp_path / "acted").exists()
    sgstudio("playground", file, *change, "--apply")
    replayed = sgstudio("replay", file, "--thread", "t", "--json")
    assert (replayed.status, replayed.json["reason"]) == (1, "diverged")
    changes = {c["place"]: c["now"] for c in replayed.json["divergence"]["changes"]}
    assert changes == {"message 1 (system)": 'Say "hi"\nto all.', "model": "gpt-4o"}


def test_a_saved_run_is_read_without_the_code(graph, tmp_path_factory):
    file, _, _ = graph
    saved = tmp_path_factory.mktemp("colleague") / "run.sgrun"
    sgstudio("share", file, "-o", saved)
    commands = [["trace"], ["history", "--thread", "t"], ["state", "--thread", "t"]]
    before = [sgstudio(name, file, *more, "--json").json for name, *more in commands]
    shutil.rmtree(file.parent)
    assert [sgstudio(name, saved, *more, "--json").json for name, *more in commands] == before
    assert sgstudio("graph", saved, "--json").json["nodes"] == ["agent"]
    assert list(saved.parent.iterdir()) == [saved]
    whole = saved.read_bytes()
    inside = zlib.decompress(whole.split(b"\n", 2)[2])
    assert (
        b"a-real-key" not in inside
        and b'add_messages"' not in inside
        and b"def agent" not in inside
    )
    assert "holds no code" in sgstudio("run", saved).err
    for damaged in (whole[:-20], b"hello", whole[:24] + zlib.compress(b"\x01")):
        saved.write_bytes(damaged)
        result = sgstudio("trace", saved)
        assert result.status == 2 and "run.sgrun" in result.err


@settings(max_examples=40)
@given(st.text(st.sampled_from("ab \"'\\\n\r\t\0{}é名"), max_size=12))
def test_any_text_written_into_code_stays_that_text(tmp_path_factory, text):
    file = tmp_path_factory.mktemp("code") / "agent.py"
    source = "from langgraph.graph import StateGraph\r\n"
    source += 'é = 1; SYSTEM = ("one "\r\n "two")\r\ngraph = StateGraph(dict)\r\n'
    file.write_bytes(source.encode("utf-8-sig"))
    document = open_document(find_target(f"{file}:graph"), load_kinds())
    prompts.fill(document, {"agent.py:SYSTEM": text}, "Edit")
    assert ast.parse(document.texts()[file]).body[2].value.value == text
    document.project.undo()
    assert document.texts()[file] == file.read_bytes()


def test_the_playground_changes_an_agents_prompt_and_runs_no_tool(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    tool = "[tools.touch]\nkind = 'python'\ncode = '''\ndef touch() -> str:\n    'Touch.'\n"
    tool += "    open('acted', 'w').close()\n    return 'touched'\n'''\n"
    with ModelServer(Reply(tool="touch"), echo) as server:
        project = CHAT.format(url=server.url).replace('"chat"', '"agent"\ntools = ["touch"]')
        (tmp_path / "graph.toml").write_text(project + tool)
        sgstudio("run", tmp_path, "--input", {"messages": ["Hello"]})
        (tmp_path / "acted").unlink()
        new = sgstudio("playground", tmp_path, "--prompt", "agent.system=Be kind.", "--json").json
    sent = [message["content"] or "" for message in server.requests[-1].body["messages"]]
    assert (
        sent == [m["content"] for m in new["new"]["input"]] == ["Be kind.", "Hello", "", "touched"]
    )
    assert len(server.requests) == 3 and not (tmp_path / "acted").exists()


def test_versions_of_a_written_agent_differ_in_words_and_not_by_moved_lines(tmp_path):
    file = tmp_path / "desk.py"
    file.write_text(PROGRAM)
    sgstudio("versions", f"{file}:agent", "--name", "first")
    file.write_text("# Moved.\n" + PROGRAM.replace("(boss, [pay, ask])", "(boss, [ask])"))
    said = sgstudio("versions", f"{file}:agent", "first").out
    assert "-tools: pay, ask\n    +tools: ask\n" in said and said.count("changed node") == 1

"""The command line as scripts and people use it."""

import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import sgstudio
from tests.support.debugger import MANY_CALLS, write_program
from tests.support.model_server import ModelServer, Reply

NOTES = [note for n in (1, 2, 3) for note in (f"{3 * n} letters", f"{n} words", "reviewed")]
SHOP = """
    def pick(state): print("picking")
    def approve(state): return {"value": interrupt({"amount": state["n"]})}
    inner = chain(pick, "ship").compile(name="in/out")
    graph = chain("a", inner, approve).add_node("b", logs("b")).add_edge(START, "b").compile()
"""


@pytest.fixture
def review_loop(tmp_path):
    source = Path(__file__).parent.parent / "samples" / "review-loop"
    return shutil.copytree(source, tmp_path / "my 项目")


def test_a_project_is_checked_drawn_run_and_exported(review_loop, tmp_path):
    assert sgstudio("check", review_loop, "--json").json == []
    drawn = sgstudio("graph", review_loop, "--format", "json").json
    assert {"from": "review", "to": "write", "kind": "conditional", "label": "too short"} in drawn[
        "edges"
    ]
    result = sgstudio("run", review_loop, "--input", {"topic": "tea"}, "--json").json
    expected = {"topic": "tea", "draft": "TEA TEA TEA", "notes": NOTES}
    assert (result["status"], result["values"], result["next"]) == ("done", expected, [])
    assert (review_loop / ".sgstudio" / ".gitignore").read_text() == "*\n"

    assert sgstudio("export", review_loop, "-o", tmp_path / "out.py").status == 0
    code = "import json, out; print(json.dumps(out.graph.invoke({'topic': 'tea'})))"
    assert (
        json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)) == expected
    )


def test_an_error_in_a_drawn_node_names_its_own_line(review_loop):
    file = review_loop / "graph.toml"
    file.write_text(file.read_text().replace('["reviewed"]', "[1 / 0]"))
    failed = sgstudio("run", review_loop, "--input", {"topic": "tea"})
    assert failed.status == 1
    assert (
        "Error in review: ZeroDivisionError" in failed.err and "node review, line 2" in failed.err
    )
    file.write_text(file.read_text().replace("[1 / 0]", "[1 /"))
    assert sgstudio("check", review_loop).status == 1
    broken = sgstudio("run", review_loop, "--json")
    assert (broken.status, broken.json["error"]["node"]) == (1, "review")


def test_step_break_answer_fork_compare_and_manage(tmp_path):
    file = write_program(tmp_path, SHOP)

    def call(command, *more):
        result = sgstudio(command, file, "--thread", "t", "--json", *more)
        assert result.status == 0, result
        return result.json

    (tmp_path / "in.json").write_bytes('\ufeff{"n": 5}'.encode())
    first = call("run", "--input", f"@{tmp_path / 'in.json'}", "--task", "b")
    assert (first["status"], first["reason"], first["next"]) == ("paused", "step", ["a"])
    stop = call("resume", "--break", "in\\/out/ship")
    assert (stop["reason"], stop["next"]) == ("breakpoint", ["in\\/out/ship"])
    asked = call("resume", "--break", "in\\/out/ship")
    assert (asked["status"], asked["interrupts"][0]["value"]) == ("waiting", {"amount": 5})
    assert call("resume", "--answer", "false")["values"]["value"] is False

    history = call("history")
    at = next(step["id"] for step in history if step["next"] == ["approve"])
    assert {step["namespace"] for step in history} == {"", "in\\/out"}
    assert call("try", "approve", "--at", at)["interrupts"] == [{"amount": 5}]
    forked = call("fork", "--at", at[-8:], "--set", {"n": 9, "log": []})
    assert forked["interrupts"][0]["value"] == {"amount": 9}
    assert call("state") == {"values": {"n": 9, "log": []}, "next": ["approve"]}
    assert call("state", "--at", at)["values"]["n"] == 5
    assert call("compare", at, forked["checkpoint"])["differences"]["n"] == [5, 9]
    assert "Branch 2, from" in sgstudio("history", file, "--thread", "t").out

    call("threads", "--name", "Mine", "--export", tmp_path / "stock.db")
    assert [t["name"] for t in sgstudio("threads", file, "--json").json] == ["Mine"]
    call("threads", "--delete")
    assert sgstudio("threads", file).out == "No threads.\n"


def test_prints_stay_out_of_json_and_input_comes_from_the_terminal(tmp_path, monkeypatch):
    body = "def ask(state): print('hi'); return {'value': input('Name? ')}\ngraph = chain(ask)"
    monkeypatch.setattr(sys, "stdin", io.StringIO("Ada\n"))
    monkeypatch.setenv("SGSTUDIO_DATA", str(tmp_path / "data"))
    result = sgstudio("run", write_program(tmp_path, body), "--json")
    assert (result.json["values"]["value"], result.err) == ("Ada", "hi\nName? ")
    assert (tmp_path / "data" / "runs.sqlite").exists() and not (tmp_path / ".sgstudio").exists()


def test_a_mismatch_gives_the_repair_to_paste(tmp_path):
    file = write_program(tmp_path, "graph = chain('a', 'old').compile()")
    sgstudio("run", file, "--thread", "t", "--step")
    write_program(tmp_path, "graph = chain('a', 'new').compile()")
    refused = sgstudio("resume", file, "--thread", "t")
    assert refused.status == 2 and """--repair '{"node:old": "new"}'""" in refused.err
    repaired = sgstudio("resume", file, "--thread", "t", "--repair", {"node:old": "new"}, "--json")
    assert repaired.json["values"]["log"] == ["a", "new"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "nowhere"], "no file or folder nowhere"),
        (["rnu"], "Did you mean “run”"),
        (["run"], "TARGET"),
        (["run", "{}", "--input", "{n: 1}"], "--input is not valid JSON"),
        (["run", "{}", "--input", "@absent"], "cannot be read"),
        (["run", "{}", "--input", '{"m": 1}'], "takes no input “m”"),
        (["run", "{}", "--graph", "grpah"], "Did you mean “graph”"),
        (["run", "{}", "--break", "z"], "no node “z”"),
        (["run", "{}", "--python", "no-such-python"], "not a program"),
        (["resume", "{}", "--thread", "t"], "no thread “t”"),
        (["state", "{}", "--thread", "t"], "no thread “t”"),
        (["export", "{}", "-o", "x.py"], "plain Python already"),
    ],
)
def test_a_wrong_call_gets_a_sentence_and_status_2(tmp_path, arguments, message):
    file = write_program(tmp_path, "graph = chain('a').compile()")
    result = sgstudio(*(file if word == "{}" else word for word in arguments), "--json")
    assert result.status == 2 and message in result.json["error"]["message"]


def test_odd_text_and_numbers_get_a_sentence(tmp_path):
    file = write_program(tmp_path, "graph = chain('a').compile()")
    assert sgstudio("run", file, "--input", {"value": "\ud800"}).status == 0
    assert "is not valid text" in sgstudio("run", file, "--thread", "\udce9").err
    assert "past 64 bits" in sgstudio("run", file, "--input", {"n": 2**64}).err
    assert "are: n, value, log" in sgstudio("run", file, "--break-on-change", "m").err
    (tmp_path / ".env").write_text("A=b", "utf-16-le")
    assert "Save it as UTF-8" in sgstudio("run", file).err


def test_a_declared_key_that_a_server_echoes_is_not_stored_in_any_spelling(tmp_path):
    (tmp_path / ".env").write_text("SHOP=marker+key/123")
    with ModelServer(Reply("bad marker+key/123 in ?k=marker%2Bkey%2F123", status=401)) as server:
        (tmp_path / "graph.toml").write_text(f"""
            format = 1
            state.messages = {{ type = "list[AnyMessage]", reducer = "add_messages" }}
            models.m = {{ kind="openai", model="m", base_url="{server.url}", key_env="SHOP" }}
            nodes.chat = {{ kind = "chat", model = "m", prompt = "Hi" }}
            edges = [{{ from = "START", to = "chat" }}]
        """)
        result = sgstudio("run", tmp_path, "--record")
    assert "bad [hidden:SHOP] in ?k=[hidden:SHOP]" in result.err
    assert not [file for file in tmp_path.glob(".sgstudio/*.*") if b"marker" in file.read_bytes()]


def test_a_message_with_many_tool_calls_is_printed(tmp_path):
    printed = sgstudio("run", write_program(tmp_path, MANY_CALLS), "--input", {"messages": ["x"]})
    assert printed.status == 0 and 'read({"page": 24}) … 35 more' in printed.out

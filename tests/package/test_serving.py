"""The package's own HTTP server, as real processes."""

import json
import os
import subprocess
import sys
import time

import httpx
import pytest

from tests.support.cli import sgstudio
from tests.support.remote import PASSWORD, Process

PROJECT = """
format = 1
name = "Desk"
[state]
messages = { type = "list[AnyMessage]", reducer = "add_messages" }
wait_for = { type = "str" }
odd = { type = "Any" }
log = { type = "list[str]", reducer = "add" }
[models.main]
kind = "scripted"
replies = [{ text = "One moment, please." }]
[nodes.greet]
kind = "chat"
model = "main"
[nodes.work]
kind = "python"
code = '''
import asyncio, os
async def work(state, runtime: Runtime):
    while "wait_for" in state and not os.path.exists(state["wait_for"]):
        await asyncio.sleep(0.02)
    await runtime.store.aput(("seen",), "pid", {"pid": os.getpid()})
    return {"log": ["work"]}
'''
[nodes.ask]
kind = "python"
code = '''
def ask(state, runtime: Runtime):
    if (answer := interrupt("Sure?")) == "fail":
        raise ValueError("key sk-12345")
    assert runtime.store.get(("seen",), "pid")
    if answer == "odd":
        import datetime, decimal
        picture = HumanMessage("A picture", data=b"\\x89PNG")
        day = datetime.date(2027, 1, 2)
        price = decimal.Decimal("1.10")
        return {"odd": [float("nan"), {1: -float("inf")}, {b"\\xff"}, day, price, picture]}
    return {"log": [answer]}
'''
[[edges]]
from = "START"
to = "greet"
[[edges]]
from = "greet"
to = "work"
[[edges]]
from = "work"
to = "ask"
"""
WRITTEN = """
import os, time
from typing import TypedDict
from langgraph.graph import StateGraph
from langgraph.types import interrupt

class State(TypedDict):
    folder: str
    answer: str

def work(state):
    with open(state["folder"] + "/starts", "a") as file:
        file.write("once")
    while not os.path.exists(state["folder"] + "/go"):
        time.sleep(0.02)

def ask(state):
    return {"answer": interrupt("Sure?")}

def call(state):
    return inner.invoke(state)

inner = StateGraph(State).add_node(ask).set_entry_point("ask").compile()
graph = StateGraph(State).add_sequence([work, call]).set_entry_point("work").compile()
"""
HELLO = {"input": {"messages": ["Hello"]}}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    (folder / "graph.toml").write_text(PROJECT)
    exported = sgstudio("export", folder, "-o", folder / "out", "--server")
    assert exported.status == 0, exported.err
    return folder / "out"


def serve(package, *options, **env):
    command = [sys.executable, "-m", "desk.server", *options]
    return Process(command, package.parent, PYTHONPATH=str(package), **env)


def client(process, **options):
    return httpx.Client(
        base_url=f"{process.ready().url}/threads", trust_env=False, timeout=60, **options
    )


@pytest.fixture(scope="module")
def http(package):
    home = str(package.parent)
    with serve(package, HOME=home, USERPROFILE=home) as process, client(process) as http:
        yield http


def events(response):
    blocks = (block.split("\n") for block in response.text.strip().split("\n\n"))
    return [(lines[0][7:], json.loads(lines[1][6:])) for lines in blocks if len(lines) == 2]


def test_invoke_resume_and_history(http, package):
    asked = http.post("a/invoke", json=HELLO).json()
    assert (asked["status"], asked["interrupts"][0]["value"]) == ("waiting", "Sure?")
    done = http.post("a/resume", json={"answer": "yes"}).json()
    assert (done["status"], done["values"]["log"]) == ("done", ["work", "yes"])
    assert http.get("a").json() == done
    newest = http.get("a/history", params={"limit": 2}).json()
    older = http.get("a/history", params={"before": newest[-1]["checkpoint"]}).json()
    upcoming = [state["next"] for state in newest + older]
    assert upcoming == [[], ["ask"], ["work"], ["greet"], ["__start__"]]
    file = package.parent / ".desk" / "threads.sqlite"
    assert sgstudio("state", file, "--thread", "a", "--json").json["values"]["log"] == [
        "work",
        "yes",
    ]


def test_a_stream_has_tokens_updates_and_an_end(http):
    heard = events(http.post("b/stream", json=HELLO))
    assert "".join(data["text"] for name, data in heard if name == "token") == "One moment, please."
    assert [data["node"] for name, data in heard if name == "update"] == ["greet", "work"]
    assert (heard[-1][0], heard[-1][1]["status"]) == ("end", "waiting")
    resumed = http.post("b/resume", params={"stream": True}, json={"answer": "yes"})
    assert events(resumed)[-1][1]["status"] == "done"


def test_a_state_that_json_cannot_hold_is_served(http):
    http.post("odd/invoke", json=HELLO)
    heard = events(http.post("odd/resume", params={"stream": True}, json={"answer": "odd"}))
    state, newest = http.get("odd").json(), http.get("odd/history").json()[0]
    for values in (
        heard[0][1]["update"],
        heard[-1][1]["values"],
        state["values"],
        newest["values"],
    ):
        *plain, message = values["odd"]
        assert plain == ["nan", {"1": "-inf"}, ["/w=="], "2027-01-02", "1.10"]
        assert message["data"] == "iVBORw=="


def test_wrong_calls_are_refused_and_failures_keep_their_text_in_the_log(http):
    assert http.get("absent").status_code == http.post("absent/resume", json={}).status_code == 404
    assert "no key 'mesages'" in http.post("c/invoke", json={"input": {"mesages": []}}).text
    http.post("c/invoke", json=HELLO)
    assert http.post("c/resume", json={"answers": {"other": 1}}).status_code == 409
    failed = http.post("c/resume", json={"answer": "fail"})
    assert failed.status_code == 500 and "ValueError" in failed.text and "sk-" not in failed.text
    assert http.get("c").json()["status"] == "error"


def test_without_a_token_web_pages_and_other_hosts_are_kept_out(http):
    assert http.get("a", headers={"Host": "rebound.example"}).status_code == 403
    assert http.post("d/invoke", json=HELLO, headers={"Origin": "null"}).status_code == 403


def test_it_does_not_start_on_another_address_without_a_token(package):
    # Should the guard ever fail, there is still nothing that could bind.
    script = "import uvicorn; del uvicorn.run; from desk.server.__main__ import main; main()"
    command = [sys.executable, "-c", script, "--host", "0.0.0.0"]
    env = {**os.environ, "SERVER_TOKEN": ""}
    refused = subprocess.run(command, cwd=package, env=env, capture_output=True, text=True)
    assert refused.returncode == 2
    assert "set SERVER_TOKEN to listen on 0.0.0.0" in refused.stderr


@pytest.mark.parametrize(
    "url", ["postgresql://me:{}@127.0.0.1/db", "redis://:{}@127.0.0.1", "x://{}"]
)
def test_a_malformed_url_is_refused_without_its_password(package, url):
    env = {**os.environ, "THREADS_DATABASE": url.format(PASSWORD)}
    command = [sys.executable, "-m", "desk.server"]
    refused = subprocess.run(command, cwd=package, env=env, capture_output=True, text=True)
    assert refused.returncode == 2 and "THREADS_DATABASE" in refused.stderr
    assert "s3cret" not in refused.stderr


def test_two_processes_share_postgres_and_one_outlives_the_other(package, postgres, tmp_path):
    name = postgres.new_database()
    env = {"THREADS_DATABASE": postgres.escaped(name), "SERVER_TOKEN": "open sesame"}
    options = {"headers": {"Authorization": "Bearer open sesame"}}
    with (
        serve(package, **env) as first,
        serve(package, **env) as second,
        client(first, **options) as one,
        client(second, **options) as two,
    ):
        assert one.get("asks", headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert one.post("asks/invoke", json=HELLO).json()["status"] == "waiting"
        slow = {"input": {"messages": ["Hello"], "wait_for": str(tmp_path / "go")}}
        with one.stream("POST", "works/stream", json=slow):
            while two.get("works").json().get("next") != ["work"]:
                time.sleep(0.02)
            assert two.post("works/resume", json={}).status_code == 409
            first.kill()
        done = two.post("asks/resume", json={"answer": "yes"}).json()
        assert (done["status"], done["values"]["log"]) == ("done", ["work", "yes"])
        (tmp_path / "go").touch()
        while (taken := two.post("works/resume", json={})).status_code == 409:
            time.sleep(0.02)
        assert len(taken.json()["values"]["messages"]) == 2  # the greeting was not made again
        assert taken.json()["status"] == "waiting"
    url = postgres.url(name)
    listed = sgstudio("threads", url, "--json").json
    assert [(t["id"], t["status"]) for t in listed] == [("works", "waiting"), ("asks", "done")]
    sgstudio("copy", url, package.parent, "--thread", "asks")
    assert sgstudio("state", package.parent, "--thread", "asks", "--json").json["next"] == []


def test_a_hand_written_graph_on_redis_outlives_a_dropped_stream(redis_url, tmp_path):
    (mine := tmp_path / "mine").mkdir()
    (mine / "flow.py").write_text(WRITTEN)
    graphs = {"inner": "./flow.py:inner", "whole": "./flow.py:graph"}
    (mine / "langgraph.json").write_text(json.dumps({"graphs": graphs, "dependencies": ["."]}))
    exported = sgstudio("export", mine, "--graph", "whole", "-o", tmp_path / "out", "--server")
    assert exported.status == 0, exported.err
    command = [sys.executable, "-m", "whole_service.server"]
    env = {"THREADS_DATABASE": redis_url, "HEARTBEAT_SECONDS": "1"}
    with Process(command, tmp_path / "out", **env) as process, client(process) as http:
        with http.stream("POST", "a/stream", json={"input": {"folder": str(tmp_path)}}) as stream:
            assert next(stream.iter_lines()) == ": heartbeat"
        assert http.post("a/resume", json={}).status_code == 409
        (tmp_path / "go").touch()
        while (status := http.get("a").json()["status"]) == "running":
            time.sleep(0.02)
        assert (status, (tmp_path / "starts").read_text()) == ("waiting", "once")
        done = http.post("a/resume", json={"answer": "yes"})
        assert done.json()["values"]["answer"] == "yes"
        assert "agent_runs_started_total 2.0" in http.get(f"{process.url}/metrics").text


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("app = RunnableLambda(len) | str", "A chain cannot be served"),
        ("app = create_agent('openai:m')\napp.invoke({})", "would call app.invoke()"),
    ],
)
def test_a_program_whose_server_would_not_start_is_not_exported(code, why, tmp_path):
    imports = "from langchain.agents import create_agent\n"
    imports += "from langchain_core.runnables import RunnableLambda\n"
    (file := tmp_path / "mine.py").write_text(imports + code)
    exported = sgstudio("export", file, "-o", tmp_path / "out", "--server")
    assert exported.status == 2 and why in exported.err
    assert not (tmp_path / "out").exists()

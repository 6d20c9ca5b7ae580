"""Every example's package, installed in an environment of its own, against the debugger."""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from studio.documents.starters import examples
from tests.support.cli import sgstudio
from tests.support.remote import QUIET, langgraph_dev

pytestmark = [
    pytest.mark.skipif(
        not (os.environ.get("SGSTUDIO_TEST_INSTALLS") and shutil.which("uv")),
        reason="It installs packages with uv. Set SGSTUDIO_TEST_INSTALLS=1 to run it",
    ),
    pytest.mark.timeout(900),
]

RUN = """
import asyncio, importlib, json, sys
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
builder = importlib.import_module(sys.argv[1] + ".graph").builder
graph = builder.compile(InMemorySaver(), store=InMemoryStore())
config = {"configurable": {"thread_id": "t"}}
asyncio.run(graph.ainvoke(json.loads(sys.argv[2]), config, context={}))
state = graph.get_state(config)
result = {"values": state.values, "interrupts": [{"value": q.value} for q in state.interrupts]}
print(json.dumps(result, default=lambda value: value.model_dump()))
"""


def call(*command, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | QUIET, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def essence(value):
    """Without the ids and bookkeeping that differ from one run to the next."""
    if isinstance(value, dict) and {"type", "content"} <= value.keys():
        calls = [(call["name"], call["args"]) for call in value.get("tool_calls", ())]
        return value["type"], essence(value["content"]), calls
    if isinstance(value, dict):
        return {key: essence(item) for key, item in value.items() if key != "id"}
    return list(map(essence, value)) if isinstance(value, list) else value


def outcome(result):
    return essence(result["values"]), [essence(asked["value"]) for asked in result["interrupts"]]


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.folder.name)
def test_it_installs_passes_its_test_and_gives_the_debuggers_result(example, tmp_path):
    project, out, venv = tmp_path / "project", tmp_path / "out", tmp_path / "venv"
    shutil.copytree(example.folder, project)
    given = tomllib.loads((project / "graph.toml").read_text("utf-8"))["example_input"]
    debugged = sgstudio("run", project, "--input", given, "--json").json
    assert debugged["status"] in ("done", "waiting")
    exported = sgstudio("export", project, "-o", out, "--json").json
    assert exported["notes"] == []
    shutil.rmtree(project)

    scripts = venv / ("Scripts" if sys.platform == "win32" else "bin")
    call("uv", "venv", "--python", sys.executable, venv)
    call("uv", "pip", "install", "--python", venv, out)
    ran = call(scripts / "python", "-c", RUN, exported["package"], given, cwd=venv)
    assert outcome(json.loads(ran)) == outcome(debugged)

    call("uv", "pip", "install", "--python", venv, f"{out}[test]", "langgraph-cli[inmem]")
    cases = example.folder / "cases.jsonl"
    count = 2 + (len(cases.read_bytes().splitlines()) if cases.exists() else 0)
    assert f"{count} passed" in call(scripts / "python", "-m", "pytest", cwd=out)
    with langgraph_dev(out, scripts / "langgraph") as server:
        served = sgstudio("run", server.ready().url, "--input", given, "--json").json
    assert served["error"] is None
    assert outcome(served) == outcome(debugged)
    shutil.rmtree(venv)

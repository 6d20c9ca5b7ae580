"""Each example ends with every preset as it does with its scripted model.

The vendor's real package talks to a strict server, which plays the example's script. By default
three examples share the four ways of running. `SGSTUDIO_PRESETS=all` tries every example in every
way, and the three with reasoning on.
"""

import contextlib
import functools
import itertools
import json
import os
import re
import tempfile
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from nodes_library.helpers.models.scripted import ScriptedModel
from studio.checks import check_project
from studio.compiler.export import export_project
from studio.model import edits
from studio.model.project_file import read_project
from studio.model.project_file.tables import snapshot
from studio.model.project_file.writer import project_text
from tests.projects.test_examples import EXAMPLES, copied, tell, tell_in_debugger
from tests.support.debugger import Debugger, write_program
from tests.support.graphs import debugger_of, graph_of, kinds, load_export
from tests.support.model_server import ModelServer, Reply
from tests.support.saving import failures, save_as_case

WHOLE_TABLE = os.environ.get("SGSTUDIO_PRESETS") == "all"
SAMPLE = ["order-desk", "handoffs", "supervisor"]
"""Between them they have tools, a question, agents, chains, subgraphs and a model's choice."""
ROWS = [(name, "default") for name in (EXAMPLES if WHOLE_TABLE else SAMPLE)]
ROWS += [(name, "on") for name in SAMPLE if WHOLE_TABLE]
PRESETS = {
    name: (kind.id, settings)
    for kind in kinds().resources["models"].values()
    for name, settings in kind.presets.items()
}
EXPORTS = """
    import functools, os, runpy, sys

    load = functools.cache(runpy.run_path)

    def make(config):
        file = config["configurable"]["file"]
        sys.path.insert(0, os.path.dirname(file))
        sys.modules.pop("a_helpers", None)
        return load(file)["graph"]
"""


class ScriptServer(ModelServer):
    """Says what a scripted model would, having heard only what came over the wire."""

    def __init__(self, rows, vendor):
        super().__init__(vendor=vendor)
        self.script = ScriptedModel(
            replies=[{**row, "arguments": json.loads(row.get("arguments", "{}"))} for row in rows]
        )

    def next_reply(self, received):
        asked = received.asked
        names = [tool["name"] for tool in asked.tools]
        # A form that is asked for as a tool has the name of a class. The script has no use for
        # the sentence that asks for that tool.
        forms = [tool["parameters"] for tool in asked.tools if re.match("[A-Z]", tool["name"])]
        form = asked.schema or next(iter(forms), None)
        keys = list(form["properties"]) if form else []
        heard = [turn for turn in asked.turns if not (forms and names[-1] in turn.text)]
        said = self.script.invoke(list(map(message_of, heard)), tool_names=names, answer_keys=keys)
        if form:
            return Reply(data=json.loads(said.text))
        calls = [(call["name"], call["args"]) for call in said.tool_calls]
        return Reply(said.text, *calls[0], calls[1:]) if calls else Reply(said.text)


def message_of(turn):
    if turn.role == "tool":
        return ToolMessage(turn.text, tool_call_id=turn.answers)
    if turn.role == "assistant":
        return AIMessage(
            turn.text, tool_calls=[{"name": c.name, "args": {}, "id": c.id} for c in turn.calls]
        )
    return {"system": SystemMessage, "user": HumanMessage}[turn.role](turn.text)


def use_preset(folder, preset, url_for, **options):
    """Changes each model of a project to a preset, at the address that `url_for` gives it."""
    project, (kind, settings) = read_project(folder / "graph.toml"), PRESETS[preset]
    for model in list(project.resources("models").values()):
        own = {**settings, "base_url": url_for(model), "retries": 0, **options}
        edits.update(project, project.root, model, kind=kind, settings=own)
    assert check_project(project, kinds()) == []
    (folder / "graph.toml").write_text(project_text(snapshot(project)), "utf-8")
    return project


@contextlib.contextmanager
def served(folder, preset, **options):
    """Gives the project, changed to a preset, and the servers that play its scripts."""
    servers = []

    def serve(model):
        servers.append(stack.enter_context(ScriptServer(model.settings["replies"], preset)))
        return servers[-1].url

    with contextlib.ExitStack() as stack:
        yield use_preset(folder, preset, serve, **options), servers
    assert [refusal for server in servers for refusal in server.refusals] == []


def ways(preset, name):
    """Pairs of whether the debugger runs it, and whether it is streamed."""
    every = list(itertools.product((False, True), repeat=2))
    if WHOLE_TABLE:
        return every
    return every[(list(PRESETS).index(preset) + SAMPLE.index(name)) % len(SAMPLE) :: len(SAMPLE)]


def take_streamed(servers):
    """Whether each request since the last look asked for a stream."""
    streamed = {request.asked.stream for server in servers for request in server.requests}
    for server in servers:
        server.requests.clear()
    return streamed


@functools.cache
def scripted_outcomes(name):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as parent:
        folder = copied(name, Path(parent))
        return tell(name, graph_of(read_project(folder / "graph.toml"), folder))


@pytest.fixture(autouse=True)
def keys(own_home, monkeypatch):
    for _, settings in PRESETS.values():
        if "key_env" in settings:
            monkeypatch.setenv(settings["key_env"], "not-a-real-key")


@pytest.fixture(scope="module")
def debugger(tmp_path_factory):
    """One runner for the whole table. It runs the exported text, which is a drawn project's own."""
    debugger = Debugger(f"{write_program(tmp_path_factory.mktemp('presets'), EXPORTS)}:make")
    yield debugger
    debugger.shut()


@pytest.mark.parametrize(("name", "reasoning"), ROWS)
@pytest.mark.parametrize("preset", PRESETS)
def test_an_example_ends_as_it_does_with_its_script(preset, name, reasoning, debugger, tmp_path):
    folder = copied(name, tmp_path)
    scripted = scripted_outcomes(name)
    with served(folder, preset, reasoning=reasoning) as (project, servers):
        file = export_project(project, kinds(), folder, tmp_path / "out/a.py")
        for is_debugged, streamed in ways(preset, name):
            options = {"config": {"file": str(file)}, "live_tokens": streamed}
            if name == "long-term-memory":  # The runner's store outlives a test.
                options["context"] = {"user_id": f"{tmp_path.name}-{streamed}"}
            if is_debugged:
                told = tell_in_debugger(name, debugger.fresh(), **options)
            else:
                told = tell(name, load_export(file).graph, streamed)
            assert told == scripted
            # Ollama's client always asks for a stream.
            assert take_streamed(servers) == {streamed or preset == "Ollama"}


@pytest.mark.skipif(not WHOLE_TABLE, reason="starts two runners for each preset")
@pytest.mark.parametrize("preset", PRESETS)
def test_a_drawn_project_runs_and_then_replays_with_no_server(preset, tmp_path):
    folder = copied("order-desk", tmp_path)
    with served(folder, preset), debugger_of(folder) as debugger:
        tell_in_debugger("order-desk", debugger)
        save_as_case(debugger, preset)
    assert failures(folder, 1) == {}

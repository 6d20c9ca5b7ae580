"""Each example's first turn with the llama.cpp preset, on the server of `test_real_parts.py`.

The model is tiny, so what it says is not judged. Once it has called a tool it tends to copy that
call, and as a supervisor it never says that the work is finished. Those runs must stop at their
limit, with no request refused.
"""

import contextlib
from dataclasses import replace

import pytest
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langgraph.errors import GraphRecursionError

from studio.compiler.export import export_project
from tests.projects.test_examples import EXAMPLES, STORIES, copied, given
from tests.projects.test_presets import use_preset
from tests.real_parts.test_real_parts import URL, needs_server
from tests.support.graphs import Thread, debugger_of, kinds, load_export

pytestmark = [needs_server, pytest.mark.parametrize("name", EXAMPLES)]
ENDLESS = {
    "handoffs": GraphRecursionError,
    "supervisor": GraphRecursionError,
    "mcp-tools": ModelCallLimitExceededError,  # Its loop is inside an agent.
}


def steps(name):
    return 6 if name in ENDLESS else 16


def on_llama(name, tmp_path):
    folder = copied(name, tmp_path)
    if name == "mcp-tools":
        file, agent = folder / "graph.toml", 'kind = "agent"\n'
        file.write_text(file.read_text("utf-8").replace(agent, f"{agent}max_calls = 2\n"), "utf-8")
    options = {"temperature": 0, "max_tokens": 48, "timeout": 150}
    return folder, use_preset(folder, "llama.cpp", lambda _: URL, **options)


def test_an_export_runs_to_its_end_a_question_or_its_limit(name, tmp_path):
    folder, project = on_llama(name, tmp_path)
    file = export_project(project, kinds(), folder, tmp_path / "out/a.py")
    thread = Thread(load_export(file).graph, awaited=name == "mcp-tools")
    thread.options["config"]["recursion_limit"] = steps(name)
    with pytest.raises(ENDLESS[name]) if name in ENDLESS else contextlib.nullcontext():
        assert thread.run(given(STORIES[name][0][0]))


def test_the_debugger_streams_it(name, tmp_path):
    with debugger_of(on_llama(name, tmp_path)[0]) as debugger:
        debugger.session.options = replace(debugger.options, max_steps=steps(name))
        debugger.run(given(STORIES[name][0][0]))
        if name in ENDLESS:
            assert debugger.paused and debugger.paused.reason == "limit", debugger.ended
        else:
            assert debugger.status in ("done", "waiting"), debugger.ended or debugger.paused
        assert debugger.notices == []

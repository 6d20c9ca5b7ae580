"""Each example's first turn with the llama.cpp preset, on the server of `test_real_parts.py`.

The model is tiny, so what it says is not judged.
"""

from dataclasses import replace

import pytest

from studio.compiler.export import export_project
from tests.projects.test_examples import EXAMPLES, STORIES, copied, given
from tests.projects.test_presets import use_preset
from tests.real_parts.test_real_parts import URL, needs_server
from tests.support.graphs import Thread, debugger_of, kinds, load

pytestmark = [needs_server, pytest.mark.parametrize("name", EXAMPLES)]
STEPS = 16


def on_llama(name, tmp_path):
    folder = copied(name, tmp_path)
    options = {"temperature": 0, "max_tokens": 48, "timeout": 150}
    return folder, use_preset(folder, "llama.cpp", lambda _: URL, **options)


def test_an_export_runs_to_its_end_or_to_a_question(name, tmp_path):
    folder, project = on_llama(name, tmp_path)
    file = export_project(project, kinds(), folder, tmp_path / "out/a.py")
    thread = Thread(load(file.read_text("utf-8"), file.parent).graph, awaited=name == "mcp-tools")
    thread.options["config"]["recursion_limit"] = STEPS
    assert thread.run(given(STORIES[name][0][0]))


def test_the_debugger_streams_it(name, tmp_path):
    with debugger_of(on_llama(name, tmp_path)[0]) as debugger:
        debugger.session.options = replace(debugger.options, max_steps=STEPS)
        debugger.run(given(STORIES[name][0][0]))
        assert debugger.status in ("done", "waiting"), debugger.ended or debugger.paused
        assert debugger.notices == []

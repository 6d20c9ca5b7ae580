"""What the command's own process imports, and the runner that it starts early."""

import json
import subprocess
import sys

import pytest

from studio.source.reader import reading
from tests.support.cli import sgstudio
from tests.support.debugger import write_program

MAIN = """
import atexit, sys
from studio.cli import early_runner, main

started = []
real = early_runner.RunnerProcess
later = {"asyncio", "typer", "studio.protocol.wire"}
early_runner.RunnerProcess = lambda python: started.append(later & set(sys.modules)) or real(python)
heavy = {"PySide6", "langgraph", "langchain_core", "libcst"}
atexit.register(lambda: print(started, sorted(heavy & set(sys.modules)), file=sys.stderr))
main()
"""


def test_a_run_starts_one_runner_before_the_commands_load_and_imports_nothing_heavy(tmp_path):
    file = write_program(tmp_path, 'graph = chain("a").compile()')
    command = [sys.executable, "-c", MAIN, "run", str(file), "--input", "{}", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["values"] == {"log": ["a"]}
    assert done.stderr.splitlines()[-1] == "[set()] []"


LISTING = """
import atexit, sys
from studio.cli import main

atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""
DRAWN = """
format = 1
edges = [{ from = "START", to = "a" }, { from = "a", to = "END" }]
state.log = { type = "str" }
nodes.a = { kind = "python", code = "def a(state): return {'log': 'a'}" }
"""


def imported_by(*arguments, main=LISTING):
    command = [sys.executable, "-c", main, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


@pytest.mark.parametrize("drawn", [True, False])
def test_a_command_imports_no_model_compiler_or_reader_that_it_does_not_need(tmp_path, drawn):
    (tmp_path / "graph.toml").write_text(DRAWN)
    file = write_program(tmp_path, 'graph = chain("a").compile()')
    thread = [tmp_path if drawn else f"{file}:graph", "--thread", "t"]
    assert sgstudio("run", *thread, "--input", {}, "--record").status == 0
    heavy = {"networkx", "studio.compiler", "studio.source", "studio.evals"}
    for command, *more in (["history"], ["state"], ["trace"], ["compare", "--other-thread", "t"]):
        modules = imported_by(command, *thread, *more)
        assert "studio.cli.finding" in modules and not modules & heavy, command
    for command, *more in () if drawn else (["replay"], ["run", "--input", "{}"]):
        modules = imported_by(command, *thread, *more)
        assert "studio.cli.driving" in modules and not modules & heavy, command


def test_checking_a_drawn_project_imports_no_reader_and_no_other_command(tmp_path):
    (tmp_path / "graph.toml").write_text(DRAWN)
    modules = imported_by("check", tmp_path)
    assert "studio.checks" in modules
    assert not modules & {"studio.source.reader", "studio.evals", "studio.cli.runs"}


FIRST_FRAME = """
import os, sys
from studio.cli import main
from studio.ui.canvas.drawing.viewport import Viewport

Viewport.paintEvent = lambda *_: (print(*sys.modules, file=sys.stderr, flush=True), os._exit(0))
main()
"""


def test_a_drawn_project_is_shown_before_other_features_are_imported(tmp_path, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    (tmp_path / "graph.toml").write_text(DRAWN)
    modules = imported_by(tmp_path, main=FIRST_FRAME)
    assert "studio.ui.app.editor" in modules
    later = {"studio.source.reader", "studio.evals", "studio.compiler.package"}
    assert not modules & {*later, "studio.cli.app", "filelock", "langgraph"}


def test_a_check_searches_a_file_once_and_the_next_check_anew(tmp_path, monkeypatch):
    file = write_program(tmp_path, 'graph = chain("a").compile()')
    searched, stock = [], reading.discover
    monkeypatch.setattr(reading, "discover", lambda *given: searched.append(1) or stock(*given))
    assert (sgstudio("check", tmp_path).status, len(searched)) == (0, 1)
    file.write_text(file.read_text() + '\nother = chain("b").compile()\n')
    assert "other" in sgstudio("check", tmp_path).err


def test_cases_of_a_project_that_does_not_compile_fail_with_status_1(tmp_path):
    (tmp_path / "graph.toml").write_text('format = 1\n[nodes.a]\nkind = "no-such-kind"\n')
    (tmp_path / "cases.jsonl").write_text('{"input": {}}\n')
    result = sgstudio("test", tmp_path, "--json")
    assert (result.status, result.json["error"]["code"]) == (1, "compile")


def test_a_run_whose_output_is_closed_finishes_quietly(tmp_path):
    file = write_program(tmp_path, 'graph = chain("a", "b").compile()')
    command = [sys.executable, "-m", "studio.cli", "run", str(file), "--input", "{}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)
    assert [x["status"] for x in sgstudio("threads", file, "--json").json] == ["done"]

"""The user's own environment: older and newer releases, and what it lacks."""

import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import ormsgpack
import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.protocol.requests import Breakpoint
from tests.support.cli import sgstudio
from tests.support.interpreter import RUNNER_PYTHON

CHAIN = "graph = chain('a', 'b').compile()"


@pytest.fixture
def release(tmp_path_factory, monkeypatch):
    """Put a copy of LangGraph ahead of the installed one, with another number and some edits."""
    folder = tmp_path_factory.mktemp("release")

    def install(version, **edits):
        code = "import langgraph.pregel as found; print(found.__path__[0])"
        ask = [RUNNER_PYTHON or sys.executable, "-c", code]
        installed = Path(subprocess.check_output(ask, text=True).strip()).parent
        shutil.copytree(installed, folder / "site-packages" / "langgraph")
        about = folder / "site-packages" / f"langgraph-{version}.dist-info"
        about.mkdir()
        (about / "METADATA").write_text(f"Name: langgraph\nVersion: {version}\n")
        for module, edit in edits.items():
            file = folder / "site-packages" / "langgraph" / "pregel" / f"{module}.py"
            file.write_text(edit(file.read_text("utf-8")), "utf-8")
        monkeypatch.setenv("PYTHONPATH", str(folder / "site-packages"))

    return install


def through_the_module(source):
    """The same code, with `_retry.arun_with_retry(…)` in place of a name imported from there."""
    head, imported, rest = source.partition("import arun_with_retry, run_with_retry\n")
    calls = re.sub(r"\b(a?run_with_retry)\b", r"_retry.\1", rest)
    return f"{head}{imported}from langgraph.pregel import _retry\n{calls}"


def test_an_older_langgraph_is_named_with_its_version(debug, release):
    release("0.6.11")
    with pytest.raises(StudioError, match=r"has LangGraph 0\.6\.11, .* 1\.0 or newer") as raised:
        debug(CHAIN).run({})
    assert raised.value.code == ErrorCode.INTERPRETER
    assert "install" not in str(raised.value) and "pgrade" not in str(raised.value)


def test_a_drawn_project_is_refused_where_its_error_routes_would_be_ignored(release, tmp_path):
    release("1.1.10")
    project = shutil.copytree(Path(__file__).parents[2] / "projects" / "order-desk", tmp_path / "p")
    result = sgstudio(
        "run",
        project,
        "--input",
        '{"messages": "Hi"}',
        "--json",
        "--python",
        RUNNER_PYTHON or sys.executable,
    )
    assert result.status == 1
    assert "LangGraph 1.1.10, and a drawn project needs 1.2" in result.json["error"]["message"]
    assert ("--python" in result.json["error"]["message"]) == bool(RUNNER_PYTHON)


def test_a_newer_langgraph_whose_hooks_work_is_stepped(debug, release):
    release("1.99.0rc1")
    debugger = debug(CHAIN).fresh(Breakpoint("before", ("b",)))
    debugger.run({})
    assert (debugger.held, debugger.values) == (["b"], {"log": ["a"]})


@pytest.mark.parametrize(
    "edits",
    [
        {"_runner": through_the_module},
        {"_retry": lambda source: source.replace("_should_retry_on", "_may_retry")},
        {"_messages": lambda source: f"{source}\nraise ImportError('moved')"},
    ],
)
def test_a_newer_langgraph_whose_hooks_fail_is_refused_before_the_program_loads(
    debug, release, tmp_path, edits
):
    release("1.99.0", **edits)
    with pytest.raises(StudioError, match=r"LangGraph 1\.99\.0") as raised:
        debug(f"open('loaded', 'w')\n{CHAIN}").run({})
    assert raised.value.code == ErrorCode.INTERPRETER
    assert not (tmp_path / "loaded").exists()


def test_a_task_that_does_not_pass_the_gate_ends_the_run_before_any_node(debug, release):
    release("1.0.0", _runner=through_the_module)
    debugger = debug("def a(state): print('ran')\ngraph = chain(a, 'b').compile()")
    debugger.fresh(Breakpoint("before", ("b",))).run({})
    assert debugger.status == "error" and "ran" not in debugger.printed
    assert "“START” ran without passing the debugger" in debugger.ended.error.message


@pytest.mark.parametrize("code", range(6))
def test_a_checkpoint_that_names_a_function_calls_nothing(debug, tmp_path, code):
    debugger = debug("def a(state): return {'value': 'x' * 300}\ngraph = chain(a, 'b').compile()")
    debugger.fresh(Breakpoint("before", ("b",))).run({})
    debugger.release()
    path = str(tmp_path / "made")
    value = {1: [path], 2: {"path": path}, 4: {"path": path}, 5: {"path": path}}.get(code, path)
    parts = ["pathlib", "os", value, "mkdir"] if code == 3 else ["os", "mkdir", value, ""]
    inner = ormsgpack.Ext(code, ormsgpack.packb(parts))
    nested = ormsgpack.Ext(0, ormsgpack.packb(["collections", "deque", [inner]]))
    with sqlite3.connect(debugger.history.file) as database:
        assert database.execute(
            "UPDATE blobs SET data = ? WHERE instr(data, 'xxxx')", [ormsgpack.packb(nested)]
        ).rowcount
    database.close()
    debugger.go()
    assert debugger.status == "done" and not Path(path).exists()


def test_memory_needs_no_sqlite_package(debug):
    debugger = debug("""
        sys.modules["langgraph.store.sqlite"] = sys.modules["langgraph.checkpoint.sqlite"] = None
        def a(state, *, store):
            store.put(("notes",), str(len(store.search(("notes",)))), {"text": "tea"})
            return {"log": [item.key for item in store.search(("notes",))]}
        graph = chain(a).compile()
    """)
    for keys in (["0"], ["0", "1"]):
        debugger.fresh().run({})
        assert debugger.values["log"] == keys


def test_text_that_is_not_valid_unicode_can_be_printed(debug):
    debugger = debug("def a(state): print('x\\ud800y')\ngraph = chain(a).compile()")
    debugger.run({})
    assert (debugger.status, debugger.printed) == ("done", "x?y\n")


@pytest.mark.parametrize("file", ["lib/helpers/numbers.py", "packages/a-b/src/helpers.py"])
def test_a_module_of_the_users_own_is_never_taken_for_a_package(debug, tmp_path, file):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).touch()
    with pytest.raises(StudioError, match=r"helpers is your own, in .*(lib|src), ") as raised:
        debug("import helpers").load()
    assert "install" not in str(raised.value).replace(str(tmp_path), "")


def test_a_module_that_wraps_a_package_of_its_name_is_not_taken_for_that(debug, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/helpers.py").write_text("from helpers.client import Client")
    with pytest.raises(StudioError, match="helpers is not installed"):
        debug("import helpers").load()

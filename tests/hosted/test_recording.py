"""`sgstudio exec` records a program's runs, and the program cannot tell."""

import contextlib
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from studio.debugger.threads.history import History
from studio.debugger.threads.moment import Moment
from studio.protocol.calls import CallStarted, InputGiven, Recorded
from studio.protocol.events import Notice, Printed, TaskStarted
from studio.target import DataFolder
from tests.programs.hosted_scenes import KEY
from tests.support.cli import sgstudio
from tests.support.interpreter import RUNNER_PYTHON
from tests.support.model_server import ModelServer

PYTHON = RUNNER_PYTHON or sys.executable
SCENES = Path(__file__).parents[1] / "programs" / "hosted_scenes.py"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or limits")


def run(folder, *command, options=(), plain=False, **variables):
    ours = ("PYTEST_CURRENT_TEST", "SGSTUDIO_DATA")
    inherited = {name: value for name, value in os.environ.items() if name not in ours}
    before = [] if plain else [sys.executable, "-m", "studio.cli", "exec", *options, "--"]
    return subprocess.run(
        [*before, *command], cwd=folder, env=inherited | variables, capture_output=True, text=True
    )


def play(folder, *scenes, **options):
    shutil.copy(SCENES, folder / "scenes.py")
    return run(folder, PYTHON, "scenes.py", *scenes, **options)


class Runs:
    def __init__(self, folder):
        self.folder = folder
        self.history = History(DataFolder.at(folder / ".sgstudio"))

    def names(self):
        return sorted(each.name for each in self.history.threads(limit=1000))

    def all(self, name):
        found = (each for each in self.history.threads(name) if each.name == name)
        return [self.history.load(each.id) for each in found]

    def __getitem__(self, name):
        (thread,) = self.all(name)
        return thread


def log(thread, branch=-1):
    return thread.plain(Moment.at(thread.branches[branch]).root)["log"]


def ending(thread):
    ended = thread.branches[-1].ended
    return ended.status, ended.reason


def events(thread, kind):
    return [event for event in thread.events if isinstance(event, kind)]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    with ModelServer("A page.") as server:
        plain = play(folder, plain=True, SERVER=f"http://{server.host}")
        watched = play(folder, options=["--record"], SERVER=f"http://{server.host}")
    return folder, plain, watched, server.requests


@pytest.fixture
def runs(played):
    with contextlib.closing((found := Runs(played[0])).history):
        yield found


@pytest.fixture
def fresh(tmp_path):
    with contextlib.closing((found := Runs(tmp_path)).history):
        yield found


def test_the_program_prints_sends_and_returns_the_same(played):
    _, plain, watched, (sent, sent_again) = played
    assert plain.returncode == 7, plain.stderr
    assert (watched.stderr, watched.stdout, watched.returncode) == (plain.stderr, plain.stdout, 7)
    assert sent == sent_again


def test_turns_stay_together_and_an_id_that_is_used_again_starts_a_thread(runs):
    whole = ["a", "first", "second after 2", "b", "first", "second after 5"]
    assert [(log(x), len(x.branches)) for x in runs.all("turns")] == [(whole, 1)] * 2


def test_each_step_of_a_graph_with_no_checkpointer_is_stored_with_its_source(runs):
    thread = runs["bare"]
    assert [(step.saved.ran, step.saved.next) for step in thread.steps.values()] == [
        ([], ["START"]),
        (["START"], ["first"]),
        (["first"], ["second"]),
        (["second"], []),
    ]
    version = runs.history.version(thread.branches[0].run.version)
    assert (version.file, version.text) == ("scenes.py", SCENES.read_text())
    node = version.shape.nodes[0]
    assert version.text.splitlines()[node.line - 1] == "def first(state):"
    assert {x.graph for x in runs.history.threads("bare")} == {"scenes.py:graph"}


@pytest.mark.parametrize(("name", "answer"), [("answered", "tea"), ("in the stream", "milk")])
def test_an_answer_goes_on_inside_the_subgraph_that_asked(runs, name, answer):
    thread = runs[name]
    assert log(thread) == ["first", "first", answer, "second after 2"]
    assert len(thread.branches) == 1
    assert thread.value(events(thread, InputGiven)[-1].value).plain() == answer
    assert Moment.at(thread.branches[0]).questions == []


def test_an_open_question_waits(runs):
    (question,) = Moment.at(runs["waiting"].branches[0]).questions
    assert (question.path, question.value) == (("inner", "ask"), "Which? " * 60)
    assert ending(runs["waiting"]) == ("waiting", "")


def test_going_back_and_editing_make_branches(runs, played):
    thread = runs["travel"]
    first, again, edited = (log(thread, at) for at in range(len(thread.branches)))
    assert first == again == ["first", "second after 1"]
    assert f"edited {edited}" in played[1].stdout.splitlines()  # It depends on the release.
    assert {branch.origin.saved.next[0] for branch in thread.branches[1:]} == {"second"}
    assert log(runs["updated"], 0) == ["first"]
    assert log(runs["updated"], 1) == ["first", "more", "first", "tea", "second after 2"]
    assert (log(runs["static"]), len(runs["static"].branches)) == (log(thread, 0), 1)


@pytest.mark.parametrize("kind", ["thread", "task"])
def test_concurrent_runs_stay_apart(runs, kind):
    for number in range(4):
        thread = runs[f"{kind} {number}"]
        assert log(thread)[-1] == f"second after {number + 1}"
        assert [task.status for task in thread.tasks.values()] == ["done"] * 6


def test_an_entrypoint_shows_its_tasks(runs):
    thread = runs["functional"]
    assert [task.path for task in thread.tasks.values()].count(("flow", "double")) == 2
    assert thread.plain(thread.branches[-1].head) == [2, 0, 4]


def test_routes_sends_and_retries_are_shown(runs):
    sent = [task for task in runs["routes"].tasks.values() if task.path == ("flaky",)]
    assert sorted(task.item for task in sent) == ["a", "b"]
    assert sum(len(task.retries) for task in sent) == 1
    assert [task.ended.routes for task in sent] == [[("stop", "END")]] * 2


def test_each_way_to_end_is_told(runs):
    error = runs["failed"].branches[0].ended.error
    assert (error.message, error.path) == ("ValueError: no", ("fail",))
    assert error.frames[-1].function == "fail"
    assert ending(runs["limit"]) == ("error", "limit")
    assert ending(runs["unread"]) == ending(runs["left"]) == ("paused", "stopped")


def test_a_value_that_cannot_be_stored_is_marked(runs):
    assert log(runs["odd"]) == ["first", "second after 1"]
    assert list(runs["odd"].branches[0].head.saved.lossy) == ["thing"]


def test_calls_are_traced_and_recorded_without_their_key(runs):
    thread = runs["calls"]
    assert [call.kind for call in events(thread, CallStarted)] == ["model", "tool", "http"]
    assert {each.kind for each in events(thread, Recorded)} >= {"model", "tool"}
    assert thread.branches[0].run.given == ["context.api_key"]
    # The text of the program holds the key, and nothing else does.
    with contextlib.closing(sqlite3.connect(runs.history.file)) as db:
        for table in ("events", "blobs"):
            query = f"SELECT count(*) FROM {table} WHERE thread != '' AND instr(data, ?)"
            assert db.execute(query, [KEY.encode()]).fetchone() == (0,)


def test_children_are_recorded_although_they_are_killed(runs):
    for method in ["spawn"] if sys.platform == "win32" else ["spawn", "fork"]:
        assert ending(runs[method]) == ("done", "")


def test_what_parallel_nodes_print_is_kept_apart_and_without_its_key(runs):
    thread = runs["printing"]
    for task in (x for x in events(thread, TaskStarted) if x.has_code):
        (name,), own = task.path, [x for x in events(thread, Printed) if x.task == task.id]
        assert [x.text for x in own if x.stderr] == [f"{name} has [hidden:api_key]\n"]
        assert [x.text for x in own if not x.stderr] == [f"{name} begins and {name} ends\n", name]
    assert len(events(thread, Printed)) == 6


@posix
def test_a_child_that_is_given_another_path_is_recorded(fresh, tmp_path):
    shutil.copy(SCENES, tmp_path / "scenes.py")
    line = f"echo 'PYTHONPATH=text'; PYTHONPATH=. {shlex.quote(str(PYTHON))} scenes.py other_path"
    ended = run(tmp_path, "sh", "-c", line)
    assert (ended.stdout, ended.stderr, fresh.names()) == ("PYTHONPATH=text\n", "", ["other path"])
    shown = run(tmp_path, "env", "PYTHONPATH=mine", "printenv", "PYTHONPATH").stdout
    assert shown.endswith("startup:mine\n")


@pytest.fixture
def copied(played, tmp_path, monkeypatch):
    shutil.copytree(played[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SGSTUDIO_DATA", raising=False)


@pytest.mark.usefixtures("copied")
def test_the_ordinary_engine_forks_and_answers_what_was_recorded(runs):
    common = ["--python", PYTHON, "--json", "--thread"]
    edit = ["--from-node", "second", "--set", {"log": ["a", "b", "c"]}]
    forked = sgstudio("fork", "scenes.py:graph", *common, runs["bare"].id, *edit)
    assert forked.json["values"]["log"] == ["a", "b", "c", "second after 3"]
    answered = sgstudio(
        "resume", "scenes.py:asking", *common, runs["waiting"].id, "--answer", '"x"'
    )
    assert answered.json["values"]["log"] == ["first", "first", "x", "second after 2"]


def test_a_later_process_goes_on_and_prunes_only_what_no_one_has_touched(
    fresh, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SGSTUDIO_DATA", raising=False)
    test = "test_a.py::test_b"
    play(tmp_path, "large", "lasting_turn", PYTEST_CURRENT_TEST=f"{test} (call)")
    fresh.history.rename(fresh[f"{test} · large 0"].id, "mine")
    common = ["scenes.py:graph", "--python", PYTHON, "--thread"]
    assert (
        sgstudio("fork", *common, fresh[f"{test} · large 1"].id, "--from-node", "second").status
        == 0
    )
    assert sgstudio("run", *common, "ordinary", "--input", {"log": ["ordinary"]}).status == 0
    ended = play(tmp_path, "lasting_turn", "large", "killed", options=["--keep-mb", "0.3"])
    assert ended.returncode == 9
    assert fresh.names() == [
        "killed",
        "large 4",
        "large 5",
        "mine",
        "ordinary",
        f"{test} · large 1",
    ]
    assert log(fresh["killed"]) == ["first"]
    assert fresh.history.version(fresh["mine"].branches[0].run.version).text == SCENES.read_text()


@posix
def test_no_fault_fails_the_program_and_it_is_told_of_once(fresh, tmp_path):
    play(tmp_path, "lasting_turn")
    ended = play(tmp_path, "lasting_turn", "locked", "full", "faulty", "deleted", "many_keys")
    assert ended.returncode == 7
    assert ended.stdout.splitlines() == [
        "['first', 'first', 'first']",
        "['first', 'second after 1']",
        "{'log': ['first', 'second after 1']}",
        "True",
    ]
    (said,) = ended.stderr.splitlines()
    assert said.startswith("sgstudio exec did not record every run.")
    assert "The disk is full" in said
    assert log(fresh["lasting"]).count("turn") == 2
    assert {ending(fresh[name]) for name in ("locked 0", "locked 2", "after")} == {("done", "")}
    assert "deleted" not in fresh.names()
    assert fresh["keys"].branches[0].ended.error.message == "ValueError: [hidden:token]"
    assert log(fresh["faulty"]) == ["first"]
    assert "ZeroDivisionError: ours" in events(fresh["faulty"], Notice)[0].message


def test_a_child_without_langgraph_has_its_own_path_and_sitecustomize(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("MINE = 1")
    code = "import sys, sitecustomize as own; print(own.MINE, sys.path, sorted(sys.modules))"
    plain, watched = (
        run(tmp_path, PYTHON, "-c", code, plain=plain, PYTHONPATH=str(tmp_path))
        for plain in (True, False)
    )
    assert (watched.stdout, watched.stderr) == (plain.stdout, "")
    assert not (tmp_path / ".sgstudio").exists()


def test_an_old_langgraph_runs_and_is_named_at_the_end(tmp_path):
    (tmp_path / "langgraph").mkdir()
    (tmp_path / "langgraph" / "__init__.py").touch()
    (tmp_path / "langgraph" / "pregel.py").write_text("print('ran')")
    (tmp_path / "langgraph-0.6.1.dist-info").mkdir()
    (tmp_path / "langgraph-0.6.1.dist-info" / "METADATA").write_text("Version: 0.6.1")
    ended = run(tmp_path, PYTHON, "-c", "import langgraph.pregel")
    assert (ended.returncode, ended.stdout) == (0, "ran\n")
    assert ended.stderr.endswith("It needs LangGraph 1.0 or newer, and this is 0.6.1.\n")


@posix
def test_signals_and_statuses_are_those_of_the_command(tmp_path):
    assert run(tmp_path, "sh", "-c", "kill -PIPE $$").returncode == -signal.SIGPIPE
    missing = run(tmp_path, "no-such-command")
    assert (missing.returncode, "“no-such-command” cannot be run" in missing.stderr) == (127, True)


READS_ITS_KEYS = """\
from pathlib import Path
from langgraph.graph import StateGraph

def pay(state):
    here = Path(__file__).parent
    texts = [file.read_text() for file in (here / ".env.local", here.parent / ".env")]
    print(*texts)
    raise ValueError("Refused.")

graph = StateGraph(dict).add_node(pay).set_entry_point("pay").compile()
graph.invoke({})
"""


def test_keys_in_env_files_are_hidden_although_they_never_reach_the_environment(tmp_path):
    keys = [f"Fa7re9Tok3nQ1x5Zb{n}" for n in range(4)]
    (app := tmp_path / "app").mkdir()
    (app / "pay.py").write_text(READS_ITS_KEYS)
    (app / ".env.local").write_text(f"FARES={keys[0]} # Ours.\nexport DB='pg://me:{keys[1]}@db'\n")
    (tmp_path / ".env").write_text(f'\ufeffBANK = "{keys[2]}"\r\nFARES={keys[3]}', "utf-8")
    ran = run(tmp_path, PYTHON, "app/pay.py", PYTHONUTF8="1")
    assert all(key in ran.stdout for key in keys), ran
    assert "Refused." in sgstudio("run", app / "pay.py", "--input", "{}").err
    for folder in (tmp_path, app):
        stored = b"".join(file.read_bytes() for file in (folder / ".sgstudio").glob("runs.*"))
        assert b"[hidden:BANK]" in stored and not [key for key in keys if key.encode() in stored]

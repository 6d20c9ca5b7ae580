"""A case passes as soon as it is saved, and its result says when it no longer holds."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from studio.core.errors import StudioError
from studio.core.text import Text
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from studio.debugger.replay.script import Answer, unedited
from studio.debugger.threads.history import History
from studio.evals.case_store import case_of
from studio.evals.results import Check, Evaluation, Evaluations, Result
from studio.protocol.events import Question
from studio.protocol.requests import Options
from studio.target import find_target
from tests.programs.shapes import SHAPES
from tests.runner.plain import finish
from tests.support.calling import HELLO
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger, write_program
from tests.support.saving import failures, save_as_case

TESTS = Path(__file__).parents[1]
TOOLS = ["writes", "commands", "sub_agents", "sub_agent_asks", "sub_graph", "own_handler"]
AWKWARD = """
    import datetime, decimal, uuid
    from langchain_core.messages import AIMessage

    VALUES = [
        lambda: b"bytes", lambda: float("nan"), lambda: {1: (2, 3)}, lambda: None, lambda: "",
        lambda: " true ", lambda: set("abcdefg"), lambda: decimal.Decimal("1.5"), lambda: 10**30,
        uuid.uuid4, time.time, datetime.datetime.now, lambda: f"Ticket {uuid.uuid4().hex} (new)",
        lambda: {"said": AIMessage("Hi", id=str(uuid.uuid4()))},
    ]

    def make(config):
        def give(state):
            return {"value": VALUES[config["configurable"]["at"]]()}
        def count(state):
            n = state.get("n", 0) + 1
            return Command(update={"n": n}, goto="count" if n < 110 else END)
        return chain(give if config["configurable"]["at"] >= 0 else count)
"""


@pytest.mark.parametrize(
    ("program", "given", "configs"),
    [
        ("shapes.py", {}, [{"shape": name} for name in SHAPES]),
        ("delegating.py", HELLO, [{"graph": name} for name in TOOLS]),
        ("", {}, [{"at": at} for at in range(-1, 14)]),
    ],
)
def test_every_run_passes_as_a_case(tmp_path, program, given, configs):
    if program:
        file = shutil.copy(TESTS / "programs" / program, tmp_path)
    else:
        file = write_program(tmp_path, AWKWARD)
    debugger = Debugger(f"{file}:make")
    try:
        for config in configs:
            debugger.fresh().session.options = Options(config=config, record=True)
            debugger.run(given)
            finish(debugger)
            save_as_case(debugger, str(config))
    finally:
        debugger.shut()
    assert failures(f"{file}:make", len(configs)) == {}


def test_input_after_a_failure_is_replayed_but_makes_no_case(tmp_path):
    body = 'def divide(state): return {"value": 1 / state["n"]}\ngraph = chain(divide).compile()'
    debugger = Debugger(write_program(tmp_path, body))
    try:
        debugger.session.options = replace(debugger.options, record=True)
        for n in (0, 2):
            debugger.run({"n": n})
        with pytest.raises(StudioError, match="earlier run on this thread"):
            case_of(debugger.history, debugger.thread, debugger.branch, True)
        replayer = Replayer(debugger.session, Recording(debugger.thread, debugger.branch))
        debugger.loop.run_until_complete(replayer.start())
        assert debugger.values["value"] == 0.5 and replayer.verdict().identical
    finally:
        debugger.shut()


def test_an_unedited_draft_is_the_later_runs_own_and_an_older_result_is_stale(tmp_path):
    folder = shutil.copytree(TESTS.parent / "projects" / "article-approval", tmp_path / "article")
    project, draft = folder / "graph.toml", "A scripted first draft about tea."
    sgstudio("run", folder, "--record", "--thread", "t", "--input", {"topic": "tea"})
    sgstudio("resume", folder, "--thread", "t", "--answer", {"approved": True, "value": draft})
    sgstudio("cases", folder, "--from-thread", "t")
    assert sgstudio("test", folder, "--live").status == 0

    def result():
        return sgstudio("cases", folder, "--json").json[0]["#result"]

    project.write_text(project.read_text("utf-8") + "\n# A comment changes no code.\n", "utf-8")
    assert result() == {"status": "passed", "stale": False}
    project.write_text(project.read_text("utf-8").replace("first draft", "bad draft"), "utf-8")
    assert result() == {"status": "passed", "stale": True}
    assert "passed, stale" in sgstudio("cases", folder).out
    tested = sgstudio("test", folder, "--live")
    assert tested.status == 1 and "bad draft" in tested.out
    assert result() == {"status": "failed", "stale": False}


def test_a_change_to_an_imported_module_makes_a_result_stale(tmp_path):
    (tmp_path / "words.py").write_text("WORD = 'a'\n")
    body = "from words import WORD\ngraph = chain('a').compile()"
    file = write_program(tmp_path, body)
    (tmp_path / "agent.cases.jsonl").write_text('{"input": {"n": 1}}\n')
    assert sgstudio("test", file).status == 0 and "stale" not in sgstudio("cases", file).out
    (tmp_path / "words.py").write_text("WORD = 'b'\n")
    assert "passed, stale" in sgstudio("cases", file).out


@pytest.mark.parametrize(
    ("shown", "answer", "later"),
    [
        (lambda draft: draft, "old text", "new text"),
        (lambda draft: {"draft": draft}, "old text", "new text"),
        (lambda draft: {"draft": draft}, "my text", "my text"),
        (lambda draft: {"draft": draft}, {"ok": 1, "as": "old text"}, {"ok": 1, "as": "new text"}),
        (lambda draft: {"suggested": draft[:3]}, "old", "old"),
    ],
)
def test_an_answer_follows_the_draft_only_where_it_gave_it_back(shown, answer, later):
    old, new = (Question("q", ("a",), shown(draft)) for draft in ("old text", "new text"))
    assert Answer(answer, unedited=unedited(answer, old)).to(new) == later


def test_a_stored_result_keeps_the_templates_of_its_messages(tmp_path):
    kept = Evaluations(History(find_target(write_program(tmp_path, "graph = chain('a')"))))
    said = Text("Expected {outcome}.", outcome=Text("It was {value}", value="{template}"))
    result = Result("a", 1, "t", "failed", said, checks=[Check("exact", False, said)])
    kept.keep(evaluation := Evaluation("1", "current", 0, "v", [result]))
    read = kept.read("1")
    assert read == evaluation
    for message in (read.results[0].message, read.results[0].checks[0].detail):
        assert message.template == said.template
        assert message.values["outcome"].template == "It was {value}"

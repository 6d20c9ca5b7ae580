"""Cases from the command line: every expectation, what goes wrong, and what is written."""

import asyncio
import csv
import json
import shutil
import zlib
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from studio.core.secrets import Secrets
from studio.debugger.backends.opening import open_backend
from studio.debugger.session import Session
from studio.debugger.threads.run_file import read_run
from studio.documents.opening import open_document
from studio.evals import results
from studio.evals.cases import Case
from studio.evals.exports import as_csv
from studio.evals.results import Evaluation, Evaluations, Result
from studio.evals.running import CasePlan, Evaluator
from studio.model.kinds import load_kinds
from studio.protocol import wire
from studio.target import find_target
from tests.support.cli import sgstudio
from tests.support.debugger import write_program
from tests.support.model_server import ModelServer

ORDER_DESK = Path(__file__).parents[2] / "projects" / "order-desk"
LATE = "Where is my order A123?"
CHAT = """
format = 1
[state]
messages = {{ type = "list[AnyMessage]", reducer = "add_messages" }}
[models.main]
kind = "openai"
model = "gpt-4o-mini"
base_url = "{url}"
key_env = "SHOP_KEY"
[nodes.agent]
kind = "chat"
model = "main"
system = "Be brief."
history = "messages"
[[edges]]
from = "START"
to = "agent"
"""
ROUGH = """
import threading
meeting = threading.Barrier(12)

def work(state):
    print("working on", state["n"])
    match state["n"]:
        case 1: raise ValueError("bad luck")
        case 2: os._exit(3)
        case 3: time.sleep(600)
        case 4: input("Name?")
        case 5: interrupt("Sure?")
        case 6: return Command(goto="work")
        case 7: meeting.wait(60)
    return {"value": state["n"] * 2}

graph = chain(work).compile()
"""


def run_cases(target, folder, cases, *options):
    file = folder / "given.jsonl"
    file.write_text("\n".join(map(json.dumps, cases)))
    result = sgstudio("test", target, file, "--json", *options)
    return result.status, {r["case"]: r for r in result.json["evaluations"][0]["results"]}


def test_every_expectation_passes_and_fails(tmp_path):
    project = shutil.copytree(ORDER_DESK, tmp_path / "desk")
    both = {
        "exact": ("We have refunded $34 for order A123.", "We have refunded"),
        "contains": ("REFUNDED", "refused"),
        "pattern": (r"\$\d+", r"^\$\d+"),
        "path": (["agent", "tools", "...", "refund"], ["agent", "refund"]),
        "tool": ("track_parcel", "find_order"),
        "python": ("lambda s: s['messages'][-1].type == 'ai'", "def f(s):\n assert not ORDERS"),
        "status": ("done", "waiting"),
    }
    expectations = {f"{kind} {n}": {kind: v} for kind, vs in both.items() for n, v in enumerate(vs)}
    expectations |= {
        "key 0": {"exact": 5, "key": "stalled_days"},
        "key 1": {"exact": True, "key": "messages.0"},
        "not 0": {"tool": "find_order", "not": True},
        "arguments 0": {"tool": "track_parcel", "arguments": {"order_id": "A123"}},
        "arguments 1": {"tool": "track_parcel", "arguments": {"order_id": "B456"}},
        "missing 2": {"contains": "x", "key": "nothing", "not": True},
    }
    cases = [
        {"name": n, "input": LATE, "answers": [True], "expect": [e]}
        for n, e in expectations.items()
    ]
    junit = tmp_path / "out.xml"
    status, found = run_cases(
        project, tmp_path, cases, "--junit", junit, "--concurrency", 32, "--allow-effects", "all"
    )
    wanted = {name: ["passed", "failed", "error"][int(name[-1])] for name in expectations}
    assert (status, {name: r["status"] for name, r in found.items()}) == (1, wanted)
    suite = ElementTree.parse(junit).getroot()[0]
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["20", "9", "1"]
    state = sgstudio("state", project, "--thread", found["tool 1"]["thread"], "--json").json
    assert state["values"]["approved"] is True
    assert sgstudio("threads", project, "--json").json == []


def test_a_failed_expectation_of_a_tool_shows_the_calls_of_that_tool(tmp_path):
    file = shutil.copy(Path(__file__).parents[1] / "programs" / "approving.py", tmp_path)
    expect = [{"tool": "refund", "arguments": {"amount": 1}}]
    case = {"name": "less", "input": "A1", "answers": ["approve"], "expect": expect}
    _, found = run_cases(f"{file}:alone", tmp_path, [case], "--allow-effects", "all")
    (check,) = found["less"]["checks"]
    assert check["detail"] == 'It called refund({"order": "A1", "amount": 999}).'


def test_one_case_that_goes_wrong_does_not_stop_the_rest(tmp_path):
    file = write_program(tmp_path, ROUGH)
    cases = [{"name": str(n), "n": n, "exact": n * 2} for n in (1, 2, 4, 5, 6, 8, 9)]
    _, found = run_cases(file, tmp_path, [*cases, {"name": "key", "input": {"m": 1}}])
    said = {
        name: result["message"] for name, result in found.items() if result["status"] != "passed"
    }
    assert said.keys() == {"1", "2", "4", "5", "6", "key"}
    for name, words in {
        "1": "In work: ValueError: bad luck",
        "2": "exited with status 3",
        "4": "nobody to type",
        "5": "has no answer",
        "6": "step limit",
        "key": "“m”",
    }.items():
        assert words in said[name]


def test_after_a_crash_no_finished_node_runs_again(tmp_path):
    body = """
        import threading
        meeting = threading.Barrier(3)
        def pay(state):
            with open("payments", "a") as file: file.write(str(state["n"]))
        def ask(state): return {"value": interrupt("Sure?")}
        def meet(state):
            if not os.path.exists("crashed"):
                meeting.wait(60)
                open("crashed", "w").close()
                os._exit(3)
            if not state["n"]: os._exit(3)
        graph = chain(pay, ask, meet).compile()
    """
    cases = [{"n": n, "answers": [n], "exact.value": n} for n in range(3)]
    _, found = run_cases(write_program(tmp_path, body), tmp_path, cases)
    assert [result["status"] for result in found.values()] == ["error", "passed", "passed"]
    assert sorted((tmp_path / "payments").read_text()) == ["0", "1", "2"]


def test_a_case_that_hangs_times_out(tmp_path):
    cases = [{"name": str(n), "n": n} for n in (3, 8)]
    _, found = run_cases(write_program(tmp_path, ROUGH), tmp_path, cases, "--timeout", 2)
    assert [r["status"] for r in found.values()] == ["error", "passed"]
    assert "had not finished" in found["3"]["message"]


def test_cases_run_at_once_and_cancelling_keeps_what_is_done(tmp_path, monkeypatch):
    document = open_document(find_target(write_program(tmp_path, ROUGH)), load_kinds())
    session = Session(open_backend(document.target, document.program))
    cases = [Case(str(at), {"n": n}) for at, n in enumerate([7] * 12 + [3, 3])]
    seen = []

    def on_result(result):
        seen.append(result)
        if len(seen) == 12:
            evaluator.cancel()

    evaluator = Evaluator(document, session, cases, CasePlan(concurrency=12), on_result)
    evaluation = asyncio.run(evaluator.run())
    assert [r.status for r in evaluation.results] == ["passed"] * 12 + ["cancelled"] * 2
    stored = Evaluations(session.history)
    assert stored.read(stored.ids()[0]) == evaluation
    task = next(t for t in session.history.load(seen[0].thread).tasks.values() if t.printed)
    assert [event.text for event in task.printed] == ["working on 7\n"]
    monkeypatch.setattr(results, "KEPT", 1)
    stored.keep(Evaluation("f" * 14, "later", 0))
    assert session.history.find(seen[0].thread) is None
    session.history.close()


def test_a_saved_run_is_a_test_that_needs_no_server_and_no_key(tmp_path, monkeypatch):
    project = tmp_path / "graph.toml"
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    with ModelServer("Hi there.") as server:
        project.write_text(CHAT.format(url=server.url))
        sgstudio("run", project, "--record", "--thread", "t", "--input", {"messages": ["Hello"]})
    (case,) = sgstudio("cases", project, "--from-thread", "t", "--name", "hi", "--json").json
    assert case["expect"] == [{"path": ["agent"]}, {"exact": "Hi there.", "key": "messages"}]
    monkeypatch.delenv("SHOP_KEY")
    shutil.rmtree(tmp_path / ".sgstudio")
    passed = sgstudio("test", project, "--repeat", 2)
    assert passed.status == 0 and "2 of 2 passed" in passed.out
    project.write_text(project.read_text().replace("Be brief.", "Be kind."))
    failed = sgstudio("test", project)
    assert failed.status == 1 and "differs in message 1 (system)" in failed.out
    assert sgstudio("replay", project, "--from", tmp_path / case["recording"]).status == 1
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    with ModelServer("Hi there.") as server:
        project.write_text(CHAT.format(url=server.url))
        assert sgstudio("test", project, "--record").status == 0
    assert sgstudio("test", project).status == 0
    recording = tmp_path / case["recording"]
    run = replace(read_run(recording), events=[b"\xc1"])
    recording.write_bytes(b"StateGraph Studio run\n1\n" + zlib.compress(wire.encode(run)))
    damaged = sgstudio("test", project)
    assert damaged.status == 1 and "is damaged" in damaged.out
    sgstudio("cases", project, "--remove", "hi")
    assert "There are no cases" in sgstudio("test", project).err


def test_a_run_that_wrote_nothing_is_saved_and_comments_in_the_file_stay(tmp_path):
    body = "graph = chain(lambda state: None, schema=TypedDict('S', {'n': int})).compile()"
    file, cases = write_program(tmp_path, body), tmp_path / "agent.cases.jsonl"
    cases.write_text('{"input": {}, "# why": ["a", 1]}')
    sgstudio("run", file, "--thread", "t")
    sgstudio("cases", file, "--from-thread", "t")
    old, new = map(json.loads, cases.read_text().splitlines())
    assert (old["# why"], new["expect"]) == (["a", 1], [{"path": ["<lambda>"]}])


def test_an_accent_matches_however_it_is_written(tmp_path):
    file = write_program(tmp_path, "graph = chain('a').compile()")
    case = {"value": "Köln", "exact.value": "Ko\u0308ln", "contains.value": "O\u0308"}
    assert run_cases(file, tmp_path, [case])[0] == 0


def test_models_are_compared_and_judged_by_the_same_judge(tmp_path, monkeypatch):
    def reply(body):
        last = body["messages"][-1]["content"]
        if "<criterion>" in last:
            assert body["model"] == "gpt-4o-mini"
            return "**PASS**. It does." if "from gpt-4o\n" in last else "FAIL\nIt does not."
        return f"from {body['model']}"

    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    (tmp_path / "c.csv").write_text("input;judge\nHello;It names the larger model")
    with ModelServer(reply) as server:
        (tmp_path / "graph.toml").write_text(CHAT.format(url=server.url))
        models = ["--model", "main", "--model", "gpt-4o"]
        result = sgstudio("test", tmp_path, tmp_path / "c.csv", *models, "--json")
    small, large = (each["summary"] for each in result.json["evaluations"])
    assert (result.status, small["score"], large["score"]) == (1, 0, 1)
    assert large["cost"] > small["cost"] > 0


@pytest.mark.parametrize(
    "text", ["=1+1", "+x", "-x", "@a", " =a", "007", "1/2", "1e5", "TRUE", "Mar 1"]
)
def test_exported_text_stays_text(text):
    result = Result(
        text, 1, "t", "passed", message="Plain, with “quotes”\nand 2 lines", output=text
    )
    data = as_csv([Evaluation("1", "v", 0, results=[result])], Secrets())
    (row,) = csv.DictReader(data.decode("utf-8-sig").splitlines(True))
    assert (row["case"], row["output"], row["message"]) == (f"'{text}", f"'{text}", result.message)

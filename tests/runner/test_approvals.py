"""Answers to `HumanInTheLoopMiddleware` are checked before the run takes them."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from studio.core.errors import StudioError
from studio.debugger.approvals import approval_of, asking_agent
from studio.protocol.events import Question
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger
from tests.support.interpreter import RUNNER_PYTHON, needs

PROGRAM = Path(__file__).parents[1] / "programs" / "approving.py"
APPROVE = {"type": "approve"}


def edit(name="refund", **args):
    return {"type": "edit", "edited_action": {"name": name, "args": {"order": "A1", **args}}}


WRONG = [
    ({"type": "aprove"}, "no decision that refund allows"),
    ({"type": ["approve"]}, "no decision that refund allows"),
    ({}, "no decision that refund allows"),
    ({"type": "approve", "message": "Fine."}, "would ignore “message”"),
    ({"type": "reject", "mesage": "No."}, "Did you mean “message”"),
    ({"type": "reject", "message": 5}, "takes a text"),
    ({"type": "edit"}, "An edit looks like"),
    ({"type": "edit", "edited_action": {"name": "refund", "args": "9"}}, "An edit looks like"),
    (edit("refnud", amount=9), "cannot be changed to “refnud”"),
    (edit(), "'amount' is a required property"),
    (edit(amount="lots"), "refund.amount: 'lots' is not of type 'integer'"),
    (edit(amount=0), "minimum of 0"),
    (edit(amount=9, method="gold"), "is not one of"),
    (edit(amount=9, metod="cash"), "Did you mean “method”"),
    (True, "An approval is answered with"),
    ("yes", "An approval is answered with"),
]


@pytest.fixture(scope="module")
def debugger(tmp_path_factory):
    file = shutil.copy(PROGRAM, tmp_path_factory.mktemp("approving"))
    debugger = Debugger(f"{file}:make", RUNNER_PYTHON)
    yield debugger
    debugger.shut()


def said(debugger):
    assert debugger.status == "done"
    return debugger.values["messages"][-1]["content"]


def refused(debugger, question, answers):
    events = len(debugger.thread.events)
    for answer, reason in answers:
        with pytest.raises(StudioError, match=f"{reason}.*The question stays open"):
            debugger.go(answers={question.id: answer})
    assert len(debugger.thread.events) == events and question in debugger.moment.questions


def test_a_batch_takes_one_allowed_decision_for_each_call(debugger):
    debugger.fresh().run({"messages": "A1"})
    (question,) = debugger.moment.questions
    refund, email = approval_of(question).calls
    assert (refund.description, email.description) == ("", "It cannot be recalled.")
    assert list(refund.schema["properties"]) == ["order", "amount", "method"]
    wrong = [({"decisions": [decision, APPROVE]}, reason) for decision, reason in WRONG]
    wrong += [
        (APPROVE, "An approval is answered with"),
        ([APPROVE, APPROVE], "An approval is answered with"),
        ({"decisions": [APPROVE]}, "refund, email. The answer has 1"),
        ({"decisions": [APPROVE, edit("email")]}, "no decision that email allows"),
    ]
    refused(debugger, question, wrong)
    debugger.answer({"decisions": [edit(amount=42), {"type": "reject", "message": "Not yet."}]})
    assert "refunded 42 of A1" in said(debugger) and "Not yet." in said(debugger)


def test_each_call_is_answered_alone_in_per_call_mode(debugger):
    needs(1, 3)
    debugger.fresh(mode="per_call").run({"messages": "A1"})
    asked = {q.value["name"]: q for q in debugger.moment.questions}
    (refund,), (email,) = (approval_of(asked[name]).calls for name in ("refund", "email"))
    assert refund.allowed == ["approve", "edit", "reject", "respond"]
    assert email.allowed == ["approve", "reject"]
    more = [({"type": "respond"}, "takes a text"), (edit("email"), "only to: refund")]
    refused(debugger, asked["refund"], [*WRONG, *more])
    debugger.go(answers={asked["refund"].id: edit(amount=42, method="cash")})
    debugger.answer("approve")
    assert "refunded 42 of A1 by cash" in said(debugger) and "sent On A1" in said(debugger)


def test_parallel_sub_agents_are_told_apart(debugger):
    debugger.fresh(nested=True).run({"messages": "Both."})
    moment = debugger.moment
    asked = {asking_agent(moment, question): question.id for question in moment.questions}
    debugger.go(answers={asked["clerk", "A1"]: "reject", asked["clerk", "B2"]: "approve"})
    assert "refunded 999 of B2" in said(debugger) and "999 of A1" not in said(debugger)


@pytest.mark.parametrize(
    "value",
    [
        "approve?",
        {"type": "tool_approval", "name": "refund", "args": {}},
        {"action_requests": [], "review_configs": []},
        {"action_requests": [{"name": "refund"}], "review_configs": []},
        {"action_requests": [{"name": "refund", "args": {}}], "review_configs": [{}]},
    ],
)
def test_a_question_that_only_resembles_an_approval_is_a_plain_one(value):
    assert approval_of(Question("id", ("node",), value)) is None


def test_the_command_line_shows_the_calls_and_decides_them_all(tmp_path):
    target = f"{shutil.copy(PROGRAM, tmp_path)}:make"
    how = ["--thread", "t", "--config", {"mode": "per_call", "nested": True}]
    shown = sgstudio("run", target, *how, "--input", {"messages": "Both."}).out
    assert (
        'clerk (B2) wants to call refund (approve, edit, reject, respond)\n    order = "B2"'
        in shown
    )
    assert sgstudio("resume", target, *how, "--answer", APPROVE).status == 2
    approve = shlex.split(shown.splitlines()[-2])[-2:]
    ended = sgstudio("resume", target, *how, *approve, "--json").json
    assert (
        ended["status"] == "done" and ended["values"]["messages"][-1]["content"].count("999") == 2
    )


def test_a_case_is_refused_a_malformed_answer(tmp_path):
    target = f"{shutil.copy(PROGRAM, tmp_path)}:make"
    answers = {"word": "approve", "short": {"decisions": [APPROVE]}}
    cases = (
        {"name": name, "input": "A1", "answers": [answer], "contains": "refunded 999"}
        for name, answer in answers.items()
    )
    (tmp_path / "approving.cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    tested = sgstudio("test", target, "--json", "--allow-effects", "all")
    word, short = tested.json["evaluations"][0]["results"]
    assert (word["status"], short["status"]) == ("passed", "error")
    assert "one decision for each call" in short["message"]

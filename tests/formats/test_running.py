"""What the first release stored replays, resumes and forks."""

import pytest

from tests.support.model_server import ModelServer, Reply
from tests.support.release import RECORDED_URL, call, replace_in, said

ASKED = ["Where is my order A123?", "", '{"order": "A123", "stalled_days": 5}']
QUOTED = ["How much to Lyon?", "", "4 euros"]
EXTRAS = "Lyon 3 30, 01.03. 7 3.00 2, fragile"
"""What the program makes of its own model and named tuple, a date, a UUID, a Decimal and so on."""
TRACK = Reply(tool="track_parcel", arguments={"order_id": "A123"})


@pytest.fixture(autouse=True)
def server_is_off(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", RECORDED_URL)


@pytest.fixture
def keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "DESK_API_KEY"):
        monkeypatch.setenv(name, "made-up-for-this-test")


@pytest.fixture
def server(release, keys, monkeypatch):
    with ModelServer("A new reply.") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        replace_in(release / "desk/graph.toml", RECORDED_URL, server.url)
        yield server


def replay(target, *source):
    result = call("replay", target, *source)
    assert result["status"] == "done"
    assert (result["replay"]["identical"], result["replay"]["unused_calls"]) == (True, 0)
    return result


def resume(target, thread, *more):
    return call("resume", target, "--thread", thread, *more)


def test_a_shared_run_replays_structured_output_and_tool_calls(release):
    result = replay(release / "desk", "--from", release / "shared.sgrun")
    assert said(result) == [*ASKED, "It is five days late.", "Refunded $34, high."]


def test_a_scripted_thread_replays_with_what_it_recalled_then(release):
    values = replay(release / "notes", "--thread", "done")["values"]
    assert (values["known"], values["served"]) == (["I like sencha"], "250 ml of strong tea")


def test_a_hand_written_thread_replays(release):
    result = replay(release / "written/agent.py", "--thread", "done", "--branch", "1")
    assert said(result) == [*QUOTED, "It is 4 euros."]
    assert result["values"]["label"] == f"yes by rail, 6 FAST, {EXTRAS}"


def test_requests_of_an_import_and_of_a_task_replay(release):
    result = replay(release / "written/lookup.py", "--thread", "lookup")
    assert result["values"] == {"said": "Hello. All about tea: 3 left"}


@pytest.mark.parametrize(
    ("target", "checks"),
    [
        ("desk", {"late parcel": 3, "every expectation": 8}),
        ("notes", {"oolong": 3}),
        ("written/agent.py", {"to Lyon": 3}),
    ],
)
def test_cases_pass_on_their_recordings(release, target, checks):
    (evaluation,) = call("test", release / target)["evaluations"]
    assert {
        result["case"]: (result["status"], result["replayed"], len(result["checks"]))
        for result in evaluation["results"]
    } == {name: ("passed", True, count) for name, count in checks.items()}


def test_an_approval_is_answered(release, keys):
    result = resume(release / "desk", "approval", "--answer", "true")
    assert result["status"] == "done"
    assert said(result) == [*ASKED, "It is five days late.", "Refunded $34, high."]


def test_a_stored_step_forks(release, keys):
    thread = (release / "desk", "--thread", "done")
    step = next(step for step in call("history", *thread) if step["next"] == ["refund"])
    result = call("fork", *thread, "--at", step["id"], "--set", {"urgency": "none"})
    assert said(result) == [*ASKED, "It is five days late.", "Refunded $34, none."]
    assert call("history", *thread)[-1]["branch"] == 3


@pytest.mark.parametrize(
    ("thread", "replies"),
    [("draft", []), ("budget", [TRACK]), ("b6a4a218", [TRACK])],
    ids=["breakpoint", "budget", "diverged replay"],
)
def test_a_paused_thread_goes_on_with_a_live_model(release, server, thread, replies):
    server.replies[:0] = replies
    result = resume(release / "desk", thread)
    assert said(result) == [*ASKED, "A new reply."]
    assert [question["value"] for question in result["interrupts"]] == ["Refund order A123?"]
    assert len(server.requests) == len(replies) + 1


def test_a_tool_is_approved_inside_an_agent(release):
    result = resume(release / "notes", "tool", "--answer", "true")
    assert said(result) == ["I like sencha", "", "one sencha", "Done: one sencha"]
    assert (result["next"], result["values"]["cup"]) == (["kitchen/ask"], {"size": 250})


def test_a_breakpoint_in_a_subgraph_resumes_into_a_half_met_join(release):
    result = resume(release / "notes", "inside")
    assert (result["status"], result["warnings"]) == ("done", [])
    assert result["values"]["log"] == ["steep", "steep"]
    assert result["values"]["served"] == "250 ml of weak tea"


def test_a_new_thread_recalls_from_the_store(release):
    result = call("run", release / "notes", "--input", {"messages": "Tea?"}, "--break", "remember")
    assert result["values"]["known"] == ["I like assam", "I like oolong", "I like sencha"]


def test_an_edited_fork_resumes_at_its_second_question_with_its_own_classes(release, keys):
    result = resume(release / "written/agent.py", "done", "--answer", '"ship"')
    assert said(result) == ["Edited", *QUOTED[1:], "It is 4 euros."]
    assert result["values"]["label"] == f"maybe by ship, 3 FAST, {EXTRAS}"


def test_a_failed_thread_resumes_once_the_code_is_mended(release, keys):
    agent = release / "written/agent.py"
    replace_in(agent, "price // parcel.weight", "price // (parcel.weight or 1)")
    assert resume(agent, "failed")["values"]["label"] == f"yes by air, 12 FAST, {EXTRAS}"


def test_a_thread_that_had_a_context_resumes_only_with_one(release, server):
    agent = release / "written/agent.py"
    refused = call("resume", agent, "--thread", "breakpoint", status=2)
    assert "clerk" in refused["error"]["message"]
    result = resume(agent, "breakpoint", "--context", {"clerk": "Ada"})
    assert (said(result), result["next"]) == ([*QUOTED, "A new reply."], ["desk/approve"])


@pytest.mark.parametrize(("thread", "asked"), [("stopped", "stall"), ("refused", "refuse")])
def test_a_model_call_that_did_not_end_is_made_again(release, server, thread, asked):
    result = resume(release / "written/agent.py", thread)
    assert (said(result), result["next"]) == ([asked, "A new reply."], ["desk/approve"])


def test_a_node_that_uses_a_value_that_was_not_stored_fails_and_is_never_given_none(release, keys):
    agent = release / "written/agent.py"
    replace_in(agent, "def agent(state):", 'def agent(state):\n    state["lock"] and print("held")')
    result = call("resume", agent, "--thread", "stopped", status=1)
    assert "Run again from the node that made it" in result["error"]["message"]


def test_a_long_chat_goes_on_from_its_chunks(release):
    result = resume(release / "written/chat.py", "long")
    assert (result["status"], said(result)) == ("done", [f"line {n}" for n in range(96)])
    assert result["values"]["index"] == {f"word {n}": n for n in range(70)}
    assert result["values"]["essay"] == "茶 and tea. " * 500


def test_a_static_interrupt_resumes(release):
    result = resume(release / "written/static.py", "static")
    assert (result["status"], result["values"]) == ("done", {"n": 42})


def test_a_result_that_was_not_recorded_still_stops_a_replay(release):
    result = call("replay", release / "written/static.py", "--thread", "unrecordable", status=1)
    assert (result["reason"], result["next"]) == ("diverged", ["dial"])
    assert "a lock is not stored" in result["divergence"]["message"]

"""Stepping through agents: what a step is called, and breakpoints on tools."""

import pytest

from studio.protocol.requests import Breakpoint
from tests.runner.conftest import shared_debugger
from tests.support.interpreter import RUNNER_PYTHON

ASK = {"messages": "shop"}
CALLERS = ["idle", "tool_node", "own_loop", "own_async_loop"]
DELEGATORS = ["delegating"] if RUNNER_PYTHON else ["delegating", "deep"]


@pytest.fixture(scope="module")
def agents(tmp_path_factory):
    yield from shared_debugger(tmp_path_factory, "agents.py")


def on_tool(name, condition="", hits=1):
    return Breakpoint("tool", condition=condition, tool=name, hits=hits)


@pytest.mark.parametrize("name", ["idle", "tool_node"])
def test_a_task_knows_its_tool_calls(agents, name):
    agents.fresh(name=name).run(ASK)
    uses = [use for task in agents.thread.tasks.values() for use in task.uses]
    assert sorted((use.id, use.tool, use.about) for use in uses) == [
        ("price-0-0", "price", "tea"),
        ("price-1-0", "price", "rice"),
        ("refund-1-1", "refund", "5"),
        ("refund-2-0", "refund", "500"),
    ]


@pytest.mark.parametrize("name", DELEGATORS)
def test_a_stored_step_knows_its_subagent_as_the_loaded_agent_names_it(agents, name):
    agents.fresh(name=name).run(ASK)
    assert "researcher" in [each.name for each in agents.info.agent.subagents]
    kept = agents.thread.id
    agents.open_thread()
    agents.open_thread(kept)
    inner = [step for step in agents.thread.steps.values() if step.path]
    assert {(step.place, step.use.about) for step in inner} == {
        (("researcher",), "tea"),
        (("researcher",), "rice"),
    }
    places = {task.place for task in agents.thread.tasks.values()}
    assert {("tools",), ("researcher", "model"), ("researcher", "tools")} <= places


def test_a_send_is_named_by_what_tells_it_from_the_others(agents):
    agents.fresh(name="sending").run(ASK, "pause")
    assert [task.item for task in agents.paused.tasks] == ["Origins", "Trade", "Brewing"]
    agents.go()


@pytest.mark.parametrize("name", CALLERS)
@pytest.mark.parametrize(
    "point", [on_tool("refund", "amount > 100"), on_tool("refund", hits=2)], ids=["if", "hits"]
)
def test_a_tool_breakpoint_pauses_before_the_call_that_it_means(agents, name, point):
    agents.fresh(point, name=name).run(ASK)
    assert (agents.status, agents.held) == ("held", ["tools"])
    assert sorted(agents.printed.split()) == ["price:rice", "price:tea", "refund:5"]
    agents.go()
    assert (agents.status, agents.printed.split()[3:]) == ("done", ["refund:500"])


def test_step_takes_the_call_that_hit_the_breakpoint(agents):
    agents.fresh(on_tool("refund"), name="idle").run(ASK)
    agents.go("step")
    assert agents.printed.split() == ["price:tea", "refund:5"]
    agents.release()


@pytest.mark.parametrize("name", DELEGATORS)
def test_a_tool_breakpoint_reaches_into_one_of_two_subagents(agents, name):
    agents.fresh(on_tool("price", 'args["item"] == "rice"'), name=name).run(ASK)
    first = agents.paused.tasks[0]
    assert (first.path, first.uses[0].about) == (("tools", "tools"), "rice")
    assert "price:rice" not in agents.printed
    agents.go()
    assert (agents.status, agents.printed.count("price:rice")) == ("done", 1)


@pytest.mark.parametrize("name", CALLERS)
def test_calls_are_counted_on_when_a_run_is_taken_up_again(agents, name):
    agents.fresh(on_tool("price"), on_tool("refund", hits=2), name=name).run(ASK)
    details = []
    while agents.paused and len(details) < 5:
        details.append(agents.paused.detail)
        agents.release()
        agents.session.may_restart_node = True
        agents.go()
    assert details == [*["Breakpoint before price"] * 2, "Breakpoint before call 2 of refund"]
    assert agents.status == "done"

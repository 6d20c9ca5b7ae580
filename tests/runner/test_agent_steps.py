"""Stepping through agents: what a step is called, and breakpoints on tools."""

import pytest

from studio.debugger.run_rules import RunRules
from studio.debugger.step_names import held_place, names_after, names_of, task_title
from studio.debugger.summaries.request_changes import difference
from studio.protocol.calls import RequestChanged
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
    assert held_place(agents.thread, first) == ("researcher: rice", "price: rice")
    rules = RunRules(agents.session)
    assert rules.step.use.about == "rice"
    rules.close()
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


def stepped(agents, pace="step"):
    """What was next at each pause of a run that is stepped to its end."""
    titles = []
    while agents.paused:
        titles.append(task_title(agents.paused.tasks[0]))
        agents.go(pace)
    assert agents.status == "done"
    return titles


def changes(agents):
    return [
        (event.middleware, change.part, difference(agents.thread, change))
        for event in agents.thread.events
        if isinstance(event, RequestChanged)
        for change in event.changes
    ]


def test_step_goes_from_model_call_to_tool_call(agents):
    agents.fresh(name="idle").run(ASK, "pause")
    assert stepped(agents) == [
        *("model", "price: tea", "model", "price: rice", "refund: 5"),
        *("model", "refund: 500", "model"),
    ]


def test_shown_middleware_is_stepped_node_by_node(agents):
    agents.fresh(name="idle").options.shows_middleware = True
    agents.run(ASK, "pause")
    assert stepped(agents)[:6] == [
        *("Idle.before_agent", "Idle.before_model", "remind.before_model"),
        *("model", "Idle.after_model", "price: tea"),
    ]


def test_a_breakpoint_still_holds_a_middleware(agents):
    agents.fresh(Breakpoint("before", ("Idle.after_model",)), name="idle").run(ASK, "step")
    assert agents.held == ["Idle.after_model"]
    agents.go("step")
    assert (agents.held, agents.printed) == (["tools"], "")
    agents.release()


def test_step_back_undoes_one_step(agents):
    agents.fresh(name="idle").run(ASK, "step")
    agents.go("step")
    assert agents.held == ["model"]
    agents.step_back()
    assert task_title(agents.paused.tasks[0]) == "price: tea"
    agents.step_back()
    assert agents.held == ["model"]
    agents.release()


@pytest.mark.parametrize("name", DELEGATORS)
def test_stepping_stays_in_the_subagent_that_it_entered(agents, name):
    agents.fresh(name=name).run(ASK, "step")
    first, second = agents.paused.tasks
    agents.go("into", task=first.id)
    agents.go("into", task=second.id)
    assert stepped(agents) == [
        *("model", "price: rice", "model"),
        *("model", "price: tea", "model"),
        "model",
    ]


def test_only_middleware_that_changed_nothing_of_the_agent_is_idle(agents):
    agents.fresh(name="limited").run(ASK)
    steps = list(agents.thread.steps.values())[2:]
    assert [names_of(step) for step in steps if not step.is_idle] == [
        *(["model"], ["price"], ["remind.before_model"], ["model"], ["price", "refund"]),
        ["ModelCallLimitMiddleware.before_model"],
    ]


def test_an_approval_is_a_step_and_the_call_that_waits_is_named(agents):
    agents.fresh(name="approving").run(ASK)
    assert names_after(agents.thread, agents.moment.root, agents.moment) == ["price"]
    agents.answer({"decisions": [{"type": "approve"}]}, pace="step")
    assert agents.held == ["tools"]
    assert names_of(agents.moment.root.unfolded) == ["HumanInTheLoopMiddleware.after_model"]
    agents.release()


def test_the_trace_has_what_each_middleware_changed(agents):
    agents.fresh(name="changing").run(ASK)
    prompt = ("add_customer", "prompt", [("+", "The customer is Ada.")])
    assert changes(agents)[:5] == [
        prompt,
        ("Narrow", "messages", [("+", "human: shop")]),
        ("Narrow", "tools", [("-", "refund")]),
        ("Narrow", "model", [("-", "scripted"), ("+", "small")]),
        prompt,
    ]
    assert changes(agents).count(prompt) == 4


def test_an_async_middleware_and_one_around_a_tool_are_watched_too(agents):
    agents.fresh(name="capped").run(ASK)
    assert agents.printed.split()[-1] == "refund:100"
    assert changes(agents) == [
        ("Cap", "messages", [("-", "human: shop"), ("+", "human: SHOP")]),
        ("Cap", "arguments", [("-", "amount = 500"), ("+", "amount = 100")]),
    ]

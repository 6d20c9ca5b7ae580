"""After an edit, the run goes on as if the step had produced the edited values."""

import random
from collections import Counter

import pytest

from studio.core.errors import StudioError
from studio.debugger.repeats import execution_of, tools_after
from studio.debugger.sends import pending_sends
from studio.debugger.threads.picture import picture_of
from studio.debugger.threads.trace import Trace
from studio.protocol.requests import SENDS, StateEdit
from tests.runner.conftest import shared_debugger


@pytest.fixture(scope="module")
def routed(tmp_path_factory):
    yield from shared_debugger(tmp_path_factory, "routed.py")


@pytest.fixture(scope="module")
def routed_graphs(tmp_path_factory):
    yield from shared_debugger(tmp_path_factory, "routed_graphs.py")


def set_(**values):
    return [StateEdit((key,), value) for key, value in values.items()]


def after(debugger, node):
    return next(step for step in debugger.thread.steps.values() if node in step.saved.ran)


def edit(debugger, step, edits, **options):
    """Fork, and return what was printed."""
    debugger.events.clear()
    debugger.fork(step, edits, **options)
    return debugger.printed.split()


def forget_who_chose(debugger):
    """The first release did not store which router had chosen each route."""
    for task in debugger.thread.tasks.values():
        task.ended.routers = None


def first_runs(thread):
    """The steps whose nodes all write `x` and `y`, and ran there for the first time."""
    starts = Counter()
    for step in thread.steps.values():
        nodes = [name for name in step.saved.ran if name != "work"]
        starts.update(nodes)
        is_plain = all(starts[name] == 1 and not starts[f"{name}_0"] for name in nodes)
        if nodes and nodes != ["START"] and is_plain:
            yield step, nodes


@pytest.mark.parametrize("seed", range(12))
def test_an_edit_equals_a_plain_run_that_produced_its_values(routed_graphs, plain, seed):
    rng, debugger = random.Random(seed), routed_graphs.fresh(seed=seed)
    debugger.run({})
    steps = list(first_runs(debugger.thread))
    if seed % 2:
        forget_who_chose(debugger)
    for step, nodes in rng.sample(steps, min(2, len(steps))):
        values = {}
        for key in rng.sample(["x", "y"], 2):  # The second edit is a fork of a fork.
            values[key] = rng.randrange(12, 24)
            debugger.fork(step, set_(**{key: values[key]}))
            expected = plain("routed_graphs", seed=seed, forced=dict.fromkeys(nodes, values))
            assert (debugger.status, debugger.values) == ("done", expected["values"])
            step = debugger.branch.steps[0]


@pytest.mark.parametrize("name", ["plain", "through_a_helper", "whole_state"])
def test_a_router_runs_again_unless_it_is_known_to_read_no_edited_key(routed, name):
    routed.fresh(name=name).run({})
    step = after(routed, "first")
    assert edit(routed, step, set_(n=1)) == ["router", "small"]
    assert edit(routed, step, set_(n=1), keep_routes=True) == ["big"]
    assert edit(routed, step, set_(n=5)) == ["big"]
    in_doubt = ["router"] if name == "whole_state" else []
    assert edit(routed, step, set_(other=1)) == [*in_doubt, "big"]


def test_the_timeline_and_the_picture_show_the_new_route(routed):
    routed.fresh(name="plain").run({})
    routed.fork(after(routed, "first"), set_(n=1), "pause")
    assert routed.held == routed.next == ["small"]
    routed.open_thread(routed.thread.id)
    picture = picture_of(routed.moment)
    assert picture.hops == {(("START",), "first", ""), (("first",), "small", "small")}
    assert ("big",) not in picture.nodes
    routed.fork(routed.moment.step, set_(n=9), "pause")
    assert {hop[1] for hop in picture_of(routed.moment).hops} == {"first", "big"}


@pytest.mark.parametrize(("name", "node"), [("at_start", "START"), ("derived", "first")])
def test_the_entry_and_derived_fields_are_routed_again(routed, name, node):
    routed.fresh(name=name).run({"n": 5})
    assert edit(routed, after(routed, node), set_(n=1))[-1] == "small"


def test_a_router_gets_its_config_context_store_and_what_its_node_returned(routed):
    routed.fresh(name="injected", limit=3).options.context = {"limit": 1}
    routed.run({})
    step = after(routed, "first")
    assert edit(routed, step, set_(n=124)) == ["small"]
    assert edit(routed, step, set_(n=125)) == ["big"]


def test_nothing_is_forked_if_a_router_fails(routed):
    routed.fresh(name="plain").run({})
    with pytest.raises(StudioError, match=r"after “first” failed .*KeyError: 'n'"):
        routed.fork(after(routed, "first"), [StateEdit(("n",), delete=True)])
    assert len(routed.history.load(routed.thread.id).branches) == 1


def test_a_new_route_stops_at_the_graphs_own_interrupt(routed):
    routed.fresh(name="guarded").run({})
    assert edit(routed, after(routed, "first"), set_(n=1)) == ["router"]
    assert routed.next == ["small"]


def test_a_router_sees_only_its_own_nodes_writes_with_the_edit(routed):
    routed.fresh(name="parallel").run({"log": ["given"]})
    step = after(routed, "a")
    assert edit(routed, step, set_(n=7)) == ["saw:7:None:given+a"]
    assert edit(routed, routed.branch.steps[0], set_(other=8)) == ["saw:7:8:given+a"]
    assert edit(routed, step, [StateEdit(("log", 1), "A")]) == ["saw:1:None:given+A"]
    assert edit(routed, step, [StateEdit(("log", 2), "B")]) == ["saw:1:None:given+a"]
    assert edit(routed, step, set_(log=["new"])) == ["saw:1:None:new"]


def test_a_question_goes_with_its_route(routed):
    routed.fresh(name="asking").run({})
    routed.fork(routed.moment.step, set_(n=6))
    assert [question.value for question in routed.moment.questions] == ["How much of 6?"]
    routed.fork(routed.moment.step, set_(n=1))
    assert (routed.status, routed.moment.questions) == ("done", [])
    assert routed.values["log"] == ["first", "small"]


def test_a_fork_asks_again_where_a_retry_keeps_the_answer(routed):
    routed.fresh(name="asking").run({})
    routed.answer("oops")
    routed.go()
    assert "oops" in routed.ended.error.message
    routed.fork(routed.moment.step, pace="pause")
    routed.go()
    routed.answer("2")
    assert routed.values["log"] == ["first", 2]


@pytest.mark.parametrize(
    ("items", "printed"),
    [("abz", ["z"]), ("xbc", ["c", "x"]), ("ba", []), ("xyab", ["x", "y"]), ("aab", ["a"])],
)
def test_a_finished_send_is_kept_only_if_its_payload_is_unchanged(routed, items, printed):
    routed.fresh(name="fan_out").run({}, until=("work",))
    routed.go("step")
    routed.go("step")
    routed.events.clear()
    routed.fork(routed.moment.step, set_(items=list(items)), "pause")
    assert routed.next == ["work"] * len(printed)
    routed.fork(routed.branch.steps[0], set_(other=1))
    assert sorted(routed.printed.split()) == [f"work:{item}" for item in printed]
    assert routed.values["log"] == list(items)
    assert picture_of(routed.moment).nodes["work",].count == len(items)


def test_a_subgraph_whose_send_changed_starts_afresh(routed):
    routed.fresh(name="fan_out_to_subgraphs").run({}, until=("work",))
    routed.go("step")
    assert edit(routed, routed.moment.root, set_(items=["x"])) == ["work:x"]
    assert routed.values["log"] == ["x", "?"]


@pytest.mark.parametrize("first_release", [False, True])
def test_a_nodes_own_routes_are_kept_and_its_payload_can_be_edited(routed, first_release):
    routed.fresh(name="own_routes").run({})
    if first_release:
        forget_who_chose(routed)
    step = after(routed, "first")
    routed.events.clear()
    routed.fork(step, [StateEdit((SENDS, 0, "item"), "edited")], "pause")
    sends = pending_sends(routed.history, routed.thread, routed.moment.step)
    assert [(send.node, send.payload.plain()) for send in sends] == [("work", {"item": "edited"})]
    routed.fork(routed.moment.step, set_(n=1))
    assert routed.values["log"] == ["big", "small", "edited"]
    [(code, node, message)] = routed.notices
    assert (code, node) == ("route-kept", "first") and "big, work" in message
    with pytest.raises(StudioError, match="no Send 1"):
        routed.fork(step, [StateEdit((SENDS, 1), {})])


def test_a_send_that_its_router_makes_again_cannot_be_edited_too(routed):
    routed.fresh(name="fan_out").run({})
    edits = [*set_(items=["x"]), StateEdit((SENDS, 0, "item"), "y")]
    with pytest.raises(StudioError, match="makes that Send again"):
        routed.fork(after(routed, "first"), edits)
    routed.fork(after(routed, "first"), edits, keep_routes=True)
    assert routed.values["log"] == ["y", "b", "c"]


@pytest.mark.parametrize("keep_routes", [False, True])
def test_a_subgraph_that_its_node_builds_is_edited_like_any_other(routed, keep_routes):
    routed.fresh(name="built_as_it_runs").run({}, until=("outer", "work"))
    routed.go("step")
    routed.go("step")
    edits = set_(items=["x", "b", "c"]) + [StateEdit((SENDS, 0, "item"), "x")] * keep_routes
    routed.fork(routed.moment.step, edits, keep_routes=keep_routes)
    assert routed.values["log"] == ["x", "b", "c"] and routed.printed.count("work:b") == 1


def test_what_a_router_calls_is_in_the_trace(routed):
    routed.fresh(name="asks_a_model").run({})
    routed.fork(after(routed, "first"), [StateEdit(("messages", 0, "content"), "changed")])
    assert [call.kind for call in Trace(routed.thread, routed.branch).calls] == ["model"] * 2


def test_an_agents_tool_gets_the_edited_arguments(routed):
    routed.fresh(name="agent").run({"messages": ["refund me"]}, until=("tools",))
    routed.go("step")
    step = routed.moment.step
    assert tools_after(routed.thread, step) == {"refund": 1}
    amount = StateEdit(("messages", 1, "tool_calls", 1, "args", "amount"), 42)
    assert edit(routed, step, [amount])[-1] == "refund:42"
    said = [message["content"] for message in routed.values["messages"][2:]]
    assert said == ["refunded 7", "refunded 42", "ok"]


def test_a_node_with_sync_middleware_runs_alone(routed):
    routed.fresh(name="agent").run({"messages": ["refund me"]})
    trial = routed.try_node(routed.before("model"), "model")
    assert trial.error is None and trial.routes == [("", "tools")] * 2
    assert len(trial.writes["messages"][0]["tool_calls"]) == 2


def test_running_again_from_a_node_runs_it_even_if_its_step_is_open(routed):
    routed.fresh(name="parallel").run({}, until=("a",))
    routed.go("step")
    routed.events.clear()
    routed.run_from(execution_of(routed.branch, ("a",)))
    assert {"a", "b"} <= set(routed.printed.split())
    with pytest.raises(StudioError, match="“c” has not run"):
        execution_of(routed.branch, ("c",))

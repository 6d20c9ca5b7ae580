"""A stepped or forked run equals plain LangGraph's."""

import random
from collections import Counter

import pytest

from tests.programs.shapes import SHAPES
from tests.runner.plain import always, at_random, facts, finish, reply


def expected_of(plain, shape):
    if shape != "subgraph_without_checkpoints":
        return plain("shapes", shape=shape)
    # LangGraph itself fails on it with the durability that the others need. We save its steps too.
    return plain("shapes", "async", shape=shape) | {"checkpoints": 9}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_langgraphs_result_at_every_pace(shapes, plain, shape):
    expected = expected_of(plain, shape)
    assert bool(expected["error"]) == (shape in ("runaway_loop", "node_timeout", "write_conflict"))
    for pace in ("continue", "step", "into"):
        shapes.fresh(shape=shape, again=pace).run({}, "continue" if pace == "continue" else "pause")
        finish(shapes, None if pace == "continue" else always(pace))
        assert facts(shapes) == expected, pace


@pytest.mark.parametrize(
    "shape",
    [
        "remaining_steps",
        "steps_around_a_question",
        "runaway_loop",
        "subgraph_without_checkpoints",
        "question_beside_a_task_in_subgraph",
    ],
)
def test_a_shape_that_is_let_go_after_every_step_gives_langgraphs_result(shapes, plain, shape):
    expected = expected_of(plain, shape)
    shapes.fresh(shape=shape).run({}, "into")
    for _ in range(40):
        shapes.release()
        shapes.open_thread(shapes.thread.id)
        if shapes.status in ("done", "error"):
            break
        # A plain run can be answered only once the tasks beside the question have finished.
        asked = shapes.moment.questions if shapes.status == "waiting" else []
        shapes.go("into", answers={each.id: reply(each) for each in asked})
    assert facts(shapes) == expected


def test_a_pause_after_an_answer_repeats_just_what_langgraph_repeats(shapes, plain):
    shapes.fresh(shape=(shape := "question_beside_a_task_in_subgraph")).run({})
    shapes.answer(reply(shapes.moment.questions[0]), pace="pause")
    shapes.release()
    finish(shapes)
    assert facts(shapes) == expected_of(plain, shape)


@pytest.mark.parametrize("seed", range(40))
def test_random_graphs_stepped_at_random_give_langgraphs_result(random_graphs, plain, seed):
    expected = plain("random_graphs", seed=seed)
    assert expected["error"] is None
    random_graphs.fresh(seed=seed).run({}, "pause")
    finish(random_graphs, at_random(random.Random(seed)))
    assert facts(random_graphs) == expected


@pytest.mark.parametrize("seed", range(100, 115))
def test_a_run_that_is_let_go_after_every_step_gives_the_same_result(random_graphs, plain, seed):
    expected = plain("random_graphs", seed=seed, questions=False)
    debugger = random_graphs.fresh(seed=seed, questions=False)
    debugger.run({}, "into")
    while debugger.status != "done":
        debugger.release()
        debugger.open_thread(debugger.thread.id)
        debugger.session.may_restart_node = True
        debugger.go("into")
    assert facts(debugger) == expected


def bodies_finished(branch, since):
    tasks = (item for item in branch.items if hasattr(item, "ended"))
    return Counter(t.path for t in tasks if t.status == "done" and t.end_index > since)


@pytest.mark.parametrize("seed", range(200, 225))
def test_a_fork_at_any_checkpoint_reaches_the_result_and_reruns_only_what_came_after(
    random_graphs, seed
):
    debugger = random_graphs.fresh(seed=seed)
    debugger.run({})
    finish(debugger)
    result, first = debugger.values, debugger.branch
    for step in list(first.steps):
        debugger.fork(step)
        finish(debugger)
        assert debugger.values == result, step.saved
        assert bodies_finished(debugger.branch, 0) == bodies_finished(first, step.index)


@pytest.mark.parametrize("seed", range(300, 308))
def test_forks_of_forks_reach_the_result(random_graphs, plain, seed):
    debugger, rng = random_graphs.fresh(seed=seed), random.Random(seed)
    debugger.run({})
    finish(debugger)
    result = debugger.values
    for _ in range(12):
        debugger.fork(rng.choice(list(debugger.thread.steps.values())), pace="into")
        debugger.release()
        debugger.fork(rng.choice(debugger.branch.steps))
        finish(debugger)
        assert debugger.values == result


@pytest.mark.parametrize(
    "shape",
    [
        "delta_channel",
        "subgraph_with_history",
        "functional",
        "command_to_parent",
        "goto",
        "remaining_steps",
        "subgraph_without_checkpoints",
    ],
)
def test_special_shapes_fork_at_every_checkpoint(shapes, shape):
    shapes.fresh(shape=shape).run({})
    finish(shapes)
    result = shapes.values
    for step in list(shapes.branch.steps):
        shapes.fork(step)
        finish(shapes)
        assert shapes.values == result, step.saved

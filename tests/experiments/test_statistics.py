"""The search against made-up chances, and the interval against its definition."""

import math
import random

import pytest

from studio.experiments.statistics import Search, wilson


def searched(chances, seed):
    generator, search = random.Random(seed), Search(len(chances))
    while search.runs.total() < 100 and search.answer(early=True) is None:
        for point in search.next(4):
            search.add(point, generator.random() < chances[point])
    return search.answer()


@pytest.mark.parametrize(("count", "runs"), [(1, 2), (7, 8), (3, 100)])
def test_the_ends_of_an_interval_are_where_the_score_test_turns(count, runs):
    for chance in wilson(count, runs):
        spread = math.sqrt(chance * (1 - chance) / runs)
        assert abs(count / runs - chance) / spread == pytest.approx(1.96)
    assert (wilson(0, runs)[0], wilson(runs, runs)[1]) == (0, 1)


@pytest.mark.parametrize(("points", "step"), [(1, 0), (2, 0), (2, 1), (12, 0), (12, 11), (60, 41)])
def test_a_collapse_is_found_wherever_it_is(points, step):
    assert searched([0.75 if point <= step else 0.02 for point in range(points)], step) == step


def test_no_step_is_blamed_for_a_slow_decline_or_a_hopeless_run():
    for seed in range(3):
        assert searched([0.9 - 0.075 * point for point in range(12)], seed) in ("gradual", None)
        assert searched([0.02] * 12, seed) == "start"


def test_a_run_that_seldom_passes_is_rarely_said_to_fail_from_the_start():
    answers = [searched([0.17, 0.17, 0, 0], seed) for seed in range(30)]
    assert answers.count("start") <= 3
    assert answers.count(1) >= 10

"""Warnings about random graphs, beside what LangGraph really does with them."""

import itertools
import random
from collections import Counter

import pytest

from studio.checks import check_project
from tests.support.graphs import graph_of, kinds, project_of

NODE = "[nodes.{0}]\nkind = 'python'\ncode = 'def work(state): return {{\"ran\": [\"{0}\"]}}'\n"
EDGE = "[[edges]]\nfrom = {!r}\nto = {!r}\n"
ROUTER = (
    "[[routers]]\nfrom = {0!r}\nkind = 'rules'\nroutes = ["
    "{{ label = 'yes', to = {1!r}, when = '\"{0}\" in state[\"yes\"]' }}, "
    "{{ label = 'no', to = {2!r} }}]\n"
)


def without_cycles(rng):
    """A project, and its nodes that have a router."""
    names = list("abcdefg")[: rng.randint(4, 7)]
    text = "[state]\nran = { type = 'list', reducer = 'add' }\nyes = { type = 'list' }\n"
    text += "".join(map(NODE.format, names)) + EDGE.format("START", "a")
    routed = []
    for place, name in enumerate(names[:-1]):
        targets = rng.sample([*names[place + 1 :], "END"], 2)
        if rng.random() < 0.3:
            routed.append(name)
            text += ROUTER.format(name, *targets)
        else:
            text += "".join(EDGE.format(name, to) for to in targets[: rng.choice([1, 2, 2])])
    return project_of(text), routed


@pytest.mark.parametrize("seed", range(4))
def test_a_node_said_to_run_twice_does_and_no_repeat_goes_unreported(seed):
    rng = random.Random(seed)
    for _ in range(20):
        project, routed = without_cycles(rng)
        graph, twice = graph_of(project), set()
        for picks in itertools.product([True, False], repeat=len(routed)):
            ran = graph.invoke({"yes": list(itertools.compress(routed, picks))})["ran"]
            twice |= {name for name, times in Counter(ran).items() if times > 1}
        warned = {p.node for p in check_project(project, kinds()) if p.code == "runs-twice"}
        assert warned <= twice and bool(warned) == bool(twice)

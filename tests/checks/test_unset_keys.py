"""Reading a key that nothing can have set, beside what LangGraph really gives the reader."""

import itertools
import random
from pathlib import Path

import pytest

from studio.checks import check_project
from studio.model.project_file import parse_project
from tests.support.graphs import MESSAGES, graph_of, kinds, project_of

ROOT = Path(__file__).parents[2]
STATE = (
    '[state]\nticket = {{ type = "str"{} }}\ndraft = {{ type = "str" }}\nout = {{ type = "str" }}\n'
)
UNMARKED, MARKED = STATE.format(""), STATE.format(", input = true")
EDGE = "[[edges]]\nfrom = {!r}\nto = {!r}\n"
RULE = (
    "[[routers]]\nfrom = {!r}\nkind = 'rules'\nroutes = ["
    "{{ label = 'yes', to = {!r}, {} }}, {{ label = 'no', to = {!r} }}]\n"
)


def sets(name, key, value, graph=""):
    row = f"{{ key = '{key}', value = '{value}' }}"
    return f"[{graph}nodes.{name}]\nkind = 'set_state'\nvalues = [{row}]\n"


READ, WRITE = sets("r", "out", "{draft}"), sets("w", "draft", "{ticket}")
INSIDE = (
    "[nodes.r]\nkind = 'subgraph'\ngraph = 'g'\n"
    "[graphs.g.state]\ndraft = { type = 'str' }\nout = { type = 'str' }\n"
    + sets("x", "out", "{draft}", "graphs.g.")
    + "[[graphs.g.edges]]\nfrom = 'START'\nto = 'x'\n"
)
ON_DRAFT = RULE.format("r", "w", "key = 'draft', value = 'x'", "END")
CHAT = (
    f"{MESSAGES}\n[models.m]\nkind = 'scripted'\nreplies = [{{ text = 'hi' }}]\n"
    "[nodes.r]\nkind = 'chat'\nmodel = 'm'\nhistory = 'messages'\nsystem = '{draft}'\n"
    "[nodes.w]\nkind = 'chat'\nmodel = 'm'\nhistory = 'messages'\noutput = 'draft'\n"
)


def flagged(project):
    problems = check_project(project, kinds())
    assert not [problem for problem in problems if problem.severity == "error"]
    return [problem for problem in problems if problem.code == "unset-key"]


@pytest.mark.parametrize(
    ("text", "path", "nodes"),
    [
        (UNMARKED + READ + WRITE, "rw", "r"),
        (MARKED + READ, "r", "r"),
        (MARKED + sets("r", "draft", "{draft}!"), "r", "r"),
        (UNMARKED + sets("r", "out", "x") + WRITE + ON_DRAFT, "r", "r"),
        (UNMARKED + INSIDE + WRITE, "rw", "x"),
        (UNMARKED + READ + WRITE + EDGE.format("START", "w"), "r", "r"),
        (UNMARKED + READ + WRITE, "wr", ""),
        (UNMARKED + READ, "r", ""),
        (UNMARKED + sets("r", "draft", "{draft}!"), "r", ""),
        (UNMARKED + INSIDE + WRITE, "wr", ""),
        (MARKED + READ + WRITE, "rwr", ""),
        (UNMARKED + CHAT, "rw", ""),
        ('example_input = \'{"draft": "x"}\'\n' + UNMARKED + READ + WRITE, "rw", ""),
        (MARKED + READ + "[nodes.w]\nkind = 'python'\ncode = 'def w(s): return eval(s)'", "wr", ""),
    ],
    ids=itertools.count(),
)
def test_only_a_key_that_nothing_can_have_set_is_flagged(text, path, nodes):
    assert [problem.node for problem in flagged(project_of(text, "START", *path))] == list(nodes)


def test_the_fix_keeps_the_other_inputs():
    project = project_of(UNMARKED + READ + WRITE, "START", "r", "w")
    (problem,) = flagged(project)
    problem.fix.apply(project)
    assert flagged(project) == []
    values = graph_of(project).invoke({"ticket": "new", "draft": "old"})
    assert (values["out"], values["draft"]) == ("old", "new")


def test_no_example_and_no_released_project_is_flagged():
    files = [*ROOT.glob("projects/*/graph.toml"), *ROOT.glob("tests/formats/*/*/graph.toml")]
    assert len(files) > 10
    for file in files:
        assert flagged(parse_project(file.read_text("utf-8"))) == [], file


def test_a_flagged_reader_never_finds_a_value_in_a_random_graph():
    rng, alarms = random.Random(19), 0
    for _ in range(40):
        names = list("abcde")
        writer = rng.choice(names)
        text = MARKED + "seen = { type = 'list[str]', reducer = 'add' }\n"
        for name in names:
            text += (
                sets(name, "draft", "!") if name == writer else sets(name, "seen", name + "{draft}")
            )
        for place, name in enumerate(names[:-1]):
            first, second = rng.sample([*names[place + 1 :], "END"], 2)
            if rng.random() < 0.3:
                text += RULE.format(name, first, f'when = \'"{name}" in state["ticket"]\'', second)
            else:
                text += EDGE.format(name, first) + EDGE.format(name, second) * (rng.random() < 0.5)
        project = project_of(text, "START", "a")
        graph, unset = graph_of(project), {problem.node for problem in flagged(project)}
        alarms += len(unset)
        for ticket in ("", "abcd", "ac", "bd", "ab", "cd"):
            seen = graph.invoke({"ticket": ticket})["seen"]
            assert not {entry[0] for entry in seen if entry.endswith("!")} & unset, text
    assert alarms > 40

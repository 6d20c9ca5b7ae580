"""A function gets the same facts and the same problems, whether it is drawn or hand-written."""

import json
import textwrap

import pytest

from studio.checks import check_project
from studio.model.kinds import function_facts
from tests.support.graphs import kinds, project_of
from tests.support.written import open_text

NODES = {
    "return {'n': state['n'] + 1}": [],
    "return {'m': 1}": ["dropped-key"],
    "update = {'n': 1}\nupdate['m'] = 2\nreturn Command(update=update)": ["dropped-key"],
    "return Command(update={'m': 1}, graph=None)": ["dropped-key"],
    "return Command(update={'m': 1}, graph=Command.PARENT)": [],
    "return 'big' if state['n'] else {}": ["bad-return"],
    "def text():\n    return 'x'\nreturn {'log': [text()]}": [],
    "state['log'].append('x')\nreturn {}": ["mutated-state"],
    "return {'log': state['log'] + ['x']}": ["doubled-items"],
    "return {**state, 'n': 1}": ["doubled-items"],
    "try:\n    interrupt('?')\nexcept Exception:\n    pass": ["swallowed-interrupt"],
    "return Command(goto='nowhere')": ["missing-target"],
    "return Command(goto=[END] + ['nowhere'])": ["missing-target"],
    "return Command(goto=[Send(node='nowhere', arg=x) for x in state['log']])": ["missing-target"],
}
ROUTERS = {
    "return 'b' if state['n'] else END": [],
    "if state.get('n'):\n    return 'c'\nreturn 'b' if state['log'] else END": ["unmapped-route"],
    "return ['b', 'c'] if state['n'] else END": ["unmapped-route"],
}
PLAIN = "return {}"


def function(name, body):
    return f"def {name}(state):\n{textwrap.indent(body, '    ')}\n"


def drawn(node, router):
    return project_of(f"""
[state]
n = {{ type = "int" }}
log = {{ type = "list[str]", reducer = "add" }}
[nodes.a]
kind = "python"
code = {json.dumps(function("a", PLAIN))}
[nodes.b]
kind = "python"
code = {json.dumps(node)}
[[edges]]
from = "START"
to = "a"
[[routers]]
from = "a"
kind = "python"
code = {json.dumps(router)}
routes = [{{ to = "b" }}, {{ to = "END" }}]
""")


def hand_written(folder, node, router):
    text = f"""
import operator
from typing import Annotated, TypedDict
from langgraph.types import Command, Send, interrupt
class State(TypedDict):
    n: int
    log: Annotated[list[str], operator.add]
{function("a", PLAIN)}{node}{router}
builder = StateGraph(State).add_node(a).add_node(b).add_edge(START, "a")
graph = builder.add_conditional_edges("a", route, ["b", END]).compile()
"""
    return open_text(folder, text)


def parts(project):
    return [project.root.node("b"), *project.root.routers]


@pytest.mark.parametrize(
    ("node", "router", "codes"),
    [
        *((body, next(iter(ROUTERS)), codes) for body, codes in NODES.items()),
        *((PLAIN, body, codes) for body, codes in ROUTERS.items()),
    ],
)
def test_the_same_text_gets_the_same_facts_and_problems(node, router, codes, tmp_path):
    texts = function("b", node), function("route", router)
    project, document = drawn(*texts), hand_written(tmp_path, *texts)
    for one, other in zip(parts(project), parts(document.project), strict=True):
        assert function_facts(one.settings["code"]) == function_facts(other.settings["code"])

    expected = [(x.code, x.severity, x.node, x.line) for x in check_project(project, kinds())]
    assert [code for code, *_ in expected] == codes
    first_lines = dict(zip("ba", (x.span.line for x in parts(document.project)), strict=True))
    assert expected == [
        (x.code, x.severity, x.node, x.span.line - first_lines[x.node] + 1)
        for x in document.problems()
    ]


def test_a_method_gets_the_facts_of_the_function(tmp_path):
    body = "return Command(goto='a', update={'log': state['log'] + [state.get('n')]})"
    document = open_text(
        tmp_path,
        f"""
        class Desk:
            def b(self, state):
                {body}
        graph = StateGraph(MessagesState).add_node(Desk().b).compile()
        """,
    )
    facts = function_facts(document.project.root.node("b").settings["code"])
    assert facts == function_facts(function("b", body))
    assert (facts.reads, facts.writes, facts.jumps) == ({"log": 2, "n": 2}, {"log": 2}, {"a": 2})


def test_a_state_that_is_a_single_value_may_be_returned_bare(tmp_path):
    text = "graph = StateGraph(str).add_node(a).add_edge(START, 'a').compile()"
    assert not open_text(tmp_path, function("a", "return 'text'") + text).problems()

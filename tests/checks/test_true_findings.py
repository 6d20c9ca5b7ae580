"""Each finding in hand-written code is compared with what LangGraph does with that code."""

import inspect
import textwrap

import pytest
from langgraph.errors import InvalidUpdateError
from langgraph.graph import StateGraph

from studio.source.arguments import SIGNATURES
from tests.support.written import load, open_text

HEAD = """
import copy, functools, operator
from dataclasses import dataclass
from typing import Annotated, TypedDict
from langgraph.types import Command, RetryPolicy, Send
class State(TypedDict, total=False):
    n: int
    log: Annotated[list, operator.add]
@dataclass
class Record:
    n: int = 0
    log: Annotated[list, operator.add] = None
    def twice(self):
        return self.n * 2
"""
WIRED = "graph = StateGraph({}).add_node('a', {}).add_edge(START, 'a').compile()\n"


@pytest.fixture
def opened(tmp_path):
    return lambda text: open_text(tmp_path, HEAD + textwrap.dedent(text), "graph")


def codes(document):
    return [problem.code for problem in document.problems()]


def run(document):
    return load(document).invoke({"n": 1, "log": ["old"]})


def node(body, before=""):
    return f"{before}def a(state):\n{textwrap.indent(body, '    ')}\n{WIRED.format('State', 'a')}"


def test_the_signatures_are_those_of_langgraph():
    for method, known in SIGNATURES.items():
        real = inspect.signature(getattr(StateGraph, method, StateGraph.__init__)).parameters
        _, *parameters = real.values()
        positional = [x for x in parameters if x.kind is x.POSITIONAL_OR_KEYWORD]
        assert known.positional == tuple(x.name for x in positional)
        assert known.required == sum(x.default is x.empty for x in positional)
        assert set(known.keywords) == {x.name for x in parameters if x.kind is x.KEYWORD_ONLY}
        assert (known.deprecated is not None) == ("kwargs" in real)


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("builder.compile(config={})", "bad-argument"),
        ("builder.compile(None, None)", "bad-argument"),
        ("builder.compile(**{'check_pointer': None})", "bad-argument"),
        ("builder.add_conditional_edges('a', lambda s: END, [END], END)", "bad-argument"),
        ("builder.add_conditional_edges('a', lambda s: END, then=END)", "bad-argument"),
        ("builder.add_conditional_edges('a', condition=lambda s: END)", "bad-argument"),
        ("builder.add_edge('a')", "bad-argument"),
        ("builder.add_edge('a', END, start_key='a')", "bad-argument"),
        ("builder.set_node_defaults(retry=None)", "bad-argument"),
        ("builder.add_node('b', a, retries=3).add_edge('a', 'b')", "ignored-argument"),
        ("builder.add_node(node='b', action=a, defer=True).add_edge('a', 'b')", None),
        ("builder.add_edge(*'a __end__'.split(str(' ').strip('x')))", None),
        ("builder.compile(None, name='n', debug=False)", None),
    ],
)
def test_an_argument_is_an_error_if_langgraph_refuses_it(call, code, opened):
    document = opened(f"""
        def a(state):
            return {{}}
        builder = StateGraph(State).add_node(a).add_edge(START, 'a')
        {call}
        graph = builder.compile()
    """)
    assert {x for x in codes(document) if x.endswith("argument")} == {code} - {None}
    if code == "bad-argument":
        assert document.problems()[0].severity == "error"
        with pytest.raises(TypeError):
            load(document)
    else:
        assert run(document)["n"] == 1


@pytest.mark.parametrize(
    ("body", "is_bad"),
    [
        ("return 'big' if state['n'] > 9 else 'small'", True),
        ("if state['n']:\n    label = 'big'\nelse:\n    label = 'small'\nreturn label", True),
        ("return END", True),
        ("return state['n'] > 9", True),
        ("return 'n is ' + str(state['n'])", True),
        ("return ', '.join(state['log'])", True),
        ("return len(state['log'])", True),
        ("return [{'n': 2}]", True),
        ("return {'n': 2}, 'next'", True),
        ("return []", True),
        ("result = 'none'\nresult = {'n': 2}\nreturn result", False),
        ("found = []\nfound.append(Command(update={'n': 2}))\nreturn found", False),
        ("return [Command(update={'n': 2}), {'log': []}]", False),
        ("return Command(update=[('n', 2)])", False),
        ("return None", False),
    ],
)
def test_a_return_is_an_error_if_the_run_fails_on_it(body, is_bad, opened):
    document = opened(node(body))
    found = {(problem.code, problem.severity) for problem in document.problems()}
    assert found == ({("bad-return", "error")} if is_bad else set())
    if is_bad:
        with pytest.raises(InvalidUpdateError):
            run(document)
    else:
        run(document)


def decorator(body, wraps="@functools.wraps(function)", parameters="state"):
    inner = textwrap.indent(f"{wraps}\ndef inner({parameters}):\n    {body}", "    ")
    return f"def logged(function):\n{inner}\n    return inner\n"


ADDS = "return {'log': state['log'] + ['new']}"
OLD = "log = state.get('log', [])\n"
PLAIN = decorator("return function(state)")
TRIMS = "result = function(state); result['log'] = result['log'][-1:]; return result"


@pytest.mark.parametrize(
    "text",
    [
        node(f"{OLD}log = log + ['new']\nreturn {{'log': log}}"),
        node(f"{OLD}log = ['new']\nreturn {{'log': log}}"),
        node(f"{OLD}if state['n']:\n    log = []\nelse:\n    log = [1]\nreturn {{'log': log}}"),
        node(f"{OLD}for x in 'ab':\n    log = [*log, x]\nreturn {{'log': log}}"),
        node("log = list(state['log'] or [])\nlog += ['new']\nreturn {'log': log}"),
        node("log = state['log'][:]\nlog.append('new')\nreturn {'log': log}"),
        node("log = state['log'].copy()\nlog.clear()\nreturn {'log': log}"),
        node("log = copy.deepcopy(state['log'])\nout = {}\nout['log'] = log\nreturn out"),
        node("log = []\nlog.extend(state['log'])\nreturn Command(update={'log': log})"),
        node("log = state['log'][1:]\nreturn {'log': log}"),
        node("if state['n']:\n    out = {**state}\nelse:\n    out = {}\nreturn out"),
        node(f"{OLD}try:\n    log = ['new']\nexcept OSError:\n    raise\nreturn {{'log': log}}"),
        node(ADDS, f"{PLAIN}@logged\n"),
        node(ADDS, f"{PLAIN}@logged\n@logged\n"),
        node(ADDS, decorator("return function(*args)", "", "*args") + "@logged\n"),
        node(ADDS, decorator(TRIMS) + "@logged\n"),
        node(ADDS, decorator(TRIMS, "") + "@logged\n"),
        node(ADDS, decorator("return function({'log': []})") + "@logged\n"),
        f"{PLAIN}def a(state):\n    {ADDS}\n" + WIRED.format("State", "logged(a)"),
        WIRED.format("State", "lambda state: {'log': state['log'] + ['new']}"),
        "def a(fixed, state):\n    return {'log': fixed['log']}\n"
        + WIRED.format("State", "functools.partial(a, {'log': []})"),
    ],
)
def test_items_are_said_to_double_if_they_do(text, opened):
    document = opened(text)
    assert codes(document) == ["doubled-items"] * (run(document)["log"].count("old") > 1)


def method(body, state="State", parameters="state", action="a"):
    return f"def a({parameters}):\n    {body}\n{WIRED.format(state, action)}"


@pytest.mark.parametrize(
    ("text", "code", "error"),
    [
        (method("return {'n': state['m']}"), "unknown-key", KeyError),
        (method("return {'n': state.m}", "Record"), "unknown-key", AttributeError),
        (method("return {'n': state.n}"), "state-access", AttributeError),
        (method("return {'n': state['n']}", "Record"), "state-access", TypeError),
        (method("return {'n': limit}"), "undefined-name", NameError),
        (method("return {}", parameters=""), "no-parameter", TypeError),
        (method("return {}", parameters="state, model"), "extra-parameter", TypeError),
        (method("return {'n': state.twice()}", "Record"), None, None),
        (method("return {'n': state.n}", parameters="state: Record"), None, None),
        (method("state.update(m=1); return {'n': state['m']}"), None, None),
        (method("operator.setitem(state, 'm', 1); return {'n': state['m']}"), None, None),
        (method("return {'n': limit}") + "limit = 1", None, None),
        (method("return {}", parameters="*args"), None, None),
        (method("return {}", parameters="state, config, *, runtime, k=1"), None, None),
        (method("return {}", "State", "state, k", "functools.partial(a, k=1)"), None, None),
        (
            decorator("state['m'] = 1; return function(state, 2)")
            + "@logged\n"
            + method("return {'n': state['m'] + k}", parameters="state, k"),
            None,
            None,
        ),
        (
            "graph = StateGraph(State).add_node('a', lambda state: {'n': state['m']})"
            ".add_conditional_edges(START, lambda state: Send('a', {'m': 1})).compile()",
            None,
            None,
        ),
        (
            "builder = StateGraph(State).add_node('a', lambda state: dict(to=END))\n"
            "builder.add_conditional_edges('a', lambda state: state['to'], [END])\n"
            "graph = builder.add_edge(START, 'a').compile()",
            None,
            None,
        ),
    ],
)
def test_names_parameters_and_keys_are_reported_if_the_run_fails(text, code, error, opened):
    document = opened(text)
    assert codes(document) == [code] * bool(code)
    if error:
        with pytest.raises(error):
            run(document)
    else:
        run(document)


def test_a_long_chain_of_assignments_is_read_at_once(opened):
    body = "log = [1]\n" + "log = log + log\n" * 2000 + "return {'log': log}"
    assert codes(opened(node(body))) == []

import json
import re
from pathlib import Path
from typing import Annotated, TypedDict

import pytest
from langgraph.graph import StateGraph

from studio.checks import Surroundings, check_project
from tests.support.graphs import MESSAGES, graph_of, kinds, project_of

STATE = f"""[state]
{MESSAGES}
n = {{ type = "int" }}
items = {{ type = "list[int]" }}
log = {{ type = "list[str]", reducer = "add" }}
"""
SCRIPTED = (
    '[models.m]\nkind = "scripted"\nreplies = [{ text = "hi" }]\n[tools.time]\nkind = "time"\n'
)


def py(name, body="return {}", more=""):
    code = f"def f(state):\n    {body}"
    return f'[nodes.{name}]\nkind = "python"\ncode = {json.dumps(code)}\n{more}\n'


def edge(source, target, more=""):
    return f'[[edges]]\nfrom = {json.dumps(source)}\nto = "{target}"\n{more}\n'


def either(source, first, second):
    rule = f'{{ label = "1", key = "n", value = "1", to = "{first}" }}'
    routes = f'[{rule}, {{ label = "2", to = "{second}" }}]'
    return f'[[routers]]\nfrom = "{source}"\nkind = "rules"\nroutes = {routes}\n'


def coded(source, body, *targets):
    routes = ", ".join(f'{{ to = "{target}" }}' for target in targets)
    code = json.dumps(f"def r(state):\n    {body}")
    return f'[[routers]]\nfrom = "{source}"\nkind = "python"\ncode = {code}\nroutes = [{routes}]\n'


def node(kind, more=""):
    return f'[nodes.a]\nkind = "{kind}"\n{more}\n'


def inner(key_options=""):
    return node("subgraph", 'graph = "g"') + (
        f'[graphs.g.state]\nn = {{ type = "int"{key_options} }}\n'
        'log = { type = "list[str]", reducer = "add" }\n'
        '[graphs.g.nodes.x]\nkind = "set_state"\nvalues = [{ key = "log", value = "inner" }]\n'
        '[[graphs.g.edges]]\nfrom = "START"\nto = "x"\n'
    )


def made(text, state=STATE):
    return project_of(state + text, "START", "a")


REMOVER = "from langchain_core.messages import RemoveMessage"
KEPT = (
    node("subgraph", 'graph = "g"')
    + coded("a", "return [Send('a', {})] * state['n']", "a")
    + f"[graphs.g.state]\n{MESSAGES}\n"
    + py("x", f"{REMOVER}\n    return {{'messages': [RemoveMessage('1')]}}").replace(
        "[nodes", "[graphs.g.nodes"
    )
    + '[[graphs.g.edges]]\nfrom = "START"\nto = "x"\n'
)
BCD = py("a") + py("b") + py("c") + py("d")
UNEVEN = edge("a", "b") + edge("a", "d") + edge("b", "c") + edge("c", "d")
FORK = edge("a", "b") + edge("a", "d")
SHORT_CUT = either("a", "d", "END")
ASKING = "try:\n        interrupt('?')\n    except {}:\n        {}"
MAP = '[[routers]]\nfrom = "a"\nkind = "map"\nitem = "n"\nroutes = [{ kind = "send", to = "b" }]\n'
HEADER = 'url = "{}"\nheaders = [{{ name = "Authorization", {} }}]'

LOOPS = "".join(
    f'[nodes.{name}]\nkind = "loop"\nlimit = 2\ncounter = "n"\n'
    + edge(name, again, 'kind = "goto"\nlabel = "again"')
    + edge(name, done, 'kind = "goto"\nlabel = "done"')
    for name, again, done in (("b", "a", "c"), ("c", "{}", "END"))
) + edge("a", "b")
EARLY_EXIT = (
    '[nodes.b]\nkind = "loop"\nlimit = 2\ncounter = "n"\n'
    + edge("b", "a", 'kind = "goto"\nlabel = "again"')
    + edge("b", "END", 'kind = "goto"\nlabel = "done"')
    + '[[routers]]\nfrom = "a"\nkind = "rules"\nroutes = ['
    + '{ label = "stop", when = "len(state) > 2", to = "END" }, { label = "on", to = "b" }]\n'
)
TOOL_LOOP = (
    '[nodes.t]\nkind = "tools"\n[[routers]]\nfrom = "a"\nkind = "tool_calls"\n'
    'routes = [{ label = "tool calls", to = "t" }, { label = "answered", to = "END" }]\n'
) + edge("t", "a")
POST = 'method = "POST"\nurl = "http://localhost/"\nbody = [{{ name = "{}", value = "marker" }}]'
FAILS = 'kind = "goto"\non_error = true'
LOG = '[{ key = "log", inner = "log" }]'
IN_FUNCTIONS = {
    "dropped-key": ["return dict(x=1)", "r = {'x': 1}; return r", "r = {}; r['x'] = 1; return r"],
    "mutated-state": [
        "old = state['items']; old.append(1)",
        "state.update(n=1)",
        "del state['items'][0]",
        "state['items'][0]['a']['b'] = 1",
        "state['items'].reverse()",
    ],
    "doubled-items": [
        "state['log'] += ['x']; return state",
        "return dict(state, n=1)",
        "return state | {'n': 1}",
        "new = state.copy(); new['n'] = 1; return new",
        "log = ['x'] + state['log'] + ['y']; return {'log': log}",
    ],
    "swallowed-interrupt": ["import contextlib; with contextlib.suppress(Exception): interrupt(1)"],
    "missing-target": ["return Command(goto=Send(node='x', arg={}))"],
    "bad-return": ["return 'done'"],
}
RIGHT_FUNCTIONS = [
    "one = state['n']; one.text = 'x'; return {'items': [one]}",
    "new = list(state['items']); new.append(1); return {'n': len(new)}",
    "new = state['items'][1:]; new.append(1); return {'n': len(new)}",
    "r = {'x': 1}; r.pop('x'); return r",
    "r = {'x': 1}; r = {}; return r",
    "state['log'] = ['new']; return state",
    "new = dict(state); del new['log']; return new",
]


def lines(body):
    return py("a", body.replace("; ", "\n    "))


# The code, the node that it shows on, whether it has a fix, and the project.
MISTAKES = [
    (
        "lost-item",
        "c",
        False,
        py("a") + py("b") + py("c", "print(state['n'])") + MAP + edge("b", "c"),
    ),
    ("lost-item", "b", False, py("a") + py("b") + MAP + either("b", "END", "END")),
    (
        "parallel-write",
        "b",
        False,
        'x = { type = "str" }\n'
        + py("a")
        + py("b")
        + MAP
        + edge("b", "END", f'{FAILS}\nerror_key = "x"'),
    ),
    ("dead-route", "a", True, py("a") + edge("a", "END", FAILS) + edge("a", "a", FAILS)),
    (
        "context-written",
        "a",
        False,
        'x = { type = "int", context = true }\n' + py("a") + py("b") + MAP.replace('"n"', '"x"'),
    ),
    (
        "doubled-items",
        "a",
        False,
        node("set_state", "values = [{ key = 'log', expression = 'state[\"log\"] + [1]' }]"),
    ),
    ("helper-last", "a", False, py("a", "return {'n': g(1)}\ndef g(x): return x * 2")),
    ("bad-value", "a", False, node("set_state", 'values = [{ key = "n", value = "1.5" }]')),
    (
        "wrong-key-type",
        "a",
        False,
        SCRIPTED + node("chain", 'model = "m"\nprompt = "?"\noutput = "n"'),
    ),
    *((c, "a", c == "dropped-key", lines(b)) for c, bodies in IN_FUNCTIONS.items() for b in bodies),
    (
        "doubled-items",
        "a",
        False,
        'x = { type = "list", reducer = "operator.add" }\n' + py("a", "return {'x': state['x']}"),
    ),
    ("shared-counter", "b", False, py("a") + LOOPS.format("a")),
    (
        "unseen-results",
        "a",
        True,
        SCRIPTED + node("chat", 'model = "m"\ntools = ["time"]\nprompt = "Go"') + TOOL_LOOP,
    ),
    (
        "wrong-key-type",
        "a",
        False,
        SCRIPTED + node("chat", 'model = "m"\nprompt = "?"\noutput = "n"'),
    ),
    ("wrong-key-type", "a", False, node("approval", 'question = "?"\noutput = "log"')),
    ("reducer-in-type", None, True, 'x = { type = "Annotated[list, add_messages]" }\n' + py("a")),
    ("undefined-name", None, False, "x = { type = \"list['Order']\" }\n" + py("a")),
    (
        "recursive-graph",
        "x",
        False,
        inner()
        .replace('"set_state"', '"subgraph"\ngraph = "g"')
        .replace(', reducer = "add"', "")
        .replace("log =", "own ="),
    ),
    ("unused-default", None, True, 'x = { type = "int", default = "3" }\n' + py("a")),
    ("bad-name", None, False, 'configurable = { type = "str" }\n' + py("a")),
    ("bad-name", None, False, 'list = { type = "list[str]", context = true }\n' + py("a")),
    (
        "secret-in-project",
        None,
        True,
        SCRIPTED + 'api_key = "marker"\n' + node("agent", 'model = "m"\ntools = ["time"]'),
    ),
    ("secret-in-project", "a", False, node("http", POST.format("apiKey"))),
    ("secret-in-project", "a", False, node("http", f'url = "http://{"marker" * 4}@localhost/"')),
    ("unreachable", "b", False, py("a") + py("b")),
    (
        "endless-cycle",
        "a",
        False,
        py("a") + py("b") + edge("a", "b") + edge("b", "a") + edge("b", "END"),
    ),
    ("endless-cycle", "a", False, py("a") + py("b") + either("a", "a", "b") + edge("b", "a")),
    ("stuck-join", "d", True, BCD + either("a", "b", "c") + edge(["b", "c"], "d")),
    (
        "stuck-join",
        "d",
        True,
        BCD + coded("a", "return 'b' if state else 'c'", "b", "c") + edge(["b", "c"], "d"),
    ),
    ("runs-twice", "d", True, BCD + UNEVEN),
    ("runs-twice", "d", True, BCD + UNEVEN + either("d", "a", "END")),
    ("runs-twice", "d", True, BCD + FORK + edge("b", "c") + either("c", "d", "END")),
    ("runs-twice", "d", True, BCD + edge("a", "b") + edge("b", "c") + edge("c", "d") + SHORT_CUT),
    ("runs-twice", "d", True, BCD + FORK + edge("a", "c") + edge(["b", "c"], "d")),
    (
        "parallel-write",
        "a",
        True,
        py("a", "return {'items': []}") + py("b", "return {'items': []}") + edge("START", "b"),
    ),
    ("parallel-write", "b", False, py("a") + py("b", "return {'n': 1}") + MAP),
    ("dropped-key", "a", True, py("a", "return {'item': 1}")),
    ("dropped-key", "a", True, py("a", "return Command(update={'x': []})")),
    ("mutated-state", "a", False, py("a", "state['items'].append(1)")),
    ("mutated-state", "a", False, py("a", "state['n'] += 1\n    return {}")),
    ("doubled-items", "a", False, py("a", "return state")),
    ("doubled-items", "a", False, py("a", "return {**state, 'n': 1}")),
    ("doubled-items", "a", False, py("a", "return {'log': state['log'] + ['x']}")),
    (
        "doubled-items",
        "a",
        False,
        'x = { type = "Any", reducer = "add" }\n' + inner().replace("log", "x"),
    ),
    ("messages-kept", "a", False, KEPT),
    ("swallowed-interrupt", "a", False, py("a", ASKING.format("Exception", "pass"))),
    ("missing-target", "a", False, py("a", "return Command(goto='nowhere')")),
    ("missing-target", "a", False, py("a") + coded("a", "return [Send('nowhere', {})]", "END")),
    ("undrawn-jump", "a", True, py("a", "return Command(goto='b')") + py("b")),
    ("unmapped-route", "a", True, py("a") + coded("a", "return 'b'", "END")),
    ("always-taken", "a", True, py("a") + py("b") + either("a", "b", "END") + edge("a", "b")),
    (
        "tools-not-run",
        "a",
        True,
        SCRIPTED + node("chat", 'model = "m"\ntools = ["time"]') + edge("a", "END"),
    ),
    ("unknown-key", "a", True, SCRIPTED + node("chat", 'model = "m"\nprompt = "{topic}"')),
    (
        "unknown-key",
        "a",
        True,
        py("a") + either("a", "END", "END").replace('key = "n"', 'key = "m"'),
    ),
    (
        "unknown-key",
        "a",
        True,
        py("a") + either("a", "END", "END").replace('key = "n"', "when = 'state[\"m\"]'"),
    ),
    ("unknown-key", "a", True, py("a", "return {'n': state['m']}")),
    ("state-access", "a", False, py("a", "return {'n': state.n}")),
    ("undefined-name", "a", False, py("a", "return {'n': math.pi}")),
    ("no-parameter", "a", False, node("python", "code = 'def f(): pass'")),
    ("no-function", "a", False, node("python", "code = 'x = 1'")),
    (
        "syntax-error",
        "a",
        False,
        py("a") + either("a", "END", "END").replace('key = "n"', "when = '1) or (2'"),
    ),
    ("unknown-model", "a", False, node("chat", 'model = "m"')),
    ("unknown-tool", "a", False, node("tools", 'tools = ["x"]')),
    ("unknown-graph", "a", False, node("subgraph", 'graph = "g"')),
    ("unknown-kind", "a", False, node("martian")),
    ("unknown-node", "a", True, py("a") + edge("a", "gone")),
    ("unknown-setting", "a", True, py("a", more="retires = 2")),
    ("bad-setting", "a", True, py("a", more='retries = "two"')),
    ("missing-setting", "a", False, node("ask", 'output = "n"')),
    (
        "missing-route",
        "a",
        True,
        py("a") + '[[routers]]\nfrom = "a"\nkind = "tool_calls"\n'
        'routes = [{ label = "answered", to = "END" }]',
    ),
    ("dead-route", "a", False, py("a") + either("a", "END", "END").replace('key = "n",', "")),
    ("duplicate-label", "a", False, py("a") + either("a", "END", "a").replace('"2"', '"1"')),
    (
        "bad-rule",
        "a",
        False,
        py("a") + either("a", "END", "END").replace('value = "1"', 'value = "1,5"'),
    ),
    ("bad-value", "a", False, node("set_state", 'values = [{ key = "n", value = "many" }]')),
    ("cannot-jump", "a", True, node("set_state") + edge("a", "END", 'kind = "goto"')),
    ("secret-in-project", "a", False, node("http", 'url = "http://localhost/?api_key=marker-12"')),
    ("cannot-cache", "a", True, py("a", "return {'n': interrupt('?')}", "cache = 9")),
    (
        "cannot-cache",
        "a",
        True,
        'who = { type = "str", context = true }\n'
        + node("set_state", 'cache = 9\nvalues = [{ key = "log", value = "{who}" }]'),
    ),
    ("bad-url", "a", False, node("http", 'url = "localhost:8000"')),
    (
        "secret-in-project",
        "a",
        False,
        node("http", HEADER.format("http://localhost/", 'value = "Bearer marker"')),
    ),
    (
        "secret-in-project",
        "a",
        False,
        node("http", HEADER.format("http://localhost/", 'key_env = "sk-marker"')),
    ),
    ("secret-in-project", "a", False, node("http", 'url = "http://me:marker@localhost/"')),
    (
        "secret-to-any-host",
        "a",
        False,
        node("http", HEADER.format("http://localhost{n}", 'key_env = "K"')),
    ),
]

CORRECT = [
    py("a") + EARLY_EXIT,
    py("a") + py("b", "print(state['n'])") + py("c") + MAP + edge("b", "c"),
    *map(lines, RIGHT_FUNCTIONS),
    py("a") + py("d") + LOOPS.format("d") + edge("d", "c"),
    node("http", POST.format("sort_key")),
    "x = { type = \"Annotated[int, 'a count']\" }\n" + py("a"),
    BCD + edge("a", "b") + edge("a", "c") + edge("b", "d") + edge("c", "d"),
    BCD + edge("a", "b") + edge("a", "c") + either("b", "b", "END") + either("c", "d", "c"),
    BCD + FORK + edge("b", "c") + edge("c", "d", FAILS),
    BCD + either("a", "b", "d") + edge("b", "c") + edge("c", "d"),
    BCD + edge("a", "b") + edge("a", "c") + edge(["b", "c"], "d") + either("d", "a", "END"),
    BCD + coded("a", "return ['b', 'c']", "b", "c") + edge(["b", "c"], "d"),
    BCD + either("a", "b", "c") + edge("b", "a") + edge("c", "END") + edge(["b", "c"], "d"),
    py("a") + py("b", "return {'n': 1}") + py("c", "return {'n': 2}") + either("a", "b", "c"),
    py("a") + py("b", "return {'log': ['x']}") + MAP,
    py("a", "return {'n': interrupt('?')}") + py("b") + edge("a", "b") + edge("b", "a"),
    py("a", "return Command(goto='a') if state else {}") + edge("a", "a", 'kind = "goto"'),
    py("a", "return Command(goto=state['log'][0])") + py("b"),
    py("a", "return {'n': 1}")
    + py("b", "return {'n': 2}")
    + py("c", "return {'n': 3}")
    + edge("a", "b")
    + edge("a", "c", 'kind = "goto"\non_error = true'),
    py("a", "return {**state, 'log': ['x']}"),
    py("a", "state['items'].append(1)\n    return {'items': state['items']}"),
    py("a", "state = dict(state)\n    state['n'] = 1"),
    py("a", "def g():\n        return {'x': 1}\n    return {'n': len(g()) + len(state.keys())}"),
    py("a", ASKING.format("ValueError", "pass")),
    py("a", ASKING.format("Exception", "raise")),
    py("a")
    + py("b", "return {'log': [state['own']]}")
    + coded("a", "return [Send('b', {'own': 1})]", "b"),
    inner(", input = true"),
    inner(),
    inner().replace('graph = "g"', f'graph = "g"\ninputs = {LOG}\noutputs = {LOG}'),
]


@pytest.mark.parametrize(
    ("code", "where", "fixable", "text"), MISTAKES, ids=[m[0] for m in MISTAKES]
)
def test_a_mistake_is_found_and_its_fix_works(code, where, fixable, text):
    project = made(text)
    (problem,) = check_project(made(text), kinds())
    assert (problem.code, problem.node, bool(problem.fix)) == (code, where, fixable)
    assert "marker" not in problem.message
    if fixable:
        problem.fix.apply(project)
        assert check_project(project, kinds()) == []
        assert len(project.done) == 1


@pytest.mark.parametrize("text", CORRECT, ids=range(len(CORRECT)))
def test_a_correct_graph_gets_no_warning(text):
    assert check_project(made(text), kinds()) == []


@pytest.mark.parametrize(
    ("code", "project"),
    [
        ("no-entry", project_of(STATE + py("a"))),
        ("no-reducer", made(py("a"), '[state]\nchat = { type = "list[AnyMessage]" }\n')),
    ],
)
def test_fixes_of_the_whole_graph(code, project):
    (problem,) = check_project(project, kinds())
    assert problem.code == code
    problem.fix.apply(project)
    assert check_project(project, kinds()) == []


@pytest.mark.parametrize("rows", ["", f"inputs = {LOG}\noutputs = {LOG}"])
def test_a_list_shared_with_a_subgraph_is_not_doubled(rows):
    project = made(inner().replace('graph = "g"', f'graph = "g"\n{rows}'))
    assert graph_of(project).invoke({"log": ["old"]})["log"] == ["old", "inner"]


def test_missing_keys_packages_and_files_without_running_anything(tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit")
    project = made(
        '[models.m]\nkind = "provider"\nprovider = "martian"\nmodel = "x"\nkey_env = "MARS_KEY"\n'
        '[tools.db]\nkind = "sqlite"\nfile = "shop.db"\n'
        + node("agent", 'model = "m"\ntools = ["db"]')
        + '[nodes.b]\nkind = "python"\ncode = "import mine, json, not_here.at_all\\ndef b(s): 0"\n'
        + edge("a", "b")
    )
    problems = check_project(project, kinds(), Surroundings(tmp_path, lambda secret: False))
    assert sorted(
        (p.code, re.search(r"MARS_KEY|not_here|langchain_martian|shop.db", p.message)[0])
        for p in problems
    ) == [
        ("missing-file", "shop.db"),
        ("missing-key", "MARS_KEY"),
        ("missing-package", "langchain_martian"),
        ("missing-package", "not_here"),
    ]


@pytest.mark.parametrize(("version", "codes"), [("1.2.0", ["missing-package"]), ("1.3.10", [])])
def test_a_question_needs_a_newer_langgraph_in_the_projects_environment(version, codes, tmp_path):
    site = tmp_path / ".venv/lib/python3.11/site-packages"
    for folder in ("langgraph", f"langgraph-{version}.dist-info"):
        (site / folder).mkdir(parents=True)
    (site / folder / "METADATA").write_text(f"Name: langgraph\nVersion: {version}\n")
    project = made(node("ask", 'question = "?"\noutput = "n"'))
    assert [p.code for p in check_project(project, kinds(), Surroundings(tmp_path))] == codes


def test_every_code_is_in_the_manual():
    root = Path(__file__).parents[2]
    folders = ("studio/checks", "studio/compiler", "nodes_library")
    sources = "".join(
        f.read_text("utf-8") for folder in folders for f in (root / folder).glob("*.py")
    )
    codes = set(re.findall(r'(?:roblem\(|at_line\(\s*part,)\s*"([a-z-]+)"', sources))
    manual = (root / "docs/checks.md").read_text("utf-8")
    assert len(codes) > 30 and [code for code in codes if f"`{code}`" not in manual] == []


@pytest.mark.parametrize(("body", "wanted"), [("return {'m': 5}", "int"), ("return {}", "Any")])
def test_a_key_added_for_a_rule_fits_what_is_written_to_it(body, wanted):
    project = made(py("a", body) + either("a", "END", "END").replace('key = "n"', 'key = "m"'))
    problem = next(p for p in check_project(project, kinds()) if p.code == "unknown-key")
    problem.fix.apply(project)
    assert project.root.state["m"].type == wanted


@pytest.mark.parametrize(
    ("outer", "inner", "doubles"),
    [("join", "join", True), ("add", "join", True), ("join", "add", True), ("add", "add", False)],
)
def test_a_list_that_a_subgraph_doubles_is_flagged(outer, inner, doubles):
    project = project_of(
        'code = "def join(a, b): return a + b"\n'
        f'[state]\nlog = {{ type = "list", reducer = "{outer}" }}\n'
        '[nodes.s]\nkind = "subgraph"\ngraph = "g"\n'
        f'[graphs.g.state]\nlog = {{ type = "list", reducer = "{inner}" }}\n'
        + (py("a", "return {'log': [2]}") + edge("START", "a"))
        .replace("[nodes", "[graphs.g.nodes")
        .replace("[edges", "[graphs.g.edges"),
        *("START", "s"),
    )
    state = TypedDict("State", {"log": Annotated[list, lambda a, b: a + b]})  # noqa: UP013
    child = StateGraph(state).add_node("a", lambda state: {"log": [2]}).set_entry_point("a")
    plain = StateGraph(state).add_node("s", child.compile()).set_entry_point("s").compile()
    wanted = plain.invoke({"log": [1]}) if doubles else {"log": [1, 2]}
    assert graph_of(project).invoke({"log": [1]}) == wanted
    assert (wanted["log"].count(1) == 2) == doubles
    # It is no error, since a reducer that leaves out what it has already gives the right list.
    found = [x.severity for x in check_project(project, kinds()) if x.code == "doubled-items"]
    assert found == ["warning"] * doubles

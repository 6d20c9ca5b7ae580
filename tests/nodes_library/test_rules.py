"""Joined rules, and those that cannot hold, against plain Python."""

import itertools
import json
import operator
import random

import pytest

from studio.checks import check_project
from studio.model.kinds import Part
from studio.model.kinds.choices import offered_choices
from studio.model.project_file import parse_project
from studio.model.project_file.tables import snapshot
from studio.model.project_file.values import value_text
from studio.model.project_file.writer import project_text
from tests.support.graphs import graph_of, kinds, project_of

STATE = """[state]
n = { type = "int" }
x = { type = "float" }
ok = { type = "bool" }
text = { type = "str" }
tags = { type = "list[str]" }
topic = { type = "Literal['bug', 'bill']" }
took = { type = "int" }
"""
COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}
TESTS = {
    "n": [*itertools.product(COMPARE, (0, 1, 2)), ("true", ""), ("false", "")],
    "x": list(itertools.product(COMPARE, (0.5, 1))),
    "ok": [("==", True), ("!=", True), ("true", ""), ("false", "")],
    "text": [
        *itertools.product(("==", "!=", "contains", "lacks"), ("a", "Ab")),
        *(("true", ""), ("false", "")),
    ],
    "tags": [(">", 1), ("==", 0), ("true", ""), ("contains", "a"), ("lacks", "a")],
    "topic": [*itertools.product(("==", "!="), ("bug", "bill")), ("contains", "u"), ("true", "")],
}
VALUES = {
    "n": [None, -1, 0, 1, 2, 3],
    "x": [None, 0.5, 0.7, 1.0, 1.5],
    "ok": [None, False, True],
    "text": [None, "a", "A", "Ab", "cab", "c"],
    "tags": [None, ["a"], ["b"], ["a", "b"], ["b", "c"]],
    "topic": [None, "bug", "bill"],
}


def holds(test, state):
    key, sign, value = test["key"], test["operator"], test["value"]
    held = state.get(key) or {"text": "", "topic": "", "tags": []}.get(key, 0)
    if sign in ("true", "false"):
        return bool(held) == (sign == "true")
    if sign in ("contains", "lacks"):
        found = value in held if key == "tags" else value.lower() in held.lower()
        return found == (sign == "contains")
    return COMPARE[sign](len(held) if key == "tags" else held, value)


def rule_holds(rule, state):
    """Python itself decides how `and` and `or` bind."""
    rest = "".join(f" {row['join']} {holds(row, state)}" for row in rule["more"])
    return eval(f"{holds(rule, state)}{rest}") and eval(rule["when"] or "True", {"state": state})


def random_rule(dice, keys):
    def test():
        sign, value = dice.choice(TESTS[key := dice.choice(keys)])
        return {"key": key, "operator": sign, "value": value}

    more = [{"join": dice.choice(["and", "or"]), **test()} for _ in range(dice.randrange(4))]
    when = dice.choice(["", "", "", f"False or state.get({keys[0]!r}) is not None"])
    return {**test(), "more": more, "when": when}


def routed(rules, before="", source="START"):
    """A project in which the route of rule N sets `took` to N."""
    nodes = "".join(
        f'[nodes.r{n}]\nkind = "set_state"\nvalues = [{{ key = "took", value = {n} }}]\n'
        for n in range(len(rules))
    )
    routes = [*({**rule, "to": f"r{n}"} for n, rule in enumerate(rules)), {"to": "END"}]
    router = f'[[routers]]\nfrom = "{source}"\nkind = "rules"\nroutes = {value_text(routes)}'
    return project_of(f"{STATE}{before}\n{nodes}{router}")


def errors(project):
    return [each for each in check_project(project, kinds()) if each.severity == "error"]


def states_of(keys):
    for values in itertools.product(*(VALUES[key] for key in keys)):
        yield {key: value for key, value in zip(keys, values, strict=True) if value is not None}


def test_rules_route_as_python_does_and_only_dead_ones_are_errors():
    dice, seen = random.Random(19), set()
    for _ in range(80):
        keys = dice.sample(list(TESTS), dice.choice([1, 2]))
        rules, states = [random_rule(dice, keys) for _ in range(2)], list(states_of(keys))
        taken = [next((n for n in (0, 1) if rule_holds(rules[n], s)), None) for s in states]
        project = parse_project(project_text(snapshot(routed(rules))))
        problems = errors(project)
        seen |= {problem.code for problem in problems} or {"none"}
        for problem in problems:
            number = int(project.root.get(problem.record).target[1:])
            if problem.code == "hidden-rule":
                assert number not in taken, rules
            else:
                assert any(
                    not any(all(holds(t, s) for t in group) for s in states)
                    for group in groups_of(rules[number])
                ), rules
        if not problems:
            route = next(iter(graph_of(project).builder.branches["__start__"].values())).path.func
            assert [route(s) for s in states] == [
                "__end__" if n is None else f"r{n}" for n in taken
            ], rules
    assert seen == {"none", "hidden-rule", "impossible-rule"}


def groups_of(rule):
    groups = [[rule]]
    for row in rule["more"]:
        groups[-1:] = [groups[-1], [row]] if row["join"] == "or" else [[*groups[-1], row]]
    return groups


def test_a_loops_limit_holds_for_every_alternative():
    more = [{"join": "or", "key": "n", "value": 1}]
    project = project_of(
        f"""{STATE}log = {{ type = "list[str]", reducer = "add" }}
        [nodes.work]
        kind = "set_state"
        values = [{{ key = "log", value = "round" }}]
        [nodes.loop]
        kind = "loop"
        counter = "took"
        key = "ok"
        operator = "true"
        more = {value_text(more)}
        """
        + "".join(
            f'[[edges]]\nfrom = "loop"\nto = "{to}"\nkind = "goto"\nlabel = "{label}"\n'
            for to, label in (("work", "again"), ("END", "done"))
        ),
        *("START", "work", "loop"),
    )
    run = graph_of(project).invoke
    assert [len(run(given)["log"]) for given in ({"ok": True}, {"n": 1}, {})] == [3, 3, 1]


def rule(text):
    """A rule from words, such as `n > 1 and n < 3`."""
    words = ["and", *text.split()]
    first, *more = (
        dict(zip(("join", "key", "operator", "value"), words[at : at + 4], strict=True))
        for at in range(0, len(words), 4)
    )
    del first["join"]
    return {**first, "more": more}


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        (["n > many"], "bad-rule"),
        (["n > 1 or ok == maybe"], "bad-rule"),
        (["topic == Bug"], "bad-rule"),
        (["topic != bugs"], "bad-rule"),
        (["topic contains z"], "impossible-rule"),
        (["n == 1.5"], "impossible-rule"),
        (["n > 1 and n < 2"], "impossible-rule"),
        (["x > 1 and x < 2"], None),
        (["tags < 0"], "impossible-rule"),
        (["text == a and text == b"], "impossible-rule"),
        (["text contains refund and text lacks fun"], "impossible-rule"),
        (["n > 3", "n > 10"], "hidden-rule"),
        (["n > 10", "n > 3"], None),
        (["n < 3", "n >= 3", "ok == true"], "hidden-rule"),
        (["text contains fund", "text contains Refund and n > 1"], "hidden-rule"),
        (["topic == bug", "topic == bill"], None),
        ([f"x > {10**400}"], None),
    ],
)
def test_a_rule_that_cannot_hold_is_an_error(rules, code):
    found = errors(routed(list(map(rule, rules))))
    assert [problem.code for problem in found] == ([code] if code else [])


ASK = '[nodes.ask]\nkind = "ask"\nquestion = "?"\noutput = "text"\nchoices = "red, green"\n'
SORT = """[models.main]
kind = "scripted"
[nodes.ask]
kind = "structured"
model = "main"
prompt = "?"
fields = [{ key = "text", choices = "red, green" }]
"""


def python_after(code):
    return f'[nodes.last]\nkind = "python"\ncode = {json.dumps(f"def f(state): return {code}")}\n'


@pytest.mark.parametrize("writer", [ASK, SORT])
@pytest.mark.parametrize(
    ("returned", "edges", "is_error"),
    [
        ("{'n': 1}", [], True),
        ("{'text': 'blue'}", [], False),
        ("json.loads(state['topic'])", [], False),
        ("{'n': 1}", ['from = "START"\nto = "last"'], False),
        ("{'n': 1}", ['from = "ask"\nto = "last"\nkind = "goto"\non_error = true'], False),
    ],
)
def test_a_nodes_choices_bind_a_rule_only_if_nothing_else_gives_the_value(
    writer, returned, edges, is_error
):
    edges = ['from = "START"\nto = "ask"', 'from = "ask"\nto = "last"', *edges]
    before = writer + python_after(returned) + "".join(f"[[edges]]\n{edge}\n" for edge in edges)
    project = routed([rule("text == blue")], before, "last")
    assert ("bad-rule" in [problem.code for problem in errors(project)]) == is_error
    router = Part(project, kinds(), project.root, project.root.routers[0])
    assert offered_choices(router, "text") == ("red", "green")


@pytest.mark.parametrize(
    ("annotation", "value", "refused"),
    [
        *(("str", "100", True), ("Literal['9', '10']", "9", True), ("str", "0.5", True)),
        *(("int", "100", False), ("str", "2027-01", False), ("Literal['1', '2']", "1", False)),
    ],
)
def test_a_number_is_not_put_in_order_as_a_text(annotation, value, refused):
    project = project_of(
        f"""state.k.type = "{annotation}"
        [[routers]]
        from = "START"
        kind = "rules"
        routes = [{{ key = "k", operator = ">", value = "{value}", label = "more", to = "END" }}]"""
    )
    problems = check_project(project, kinds())
    assert [(p.code, p.severity) for p in problems] == [("bad-rule", "error")] * refused

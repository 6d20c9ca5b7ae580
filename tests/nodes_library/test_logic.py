import json

import pytest

from tests.support.graphs import MESSAGES, Thread, graph_of, project_of

HIT = '[nodes.hit]\nkind = "set_state"\nvalues = [{ key = "hit", value = "yes" }]'


@pytest.mark.parametrize(
    ("annotation", "operator", "value", "yes", "no"),
    [
        ("int", ">", " 9", 10, 9),
        ("int | None", "<=", "0", None, 1),
        ("float", "==", "0.5", 0.5, 5),
        ("int", "<", 3, 2, 3),
        ("bool", "==", True, True, False),
        ("str", "==", "10", "10", "010"),
        ("str", "!=", "", "a", None),
        ("str", "contains", 'Re"fund', 'a RE"FUND', None),
        ("str", "lacks", "退款", "你好", "我要退款"),
        ("bool", "==", "False", False, True),
        ("bool", "!=", "no", True, None),
        ("list[int]", "contains", "2", [1, 2], [22]),
        ("list[str]", ">=", "2", ["a", "b"], ["a"]),
        ("Any", "==", "3", 3, 4),
        ("dict", "false", "", {}, {"a": 1}),
    ],
)
def test_rules_without_code(annotation, operator, value, yes, no):
    rule = f'key = "k", operator = "{operator}", value = {json.dumps(value, ensure_ascii=False)}'
    graph = graph_of(
        project_of(
            f"""[state]
            k = {{ type = "{annotation}" }}
            hit = {{ type = "bool" }}
            {HIT}
            [[routers]]
            from = "START"
            kind = "rules"
            routes = [{{ to = "END" }}, {{ {rule}, to = "hit" }}]"""
        )
    )
    assert graph.invoke({"k": yes}).get("hit") is True
    assert "hit" not in graph.invoke({"k": no})


@pytest.mark.parametrize("returned", ["END", '"END"'])
def test_a_python_router_may_end_either_way(returned):
    code = f"def r(s): return {returned} if s.get('hit') is False else 'hit'"
    router = f'[[routers]]\nfrom = "START"\nkind = "python"\ncode = {json.dumps(code)}'
    routes = 'routes = [{ to = "END" }, { to = "hit" }]'
    graph = graph_of(project_of(f'[state]\nhit = {{ type = "bool" }}\n{HIT}\n{router}\n{routes}'))
    assert [graph.invoke(given)["hit"] for given in ({}, {"hit": False})] == [True, False]


def test_a_loop_gets_all_its_rounds_in_every_run():
    project = project_of(
        """[state]
        log = { type = "list[str]", reducer = "add" }
        rounds = { type = "int" }
        [nodes.work]
        kind = "set_state"
        values = [{ key = "log", value = "r{rounds}" }]
        [nodes.loop]
        kind = "loop"
        limit = 2
        [[edges]]
        from = "loop"
        to = "work"
        kind = "goto"
        label = "again"
        [[edges]]
        from = "loop"
        to = "END"
        kind = "goto"
        label = "done"
        """,
        *("START", "work", "loop"),
    )
    thread = Thread(graph_of(project))
    thread.run({"rounds": 0})
    assert thread.run({})["log"] == ["r0", "r1", "r0", "r1"]


def asking(node, state):
    thread = Thread(
        graph_of(project_of(f'[state]\n{state}\n[nodes.a]\nquestion = "?"\n{node}', "START", "a"))
    )
    thread.run({})
    return thread


@pytest.mark.parametrize("answer", ["A sentence.", False, 0, "", {"a": [1]}])
def test_an_answer_keeps_its_type(answer):
    given = asking('kind = "ask"', 'answer = { type = "Any" }').answer(answer)["answer"]
    assert (given, type(given)) == (answer, type(answer))


def test_choices_have_the_type_of_their_key():
    thread = asking('kind = "ask"\nchoices = "1, 2"', 'answer = { type = "int" }')
    assert thread.questions[0].response_schema == {"type": "integer", "enum": [1, 2]}
    assert thread.answer(2) == {"answer": 2}


def test_an_answer_outside_the_choices_is_asked_again():
    thread = asking('kind = "ask"\nchoices = "red, green"\noutput = "messages"', MESSAGES)
    assert thread.questions[0].response_schema["enum"] == ["red", "green"]
    assert thread.answer("blue")["messages"] == [] and thread.questions
    assert thread.answer("red")["messages"][0].text == "red"


@pytest.mark.parametrize(
    ("answer", "approved"),
    [(True, True), (" Yes", True), ("no", False), ("false", False), ({"approved": False}, False)]
    + [(unclear, None) for unclear in ("maybe", "", [], {"approve": True})],
)
def test_only_a_clear_yes_approves(answer, approved):
    thread = asking('kind = "approval"', 'approved = { type = "bool" }')
    assert thread.answer(answer).get("approved") is approved
    assert bool(thread.questions) == (approved is None)


@pytest.mark.parametrize("edits", [False, True])
@pytest.mark.parametrize(
    ("annotation", "wrong", "given", "kept"),
    [
        ("bool", "perhaps", "no", False),
        ("int", "ten", "10", 10),
        ("str", ["a"], 5, "5"),
        ('Literal["a", "b"]', "c", "b", "b"),
        ('{"n": list[int], "m": str | None}', {"m": "x"}, {"n": ["1"]}, {"n": [1]}),
    ],
)
def test_an_answer_or_an_edit_gets_its_keys_type_or_is_asked_again(
    edits, annotation, wrong, given, kept
):
    node = 'kind = "approval"\nedit = "answer"' if edits else 'kind = "ask"'
    thread = asking(node, f"approved.type = 'bool'\nanswer.type = '{annotation}'")
    wrong, given = ({"approved": True, "value": x} if edits else x for x in (wrong, given))
    assert "answer" not in thread.answer(wrong) and thread.questions
    assert repr(thread.answer(given)["answer"]) == repr(kept)


def test_an_edit_may_clear_a_key_that_is_optional():
    thread = asking(
        'kind = "approval"\nedit = "n"', "approved.type = 'bool'\nn.type = 'int | None'"
    )
    thread.run({"n": 3})
    assert thread.answer({"approved": True, "value": None}) == {"approved": True, "n": None}


SUBGRAPH = """
[state]
a = { type = "str" }
b = { type = "str" }
log = { type = "list[str]", reducer = "add" }
[graphs.inner.state]
text = { type = "str" }
log = { type = "list[str]", reducer = "add" }
[graphs.inner.nodes.shout]
kind = "python"
code = 'ASYNC def shout(state: State): return {"log": [state.get("text", "nothing").upper()]}'
[[graphs.inner.edges]]
from = "START"
to = "shout"
"""


@pytest.mark.parametrize("streamed", [False, True])
def test_one_subgraph_serves_two_nodes_through_mapped_keys(streamed):
    nodes = "".join(
        f'[nodes.{key}]\nkind = "subgraph"\ngraph = "inner"\ntimeout = 30\n'
        f'inputs = [{{ key = "{key}", inner = "text" }}]\n'
        'outputs = [{ inner = "log", key = "log" }]\n'
        for key in "ab"
    )
    text = SUBGRAPH.replace("ASYNC ", "async " if streamed else "") + nodes
    thread = Thread(graph_of(project_of(text, "START", "a", "b")), streamed=streamed)
    assert thread.run({"a": "x", "log": ["old"]})["log"] == ["old", "X", "NOTHING"]


def test_a_node_inside_a_subgraph_is_cached():
    text = SUBGRAPH.replace("ASYNC ", "").replace(
        'state.get("text", "nothing").upper()', "uuid.uuid4().hex"
    )
    text = (
        text.replace("code = '", "cache = 60\ncode = '")
        + '[nodes.a]\nkind = "subgraph"\ngraph = "inner"'
    )
    graph = graph_of(project_of(f'code = "import uuid"\n{text}', "START", "a"))
    assert graph.invoke({}) == graph.invoke({})


def test_a_handoff_leaves_its_subgraph():
    project = project_of(
        f"""[state]
        hit = {{ type = "bool" }}
        note = {{ type = "str" }}
        {HIT}
        [nodes.team]
        kind = "subgraph"
        graph = "team"
        [graphs.team.state]
        note = {{ type = "str" }}
        [graphs.team.nodes.leave]
        kind = "handoff"
        parent = "hit"
        values = [{{ key = "note", value = "from inside" }}]
        [[graphs.team.edges]]
        from = "START"
        to = "leave"
        """,
        *("START", "team"),
    )
    assert graph_of(project).invoke({}) == {"hit": True, "note": "from inside"}


def test_a_map_over_a_pydantic_state():
    project = project_of(
        """state_class = "pydantic"
        [state]
        items = { type = "list[int]" }
        item = { type = "int" }
        out = { type = "list[int]", reducer = "add" }
        [nodes.double]
        kind = "set_state"
        values = [{ key = "out", expression = "[state.item * 2]" }]
        [[routers]]
        from = "START"
        kind = "map"
        routes = [{ kind = "send", to = "double" }]"""
    )
    assert graph_of(project).invoke({"items": [1, 2, 3]})["out"] == [2, 4, 6]


def test_an_unset_list_is_copied_as_empty_and_brackets_clear_one():
    project = project_of(
        """[state]
        old = { type = "list[str]" }
        all = { type = "list[str]", reducer = "add" }
        [nodes.a]
        kind = "set_state"
        values = [{ key = "all", value = "{old}" }, { key = "old", value = "[]" }]
        """,
        *("START", "a"),
    )
    assert graph_of(project).invoke({"all": ["x"]}) == {"old": [], "all": ["x"]}

"""Moving nodes into a subgraph changes no value. The oracle is LangGraph on the flat graph."""

import json
import operator
import random
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import RemoveMessage
from langgraph.graph import START, StateGraph, add_messages
from langgraph.types import Send

from studio.checks import check_project
from studio.model import subgraphs
from studio.model.kinds import Part, editing
from tests.support.graphs import MESSAGES, graph_of, kinds, project_of, start_router

STATE = f"""[state]
{MESSAGES}
topic = {{ type = "str" }}
last = {{ type = "str" }}
log = {{ type = "list[str]", reducer = "add" }}
total = {{ type = "int", reducer = "add" }}
text = {{ type = "str", reducer = "add" }}
"""
GIVEN = {"messages": ["one", "two"], "topic": "tides", "log": ["old"], "total": 5, "text": "a"}
ADDING = (
    '{"log": ["NAME" + state["topic"]]}',
    '{"log": [str(len(state["log"]))]}',
    '{"total": 2}',
    '{"text": "NAME"}',
    '{"messages": [("ai", "NAME " + str(len(state["messages"])))]}',
    '{"log": [str(len(state["messages"]) + state["total"])]}',
    "{}",
)
REMOVING = '{"messages": [RemoveMessage(id=m.id) for m in state["messages"][:1]]}'
REPLACING = ('{"last": state["topic"] + state["text"]}', '{"topic": "NAME"}', REMOVING)


class State(TypedDict, total=False):
    messages: Annotated[list, add_messages]
    topic: str
    last: str
    log: Annotated[list, operator.add]
    total: Annotated[int, operator.add]
    text: Annotated[str, operator.add]


def drawn(results, edges, more=""):
    text = STATE
    for name, result in results.items():
        code = f"def {name}(state):\n    return {result}"
        if "RemoveMessage" in result:
            code = f"from langchain_core.messages import RemoveMessage\n{code}"
        text += f"[nodes.{name}]\nkind = 'python'\ncode = {json.dumps(code)}\n"
    text += "".join(f"[[edges]]\nfrom = {a!r}\nto = {b!r}\n" for a, b in edges)
    project = project_of(text + more)
    project.root.positions = dict.fromkeys(results, (0, 0))
    return project


def flat(results, edges):
    builder = StateGraph(State)
    for name, result in results.items():
        builder.add_node(name, eval(f"lambda state: {result}", {"RemoveMessage": RemoveMessage}))
    for source, target in edges:
        builder.add_edge(START if source == "START" else source, target)
    return builder


def outcome(graph, order=list, given=GIVEN):
    values = graph.invoke(given)
    values["messages"] = [message.content for message in values["messages"]]
    return values | {key: order(values[key]) for key in ("messages", "log", "text")}


def nest(project, graph, names):
    node = subgraphs.extract(project, kinds(), graph, names, "subgraph", "inner")
    return project.graphs[node.subgraph]


@pytest.mark.parametrize("seed", range(25))
def test_a_stretch_of_a_chain_at_any_depth(seed):
    rng, names = random.Random(seed), list("abcde")
    results = {name: rng.choice(ADDING + REPLACING).replace("NAME", name) for name in names}
    edges = list(zip(["START", *names], names, strict=False))
    project = drawn(results, edges)
    graph = project.root
    for _ in range(rng.randint(1, 2)):
        start = rng.randrange(len(names))
        names = names[start : rng.randint(start + 1, len(names))]
        graph = nest(project, graph, names)
    assert set(graph.state) == {
        k for k in State.__annotations__ if any(f'"{k}"' in results[n] for n in names)
    }
    assert outcome(graph_of(project)) == outcome(flat(results, edges).compile())
    assert check_project(project, kinds()) == []


@pytest.mark.parametrize("seed", range(25))
def test_branches_that_run_side_by_side(seed):
    rng = random.Random(seed)
    results = {name: rng.choice(ADDING).replace("NAME", name) for name in "bcd"}
    results["a"] = rng.choice(REPLACING).replace("NAME", "a")
    edges = [("START", name) for name in "abc"] + [(list("abc"), "d")]
    project = drawn(results, [*edges[:3], *((name, "d") for name in "abc")])
    for name in rng.sample("abc", rng.randint(1, 3)):
        nest(project, project.root, [name])
    # LangGraph orders the updates of one step by the nodes' names.
    assert outcome(graph_of(project), sorted) == outcome(flat(results, edges).compile(), sorted)
    assert check_project(project, kinds()) == []


MAP = (
    "[[routers]]\nfrom = 'START'\nkind = 'map'\nlist = 'log'\nitem = 'topic'\n"
    "routes = [{ to = 'a', kind = 'send' }]\n"
)


@pytest.mark.parametrize("result", [*ADDING, REMOVING])
def test_a_subgraph_for_each_item(result):
    project, builder = (
        drawn({"z": "{}", "a": result}, [("START", "z")], MAP.replace("START", "z")),
        flat({"a": result}, []),
    )
    nest(project, project.root, ["a"])
    builder.add_conditional_edges(START, lambda s: [Send("a", {**s, "topic": x}) for x in s["log"]])
    given = {**GIVEN, "log": ["x"] if result == REMOVING else ["x", "y"]}
    assert outcome(graph_of(project), given=given) == outcome(builder.compile(), given=given)


@pytest.mark.parametrize(
    ("kind", "field", "declared"),
    [
        ("chat", "output", ("list[str]", "add")),
        ("http", "output", ("list[str]", "add")),
        ("ask", "output", ("str", "")),
    ],
)
def test_a_new_key_collects_the_replies_of_a_map(kind, field, declared):
    project = project_of(STATE)
    node = editing.add_node_of_kind(project, kinds(), project.root, kind)
    start_router(project, kinds(), project.root, "START", "map", node.name)
    part = Part(project, kinds(), project.root, node)
    key = editing.add_key_for(project, project.root, "notes", part.by_key[field], part)
    assert (key.type, key.reducer) == declared


@pytest.mark.parametrize("rows", [None, [{"key": "log", "inner": "log"}]])
def test_subgraphs_before_a_loop_and_in_it(rows):
    project = drawn({name: f'{{"log": ["{name}"]}}' for name in "ab"}, [("START", "a"), ("a", "b")])
    graph = project.root
    loop = editing.add_node_of_kind(project, kinds(), graph, "loop").name
    for source, target in (("b", loop), (loop, "b"), (loop, "END")):
        editing.connect_nodes(project, kinds(), graph, source, target)
    for name in "ab":
        node = subgraphs.extract(project, kinds(), graph, [name], "subgraph", "inner")
        Part(project, kinds(), graph, node).configure(inputs=rows, outputs=rows)
    assert graph_of(project).invoke({"log": ["old"]})["log"] == ["old", "a", "b", "b", "b"]

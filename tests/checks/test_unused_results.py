"""Results that a drawn graph would fetch and lose, and the fixes that keep them."""

import pytest

from studio.checks import check_project
from studio.model.kinds import editing
from studio.model.kinds.key_roles import own_keys
from studio.model.kinds.key_upkeep import keep_keys
from studio.model.kinds.part import Parts
from tests.support.graphs import graph_of, kinds, project_of, start_router

MODEL = "[models.m]\nkind = 'scripted'\nreplies = [{ text = '{input}' }]\n"
STATE = """[state]
items = { type = "list[str]" }
item = { type = "str" }
found = { type = "list[dict]" }
out = { type = "str" }
"""
CHAT = "[nodes.say]\nkind = 'chat'\nmodel = 'm'\nprompt = 'Say'\noutput = 'out'\n"
SEARCH = "[nodes.find]\nkind = 'retrieve'\nfolder = '.'\nquery = '{item}'\noutput = 'found'\n"
MAP = """[[routers]]
from = "START"
kind = "map"
list = "items"
item = "item"
routes = [{ kind = "send", to = "say" }]
"""
RULE = """
edges = [{ from = "START", to = "sort" }]
[state]
out = { type = "Literal['a', 'b']" }
[nodes.sort]
kind = "set_state"
values = [{ key = "out", value = "a" }]
[[routers]]
from = "sort"
kind = "rules"
routes = [{ label = "x", key = "out", to = "END" }, { label = "y", to = "END" }]
"""


def flagged(project, code):
    return [problem for problem in check_project(project, kinds()) if problem.code == code]


def fix(project, code):
    (problem,) = flagged(project, code)
    problem.fix.apply(project)
    assert not flagged(project, code)


def test_a_search_that_the_next_model_is_not_sent_is_flagged_and_mended():
    project = project_of(STATE + MODEL + SEARCH + CHAT, "START", "find", "say", "END")
    fix(project, "unread-key")
    assert project.root.node("say").settings["system"] == "{found}"


@pytest.mark.parametrize(
    ("state", "path"),
    [
        (STATE, ("say", "find")),
        (STATE.replace('dict]"', 'dict]", output = true'), ("find", "say")),
    ],
)
def test_a_search_may_be_the_result(state, path):
    project = project_of(state + MODEL + SEARCH + CHAT, "START", *path, "END")
    assert not flagged(project, "unread-key")


def test_a_map_is_mended_until_each_item_has_its_reply():
    project = project_of(STATE + MODEL + CHAT + MAP, "say", "END")
    fix(project, "unread-key")
    fix(project, "parallel-write")
    assert graph_of(project).invoke({"items": ["a", "b"]})["out"] == ["Say\n\na", "Say\n\nb"]


@pytest.mark.parametrize(("kind", "key"), [("chain", "result"), ("http", "response")])
def test_a_map_makes_a_list_of_a_new_nodes_starter_key(kind, key):
    project = project_of(STATE)
    project.guards.append(lambda changes: keep_keys(project, kinds(), changes))
    node = editing.add_node_of_kind(project, kinds(), project.root, kind)
    start_router(project, kinds(), project.root, "START", "map", node.name)
    assert (project.root.state[key].type, project.root.state[key].reducer) == ("list[str]", "add")


def test_a_rule_whose_choice_was_never_made_is_flagged_unless_the_key_can_be_empty():
    (problem,) = flagged(project_of(RULE), "bad-rule")
    assert "has no value" in problem.message
    assert not flagged(project_of(RULE.replace("'b']", "'b'] | None")), "bad-rule")


@pytest.mark.parametrize(
    ("prompt", "path", "count"),
    [("Say", ("ask", "say"), 1), ("{approved}", ("ask", "say"), 0), ("Say", ("say", "ask"), 0)],
)
def test_a_node_that_runs_whatever_a_person_decides_is_flagged(prompt, path, count):
    ask = "approved = { type = 'bool' }\n[nodes.ask]\nkind = 'approval'\nquestion = 'Go?'\n"
    project = project_of(STATE + ask + MODEL + CHAT.replace("Say", prompt), "START", *path, "END")
    assert len(flagged(project, "unread-key")) == count


def test_the_steps_of_an_item_are_made_a_subgraph():
    state = STATE.replace('out = { type = "str"', 'out = { type = "list[str]", reducer = "add"')
    first = "[nodes.first]\nkind = 'set_state'\n"
    text = state + MODEL + first + CHAT.replace("Say", "{item}") + MAP.replace("say", "first")
    project = project_of(text, "first", "say", "END")
    project.root.positions.update(first=(0, 0), say=(0, 130))
    fix(project, "lost-item")
    assert graph_of(project).invoke({"items": ["a", "b"]})["out"] == ["a", "b"]
    assert own_keys(Parts(project, kinds()), project.root) == {"item", "found", "out"}

"""The rows and places of an agent's cards, and what a run adds to them."""

import random

import pytest

from studio.debugger.threads.versions import Version
from studio.documents.layout import place_missing
from studio.documents.revealed import reveal_insides
from studio.model.agents import agent_of, draw_agent
from studio.model.cards import is_crowded, rows_of
from studio.model.places import card_at, cards_of, locate, places_of
from studio.model.project import Project
from studio.protocol.graphs import AgentInfo, AgentPart, GraphInfo, NodeInfo
from tests.source.test_agents import HEAD, SUPPORT, loaded
from tests.support.written import open_text

PARTLY_KNOWN = """
tools = [lookup] + eval("[plain]")
agent = create_deep_agent(model, tools, system_prompt="Plan.")
"""
TASKS = """
@task
def polish(text): return writer.invoke(text)
@task
def outline(topic): return polish(topic).result()
@entrypoint()
def flow(topic): return outline(topic).result(), polish(topic).result()
"""


def test_every_part_has_one_row_on_a_card_of_bounded_size():
    dice = random.Random(17)
    for _ in range(200):
        inner = [f"s{n}" for n in range(dice.choice([0, 1, 7]))]
        tools, middleware = (
            [
                AgentPart(f"p{n}", is_added=dice.random() < 0.6, asks=dice.random() < 0.1)
                for n in range(dice.choice([1, 3, 9, 10, 60]))
            ]
            for _ in range(2)
        )
        dice.choice(tools).calls = tuple(inner)
        subagents = list(map(AgentPart, inner))
        agent = AgentInfo(
            "create_agent", "", "m", dice.choice(["", "Hi"]), middleware, tools, subagents
        )
        project = Project()
        draw_agent(project, project.root, agent, None, "")
        place_missing(project)
        assert not is_crowded(project.root)
        for card, parts in (("model", middleware), ("tools", tools)):
            rows = rows_of(project.root.node(card))
            assert len(rows) <= 9
            assert sorted(x.name for row in rows for x in row) == sorted(x.name for x in parts)
        # Middleware wraps in the order of its list, so that is the order of its rows.
        assert [x for row in rows_of(project.root.node("model")) for x in row] == middleware


def test_a_run_s_nodes_are_found_in_the_picture_and_back(tmp_path):
    project = open_text(tmp_path, HEAD + SUPPORT, "agent").project
    hook = locate(project, ("tools", "Audit.before_model"), ("writer", "Audit.before_model"))
    assert card_at(project, hook) == ("writer", "model")
    assert locate(project, ("tools", "model"), ("stranger", "model")) == ("tools", "model")
    assert ("writer", "model") in cards_of(project, ("tools", "model"))

    project = open_text(tmp_path, HEAD + TASKS, "flow").project
    places = places_of(project, ("polish", "model"))
    assert sorted(places) == [("flow", "outline", "polish", "model"), ("flow", "polish", "model")]
    assert {locate(project, place, place) for place in places} == {("polish", "model")}


@pytest.mark.parametrize("is_reopened", [False, True])
def test_what_a_run_told_stays_until_that_code_changes(tmp_path, is_reopened):
    document = open_text(tmp_path, HEAD + PARTLY_KNOWN, "agent")
    file, info = document.target.file, loaded(document)
    version = Version("", file.read_text(), info, {})
    document.reveal(info)

    def after(old, new):
        file.write_text(file.read_text().replace(old, new))
        shown = document
        if is_reopened:
            shown = open_text(tmp_path, file.read_text().partition("\n")[2], "agent")
            shown.recall(version)
        else:
            shown.reload()
        assert not shown.modified and not is_crowded(shown.project.root)
        agent = agent_of(shown.project.root)
        return agent, {tool.name for tool in agent.tools}, shown.project.root

    agent, tools, graph = after("tools = [", "# Moved down.\ntools = [")
    assert {"plain", "read_file"} <= tools and not agent.unknown and graph.has("general-purpose")
    agent, tools, _ = after("Plan.", "Think.")
    assert agent.prompt == "Think." and "plain" in tools
    agent, tools, _ = after("[lookup] +", "[give_back] +")
    assert {"refund", "read_file"} <= tools and not {"lookup", "plain"} & tools
    assert agent.unknown == ("tools",)


def test_a_server_s_nodes_of_middleware_become_rows():
    def cards(*names):
        project, nodes = Project(), [NodeInfo(name, "", 0, False, None) for name in names]
        reveal_insides(project, project.root, GraphInfo("", nodes, [], [], {}, [], None), True)
        return {x.name: [row[0].name for row in rows_of(x)] for x in project.root.nodes}

    hooks = "PIIMiddleware[email].before_model", "PIIMiddleware[email].after_model"
    assert cards("model", "tools", *hooks) == {"model": ["PIIMiddleware"], "tools": []}
    assert set(cards("model", "review", *hooks)) == {"model", "review", *hooks}

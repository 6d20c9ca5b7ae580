"""The playground changes what other code uses only when told to."""

import pytest

from studio.core.errors import StudioError
from studio.evals import prompts
from studio.evals.playground.sharing import Sharing
from studio.model.agents import agent_of
from tests.support.cli import sgstudio
from tests.support.model_server import ModelServer
from tests.support.written import open_text

TEAM = """
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph

SYSTEM = "Be brief."
first = create_agent(ChatOpenAI(model="gpt-4o", base_url=URL, api_key="k"), system_prompt=SYSTEM)
second = create_agent(ChatOpenAI(model="gpt-4o", base_url=URL, api_key="k"), system_prompt=SYSTEM)
builder = StateGraph(MessagesState)
builder.add_node("first", first)
builder.add_node("second", second)
builder.add_edge(START, "first")
builder.add_edge("first", "second")
graph = builder.compile()
"""
NODES = """
from langgraph.graph import START, MessagesState, StateGraph

BOTH = "Be brief."
OWN = "Be kind."

def one(state):
    return {"messages": [model.invoke([BOTH, OWN])]}

def two(state):
    return {"messages": [model.invoke(BOTH)]}

builder = StateGraph(MessagesState)
builder.add_node("one", one)
builder.add_node("two", two)
builder.add_edge(START, "one")
graph = builder.compile()
"""


def test_a_shared_prompt_changes_for_those_that_the_user_names(tmp_path):
    file = tmp_path / "agent.py"
    with ModelServer("One.", "Two.") as server:
        file.write_text(source := TEAM.replace("URL", repr(server.url)))
        sgstudio("run", f"{file}:graph", "--input", {"messages": ["Hello"]})

    def applied(*words):
        file.write_text(source)
        result = sgstudio("playground", f"{file}:graph", "--apply", *words)
        project = open_text(tmp_path, file.read_text(), "graph").project
        agents = (agent_of(project.graph_at((name,))) for name in ("first", "second"))
        return result, [(agent.model, agent.prompt) for agent in agents]

    old, new = ("gpt-4o", "Be brief."), ("gpt-4o", "Be {kind}.")
    change = "--prompt", "agent.py:SYSTEM=Be {kind}."
    refused, agents = applied(*change)
    assert refused.status == 2 and "first = create_agent" in refused.err and agents == [old, old]
    assert "--shared all or --shared own" in refused.err
    assert applied(*change, "--shared", "own")[1] == [old, new]
    assert applied(*change, "--shared", "all")[1] == [new, new]
    assert applied("--model", "o3")[1] == [old, ("o3", "Be brief.")]


def test_two_nodes_share_a_prompt_too(tmp_path):
    document = open_text(tmp_path, NODES, "graph")
    slots = {name.partition(":")[2]: x for name, x in prompts.slots_of(document).items()}
    sharing = Sharing(document, ("one",))
    assert not sharing.others([slots["OWN"]])
    (other,) = sharing.others([slots["BOTH"]])
    assert "invoke(BOTH)" in next(other.statements()).text
    assert not sharing.can_change_own({slots["BOTH"]: "Be long."})
    with pytest.raises(StudioError, match="for this call alone"):
        sharing.change_own({slots["BOTH"]: "Be long."})

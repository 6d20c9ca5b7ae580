"""Agents are read from their code, and the loaded object is the judge."""

import pytest

from studio.documents.pictures import as_json
from studio.engine.compat import agents
from studio.engine.describe import describe
from studio.model.agents import agent_of
from tests.support.written import arrows, load, open_text

HEAD = """
import os
from deepagents import create_deep_agent
from langchain.agents import create_agent
from langchain.agents.middleware import (AgentMiddleware,
    HumanInTheLoopMiddleware, ModelCallLimitMiddleware, TodoListMiddleware, dynamic_prompt)
from langchain_core.tools import BaseTool, StructuredTool, tool
from langchain_openai import ChatOpenAI
from langgraph.func import entrypoint, task
from langgraph.prebuilt import create_react_agent

model = ChatOpenAI(model="small", base_url="http://127.0.0.1:1/v1", api_key="none")

@tool
def lookup(order: str): "Look up."

@tool("refund")
def give_back(order: str): "Refund."

def plain(text: str): "Plain."

class Mail(BaseTool):
    name: str = "send_email"
    description: str = "Mail."
    def _run(self): ...

@dynamic_prompt
def add_customer(request): return "Hello."

class Audit(AgentMiddleware):
    def before_model(self, state, runtime): ...

writer = create_agent(model, [plain], name="writer")

@tool
def ask_writer(topic: str):
    "Ask."
    return writer.invoke({"messages": [topic]})
"""
SUPPORT = """
TOOLS = [lookup, give_back, Mail(), StructuredTool.from_function(plain, name="other")]
agent = create_agent(
    model,
    tools=[*TOOLS, ask_writer],
    system_prompt="You handle refunds.",
    middleware=[
        ModelCallLimitMiddleware(run_limit=20), add_customer, Audit(), TodoListMiddleware(),
        HumanInTheLoopMiddleware(interrupt_on={"refund": True, "lookup": False}),
    ],
).with_config(tags=["a"])
"""
DEEP = """
searcher = {"name": "searcher", "description": "Finds.", "system_prompt": "Find."}
agent = create_deep_agent(
    model,
    [lookup],
    system_prompt="Plan.",
    middleware=[add_customer],
    subagents=[searcher, {"name": "editor", "description": "Edits.", "runnable": writer}],
    interrupt_on={"lookup": True},
)
"""
REACT = """
def trim(state): return {}
agent = create_react_agent(model, [lookup, plain], prompt="Be brief.", pre_model_hook=trim)
"""


def loaded(document):
    with agents.installed:
        return describe(load(document))


def names(parts):
    return [(part.name, part.asks) for part in parts if not part.is_added]


@pytest.mark.filterwarnings("ignore:create_react_agent")
@pytest.mark.parametrize("program", [SUPPORT, DEEP, REACT])
def test_the_code_tells_what_the_loaded_agent_holds(tmp_path, program):
    document = open_text(tmp_path, HEAD + program, "agent")
    read, info = agent_of(document.project.root), loaded(document)
    real = info.agent
    assert not read.unknown and not [x for x in document.problems() if x.severity == "error"]
    assert (read.maker, read.model, read.prompt) == (real.maker, real.model, real.prompt)
    for field in ("tools", "middleware", "subagents"):
        assert names(getattr(read, field)) == names(getattr(real, field)), field
    assert set(as_json(document.project.root)["nodes"]) <= {node.name for node in info.nodes}

    before = arrows(document.project.root)
    document.reveal(info)
    assert before <= arrows(document.project.root)
    assert "not-in-run" not in [problem.code for problem in document.problems()]


def test_a_file_opens_at_the_agent_that_uses_the_others(tmp_path):
    project = open_text(tmp_path, HEAD + SUPPORT).project
    assert as_json(project.root)["agent"] == {
        "model": "small",
        "prompt": "You handle refunds.",
        "tools": ["lookup", "refund", "send_email", "other", "ask_writer"],
        "middleware": [
            *("ModelCallLimitMiddleware", "add_customer", "Audit"),
            *("TodoListMiddleware", "HumanInTheLoopMiddleware"),
        ],
        "subagents": ["writer"],
        "unknown": [],
    }
    assert arrows(project.root) == {
        *("START > model", "model ? tools", "tools > model", "model ? END", "tools ~ writer")
    }
    assert names(agent_of(project.graph_at(["writer"])).tools) == [("plain", False)]


def test_a_run_fills_in_what_the_code_cannot_tell(tmp_path):
    program = """
tools = [lookup] + [x for x in [give_back] if os.getpid()] + list(map(tool, [plain]))
agent = create_deep_agent(model, tools, system_prompt="It is {}.".format(os.name))
"""
    document = open_text(tmp_path, HEAD + program, "agent")
    read = as_json(document.project.root)["agent"]
    assert (read["tools"], read["prompt"]) == (["lookup"], None)
    assert read["unknown"] == ["prompt", "tools"]

    document.reveal(loaded(document))
    real = as_json(document.project.root)["agent"]
    assert (real["tools"], real["unknown"]) == (["lookup", "refund", "plain"], [])
    assert real["prompt"].startswith("It is") and "{" not in real["prompt"]
    inner = agent_of(document.project.graph_at(["general-purpose"]))
    assert "read_file" in [tool.name for tool in inner.tools if tool.is_added]
    assert not document.modified


def test_an_agent_opens_as_a_node_and_inside_one(tmp_path):
    program = """
def draft(state): return writer.invoke(state)
b = StateGraph(MessagesState).add_node("direct", writer).add_node(draft)
graph = b.add_edge(START, "direct").add_edge("direct", "draft").compile()
"""
    document = open_text(tmp_path, HEAD + program)
    for node in ("direct", "draft"):
        assert agent_of(document.project.graph_at([node])).name == "writer"


def test_an_entrypoint_shows_its_tasks(tmp_path):
    program = """
@task
def outline(topic): return polish(topic).result()
@task(name="shine")
def polish(text): return writer.invoke(text)
@task
def unused(text): ...
@entrypoint()
def flow(topic): return [outline(x).result() for x in topic]
"""
    project = open_text(tmp_path, HEAD + program, "flow").project
    assert arrows(project.root) == {
        *("START > flow", "flow > END", "flow ~ outline", "outline ~ shine")
    }
    assert agent_of(project.graph_at(["shine"])).name == "writer"


def test_a_supervisor_and_a_swarm_show_their_agents(tmp_path):
    program = """
from langgraph_supervisor import create_supervisor
from langgraph_swarm import create_handoff_tool, create_swarm
ann = create_agent(model, [create_handoff_tool(agent_name="Bo B")], name="ann")
bo = create_agent(model, [lookup], name="Bo B")
team = create_supervisor([ann, bo], model=model, prompt="Lead.")
led = team.compile()
swarm = create_swarm([ann, bo], default_active_agent="ann").compile()
"""
    led = open_text(tmp_path, HEAD + program, "led").project
    assert arrows(led.root) == {
        *("START > supervisor", "supervisor ~ END", "supervisor ~ ann", "supervisor ~ Bo B"),
        *("ann > supervisor", "Bo B > supervisor"),
    }
    tools = agent_of(led.graph_at(["supervisor"])).tools
    assert [tool.name for tool in tools] == ["transfer_to_ann", "transfer_to_bo_b"]
    swarm = open_text(tmp_path, HEAD + program, "swarm").project
    assert arrows(swarm.root) == {"START ? ann", "START ? Bo B", "ann ~ Bo B"}
    assert names(agent_of(swarm.graph_at(["ann"])).tools) == [("transfer_to_bo_b", False)]

"""The picture inside a drawn agent, beside the agent that its code really makes."""

import shutil
from pathlib import Path

from studio.documents.opening import open_document
from studio.engine.compat import agents
from studio.engine.describe import describe
from studio.model import edits
from studio.model.agents import agent_of
from studio.target import find_target
from tests.support.graphs import MESSAGES, graph_of, kinds

RESEARCH = Path(__file__).parents[2] / "projects" / "research-agent"
EVERYTHING = f'''format = 1
code = """
from langchain.agents import create_agent
from langchain_core.language_models import FakeListChatModel

expert = create_agent(FakeListChatModel(responses=["Yes."]))
"""
[state]
{MESSAGES}
[models.main]
kind = "openai"
model = "small"
base_url = "http://127.0.0.1:9/v1"
[tools.clock]
kind = "time"
approval = true
[tools.sums]
kind = "calculator"
[tools.ask-around]
kind = "agent"
model = "main"
fallback = "main"
tools = ["sums"]
[tools.consult]
kind = "python"
code = """
def consult() -> str:
    "Consult."
    return str(expert.invoke({{"messages": []}}))
"""
[nodes.desk]
kind = "agent"
model = "main"
tools = ["clock", "sums", "ask-around", "consult"]
middleware = [
    {{ kind = "pii" }}, {{ kind = "pattern", pattern = "x+" }}, {{ kind = "summarise" }},
    {{ kind = "clear_results" }}, {{ kind = "model_limit" }}, {{ kind = "tool_limit" }},
    {{ kind = "tool_limit", tool = "sums" }}, {{ kind = "model_retry" }}, {{ kind = "tool_retry" }},
    {{ kind = "fallback", fallback = "main" }}, {{ kind = "fallback", fallback = "main" }},
    {{ kind = "todos" }}, {{ kind = "select_tools" }}, {{ kind = "approval", tools = ["sums"] }},
    {{ kind = "python", python = "LLMToolEmulator(model=FakeListChatModel(responses=[]))" }},
]
[[edges]]
from = "START"
to = "desk"
'''


def test_the_form_tells_what_the_loaded_agent_holds(tmp_path):
    (tmp_path / "graph.toml").write_text(EVERYTHING)
    document = open_document(find_target(str(tmp_path)), kinds())
    project = document.project
    with agents.installed:
        info = describe(graph_of(project))
    for path in (("desk",), ("desk", "ask-around")):
        drawn, real = agent_of(project.graph_at(path)), info.graph_at(path).agent
        assert [x.node or x.name for x in drawn.middleware] == [x.node for x in real.middleware]
        assert [x.name for x in drawn.tools] == [x.name for x in real.tools]
    asking = [tool.name for tool in agent_of(project.graph_at(("desk",))).tools if tool.asks]
    assert asking == ["clock", "sums"] and not project.graph_at(("desk", "expert"))
    document.reveal(info)
    assert project.graph_at(("desk", "expert")) and project.graph_at(("desk", "ask-around"))
    assert not document.modified


def test_the_picture_follows_edits_and_undo(tmp_path):
    document = open_document(find_target(str(shutil.copytree(RESEARCH, tmp_path / "a"))), kinds())
    project, root = document.project, document.project.root
    edits.configure(project, root, project.resources("tools")["writer"], {"tools": ["lead-on"]})
    assert [x.name for x in agent_of(project.graph_at(("lead", "writer"))).tools] == ["lead-on"]
    edits.configure(project, root, root.node("lead"), {"tools": [], "system": "Rest."})
    inside = project.graph_at(("lead",))
    assert [node.name for node in inside.nodes] == ["model"] and agent_of(inside).prompt == "Rest."
    project.undo()
    project.undo()
    assert {"librarian", "analyst", "writer"} < inside.positions.keys()
    assert not project.graph_at(("lead", "writer")).has("tools") and not document.modified

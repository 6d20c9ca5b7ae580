"""A replay does not run a tool, so it names one that had edited what it was given."""

import pytest

from tests.support.cli import sgstudio

AGENT = """
from typing import Annotated
from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import wrap_model_call
from langchain.tools import InjectedState, ToolRuntime, tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

class Model(BaseChatModel):
    _llm_type = "stand-in"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *rest, **options):
        calls = [{"name": "look", "args": {}, "id": "c"}] * (messages[-1].type == "human")
        return ChatResult(generations=[ChatGeneration(message=AIMessage("Ok", tool_calls=calls))])

class State(AgentState):
    notes: dict

@tool
def look(PARAMETER) -> str:
    "Look."
    EDIT
    return "Found"

KEPT = 9

@wrap_model_call
def cut(request, handler):
    return handler(request.override(messages=request.messages[-KEPT:]))

graph = create_agent(Model(), [look], state_schema=State, middleware=[cut])
"""
RUNTIME, FIELD = "runtime: ToolRuntime", 'old: Annotated[list, InjectedState("messages")]'


def recorded(tmp_path, parameter, edit):
    file = tmp_path / "agent.py"
    file.write_text(AGENT.replace("PARAMETER", parameter).replace("EDIT", edit))
    given = {"messages": ["Hello"], "notes": {"seen": []}}
    assert sgstudio("run", file, "--thread", "t", "--record", "--input", given).status == 0
    return file


@pytest.mark.parametrize(
    ("parameter", "edit", "place"),
    [
        (RUNTIME, 'runtime.state["messages"][0].content = "Bye"', "state.messages"),
        (RUNTIME, 'runtime.state["notes"]["seen"].append(1)', "state.notes"),
        (FIELD, 'old[0].response_metadata["seen"] = 1', "old"),
    ],
)
def test_a_replay_that_differs_names_the_tool_and_its_edit(tmp_path, parameter, edit, place):
    replay = sgstudio("replay", recorded(tmp_path, parameter, edit), "--thread", "t")
    assert replay.status == 1
    assert f"in place to {place} while the tool look ran" in replay.out + replay.err


def test_a_tool_that_only_reads_the_state_is_not_blamed(tmp_path):
    file = recorded(tmp_path, RUNTIME, "len(str(runtime.state))")
    assert sgstudio("replay", file, "--thread", "t").status == 0
    file.write_text(file.read_text().replace("KEPT = 9", "KEPT = 2"))
    replay = sgstudio("replay", file, "--thread", "t", "--json")
    assert replay.json["divergence"]["message"].startswith("“model” made a call")

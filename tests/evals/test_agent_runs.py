"""What counts as a step and as an error in an agent's run."""

import pytest

from studio.protocol.approvals import refusals_in
from tests.support.cli import sgstudio

AGENT = """
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ModelCallLimitMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.graph import START, MessagesState, StateGraph

class Model(BaseChatModel):
    _llm_type = "fixed"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *rest, **options):
        names = messages[0].text.split() if len(messages) == 1 else []
        calls = [{"name": name, "args": {}, "id": name} for name in names]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("Ok.", tool_calls=calls))])

def pay():
    "Pay."

def send():
    "Send."

asking = [
    HumanInTheLoopMiddleware({"pay": True}),
    type("Each", (HumanInTheLoopMiddleware,), {})({"send": True}, interrupt_mode="per_call"),
]
agent = create_agent(Model(), [pay, send], middleware=asking)
limited = create_agent(Model(), [pay], middleware=[ModelCallLimitMiddleware(run_limit=5)])

builder = StateGraph(MessagesState)
builder.add_node("desk", lambda state: agent.invoke(state))
builder.add_edge(START, "desk")
graph = builder.compile()
"""


def test_a_refusal_is_no_error_and_an_error_is_told_once(tmp_path):
    (file := tmp_path / "agent.py").write_text(AGENT)
    target = f"{file}:graph"
    sgstudio("run", target, "--thread", "t", "--input", {"messages": ["pay send lost"]})
    refuse = "resume", target, "--thread", "t", "--answer", '"reject"', "--json"
    first, last = sgstudio(*refuse).json, sgstudio(*refuse, "--break-on-error").json
    assert [each["tool"] for each in first["handled_errors"]] == ["lost"]
    assert last["status"] == "done" and "handled_errors" not in last


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        ({"decisions": [{"type": "reject"}, {"type": "approve"}, {"type": "reject"}]}, 2),
        ({"approved": False, "comment": "Too much."}, 1),
        ({"approved": True, "comment": "no"}, 0),
        (" No", 1),
        (["no"], 0),
    ],
)
def test_refusals_are_counted_in_every_form(answer, count):
    assert refusals_in(answer) == count


def test_the_terminal_folds_middleware_that_only_counts(tmp_path):
    (file := tmp_path / "agent.py").write_text(AGENT)
    steps = sgstudio("run", f"{file}:limited", "--input", {"messages": ["pay"]}).out
    assert "✓ tools (pay)" in steps and "Middleware" not in steps


def test_a_path_has_only_the_middleware_that_it_names(tmp_path):
    (file := tmp_path / "agent.py").write_text(AGENT)
    before = "ModelCallLimitMiddleware.before_model"
    paths = [["model", "tools", "model"], [before, "model", "tools", before, "model"], [before]]
    (cases := tmp_path / "cases.csv").write_text(
        "input,path\n" + "".join(f"pay,{' > '.join(path)}\n" for path in paths)
    )
    assert "2 of 3" in sgstudio("test", f"{file}:limited", cases, "--allow-effects", "all").out

"""A try makes the chosen call and no other, whatever ran beside it."""

import pytest

from tests.support.cli import sgstudio

PROGRAM = '''
from pathlib import Path

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Send

PROMPT = "Be brief."

class Model(BaseChatModel):
    turns: list = []

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        turn = sum(each.type == "ai" for each in messages)
        calls = self.turns[turn] if turn < len(self.turns) else []
        calls = [{"name": n, "args": {"what": w}, "id": n + w} for n, w in calls]
        said = "" if calls else " ".join(each.content for each in messages)
        return ChatResult(generations=[ChatGeneration(message=AIMessage(said, tool_calls=calls))])

@tool
def pay(what: str) -> str:
    """Pay."""
    with Path(__file__).with_name("paid").open("a") as paid:
        paid.write(what)
    return "paid"

clerk = create_agent(Model(), system_prompt=PROMPT, name="clerk")

@tool
def ask(what: str) -> str:
    """Ask the clerk."""
    return clerk.invoke({"messages": [what]})["messages"][-1].content

manager = create_agent(Model(turns=[[("pay", "x")], [("ask", "second")]]), [pay, ask])
boss = Model(turns=[[("pay", "x"), ("ask", "first"), ("ask", "second")]])
agent = create_agent(boss, [pay, ask])
by_hand = (
    StateGraph(MessagesState)
    .add_node("think", lambda state: {"messages": boss.invoke(state["messages"])})
    .add_node("tools", ToolNode([pay, ask]))
    .add_edge(START, "think")
    .add_edge("think", "tools")
    .compile()
)

def say(state):
    return {"messages": Model().invoke([("system", PROMPT), ("user", state["what"])])}

def pays_first(state):
    return {"messages": Model().invoke([("system", PROMPT), pay.invoke("x"), "second"])}

sending = (
    StateGraph(MessagesState)
    .add_node(say)
    .add_conditional_edges(START, lambda _: [Send("say", {"what": w}) for w in ("first", "second")])
    .compile()
)
paying = StateGraph(MessagesState).add_node(pays_first).add_edge(START, "pays_first").compile()

@tool
def escalate(what: str) -> str:
    """Ask the manager."""
    return manager.invoke({"messages": [what]})["messages"][-1].content

nested = create_agent(Model(turns=[[("escalate", "it")]]), [escalate])

@tool
def bill(what: str) -> str:
    """Pay the clerk, and ask."""
    pay.func(what)
    return ask.func(what)

billing = create_agent(Model(turns=[[("bill", "second")]]), [bill])
'''


def spans(found):
    for span in found:
        yield span
        yield from spans(span["children"])


def tried(folder, entry, *options, allowed=()):
    """Try the call that was about "second" with another prompt, and tell whether that paid."""
    (folder / "desk.py").write_text(PROGRAM)
    target = f"{folder / 'desk.py'}:{entry}"
    assert sgstudio("run", target, "--input", {"messages": ["Well?"]}, *options).status == 0
    (folder / "paid").unlink(missing_ok=True)
    number = next(
        call["call"]
        for call in spans(sgstudio("trace", target, "--json").json["runs"])
        if call["kind"] == "model"
        and (call["input"][0]["content"], call["input"][-1]["content"]) == ("Be brief.", "second")
    )
    change = ["--call", number, "--prompt", "desk.py:PROMPT=Be kind."]
    result = sgstudio("playground", target, *change, *(f"--allow-effects={x}" for x in allowed))
    return result, (folder / "paid").exists()


@pytest.mark.parametrize("entry", ["agent", "by_hand", "sending"])
def test_one_of_several_parallel_calls_is_tried_alone(tmp_path, entry):
    result, has_paid = tried(tmp_path, entry, allowed=["ask"])
    assert "ai: Be kind. second" in result.out and not has_paid


def test_a_try_keeps_the_pins_of_its_run(tmp_path):
    result, has_paid = tried(tmp_path, "paying", "--pin", 'pay="pinned"')
    assert "ai: Be kind. pinned second" in result.out and not has_paid


def test_a_tool_of_an_agent_on_the_way_is_not_run(tmp_path):
    result, has_paid = tried(tmp_path, "nested", allowed=["escalate", "ask"])
    assert "--allow-effects pay" in result.err and not has_paid


@pytest.mark.parametrize(("entry", "name"), [("paying", "pay"), ("billing", "bill")])
def test_a_tool_on_the_way_to_the_call_runs_only_when_allowed(tmp_path, entry, name):
    result, has_paid = tried(tmp_path, entry)
    assert not has_paid and f"--allow-effects {name}" in result.err
    result, has_paid = tried(tmp_path, entry, allowed=[name])
    assert "ai: Be kind." in result.out and has_paid

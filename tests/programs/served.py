"""Graphs for a LangGraph server, which loads each by its name here."""

import asyncio
import os

from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.graph import END, START, MessagesState, StateGraph
from shapes import SHAPES, ask, count, graph


def compiled(name):
    built = SHAPES[name]()
    return built.compile() if isinstance(built, StateGraph) else built


async def talk(state):
    model = GenericFakeChatModel(messages=iter([f"You said {state['messages'][-1].content}"]))
    return {"messages": [await model.ainvoke(state["messages"])]}


def shop_agent():
    """The nodes of a `create_agent` with middleware. The server's environment has no LangChain."""
    calls = [{"name": name, "args": {}, "id": name} for name in ("price", "lost")]
    reply = AIMessage("", tool_calls=calls, response_metadata={"model_name": "small"})
    results = [
        ToolMessage("4", name="price", tool_call_id="price"),
        ToolMessage("No such tool.", name="lost", tool_call_id="lost", status="error"),
    ]
    nodes = [
        ("Audit.before_model", lambda state: {}),
        ("model", lambda state: {"messages": [reply]}),
        ("tools", lambda state: {"messages": results}),
    ]
    return StateGraph(MessagesState).add_sequence(nodes).add_edge(START, nodes[0][0]).compile()


shop = shop_agent()


async def wait(state):
    """Until the file that `value` names is there."""
    while not await asyncio.to_thread(os.path.exists, state["value"]):
        await asyncio.sleep(0.02)
    return {"log": ["wait"]}


async def wait_again(state):
    return await wait({"value": state["value"] + "2"})


async def speak(state):
    reply = await GenericFakeChatModel(messages=iter(["Back again"])).ainvoke("Hi")
    return {"log": [reply.content]}


async def spin(state):
    await asyncio.sleep(0.02)
    return {"n": state["n"] + 1}


chat = (
    StateGraph(MessagesState)
    .add_node(talk)
    .add_edge(START, "talk")
    .add_conditional_edges("talk", lambda state: "enough", {"more": "talk", "enough": END})
    .compile()
)
divides = graph("a>b b>c", b=lambda state: {"value": 6 / state["n"]}).compile()
unlisted = (
    graph("a>b a>c")
    .add_node("extra", lambda state: {"log": ["extra"]})
    .add_conditional_edges("a", lambda state: "extra" if state["n"] > 5 else END)
    .compile()
)
asks_at_join = graph("a>b a>c b+c>d", d=ask("sure?")).compile()
counts = (
    graph("a", a=count).add_conditional_edges("a", lambda s: "a" if s["n"] < 210 else END).compile()
)
waits = graph("a>wait wait>z", wait=wait).compile()
waits_twice = graph(
    "wait>speak speak>again",
    wait=wait,
    speak=speak,
    again=graph("inner", inner=wait_again).compile(),
).compile()
spins = graph("spin>spin", spin=spin).compile()
globals().update({name: compiled(name) for name in SHAPES})

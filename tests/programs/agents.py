"""Agents with scripted models, and other graphs that call tools. `make` picks one by config."""

import operator
from typing import Annotated

from langchain.agents import create_agent
from langchain.agents.middleware import (
    AgentMiddleware,
    HumanInTheLoopMiddleware,
    ModelCallLimitMiddleware,
    before_model,
    dynamic_prompt,
)
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.func import entrypoint
from langgraph.func import task as as_task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Send
from typing_extensions import TypedDict


class Scripted(BaseChatModel):
    """It makes each round of calls in turn. The argument `?` stands for what it was asked."""

    rounds: list
    model_name: str = "scripted"
    _llm_type = property(lambda self: "scripted")

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        asked = next(each.text for each in messages if each.type == "human")
        done = sum(each.type == "ai" for each in messages)
        calls = [
            {"name": name, "args": {k: asked if v == "?" else v for k, v in args.items()}}
            | {"id": f"{name}-{done}-{n}"}
            for n, (name, args) in enumerate((*self.rounds, ())[min(done, len(self.rounds))])
        ]
        reply = AIMessage("" if calls else f"Done with {asked}", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


@tool
def price(item: str) -> str:
    """Give a price."""
    print(f"price:{item}")
    return "5"


@tool
def refund(amount: int) -> str:
    """Pay back."""
    print(f"refund:{amount}")
    return "paid"


SHOPPING = [
    [("price", {"item": "tea"})],
    [("price", {"item": "rice"}), ("refund", {"amount": 5})],
    [("refund", {"amount": 500})],
]
DELEGATING = [
    [("task", {"description": item, "subagent_type": "researcher"}) for item in ("tea", "rice")]
]
RESEARCHING = [[("price", {"item": "?"})]]


class Idle(AgentMiddleware):
    def before_agent(self, state, runtime):
        return None

    def before_model(self, state, runtime):
        return None

    def after_model(self, state, runtime):
        return None

    def wrap_model_call(self, request, handler):
        return handler(request)


@before_model
def remind(state, runtime):
    return {"messages": [("user", "Mind the budget.")]} if len(state["messages"]) == 3 else None


@dynamic_prompt
def add_customer(request):
    return f"{request.system_prompt}\nThe customer is Ada."


class Narrow(AgentMiddleware):
    def wrap_model_call(self, request, handler):
        if len(request.messages) > 1:
            return handler(request)
        request.tools.pop()
        model = Scripted(rounds=SHOPPING, model_name="small")
        return handler(request.override(model=model, messages=[*request.messages] * 2))


class Cap(AgentMiddleware):
    """It changes its requests in place."""

    async def awrap_model_call(self, request, handler):
        request.messages[0].content = request.messages[0].content.upper()
        return await handler(request)

    async def awrap_tool_call(self, request, handler):
        if request.tool_call["args"].get("amount", 0) > 100:
            request.tool_call["args"]["amount"] = 100
        return await handler(request)


def shop(*middleware):
    model = Scripted(rounds=SHOPPING)
    return create_agent(model, [price, refund], system_prompt="Be brief.", middleware=middleware)


def idle():
    return shop(Idle(), remind)


def limited():
    return shop(Idle(), remind, ModelCallLimitMiddleware(thread_limit=2))


def capped():
    return shop(Cap())


def changing():
    return shop(add_customer, Idle(), Narrow())


def approving():
    return shop(Idle(), HumanInTheLoopMiddleware({"price": True}))


def deep():
    from deepagents import create_deep_agent

    helper = {"name": "researcher", "description": "", "system_prompt": "Find.", "tools": [price]}
    subagents = [{**helper, "model": Scripted(rounds=RESEARCHING)}]
    return create_deep_agent(Scripted(rounds=DELEGATING), subagents=subagents)


def delegating():
    researcher = create_agent(Scripted(rounds=RESEARCHING), [price], middleware=[Idle()])

    @tool
    def task(description: str, subagent_type: str) -> str:
        """Delegate."""
        return researcher.invoke({"messages": description})["messages"][-1].text

    return create_agent(Scripted(rounds=DELEGATING), [task])


def _loop(tools):
    model, builder = Scripted(rounds=SHOPPING), StateGraph(MessagesState)
    builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    builder.add_node("tools", tools).add_edge(START, "model").add_edge("tools", "model")
    return builder.add_conditional_edges("model", tools_condition).compile()


def tool_node():
    return _loop(ToolNode([price, refund]).with_config(tags=["shop"]))


def own_loop():
    def tools(state):
        calls = state["messages"][-1].tool_calls
        return {"messages": [globals()[call["name"]].invoke(call) for call in calls]}

    return _loop(tools)


def own_async_loop():
    async def tools(state):
        first, *others = state["messages"][-1].tool_calls
        answers = [await globals()[first["name"]].ainvoke(first)]
        return {"messages": answers + [globals()[call["name"]].invoke(call) for call in others]}

    return _loop(tools)


class Report(TypedDict):
    messages: str
    parts: Annotated[list, operator.add]


def sending():
    def sections(state):
        shared = {"topic": "A long topic that all share", "api_key": "sk-0123456789abcdef"}
        parts = enumerate(("Origins", "Trade", "Brewing"))
        return [Send("write", {**shared, "section": {"n": n, "title": t}}) for n, t in parts]

    builder = StateGraph(Report).add_node("write", lambda given: {"parts": [given["section"]["n"]]})
    return builder.add_conditional_edges(START, sections, ["write"]).compile()


def make(config):
    return globals()[config["configurable"].get("name", "idle")]()


def tasking():
    @as_task
    def research(item):
        return create_agent(Scripted(rounds=RESEARCHING), [price]).invoke({"messages": item})

    @entrypoint()
    def flow(given: dict):
        return len([each.result() for each in [research("tea"), research("rice")]])

    return flow


def consulting():
    def consult(state):
        first = create_agent(Scripted(rounds=[]), eval("[price]"), system_prompt="Quote.")
        second = create_agent(Scripted(rounds=[]), eval("[refund]"), system_prompt="Pay.")
        return second.invoke(first.invoke(state))

    return StateGraph(MessagesState).add_node(consult).add_edge(START, "consult").compile()

"""Small graphs with routers of every form. `make` builds the one that the config names."""

import operator
from dataclasses import dataclass
from typing import Annotated

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel, model_validator
from typing_extensions import TypedDict


class State(TypedDict, total=False):
    n: int
    other: int
    items: list
    log: Annotated[list, operator.add]


def logs(name, **values):
    def node(state):
        print(name)
        return {"log": [name], **values}

    return node


def by_size(state):
    print("router")
    return "big" if state["n"] > 3 else "small"


def choice(router=by_size, first=None, schema=State, **options):
    builder = StateGraph(schema, **options).add_node("first", first or logs("first", n=5))
    builder.add_node("big", logs("big")).add_node("small", logs("small")).add_edge(START, "first")
    return builder.add_conditional_edges("first", router, ["big", "small"])


def plain():
    return choice().compile()


def through_a_helper():
    return choice(lambda state: by_size(state)).compile()


def whole_state():
    return choice(lambda state: by_size({**state})).compile()


def guarded():
    return choice().compile(interrupt_before=["small"])


def at_start():
    builder = StateGraph(State).add_node("big", logs("big")).add_node("small", logs("small"))
    return builder.add_conditional_edges(START, by_size).compile()


@dataclass
class Context:
    limit: int = 0


def injected():
    def first(state, runtime):
        runtime.store.put(("limits",), "extra", {"value": 20})
        return {"n": 500, "unlisted": 100}

    async def router(state, config, runtime: Runtime[Context], store):
        extra = (await store.aget(("limits",), "extra")).value["value"]
        limit = runtime.context.limit + config["configurable"]["limit"] + extra + state["unlisted"]
        assert config["metadata"]["langgraph_node"] == "first"
        return "big" if state["n"] > limit else "small"

    return choice(router, first, context_schema=Context).compile()


class Derived(BaseModel):
    n: int = 0
    is_big: bool = False
    log: Annotated[list, operator.add] = []

    @model_validator(mode="after")
    def derive(self):
        self.is_big = self.n > 3
        return self


def derived():
    def router(state):
        return "big" if state.is_big else "small"

    first = lambda state: {"n": 5}  # noqa: E731
    builder = StateGraph(Derived).add_node("first", first).add_edge(START, "first")
    builder.add_node("big", logs("big")).add_node("small", logs("small"))
    return builder.add_conditional_edges("first", router).compile()


def asking():
    def big(state):
        return {"log": [int(interrupt(f"How much of {state['n']}?"))]}

    builder = StateGraph(State).add_node("first", logs("first", n=5)).add_node(big)
    builder.add_node("small", logs("small")).add_edge(START, "first")
    return builder.add_conditional_edges("first", by_size).compile()


def parallel():
    def sees(state):
        print(f"saw:{state['n']}:{state.get('other')}:{'+'.join(state['log'])}")
        return END

    builder = StateGraph(State).add_node("a", logs("a", n=1)).add_node("b", logs("b", other=2))
    builder.add_edge(START, "a").add_edge(START, "b")
    return builder.add_conditional_edges("a", sees).compile()


def work(item):
    print(f"work:{item['item']}")
    return {"log": [item["item"]]}


def fan_out(worker=work):
    builder = StateGraph(State).add_node("first", lambda state: {"items": ["a", "b", "c"]})
    builder.add_node("work", worker).add_edge(START, "first")
    sends = lambda state: [Send("work", {"item": item}) for item in state["items"]]  # noqa: E731
    return builder.add_conditional_edges("first", sends).compile()


class Item(State):
    item: str


def fan_out_to_subgraphs():
    inner = StateGraph(Item, output_schema=State).add_node(work).add_edge(START, "work")
    inner.add_node("check", lambda state: {"log": ["?"]}).add_edge("work", "check")
    return fan_out(inner.compile())


def own_routes():
    def first(state):
        return Command(update={"n": 5}, goto=["big", Send("work", {"item": "own"})])

    return choice(first=first).add_node(work).compile()


def built_as_it_runs():
    graphs = {"inner": fan_out}
    builder = StateGraph(State).add_node("outer", lambda state: graphs["inner"]().invoke(state))
    return builder.add_edge(START, "outer").compile()


class Refunder(BaseChatModel):
    @property
    def _llm_type(self):
        return "refunder"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        calls = [{"name": "refund", "args": {"amount": n}, "id": f"c{n}"} for n in (7, 999)]
        reply = AIMessage("ok") if messages[-1].type == "tool" else AIMessage("", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def agent():
    from langchain.agents import create_agent
    from langchain.agents.middleware import wrap_model_call

    def refund(amount: int) -> str:
        """Refund."""
        print(f"refund:{amount}")
        return f"refunded {amount}"

    @wrap_model_call
    def only_sync(request, handler):
        return handler(request)

    return create_agent(Refunder(), [refund], middleware=[only_sync])


def asks_a_model():
    def router(state):
        Refunder().invoke(state["messages"])
        return END

    builder = StateGraph(MessagesState).add_node("first", lambda state: {"messages": ["hello"]})
    return builder.add_edge(START, "first").add_conditional_edges("first", router).compile()


def make(config):
    return globals()[config["configurable"]["name"]]()

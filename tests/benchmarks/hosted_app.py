"""An app whose model takes 100 ms. For each line of input, 32 users each make several runs.

It prints the seconds that this took, on the clock and on the processor.
"""

import asyncio
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

USERS, RUNS = 32, 4


class SlowModel(BaseChatModel):
    calls_tool: bool = False

    @property
    def _llm_type(self):
        return "slow"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        time.sleep(0.1)
        return self._reply(messages)

    async def _agenerate(self, messages, stop=None, run_manager=None, **options):
        await asyncio.sleep(0.1)
        return self._reply(messages)

    def _reply(self, messages):
        reply = AIMessage("It is sunny in Oslo. " * 10)
        if self.calls_tool and messages[-1].type == "human":
            call = {"name": "weather", "args": {"city": "Oslo"}, "id": uuid.uuid4().hex}
            reply = AIMessage("", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=reply)])


def weather(city: str) -> str:
    """Tell the weather."""
    return f"Sunny in {city}"


def chat(is_async):
    model = SlowModel()

    def reply(state):
        return {"messages": model.invoke(state["messages"])}

    async def areply(state):
        return {"messages": await model.ainvoke(state["messages"])}

    builder = StateGraph(MessagesState).add_node("reply", areply if is_async else reply)
    return builder.add_edge(START, "reply").compile(InMemorySaver())


def request():
    return {"messages": [("user", "How is Oslo?")]}, {"thread_id": uuid.uuid4().hex}


async def in_asyncio(graph):
    async def user():
        for _ in range(RUNS):
            await graph.ainvoke(*request())

    await asyncio.gather(*(user() for _ in range(USERS)))


def on_threads(graph):
    with ThreadPoolExecutor(USERS) as pool:
        list(pool.map(lambda _: graph.invoke(*request()), range(USERS * RUNS)))


def main():
    agent = create_agent(SlowModel(calls_tool=True), [weather], checkpointer=InMemorySaver())
    awaiting, blocking = chat(is_async=True), chat(is_async=False)
    apps = {
        "chat in asyncio": lambda: asyncio.run(in_asyncio(awaiting)),
        "chat on threads": lambda: on_threads(blocking),
        "agent in asyncio": lambda: asyncio.run(in_asyncio(agent)),
    }
    for line in sys.stdin:
        clock, processor = time.perf_counter(), time.process_time()
        apps[line.strip()]()
        print(time.perf_counter() - clock, time.process_time() - processor, flush=True)


if __name__ == "__main__":
    main()

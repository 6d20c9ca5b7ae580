"""The programs that `agents` times. As a script, it runs one with LangGraph alone.

python agent_graphs.py agent|chat none|stock
"""

import os
import random
import sys
from typing import Annotated, TypedDict

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.channels import DeltaChannel
from langgraph.graph import END, START, StateGraph

CALLS = int(os.environ.get("CALLS", "500"))
STEPS = 2000


class Reader(BaseChatModel):
    """It asks for one page after another, and answers at once."""

    @property
    def _llm_type(self):
        return "reader"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        read = sum(message.type == "tool" for message in messages)
        calls = [{"name": "read_page", "args": {"page": read}, "id": f"call_{read}"}]
        reply = AIMessage("", tool_calls=calls) if read < CALLS else AIMessage("That is all.")
        return ChatResult(generations=[ChatGeneration(message=reply)])


def read_page(page: int) -> str:
    """Gives 2 KB of text."""
    return random.Random(page).randbytes(1000).hex()


def agent(saver=None):
    from langchain.agents import create_agent, middleware

    chosen = [middleware.TodoListMiddleware(), middleware.ModelCallLimitMiddleware(run_limit=10**6)]
    return create_agent(Reader(), [read_page], middleware=chosen, checkpointer=saver)


def deep():
    from deepagents import create_deep_agent

    return create_deep_agent(Reader(), [read_page])


def append(old, writes):
    return [*(old or []), *(message for write in writes for message in write)]


class Chat(TypedDict):
    messages: Annotated[list, DeltaChannel(append)]


def chat(saver=None):
    builder = StateGraph(Chat)
    builder.add_node("say", lambda state: {"messages": [AIMessage(random.randbytes(512).hex())]})
    builder.add_edge(START, "say")
    builder.add_conditional_edges("say", lambda s: "say" if len(s["messages"]) < STEPS else END)
    return builder.compile(saver)


if __name__ == "__main__":
    make, given = {"agent": (agent, "Read."), "chat": (chat, [])}[sys.argv[1]]
    config = {"recursion_limit": 10**6, "configurable": {"thread_id": "t"}}
    if sys.argv[2] == "none":
        make().invoke({"messages": given}, config)
    else:
        from langgraph.checkpoint.sqlite import SqliteSaver

        with SqliteSaver.from_conn_string("stock.db") as saver:
            make(saver).invoke({"messages": given}, config, durability="sync")

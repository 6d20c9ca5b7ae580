"""Agents that are made inside a node, a tool or a function, with tools from an MCP server."""

import asyncio

from fastmcp import FastMCP
from langchain.agents import create_agent
from langchain.mcp import MCPAdapter
from langchain_core.tools import tool
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from support_agent import ChatScript, search, spell

server = FastMCP("shop")


@server.tool
def stock(text: str) -> int:
    """Count."""
    return 3


@tool
async def ask_clerk(text: str):
    """Ask."""
    clerk = create_agent(ChatScript(model="small", turns=[]), eval("[search]"))
    return (await clerk.ainvoke({"messages": [text]}))["messages"][-1].text


async def desk(state):
    async with MCPAdapter(server) as adapter:
        model = ChatScript(model="large", turns=[["stock", "ask_clerk"]])
        agent = create_agent(model, [ask_clerk, *await adapter.list_tools()])
        return await agent.ainvoke(state)


graph = StateGraph(MessagesState).add_node(desk).add_edge(START, "desk").compile()


@task
def draft(text):
    return create_agent(ChatScript(model="small", turns=[]), eval("[spell]")).invoke(text)


@entrypoint()
def essay(text: dict):
    return draft(text).result()


async def main():
    await desk({"messages": ["How many?"]})
    for each in (spell, search):
        await create_agent(ChatScript(model="small", turns=[]), [each]).ainvoke({"messages": []})
    await graph.ainvoke({"messages": ["How many?"]})


if __name__ == "__main__":
    asyncio.run(main())

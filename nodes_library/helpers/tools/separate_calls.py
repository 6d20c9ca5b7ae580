"""LangGraph hands a node's answers out in the order of asking, which parallel calls do not keep."""

import asyncio
from typing import Any

from langgraph.func import task
from langgraph.prebuilt import ToolNode
from langgraph.types import Command


def run_apart(node: ToolNode, calls: list[Any]) -> Any:
    """Run each call as a task, so that it gets its own answers and is not repeated once done."""

    @task
    def call_tool(call: Any) -> Any:
        return node.invoke([call])

    started = [call_tool(call) for call in calls]
    return as_commands([each.result() for each in started])


async def arun_apart(node: ToolNode, calls: list[Any]) -> Any:
    @task
    async def call_tool(call: Any) -> Any:
        return await node.ainvoke([call])

    return as_commands(await asyncio.gather(*(call_tool(call) for call in calls)))


def as_commands(outputs: list[Any]) -> list[Command[Any]]:
    parts = [part for each in outputs for part in (each if isinstance(each, list) else [each])]
    return [part if isinstance(part, Command) else Command(update=part) for part in parts]

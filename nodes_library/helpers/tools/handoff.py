"""How an agent passes the conversation on."""

from collections.abc import Sequence
from typing import Any

from langchain_core.tools import BaseTool, tool


def handoff_tool(name: str, node: str, description: str) -> BaseTool:
    """A tool that ends the agent's turn and names the node to go on at."""

    @tool(name, description=description, return_direct=True, response_format="content_and_artifact")
    def hand_over() -> tuple[str, dict[str, str]]:
        return f"Handed over to {node}.", {"goto": node}

    return hand_over


def handed_to(messages: Sequence[Any]) -> list[str]:
    artifacts = (getattr(message, "artifact", None) for message in messages)
    return [item["goto"] for item in artifacts if isinstance(item, dict) and "goto" in item][-1:]

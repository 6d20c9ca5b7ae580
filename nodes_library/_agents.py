"""Writing `create_agent`, for a node and for a tool."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from nodes_library._middleware import writing as middleware
from nodes_library._middleware.cards import shown_class, shown_row
from nodes_library._middleware.form import rows_of
from nodes_library._models import asks_server, model_title
from nodes_library._tools import ToolList, needing_approval, tool_list
from nodes_library._writing import helper, imported
from studio.model.kinds import (
    AgentInfo,
    AgentPart,
    Code,
    Control,
    Field,
    Kind,
    Part,
    identifier,
    literal,
    prompt_pieces,
)

MAX_CALLS = Field(
    "max_calls",
    "Most model calls",
    Control.INTEGER,
    20,
    help="The node fails if the agent has no answer by then.",
    minimum=1,
    advanced=True,
)


class RunningAgent(Kind):
    """A kind whose form has a model, instructions, tools, middleware, a limit and a fallback."""

    icon = "robot"

    def packages(self, part: Part) -> Mapping[str, str]:
        return {**super().packages(part), "langchain": "langchain"}

    def waits_for_person(self, part: Part) -> bool:
        return super().waits_for_person(part) or bool(rows_of(part, "approval"))

    def tools_run(self, part: Part) -> Iterable[tuple[tuple[str, ...], str]]:
        return ((("tools",), name) for name in part["tools"])

    def agent(self, part: Part) -> AgentInfo:
        asked = {*_asked_by_rows(part), *needing_approval(part)}
        tools = [AgentPart(name, asks=name in asked) for name in dict.fromkeys(part["tools"])]
        if rows_of(part, "todos"):
            tools.append(AgentPart("write_todos", is_added=True))
        model, shown = model_title(part), list(_shown_middleware(part))
        return AgentInfo("create_agent", part.name, model, part["system"], shown, tools, [])


def reads_state(part: Part) -> bool:
    """Whether a line of its own middleware does."""
    return any(re.search(r"\bstate\b", row["python"]) for row in rows_of(part, "python"))


def create_agent(
    part: Part,
    code: Code,
    tools: ToolList,
    with_system: bool,
    is_chat: bool = False,
    name: str = "",
) -> tuple[str, list[str]]:
    """The agent's name, and the lines that make it anew for each call if it cannot be made once.

    `is_chat` says that it is given a saved conversation, and replies there.
    """
    arguments = [code.resource("models", part["model"]).expression, tools.expression]
    is_fixed = not tools.is_awaited and not reads_state(part)
    if with_system and part["system"]:
        arguments.append(f"system_prompt={code.prompt(part['system'])}")
        is_fixed &= all(isinstance(piece, str) for piece in prompt_pieces(part["system"]))
    arguments.append(f"middleware=[{', '.join(_middleware(part, code, tools, is_chat))}]")
    create = f"{imported(code, 'langchain.agents', 'create_agent')}({', '.join(arguments)})"
    agent = code.name(f"{identifier(part.name)}_agent") if is_fixed else "agent"
    # `create_agent(name=...)` would also name each message, which some servers refuse.
    lines = [f"{agent} = {create}", *([f"{agent}.name = {literal(name)}"] if name else [])]
    if not is_fixed:
        return agent, lines
    code.add("\n".join(lines))
    return agent, []


def _middleware(part: Part, code: Code, tools: ToolList, is_chat: bool) -> Iterable[str]:
    """Its own settings wrap its rows, so that a retry does not ask a person again."""
    if not rows_of(part, "model_limit"):
        yield middleware.model_limit(code, part["max_calls"])
    if part["fallback"] and not rows_of(part, "fallback"):
        yield middleware.fallback(code, [part["fallback"]])
    if names := _asked_by_gate(part):
        gate = helper(code, "tools.tool_approval", "ToolApproval")
        guarded = tool_list(part, code, names).expression
        method = "arun" if tools.is_async else "run"
        yield middleware.call(
            code, "wrap_tool_call", f"{gate}({guarded}).{method}", 'name="ToolApproval"'
        )
    yield from middleware.write_rows(part, code)
    if asks_server(part):
        options = "notes_gaps=True" if is_chat and part["tools"] else ""
        if part.settings.get("prompt") and part.settings.get("history"):
            options = "has_prompt=True"
        yield f"{helper(code, 'history.sendable_requests', 'SendableRequests')}({options})"
        if tools.is_awaited:
            yield helper(code, "tools.image_requests", "show_tool_images")


def _shown_middleware(part: Part) -> Iterable[AgentPart]:
    """What `_middleware` writes, in its order."""
    fallbacks = rows_of(part, "fallback")
    if not rows_of(part, "model_limit"):
        yield shown_class("model_limit", {"limit": part["max_calls"]})
    if part["fallback"] and not fallbacks:
        yield shown_class("fallback", part)
    if _asked_by_gate(part):
        yield AgentPart("ToolApproval", is_added=True)
    yield from (shown_row(row, part) for row in part.rows("middleware") if row not in fallbacks[1:])
    if asks_server(part):
        yield AgentPart("SendableRequests", is_added=True)


def _asked_by_rows(part: Part) -> set[str]:
    return {name for row in rows_of(part, "approval") for name in row["tools"] or part["tools"]}


def _asked_by_gate(part: Part) -> list[str]:
    return [name for name in needing_approval(part) if name not in _asked_by_rows(part)]

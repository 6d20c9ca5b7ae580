"""Each row as the model's card shows it: the class, and its main setting."""

from __future__ import annotations

import re

from nodes_library._middleware.writing import pii_type
from studio.model.kinds import AgentPart, Part

_CLASSES = {
    "summarise": ("Summarization", 'trigger=("tokens", {summarise_at})'),
    "clear_results": ("ContextEditing", ""),
    "model_limit": ("ModelCallLimit", "limit={limit}"),
    "tool_limit": ("ToolCallLimit", "tool_name={tool!r}, limit={limit}"),
    "model_retry": ("ModelRetry", "max_retries={retries}"),
    "tool_retry": ("ToolRetry", "max_retries={retries}"),
    "fallback": ("ModelFallback", "{fallback!r}"),
    "todos": ("TodoList", ""),
    "select_tools": ("LLMToolSelector", "max_tools={max_tools}"),
    "approval": ("HumanInTheLoop", ""),
}


def shown_class(sort: str, settings: Part | dict[str, object]) -> AgentPart:
    stem, arguments = _CLASSES[sort]
    return AgentPart(f"{stem}Middleware", detail=arguments.format_map(settings))


def shown_row(row: Part, agent: Part) -> AgentPart:
    if row["kind"] == "python":
        called = re.fullmatch(r"(?:\w+\.)*(\w+)(?:\((.*)\))?", row["python"].strip(), re.DOTALL)
        return AgentPart(called[1], detail=called[2] or "") if called else AgentPart(row["python"])
    if row["kind"] in ("pii", "pattern"):
        found = pii_type(row, agent)
        return AgentPart("PIIMiddleware", detail=repr(found), node=f"PIIMiddleware[{found}]")
    shown = shown_class(row["kind"], row)
    if row["kind"] == "tool_limit" and row["tool"]:
        shown.node = f"{shown.name}[{row['tool']}]"
    return shown

"""Plain titles and short details for the middleware of LangChain and deepagents."""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from studio.core.text import Text, listed
from studio.model.syntax import parse_expression
from studio.protocol.graphs import AgentPart

_TITLES = {
    "AnthropicPromptCaching": (Text("Prompt caching"), "lightning"),
    "AsyncSubAgent": (Text("Remote sub-agents"), "robot"),
    "ContextEditing": (Text("Context editing"), "eraser"),
    "Filesystem": (Text("Files"), "folder"),
    "FilesystemFileSearch": (Text("File search"), "magnifying-glass"),
    "HumanInTheLoop": (Text("Approval"), "user-circle"),
    "LLMToolSelector": (Text("Tool selection"), "funnel"),
    "Memory": (Text("Memory"), "brain"),
    "ModelCallLimit": (Text("Call limit"), "gauge"),
    "ModelFallback": (Text("Fallback"), "arrows-left-right"),
    "ModelRetry": (Text("Model retries"), "arrows-clockwise"),
    "PatchToolCalls": (Text("Repair tool calls"), "first-aid"),
    "PII": (Text("Personal data"), "shield"),
    "ShellTool": (Text("Shell"), "terminal-window"),
    "Skills": (Text("Skills"), "books"),
    "SubAgent": (Text("Sub-agents"), "robot"),
    "Summarization": (Text("Summarize"), "scissors"),
    "TodoList": (Text("To-do list"), "check-square"),
    "ToolCallLimit": (Text("Tool limit"), "gauge"),
    "ToolError": (Text("Tool errors"), "warning"),
    "ToolRetry": (Text("Tool retries"), "arrows-clockwise"),
    "ToolSearch": (Text("Tool search"), "magnifying-glass"),
    "UnsupportedContent": (Text("Unsupported content"), "file-x"),
}


def middleware_title(part: AgentPart) -> tuple[str, str] | None:
    """The title and icon of a library's class. The user's own keeps its name."""
    is_known = part.name.endswith("Middleware") and not part.file
    return _TITLES.get(_kind(part)) if is_known else None


def middleware_detail(part: AgentPart) -> str:
    """Its main setting in words, where the code spells that out."""
    given = _literals(part.detail) if middleware_title(part) else {}
    match _kind(part), given:
        case "Summarization", {"trigger": ("tokens", int(n))} | {
            "max_tokens_before_summary": int(n)
        }:
            return Text("above {n} tokens", n=f"{n:,}")
        case "Summarization", {"trigger": ("messages", int(n))}:
            return Text("above {n} messages", n=n)
        case "Summarization", {"trigger": ("fraction", float(share))}:
            return Text("above {share} full", share=f"{share:.0%}")
        case "ModelCallLimit" | "ToolCallLimit", _:
            run, thread = given.get("run_limit"), given.get("thread_limit")
            limit = Text("{n} a run", n=run) if run else thread and Text("{n} a thread", n=thread)
            if "limit" in given:  # A drawn agent's limits count for one run of its node.
                limit = Text("up to {n}", n=given["limit"])
            return listed([str(given.get("tool_name") or ""), limit or ""])
        case "ModelRetry" | "ToolRetry", {"max_retries": int(n)}:
            return Text("up to {n}", n=n)
        case "LLMToolSelector", {"max_tools": int(n)}:
            return Text("up to {n}", n=n)
        case "ModelFallback" | "PII", {0: str(name)} | {"pii_type": str(name)}:
            return name
        case "HumanInTheLoop", {0: dict(modes)} | {"interrupt_on": dict(modes)}:
            return ", ".join(str(tool) for tool, mode in modes.items() if mode)
    return ""


def _kind(part: AgentPart) -> str:
    name = part.name.removesuffix("Middleware").lstrip("_")
    return name.removeprefix("DeepAgents").removeprefix("Lazy")


def _literals(arguments: str) -> dict[int | str, Any]:
    """The arguments that are plain values, by position or name."""
    found: dict[int | str, Any] = {}
    try:
        call = parse_expression(f"f({arguments})")
    except (SyntaxError, ValueError):  # A shared run may hold anything.
        return found
    if isinstance(call, ast.Call):
        given: dict[int | str, ast.expr] = {x.arg or "": x.value for x in call.keywords}
        for key, value in (given | dict(enumerate(call.args))).items():
            with contextlib.suppress(ValueError, TypeError):
                found[key] = ast.literal_eval(value)
    return found

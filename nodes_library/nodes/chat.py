"""One call to a chat model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from nodes_library import _models as shared
from nodes_library._tools import TOOLS, tool_list
from nodes_library._writing import function, helper, update
from studio.model.kinds import (
    Action,
    Code,
    Field,
    NodeKind,
    Part,
    PendingCalls,
    Problem,
    Settings,
    Text,
    Usage,
    base_type,
    holds_messages,
    listed,
)


class Chat(NodeKind):
    id = "chat"
    title = "Chat model"
    category = "Models"
    color = "accent"
    icon = "sparkle"
    description = "Asks a model once. It answers, or calls tools for a Tools node to run."
    keywords = "llm gpt ai prompt generate write answer 大模型 模型 对话 聊天 提示词 生成"
    fields: ClassVar[tuple[Field, ...]] = (
        shared.MODEL,
        shared.SYSTEM,
        shared.HISTORY,
        shared.PROMPT,
        TOOLS,
        shared.OUTPUT,
        shared.HISTORY_TOKENS,
        shared.FALLBACK,
    )

    def starter(self, part: Part) -> Settings:
        return shared.first_history(part)

    def summary(self, part: Part) -> str:
        return model_summary(part)

    def usage(self, part: Part) -> Usage:
        return Usage(frozenset(filter(None, [shared.history_key(part)])))

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from shared.conversation_problems(part)
        if part["tools"] and not holds_messages(part.keys[part["output"]]):
            message = Text(
                "“{name}” has tools, but its calls would be lost in “{key}”. "
                "Send the reply to a list of messages, or use an Agent.",
                name=part.name,
                key=part["output"],
            )
            yield part.problem("wrong-key-type", message, field="output")
        if part["tools"] and part["prompt"] and not part["history"] and _is_called_back(part):
            message = Text(
                "“{name}” is sent only its prompt, so it never sees what its tools "
                "answer and calls them again. Choose its conversation.",
                name=part.name,
            )
            fix = part.fix(Text("Send it the conversation"), history=part["output"])
            yield part.problem(
                "unseen-results", message, severity="warning", field="history", fix=fix
            )

    def pending_calls(self, part: Part) -> PendingCalls | None:
        if not part["tools"]:
            return None
        settings = {"messages": part.settings.get("output")}
        return PendingCalls(part["tools"], "tools", "tool_calls", settings)

    def write(self, part: Part, code: Code) -> Action:
        tools = tool_list(part, code, part["tools"])
        body, bound = [], tools.expression if part["tools"] else ""
        if bound and (tools.is_awaited or part["fallback"]):
            body, bound = [f"tools = {bound}"], "tools"
        model = shared.models(part, code, bound)
        messages = shared.conversation(part, code)
        if tools.is_awaited and shared.asks_server(part):
            names = filter(None, [part["model"], part["fallback"]])
            seers = ", ".join(code.resource("models", name).expression for name in names)
            messages = f"{helper(code, 'tools.images', 'with_tool_images')}({messages}, {seers})"
        body += [
            f"messages = {messages}",
            f"reply = {shared.asking(part, code, model, tools.is_awaited)}",
            f"return {update({part['output']: reply_value(part, 'reply')})}",
        ]
        return function(part, code, body, is_async=tools.is_awaited)


def model_summary(part: Part) -> str:
    count = len(part["tools"])
    tools = Text("1 tool") if count == 1 else Text("{count} tools", count=count)
    return listed([shared.model_title(part), tools if count else ""])


def _is_called_back(part: Part) -> bool:
    """Whether a node that follows it leads straight back to it."""
    arcs = part.graph.nx
    return any(arcs.has_edge(after, part.name) for after in arcs.successors(part.name))


def reply_value(part: Part, message: str) -> str:
    """A message as the output key holds it."""
    if holds_messages(part.keys[part["output"]]):
        return f"[{message}]"
    text = f"str({message}.text)"
    return f"[{text}]" if base_type(part, part["output"]) == "list" else text

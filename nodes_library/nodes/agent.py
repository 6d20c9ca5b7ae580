"""A model that calls tools until it has an answer, made with `create_agent`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from nodes_library import _models as shared
from nodes_library._agents import MAX_CALLS, RunningAgent, create_agent
from nodes_library._middleware.form import MIDDLEWARE, rewrites_history, rows_of
from nodes_library._middleware.problems import middleware_problems
from nodes_library._middleware.writing import write_rows
from nodes_library._tool_names import handoff_names
from nodes_library._tools import TOOLS, tool_list, tools_have_effect
from nodes_library._writing import function, helper, imported, invoke, update
from nodes_library.nodes.chat import Chat, reply_value
from studio.model.kinds import (
    Action,
    AgentInfo,
    AgentPart,
    Code,
    Control,
    Field,
    Part,
    Problem,
    Text,
    holds_messages,
    listed,
    literal,
    merges_messages,
)


class Agent(RunningAgent, Chat):
    id = "agent"
    title = "Agent"
    description = "Calls its tools until it has an answer. A goto edge lets it hand over."
    keywords = "react assistant bot 智能体 代理 助手"
    fields = (
        shared.MODEL,
        shared.SYSTEM,
        shared.HISTORY,
        shared.PROMPT,
        TOOLS,
        shared.OUTPUT,
        MIDDLEWARE,
        MAX_CALLS,
        shared.HISTORY_TOKENS,
        shared.FALLBACK,
    )
    jump_fields = (Field("description", "Hand over when", Control.LONG_TEXT),)

    def summary(self, part: Part) -> str:
        count = len(part.routes)
        handoffs = Text("1 handoff") if count == 1 else Text("{count} handoffs", count=count)
        return listed([super().summary(part), handoffs if count else ""])

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from shared.conversation_problems(part)
        yield from middleware_problems(part)

    def write_middleware(self, part: Part, code: Code) -> list[str]:
        return write_rows(part, code)

    def agent(self, part: Part) -> AgentInfo:
        agent = super().agent(part)
        agent.tools += map(AgentPart, handoff_names(part))
        return agent

    def pending_calls(self, part: Part) -> None:
        """An agent runs its own calls."""

    def has_effect(self, part: Part) -> bool:
        return tools_have_effect(part)

    def write(self, part: Part, code: Code) -> Action:
        tools = tool_list(part, code, part["tools"], *self._handoffs(part, code))
        is_chat = not part["prompt"] and part["output"] == shared.history_key(part)
        # Among the messages, the instructions would be summarised with them.
        agent, body = create_agent(part, code, tools, rewrites_history(part), is_chat)
        given, new, value = self._exchange(part, code)
        values = {part["output"]: new if value == "new" and not part.routes else value}
        for row in rows_of(part, "todos"):
            if row["todos"]:
                values[row["todos"]] = f'result.get("todos", {code.read(row["todos"], "[]")})'
        result, returns = update(values), "dict"
        if part.routes:
            returns = imported(code, "langgraph.types", "Command")
            handed_to = helper(code, "tools.handoff", "handed_to")
            result = f"{returns}(update={result}, goto={handed_to}(new))"
        body += [
            f"messages = {given}",
            f"result = {invoke(agent, update({'messages': 'messages'}), tools.is_async)}",
            *([f"new = {new}"] if re.search(r"\bnew\b", result) else []),
            f"return {result}",
        ]
        return function(part, code, body, returns=returns, is_async=tools.is_async)

    def _exchange(self, part: Part, code: Code) -> tuple[str, str, str]:
        """Expressions for what the agent is given, what it adds, and what its output key gets."""
        output = part["output"]
        value = "new" if holds_messages(part.keys[output]) else reply_value(part, "new[-1]")
        rewrites, history = rewrites_history(part), shared.history_key(part)
        given = shared.gathered(part, code, with_system=not rewrites)
        if history and shared.asks_server(part) and not part["history_tokens"]:
            # The agent would answer a broken call itself, and that would pass for a new message.
            given = f"{helper(code, 'history.pairing', 'paired')}({given})"
        if not rewrites:
            return given, 'result["messages"][len(messages) :]', value
        numbered, saved, added = (
            helper(code, "history.unsaved", name) for name in ("numbered", "saved", "added")
        )
        if output == history and merges_messages(part.keys[output]):
            changes = helper(code, "history.changes", "changes")
            value = f'{changes}({saved}(messages), {saved}(result["messages"]))'
        given = f"{numbered}({given}, {code.read(history, '[]') if history else '[]'})"
        return given, f'{added}(messages, result["messages"])', value

    def _handoffs(self, part: Part, code: Code) -> Iterable[str]:
        for name, jump in zip(handoff_names(part), part.routes, strict=True):
            description = jump["description"] or f"Hand the conversation to {jump.label}."
            arguments = f"{literal(name)}, {code.target(jump.target)}, {literal(description)}"
            yield f"{helper(code, 'tools.handoff', 'handoff_tool')}({arguments})"

"""A model that calls tools until it has an answer, made with `create_agent`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from nodes_library import _models as shared
from nodes_library._tools import TOOLS, needing_approval, tool_list, tools_have_effect
from nodes_library._writing import function, helper, imported, invoke, update
from nodes_library.nodes.chat import Chat, reply_value
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    Part,
    Problem,
    Text,
    holds_messages,
    identifier,
    listed,
    literal,
)


class Agent(Chat):
    id = "agent"
    title = "Agent"
    icon = "robot"
    description = "Calls its tools until it has an answer. A goto edge lets it hand over."
    fields = (
        shared.MODEL,
        shared.SYSTEM,
        shared.HISTORY,
        shared.PROMPT,
        TOOLS,
        shared.OUTPUT,
        Field(
            "max_calls",
            "Most model calls",
            Control.INTEGER,
            20,
            help="The node fails if the agent has no answer by then.",
            minimum=1,
            advanced=True,
        ),
        shared.HISTORY_TOKENS,
        shared.FALLBACK,
    )
    jump_fields = (Field("description", "Hand over when", Control.LONG_TEXT),)

    def summary(self, part: Part) -> str:
        count = len(part.routes)
        handoffs = Text("1 handoff") if count == 1 else Text("{count} handoffs", count=count)
        return listed([super().summary(part), handoffs if count else ""])

    def problems(self, part: Part) -> Iterable[Problem]:
        return shared.conversation_problems(part)

    def pending_calls(self, part: Part) -> None:
        """An agent runs its own calls."""

    def packages(self, part: Part) -> Mapping[str, str]:
        return {"langchain": "langchain"}

    def has_effect(self, part: Part) -> bool:
        return tools_have_effect(part)

    def write(self, part: Part, code: Code) -> Action:
        tools = tool_list(part, code, part["tools"], *self._handoffs(part, code))
        arguments = [
            code.resource("models", part["model"]).expression,
            tools.expression,
            f"middleware=[{', '.join(self._middleware(part, code, tools.is_async))}]",
        ]
        create = f"{imported(code, 'langchain.agents', 'create_agent')}({', '.join(arguments)})"
        agent, body = "agent", [f"agent = {create}"]
        if not tools.is_awaited:
            agent, body = code.name(f"{identifier(part.name)}_agent"), []
            code.add(f"{agent} = {create}")
        output = part["output"]
        value = "new" if holds_messages(part.keys[output]) else reply_value(part, "new[-1]")
        result, returns = update({output: value}), "dict"
        if part.routes:
            returns = imported(code, "langgraph.types", "Command")
            handed_to = helper(code, "tools.handoff", "handed_to")
            result = f"{returns}(update={result}, goto={handed_to}(new))"
        body += [
            f"messages = {shared.conversation(part, code)}",
            f"result = {invoke(agent, update({'messages': 'messages'}), tools.is_async)}",
            'new = result["messages"][len(messages) :]',
            f"return {result}",
        ]
        return function(part, code, body, returns=returns, is_async=tools.is_async)

    def _middleware(self, part: Part, code: Code, is_async: bool) -> Iterable[str]:
        module = "langchain.agents.middleware"

        yield f"{helper(code, 'models.call_limit', 'CallLimit')}({part['max_calls']})"
        if part["fallback"]:
            fallback = code.resource("models", part["fallback"]).expression
            yield f"{imported(code, module, 'ModelFallbackMiddleware')}({fallback})"
        if names := needing_approval(part):
            gate = helper(code, "tools.tool_approval", "ToolApproval")
            method = "arun" if is_async else "run"
            guarded = tool_list(part, code, names).expression
            yield f"{imported(code, module, 'wrap_tool_call')}({gate}({guarded}).{method})"

    def _handoffs(self, part: Part, code: Code) -> Iterable[str]:
        names: set[str] = set()
        for number, jump in enumerate(part.routes, 1):
            stem = re.sub(r"[^a-z0-9]+", "_", jump.label.lower()).strip("_")[:48]
            name = f"transfer_to_{stem if stem and stem not in names else number}"
            names.add(stem)
            description = jump["description"] or f"Hand the conversation to {jump.label}."
            arguments = f"{literal(name)}, {code.target(jump.target)}, {literal(description)}"
            yield f"{helper(code, 'tools.handoff', 'handoff_tool')}({arguments})"

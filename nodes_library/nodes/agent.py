"""A model that calls tools until it has an answer, made with `create_agent`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from nodes_library import _middleware as middleware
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
    merges_messages,
    prompt_pieces,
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
        middleware.MIDDLEWARE,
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
        yield from shared.conversation_problems(part)
        yield from middleware.middleware_problems(part)

    def pending_calls(self, part: Part) -> None:
        """An agent runs its own calls."""

    def packages(self, part: Part) -> Mapping[str, str]:
        return {"langchain": "langchain"}

    def waits_for_person(self, part: Part) -> bool:
        return bool(middleware.rows_of(part, "approval"))

    def has_effect(self, part: Part) -> bool:
        return tools_have_effect(part)

    def write(self, part: Part, code: Code) -> Action:
        tools = tool_list(part, code, part["tools"], *self._handoffs(part, code))
        arguments = [code.resource("models", part["model"]).expression, tools.expression]
        lines = (row["python"] for row in middleware.rows_of(part, "python"))
        is_fixed = not tools.is_awaited and not any(re.search(r"\bstate\b", x) for x in lines)
        if middleware.rewrites_history(part) and part["system"]:
            # Among the messages, the instructions would be summarised with them.
            arguments.append(f"system_prompt={code.prompt(part['system'])}")
            is_fixed &= all(isinstance(piece, str) for piece in prompt_pieces(part["system"]))
        arguments.append(f"middleware=[{', '.join(self._middleware(part, code, tools.is_async))}]")
        create = f"{imported(code, 'langchain.agents', 'create_agent')}({', '.join(arguments)})"
        agent, body = "agent", [f"agent = {create}"]
        if is_fixed:
            agent, body = code.name(f"{identifier(part.name)}_agent"), []
            code.add(f"{agent} = {create}")
        given, new, value = self._exchange(part, code)
        values = {part["output"]: value}
        for row in middleware.rows_of(part, "todos"):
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
        if not middleware.rewrites_history(part):
            return shared.gathered(part, code), 'result["messages"][len(messages) :]', value
        numbered, saved, added = (
            helper(code, "history.unsaved", name) for name in ("numbered", "saved", "added")
        )
        if output == shared.history_key(part) and merges_messages(part.keys[output]):
            changes = helper(code, "history.changes", "changes")
            value = f'{changes}({saved}(messages), {saved}(result["messages"]))'
        given = f"{numbered}({shared.gathered(part, code, with_system=False)})"
        return given, f'{added}(messages, result["messages"])', value

    def _middleware(self, part: Part, code: Code, is_async: bool) -> Iterable[str]:
        """The node's own settings wrap its rows, so that a retry does not ask a person again."""
        if not middleware.rows_of(part, "model_limit"):
            yield f"{helper(code, 'models.call_limit', 'CallLimit')}({part['max_calls']})"
        if part["fallback"] and not middleware.rows_of(part, "fallback"):
            yield middleware.fallback(code, [part["fallback"]])
        rows = middleware.rows_of(part, "approval")
        asked = {name for row in rows for name in row["tools"] or part["tools"]}
        if names := [name for name in needing_approval(part) if name not in asked]:
            gate = helper(code, "tools.tool_approval", "ToolApproval")
            guarded = tool_list(part, code, names).expression
            method = "arun" if is_async else "run"
            yield middleware.call(code, "wrap_tool_call", f"{gate}({guarded}).{method}")
        yield from middleware.write_rows(part, code)
        if shared.asks_server(part):
            yield f"{helper(code, 'history.sendable_requests', 'SendableRequests')}()"

    def _handoffs(self, part: Part, code: Code) -> Iterable[str]:
        names: set[str] = set()
        for number, jump in enumerate(part.routes, 1):
            stem = re.sub(r"[^a-z0-9]+", "_", jump.label.lower()).strip("_")[:48]
            name = f"transfer_to_{stem if stem and stem not in names else number}"
            names.add(stem)
            description = jump["description"] or f"Hand the conversation to {jump.label}."
            arguments = f"{literal(name)}, {code.target(jump.target)}, {literal(description)}"
            yield f"{helper(code, 'tools.handoff', 'handoff_tool')}({arguments})"

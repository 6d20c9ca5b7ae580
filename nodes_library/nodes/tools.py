"""Runs the tool calls in the last message."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nodes_library._tool_names import tool_names
from nodes_library._tools import (
    CONVERSATION,
    TOOLS,
    needing_approval,
    tool_failed,
    tool_list,
    tools_have_effect,
)
from nodes_library._writing import function, helper, imported, invoke
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Settings,
    Text,
    holds_messages,
    holds_parts,
    literal,
    may_use,
)


class Tools(NodeKind):
    id = "tools"
    title = "Tools"
    category = "Tools and data"
    icon = "wrench"
    description = "Runs the tools that a chat model has just called."
    keywords = "toolnode mcp execute 工具 执行"
    runs_tools = True
    fields = (
        replace(TOOLS, placeholder="Leave empty to run those of the chat models that lead here."),
        replace(CONVERSATION, access="both"),
        Field(
            "report_errors",
            "Tell the model when a tool fails",
            Control.FLAG,
            False,
            help="Otherwise an exception in a tool fails this node.",
        ),
    )

    def summary(self, part: Part) -> str:
        return ", ".join(_completed(part)["tools"]) or Text("no tools yet")

    def problems(self, part: Part) -> Iterable[Problem]:
        if not holds_messages(part.keys[part["messages"]]):
            message = Text(
                "“{messages}” is not a list of messages. Choose one for “{name}”.",
                messages=part["messages"],
                name=part.name,
            )
            yield part.problem("wrong-key-type", message, field="messages")

    def has_effect(self, part: Part) -> bool:
        return tools_have_effect(_completed(part))

    def tools_run(self, part: Part) -> Iterable[tuple[tuple[str, ...], str]]:
        return ((("call_tool",), name) for name in _completed(part)["tools"])

    def write(self, part: Part, code: Code) -> Action:
        part = _completed(part)
        tools = tool_list(part, code, part["tools"])
        options = [tools.expression]
        if part["messages"] != "messages":
            options.append(f"messages_key={literal(part['messages'])}")
        if part["report_errors"]:
            options.append(f"handle_tool_errors={tool_failed(code)}")
        runs_graphs = any(map(holds_parts, part.resources()))
        may_ask = runs_graphs or may_use("interrupt", part.resources())
        body, names = [], needing_approval(part)
        if names or may_ask:
            earlier = f"reversed({code.read(part['messages'], '[]')})"
            body.append(f'calls = next(m.tool_calls for m in {earlier} if m.type == "ai")')
        if names:
            gate = helper(code, "tools.tool_approval", "ToolApproval")
            body.append(f"approval = {gate}({tool_list(part, code, names).expression}, calls)")
            wrap = (
                "awrap_tool_call=approval.arun" if tools.is_async else "wrap_tool_call=approval.run"
            )
            options.append(wrap)
        node = f"{imported(code, 'langgraph.prebuilt', 'ToolNode')}({', '.join(options)})"
        if not body and not tools.is_awaited:
            return Action(node, tools.is_async, is_function=False)
        result = invoke("node", "state", tools.is_async)
        if may_ask:
            run = helper(
                code, "tools.separate_calls", "arun_apart" if tools.is_async else "run_apart"
            )
            apart = f"{'await ' if tools.is_async else ''}{run}(node, calls)"
            # A tool's graph is always in a task, so that a breakpoint in it has one path.
            result = apart if runs_graphs else f"{apart} if len(calls) > 1 else {result}"
        body += [f"node = {node}", f"return {result}"]
        return function(part, code, body, is_async=tools.is_async)


def _completed(part: Part) -> Part:
    """The node with its tools listed, if it takes them from the models before it."""
    if part["tools"]:
        return part
    settings: Settings = {**part.settings, "tools": tool_names(part)}
    return part.other(replace(part.record, settings=settings))

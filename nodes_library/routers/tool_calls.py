"""A router that tells a tool call from an answer."""

from __future__ import annotations

from collections.abc import Iterable

from nodes_library._outcomes import outcome_field, outcome_problems, outcomes
from nodes_library._tools import CONVERSATION
from nodes_library._writing import router
from studio.model.kinds import (
    END,
    Action,
    Code,
    Part,
    Problem,
    Route,
    RouterKind,
    Settings,
    Text,
)


class ToolCalls(RouterKind):
    id = "tool_calls"
    title = "Tool calls"
    icon = "wrench"
    description = "One route when the model called a tool, and another when it answered."
    fields = (CONVERSATION,)
    route_fields = (outcome_field(tool_calls="It called a tool", answered="It answered"),)

    def starter(self, part: Part) -> Settings:
        node = part.graph.node(part.name)
        return {"messages": node.settings.get("output")} if node and node.kind == "chat" else {}

    def routes(self, part: Part) -> Iterable[Route]:
        yield Route("tool calls", {"outcome": "tool_calls"})
        yield Route("answered", {"outcome": "answered"}, END)

    def summary(self, part: Part) -> str:
        return Text("tool calls")

    def problems(self, part: Part) -> Iterable[Problem]:
        return outcome_problems(part, ("tool_calls", "answered"))

    def write(self, part: Part, code: Code) -> Action:
        labels = {name: code.target(route.label) for name, route in outcomes(part).items()}
        calls = f'getattr({code.read(part["messages"], "[]")}[-1], "tool_calls", None)'
        called, answered = labels["tool_calls"], labels["answered"]
        return router(part, code, [f"if {calls}:", f"    return {called}", f"return {answered}"])

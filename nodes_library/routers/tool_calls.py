"""A router that tells a tool call from an answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nodes_library._outcomes import (
    WithOutcomes,
    outcome,
    outcome_field,
    outcome_problems,
    outcomes,
    swap_fix,
)
from nodes_library._tools import CONVERSATION
from nodes_library._writing import router
from studio.model.kinds import (
    END,
    Action,
    Code,
    NodeKind,
    Part,
    Problem,
    Route,
    RouterKind,
    Settings,
    Text,
)

_ROUTES = (
    outcome("tool_calls", Text("It called a tool")),
    outcome("answered", Text("It answered"), END),
)


class ToolCalls(WithOutcomes, RouterKind):
    id = "tool_calls"
    title = "Tool calls"
    icon = "wrench"
    description = "One route when the model called a tool, and another when it answered."
    keywords = "tools_condition router 工具调用 路由"
    fields = (CONVERSATION,)
    route_fields = (outcome_field(_ROUTES),)

    def starter(self, part: Part) -> Settings:
        node = part.graph.node(part.name)
        return {"messages": node.settings.get("output")} if node and node.kind == "chat" else {}

    def routes(self, part: Part) -> Iterable[Route]:
        return _ROUTES

    def outcomes_to(self, part: Part, target: str) -> Sequence[str]:
        if target == END:
            return ["answered"]
        return ["tool_calls"] if _runs_tools(part, target) else []

    def summary(self, part: Part) -> str:
        return Text("tool calls")

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from outcome_problems(part, ("tool_calls", "answered"))
        called, answered = map(outcomes(part).get, ("tool_calls", "answered"))
        if (
            called
            and answered
            and _runs_tools(part, answered.target)
            and not _runs_tools(part, called.target)
        ):
            message = Text(
                "“{name}” goes to “{tools}” when it has called no tool, and not when it has.",
                name=part.name,
                tools=answered.target,
            )
            fix = swap_fix(answered, "tool_calls")
            yield answered.problem("swapped-routes", message, severity="warning", fix=fix)

    def write(self, part: Part, code: Code) -> Action:
        labels = {name: code.target(route.label) for name, route in outcomes(part).items()}
        calls = f'getattr({code.read(part["messages"], "[]")}[-1], "tool_calls", None)'
        called, answered = labels["tool_calls"], labels["answered"]
        return router(part, code, [f"if {calls}:", f"    return {called}", f"return {answered}"])


def _runs_tools(part: Part, name: str) -> bool:
    node = part.graph.node(name)
    kind = part.kinds.of(node) if node else None
    return isinstance(kind, NodeKind) and kind.runs_tools

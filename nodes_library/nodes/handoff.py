"""Changes the state and jumps, in one `Command`."""

from __future__ import annotations

from collections.abc import Iterable

from nodes_library._rule_checks import ordering_problems
from nodes_library._rules import RULE_FIELDS, choose, rule_route_text
from nodes_library._writing import command_to, function, imported
from nodes_library.nodes.set_state import VALUES, SetState, values
from studio.model.kinds import Action, Code, Field, Part, Problem, Settings, Text, either, literal


class Handoff(SetState):
    id = "handoff"
    title = "Handoff"
    icon = "arrow-bend-down-right"
    description = "Sets keys and jumps to another node, here or in the parent graph."
    keywords = "goto jump transfer command delegate 跳转 转交 移交"
    fields = (
        VALUES,
        Field(
            "parent",
            "Node in the parent graph",
            help="Leaves this subgraph for that node when no edge drawn from here applies.",
        ),
    )
    jump_fields = RULE_FIELDS
    always_jumps = True
    reads_labels = False

    def starter(self, part: Part) -> Settings:
        return {}

    def route_text(self, part: Part, route: Part) -> str:
        return rule_route_text(route)

    def summary(self, part: Part) -> str:
        targets = [jump.target for jump in part.routes] + [part["parent"]]
        if not any(targets):
            return Text("hands over")
        return Text("to {node}", node=either(filter(None, targets)))

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        graphs = part.project.graphs.values()
        parents = (
            [g for g in graphs if any(n.subgraph == part.graph.name for n in g.nodes)]
            if part["parent"]
            else []
        )
        if part["parent"] and not (parents and all(g.node(part["parent"]) for g in parents)):
            message = Text(
                "“{name}” hands over to “{parent}”, which is not a node of a parent "
                "graph. Correct the name, or draw an edge to a node here.",
                name=part.name,
                parent=part["parent"],
            )
            yield part.problem("unknown-node", message, field="parent")
        elif not part["parent"] and not part.routes:
            message = Text("“{name}” hands over to nothing. Draw an edge from it.", name=part.name)
            yield part.problem("no-routes", message, severity="warning")
        if part.routes:
            yield from ordering_problems(part, has_default=bool(part["parent"]))

    def write(self, part: Part, code: Code) -> Action:
        command = imported(code, "langgraph.types", "Command")
        changed = f"update={values(part, code)}" if part["values"] else ""

        def jump(*arguments: str) -> str:
            return f"{command}({', '.join(filter(None, [*arguments, changed]))})"

        otherwise = "" if part.routes else jump()
        if part["parent"]:
            otherwise = jump(f"goto={literal(part['parent'])}", f"graph={command}.PARENT")
        body = choose(part, code, lambda r: jump(f"goto={code.target(r.target)}"), otherwise)
        # LangGraph would look for a parent's node in this graph.
        is_local = part.routes and not part["parent"]
        returns = command_to(code, part.routes) if is_local else command
        return function(part, code, body, returns=returns)

"""A router that runs a node once for each item of a list, in parallel."""

from __future__ import annotations

from collections.abc import Iterable

from nodes_library._writing import bare, imported, labels, router, update
from studio.model.kinds import (
    Action,
    Code,
    Control,
    EdgeKind,
    Field,
    Part,
    Problem,
    Route,
    RouterKind,
    Settings,
    Text,
    base_type,
    holds_messages,
    is_pydantic,
    literal,
)


class MapOverList(RouterKind):
    id = "map"
    title = "Map over list"
    category = "Logic"
    color = "success"
    icon = "git-fork"
    description = "Runs the next node once for each item. Collect results in a key that adds."
    fields = (
        Field("list", "List", Control.STATE_KEY, "items", required=True, key_type="list[str]"),
        Field(
            "item",
            "Each gets its item in",
            Control.STATE_KEY,
            "item",
            required=True,
            key_type="str",
        ),
    )
    route_kind = EdgeKind.SEND

    def starter(self, part: Part) -> Settings:
        keys = (key for key in part.keys.values() if not holds_messages(key) and not key.reducer)
        return {"list": next((k.name for k in keys if base_type(part, k.name) == "list"), None)}

    def routes(self, part: Part) -> Iterable[Route]:
        kinds = {getattr(route.record, "kind", None) for route in part.routes}
        if EdgeKind.SEND not in kinds:
            yield Route("each")
        if EdgeKind.CONDITIONAL not in kinds:
            yield Route("none", kind=EdgeKind.CONDITIONAL)

    def summary(self, part: Part) -> str:
        return Text("each {item} in {list}", item=part["item"], list=part["list"])

    def item_key(self, part: Part) -> str:
        return str(part["item"])

    def problems(self, part: Part) -> Iterable[Problem]:
        if base_type(part, part["list"]) in ("str", "int", "float", "bool"):
            message = Text(
                "“{list}” is not a list. Choose one for the map after “{name}”.",
                list=part["list"],
                name=part.name,
            )
            yield part.problem("wrong-key-type", message, field="list")
        if part.keys[part["item"]].settings.get("context"):
            message = Text(
                "“{item}” is context, so it cannot take an item. Choose a state key.",
                item=part["item"],
            )
            yield part.problem("context-written", message, field="item")
        sends, _ = _split(part)
        if not sends or any(not part.graph.node(route.target) for route in sends):
            message = Text(
                "The map after “{name}” needs a node to run for each item. Draw to one.",
                name=part.name,
            )
            yield part.problem("missing-route", message)

    def write(self, part: Part, code: Code) -> Action:
        sends, empty = _split(part)
        send, items = imported(code, "langgraph.types", "Send"), code.read(part["list"], "[]")
        changed = update({part["item"]: "item"})
        given = f"{{**state, {changed[1:]}"
        if is_pydantic(part.graph):
            given = f"state.model_copy(update={changed})"
        lists = (f"[{send}({literal(r.target)}, {given}) for item in items]" for r in sends)
        body, returns = [f"items = {bare(items)}", f"return {' + '.join(lists)}"], send
        if empty:
            taken = ", ".join(code.target(route.label) for route in empty)
            body[1:1] = ["if not items:", f"    return [{taken}]"]
            returns += f" | {labels(code, empty)}"
        return router(part, code, body, returns=f"list[{returns}]")


def _split(part: Part) -> tuple[list[Part], list[Part]]:
    """The routes taken for each item, and those taken when there is none."""
    routes = part.routes
    sends = [route for route in routes if getattr(route.record, "kind", None) is EdgeKind.SEND]
    return sends, [route for route in routes if route not in sends]

"""A router that runs a node once for each item of a list, in parallel."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from nodes_library._outcomes import after_outcome
from nodes_library._writing import bare, imported, labels, router, update
from studio.model.kinds import (
    END,
    Action,
    Code,
    Control,
    EdgeKind,
    Field,
    Fix,
    Part,
    Problem,
    Renamed,
    Route,
    RouterKind,
    Settings,
    Text,
    base_type,
    holds_messages,
    is_position,
    is_pydantic,
    key_paths,
    literal,
    parse_schema,
    set_key_type,
    unique_name,
)

_EACH = Route("each", title=Text("For each item"))
_NONE = Route("none", kind=EdgeKind.CONDITIONAL, title=Text("The list is empty"))


class MapOverList(RouterKind):
    id = "map"
    title = "Map over list"
    category = "Logic"
    color = "success"
    icon = "git-fork"
    description = "Runs the next node once for each item. Collect results in a key that adds."
    keywords = "for each foreach parallel batch fan out fanout router 遍历 并行 批量 映射 路由"
    fields = (
        Field("list", "List", Control.KEY_OR_FIELD, "items", required=True, key_type="list[str]"),
        Field(
            "item",
            "Each gets its item in",
            Control.STATE_KEY,
            "item",
            required=True,
            key_type="str",
        ),
        Field(
            "concurrency",
            "Most at once",
            Control.INTEGER,
            help="The other items wait their turn. It also limits the graph's other parallel work.",
            placeholder="No limit",
            minimum=1,
        ),
    )
    route_kind = EdgeKind.SEND

    def starter(self, part: Part) -> Settings:
        keys = (part.keys[path] for path in key_paths(part.graph))
        keys = (key for key in keys if not holds_messages(key) and not key.reducer)
        return {"list": next((k.name for k in keys if base_type(part, k.name) == "list"), None)}

    def routes(self, part: Part) -> Iterable[Route]:
        sends, empty = _split(part)
        return [route for route, drawn in ((_EACH, sends), (_NONE, empty)) if not drawn]

    def routes_to(self, part: Part, target: str) -> Sequence[Route]:
        sends, empty = _split(part)
        if target != END and not sends:
            return [_EACH]
        # A route that is drawn already keeps its own label, and is then led to the new target.
        none = replace(_NONE, label=empty[0].label) if empty else _NONE
        if target == END:
            return [none]
        taken = {route.label for route in part.routes}
        return [none, replace(_EACH, label=unique_name(target, taken.__contains__))]

    def route_text(self, part: Part, route: Part) -> str:
        return after_outcome((_EACH if _is_send(route) else _NONE).label, route)

    def concurrency(self, part: Part) -> int | None:
        limit: int | None = part["concurrency"]
        return limit

    def summary(self, part: Part) -> str:
        return Text("each {item} in {list}", item=part["item"], list=part["list"])

    def item_key(self, part: Part) -> str:
        return str(part["item"])

    def follow_keys(self, part: Part, renamed: Renamed) -> None:
        if annotation := _unfollowed_type(part):
            holder = tuple(step for step in part["list"].split(".") if not is_position(step))
            inside = {
                path[len(holder) :]: name
                for path, name in renamed.items()
                if path[: len(holder)] == holder != path
            }
            set_key_type(part, part["item"], annotation, inside)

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
        if _unfollowed_type(part):
            message = Text(
                "“{item}” does not have the type of an item of “{list}”.",
                item=part["item"],
                list=part["list"],
            )
            fix = Fix(Text("Give it that type"), lambda p: self.follow_keys(part.live(p), {}))
            yield part.problem("wrong-key-type", message, severity="warning", field="item", fix=fix)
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


def _unfollowed_type(part: Part) -> str:
    """The type of the list's items, if they or the item's key have fields, and the two differ."""
    whole, key = part.keys.get(part["list"]), part.graph.state.get(part["item"])
    if not (whole and key) or key.name == part["list"].partition(".")[0]:
        return ""
    listed, own = parse_schema(whole.type), parse_schema(key.type)
    differs = listed.is_list and (listed.fields or own.fields) and listed.item != own
    return listed.item.annotation if differs else ""


def _is_send(route: Part) -> bool:
    return getattr(route.record, "kind", None) is EdgeKind.SEND


def _split(part: Part) -> tuple[list[Part], list[Part]]:
    """The routes taken for each item, and those taken when there is none."""
    routes = part.routes
    sends = list(filter(_is_send, routes))
    return sends, [route for route in routes if route not in sends]

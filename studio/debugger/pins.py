"""Pins in words, and the pin that gives a past result again."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath, path_text
from studio.core.text import Text, listed
from studio.debugger.threads.steps import TaskRun
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Span
from studio.debugger.threads.values import is_message
from studio.protocol.graphs import GraphInfo
from studio.protocol.packing import to_json
from studio.protocol.pins import GOTO, LIVE_MODELS, TIMEOUT, UNCHECKED, Pin

_SHOWN = 60
_RETURNED = "__return__"


def describe(pin: Pin) -> Text:
    name, value = pin.name.removesuffix(UNCHECKED), pin.value
    if pin == LIVE_MODELS:
        return Text("models are live")
    if pin.kind == "value":
        text = to_json(value)
        shown = text[:_SHOWN] + "…" * (len(text) > _SHOWN)
        return Text("{name} gives {value}", name=name, value=shown)
    if pin.kind == "live":
        return Text("{name} is live", name=name)
    if pin.kind == "recorded":
        return Text("{name} is recorded", name=name)
    if value == TIMEOUT:
        return Text("{name} times out", name=name)
    if value:
        return Text("{name} fails with {error}", name=name, error=value)
    return Text("{name} fails", name=name)


def pins_line(pins: Iterable[Pin]) -> Text:
    return Text("Pinned: {pins}.", pins=listed(map(describe, pins)))


def node_name(place: NodePath, shape: GraphInfo | None) -> str:
    """The name that means this node and no other."""
    graph = shape.graph_at(place[:-1]) if shape else None
    is_known = len(place) == 1 or bool(graph and any(n.name == place[-1] for n in graph.nodes))
    is_ambiguous = shape is not None and _occurs_inside(shape, place)
    return "/" * is_ambiguous + path_text(place) + UNCHECKED * (not is_known)


def tools_of(shape: GraphInfo | None) -> set[str]:
    return set(shape.tool_names() if shape else ())


def tool_name(tool: str, known: set[str]) -> str:
    return path_text((tool,)) + UNCHECKED * (tool not in known)


def _occurs_inside(shape: GraphInfo, place: NodePath) -> bool:
    if place == (place[-1],) and place[-1] in shape.tool_names():
        return True
    for inner in (node.graph for node in shape.parts if node.graph):
        graph = inner.graph_at(place[:-1])
        if (graph and any(n.name == place[-1] for n in graph.nodes)) or _occurs_inside(
            inner, place
        ):
            return True
    return False


def has_result(span: Span) -> bool:
    """A node that makes tool calls has none of its own, as its messages answer just those calls."""
    is_node = span.task is not None and not span.task.uses
    return span.status == "done" and (span.kind == "tool" or is_node)


def pin_of(thread: Thread, span: Span, shape: GraphInfo | None) -> Pin:
    """The pin that has a tool or a node give what it gave here."""
    if task := span.task:
        name, value = node_name(task.place, shape), _update(thread, task, shape)
    else:
        output = span.ended and span.ended.output
        name, value = (
            tool_name(span.name, tools_of(shape)),
            thread.value(output).plain() if output else None,
        )
        if isinstance(value, dict) and is_message(value):
            value = value["content"]
        elif isinstance(value, dict) and {"update", "goto", "graph"} <= value.keys():
            raise StudioError(
                ErrorCode.REQUEST,
                "“{name}” gave a Command, which a pin cannot hold. Replay the run to keep it.",
                name=span.name,
            )
    return Pin(name, "value", json.loads(to_json(value)))


def _update(thread: Thread, task: TaskRun, shape: GraphInfo | None) -> Any:
    assert task.ended
    update = {key: value.plain() for key, value in thread.values(task.ended.writes).items()}
    if _RETURNED in update:
        return update[_RETURNED]
    before = task.step.state if task.step else {}
    for key, value in update.items():
        items = value if isinstance(value, list) else [value]
        if items and all(map(is_message, items)):
            update[key] = _new_messages(items, key in before and thread.value(before[key]).plain())
    graph = shape.graph_at(task.place[:-1]) if shape else None
    edges = (edge for edge in (graph.edges if graph else ()) if task.path[-1] in edge.sources)
    taken = {edge.target for edge in edges if edge.kind in ("normal", "join")}
    taken |= {target for routes in task.ended.routers or () for _, target in routes}
    goto = [target for _, target in task.ended.routes if target not in taken]
    return {**update, GOTO: goto} if goto else update


def _new_messages(written: list[Any], before: Any) -> list[Any]:
    """A subgraph hands back the whole conversation. A kept id would replace an earlier message."""
    old = {each.get("id") for each in before or () if is_message(each)} - {None}
    new = (each for each in written if each.get("id") not in old)
    return [{k: v for k, v in each.items() if k == "content" or (v and k != "id")} for each in new]

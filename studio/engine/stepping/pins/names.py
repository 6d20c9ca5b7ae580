"""Refuses a pin that names nothing, since the real code would run in its place."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel

from ....core.errors import ErrorCode, StudioError
from ....core.hints import did_you_mean
from ....core.paths import NodePath, is_middleware, path_text
from ....core.text import Text, sentences
from ....protocol.graphs import GraphInfo
from ....protocol.pins import UNCHECKED, Pin, tool_paths
from ...compat import Graph
from ...compat.stand_ins import TaskFunction
from ...describe import describe
from ...recording.pins import faults


def check(pins: Sequence[Pin], graph: Graph, names: dict[str, Any]) -> None:
    for pin in pins:
        if pin.kind == "fail" and pin.value and not faults.is_of_client(pin.value):
            faults.error_class(pin.value, names)
    if not (named := [pin for pin in pins if pin.name and not pin.name.endswith(UNCHECKED)]):
        return
    shape = describe(graph)
    nodes = list(_nodes(shape, ()))
    tools = list(_tools(shape, ()))
    for pin in named:
        if not any(map(pin.names, nodes + tools)):
            _check_unplaced(pin, nodes, tools)


def _check_unplaced(pin: Pin, nodes: list[NodePath], tools: list[NodePath]) -> None:
    """A node's own code may call any tool, task or graph that the program has made."""
    placed = {path[-1] for path in nodes + tools}
    loose = sorted(set(_made()) - placed)
    *outer, last = pin.path
    if last in loose and set(outer) <= {"", *loose, *(name for path in nodes for name in path)}:
        return
    known = [path_text(path) for path in nodes if not is_middleware(path[-1])]
    known += dict.fromkeys([*(path[-1] for path in tools), *loose])
    message = sentences(
        Text("The pin “{name}” names no node or tool.", name=pin.name),
        did_you_mean(pin.name, known),
        Text("The names are: {names}.", names=", ".join(known)),
        Text("For one that is made only during the run, end its name with a question mark."),
    )
    raise StudioError(ErrorCode.REQUEST, message)


def _nodes(shape: GraphInfo, outer: NodePath) -> Iterator[NodePath]:
    if not (shape.functional and not outer):  # An entrypoint is the whole run.
        yield from ((*outer, node.name) for node in shape.nodes)
    for node in shape.parts:
        yield from _nodes(node.graph, (*outer, node.name)) if node.graph else ()


def _tools(shape: GraphInfo, outer: NodePath) -> Iterator[NodePath]:
    for tool in shape.agent.tools if shape.agent else ():
        yield from tool_paths(tool.name, (*outer, "tools"))
    for node in shape.parts:
        yield from _tools(node.graph, (*outer, node.name)) if node.graph else ()


def _made() -> Iterator[str]:
    """The names of all tools, tasks and nodes that there are in this process."""
    objects = gc.get_objects()
    kinds = {BaseTool, Pregel, TaskFunction}
    wanted = {kind for kind in set(map(type, objects)) if kinds.intersection(kind.__mro__)}
    for each in (each for each in objects if type(each) in wanted):
        if isinstance(each, Pregel):
            yield from (name for name in each.nodes if not name.startswith("__"))
        else:
            yield each.name if isinstance(each, BaseTool) else each.func.__name__

"""Refuses a breakpoint at which a run could never pause."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import path_text
from studio.debugger.breakpoints import condition_problem
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import Breakpoint


def check_condition(point: Breakpoint) -> None:
    if problem := point.condition and condition_problem(point.condition):
        option = "--break-line if" if point.kind == "line" else "--break-if"
        raise StudioError(
            ErrorCode.REQUEST,
            "{option} {condition}: {problem}",
            option=f"--break-tool {point.tool} if" if point.tool else option,
            condition=point.condition,
            problem=problem,
        )


def check_breakpoints(points: list[Breakpoint], info: GraphInfo) -> None:
    for point in points:
        check_condition(point)
        if point.tool and (tools := info.tool_names()) and point.tool not in tools:
            # It is no error, since a middleware or another tool may bring the tool.
            known = ", ".join(tools)
            print(f"Warning: no agent lists “{point.tool}”. They list: {known}.", file=sys.stderr)
        if point.key and point.key not in (keys := dict.fromkeys(_keys_of(info))):
            raise StudioError(
                ErrorCode.REQUEST,
                "There is no key “{key}”. The keys are: {keys}.",
                key=point.key,
                keys=", ".join(keys),
            )
        for depth, name in enumerate(point.path[1:-1], 1):
            outer = info.graph_at(point.path[:depth])
            if outer and name not in (names := [node.name for node in outer.parts]):
                # It is no error, since a tool may make a sub-agent as it runs.
                print(f"Warning: “{name}” is not among {', '.join(names)}.", file=sys.stderr)
        graph = info.graph_at(point.path[:-1]) if point.path else None
        names = [node.name for node in graph.parts] if graph else []
        # Tasks, and subgraphs that a node builds as it runs, are not known beforehand.
        outer_known = not point.path or any(node.name == point.path[0] for node in info.parts)
        if (graph and point.path[-1] not in names) or not outer_known:
            listed = ", ".join(names or [node.name for node in info.parts])
            raise StudioError(
                ErrorCode.REQUEST,
                "There is no node “{node}”. The nodes are: {listed}.",
                node=path_text(point.path),
                listed=listed,
            )


def _keys_of(graph: GraphInfo) -> Iterator[str]:
    yield from (key.name for key in graph.keys)
    for node in graph.nodes:
        yield from _keys_of(node.graph) if node.graph else ()

"""Decides where a run pauses. Each check returns a sentence for the user, or nothing."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from ...core.paths import NodePath, path_of, path_text
from ...core.text import Text
from ...protocol.requests import Breakpoint, Start
from ..tasks import Task

State = Callable[[], Mapping[str, Any]]


class BreakpointChecker:
    def __init__(self, start: Start, names: Mapping[str, Any]) -> None:
        self.until = start.until
        """Where Run to here stops, once."""
        self._names = names
        self._true: set[tuple[str, str]] = set()
        self._tool_calls = Counter({} if start.kind == "input" else start.position.tool_calls)
        self._repeated = Counter(start.position.repeated_calls)
        self._places: dict[str, NodePath] = {}
        """By namespace, the place of each graph that is a sub-agent or lies in one."""
        self._counting = threading.Lock()
        self.set(start.breakpoints)

    def set(self, points: Iterable[Breakpoint]) -> None:
        self._points = [point for point in points if point.enabled]

    def before(self, paths: Collection[NodePath], state: State) -> str:
        if self.until in paths:
            return Text("Reached {node}", node=path_text(self.until or ()))
        return self._at_node("before", paths, state)

    def before_tools(self, tasks: Sequence[Task], leaving_pause: bool) -> tuple[str, Task | None]:
        """Count the calls that these tasks are about to make. It also gives the task that hit.

        A breakpoint that names the sub-agent which a tool runs is tested here too.
        """
        hits = [
            (self._at_tool(use.tool, arguments, task, leaving_pause or task.entered), task)
            for task in tasks
            for use, arguments in zip(task.uses, task.arguments, strict=True)
        ]
        hits += [(self._in_subagent(task, leaving_pause), task) for task in tasks]
        return next((hit for hit in hits if hit[0]), ("", None))

    def _in_subagent(self, task: Task, leaving_pause: bool) -> str:
        if (place := task.place) == task.path:
            return ""
        self._places[task.loop.namespace] = place[: len(path_of(task.loop.namespace))]
        # A sub-agent's own breakpoint is at its START.
        place = place[:-1] if task.hidden and task.loop.subagent else place
        return "" if leaving_pause or task.entered else self.before([place], task.loop.values)

    def inside_node(self, task: Task, tool: str, arguments: Any) -> str:
        """A node that starts again passes the calls that it had come to before."""
        if passes := self._repeated[task.id] > 0:
            self._repeated[task.id] -= 1
        return self._at_tool(tool, arguments, task, passes)

    def _at_tool(self, tool: str, arguments: Any, task: Task, passes: bool) -> str:
        """Count a call. One that `passes` has had its pause in an earlier run."""
        with self._counting:
            count = self._tool_calls[tool] = self._tool_calls[tool] + 1
        for point in () if passes else self._points:
            if point.kind != "tool" or point.tool != tool or count < point.hits:
                continue
            if not point.condition:
                if point.hits > 1:
                    return Text("Breakpoint before call {n} of {tool}", n=count, tool=tool)
                return Text("Breakpoint before {node}", node=tool)
            named = arguments if isinstance(arguments, dict) else {}
            if hit := self._test(point.condition, task.loop.values, {"args": arguments, **named}):
                return Text("Breakpoint before {tool}: {why}", tool=tool, why=hit)
        return ""

    def after(
        self, namespace: str, ran: Collection[NodePath], changed: Collection[str], state: State
    ) -> str:
        """It is asked when a superstep's writes have been applied."""
        if place := self._places.get(namespace):
            ran = [*ran, *((*place, path[-1]) for path in ran)]
        hits = [self._at_node("after", ran, state)]
        for point in self._points:
            if point.kind == "change" and point.key in changed:
                hits.append(Text("{key} changed", key=point.key))
            elif point.kind == "condition":
                hits.append(self._became_true(namespace, point.condition, state))
        return next(filter(None, hits), "")

    def resumed(self, namespace: str, state: State) -> None:
        """A condition that holds where a run resumes has not just become true."""
        for point in self._points:
            if point.kind == "condition":
                self._became_true(namespace, point.condition, state)

    @property
    def on_error(self) -> bool:
        return any(point.kind == "error" for point in self._points)

    def _at_node(self, kind: str, paths: Collection[NodePath], state: State) -> str:
        for point in self._points:
            if point.kind == kind and point.path in paths:
                if not point.condition:
                    node = path_text(point.path)
                    if kind == "before":
                        return Text("Breakpoint before {node}", node=node)
                    return Text("Breakpoint after {node}", node=node)
                if hit := self._test(point.condition, state):
                    return hit
        return ""

    def _became_true(self, namespace: str, condition: str, state: State) -> str:
        # Pausing at every step while it stays true would make Continue useless.
        key, hit = (namespace, condition), self._test(condition, state)
        if not hit:
            self._true.discard(key)
        elif key in self._true:
            return ""
        else:
            self._true.add(key)
        return hit

    def _test(self, condition: str, state: State, more: Mapping[str, Any] | None = None) -> str:
        return tested(condition, {**self._names, "state": state(), **(more or {})})


def tested(condition: str, names: dict[str, Any]) -> str:
    """Why a run pauses for this condition, or nothing if it goes on."""
    try:
        true = eval(condition, names)
    except (KeyError, IndexError):
        return ""  # The key is not written yet, or is not one of this graph.
    except Exception as error:
        said = f"{type(error).__name__}: {error}"
        return Text("The condition {condition} failed: {error}", condition=condition, error=said)
    return Text("{condition} is true", condition=condition) if true else ""

"""Decides where a run pauses. Each check returns a sentence for the user, or nothing."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from ...core.paths import NodePath, path_text
from ...core.text import Text
from ...protocol.requests import Breakpoint

State = Callable[[], Mapping[str, Any]]


class BreakpointChecker:
    def __init__(self, points: Iterable[Breakpoint], names: Mapping[str, Any]) -> None:
        self.until: NodePath | None = None
        """Where Run to here stops, once."""
        self._names = names
        self._true: set[tuple[str, str]] = set()
        self.set(points)

    def set(self, points: Iterable[Breakpoint]) -> None:
        self._points = [point for point in points if point.enabled]

    def before(self, paths: Collection[NodePath], state: State) -> str:
        if self.until in paths:
            return Text("Reached {node}", node=path_text(self.until or ()))
        return self._at_node("before", paths, state)

    def after(
        self, namespace: str, ran: Collection[NodePath], changed: Collection[str], state: State
    ) -> str:
        """It is asked when a superstep's writes have been applied."""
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

    def _test(self, condition: str, state: State) -> str:
        values = state()
        try:
            true = eval(condition, {**self._names, "state": values})
        except (KeyError, IndexError):
            return ""  # The key is not written yet, or is not one of this graph.
        except Exception as error:
            said = f"{type(error).__name__}: {error}"
            return Text(
                "The condition {condition} failed: {error}", condition=condition, error=said
            )
        return Text("{condition} is true", condition=condition) if true else ""

"""What a runner tells of a load beside the graph, and is told beside the code."""

from __future__ import annotations

from typing import Any

from .events import LiveEvent
from .wire import Message


class ListedGraph(Message):
    """A graph's entry in a `langgraph.json`."""

    file: str
    graph_id: str
    overridden: list[str]
    """The variables that it sets, and that the user's environment has other values for."""


class DemoCall(Message):
    """The values with which a program runs its own graph, as JSON data."""

    input: Any
    context: dict[str, Any]
    config: dict[str, Any]


class LoadReport(LiveEvent):
    """It comes just before the reply to a `Load`, and is not stored."""

    notes: list[str]
    """What was not run or not followed, and what ran that the user may not expect."""
    demo: DemoCall | None = None

"""Tries every hook on a small graph, for a LangGraph that is newer than any we have tested."""

from __future__ import annotations

import asyncio
import operator
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, TypedDict

import langsmith
from langgraph.func import task
from langgraph.graph import END, START, StateGraph
from langgraph.types import RetryPolicy

from ..core.paths import path_text
from ..core.text import Text
from ..protocol import events, wire
from ..protocol.requests import Breakpoint, Go, Options, Position, Start
from .compat import Graph, releases
from .driver import drive
from .engine import Engine, LoadedGraph
from .failures import failure
from .host_process import HostProcess
from .stepping.run import Run

_SECONDS = 20
_STOPS = [("retried",), ("calling", "inner"), ("calling", "inner", "double")]
_EXPECTED = [
    "held retried",
    "ran retried",
    "retried",
    "ran retried",
    "routed on to calling",
    "held calling/inner",
    "ran inner",
    "held calling/inner/double",
    "ran double",
    "saved 7 steps, and ended done",
]


class _State(TypedDict):
    log: Annotated[list[int], operator.add]


async def check() -> None:
    """Raises `StudioError` unless the graph pauses, retries, routes and is saved as it should."""
    seen: list[str] = []
    try:
        async with asyncio.timeout(_SECONDS):
            await _run(seen)
    except Exception as error:
        raise releases.unsupported(failure(error).message) from None
    for expected, found in zip(_EXPECTED, seen, strict=False):
        if expected != found:
            raise releases.unsupported(
                Text(
                    "A test of the debugger expected “{expected}”, and saw “{found}”.",
                    expected=expected,
                    found=found,
                )
            )


async def _run(seen: list[str]) -> None:
    loop = asyncio.get_running_loop()
    runs: list[Run] = []
    steps: list[events.StepSaved] = []

    def listen(encoded: Sequence[bytes]) -> None:
        for event in map(wire.decode, encoded):
            if isinstance(event, events.Paused):
                seen.extend(f"held {path_text(held.path)}" for held in event.tasks)
                loop.call_soon_threadsafe(runs[0].go, Go("continue"))
            elif isinstance(event, events.Retried):
                seen.append("retried")
            elif isinstance(event, events.TaskEnded):
                seen.extend(f"routed {label} to {node}" for label, node in event.routes if label)
            elif isinstance(event, events.StepSaved):
                steps.append(event)

    stops = [Breakpoint("before", path) for path in _STOPS]
    position = Position("test", ["test"], [], 0)
    start = Start("input", position, "", Options(), "continue", stops, input={"log": []})
    with (
        tempfile.TemporaryDirectory() as folder,
        Engine(Path(folder), HostProcess(listen)) as engine,
        langsmith.tracing_context(enabled=False),
    ):
        ended = await drive(engine, LoadedGraph(_graph(seen)), start, runs.append)
    outcome = ended.error.message if ended.error else ended.status
    seen.append(f"saved {len(steps)} steps, and ended {outcome}")


def _graph(seen: list[str]) -> Graph:
    """An async node that fails once and routes, then a sync subgraph with a `@task` in it."""

    async def retried(state: _State) -> dict[str, Any]:
        seen.append("ran retried")
        if seen.count("ran retried") == 1:
            raise ConnectionError
        return {"log": [1]}

    @task
    def double(number: int) -> int:
        seen.append("ran double")
        return 2 * number

    def inner(state: _State) -> dict[str, Any]:
        seen.append("ran inner")
        return {"log": [double(state["log"][-1]).result()]}

    subgraph = StateGraph(_State).add_node(inner).add_edge(START, "inner").compile()
    builder = StateGraph(_State)
    builder.add_node(retried, retry_policy=RetryPolicy(initial_interval=0, jitter=False))
    builder.add_node("calling", lambda state: subgraph.invoke(state))
    builder.add_edge(START, "retried")
    builder.add_conditional_edges("retried", lambda state: "on", {"on": "calling", "off": END})
    return builder.compile()

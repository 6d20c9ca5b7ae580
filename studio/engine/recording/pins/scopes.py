"""Which pin holds for the running tool or node."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....core.paths import NodePath
from ....protocol.pins import LIVE_MODELS, Pin, pin_at, tool_paths
from ...tasks import current
from ..tool_calls import ToolCall, running_tool


def paths_of(call: ToolCall) -> list[NodePath]:
    task = call.task
    return tool_paths(call.name, task.path, task.place) if task else [(call.name,)]


def is_live(pins: Sequence[Pin], is_model: bool) -> bool:
    """Whether a replay makes a call from here for real. The innermost pin decides."""
    if not (modes := [pin for pin in pins if not pin.replaces]):
        return False
    nearest = next(filter(None, (pin_at(modes, *paths) for paths in _scopes())), None)
    return nearest.kind == "live" if nearest else is_model and LIVE_MODELS in modes


def _scopes() -> Iterator[list[NodePath]]:
    """The paths of each tool and node that the running code is inside, innermost first."""
    task, call = current.get(), running_tool.get()
    while task or call:
        if call and (call.task is task or task is None):
            yield paths_of(call)
            call = call.outer
        elif task:
            yield [task.path, task.place]
            task = task.parent

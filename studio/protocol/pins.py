"""What stands in for a node or a tool in a run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from ..core.errors import ErrorCode, StudioError
from ..core.paths import NodePath, parse_path
from .wire import Message

PinKind = Literal["value", "fail", "live", "recorded", "off"]
"""`live` and `recorded` count in a replay. `off` takes away a pin that the thread has."""

GOTO = "$goto"
"""In a node's value, the nodes that it goes to, as by a `Command`."""
TIMEOUT = "timeout"
UNCHECKED = "?"
"""It ends the name of what exists only once the run has begun, such as an MCP server's tool."""

_FAILURE = re.compile(rf"|{TIMEOUT}|[45]\d\d|(\w+\.)*[A-Z]\w*(:.*)?", re.DOTALL)


class Pin(Message, tag="Pin", fields="name kind value"):
    name: str
    """The end of a node's or a tool's path, as in `research/model`. `/model` is a whole path."""
    kind: PinKind
    value: Any = None
    """The result as JSON data. For `fail`, a text: "", `TIMEOUT`, a status or an error's class."""

    @property
    def path(self) -> NodePath:
        return parse_path(self.name.removesuffix(UNCHECKED))

    @property
    def replaces(self) -> bool:
        """Whether the code of its node or tool is left out."""
        return self.kind in ("value", "fail")

    def names(self, path: NodePath) -> bool:
        own = self.path
        return bool(self.name) and ("", *path)[-len(own) :] == own


LIVE_MODELS = Pin("", "live")
"""In a replay, models are asked, and all else comes from the recording."""


def failing(name: str, how: str = "") -> Pin:
    if not _FAILURE.fullmatch(how):
        raise StudioError(
            ErrorCode.REQUEST,
            "“{how}” is no way to fail. Give timeout, a status from 400 to 599, or the class of "
            "an error, as in “ValueError: no such order”.",
            how=how,
        )
    return Pin(name, "fail", how)


def merged(*groups: Iterable[Pin]) -> list[Pin]:
    """A later pin takes the place of an earlier one of the same name."""
    latest = {pin.path: pin for group in groups for pin in group}
    return [pin for pin in latest.values() if pin.kind != "off"]


def pin_at(pins: Sequence[Pin], *paths: NodePath) -> Pin | None:
    """The pin that names most of one of these paths. A tool's path ends with its name."""
    fitting = (pin for pin in pins if any(map(pin.names, paths)))
    return max(fitting, key=lambda pin: len(pin.path), default=None)


def tool_paths(tool: str, *nodes: NodePath) -> list[NodePath]:
    """A tool is named after the node that calls it, or after the agent around that."""
    return [(*outer, tool) for node in nodes for outer in (node, node[:-1] or node)]

"""What stands in for a node or a tool in a run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from ..core.paths import NodePath, parse_path
from .wire import Message

PinKind = Literal["value", "fail", "live", "recorded", "off"]
"""`live` and `recorded` count in a replay. `off` takes away a pin that the thread has."""

GOTO = "$goto"
"""In a node's value, the nodes that it goes to, as by a `Command`."""


class Pin(Message, tag="Pin", fields="name kind value"):
    name: str
    """A tool's or a node's name, at any depth, or the end of its path, as in `research/model`."""
    kind: PinKind
    value: Any = None
    """The result as JSON data. For `fail`: "", "timeout", an HTTP status or an error's class."""

    @property
    def replaces(self) -> bool:
        """Whether the code of its node or tool is left out."""
        return self.kind in ("value", "fail")


LIVE_MODELS = Pin("", "live")
"""In a replay, models are asked, and all else comes from the recording."""


def merged(*groups: Iterable[Pin]) -> list[Pin]:
    """A later pin takes the place of an earlier one of the same name."""
    latest = {pin.name: pin for group in groups for pin in group}
    return [pin for pin in latest.values() if pin.kind != "off"]


def pin_at(pins: Sequence[Pin], *paths: NodePath) -> Pin | None:
    """The pin that names most of one of these paths. A tool's path ends with its name."""
    named = [(parse_path(pin.name), pin) for pin in pins if pin.name]
    fitting = [each for each in named if any(path[-len(each[0]) :] == each[0] for path in paths)]
    return max(fitting, key=lambda each: len(each[0]))[1] if fitting else None

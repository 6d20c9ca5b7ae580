"""What a run looks like on the canvas. None of it is stored on the model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from studio.core.paths import NodePath
from studio.ui.kit.i18n import tr


class NodeState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    NEXT = "next"
    PAUSED = "paused"
    WAITING = "waiting"
    FAILED = "failed"


class RowMark(NamedTuple):
    """What a run says of a tool or a middleware. With no state, it is a remark."""

    state: NodeState | None
    text: str
    help: str = ""


@dataclass(frozen=True, slots=True)
class NodeMark:
    state: NodeState | None = None
    count: int = 0
    """How often it has run."""
    seconds: float | None = None
    message: str = ""
    """Why the node failed, which is shown under it."""
    warning: str = ""
    heat: float = 0.0
    """How strongly the card is tinted, from 0 to 1."""
    note: str = ""
    """An extra word for the badge, such as “cached”."""
    rows: tuple[RowMark | None, ...] = ()
    """On an agent's card, one item for each row."""
    pin: str = ""
    """The word for the node's pin."""


class CardPins(NamedTuple):
    """The words for the pin of a node and for those of its rows. No pin is an empty word."""

    node: str
    rows: tuple[str, ...]

    def on(self, mark: NodeMark) -> NodeMark:
        """A row that is at work or has failed goes on saying so."""
        rows = tuple(
            RowMark(None, word) if word and (not row or row.state is NodeState.DONE) else row
            for word, row in zip_longest(self.rows, mark.rows)
        )
        return replace(mark, pin=self.node, rows=rows)


class Hop(NamedTuple):
    """A move along an edge of the graph at `path`. For a join, any of its sources will do."""

    path: NodePath
    source: str
    target: str
    label: str | None = None
    """The label, which tells apart several routes between the same two nodes."""


class Dot(StrEnum):
    """How a breakpoint is drawn."""

    PLAIN = "plain"
    CONDITIONAL = "conditional"
    DISABLED = "disabled"


class RunOverlay(QObject):
    changed = Signal()
    breakpoint_clicked = Signal(object)
    """Carries the `NodePath` whose dot, or the place for one, was clicked."""
    tool_breakpoint_clicked = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.nodes: Mapping[NodePath, NodeMark] = {}
        self.taken: frozenset[Hop] = frozenset()
        self.latest: frozenset[Hop] = frozenset()
        self.breakpoints: Mapping[NodePath, Dot] = {}
        self.tool_breakpoints: Mapping[str, Dot] = {}
        self.pins: Mapping[NodePath, CardPins] = {}

    def marks_in(self, graph: NodePath) -> dict[str, NodeMark]:
        """By node, what the run and the pins put on the cards of one graph."""
        marks = {at[-1]: mark for at, mark in self.nodes.items() if at[:-1] == graph}
        pinned = ((at[-1], pins) for at, pins in self.pins.items() if at[:-1] == graph)
        return marks | {name: pins.on(marks.get(name, NodeMark())) for name, pins in pinned}

    def show(
        self,
        nodes: Mapping[NodePath, NodeMark],
        taken: Iterable[Hop] = (),
        latest: Iterable[Hop] = (),
    ) -> None:
        """Replace the whole picture. The canvas repaints only what differs."""
        self.nodes, self.taken, self.latest = dict(nodes), frozenset(taken), frozenset(latest)
        self.changed.emit()

    def clear(self) -> None:
        self.show({})

    def set_pins(self, cards: Mapping[NodePath, CardPins]) -> None:
        self.pins = cards
        self.changed.emit()

    def set_breakpoints(
        self, cards: Mapping[NodePath, Dot], tools: Mapping[str, Dot] | None = None
    ) -> None:
        self.breakpoints, self.tool_breakpoints = dict(cards), dict(tools or {})
        self.changed.emit()


def state_word(state: NodeState) -> str:
    return {
        NodeState.RUNNING: tr("running"),
        NodeState.DONE: tr("done"),
        NodeState.NEXT: tr("next"),
        NodeState.PAUSED: tr("paused"),
        NodeState.WAITING: tr("waiting"),
        NodeState.FAILED: tr("failed"),
    }[state]


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{max(1, round(seconds * 1000))} ms"
    return f"{seconds:.1f} s" if seconds < 60 else f"{int(seconds // 60)} min {int(seconds % 60)} s"

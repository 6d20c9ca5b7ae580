"""Everything that is drawn on a graph but is no part of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from studio.core.paths import NodePath
from studio.model.cards import Flow
from studio.model.graph import Graph
from studio.model.records import END, Point
from studio.ui.canvas.drawing.parts import Card, Wire
from studio.ui.workspace.overlay import Dot, NodeMark, NodeState, RunOverlay

Step = tuple[str, str, str | None]

STATE_TOKENS = {
    NodeState.RUNNING: "accent",
    NodeState.DONE: "success",
    NodeState.NEXT: "warning",
    NodeState.PAUSED: "warning",
    NodeState.WAITING: "purple",
    NodeState.FAILED: "danger",
}
STATE_GLYPHS = {
    NodeState.RUNNING: "spinner-gap-bold",
    NodeState.DONE: "check-bold",
    NodeState.NEXT: "arrow-right-bold",
    NodeState.PAUSED: "pause-fill",
    NodeState.WAITING: "user-bold",
    NodeState.FAILED: "x-bold",
}
HANDLE_RADIUS = 9


@dataclass
class Decor:
    selection: frozenset[int | str] = frozenset()
    hover: Card | Wire | None = None
    target: Card | Wire | None = None
    """What a drag would land on."""
    editable: bool = False
    is_fixed: bool = False
    """A library makes the graph, so no edge can be drawn or moved."""
    marks: Mapping[str, NodeMark] = field(default_factory=dict)
    dots: Mapping[str, Dot] = field(default_factory=dict)
    tool_dots: Mapping[str, Dot] = field(default_factory=dict)
    taken: frozenset[Step] = frozenset()
    latest: frozenset[Step] = frozenset()
    problems: Mapping[str, str] = field(default_factory=dict)
    """The worst severity at each node."""
    usage: Mapping[str, str] | None = None
    """What each node does with the state key that is pointed at, if one is."""

    def show_run(self, overlay: RunOverlay, path: NodePath) -> None:
        self.marks = overlay.marks_in(path)
        self.dots = {at[-1]: dot for at, dot in overlay.breakpoints.items() if at[:-1] == path}
        self.tool_dots = overlay.tool_breakpoints
        self.taken = frozenset(hop[1:] for hop in overlay.taken if hop.path == path)
        self.latest = frozenset(hop[1:] for hop in overlay.latest if hop.path == path)

    def wire_token(self, wire: Wire) -> str:
        selected = wire.edge.id in self.selection
        # One selected edge has grips to show it, so a run may still light it up.
        if wire is self.target or (selected and len(self.selection) > 1):
            return "accent"
        if self.latest and _among(wire, self.latest):
            mark = self.marks.get(wire.target.name)
            return STATE_TOKENS[mark.state] if mark and mark.state else "success"
        if self.taken and _among(wire, self.taken):
            return "success"
        return "accent" if selected else "text" if wire is self.hover else "edge"

    def card_token(self, card: Card) -> str:
        """The colour of a card's border, or an empty string for the plain one."""
        if card.key in self.selection or card is self.target:
            return "accent"
        mark = self.marks.get(card.name)
        return STATE_TOKENS[mark.state] if mark and mark.state else ""

    def handles(self, card: Card, graph: Graph) -> dict[str, Point]:
        """Where to grab a card to draw an `edge` or a `route` from it."""
        if not self.editable or self.is_fixed or card.name == END:
            return {}
        active = card is self.hover or self.selection == {card.key}
        if not active and any(wire.source is card for wire in card.wires):
            return {}
        at = card.outlet
        if graph.routers_from(card.name):
            return {"route": at}
        beside = card.flow.moved(at, 0, 26 if card.flow is Flow.DOWN else 22)
        return {"edge": at, "route": beside} if active else {"edge": at}


def _among(wire: Wire, steps: frozenset[Step]) -> bool:
    edge = wire.edge
    labels = (None, edge.label)
    return any((source, edge.target, text) in steps for source in edge.sources for text in labels)

"""What stands on the canvas for each node and edge."""

from __future__ import annotations

from dataclasses import dataclass, field

from PySide6.QtGui import QPainterPath

from studio.model.cards import Flow
from studio.model.records import Edge, Node, Point
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.canvas.drawing.routing import RoutePlan
from studio.ui.workspace.looks import Look

FRAME_TITLE = 42
"""How far the frame of an agent reaches above its cards."""


@dataclass(slots=True, eq=False)
class Card:
    key: int | str
    name: str
    node: Node | None
    """The card's node, or `None` for START and END."""
    box: Box
    flow: Flow
    wires: dict[Wire, None] = field(default_factory=dict)
    """The wires that meet the card. A dict serves as a set that keeps its order."""
    look: Look | None = None
    """The card's look, which is filled in when it is first drawn."""

    @property
    def outlet(self) -> Point:
        """Where the flow leaves it."""
        box = self.box
        return (box.x, box.bottom) if self.flow is Flow.DOWN else (box.right, box.y)

    @property
    def is_hub(self) -> bool:
        """Whether it has so many wires that careful routes would be slow, and no clearer."""
        return len(self.wires) > 48


@dataclass(slots=True, eq=False)
class Wire:
    """An edge, or one arm of a join."""

    edge: Edge
    source: Card
    target: Card
    text: str
    """The edge's label, and when it is taken."""
    plan: RoutePlan | None = None
    """The route, or `None` until it has been routed for where its cards now stand."""
    offsets: list[float] = field(default_factory=lambda: [0, 0])
    """How far its two ports stand from the middle of their sides."""
    line: list[Point] = field(default_factory=list)
    path: QPainterPath | None = None
    head: QPainterPath | None = None
    label: Box | None = None
    order: tuple[float, int, str] = (0, 0, "")
    """Short edges are routed first, so that longer ones go around them."""
    is_pinned: bool = False
    """Its ports are at set heights, as at the row of a tool, and are not spread."""

    @property
    def is_join(self) -> bool:
        return len(self.edge.sources) > 1

    @property
    def at_hub(self) -> bool:
        return self.source.is_hub or self.target.is_hub

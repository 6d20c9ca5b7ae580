"""One graph's cards, wires and notes, kept in step with the model."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from operator import attrgetter

from studio.model.agents import TOOLS, agent_of
from studio.model.cards import CARD, TERMINAL, flow_of, size_of
from studio.model.graph import Graph
from studio.model.project import Change
from studio.model.records import TERMINALS, Edge, Node, Note, Point, Router
from studio.ui.canvas.drawing.geometry import Box, Grid, distance_to
from studio.ui.canvas.drawing.parts import FRAME_TITLE, Card, Wire
from studio.ui.canvas.drawing.wiring import Wiring

GROUP_TITLE = 32
_SMALL = 32
"""Up to this many wires, all are routed afresh after each change, always to the same picture."""
_FEW_PLACES = 40


class Scene:
    def __init__(self, graph: Graph, text_of: Callable[[Edge], str] = attrgetter("label")) -> None:
        self.graph, self.text_of = graph, text_of
        self.flow = flow_of(graph)
        self.cards: dict[str, Card] = {}
        self.grid: Grid[Card] = Grid()
        self.wiring = Wiring(self.grid)
        self.wires: dict[int, list[Wire]] = {}
        self.notes: dict[int, Box] = {}
        self.version = 0
        """A number that rises whenever something is added, removed or moved."""
        self._bounds = (-1, Box(0, 0, 0, 0))
        for name in TERMINALS:
            self._add_card(name, name, None)
        for node in graph.nodes:
            self._add_card(node.id, node.name, node)
        for edge in graph.edges:
            self._add_wires(edge)
        self._read_notes()

    @property
    def is_small(self) -> bool:
        return len(self.wiring.wires.boxes) <= _SMALL

    def bounds(self) -> Box:
        """The box around the cards and notes."""
        if self._bounds[0] != self.version:
            boxes = (*self.grid.boxes.values(), *self.notes.values(), *self._frames())
            self._bounds = self.version, Box.around(boxes)
        return self._bounds[1]

    def frame(self) -> Box | None:
        """The box around an agent's own cards, if the graph is one."""
        if (agent := agent_of(self.graph)) is None:
            return None
        if not (cards := [*filter(None, map(self.cards.get, (agent.model_node, TOOLS)))]):
            return None
        box = Box.around(card.box for card in cards)
        return box.grown(18)._replace(top=box.top - FRAME_TITLE)

    def full_bounds(self) -> Box:
        """The box around everything, with the wires that go around the outside."""
        if len(self.wiring.wires.boxes) <= 2 * _SMALL:
            self.route(None)
        return Box.around((self.bounds(), *self.wiring.wires.boxes.values()))

    def box_of(self, key: int | str) -> Box | None:
        if card := self.card_of(key):
            return card.box
        if isinstance(key, int) and self.wires.get(key):
            return Box.around(self.wiring.wires.boxes[wire] for wire in self.wires[key])
        return self.notes.get(key) if isinstance(key, int) else None

    def card_of(self, key: int | str) -> Card | None:
        if isinstance(key, str):
            return self.cards[key]
        record = self.graph.get(key)
        return self.cards.get(record.name) if isinstance(record, Node) else None

    def follow(self, changes: Sequence[Change]) -> None:
        names: set[str] = set()
        edges: set[int] = set()
        for change in changes:
            if change.graph != self.graph.name:
                continue
            if change.part == "position":
                names.add(change.key)
            for record in (change.old, change.new):
                if isinstance(record, Node):
                    names.add(record.name)
                elif isinstance(record, Edge):
                    edges.add(record.id)
                elif isinstance(record, Router):
                    names.add(record.source)
        places = [box for name in names for box in self._sync_card(name, edges)]
        for edge_id in edges:
            self._sync_edge(edge_id)
        for card in self.cards.values():
            card.look = None  # A summary may mention a model, a tool or a subgraph.
        if self._read_notes() or places or edges:
            self.version += 1
        if places or edges:
            self._reroute(places)
            self._read_flow()

    def shift(self, cards: Collection[Card], dx: float, dy: float) -> None:
        """Show cards somewhere else, while they are dragged. `settle` puts them back."""
        self.version += 1
        before = self._frames()
        for card in cards:
            card.box = card.box.moved(dx, dy)
            self.grid.put(card, card.box)
        self.wiring.damage += before + self._frames()
        # Wires do not dodge a card that has none, since it may be dropped on one of them.
        if self.is_small and any(card.wires for card in cards):
            self._loosen(list(self.wiring.wires.boxes))
            return
        for wire in {wire for card in cards for wire in card.wires}:
            if wire.source in cards and wire.target in cards:
                self.wiring.translate(wire, dx, dy)
            else:
                self.wiring.loosen(wire)

    def settle(self, cards: Iterable[Card]) -> None:
        """Put dragged cards where the model has them, and route around them with care."""
        held = [card for card in cards if self.cards.get(card.name) is card]
        self._reroute([box for card in held for box in self._move(card, self._box(card.name))])
        self._read_notes()
        self.version += 1

    def route(self, area: Box | None, seconds: float = math.inf, rough: bool = False) -> bool:
        if area is None or self.is_small:
            return self.wiring.route(self.wiring.wires.boxes)
        return self.wiring.route(self.wiring.wires.meeting(area), seconds, rough)

    def card_at(self, point: Point, margin: float = 0) -> Card | None:
        near = self.grid.meeting(Box(*point, *point).grown(margin + 0.01))
        return max(near, key=lambda card: (card.box.holds(point), stacking(card)), default=None)

    def label_at(self, point: Point) -> Wire | None:
        return next(iter(self.wiring.labels.meeting(Box(*point, *point).grown(1))), None)

    def wire_at(self, point: Point, reach: float) -> Wire | None:
        near = self.wiring.wires.meeting(Box(*point, *point).grown(reach))
        distances = {wire: distance_to(wire.line, point) for wire in near if wire.path}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return self.label_at(point) or (nearest if nearest and distances[nearest] < reach else None)

    def note_at(self, point: Point) -> Note | None:
        """The note at a point. A group is hit only on its title or rim, as its inside is canvas."""
        for note in sorted(self.graph.all(Note), key=lambda note: (note.group, -note.id)):
            box = self.notes[note.id]
            inside = box.grown(-14)._replace(top=box.top + GROUP_TITLE)
            if box.holds(point) and not (note.group and inside.holds(point)):
                return note
        return None

    def free_place(self, near: Point, step: Point = (260, 0), ignored: str = "") -> Point:
        """The first place, from `near` on, where a card would cover nothing."""
        x, y = near
        papers = [self.notes[note.id] for note in self.graph.all(Note) if not note.group]
        while True:
            box = Box.at((x, y), *CARD).grown(14)
            covered = [card for card in self.grid.meeting(box) if card.name != ignored]
            if not covered and not any(map(box.meets, papers)):
                return x, y
            x, y = x + step[0], y + step[1]

    def _read_flow(self) -> None:
        if (flow := flow_of(self.graph)) is not self.flow:
            self.flow = flow
            for card in self.cards.values():
                card.flow = flow
            self._loosen(list(self.wiring.wires.boxes))

    def _frames(self) -> list[Box]:
        return [frame] if (frame := self.frame()) else []

    def _box(self, name: str) -> Box:
        size = size_of(node) if (node := self.graph.node(name)) else TERMINAL
        return Box.at(self.graph.positions.get(name, (0, 0)), *size)

    def _add_card(self, key: int | str, name: str, node: Node | None) -> Card:
        card = self.cards[name] = Card(key, name, node, self._box(name), self.flow)
        self.grid.put(card, card.box)
        return card

    def _sync_card(self, name: str, edges: set[int]) -> list[Box]:
        """Update a card, add its edges to `edges`, and return where it came, went or moved."""
        card, node = self.cards.get(name), self.graph.node(name)
        if card and self.graph.has(name):
            card.node, card.key = node, node.id if node else name
            # The words on a goto may come from its node's settings.
            edges.update(w.edge.id for w in card.wires if w.text != self.text_of(w.edge))
            if node and "agent" in node.settings:  # Its rows may have changed places.
                self._loosen(card.wires)
            return [] if card.box == (box := self._box(name)) else self._move(card, box)
        if card:
            edges.update(wire.edge.id for wire in card.wires)
            self.grid.drop(self.cards.pop(name))
        elif node:
            card = self._add_card(node.id, name, node)
            edges.update(edge.id for edge in self.graph.edges_at(name))
        return [card.box.grown(40)] if card else []

    def _move(self, card: Card, box: Box) -> list[Box]:
        before, card.box = card.box, box
        self.grid.put(card, box)
        self._loosen(card.wires)
        return [before, box]

    def _reroute(self, places: Sequence[Box]) -> None:
        """Loosen the wires that pass places where a card has come or gone."""
        wires = self.wiring.wires
        every = self.is_small or len(places) > _FEW_PLACES
        passing = wires.boxes if every else {wire for box in places for wire in wires.meeting(box)}
        self._loosen([wire for wire in passing if wire.plan])

    def _loosen(self, wires: Iterable[Wire]) -> None:
        for wire in wires:
            self.wiring.loosen(wire)

    def _sync_edge(self, edge_id: int) -> None:
        for wire in self.wires.pop(edge_id, ()):
            self.wiring.remove(wire)
            for card in {wire.source, wire.target}:
                del card.wires[wire]
        if isinstance(edge := self.graph.get(edge_id), Edge):
            self._add_wires(edge)

    def _add_wires(self, edge: Edge) -> None:
        target = self.cards.get(edge.target)
        wires = self.wires[edge.id] = []
        for name in edge.sources:
            if target and (source := self.cards.get(name)):
                wires.append(wire := Wire(edge, source, target, self.text_of(edge)))
                source.wires[wire] = target.wires[wire] = None
                self.wiring.loosen(wire)

    def _read_notes(self) -> bool:
        old = self.notes
        self.notes = {
            note.id: Box(x, y, x + width, y + height)
            for note in self.graph.all(Note)
            for x, y, width, height in [note.box]
        }
        return self.notes != old


def stacking(card: Card) -> int:
    """Of two cards that overlap, the newer is on top."""
    return card.key if isinstance(card.key, int) else -len(card.key)

"""Gives wires their shapes: routes, ports that do not collide, and room for labels."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import attrgetter

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetricsF, QPainterPath, QTransform

from studio.model.agents import Role, is_called
from studio.model.cards import FAN, HEADER, Flow, caller_heights
from studio.model.records import EdgeKind, Point
from studio.ui.canvas.drawing import routing
from studio.ui.canvas.drawing.geometry import Box, Grid, crosses
from studio.ui.canvas.drawing.parts import Card, Wire
from studio.ui.canvas.drawing.routing import RoutePlan, RouteRequest, Side
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import font

LABEL_HEIGHT = 20
_LABEL_WIDTH = 280
_HEAD = 8
_NECK = 16
"""How far before its target the label of a join ends, at which the arms meet."""
_RADIUS = 22
_LARGEST_COMB = 150
_FLIP, _FLIPPED = QTransform(0, 1, 1, 0, 0, 0), attrgetter("flipped")
_ORDER = attrgetter("order")


def label_text(wire: Wire) -> str:
    edge = wire.edge
    if wire.is_join:
        return tr("wait for all")
    if is_called(wire.target.node):
        return ""
    unnamed = {EdgeKind.GOTO: tr("go to"), EdgeKind.SEND: tr("for each")}
    return " ".join(translated(wire.text).split()) or unnamed.get(edge.kind, "")


@lru_cache(maxsize=4096)
def _label_width(text: str) -> float:
    return min(_LABEL_WIDTH, QFontMetricsF(font(11, 500)).horizontalAdvance(text) + 18)


class Wiring:
    def __init__(self, cards: Grid[Card]) -> None:
        self._cards = cards
        self.wires: Grid[Wire] = Grid()
        self.labels: Grid[Wire] = Grid()
        self._lanes: Grid[Wire] = Grid()
        """Like plans, lanes are kept as for a flow that runs down."""
        self.damage: list[Box] = []
        """Where the picture has changed, for the view to collect."""

    def loosen(self, wire: Wire) -> None:
        """Have a wire routed again before it is next drawn."""
        self._erase(wire)
        a, b = wire.source.box, wire.target.box
        wire.order = abs(a[1] - b[1]), wire.edge.id, wire.source.name
        self.wires.put(
            wire,
            Box(min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]) + 40, max(a[3], b[3])),
        )

    def remove(self, wire: Wire) -> None:
        self._erase(wire)
        self.wires.drop(wire)

    def translate(self, wire: Wire, dx: float, dy: float) -> None:
        """Carry a wire's picture along with both of its cards. Loosen it when they are put down."""
        if not (wire.plan and wire.path and wire.head):
            self.loosen(wire)
            return
        wire.path.translate(dx, dy)
        wire.head.translate(dx, dy)
        self.wires.put(wire, self.wires.boxes[wire].moved(dx, dy))
        if wire.label:
            wire.label = wire.label.moved(dx, dy)
            self.labels.put(wire, wire.label)

    def route(self, wires: Iterable[Wire], seconds: float = math.inf, rough: bool = False) -> bool:
        """Shape the loose ones among `wires`, for about `seconds`. Returns whether all are done.

        A rough shape heeds neither other cards nor other wires.
        """
        loose = sorted((wire for wire in wires if wire.plan is None), key=_ORDER)
        # Half of the time is left for ports and labels. Thousands at once get a little more.
        deadline = time.perf_counter() + max(seconds / 2, len(loose) * 3e-6)
        planned = []
        for wire in loose:
            self._plan(wire, rough)
            planned.append(wire)
            if time.perf_counter() > deadline:
                break
        moved = dict.fromkeys(planned)
        if not rough:
            for card in {card for wire in planned for card in (wire.source, wire.target)}:
                if not card.is_hub:
                    moved.update(dict.fromkeys(_spread_ports(card)))
        shaped = sorted(moved, key=_ORDER)
        for wire in shaped:
            self._shape(wire)
        for wire in shaped:
            self._place_label(wire, rough or wire.at_hub)
        return len(planned) == len(loose)

    def _erase(self, wire: Wire) -> None:
        if wire.path:
            self.damage.append(self.wires.boxes[wire])
            self.labels.drop(wire)
            self._lanes.drop(wire)
        wire.plan = wire.path = wire.label = None

    def _plan(self, wire: Wire, rough: bool) -> None:
        source, target = wire.source, wire.target
        wire.is_pinned = _pin(wire)
        if wire.is_pinned:
            return
        between = min(source.wires, target.wires, key=len)
        text, turn = translated(wire.text), _turning(wire)
        a, b = turn(source.box), turn(target.box)
        request = RouteRequest(
            a,
            b._replace(top=b.top - _NECK - _label_size(wire)[1] * 0.75) if wire.is_join else b,
            looped=any(w.source is target and w.target is source for w in between),
            twin=any(
                w.source is source and w.target is target and w.edge.id < wire.edge.id
                for w in between
            ),
            from_above=wire.is_join,
            room=_label_size(wire, text)[0] / 2 if text else 0,
            comb=None if rough else _comb(wire),
        )

        def cards(area: Box) -> list[Box]:
            near = self._cards.meeting(turn(area))
            return [turn(card.box) for card in near if card is not source and card is not target]

        def lanes(area: Box) -> list[Box]:
            return [self._lanes.boxes[w] for w in self._lanes.meeting(area)]

        rough = rough or (wire.at_hub and not request.comb)
        wire.plan = routing.sketch(request) if rough else routing.plan(request, cards, lanes)
        if rough:
            wire.offsets = [_wish(wire, 0), 0 if wire.is_join else _wish(wire, 1)]
        elif (lane := wire.plan.lane) is not None:
            if wire.at_hub:  # Its ports are not spread.
                wire.offsets = [0, 22 * (wire.plan.into is Side.BOTTOM)]
            top, bottom = sorted((a.y, b.y))
            room = max(4, request.room - 14)
            self._lanes.put(wire, Box(lane - room, top - 8, lane + room, bottom + 8))

    def _shape(self, wire: Wire) -> None:
        assert wire.plan
        if wire.path:
            self.damage.append(self.wires.boxes[wire])
        plan, turn = wire.plan, _turning(wire)
        start = plan.out.port(turn(wire.source.box), wire.offsets[0])
        tip = plan.into.port(turn(wire.target.box), wire.offsets[1])
        dx, dy = plan.into.dx, plan.into.dy
        back = _NECK + _label_size(wire)[1] if wire.is_join else _HEAD
        end = (tip[0] + dx * back, tip[1] + dy * back)
        # Of the wires that turn the same way, the outermost turns first, so that none cross.
        turns = [math.copysign(0.15, (plan.lane or 0) - x) for x in (start[0], end[0])]
        stubs = (24 - turns[0] * wire.offsets[0], 18 - turns[1] * wire.offsets[1])
        if plan.is_comb:  # The way back to a fan's handle passes below the way out.
            stubs = 20, 30 if plan.into is Side.BOTTOM else 18
        line = routing.line_of(plan, start, end, (stubs[0], 8 if wire.is_join else stubs[1]))
        wire.path = _curve(plan, start, end) if plan.lane is None else _rounded(line)
        neck = (tip[0] + dx * _HEAD, tip[1] + dy * _HEAD)
        wire.path.lineTo(*neck)
        wire.head = QPainterPath(QPointF(*tip))
        for wing in (4.5, -4.5):
            wire.head.lineTo(neck[0] + dx + dy * wing, neck[1] + dy + dx * wing)
        wire.line = [*line, tip]
        if wire.source.flow is Flow.ACROSS:
            wire.path, wire.head = _FLIP.map(wire.path), _FLIP.map(wire.head)
            wire.line = [(y, x) for x, y in wire.line]
        wire.label = None
        self.labels.drop(wire)
        self.wires.put(wire, Box.through(wire.line).grown(8))

    def _place_label(self, wire: Wire, rough: bool) -> None:
        bounds = self.wires.boxes[wire]
        if (wire.text or wire.edge.kind is not EdgeKind.NORMAL) and (text := label_text(wire)):
            width = _label_width(text)
            if wire.is_join:
                at = wire.source.flow.moved(wire.line[-1], -_NECK - _label_size(wire)[1] / 2)
                wire.label = Box.at(at, width, LABEL_HEIGHT)
            else:
                places = (Box.at(at, width, LABEL_HEIGHT) for at in _label_places(wire, width))
                wire.label = next(places) if rough else self._freest(wire, places)
            self.labels.put(wire, wire.label)
            bounds = Box.around((bounds, wire.label.grown(2)))
            self.wires.put(wire, bounds)
        self.damage.append(bounds)

    def _freest(self, wire: Wire, places: Iterator[Box]) -> Box:
        best, lowest = next(places), math.inf
        for rank, box in enumerate((best, *places)):
            room = box.grown(3)
            cost = rank * 0.1 + 100 * len(self.labels.meeting(room))
            # A card's badges stand out above it.
            cost += 100 * len(self._cards.meeting(room))
            cost += 5 * len(self._cards.meeting(room._replace(bottom=room.bottom + 9)))
            if cost < lowest:
                others = (w for w in self.wires.meeting(room) if w.path and w is not wire)
                cost += 3 * sum(crosses(other.line, room) for other in others)
            if cost < lowest:
                best, lowest = box, cost
            if lowest < 3:
                break
        return best


def _turning(wire: Wire) -> Callable[[Box], Box]:
    """What takes a box from the canvas to where the flow runs down, and back again."""
    return _FLIPPED if wire.source.flow is Flow.ACROSS else _same


def _same(box: Box) -> Box:
    return box


def _label_size(wire: Wire, text: str = "") -> Point:
    """The size of a wire's label, across the flow and along it."""
    width = _label_width(text or label_text(wire))
    return (width, LABEL_HEIGHT) if wire.source.flow is Flow.DOWN else (LABEL_HEIGHT, width)


def _comb(wire: Wire) -> RoutePlan | None:
    """The wire's way if it leads to or from a fan in which most cards stand behind another."""
    turn = _turning(wire)
    for handle, tooth in ((wire.source, wire.target), (wire.target, wire.source)):
        if not FAN <= len(handle.wires) <= _LARGEST_COMB:
            continue
        outwards, a, b = handle is wire.source, turn(handle.box), turn(tooth.box)
        fan = {
            w.target if outwards else w.source
            for w in handle.wires
            if (w.source is handle) == outwards
        }
        lines = Counter(round(turn(card.box).x) for card in fan)
        is_wrapped = len(fan) >= FAN and 1 < len(lines) <= len(fan) * 2 / 3
        is_clear = b.top - a.bottom > 40 or (not outwards and a.top - b.bottom > 40)
        if is_wrapped and is_clear and tooth.node:
            return routing.comb(a, b, outwards, bool(label_text(wire)))
    return None


def _pin(wire: Wire) -> bool:
    """Route a wire between an agent's cards, if they stand side by side as they are laid out."""
    source, target = wire.source.node, wire.target.node
    if source is None or target is None or "agent" not in source.settings:
        return False
    a, b = wire.source.box, wire.target.box
    is_back = target.settings.get("role") == Role.MODEL
    if (a.left - b.right if is_back else b.left - a.right) < 30:
        return False
    if is_called(target):
        heights = caller_heights(source, [target.name])[target.name], b.height / 2
    else:
        # The two ways pass above and below the place of a card's breakpoint.
        heights = (HEADER - 11,) * 2 if is_back else (18, 18)
    wire.plan = RoutePlan(Side.LEFT, Side.RIGHT) if is_back else RoutePlan(Side.RIGHT, Side.LEFT)
    wire.offsets = [heights[0] - a.height / 2, heights[1] - b.height / 2]
    return True


def _wish(wire: Wire, end: int) -> float:
    assert wire.plan
    own, other = (wire.target, wire.source) if end else (wire.source, wire.target)
    turn = _turning(wire)
    return routing.wish(wire.plan, not end, turn(own.box), turn(other.box))


def _spread_ports(card: Card) -> Iterator[Wire]:
    """Keep a card's ports apart, in an order that avoids crossings. Yields the wires that moved."""
    sides: dict[Side, dict[Hashable, list[tuple[Wire, int]]]] = {}
    for wire in card.wires:
        if wire.plan and not wire.is_pinned:
            is_comb, edge = wire.plan.is_comb, wire.edge
            # The teeth of a comb share one port, and so do the arms of a join.
            if wire.source is card:
                port: Hashable = "out" if is_comb else (wire, 0)
                sides.setdefault(wire.plan.out, {}).setdefault(port, []).append((wire, 0))
            if wire.target is card:
                port = "in" if is_comb and not wire.is_join else edge.id
                sides.setdefault(wire.plan.into, {}).setdefault(port, []).append((wire, 1))
    box = card.box if card.flow is Flow.DOWN else card.box.flipped
    for side, ports in sides.items():
        wished = [(0 if len(ends) > 1 else _wish(*ends[0]), ends) for ends in ports.values()]
        wished.sort(key=lambda pair: (pair[0], pair[1][0][0].edge.id))
        limit = (box.width if side.dy else box.height) / 2 - 12
        offsets = _apart([wish for wish, _ in wished], 22 if side.dy else 18, limit, not side.dy)
        for offset, (_, ends) in zip(offsets, wished, strict=True):
            for wire, end in ends:
                if wire.offsets[end] != offset:
                    wire.offsets[end] = offset
                    yield wire


def _apart(wishes: list[float], gap: float, limit: float, evenly: bool) -> list[float]:
    """Offsets near the sorted `wishes`, `gap` apart if that fits within `limit` each way."""
    count = len(wishes)
    offsets = [float(round(wish)) for wish in wishes]
    anchor = min(range(count), key=lambda index: abs(wishes[index]))
    for index in range(anchor + 1, count):
        offsets[index] = max(offsets[index], offsets[index - 1] + gap)
    for index in range(anchor - 1, -1, -1):
        offsets[index] = min(offsets[index], offsets[index + 1] - gap)
    if evenly or offsets[0] < -limit or offsets[-1] > limit:
        step = min(gap, 2 * limit / max(1, count - 1))
        return [(index - (count - 1) / 2) * step for index in range(count)]
    return offsets


def _curve(plan: RoutePlan, start: Point, end: Point) -> QPainterPath:
    first, second = routing.controls(plan, start, end)
    path = QPainterPath(QPointF(*start))
    path.cubicTo(*first, *second, *end)
    return path


def _rounded(corners: list[Point]) -> QPainterPath:
    path = QPainterPath(QPointF(*corners[0]))
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        radius = min(_RADIUS, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        path.lineTo(*_toward(corner, before, radius))
        path.quadTo(*corner, *_toward(corner, after, radius))
    path.lineTo(*corners[-1])
    return path


def _toward(a: Point, b: Point, distance: float) -> Point:
    share = distance / (math.dist(a, b) or 1)
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def along(line: list[Point], share: float) -> Point:
    reached = list(accumulate(math.dist(a, b) for a, b in pairwise(line)))
    goal = reached[-1] * share
    index = next(index for index, length in enumerate(reached) if length >= goal)
    return _toward(line[index + 1], line[index], reached[index] - goal)


def grips(wire: Wire) -> tuple[Point, Point]:
    """Where its tail and its head are held. The tail's grip keeps clear of a card's handle."""
    assert wire.plan
    out = wire.plan.out
    return wire.source.flow.moved(wire.line[0], out.dy * 13, out.dx * 13), wire.line[-1]


def _label_places(wire: Wire, width: float) -> Iterator[Point]:
    """The places to try for a label: on the wire from its middle outwards, then beside it."""
    if wire.plan and wire.plan.is_comb:  # Only the tooth is its own.
        yield along(wire.line[-4:-2] if wire.plan.out is Side.BOTTOM else wire.line[:2], 0.5)
    spots = []
    for share in (0.47, 0.38, 0.57, 0.3, 0.66, 0.22, 0.75, 0.14, 0.85):
        spots.append(along(wire.line, share))
        yield spots[-1]
    for x, y in spots[:5]:
        yield from ((x + width / 2 + 4, y), (x - width / 2 - 4, y))
        yield from ((x, y - LABEL_HEIGHT), (x, y + LABEL_HEIGHT))
    x, y = spots[0]
    for step in (2, -2, 3, -3):
        yield x, y + step * (LABEL_HEIGHT + 2)

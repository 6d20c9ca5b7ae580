"""Which way an edge goes: a curve where the way is free, else along a lane between the cards.

All of it is for a flow that runs down. For one that runs across, x and y are exchanged.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from studio.model.records import Point
from studio.ui.canvas.drawing.geometry import Box, crosses

CLEARANCE = 10
_STUB = 24
_REACH = 420
"""How far to the side of its ends an edge looks for a lane."""


class Side(Enum):
    TOP = (0, -1)
    RIGHT = (1, 0)
    BOTTOM = (0, 1)
    LEFT = (-1, 0)

    def __init__(self, dx: int, dy: int) -> None:
        self.dx, self.dy = dx, dy

    def port(self, box: Box, offset: float = 0) -> Point:
        if self.dy:
            return box.x + offset, box.top if self.dy < 0 else box.bottom
        return box.left if self.dx < 0 else box.right, box.y + offset


class RoutePlan(NamedTuple):
    out: Side
    into: Side
    lane: float | None = None
    """The x of its upright run, for an edge that goes around."""
    is_comb: bool = False
    """Whether it shares its lane, and its port at the fan's handle, with the rest of a fan."""


class RouteRequest(NamedTuple):
    source: Box
    target: Box
    looped: bool = False
    """Whether another edge leads back."""
    twin: bool = False
    """Whether another edge already takes the direct way."""
    from_above: bool = False
    """Whether it must arrive at the top, as the edges of a join do."""
    room: float = 0
    """Half the width of its label."""
    comb: RoutePlan | None = None
    """Its way as a tooth of a comb, if it belongs to a fan that stands in several lines."""


Obstacles = Callable[[Box], list[Box]]


def plan(request: RouteRequest, cards: Obstacles, lanes: Obstacles) -> RoutePlan:
    """`cards` and `lanes` give the other cards, and other edges' lanes, that meet an area."""
    a, b = request.source, request.target
    if request.comb and not request.twin:
        way = line_of(request.comb, *_ports(request.comb, a, b))
        if not any(crosses(way, box.grown(4)) for box in cards(Box.through(way).grown(4))):
            return request.comb
    if not request.twin and a != b:
        near = [box.grown(CLEARANCE) for box in cards(Box.around((a, b)).grown(CLEARANCE))]
        for curve in _curves(request):
            if request.from_above and curve.into is not Side.TOP:
                continue
            line = near and line_of(curve, *_ports(curve, a, b))
            if not any(crosses(line, box) for box in near if line):
                return curve
    return _detour(request, cards, lanes)


def comb(handle: Box, tooth: Box, outwards: bool, is_labelled: bool) -> RoutePlan:
    """The way between the card that a fan shares and one of the fan's own."""
    if outwards:
        return RoutePlan(Side.BOTTOM, Side.TOP if is_labelled else Side.LEFT, tooth.left - 32, True)
    into = Side.TOP if handle.y > tooth.y else Side.BOTTOM
    return RoutePlan(Side.RIGHT, into, tooth.right + 26, True)


def sketch(request: RouteRequest) -> RoutePlan:
    """A plan that heeds nothing else, for an edge that is on the move."""
    a, b = request.source, request.target
    around = RoutePlan(Side.RIGHT, Side.RIGHT, max(a.right, b.right) + 36)
    return (
        RoutePlan(Side.BOTTOM, Side.TOP) if request.from_above else next(_curves(request), around)
    )


def wish(route: RoutePlan, leaving: bool, own: Box, other: Box) -> float:
    """How far from the middle of its side an edge would like to leave or arrive."""
    side, far = (route.out, route.into) if leaving else (route.into, route.out)
    if side.dy:
        toward = (other.x if route.lane is None else route.lane) - own.x
        limit = own.width * 0.22 if far.dy or route.lane is not None else own.width * 0.1
        # The small remainder keeps edges that all want the limit in their order.
        slope = toward / (1 + abs(other.y - own.y))
        return max(-limit, min(limit, toward / 2)) + math.atan(slope) / 10
    downwards = other.y - own.y if own != other else 1 if leaving else -1
    if route.lane is None:
        return math.copysign(0.5, downwards) + downwards * 1e-5
    return math.copysign(1 / (1 + abs(route.lane - own.x)), downwards)


def controls(route: RoutePlan, start: Point, end: Point) -> tuple[Point, Point]:
    """The inner points of a curve's Bézier."""
    across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
    pull = 0.55 if bool(route.out.dy) == bool(route.into.dy) else 0.62
    across, down = max(across * pull, 12), max(down * pull, 12)
    return (
        (start[0] + route.out.dx * across, start[1] + route.out.dy * down),
        (end[0] + route.into.dx * across, end[1] + route.into.dy * down),
    )


def line_of(
    route: RoutePlan, start: Point, end: Point, stubs: Point = (_STUB, _STUB)
) -> list[Point]:
    """Points along a curve, or the corners of a way around."""
    if route.lane is None:
        (x0, y0), (x3, y3) = start, end
        (x1, y1), (x2, y2) = controls(route, start, end)
        return [
            (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
            for a, b, c, d in _WEIGHTS
        ]
    lane = route.lane
    for side, (x, _) in ((route.out, start), (route.into, end)):
        if side.dy and abs(lane - x) < 2 * CLEARANCE and not route.is_comb:
            lane = x  # A lane that starts almost at its port needs no bend.
    going = _to_lane(route.out, start, lane, stubs[0])
    coming = _to_lane(route.into, end, lane, stubs[1])
    return list(dict.fromkeys([*going, *reversed(coming)]))


_WEIGHTS = [
    ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3)
    for t in (step / 14 for step in range(15))
]


def _to_lane(side: Side, port: Point, lane: float, stub: float) -> list[Point]:
    x, y = port
    if side.dx:
        return [port, (lane, y)]
    return [port] if lane == x else [port, (x, y + side.dy * stub), (lane, y + side.dy * stub)]


def _ports(route: RoutePlan, a: Box, b: Box) -> tuple[Point, Point]:
    return route.out.port(a, wish(route, True, a, b)), route.into.port(b, wish(route, False, b, a))


def _curves(request: RouteRequest) -> Iterator[RoutePlan]:
    """The direct ways that fit how the two cards stand, best first."""
    a, b = request.source, request.target
    facing, faced = (Side.RIGHT, Side.LEFT) if b.x > a.x else (Side.LEFT, Side.RIGHT)
    apart = abs(b.x - a.x)
    past_source, past_target = apart > a.width / 2 + 50, apart > b.width / 2 + 50
    gap, between = b.top - a.bottom, apart - (a.width + b.width) / 2
    level = between >= 24 + 2 * request.room
    if gap >= 16:
        sideways = past_source and (request.looped or apart - 100 > 4 * gap)
        if not sideways:
            yield RoutePlan(Side.BOTTOM, Side.TOP)
        if past_source:
            yield RoutePlan(facing, Side.TOP)
        if past_target:
            yield RoutePlan(Side.BOTTOM, faced)
        if sideways:
            yield RoutePlan(Side.BOTTOM, Side.TOP)
    elif b.top - a.y >= (45 if level else 24) and past_source:
        yield RoutePlan(facing, Side.TOP)
    elif a.y - b.bottom >= 24:
        if past_source:
            yield RoutePlan(facing, Side.BOTTOM)
        if past_target:
            yield RoutePlan(Side.TOP, faced)
    if level and not (request.looped and b.x < a.x and between < 120):
        yield RoutePlan(facing, faced)


def _detour(request: RouteRequest, cards: Obstacles, lanes: Obstacles) -> RoutePlan:
    a, b = request.source, request.target
    hull = Box.around((a, b))
    area = Box(
        hull.left - _REACH, hull.top - 2 * _STUB, hull.right + _REACH, hull.bottom + 2 * _STUB
    )
    others, taken = cards(area), lanes(area)
    best, lowest = RoutePlan(Side.RIGHT, Side.RIGHT, hull.right + 40), math.inf
    for route in _detours(request, area, others, taken):
        line = line_of(route, *_ports(route, a, b))
        cost = sum(map(math.dist, line, line[1:])) + 25 * len(line)
        if cost >= lowest:
            continue
        bounds = Box.through(line).grown(4)
        cost += 2000 * sum(crosses(line, box.grown(4)) for box in others if box.meets(bounds))
        cost += 2000 * sum(crosses(line, box.grown(-2)) for box in (a, b))
        cost += 120 * sum(box.meets(bounds) for box in taken)
        if cost < lowest:
            best, lowest = route, cost
    return best


def _detours(
    request: RouteRequest, area: Box, others: list[Box], taken: list[Box]
) -> Iterator[RoutePlan]:
    a, b = request.source, request.target
    top, bottom = sorted((a.y, b.y))
    beside = [
        (box.left - CLEARANCE, box.right + CLEARANCE)
        for box in others
        if box.top < bottom + 1 and top - 1 < box.bottom
    ]
    beside += [(box.left, box.right) for box in taken if box.top < bottom and top < box.bottom]
    if a != b and abs(a.y - b.y) < (a.height + b.height) / 2:
        middle = (a.x + b.x) / 2
        beside.append((min(a.x, b.x), max(a.x, b.x)))  # A lane there would be the direct way again.
        if not (request.looped and a.x < b.x) or request.from_above:
            yield RoutePlan(Side.TOP, Side.TOP, middle)
        if not (request.looped and a.x > b.x) and not request.from_above:
            yield RoutePlan(Side.BOTTOM, Side.BOTTOM, middle)
    if b.top - a.bottom > 2 * _STUB and not request.twin:
        for x in (a.x, b.x):
            if not any(left - 12 < x < right + 12 for left, right in beside):
                yield RoutePlan(Side.BOTTOM, Side.TOP, x)
    beside += [(box.left - CLEARANCE, box.right + CLEARANCE) for box in (a, b)]
    for lane in _free_lanes(beside, area, (a.x + b.x) / 2, max(26, request.room + 4)):
        out, into = (Side.RIGHT if lane > box.x else Side.LEFT for box in (a, b))
        if not request.from_above:
            yield RoutePlan(out, into, lane)
            yield RoutePlan(Side.BOTTOM, into, lane)
        yield RoutePlan(out, Side.TOP, lane)
        yield RoutePlan(Side.BOTTOM, Side.TOP, lane)


def _free_lanes(blocked: list[Point], area: Box, near: float, comfort: float) -> list[float]:
    """The three free upright lines that are nearest to `near`."""
    lanes, reached = [], -math.inf
    for (_, right), (left, _) in pairwise([(0, -math.inf), *sorted(blocked), (math.inf, 0)]):
        reached = max(reached, right)
        if left > reached:
            margin = min(comfort, (left - reached) / 2)
            lanes.append(max(reached + margin, min(left - margin, near)))
    lanes.sort(key=lambda lane: (not area.left < lane < area.right, abs(lane - near - 1)))
    return lanes[:3]

"""Boxes, and finding the ones near a place. Plain tuples, which are cheaper than Qt's types."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise, product
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QRectF

from studio.model.records import Point

T = TypeVar("T", bound=Hashable)
_CELL = 400
_MOST_CELLS = 400


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, centre: Point, width: float, height: float) -> Box:
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def through(cls, points: Iterable[Point]) -> Box:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def rect(self) -> QRectF:
        left, top, right, bottom = self
        return QRectF(left, top, right - left, bottom - top)

    def grown(self, by: float) -> Box:
        left, top, right, bottom = self
        return Box(left - by, top - by, right + by, bottom + by)

    def moved(self, dx: float, dy: float) -> Box:
        left, top, right, bottom = self
        return Box(left + dx, top + dy, right + dx, bottom + dy)

    def meets(self, other: Box) -> bool:
        return (
            self[0] < other[2] and other[0] < self[2] and self[1] < other[3] and other[1] < self[3]
        )

    def holds(self, point: Point) -> bool:
        return self[0] <= point[0] <= self[2] and self[1] <= point[1] <= self[3]


class Grid(Generic[T]):
    """Things with a box, filed under the squares that the box covers."""

    def __init__(self) -> None:
        self.boxes: dict[T, Box] = {}
        self._spans: dict[T, tuple[int, int, int, int]] = {}
        self._cells: dict[tuple[int, int] | None, set[T]] = {}

    def put(self, item: T, box: Box) -> None:
        span = _span(box)
        if self._spans.get(item) != span:
            self.drop(item)
            self._spans[item] = span
            for cell in _cells(*span) or [None]:
                self._cells.setdefault(cell, set()).add(item)
        self.boxes[item] = box

    def drop(self, item: T) -> None:
        if self.boxes.pop(item, None):
            for cell in _cells(*self._spans.pop(item)) or [None]:
                self._cells[cell].discard(item)

    def meeting(self, box: Box) -> list[T]:
        found: Iterable[T] = self.boxes
        if cells := _cells(*_span(box)):
            found = set().union(*(self._cells.get(cell, ()) for cell in (None, *cells)))
        left, top, right, bottom = box
        boxes = self.boxes
        return [
            item
            for item in found
            if (b := boxes[item])[0] < right and left < b[2] and b[1] < bottom and top < b[3]
        ]


def _span(box: Box) -> tuple[int, int, int, int]:
    return int(box[0] // _CELL), int(box[1] // _CELL), int(box[2] // _CELL), int(box[3] // _CELL)


def _cells(left: int, top: int, right: int, bottom: int) -> Iterable[tuple[int, int] | None] | None:
    """`None` for a box so big that filing it square by square costs more than it saves."""
    if (right - left + 1) * (bottom - top + 1) > _MOST_CELLS:
        return None
    return product(range(left, right + 1), range(top, bottom + 1))


def distance_to(line: Sequence[Point], point: Point) -> float:
    return min(_to_segment(a, b, point) for a, b in pairwise(line))


def _to_segment(a: Point, b: Point, point: Point) -> float:
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
    along = min(1, max(0, along))
    return math.dist(point, (a[0] + along * dx, a[1] + along * dy))


def crosses(line: Sequence[Point], box: Box) -> bool:
    """Whether a line passes through a box. Its segments must be short, or level, or upright."""
    left, top, right, bottom = box
    x0, y0 = line[0]
    for x1, y1 in line:
        if (
            (x0 > left or x1 > left)
            and (x0 < right or x1 < right)
            and (y0 > top or y1 > top)
            and (y0 < bottom or y1 < bottom)
        ):
            return True
        x0, y0 = x1, y1
    return False

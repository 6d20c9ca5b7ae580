"""Boxes, and an index that finds those near a place. Tuples are cheaper than Qt's types."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise, product
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QRectF

from studio.model.records import Point

T = TypeVar("T", bound=Hashable)
_Span = tuple[range, range]
_CELL = 400
GRID = 10


def snapped(point: Point) -> Point:
    return round(point[0] / GRID) * GRID, round(point[1] / GRID) * GRID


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

    @property
    def flipped(self) -> Box:
        """The box with x and y exchanged."""
        return Box(self[1], self[0], self[3], self[2])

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
    """A spatial index. Each thing is filed under the squares that it covers, sized to suit it."""

    def __init__(self) -> None:
        self.boxes: dict[T, Box] = {}
        self._filed: dict[T, tuple[int, _Span]] = {}
        self._squares: dict[int, dict[tuple[int, int], set[T]]] = {}
        """The squares by their size, and then by their column and row."""

    def put(self, item: T, box: Box) -> None:
        size, extent = _CELL, max(box[2] - box[0], box[3] - box[1])
        while extent > 2 * size:
            size *= 4
        span = _span(box, size)
        if self._filed.get(item) != (size, span):
            self.drop(item)
            self._filed[item] = size, span
            squares = self._squares.setdefault(size, {})
            for square in product(*span):
                squares.setdefault(square, set()).add(item)
        self.boxes[item] = box

    def drop(self, item: T) -> None:
        if self.boxes.pop(item, None):
            size, span = self._filed.pop(item)
            for square in product(*span):
                self._squares[size][square].discard(item)

    def meeting(self, box: Box) -> list[T]:
        found: set[T] = set()
        for size, squares in self._squares.items():
            columns, rows = _span(box, size)
            if len(columns) * len(rows) > len(squares):
                found.update(*squares.values())
            else:
                found.update(*filter(None, map(squares.get, product(columns, rows))))
        left, top, right, bottom = box
        boxes = self.boxes
        return [
            item
            for item in found
            if (b := boxes[item])[0] < right and left < b[2] and b[1] < bottom and top < b[3]
        ]


def _span(box: Box, size: int) -> _Span:
    left, top, right, bottom = box
    return (
        range(int(left // size), int(right // size) + 1),
        range(int(top // size), int(bottom // size) + 1),
    )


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

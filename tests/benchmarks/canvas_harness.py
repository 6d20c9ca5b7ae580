"""One workload for any node editor: a seeded cyclic graph that is loaded, panned and dragged.

A step is the action plus the event processing that paints it. Drags are real mouse events.
"""

import math
import os
import random
import statistics
import time
from dataclasses import dataclass

import psutil
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

WIDTH, HEIGHT = 1600, 900
PITCH_X, PITCH_Y = 260, 130
GROUP_ZOOM = 0.55  # ten by ten nodes fit the view, with their text still drawn
MIN_STEPS, MAX_STEPS, SECONDS = 3, 40, 1.0
clock = time.thread_time if os.environ.get("CPU_TIME") else time.perf_counter


@dataclass(frozen=True)
class Workload:
    """Nodes on a square grid, with 1.5 edges each: all local, some pointing back."""

    columns: int
    positions: list
    edges: list

    @classmethod
    def build(cls, count):
        columns = math.ceil(math.sqrt(count))
        cells = [divmod(i, columns) for i in range(count)]
        edges = {(i, i + 1) for i in range(count - 1) if (i + 1) % columns}
        rng = random.Random(1)
        while len(edges) < count * 3 // 2:
            source = rng.randrange(count)
            row = cells[source][0] + rng.randint(-2, 2)
            column = cells[source][1] + rng.choice((1, 1, 2, -1))
            if 0 <= column < columns and 0 <= (target := row * columns + column) < count:
                edges.add((source, target))
        return cls(columns, [(c * PITCH_X, r * PITCH_Y) for r, c in cells], sorted(edges))

    def block(self):
        """The hundred nodes in the middle, or all of fewer."""
        if len(self.positions) < 100:
            return list(range(len(self.positions)))
        left, top = (self.columns - 10) // 2, (len(self.positions) // self.columns - 10) // 2
        return [(top + r) * self.columns + left + c for r in range(10) for c in range(10)]


class PaintCounter(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def settle():
    for _ in range(3):
        QApplication.processEvents()


def time_steps(step, paints):
    step(0)
    settle()
    samples = []
    deadline = clock() + SECONDS
    while len(samples) < MAX_STEPS and (len(samples) < MIN_STEPS or clock() < deadline):
        seen, start = paints.count, clock()
        step(len(samples) + 1)
        settle()
        samples.append((clock() - start) * 1000)
        assert paints.count > seen, "a step painted nothing"
    return {"median": statistics.median(samples), "max": max(samples)}


def time_drag(canvas, indices, paints):
    left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    canvas.select(indices)
    canvas.rest()
    origins = [canvas.centre(index) for index in indices]

    def send(kind, at, button, held):
        plain = Qt.KeyboardModifier.NoModifier
        event = QMouseEvent(kind, at, canvas.surface.mapToGlobal(at), button, held, plain)
        QApplication.sendEvent(canvas.surface, event)

    def move(step):
        # Long enough that every step moves the nodes, even on a grid that they snap to.
        send(QEvent.Type.MouseMove, origins[0] + QPointF(12, 6) * (step + 1), none, left)

    send(QEvent.Type.MouseButtonPress, origins[0], left, left)
    result = time_steps(move, paints)
    assert all(canvas.centre(i) != at for i, at in zip(indices, origins, strict=True))
    send(QEvent.Type.MouseButtonRelease, origins[0], left, none)
    canvas.select([])
    return result


def measure(canvas, count):
    """Milliseconds for each action on an empty `canvas`, and its memory afterwards."""
    workload, paints = Workload.build(count), PaintCounter()
    block = workload.block()
    held = block[len(block) * 55 // 100]
    middle = (workload.positions[held][0] - 40, workload.positions[held][1] - 30)
    width, height = workload.columns * PITCH_X, workload.positions[-1][1] + PITCH_Y
    fit = min(WIDTH / width, HEIGHT / height) * 0.98
    canvas.surface.installEventFilter(paints)
    canvas.rest()

    start = clock()
    canvas.load(workload)
    canvas.look_at(middle, 1.0)
    settle()
    result = {"load": {"median": (clock() - start) * 1000}}
    canvas.rest()
    result["pan"] = time_steps(lambda i: canvas.pan(*((12, 5) if i < 20 else (-12, -5))), paints)
    canvas.look_at(middle, 1.0)
    result["drag 1"] = time_drag(canvas, [held], paints)
    canvas.look_at(middle, GROUP_ZOOM)
    result["drag 100"] = time_drag(canvas, block, paints)
    canvas.look_at((width / 2, height / 2), fit)
    canvas.rest()
    result["zoom"] = time_steps(
        lambda i: canvas.look_at((width / 2, height / 2), fit * (0.998 - 0.002 * i)), paints
    )
    canvas.look_at(middle, 1.0)
    canvas.rest()
    result["zoom, close"] = time_steps(lambda i: canvas.look_at(middle, 0.99 - 0.015 * i), paints)
    result["memory, MB"] = {"median": psutil.Process().memory_info().rss / 2**20}
    return result

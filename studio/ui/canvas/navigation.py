"""Getting around the graph with the keyboard."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from studio.model.records import START, Edge, Point
from studio.ui.canvas.canvas import Canvas
from studio.ui.canvas.drawing.geometry import GRID
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry

_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


def arrows(canvas: Canvas) -> list[Command]:
    steps = {
        "Left": tr("Select to the left"),
        "Right": tr("Select to the right"),
        "Up": tr("Select above"),
        "Down": tr("Select below"),
    }
    moves = {
        "Left": tr("Move left"),
        "Right": tr("Move right"),
        "Up": tr("Move up"),
        "Down": tr("Move down"),
    }
    return [
        Command(
            f"{verb}-{key.lower()}",
            texts[key],
            partial(act, canvas, way),
            keys=prefix + key,
            scope=canvas,
        )
        for verb, texts, act, prefix in (
            ("step", steps, _step, ""),
            ("move", moves, _nudge, "Shift+"),
        )
        for key, way in _ARROWS.items()
    ]


def card_entries(canvas: Canvas, choose: Callable[[str], object], without: str = "") -> list[Entry]:
    cards = sorted(canvas.scene.cards.values(), key=lambda card: card.node is None)
    return [
        Entry(
            card.name, partial(choose, card.name), look.glyph or "circle", look.token, look.summary
        )
        for card in cards
        if card.name != without and (look := canvas.artist.look(card))
    ]


def find(canvas: Canvas, extend: bool) -> None:
    workspace = canvas.workspace

    def go(name: str) -> None:
        workspace.select([*(workspace.selection if extend else ()), workspace.key_of(name)])
        workspace.reveal_requested.emit()
        canvas.setFocus()

    Picker(canvas.window(), tr("Find a node"), card_entries(canvas, go))


def next_edge(canvas: Canvas) -> None:
    """Go from a node to its first edge, or from an edge to the next one at the same node."""
    workspace, graph = canvas.workspace, canvas.workspace.graph
    current = workspace.selected(Edge)
    for name in workspace.selected_names() or [edge.sources[0] for edge in current]:
        ring = graph.edges_from(name) or graph.edges_to(name)
        index = ring.index(current[0]) + 1 if current else 0
        if ring:
            workspace.select([ring[index % len(ring)].id])


def _step(canvas: Canvas, way: Point) -> None:
    scene, workspace = canvas.scene, canvas.workspace
    here = scene.box_of(workspace.selection[-1]) if workspace.selection else None
    costs: dict[int | str, float] = {} if here else {START: 0}
    for key, box in ({card.key: card.box for card in scene.cards.values()} | scene.notes).items():
        if here and (ahead := (box.x - here.x) * way[0] + (box.y - here.y) * way[1]) > 0:
            aside = abs((box.x - here.x) * way[1] + (box.y - here.y) * way[0])
            costs[key] = math.hypot(ahead, aside * (0.7 if way[1] else 3))
    if costs:
        workspace.select([min(costs, key=costs.__getitem__)])
        canvas.reveal_selection()


def _nudge(canvas: Canvas, way: Point) -> None:
    cards, notes = canvas.carried()
    offset = way[0] * GRID, way[1] * GRID
    canvas.operations.move([card.name for card in cards], notes, offset, merge="nudge")

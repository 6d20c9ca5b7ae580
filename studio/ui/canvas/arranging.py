"""Lining nodes up, by hand or automatically."""

from __future__ import annotations

from functools import partial

from studio.documents import layout
from studio.model import edits
from studio.model.agents import agent_of
from studio.model.cards import CARD, Flow, agent_layout, flow_among
from studio.model.records import Note, Point
from studio.ui.canvas.canvas import Canvas
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr, translated
from studio.ui.workspace.shell import Shell


def commands(shell: Shell, canvas: Canvas) -> list[Command]:
    def at_least(count: int) -> bool:
        return len(canvas.workspace.selected_names(count)) == count

    command = partial(Command, menu="graph/arrange", scope=canvas, context="node")
    two, three = partial(at_least, 2), partial(at_least, 3)
    return [
        Command(
            "layout",
            tr("Lay out automatically"),
            partial(_lay_out, shell, canvas),
            "graph/arrange",
            "Ctrl+L",
            "tree-structure",
            context="canvas",
        ),
        *(
            Command(
                f"layout-{flow.name.lower()}",
                title,
                partial(_lay_out, shell, canvas, flow),
                "graph/arrange",
                icon=icon,
                enabled=lambda: agent_of(canvas.workspace.graph) is None,
                context="canvas",
            )
            for flow, title, icon in (
                (Flow.DOWN, tr("Lay out top to bottom"), "arrow-down"),
                (Flow.ACROSS, tr("Lay out left to right"), "arrow-right"),
            )
        ),
        command(
            "column",
            tr("Align in a column"),
            partial(_align, canvas, 0),
            keys="V",
            icon="align-center-horizontal",
            enabled=two,
        ),
        command(
            "row",
            tr("Align in a row"),
            partial(_align, canvas, 1),
            keys="H",
            icon="align-center-vertical",
            enabled=two,
        ),
        command(
            "space-down",
            tr("Space evenly down"),
            partial(_space, canvas, 1),
            keys="Shift+V",
            enabled=three,
        ),
        command(
            "space-across",
            tr("Space evenly across"),
            partial(_space, canvas, 0),
            keys="Shift+H",
            enabled=three,
        ),
    ]


def _selected_points(canvas: Canvas) -> dict[str, Point]:
    return {name: canvas.scene.cards[name].box.centre for name in canvas.workspace.selected_names()}


def _set(canvas: Canvas, axis: int, values: dict[str, float]) -> None:
    points = {
        name: (point[0], round(values[name])) if axis else (round(values[name]), point[1])
        for name, point in _selected_points(canvas).items()
    }
    with canvas.workspace.editing("Align"):
        edits.move(canvas.workspace.project, canvas.workspace.graph, points)


def _align(canvas: Canvas, axis: int) -> None:
    """Line the selected nodes up with the one that was selected first."""
    points = _selected_points(canvas)
    _set(canvas, axis, dict.fromkeys(points, next(iter(points.values()))[axis]))


def _space(canvas: Canvas, axis: int) -> None:
    ordered = sorted((point[axis], name) for name, point in _selected_points(canvas).items())
    first, step = ordered[0][0], (ordered[-1][0] - ordered[0][0]) / (len(ordered) - 1)
    _set(canvas, axis, {name: first + index * step for index, (_, name) in enumerate(ordered)})


async def _lay_out(shell: Shell, canvas: Canvas, flow: Flow | None = None) -> None:
    workspace, graph = canvas.workspace, canvas.workspace.graph
    text_of = canvas.scene.text_of
    points = agent_layout(graph) or await shell.working(
        tr("Laying out {count} nodes…", count=len(graph.nodes)),
        layout.arrange(layout.shape_of(graph, lambda edge: translated(text_of(edge))), flow=flow),
    )
    if graph is workspace.graph:
        points = {name: point for name, point in points.items() if graph.has(name)}
        with workspace.editing("Lay out"):
            _carry_notes(canvas, points)
            edits.move(workspace.project, graph, points)
        canvas.fit_legibly()


def _carry_notes(canvas: Canvas, points: dict[str, Point]) -> None:
    """A group follows its nodes, and a note that the graph would cover goes beside it.

    Beside a graph that runs across there is no room, so its notes go above it.
    """
    scene, workspace = canvas.scene, canvas.workspace
    boxes = {name: Box.at(point, *CARD) for name, point in points.items()}
    whole = Box.around(boxes.values())
    left, top = whole.left, whole.top
    arcs = (arc[:2] for arc in layout.shape_of(workspace.graph).arcs)
    is_across = not agent_of(workspace.graph) and flow_among(points, arcs) is Flow.ACROSS
    for note in workspace.graph.all(Note):
        box = scene.notes[note.id]
        members = [name for name in boxes if box.holds(scene.cards[name].box.centre)]
        if note.group and members:
            box = Box.around(boxes[name] for name in members).grown(24)
            box = box._replace(top=box.top - 20)
        elif is_across:
            box = box.moved(left - box.left, whole.top - 70 - box.bottom)
            left = box.right + 20
        elif any(box.meets(other.grown(20)) for other in boxes.values()):
            box = box.moved(whole.left - 80 - box.right, top - box.top)
            top = box.bottom + 20
        edits.update(
            workspace.project, workspace.graph, note, box=(box.left, box.top, box.width, box.height)
        )

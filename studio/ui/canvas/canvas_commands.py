"""The commands that edit the graph, so that none of it needs a pointer."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from studio.model import clipboard, edits
from studio.model.records import END, START, Edge, Node, Note, Point, Record
from studio.ui.canvas import arranging
from studio.ui.canvas.canvas import Canvas
from studio.ui.canvas.geometry import Box
from studio.ui.canvas.gestures import GRID, snapped
from studio.ui.canvas.inline import can_edit_in_place, edit_in_place
from studio.ui.commands import Command
from studio.ui.dialogs.picker import Picker
from studio.ui.i18n import tr
from studio.ui.lists import Entry
from studio.ui.shell import Shell

_MIME = "application/x-sgstudio-parts"
_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


def canvas_commands(shell: Shell, canvas: Canvas) -> list[Command]:
    return [
        *_editing(canvas),
        *_building(canvas),
        *arranging.commands(shell, canvas),
        *_looking(canvas),
        *_arrows(canvas),
    ]


def _editing(canvas: Canvas) -> list[Command]:
    workspace = canvas.workspace
    anything = "node edge note"

    def copyable() -> bool:
        return bool(_copyable(canvas))

    def removable() -> bool:
        return bool(workspace.selected(Record))

    def renamable() -> bool:
        return len(workspace.selection) == 1 and any(
            map(can_edit_in_place, workspace.selected(Record))
        )

    def everything() -> None:
        workspace.select([*(card.key for card in canvas.scene.cards.values()), *canvas.scene.notes])

    command = partial(Command, scope=canvas)
    return [
        command(
            "cut",
            tr("Cut"),
            partial(_cut, canvas),
            "edit/clip",
            "Ctrl+X",
            "scissors",
            copyable,
            context="node note",
        ),
        command(
            "copy",
            tr("Copy"),
            partial(_copy, canvas),
            "edit/clip",
            "Ctrl+C",
            "copy",
            copyable,
            context="node note",
        ),
        command(
            "paste",
            tr("Paste"),
            partial(_paste, canvas),
            "edit/clip",
            "Ctrl+V",
            "clipboard",
            context="canvas",
        ),
        command(
            "duplicate",
            tr("Duplicate"),
            partial(_duplicate, canvas),
            "edit/clip",
            "Ctrl+D",
            "",
            copyable,
            context="node note",
        ),
        command(
            "rename",
            tr("Rename"),
            lambda: edit_in_place(canvas, workspace.selection[0]),
            "edit/part",
            "F2",
            "pencil-simple",
            renamable,
            context=anything,
        ),
        command(
            "delete",
            tr("Delete"),
            partial(_delete, canvas),
            "edit/part",
            "Del Backspace",
            "trash",
            removable,
            context=anything,
        ),
        command(
            "select-all", tr("Select all"), everything, "edit/select", "Ctrl+A", context="canvas"
        ),
        command(
            "next-edge",
            tr("Select the next edge"),
            partial(_next_edge, canvas),
            "edit/select",
            "E",
            enabled=lambda: len(workspace.selection) == 1,
        ),
        command(
            "extend",
            tr("Add a node to the selection…"),
            partial(_find, canvas, True),
            "edit/select",
            "S",
        ),
        Command(
            "find",
            tr("Find a node…"),
            partial(_find, canvas, False),
            "edit/select",
            "Ctrl+F",
            "magnifying-glass",
        ),
    ]


def _building(canvas: Canvas) -> list[Command]:
    workspace, operations = canvas.workspace, canvas.operations

    def one_source() -> bool:
        return len(workspace.selection) == 1 and workspace.selected_names() not in ([], [END])

    def can_extract() -> bool:
        return bool(
            workspace.selected(Node) and operations.subgraph_kind and workspace.document.is_drawn
        )

    command = partial(Command, scope=canvas)
    return [
        command(
            "add",
            tr("Add a node…"),
            partial(_add, canvas),
            "graph/add",
            "A /",
            "plus",
            context="canvas node edge",
        ),
        command(
            "connect",
            tr("Connect to…"),
            partial(pick_target, canvas, False),
            "graph/add",
            "C",
            "arrow-down",
            one_source,
            context="node",
        ),
        command(
            "route",
            tr("Add a conditional route to…"),
            partial(pick_target, canvas, True),
            "graph/add",
            "R",
            "git-branch",
            one_source,
            context="node",
        ),
        command(
            "inspect",
            tr("Open"),
            lambda: canvas.open(workspace.selection[0]),
            "graph/add",
            "Return Enter",
            "",
            lambda: len(workspace.selection) == 1,
            context="node",
        ),
        command(
            "note",
            tr("Add a note"),
            partial(_add_note, canvas),
            "graph/organise",
            "N",
            "note",
            context="canvas",
        ),
        command(
            "group",
            tr("Group"),
            partial(_group, canvas),
            "graph/organise",
            "Ctrl+G",
            "bounding-box",
            lambda: bool(workspace.selected_names()),
            context="node",
        ),
        command(
            "subgraph",
            tr("Make a subgraph"),
            operations.extract,
            "graph/organise",
            "Ctrl+Shift+G",
            "stack",
            can_extract,
            context="node",
        ),
        Command(
            "up",
            tr("Leave the subgraph"),
            lambda: workspace.open_path(workspace.path[:-1]),
            "graph/organise",
            "Alt+Up",
            enabled=lambda: bool(workspace.path),
            context="canvas",
        ),
    ]


def _looking(canvas: Canvas) -> list[Command]:
    return [
        Command(
            "fit",
            tr("Fit the graph"),
            canvas.fit,
            "view/zoom",
            "Ctrl+0",
            "frame-corners",
            context="canvas",
        ),
        Command(
            "zoom-in",
            tr("Zoom in"),
            partial(canvas.zoom_by, 1.25),
            "view/zoom",
            "Ctrl++ Ctrl+=",
            "plus",
        ),
        Command(
            "zoom-out", tr("Zoom out"), partial(canvas.zoom_by, 0.8), "view/zoom", "Ctrl+-", "minus"
        ),
        Command(
            "actual-size",
            tr("Actual size"),
            lambda: canvas.zoom_by(1 / canvas.zoom),
            "view/zoom",
            "Ctrl+1",
        ),
    ]


def _arrows(canvas: Canvas) -> list[Command]:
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


def _copyable(canvas: Canvas) -> list[Node | Note]:
    workspace = canvas.workspace
    if not (notes := workspace.selected(Note)):
        return [*workspace.selected(Node)]
    cards, carried = canvas.carried()
    notes = [note for note in workspace.graph.all(Note) if note.id in carried]
    return [*(card.node for card in cards if card.node), *notes]


def _copied(canvas: Canvas) -> str:
    workspace = canvas.workspace
    return clipboard.copy(workspace.project, workspace.kinds, workspace.graph, _copyable(canvas))


def _copy(canvas: Canvas) -> None:
    data = QMimeData()
    data.setData(_MIME, _copied(canvas).encode())
    QApplication.clipboard().setMimeData(data)


def _cut(canvas: Canvas) -> None:
    _copy(canvas)
    with canvas.workspace.editing("Cut"):
        edits.remove(canvas.workspace.project, canvas.workspace.graph, _copyable(canvas))


def _delete(canvas: Canvas) -> None:
    with canvas.workspace.editing("Delete"):
        edits.remove(
            canvas.workspace.project, canvas.workspace.graph, canvas.workspace.selected(Record)
        )


def _paste(canvas: Canvas) -> None:
    data = QApplication.clipboard().mimeData()
    text = bytes(data.data(_MIME).data()).decode(errors="replace") if data else ""
    _put(canvas, text, canvas.spot())


def _duplicate(canvas: Canvas) -> None:
    box = Box.around(box for part in _copyable(canvas) if (box := canvas.scene.box_of(part.id)))
    _put(canvas, _copied(canvas), (box.x + box.width + 40, box.y))


def _put(canvas: Canvas, text: str, at: Point) -> None:
    workspace = canvas.workspace
    added: list[Node | Note] = []
    with workspace.editing("Paste"):
        added = clipboard.paste(
            workspace.project, workspace.graph, text, canvas.scene.free_place(at, (40, 40))
        )
    workspace.select(part.id for part in added)
    canvas.reveal_selection()


def _add(canvas: Canvas) -> None:
    """After the selected node, on the selected edge, or under the pointer."""
    names, chosen = canvas.workspace.selected_names(), canvas.workspace.selected(Edge)
    if len(names) == 1 and names != [END]:
        canvas.search(None, names[0])
    elif len(chosen) == 1 and (box := canvas.scene.box_of(chosen[0].id)):
        canvas.search(box.centre, onto=chosen[0])
    else:
        canvas.search(canvas.scene.free_place(canvas.spot()))


def _card_entries(
    canvas: Canvas, choose: Callable[[str], object], without: str = ""
) -> list[Entry]:
    cards = sorted(canvas.scene.cards.values(), key=lambda card: card.node is None)
    return [
        Entry(
            card.name, partial(choose, card.name), look.glyph or "circle", look.token, look.summary
        )
        for card in cards
        if card.name != without and (look := canvas.artist.look(card))
    ]


def pick_target(canvas: Canvas, route: bool) -> None:
    (source,) = canvas.workspace.selected_names()
    entries = _card_entries(canvas, lambda name: canvas.operations.link(source, name, route), START)
    entries.sort(key=lambda entry: entry.title == source)
    entries.append(Entry(tr("A new node…"), partial(canvas.search, None, source, route), "plus"))
    Picker(canvas, tr("From {node} to…", node=source), entries)


def _find(canvas: Canvas, extend: bool) -> None:
    workspace = canvas.workspace

    def go(name: str) -> None:
        workspace.select([*(workspace.selection if extend else ()), workspace.key_of(name)])
        workspace.reveal_requested.emit()
        canvas.setFocus()

    Picker(canvas.window(), tr("Find a node"), _card_entries(canvas, go))


def _next_edge(canvas: Canvas) -> None:
    """From a node to its first edge, and from an edge to the next one at the same node."""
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


def _add_note(canvas: Canvas) -> None:
    x, y = snapped(canvas.scene.free_place(canvas.spot()))
    _put_note(canvas, Note("", (x - 110, y - 30, 220, 100)))


def _group(canvas: Canvas) -> None:
    box = Box.around(card.box for card in canvas.carried()[0]).grown(24)
    _put_note(canvas, Note(tr("Group"), (box.left, box.top - 20, box.width, box.height + 20), True))


def _put_note(canvas: Canvas, note: Note) -> None:
    workspace = canvas.workspace
    with workspace.editing("Add note"):
        note = workspace.project.put(workspace.graph, note)
    workspace.select([note.id])
    edit_in_place(canvas, note.id)

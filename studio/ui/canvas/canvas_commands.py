"""The commands that edit the graph, so that none of it needs a pointer."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from studio.documents.document import Capability
from studio.model import edits
from studio.model.records import END, START, Edge, Node, Note, Record
from studio.ui.canvas import arranging, navigation, pasting
from studio.ui.canvas.canvas import Canvas
from studio.ui.canvas.drawing.geometry import Box, snapped
from studio.ui.canvas.inline import can_edit_in_place, edit_in_place
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry
from studio.ui.workspace.shell import Shell

_ONLY_LOOK = ("copy", "select-all", "next-edge", "extend", "find", "inspect", "up")
"""Of the commands that edit and build, those that a read-only document has."""


def canvas_commands(shell: Shell, canvas: Canvas) -> list[Command]:
    commands = [*_editing(canvas), *_building(canvas)]
    if canvas.workspace.document.why_no_edits:
        commands = [
            each if each.id in _ONLY_LOOK else replace(each, enabled=lambda: False)
            for each in commands
        ]
    return [
        *commands,
        *arranging.commands(shell, canvas),
        *_looking(canvas),
        *navigation.arrows(canvas),
    ]


def _editing(canvas: Canvas) -> list[Command]:
    workspace = canvas.workspace
    anything = "node edge note"

    copyable = partial(workspace.has_selected, Node, Note)
    removable = partial(workspace.has_selected, Record)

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
            partial(pasting.cut, canvas),
            "edit/clip",
            "Ctrl+X",
            "scissors",
            copyable,
            context="node note",
        ),
        command(
            "copy",
            tr("Copy"),
            partial(pasting.copy, canvas),
            "edit/clip",
            "Ctrl+C",
            "copy",
            copyable,
            context="node note",
        ),
        command(
            "paste",
            tr("Paste"),
            partial(pasting.paste, canvas),
            "edit/clip",
            "Ctrl+V",
            "clipboard",
            context="canvas",
        ),
        command(
            "duplicate",
            tr("Duplicate"),
            partial(pasting.duplicate, canvas),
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
            partial(navigation.next_edge, canvas),
            "edit/select",
            "E",
            enabled=lambda: len(workspace.selection) == 1,
        ),
        command(
            "extend",
            tr("Add a node to the selection…"),
            partial(navigation.find, canvas, True),
            "edit/select",
            "S",
        ),
        Command(
            "find",
            tr("Find a node…"),
            partial(navigation.find, canvas, False),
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
            workspace.has_selected(Node)
            and operations.subgraph_kind
            and workspace.document.can(Capability.SUBGRAPHS)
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
            lambda: bool(workspace.selected_names(1)),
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


def _delete(canvas: Canvas) -> None:
    with canvas.workspace.editing("Delete"):
        edits.remove(
            canvas.workspace.project, canvas.workspace.graph, canvas.workspace.selected(Record)
        )


def _add(canvas: Canvas) -> None:
    """Add a node after the selected one, on the selected edge, or under the pointer."""
    names, chosen = canvas.workspace.selected_names(), canvas.workspace.selected(Edge)
    if len(names) == 1 and names != [END]:
        canvas.search(None, names[0])
    elif len(chosen) == 1 and (box := canvas.scene.box_of(chosen[0].id)):
        canvas.search(box.centre, onto=chosen[0])
    else:
        canvas.search(canvas.scene.free_place(canvas.spot()))


def pick_target(canvas: Canvas, route: bool) -> None:
    (source,) = canvas.workspace.selected_names()
    entries = navigation.card_entries(
        canvas, lambda name: canvas.operations.link(source, name, route), START
    )
    entries.sort(key=lambda entry: entry.title == source)
    entries.append(Entry(tr("A new node…"), partial(canvas.search, None, source, route), "plus"))
    Picker(canvas, tr("From {node} to…", node=source), entries)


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

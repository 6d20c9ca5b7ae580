"""Cut, copy, paste and duplicate."""

from __future__ import annotations

from PySide6.QtWidgets import QApplication

from studio.core.secrets import places_in
from studio.model import clipboard, edits
from studio.model.records import Node, Note, Point
from studio.ui.canvas.canvas import Canvas
from studio.ui.canvas.drawing.geometry import Box
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import copy_text, page_of

_last_copy: dict[str, str] = {}
"""The clipboard has no secrets, so the whole copy waits here for a paste in this process."""


def copyable(canvas: Canvas) -> list[Node | Note]:
    workspace = canvas.workspace
    if not (notes := workspace.selected(Note)):
        return [*workspace.selected(Node)]
    cards, carried = canvas.carried()
    notes = [note for note in workspace.graph.all(Note) if note.id in carried]
    return [*(card.node for card in cards if card.node), *notes]


def _copied(canvas: Canvas) -> str:
    workspace = canvas.workspace
    return clipboard.copy(workspace.project, workspace.kinds, workspace.graph, copyable(canvas))


def copy(canvas: Canvas) -> None:
    text = _copied(canvas)
    copy_text(canvas, text)
    _last_copy.clear()
    _last_copy[QApplication.clipboard().text()] = text


def cut(canvas: Canvas) -> None:
    copy(canvas)
    with canvas.workspace.editing("Cut"):
        edits.remove(canvas.workspace.project, canvas.workspace.graph, copyable(canvas))


def paste(canvas: Canvas) -> None:
    workspace, text = canvas.workspace, QApplication.clipboard().text()
    hidden = [] if text in _last_copy else places_in(text)
    text = _last_copy.get(text, text)
    if not _put(canvas, text, canvas.spot()):
        return
    if hidden:
        message = tr("The copy left out keys. Replace these: {names}", names=", ".join(hidden))
        page_of(canvas).notify(message, "error", key="pasted keys")
    if names := clipboard.clashes(workspace.project, workspace.graph, text):
        message = tr(
            "This project defines these differently, and the pasted nodes use its own: {names}",
            names=", ".join(names),
        )
        page_of(canvas).notify(message, "warning", key="paste")


def duplicate(canvas: Canvas) -> None:
    box = Box.around(box for part in copyable(canvas) if (box := canvas.scene.box_of(part.id)))
    _put(canvas, _copied(canvas), (box.x + box.width + 40, box.y))


def _put(canvas: Canvas, text: str, at: Point) -> bool:
    workspace = canvas.workspace
    added: list[Node | Note] = []
    with workspace.editing("Paste"):
        added = clipboard.paste(
            workspace.project, workspace.graph, text, canvas.scene.free_place(at, (40, 40))
        )
    workspace.select(part.id for part in added)
    canvas.reveal_selection()
    return bool(workspace.selection)

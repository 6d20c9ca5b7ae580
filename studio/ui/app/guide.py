"""A one-page reminder of the gestures and keys."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from studio.ui.kit.dialogs.base import Dialog
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page
from studio.ui.kit.theme import XL, L, S
from studio.ui.kit.widgets import column, frame, label, row, scrolling


class Guide(Dialog):
    def __init__(self, page: Page) -> None:
        super().__init__(page, tr("Mouse and keyboard"), width=900)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        gestures = [
            (tr("Add a node"), tr("Drag from the palette, or double-click the canvas")),
            (tr("Draw an edge"), tr("Drag from the + on a node")),
            (tr("Draw a conditional route"), tr("Drag from the branch sign beside the +")),
            (tr("Wait for several nodes"), tr("Drop an edge on another edge")),
            (tr("Insert a node"), tr("Drop it on an edge")),
            (tr("Reconnect an edge"), tr("Drag either of its ends")),
            (tr("Rename"), tr("Double-click a name or a label")),
            (tr("Select several"), tr("Drag a box, or Shift+click")),
            (tr("Move without snapping"), tr("Hold Alt")),
            (tr("Pan"), tr("Drag with the right or middle button, or with Space; or two fingers")),
            (tr("Zoom"), tr("Wheel, or pinch")),
        ]
        commands = page.commands
        keys = [
            (c.text.rstrip("…"), commands.keys(c.id)) for c in commands.table.values() if c.keys
        ]
        tables = row(
            column(_table(gestures, True), None), column(_table(keys, False), None), spacing=XL
        )
        tables.setStretch(0, 1)
        self.body.addWidget(scrolling(frame(tables)), 1)
        self.add_buttons(tr("Done"), cancel=False)
        self.resize(900, min(600, page.height()))


def _table(lines: list[tuple[str, str]], wrap: bool) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(L)
    grid.setVerticalSpacing(S)
    grid.setContentsMargins(0, 0, L, 0)
    grid.setColumnStretch(1, 1)
    for index, (what, how) in enumerate(lines):
        grid.addWidget(label(what), index, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(label(how, "muted", wrap), index, 1)
    return grid

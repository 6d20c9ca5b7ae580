"""The Breakpoints tab."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from studio.protocol.requests import Breakpoint
from studio.ui.kit.dialogs.form import Collapsible
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page
from studio.ui.kit.theme import XS, L, S
from studio.ui.kit.widgets import (
    ElidedLabel,
    EmptyState,
    button,
    clear,
    column,
    frame,
    row,
    scrolling,
)
from studio.ui.run.breakpoints.keeping import Breakpoints
from studio.ui.run.words import line_title, place


class BreakpointsPanel(QWidget):
    def __init__(self, page: Page, points: Breakpoints) -> None:
        super().__init__()
        self._page, self._points = page, points
        self._rows = column(spacing=0)
        listing = column(self._rows, None)
        listing.setContentsMargins(L, XS, S, XS)
        self._list = scrolling(frame(listing))
        self._empty = EmptyState(
            "circle-dashed",
            tr("Select a node and press F9, click beside a line of code, or add a condition."),
        )
        self.setLayout(column(self._list, self._empty, spacing=0))
        add = button(tr("Add…"), lambda: page.spawn(points.edit()), "flat", "plus")
        self._clear = button(tr("Remove all"), partial(points.set, []), "flat")
        self.tools = frame(row(add, self._clear, spacing=XS))
        points.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        points = self._points.points
        clear(self._rows)
        self._rows.addWidget(Collapsible([partial(self._row, p) for p in points], 0, at_once=24))
        self._list.setVisible(bool(points))
        self._empty.setVisible(not points)
        self._clear.setEnabled(bool(points))

    def _row(self, point: Breakpoint) -> QWidget:
        points, title = self._points, describe(point)
        enabled = QCheckBox()
        enabled.setChecked(point.enabled)
        enabled.setAccessibleName(title)
        enabled.toggled.connect(lambda on: points.put(point, replace(point, enabled=on)))
        spawn = self._page.spawn
        edit = button(tr("Edit"), lambda: spawn(points.edit(point)), "icon", "pencil-simple")
        remove = button(tr("Remove"), partial(points.put, point, None), "icon", "x")
        name = ElidedLabel(title, "" if point.enabled else "muted")
        layout = row(enabled, name, ElidedLabel(point.condition, "mono"), edit, remove, spacing=XS)
        layout.setStretch(2, 1)
        if point.kind == "line":
            show = partial(points.show_requested.emit, point)
            layout.insertWidget(3, button(tr("Show the line"), show, "icon", "code"))
        return frame(layout)


def describe(point: Breakpoint) -> str:
    if point.path:
        node = place(point.path)
        before = point.kind == "before"
        where = tr("Before {node}", node=node) if before else tr("After {node}", node=node)
    elif point.kind == "tool":
        where = tr("Before each call of {tool}", tool=point.tool)
        if point.hits > 1:
            where = tr("Before {tool}, from call {n} on", tool=point.tool, n=point.hits)
    elif point.kind == "line":
        where = tr("At {line}", line=line_title(point))
    elif point.kind == "change":
        return tr("When {key} changes", key=point.key)
    else:
        return tr("On any error") if point.kind == "error" else tr("When this becomes true:")
    return tr("{where}, if", where=where) if point.condition else where

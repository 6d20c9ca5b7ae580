"""The frame around an open document: its bars and regions, which features then fill."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtWidgets import QWidget

from studio.documents.document import Document
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import Notices
from studio.ui.kit.page import Page
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.region import Region
from studio.ui.kit.theme import XS, L, M, S
from studio.ui.kit.widgets import column, frame, row, split
from studio.ui.workspace.workspace import Workspace


class Shell(Page):
    def __init__(self, document: Document, ask_consent: Callable[[], Awaitable[bool]]) -> None:
        """`ask_consent` finds out whether the user agrees to the document's code being run."""
        super().__init__()
        self._ask_consent = ask_consent
        self.workspace = Workspace(document, self)

        self.top_left, self.top_middle, self.top_right = row(), row(spacing=XS), row()
        self.status_left, self.status_right = row(), row(spacing=M)
        self.left = QWidget()
        self.middle = Region(tr("Views"))
        self.right = Region(tr("Side panels"))
        self.bottom = Region(tr("Bottom panels"))
        self.notices = Notices(self.middle)
        self.middle.current_changed.connect(self._place_notices)
        self._rows = split(self.middle, self.bottom, vertical=True)
        self._rows.setStretchFactor(0, 1)
        self._columns = split(self.left, self._rows, self.right)
        self._columns.setStretchFactor(1, 1)
        self._unfolded_rows = self._rows.saveState()
        self.bottom.unfolded.connect(lambda: self._rows.restoreState(self._unfolded_rows))
        self.setLayout(column(self._top_bar(), self._columns, self._status_bar(), spacing=0))
        for region in (self.middle, self.right, self.bottom):
            region.tab_added.connect(partial(self._add_tab_command, region))
        workspace = self.workspace
        workspace.refused.connect(lambda reason: self.notify(reason, "warning", key="refused"))
        for signal in (workspace.changed, workspace.selection_changed, workspace.path_changed):
            signal.connect(self.commands.refresh)
        workspace.drafts.changed.connect(self.commands.refresh)
        self.close_hooks.append(self._close)

    async def may_run(self) -> bool:
        """Whether the user agrees to this document's code being run."""
        await self.compile_ahead()  # The question lists what the compiled code reaches.
        return await self._ask_consent()

    async def compile_ahead(self) -> None:
        """Compile on another thread, so that a big project does not stall the window as it runs."""
        self.workspace.flush()
        await self.working(tr("Compiling…"), self.workspace.document.compile_ahead())

    def hide_palette(self) -> None:
        """Give its room to a picture that takes no new nodes. The next document has it again."""
        was_shown = not self.left.isHidden()

        async def leave() -> None:
            self.left.setVisible(was_shown)

        self.left.hide()
        self.close_hooks.append(leave)

    def restore_layout(self) -> None:
        """Give the regions the sizes and the visibility that the user left them with."""
        self.reset_layout()
        self._columns.restoreState(recall("columns", QByteArray()))
        self._rows.restoreState(recall("rows", QByteArray()))
        for name, part in self._sides().items():
            if recall(f"{name}-hidden", False):
                part.hide()

    def fold_bottom(self) -> None:
        """Give the canvas the room of the bottom panels, until they have something to show."""
        self._unfolded_rows = self._rows.saveState()
        self.bottom.fold()
        self._rows.setSizes([sum(self._rows.sizes()), 1])

    def reset_layout(self) -> None:
        self.bottom.unfold()
        self._columns.setSizes([208, 790, 368])
        self._rows.setSizes([470, 180])
        for part in (self.left, self.right, self.bottom):
            part.show()

    def replace_palette(self, widget: QWidget, width: int) -> None:
        """Show a widget on the left, in place of all that is there."""
        layout = self.left.layout()
        assert layout
        layout.addWidget(widget)
        self._show_left_parts(only=widget)
        self.left.show()
        self.resize_left(width)

    def restore_palette(self) -> None:
        """Call it once what replaced the palette has been discarded."""
        self._show_left_parts(only=None)

    def _show_left_parts(self, only: QWidget | None) -> None:
        layout = self.left.layout()
        assert layout
        for item in filter(None, map(layout.itemAt, range(layout.count()))):
            if part := item.widget():
                part.setVisible(only is None or part is only)

    def resize_left(self, width: int) -> None:
        def resize() -> None:
            left, middle, right = self._columns.sizes()
            self._columns.setSizes([width, middle + left - width, right])

        if self.isVisible():
            resize()
        else:  # The regions have no true sizes until they are shown.
            QTimer.singleShot(0, self, resize)

    def focus_next_region(self) -> None:
        parts = [
            part for part in (self.middle, self.right, self.bottom, self.left) if part.isVisible()
        ]
        focused = self.window().focusWidget()
        here = next((i for i, part in enumerate(parts) if part.isAncestorOf(focused)), -1)
        parts[(here + 1) % len(parts)].setFocus(Qt.FocusReason.TabFocusReason)

    def _place_notices(self, tab_id: str) -> None:
        """Notices stay below the tabs, and below the buttons of a view that has its own."""
        self.notices.keep_below(48 if tab_id in ("graph", "python") else 88)

    def _top_bar(self) -> QWidget:
        # Equal stretch on both sides keeps the run controls in the middle.
        layout = row(row(self.top_left, None), self.top_middle, row(None, self.top_right))
        layout.setStretch(0, 1)
        layout.setStretch(2, 1)
        layout.setContentsMargins(L, 0, M, 0)
        bar = frame(layout, "top-bar")
        bar.setFixedHeight(46)
        return bar

    def _status_bar(self) -> QWidget:
        layout = row(self.status_left, None, self.status_right)
        layout.setContentsMargins(M, 0, S, 0)
        bar = frame(layout, "status-bar")
        bar.setFixedHeight(26)
        return bar

    def _add_tab_command(self, region: Region, tab_id: str, title: str) -> None:
        def show() -> None:
            region.show_tab(tab_id)
            region.setFocus()

        self.commands.add(Command(f"show.{tab_id}", title, show, "window/tabs"))

    def _sides(self) -> dict[str, QWidget]:
        return {"left": self.left, "right": self.right, "bottom": self.bottom}

    async def _close(self) -> None:
        remember("columns", self._columns.saveState())
        remember("rows", self._unfolded_rows if self.bottom.is_folded else self._rows.saveState())
        for name, part in self._sides().items():
            remember(f"{name}-hidden", part.isHidden())
        self.workspace.close()

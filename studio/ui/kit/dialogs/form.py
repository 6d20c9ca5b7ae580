"""Dialogs that stay open while what they hold is refused, and the parts of their forms."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QPushButton, QScrollArea, QWidget
from shiboken6 import isValid

from studio.core.errors import StudioError
from studio.ui.kit.dialogs.base import Dialog, choose_path
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import banner
from studio.ui.kit.page import Page
from studio.ui.kit.theme import XL, XS, M, S
from studio.ui.kit.widgets import ElidedLabel, button, clear, column, frame, label, row, styled


def titled(
    title: str, field: QWidget, note: str = "", help_text: str = "", control: QWidget | None = None
) -> QWidget:
    head = row(label(title, "strong"), ElidedLabel(note, "hint"), *filter(None, [control]))
    head.setStretch(1, 1)
    result = QWidget()
    layout = column(head, field, spacing=XS)
    if help_text:
        layout.addWidget(label(help_text, "hint", wrap=True))
    result.setLayout(layout)
    return result


def with_browse(
    page: Page, line: QLineEdit, start: Callable[[], Path], filters: str = ""
) -> QWidget:
    """A field for a path, beside a button that chooses it: a folder, unless there are `filters`."""

    async def browse() -> None:
        if path := await choose_path(line.window(), line.accessibleName(), start(), filters):
            line.setText(str(path))

    return frame(row(line, button(tr("Browse…"), lambda: page.spawn(browse()))))


class Collapsible(QWidget):
    """A column of controls that are made a few at a time, as the user asks for more."""

    def __init__(
        self,
        makers: Sequence[Callable[[], QWidget]],
        spacing: int = M,
        at_once: int = 16,
        folded: str = "",
    ) -> None:
        """With `folded`, none is made until a link with that title is pressed."""
        super().__init__()
        self._waiting, self._at_once, self._made = makers, at_once, column(spacing=spacing)
        self._more = button(folded, self._show_more, "link")
        self.setLayout(column(self._made, self._more, spacing=spacing))
        if not folded:
            self._show_more()

    async def unfold(self) -> None:
        """Make the first few controls of a folded one, and let the window answer in between."""
        for _ in self._waiting[: self._at_once]:
            self._show_more(1)
            await asyncio.sleep(0)

    def _show_more(self, count: int = 0) -> None:
        count = count or self._at_once
        for make in self._waiting[:count]:
            self._made.addWidget(make())
        self._waiting = self._waiting[count:]
        self._more.setText(title := tr("Show more ({n})", n=f"{len(self._waiting):,}"))
        self._more.setAccessibleName(title)
        self._more.setVisible(bool(self._waiting))


class FittedScrollArea(QScrollArea):
    """A scroll area that is as tall as its content, up to a limit."""

    def __init__(self, content: QWidget, limit: Callable[[], int], gap: int = 0) -> None:
        """`gap` keeps content that has no margin from the scroll bar."""
        super().__init__(widgetResizable=True)
        self._content, self._limit, self._gap = content, limit, gap
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)

    def fit(self, width: int = 0) -> None:
        content = self._content
        height = content.heightForWidth(width or self.viewport().width())
        height = height if height > 0 else content.sizeHint().height()
        self.setViewportMargins(0, 0, self._gap * (height > self._limit()), 0)
        self.setFixedHeight(min(height, self._limit()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.isVisible() and event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.fit()
        return super().eventFilter(watched, event)


class FormDialog(Dialog):
    """A dialog whose controls go in `form`. They scroll when the window is too low for them."""

    def __init__(self, page: Page, title: str, text: str = "", width: int = 520) -> None:
        super().__init__(page, title, text, width)
        self._page = page
        self._working: asyncio.Task[None] | None = None
        self.form = column(spacing=M)
        content = QWidget()
        content.setLayout(self.form)
        self.area = FittedScrollArea(content, lambda: max(page.height() - 240, 200), S)
        self.body.addWidget(self.area)
        self._error = column()
        self.body.addLayout(self._error)
        self.error = ""
        self.primary: QPushButton | None = None

    def offer(self, text: str, work: Callable[[], Awaitable[bool]]) -> QPushButton:
        """Add a button that submits. Cancel goes before the first, and the last is the default."""
        if self.primary:
            styled(self.primary, "")
        else:
            self.buttons.addWidget(button(tr("Cancel"), self.reject))
        self.primary = button(text, lambda: self.submit(work), "primary")
        self.buttons.addWidget(self.primary)
        self.primary.setDefault(True)
        return self.primary

    def submit(self, work: Callable[[], Awaitable[bool]]) -> None:
        """Close if `work` succeeds. If it is refused, say why and keep what was typed."""
        if self._working is None or self._working.done():
            self._working = self._page.spawn(self._submit(work))

    def complain(self, text: str) -> None:
        self.error = text
        clear(self._error)
        if text:
            self._error.addWidget(banner(text, "error"))

    def toggle(self, part: QWidget) -> None:
        part.setVisible(part.isHidden())
        # The part has no place to scroll to until it has been laid out.
        QTimer.singleShot(50, self, lambda: self.area.ensureWidgetVisible(part))

    def fit_height(self) -> None:
        self.area.fit(self.width() - 2 * (XL - 4))
        super().fit_height()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.fit_height()
        return handled

    async def _submit(self, work: Callable[[], Awaitable[bool]]) -> None:
        try:
            done, problem = await work(), ""
        except StudioError as error:
            done, problem = False, str(error)
        if isValid(self):  # It may have been cancelled meanwhile.
            self.accept() if done else self.complain(problem)

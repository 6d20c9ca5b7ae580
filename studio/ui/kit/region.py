"""A part of the window that shows one of several tabs."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from studio.ui.kit.theme import S
from studio.ui.kit.widgets import caption, column, frame, row, styled

_ROOMY = 5
"""With more tabs than this, they stand closer together."""


@dataclass
class _Tab:
    id: str
    title: str
    order: int
    make: Callable[[], QWidget]
    widget: QWidget | None = None


class Region(QWidget):
    current_changed = Signal(str)
    tab_added = Signal(str, str)
    unfolded = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._tabs: list[_Tab] = []
        self.bar = QTabBar(drawBase=False, expanding=False)
        self.bar.setAccessibleName(name)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.currentChanged.connect(self._switch)
        self.bar.tabBarClicked.connect(self.unfold)
        self.setFocusProxy(self.bar)
        self._stack = QStackedWidget()
        self._strip = row(self.bar, None)
        self._strip.setContentsMargins(S, 0, S, 0)
        self.setLayout(column(frame(self._strip, "tab-strip"), self._stack, spacing=0))

    @property
    def current(self) -> str:
        return self._tabs[self.bar.currentIndex()].id if self._tabs else ""

    def add_tab(
        self, tab_id: str, title: str, panel: QWidget | Callable[[], QWidget], order: int
    ) -> None:
        """Add a tab at its place in rising `order`. A function is called when it is first shown.

        If the panel has `tools`, they stand beside the tabs while it is the current one.
        """
        index = bisect([tab.order for tab in self._tabs], order)
        make = (lambda: panel) if isinstance(panel, QWidget) else panel
        self._tabs.insert(index, _Tab(tab_id, title, order, make))
        if isinstance(panel, QWidget):
            self.widget(tab_id)
        self.bar.insertTab(index, caption(title))
        self.tab_added.emit(tab_id, title)

    def widget(self, tab_id: str) -> QWidget:
        tab = self._tabs[self._index(tab_id)]
        if tab.widget is None:
            tab.widget = tab.make()
            tab.widget.setAccessibleName(tab.widget.accessibleName() or tab.title)
            self._stack.addWidget(tab.widget)
            if tools := getattr(tab.widget, "tools", None):
                self._strip.addWidget(tools)
                tools.hide()
        return tab.widget

    def show_tab(self, tab_id: str) -> None:
        self.unfold()
        self.bar.setCurrentIndex(self._index(tab_id))
        self.show()

    @property
    def is_folded(self) -> bool:
        return self._stack.isHidden()

    def fold(self) -> None:
        """Show only the tabs, until one of them is asked for."""
        self._stack.hide()
        self.setFocusProxy(self.bar)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def unfold(self) -> None:
        if self.is_folded:
            self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
            self.unfolded.emit()
            self._stack.show()
            self._switch(self.bar.currentIndex())

    def hide_tabs(self, tab_ids: list[str]) -> None:
        for tab_id in tab_ids:
            self.bar.setTabVisible(self._index(tab_id), False)

    def set_offered(self, tab_id: str, offered: bool) -> None:
        """Show or hide a tab that comes and goes. The region widens, so that all can be seen."""
        if self.bar.isTabVisible(index := self._index(tab_id)) != offered:
            self.bar.setTabVisible(index, offered)
            shown = sum(map(self.bar.isTabVisible, range(self.bar.count())))
            styled(self.bar, shown > _ROOMY, "crowded").setUsesScrollButtons(shown <= _ROOMY)
            self.bar.updateGeometry()

    def set_title(self, tab_id: str, title: str) -> None:
        self._tabs[self._index(tab_id)].title = title
        self.set_count(tab_id, 0)

    def set_count(self, tab_id: str, count: int | str) -> None:
        """Show a number after a tab's title, or none for 0."""
        index = self._index(tab_id)
        title = caption(self._tabs[index].title)
        if (text := f"{title} {count}" if count else title) != self.bar.tabText(index):
            self.bar.setTabText(index, text)

    def _index(self, tab_id: str) -> int:
        return [tab.id for tab in self._tabs].index(tab_id)

    def _switch(self, index: int) -> None:
        current = self._tabs[index]
        self.unfold()
        self._stack.setCurrentWidget(panel := self.widget(current.id))
        self.setFocusProxy(panel.focusProxy() or self.bar)
        for tab in self._tabs:
            if tools := getattr(tab.widget, "tools", None):
                tools.setVisible(tab is current)
        self.current_changed.emit(current.id)

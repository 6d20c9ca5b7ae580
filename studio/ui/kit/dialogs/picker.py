"""A search box over a list, from which one entry is chosen."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget
from shiboken6 import isValid

from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry, EntryList, SearchBox, matching
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import ElidedLabel, column, label, styled

_ROWS = 10
_LISTED = 200


class Picker(QFrame):
    """It floats inside the window, because a popup would shut out some input methods."""

    def __init__(
        self, over: QWidget, prompt: str, entries: list[Entry], at: QPoint | None = None
    ) -> None:
        super().__init__(over.window())
        self._entries, self._back = entries, QApplication.focusWidget()
        self.results = EntryList(tr("Results"))
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.itemClicked.connect(self._choose)
        self.search = SearchBox(tr("Type to search"), self.results)
        self.search.setAccessibleName(prompt)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._choose)
        self.results.setMouseTracking(True)
        self.results.itemEntered.connect(self.results.setCurrentItem)
        self.results.currentRowChanged.connect(self._explain)
        title, self._help = ElidedLabel(prompt, "strong"), label(role="hint", wrap=True)
        for text in (title, self._help):
            text.setContentsMargins(XS, XS, XS, XS)
        self._help.setFixedHeight(2 * self._help.fontMetrics().lineSpacing() + 2 * XS)
        styled(self, "floating").setLayout(
            column(title, self.search, self.results, self._help, spacing=XS, margin=S)
        )
        self.setFocusProxy(self.search)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFixedWidth(340 if at else 480)
        self._filter()
        room = over.window().rect().adjusted(M, M, -M - self.width(), -M - self.height())
        wanted = over.mapTo(over.window(), at or QPoint((over.width() - self.width()) // 2, 90))
        self.move(max(M, min(wanted.x(), room.right())), max(M, min(wanted.y(), room.bottom())))
        self.show()
        self.search.setFocus()
        self.search.installEventFilter(self)
        self.window().windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self.search:
            # A click on a button elsewhere takes no focus, yet it should close the picker.
            if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
                outside = not self.geometry().contains(event.position().toPoint())
                if outside and self.isVisible():
                    self._leave()
            return False
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self._leave()
            return True
        # A window that loses the focus, to an input method say, keeps its focus widget.
        if event.type() == QEvent.Type.FocusOut and self.window().focusWidget() is not self.search:
            self.hide()
            self.deleteLater()
        return False

    def _filter(self) -> None:
        found = matching(self._entries, self.search.text())[:_LISTED]
        self.results.fill(found)
        self.results.to_first()
        self.results.setFixedHeight(
            min(len(found), _ROWS) * self.results.sizeHintForRow(0) if found else 0
        )
        self._explain()
        self._help.setVisible(not found or any(entry.help for entry in found))
        self.setFixedHeight(self.sizeHint().height())

    def _explain(self) -> None:
        entry = self.results.current()
        self._help.setText(entry.help if entry else tr("Nothing matches."))

    def _choose(self) -> None:
        entry = self.results.current()
        if entry and entry.choose:
            self._leave()
            entry.choose()

    def _leave(self) -> None:
        if self._back and isValid(self._back):
            self._back.setFocus()
        self.hide()
        self.deleteLater()


async def pick_graph(parent: QWidget, names: list[str]) -> str | None:
    dialog = Dialog(parent, tr("Which graph?"), tr("There are several here. Choose one to open."))
    graphs = EntryList(tr("Graphs"))
    graphs.fill([Entry(name, dialog.accept, "tree-structure", "accent") for name in names])
    graphs.to_first()
    graphs.itemDoubleClicked.connect(dialog.accept)
    dialog.body.addWidget(graphs)
    dialog.add_buttons(tr("Open"))
    return names[graphs.currentRow()] if await answered(dialog) else None

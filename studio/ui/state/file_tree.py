"""Paths as a tree of folders, with a mark on each file that has changed."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from studio.debugger.summaries.agent_state import Change
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import copy_text
from studio.ui.kit.theme import L, icon
from studio.ui.kit.widgets import tip

_PATH = Qt.ItemDataRole.UserRole
_DEEPEST = 16
_OPEN_UP_TO = 40
"""With more files than this, a new folder begins closed."""
_MARKS = {
    "added": ("file-plus", "success"),
    "changed": ("pencil-simple", "warning"),
    "removed": ("file-x", "danger"),
    None: ("file-text", "muted"),
}


class FileTree(QTreeWidget):
    """Only what differs is changed, so folders stay as they were left and a step costs little."""

    picked = Signal()

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(L)
        self.setAccessibleName(tr("Files"))
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, 76)
        self._files: dict[str, QTreeWidgetItem] = {}
        # PySide never learns when `invisibleRootItem` is deleted, and crashes if it is kept.
        self._folders: dict[tuple[str, ...], QTreeWidgetItem] = {}
        self._marks: Mapping[str, Change] = {}
        self._icons = {change: icon(*look) for change, look in _MARKS.items()}
        self.currentItemChanged.connect(self.picked)

    @property
    def path(self) -> str | None:
        """The file that is selected."""
        item = self.currentItem()
        return item.data(0, _PATH) if item else None

    def show_files(self, paths: Collection[str], marks: Mapping[str, Change]) -> None:
        self.blockSignals(True)
        for path in self._files.keys() - set(paths):
            self._remove(path)
        added = [path for path in paths if path not in self._files]
        for path in added:
            *folders, name = _parts(path)
            item = QTreeWidgetItem(self._folder(tuple(folders), len(paths) <= _OPEN_UP_TO), [name])
            item.setData(0, _PATH, path)
            item.setToolTip(0, tip(path))
            self._files[path] = item
        words = {"added": tr("added"), "changed": tr("changed"), "removed": tr("removed")}
        for path in {*added, *self._marks, *marks} & self._files.keys():
            self._files[path].setIcon(0, self._icons[marks.get(path)])
            self._files[path].setText(1, words[marks[path]] if path in marks else "")
        if added:
            self.sortItems(0, Qt.SortOrder.AscendingOrder)
        self._marks = marks
        self.blockSignals(False)

    def select(self, path: str) -> None:
        self.blockSignals(True)
        self.setCurrentItem(self._files[path])
        self.scrollToItem(self._files[path])
        self.blockSignals(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            copy_text(self, self.path or "")
        else:
            super().keyPressEvent(event)

    def _folder(self, names: tuple[str, ...], opened: bool) -> Any:
        """The folder's item, or the tree for the top."""
        if not names:
            return self
        if names not in self._folders:
            item = QTreeWidgetItem(self._folder(names[:-1], opened), [names[-1]])
            item.setIcon(0, icon("folder", "accent"))
            item.setExpanded(opened)
            self._folders[names] = item
        return self._folders[names]

    def _remove(self, path: str) -> None:
        item, names = self._files.pop(path), tuple(_parts(path)[:-1])
        while names:
            self._folders[names].removeChild(item)
            if self._folders[names].childCount():
                return
            item, names = self._folders.pop(names), names[:-1]
        self.takeTopLevelItem(self.indexOfTopLevelItem(item))


def _parts(path: str) -> list[str]:
    return path.removeprefix("/").split("/", _DEEPEST)

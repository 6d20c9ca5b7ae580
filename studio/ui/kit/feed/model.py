"""The Qt model of a feed's rows."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt

from studio.ui.kit.feed.rows import Row
from studio.ui.kit.widgets import ModelIndex, tip

_LONGEST_ACCESSIBLE_TEXT = 1000
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


@dataclass(slots=True)
class _MeasuredRow:
    row: Row
    width: int | None = None
    height: int = 0
    sizes: list[float] | None = None
    """The heights of its sections when it was last in view at this width."""


class FeedModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._items: list[_MeasuredRow] = []

    def row(self, number: int) -> Row:
        return self._items[number].row

    def height(self, number: int, width: int) -> int:
        """A row's height. It is kept until the row or the width changes, since wrapping is slow."""
        item = self._items[number]
        if item.width != width:
            item.width, item.height, item.sizes = width, item.row.height(width), None
        return item.height

    def lay_out(self, number: int, width: int, top: float, bottom: float) -> bool:
        """Replace the guesses between two heights of a row. Returns whether its height changed."""
        item, before = self._items[number], self.height(number, width)
        for text in item.row.texts(width):
            if text.box.bottom() >= top and text.box.top() <= bottom:
                text.lay_out()
        if (sizes := [text.box.height() for text in item.row.texts(width)]) != item.sizes:
            item.sizes, item.height = sizes, item.row.height(width)
        return item.height != before

    def replace(self, rows: Sequence[Row]) -> bool:
        """Tell Qt only of the rows that came, went or changed. Returns whether there were any.

        Rows are matched by their ids, so that the selection stays on its row as others move.
        """
        old, new = [_identity(item.row) for item in self._items], list(map(_identity, rows))
        if old == new:
            return self._update(0, rows)
        # Going backwards leaves the numbers of the earlier rows valid.
        for _, start, stop, first, last in reversed(SequenceMatcher(None, old, new).get_opcodes()):
            shared = min(stop - start, last - first)
            self._update(start, rows[first : first + shared])
            start += shared
            if start < stop:
                self.beginRemoveRows(QModelIndex(), start, stop - 1)
                del self._items[start:stop]
                self.endRemoveRows()
            elif added := rows[first + shared : last]:
                self.beginInsertRows(QModelIndex(), start, start + len(added) - 1)
                self._items[start:start] = map(_MeasuredRow, added)
                self.endInsertRows()
        return True

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self._items)

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        """The arrow keys pass over dividers."""
        is_divider = not index.isValid() or type(self.row(index.row())) is Row
        return Qt.ItemFlag.NoItemFlags if is_divider else _SELECTABLE

    def data(self, index: ModelIndex, role: int = 0) -> Any:
        match role if index.isValid() else None:
            case Qt.ItemDataRole.DisplayRole:  # Qt copies this on Ctrl+C
                return self.row(index.row()).text
            case Qt.ItemDataRole.AccessibleTextRole:
                return self.row(index.row()).accessible_text[:_LONGEST_ACCESSIBLE_TEXT]
            case Qt.ItemDataRole.ToolTipRole:
                return tip(self.row(index.row()).hint)
        return None

    def _update(self, start: int, rows: Sequence[Row]) -> bool:
        changed = []
        for number, row in enumerate(rows, start):
            if row is self._items[number].row or row == self._items[number].row:
                self._items[number].row = row  # It looks the same, but has newer callbacks.
            else:
                self._items[number] = _MeasuredRow(row)
                changed.append(number)
        if changed:
            self.dataChanged.emit(self.index(changed[0]), self.index(changed[-1]))
        return bool(changed)


def _identity(row: Row) -> Hashable:
    return type(row).__name__ if row.id is None else row.id

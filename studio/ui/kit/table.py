"""A table of any objects, painted as plain text, that stays quick with many rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from studio.ui.kit.keyboard import ENTER
from studio.ui.kit.theme import S, color, draw_glyph, font
from studio.ui.kit.widgets import ModelIndex, draw_text, tip

ROW = 26
_Role = Qt.ItemDataRole


@dataclass(frozen=True)
class Cell:
    text: str = ""
    token: str = "text"
    glyph: str = ""
    glyph_token: str = ""
    indent: int = 0


@dataclass(frozen=True)
class Column:
    title: str
    cell: Callable[[Any], Cell]
    width: int = 0
    """Its width in pixels. With 0, it shares the room that is left."""
    right: bool = False
    paint: Callable[[QPainter, QRectF, Any], None] | None = None
    """Paints the cell in place of its text."""


class Table(QTableView):
    chosen = Signal()
    opened = Signal()
    """Emitted on a double click or Enter."""

    def __init__(self, name: str, columns: Sequence[Column]) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model = _TableModel(self, columns)
        self.setModel(self._model)
        self.setItemDelegate(_CellDelegate(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        for number, each in enumerate(columns):
            modes = QHeaderView.ResizeMode
            header.setSectionResizeMode(number, modes.Interactive if each.width else modes.Stretch)
            header.resizeSection(number, each.width)
        self._quiet = False
        self.selectionModel().selectionChanged.connect(
            lambda: None if self._quiet else self.chosen.emit()
        )
        self.doubleClicked.connect(lambda: self.opened.emit())

    @property
    def rows(self) -> Sequence[Any]:
        return self._model.rows

    @property
    def current(self) -> Any:
        selected = self.selectionModel().selectedRows()
        return self.rows[selected[0].row()] if selected else None

    def cell(self, row: int, column: int) -> Cell:
        return self._model.columns[column].cell(self.rows[row])

    def show_rows(self, rows: Sequence[Any], key: Callable[[Any], object] = id) -> None:
        """Replace the rows. The selection stays on the row with the same key."""
        kept, place = self.current, self.verticalScrollBar().value()
        self._quiet = True
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        if kept is not None and key(kept) in (keys := list(map(key, rows))):
            self.selectRow(keys.index(key(kept)))
        self.verticalScrollBar().setValue(place)
        self._quiet = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.opened.emit()
        else:
            super().keyPressEvent(event)


class _TableModel(QAbstractTableModel):
    def __init__(self, table: Table, columns: Sequence[Column]) -> None:
        super().__init__(table)
        self.columns = columns
        self.rows: Sequence[Any] = ()

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column, flags = self.columns[section], Qt.AlignmentFlag
        side = (flags.AlignRight if column.right else flags.AlignLeft) | flags.AlignVCenter
        return {_Role.DisplayRole: column.title, _Role.TextAlignmentRole: side}.get(role)  # type: ignore[call-overload]

    def data(self, index: ModelIndex, role: int = 0) -> Any:
        if role not in (_Role.DisplayRole, _Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        text = self.columns[index.column()].cell(self.rows[index.row()]).text[:1000]
        return text if role != _Role.ToolTipRole else tip(text) if len(text) > 20 else None


class _CellDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        model: Any = index.model()
        column, item = model.columns[index.column()], model.rows[index.row()]
        box = QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, color("selection"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        box.adjust(S - 2, 0, 2 - S, 0)
        if column.paint:
            column.paint(painter, box, item)
        else:
            _paint_cell(painter, box, column.cell(item), column.right)
        painter.restore()


def _paint_cell(painter: QPainter, box: QRectF, cell: Cell, right: bool) -> None:
    box.setLeft(box.left() + cell.indent)
    if cell.glyph:
        square = QRectF(box.left(), box.center().y() - 7, 14, 14)
        draw_glyph(painter, cell.glyph, square, color(cell.glyph_token or cell.token))
        box.setLeft(box.left() + 20)
    text, face = " ".join(cell.text[:400].split()), font(12)
    if right:
        box.setLeft(max(box.left(), box.right() - QFontMetricsF(face).horizontalAdvance(text) - 1))
    if box.width() > 0:
        draw_text(painter, box, text, face, color(cell.token))

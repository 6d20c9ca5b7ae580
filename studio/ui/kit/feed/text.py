"""The text of a row. It is cut into sections, and only those in view are parsed and laid out."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPainter,
    QPalette,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
    QTextTable,
)

from studio.ui.kit.feed import markdown
from studio.ui.kit.feed.background import background
from studio.ui.kit.theme import XS, S, color, font, mono_font, theme, tint

_LINE, _LETTER = 19, 7
"""The usual height of a line and width of a letter."""
_KEEP = QTextCursor.MoveMode.KeepAnchor


@dataclass(frozen=True)
class Block:
    """A text of a row, of any length. It is markup only if `markdown` is set."""

    text: str
    mono: bool = False
    token: str = "text"
    markdown: bool = False
    marks: tuple[tuple[int, int], ...] = ()
    """The stretches of a plain text, in order, that have the colour `mark` behind them."""
    mark: str = ""

    @cached_property
    def sections(self) -> list[Section]:
        sections, start = [], 0
        for text, in_code in markdown.cut(self.text, self.markdown):
            stop = start + len(text)
            first = bisect_right(self.marks, start, key=lambda mark: mark[1])
            inside = self.marks[first : bisect_left(self.marks, (stop,))]
            marks = tuple((max(a, start) - start, min(b, stop) - start) for a, b in inside)
            sections.append(_section(text, self.mono, self.markdown, in_code, marks, self.mark))
            start = stop
        return sections


@dataclass(eq=False)
class Section:
    source: str
    mono: bool
    is_markdown: bool
    ends_in_code: bool
    marks: tuple[tuple[int, int], ...] = ()
    mark: str = ""

    def __post_init__(self) -> None:
        self._sizes: dict[int, QSizeF] = {}

    def size(self, width: int) -> QSizeF:
        """The room that it takes. Until it has been laid out at this width, that is a guess."""
        if (known := self._sizes.get(width)) is not None:
            return known
        lines = self.source.count("\n") + len(self.source) * _LETTER // width
        return QSizeF(width, _LINE * max(lines, 1))

    def lay_out(self, width: int) -> QTextDocument:
        document = self.document
        if document.textWidth() != width:
            document.setTextWidth(width)
        if len(self._sizes) > 8:  # A drag of the panel's edge goes through hundreds of widths.
            self._sizes.clear()
        self._sizes[width] = QSizeF(min(document.idealWidth(), width), document.size().height())
        return document

    @property
    def document(self) -> QTextDocument:
        is_coloured = self.is_markdown or bool(self.marks)
        return _document(self, is_coloured and (theme.dark, background.count))

    @property
    def length(self) -> int:
        return self.document.characterCount() - 1

    def paragraphs(self, start: int, stop: int) -> Iterator[QTextCursor]:
        """A stretch as one selection for each paragraph, since Qt would select whole tables."""
        block, stop = self.document.findBlock(start), min(stop, self.length)
        while block.isValid() and block.position() <= stop:
            cursor = QTextCursor(block)
            cursor.setPosition(max(start, block.position()))
            cursor.setPosition(min(stop, block.position() + block.length() - 1), _KEEP)
            yield cursor
            block = block.next()

    def text(self, start: int, stop: int) -> str:
        """A stretch as plain text, with tabs between a table's cells."""
        parts: list[str] = []
        for cursor in self.paragraphs(start, stop):
            text, table, items = cursor.selectedText(), cursor.currentTable(), cursor.currentList()
            if self.is_markdown and not (text or table):
                continue
            if items and cursor.selectionStart() == cursor.block().position():
                number = items.itemText(cursor.block())
                text = f"{number if number[:1].isdigit() else '-'} {text}"
            parts += ["\t" if table and table.cellAt(cursor).column() else "\n", text]
        return "".join(parts[1:]).replace("\u2028", "\n")


class PlacedText(NamedTuple):
    """A section at its place in a row."""

    section: Section
    token: str
    box: QRectF
    follows: Section | None
    """The section before it in the same text."""

    def lay_out(self) -> QTextDocument:
        return self.section.lay_out(round(self.box.width()))

    def position_at(self, point: QPointF) -> int:
        if not self.box.top() <= point.y() <= self.box.bottom():
            return 0 if point.y() < self.box.top() else self.section.length
        layout = self.lay_out().documentLayout()
        return max(layout.hitTest(point - self.box.topLeft(), Qt.HitTestAccuracy.FuzzyHit), 0)

    def link_at(self, point: QPointF) -> str:
        address = self.lay_out().documentLayout().anchorAt(point - self.box.topLeft())
        return address if markdown.is_safe_link(address) else ""

    def paint(self, painter: QPainter, selected: tuple[int, int] | None) -> None:
        document, context = self.lay_out(), QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, color(self.token))
        context.palette = palette
        context.selections = list(
            map(_marked, self.section.paragraphs(*selected) if selected else ())
        )
        painter.save()
        painter.translate(self.box.topLeft())
        self._paint_frames(painter, document)
        document.documentLayout().draw(painter, context)
        painter.restore()

    def _paint_frames(self, painter: QPainter, document: QTextDocument) -> None:
        """Qt has no round corners for a table, nor for a code block, which is a table of a cell."""
        layout = document.documentLayout()
        for number, table in enumerate(document.rootFrame().childFrames()):
            assert isinstance(table, QTextTable)
            cells = (table.cellAt(row, 0).firstCursorPosition() for row in range(table.rows()))
            first, *others = (layout.blockBoundingRect(cell.block()) for cell in cells)
            is_code = not table.format().headerRowCount()
            above = markdown.CODE_PADDING if is_code else markdown.CELL_PADDING
            height = layout.frameBoundingRect(table).height() - table.format().topMargin()
            box = QRectF(0.5, round(first.top()) - above + 0.5, self.box.width() - 1, height - 1)
            if number == 0 and self.follows and self.follows.ends_in_code:
                box.setTop(box.top() - 2 * S)
            painter.setPen(Qt.PenStyle.NoPen if is_code else color("border"))
            painter.setBrush(color("bar") if is_code else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 7, 7)
            for cell in others:
                rule = QRectF(0, round(cell.top()) - above, box.width(), 1)
                painter.fillRect(rule, color("border"))


def stacked(blocks: Sequence[Block], left: float, top: float, width: float) -> list[PlacedText]:
    placed, room = [], max(round(width), 40)
    for block in blocks:
        before = None
        for section in block.sections:
            if before and section.is_markdown:
                top += -S if before.ends_in_code else S
            height = section.size(room).height()
            placed.append(PlacedText(section, block.token, QRectF(left, top, room, height), before))
            top, before = top + height, section
        top += XS
    return placed


_section = lru_cache(4096)(Section)


@lru_cache(192)
def _document(section: Section, look: object) -> QTextDocument:
    """`look` stands for all else that a section with colours depends on."""
    document = QTextDocument(undoRedoEnabled=False, documentMargin=0, indentWidth=20)
    document.setDefaultFont(mono_font() if section.mono else font())
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTabStopDistance(4 * _LETTER)
    document.setDefaultTextOption(option)
    if section.is_markdown and (html := markdown.as_html(section.source)):
        document.setDefaultStyleSheet(markdown.style_sheet())
        document.setHtml(html)
    else:
        cursor, lines = QTextCursor(document), QTextBlockFormat()
        least = QTextBlockFormat.LineHeightTypes.MinimumHeight.value
        lines.setLineHeight(_LINE - section.mono, least)
        cursor.setBlockFormat(lines)
        text, done, marked = section.source.removesuffix("\n"), 0, QTextCharFormat()
        for start, stop in section.marks:
            marked.setBackground(tint(section.mark, 0.3))
            cursor.insertText(text[done:start], QTextCharFormat())
            cursor.insertText(text[start:stop], marked)
            done = stop
        cursor.insertText(text[done:], QTextCharFormat())
    return document


def _marked(cursor: QTextCursor) -> QAbstractTextDocumentLayout.Selection:
    selection = QAbstractTextDocumentLayout.Selection()
    selection.cursor = cursor
    selection.format.setBackground(tint("accent", 0.4))
    return selection

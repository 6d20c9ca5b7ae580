"""Places a feed's rows. Text is laid out as it comes into view, and the view keeps its place."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QListView

from studio.ui.kit.feed.background import background
from studio.ui.kit.feed.model import FeedModel
from studio.ui.kit.feed.rows import Row
from studio.ui.kit.feed.text import PlacedText
from studio.ui.kit.theme import XS, M, S

_SCROLL_BAR = 10
"""Room for the scroll bar is always left, so that text does not wrap anew when it appears."""
_ROUNDS = 12
"""Laying out what is in view may bring more into view."""


class RowView(QListView):
    def __init__(self, margin: int) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.sticks = False
        """Whether it stays at its end when rows are added, unless the user has scrolled away."""
        self.rests_low = False
        """Whether rows that do not fill it stand at its foot."""
        self._margin, self._settling = margin, False
        self._held: Callable[[], int] | None = None
        self._model = FeedModel(self)
        self.setModel(self._model)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.setAutoScroll(False)  # A click on a tall card would move it under the pointer.
        background.finished.connect(self._refit)

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Replace the rows. Those that equal the ones shown are not measured again."""
        place, self._held = self._held or self._place(by_rows=self.sticks), None
        self.rows = rows
        if self._model.replace(rows):
            self._lay_out(place)

    def hold(self, first: int = 0) -> None:
        """Keep the rows in view, from this one on, where they stand through the next change."""
        self._held = self._anchor(first)

    def fit(self, width: int, most: int) -> None:
        """Be as tall as the rows are at about this width, up to a limit, as a dialog needs."""
        needed, inner = S, width - 2 * M - _SCROLL_BAR
        for number in range(len(self.rows)):
            if needed < most:
                self._model.lay_out(number, inner, 0, most)
                needed += self._model.height(number, inner) + XS
        self.setMinimumHeight(min(needed, most))

    def box_of(self, index: int) -> QRectF:
        """Where a row is painted in the viewport."""
        top = self.visualRect(self._model.index(index)).top() + XS
        return QRectF(self._margin, top, self._width, self._model.height(index, self._width))

    def texts_of(self, index: int) -> list[PlacedText]:
        """A row's texts, where they are painted in the viewport."""
        corner, texts = self.box_of(index).topLeft(), self.rows[index].texts(self._width)
        return [text._replace(box=text.box.translated(corner)) for text in texts]

    def item_height(self, index: int) -> int:
        """A row's height with the gap above it, and for the last row the gap below."""
        is_last = index == self._model.rowCount() - 1
        return XS + self._model.height(index, self._width) + (S if is_last else 0)

    def reveal(self, index: int) -> None:
        """Scroll a row into view. Of one that is too tall, the top is shown."""

        def place() -> int:
            box = self.visualRect(self._model.index(index))
            below = box.bottom() + 1 - self.viewport().height()
            return self.verticalScrollBar().value() + min(max(below, 0), box.top())

        self._settle(place)

    def sizeHint(self) -> QSize:
        usual = super().sizeHint()
        return QSize(usual.width(), self.minimumHeight() or usual.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def showEvent(self, event: QShowEvent) -> None:
        self._refit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        # Guesses are replaced on the side that comes into view, so the other side is held.
        bar = self.verticalScrollBar()
        value, rest = bar.value(), bar.maximum() - bar.value()
        from_end = value and (dy > 0 or not rest)
        self._settle(lambda: bar.maximum() - rest if from_end else value)

    @property
    def _width(self) -> int:
        return self.width() - self._margin - max(self._margin, _SCROLL_BAR)

    def _in_view(self) -> Iterator[int]:
        for number in range(max(self.indexAt(QPoint(0, 0)).row(), 0), self._model.rowCount()):
            if self.visualRect(self._model.index(number)).top() > self.viewport().height():
                return
            yield number

    def _place(self, by_rows: bool) -> Callable[[], int]:
        """A function that gives the scroll bar's value for what is in view now."""
        bar = self.verticalScrollBar()
        value = bar.value()
        if self.sticks and value >= bar.maximum() - XS:
            return bar.maximum
        return self._anchor(0) if by_rows and value else lambda: value

    def _anchor(self, first: int) -> Callable[[], int]:
        bar = self.verticalScrollBar()
        value = bar.value()
        tops: dict[Hashable, int] = {
            self.rows[number].id: self.visualRect(self._model.index(number)).top()
            for number in self._in_view()
            if number >= first and self.rows[number].id is not None
        }

        def place() -> int:
            kept = next((n for n, row in enumerate(self.rows) if row.id in tops), None)
            if kept is None:
                return value
            moved = self.visualRect(self._model.index(kept)).top() - tops[self.rows[kept].id]
            return bar.value() + moved

        return place

    def _refit(self) -> None:
        self._lay_out(self._place(by_rows=True))

    def _lay_out(self, place: Callable[[], int]) -> None:
        self._settle(place, is_stale=True)

    def _settle(self, place: Callable[[], int], is_stale: bool = False) -> None:
        if self._settling or not self.isVisible():  # Until it is shown it has no true width.
            return
        self._settling = True
        try:
            for _ in range(_ROUNDS):
                if is_stale:
                    self._place_rows()
                self.verticalScrollBar().setValue(place())
                if not (is_stale := any(list(map(self._lay_out_row, list(self._in_view()))))):
                    break
        finally:
            self._settling = False

    def _place_rows(self) -> None:
        self.doItemsLayout()
        spare = self.height() - self.contentsSize().height() if self.rests_low else 0
        self.setViewportMargins(0, max(spare, 0) if self.rows else 0, 0, 0)
        self.updateGeometries()

    def _lay_out_row(self, number: int) -> bool:
        top = self.box_of(number).top()
        return self._model.lay_out(number, self._width, -top, self.viewport().height() - top)

"""Shows a long sequence a stretch at a time, so that no list of rows grows with the data."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

from PySide6.QtWidgets import QSpinBox, QWidget

from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.feed.rows import More, Row, RowAction
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import page_of

PAGE = 30
_MOST_ROWS = 3 * PAGE


class Pager:
    """Remembers the stretch of each sequence by a key. It grows to a few pages, then slides."""

    def __init__(self, owner: QWidget, refresh: Callable[[], object]) -> None:
        self._owner, self._refresh = owner, refresh
        self._stretches: dict[Hashable, slice] = {}

    def shown(self, key: Hashable, length: int, from_end: bool = False) -> range:
        first = slice(-PAGE, None) if from_end else slice(PAGE)
        return range(length)[self._stretches.get(key, first)] or range(length)[first]

    def rows(
        self,
        key: Hashable,
        length: int,
        make: Callable[[range], Iterable[Row]],
        from_end: bool = False,
    ) -> Iterator[Row]:
        """What `make` gives for the stretch, between the links to the rest."""
        shown = self.shown(key, length, from_end)
        move = partial(self._move, key, length, from_end)

        def jump() -> None:
            page_of(self._owner).spawn(self._jump(move, length))

        actions = [RowAction("crosshair-simple", tr("Go to…"), jump)]
        if shown.start:
            start = max(shown.start - PAGE, 0)
            title = tr("Show earlier ({n})", n=f"{shown.start:,}")
            earlier = partial(move, start, min(shown.stop, start + _MOST_ROWS))
            yield More(title, click=earlier, actions=actions)
        yield from make(shown)
        if rest := length - shown.stop:
            stop = min(shown.stop + PAGE, length)
            later = partial(move, max(shown.start, stop - _MOST_ROWS), stop)
            yield More(tr("Show more ({n})", n=f"{rest:,}"), click=later, actions=actions)

    def forget(self, key: Hashable) -> None:
        self._stretches.pop(key, None)

    def clear(self) -> None:
        self._stretches.clear()

    def _move(self, key: Hashable, length: int, from_end: bool, start: int, stop: int) -> None:
        follows = from_end and stop >= length
        self._stretches[key] = slice(start - length, None) if follows else slice(start, stop)
        self._refresh()

    async def _jump(self, move: Callable[[int, int], None], length: int) -> None:
        title = tr("Position, from 0 to {last}", last=f"{length - 1:,}")
        dialog, place = Dialog(self._owner, tr("Go to"), title, 320), QSpinBox(maximum=length - 1)
        place.setAccessibleName(title)
        dialog.body.addWidget(place)
        dialog.add_buttons(tr("Go"))
        place.setFocus()
        place.selectAll()
        if await answered(dialog):
            move(place.value(), place.value() + PAGE)

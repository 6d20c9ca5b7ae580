"""The text that is selected in a feed. It may run over many rows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QPersistentModelIndex

from studio.core.secrets import Secrets
from studio.ui.kit.feed.text import PlacedText, Section

END = 1 << 30
"""A position past any text."""


class Place(NamedTuple):
    row: QPersistentModelIndex
    number: int
    """Which of the row's sections it is in."""
    position: int
    source: str
    """That section's text, by which it is known again after the rows have changed."""

    @property
    def order(self) -> tuple[int, int, int]:
        return self.row.row(), self.number, self.position


class Selection:
    def __init__(self, texts: Callable[[int], list[PlacedText]]) -> None:
        """`texts` gives the sections of the row with a number."""
        self._texts = texts
        self.anchor: Place | None = None
        self.head: Place | None = None

    def __bool__(self) -> bool:
        return bool(self.anchor and self.head and self.anchor.order != self.head.order)

    def clear(self) -> None:
        self.anchor = self.head = None

    def check(self) -> None:
        """It ends when its text goes or changes, but not when that only grows."""
        for place in filter(None, (self.anchor, self.head)):
            texts = self._texts(place.row.row())[place.number :] if place.row.isValid() else []
            if not (texts and texts[0].section.source.startswith(place.source)):
                self.clear()

    def within(self, row: int, number: int) -> tuple[int, int] | None:
        """The stretch of one section that is selected."""
        if not (self.anchor and self.head):
            return None
        first, last = sorted([self.anchor.order, self.head.order])
        if first == last or not first[:2] <= (row, number) <= last[:2]:
            return None
        start = first[2] if first[:2] == (row, number) else 0
        return start, last[2] if last[:2] == (row, number) else END

    def text(self, other: Callable[[int], str], secrets: Secrets) -> str:
        """`other` gives the text of a row that has no sections. No secret is cut or changed."""
        return "".join(self._parts(other, secrets)).strip("\n")

    def _parts(self, other: Callable[[int], str], secrets: Secrets) -> Iterator[str]:
        assert self.anchor and self.head
        first, last = sorted([self.anchor.row.row(), self.head.row.row()])
        for row in range(first, last + 1):
            if not (texts := self._texts(row)):
                yield f"\n{other(row)}"
            for number, placed in enumerate(texts):
                if stretch := self.within(row, number):
                    yield _gap(placed.follows) + _whole_secrets(placed.section, *stretch, secrets)


def _gap(before: Section | None) -> str:
    if before is None or before.source.endswith("\n"):
        return "\n"
    return " " if before.is_markdown and before.source.endswith(" ") else ""


def _whole_secrets(section: Section, start: int, stop: int, secrets: Secrets) -> str:
    """A part of a secret, or one that Markdown has changed, would not be recognised and hidden."""

    def count(text: str) -> int:
        return secrets.hide(text).count("[hidden")

    text = section.text(start, stop)
    if not (held := count(section.source)):
        return text
    before, after = section.text(0, start), section.text(stop, END)
    if sum(map(count, (before, text, after))) >= held:
        return text
    left, right = re.split(r"\s", before)[-1], re.split(r"\s", after)[0]
    parts = before.removesuffix(left), left + text + right, after.removeprefix(right)
    return parts[1] if sum(map(count, parts)) >= held else section.source

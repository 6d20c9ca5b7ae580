"""Two texts side by side, with the words that differ marked."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from studio.core.diffs import shortened, word_diff
from studio.ui.kit.feed.rows import Block, CardRow, Pair, Row


def marked_pair(left: Row | None, right: Row | None, short: bool = False) -> Pair:
    """What only the left card has is red, and only the right green. `short` skips the rest."""
    if not (isinstance(left, CardRow) and isinstance(right, CardRow)) or left.text == right.text:
        return Pair(left, right)
    mono = all(block.mono for card in (left, right) for block in card.blocks)
    old, new = _blocks(left.text, right.text, mono, short)
    return Pair(
        replace(left, blocks=[old], whole=left.text), replace(right, blocks=[new], whole=right.text)
    )


@lru_cache(256)
def _blocks(old: str, new: str, mono: bool, short: bool) -> tuple[Block, Block]:
    # Qt counts these two characters as one, which would shift the marks.
    pieces = word_diff(old.replace("\r\n", "\n"), new.replace("\r\n", "\n"))
    pieces = shortened(pieces) if short else pieces

    def side(number: int, token: str) -> Block:
        texts = [piece[number] for piece in pieces]
        places = zip(pieces, texts, accumulate(map(len, texts)), strict=True)
        marks = [(end - len(text), end) for p, text, end in places if text and not p.is_same]
        return Block("".join(texts), mono, marks=tuple(marks), mark=token)

    return side(0, "danger"), side(1, "success")

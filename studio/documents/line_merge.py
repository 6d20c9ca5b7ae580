"""A three-way merge of lines that are grouped in blocks, such as tables or functions.

Changes to neighbouring lines merge, which they do not in Git. That is safe because blocks are
matched first, so that a line is never taken for its twin in the next block.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

Block = tuple[str, ...]
"""Lines with their ends. The first that is neither blank nor a comment names the block."""


class _Hunk(NamedTuple):
    """`lines` take the place of the base's lines from `start` to `end`."""

    start: int
    end: int
    lines: Block
    block: range | None
    """The lines of the block that it edits, or `None` if it adds or replaces whole blocks."""


def merge_blocks(
    base: Sequence[Block],
    ours: Sequence[Block],
    theirs: Sequence[Block],
    unordered: Collection[int] = (),
) -> str | None:
    """The text with both sides' changes, or `None` if they conflict.

    Both sides may insert before the base's lines that are numbered in `unordered`.
    """
    their_hunks = list(_hunks(base, theirs))
    shared = set(their_hunks)
    our_hunks = list(_hunks(base, ours))
    our_own = [hunk for hunk in our_hunks if hunk not in shared]
    their_own = shared.difference(our_hunks)
    if any(_clash(one, other, unordered) for one in our_own for other in their_own):
        return None
    lines = [line for block in base for line in block]
    merged: list[str] = []
    done = 0
    # A line that is added to the end of a block comes before a block that is added after it.
    for hunk in sorted([*their_hunks, *our_own], key=lambda x: (x.start, x.end, _rank(x))):
        merged += [*lines[done : hunk.start], *hunk.lines]
        done = hunk.end
    return "".join([*merged, *lines[done:]])


def _rank(hunk: _Hunk) -> int:
    return 1 if hunk.block is None else 0 if hunk.block.start < hunk.start else 2


def _clash(one: _Hunk, other: _Hunk, unordered: Collection[int]) -> bool:
    if one.start == one.end == other.start == other.end:
        return _rank(one) == _rank(other) and one.start not in unordered
    for whole, inner in ((one, other), (other, one)):
        if whole.block is None and inner.block is not None:
            return whole.start < inner.block.stop and inner.block.start < whole.end
    return one.start < other.end and other.start < one.end


def _hunks(base: Sequence[Block], side: Sequence[Block]) -> Iterator[_Hunk]:
    at = 0
    for old, new in _matched(base, side):
        end = at + len(old)
        if not (old and new):
            yield _Hunk(at, end, new, None)
        elif old != new:
            for same, before, after in _runs(old, new):
                start, block = at + before.start, range(at, end)
                if same:
                    continue
                if before.stop - before.start == after.stop - after.start:
                    for number, line in enumerate(new[after], start):
                        yield _Hunk(number, number + 1, (line,), block)
                else:
                    yield _Hunk(start, at + before.stop, new[after], block)
        at = end


def _matched(base: Sequence[Block], side: Sequence[Block]) -> Iterator[tuple[Block, Block]]:
    """Each block with what became of it. One that was added or deleted has an empty partner."""
    for same, before, after in _runs(base, side):
        old, new = base[before], side[after]
        if same:
            yield from zip(old, new, strict=True)
            continue
        for named_alike, these, those in _runs(_names(old), _names(new)):
            gone, come = old[these], new[those]
            if named_alike or (len(gone) == len(come) and all(map(_is_edit, gone, come))):
                yield from zip(gone, come, strict=True)
            else:
                yield from (((), block) for block in come)
                yield from ((block, ()) for block in gone)


def _names(blocks: Sequence[Block]) -> list[Hashable]:
    """A name that several blocks share tells nothing, so it matches none."""
    names = [next((x for x in block if x.strip()[:1] not in "#"), "") for block in blocks]
    counts = Counter(names)
    return [name if counts[name] == 1 else object() for name in names]


def _is_edit(old: Block, new: Block) -> bool:
    before, after = ([line for line in block if line.strip()] for block in (old, new))
    return len(before) == len(after) == 1 or SequenceMatcher(None, before, after).ratio() > 0.3


def _runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[bool, slice, slice]]:
    """The stretches of both sequences in order, and whether each pair is equal."""
    for tag, *ends in SequenceMatcher(None, old, new, autojunk=len(old) > 2000).get_opcodes():
        yield tag == "equal", slice(*ends[:2]), slice(*ends[2:])

"""Lines up two sequences, and finds the words in which two texts differ."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""In these scripts no space parts the words, so each character stands for one."""
_ACCENTS = "\u0300-\u036f\ufe0f"
_WORD = re.compile(rf"\s+|\d+(?:[.,]\d+)+|(?:[^\W{_UNSPACED}]|[{_ACCENTS}])+|\S[{_ACCENTS}]*")
_SPACED_WORD = re.compile(rf"\s*+(?:{_WORD.pattern})|\s+")
_LONG = 10_000
"""From this many characters, lines are matched before words."""
_CONTEXT = 90


class _Matcher(SequenceMatcher[Any]):
    """Its work is bounded by the lengths. What it has no time for counts as different."""

    b2j: dict[Hashable, list[int]]

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        is_long = len(old) * len(new) > 1_000_000
        super().__init__(None, old, new, autojunk=is_long)
        self._anchors = _anchors(old, new) if is_long else []
        self._old, self._work = old, 300 * (len(old) + len(new))

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        # Without anchors, each of many scattered edits would cost a search of all the rest.
        at = bisect_left(self._anchors, (alo,))
        if at < len(self._anchors) and self._anchors[at].a < (ahi or 0):
            return self._anchors[at]
        if self._work >= 0:
            self._work -= sum(1 + len(self.b2j.get(item, ())) for item in self._old[alo:ahi])
        if self._work < 0:
            return Match(alo, blo, 0)
        return super().find_longest_match(alo, ahi, blo, bhi)


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    """Of the items that stand once in each, the most that are in the same order in both."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: at for at, item in enumerate(new)}
    ends: list[Match] = []  # For each length, the chain that ends earliest in `new` ends here.
    before: dict[Match, Match | None] = {}
    for at, item in enumerate(old):
        if in_old[item] == in_new[item] == 1:
            match = Match(at, places[item], 1)
            length = bisect_left(ends, match.b, key=attrgetter("b"))
            before[match] = ends[length - 1] if length else None
            ends[length : length + 1] = [match]
    chain = ends[-1:]
    while chain and (earlier := before[chain[-1]]):
        chain.append(earlier)
    return chain[::-1]


def _shared_ends(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int]:
    most = min(len(old), len(new))
    head = next((at for at in range(most) if old[at] != new[at]), most)
    return head, next((at for at in range(most - head) if old[~at] != new[~at]), most - head)


def stretches(
    old: Sequence[Hashable], new: Sequence[Hashable]
) -> Iterator[tuple[bool, slice, slice]]:
    """Both from start to end, each stretch with whether it is the same in both."""
    if bool(old) != bool(new):
        yield False, slice(0, len(old)), slice(0, len(new))
        return
    head, tail = _shared_ends(old, new)
    ends = len(old) - tail, len(new) - tail
    if head:
        yield True, slice(0, head), slice(0, head)
    for tag, i, j, k, m in _Matcher(old[head : ends[0]], new[head : ends[1]]).get_opcodes():
        yield tag == "equal", slice(head + i, head + j), slice(head + k, head + m)
    if tail:
        yield True, slice(ends[0], len(old)), slice(ends[1], len(new))


class Piece(NamedTuple):
    old: str
    new: str

    @property
    def is_same(self) -> bool:
        return self.old == self.new


def word_diff(old: str, new: str) -> list[Piece]:
    """Pieces that are the same and pieces that differ, in turn. Joined, they give both texts."""
    parts = [Piece(old, new)]
    if len(old) + len(new) > _LONG:
        was, now = old.splitlines(True), new.splitlines(True)
        parts = [Piece("".join(was[a]), "".join(now[b])) for _, a, b in stretches(was, now)]
    pieces = _joined([piece for part in parts for piece in _by_words(part)])
    # A stray "the" that two unrelated sentences share would only break them up.
    stray = {
        at
        for at in range(1, len(pieces) - 1)
        if len(pieces[at].old.strip().encode(errors="replace")) <= 3
        and all(pieces[at - 1] + pieces[at + 1])
        and min(len(pieces[at - 1].old), len(pieces[at + 1].old)) > len(pieces[at].old)
    }
    runs = groupby(enumerate(pieces), lambda each: each[1].is_same and each[0] not in stray)
    return [_whole([piece for _, piece in run]) for _, run in runs]


def shortened(pieces: Sequence[Piece]) -> list[Piece]:
    """Of a long stretch that is the same, only the words beside a change are left."""

    def cut(at: int, text: str) -> str:
        # It is cut at spaces only, since half a secret would not be hidden.
        start = re.match(rf"(?s).{{0,{_CONTEXT}}}[!-~]*", text)
        end = re.match(rf"(?s).{{0,{_CONTEXT}}}[!-~]*", text[::-1])
        assert start and end
        head, tail = start[0] * (at > 0), end[0][::-1] * (at < len(pieces) - 1 or at == 0)
        if len(text) < len(head) + len(tail) + 2 * _CONTEXT:
            return text
        return f"{head} […] {tail}" if head and tail else f"{head} […]" if head else f"[…] {tail}"

    return [Piece(*[cut(at, p.old)] * 2) if p.is_same else p for at, p in enumerate(pieces)]


def inline(pieces: Sequence[Piece]) -> str:
    """As Git writes a word diff: `[-went-]{+came+}`."""
    return "".join(
        old if old == new else f"[-{old}-]" * bool(old) + f"{{+{new}+}}" * bool(new)
        for old, new in pieces
    )


def _by_words(part: Piece) -> Iterator[Piece]:
    if part.is_same or not all(part):
        yield part
        return
    # Spaces would match everywhere, so each goes with its word until the words are matched.
    old, new = map(_SPACED_WORD.findall, part)
    for same, a, b in stretches(*([word.lstrip() for word in side] for side in (old, new))):
        pairs = zip(old[a], new[b], strict=True) if same else [("".join(old[a]), "".join(new[b]))]
        for was, now in pairs:
            yield from [Piece(was, now)] if was == now else _trimmed(was, now)


def _trimmed(was: str, now: str) -> Iterator[Piece]:
    old, new = _WORD.findall(was), _WORD.findall(now)
    head, tail = _shared_ends(old, new)
    for cut in (slice(head), slice(head, -tail or None), slice(-tail, None if tail else 0)):
        yield Piece("".join(old[cut]), "".join(new[cut]))


def _joined(pieces: list[Piece]) -> list[Piece]:
    return [_whole(list(run)) for _, run in groupby(filter(any, pieces), lambda p: p.is_same)]


def _whole(pieces: list[Piece]) -> Piece:
    return Piece("".join(piece.old for piece in pieces), "".join(piece.new for piece in pieces))

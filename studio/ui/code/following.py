"""Finds a line again after its text has been edited."""

from __future__ import annotations

import difflib
import zlib
from collections.abc import Sequence

_LARGE = 1_000_000
"""From this many pairs of changed lines, common lines are left out of the comparison for speed."""


def outline(text: str) -> list[int]:
    """A number for each line, so that the text itself need not be remembered."""
    return [zlib.crc32(line.strip().encode(errors="replace")) for line in text.split("\n")]


def moves(old: Sequence[int], new: Sequence[int]) -> dict[int, int]:
    """Where each line of one outline is in the next, counted from 1. Deleted ones are left out."""
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[~n] != new[~n]), shortest - head)
    found = {n: n for n in range(head)} | {len(old) + ~n: len(new) + ~n for n in range(tail)}
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = difflib.SequenceMatcher(None, before, after, len(before) * len(after) > _LARGE)
    changes = []
    for kind, start, stop, new_start, new_stop in matcher.get_opcodes():
        pair = range(head + start, head + stop), range(head + new_start, head + new_stop)
        if kind == "equal":
            found.update(zip(*pair, strict=True))
        else:
            changes.append(pair)
    # Lines that were moved come first. What remains of a change was edited in place.
    added: dict[int, list[int]] = {}
    for number in (number for _, numbers in changes for number in numbers):
        added.setdefault(new[number], []).append(number)
    for number in (number for numbers, _ in changes for number in numbers):
        if old[number] and added.get(old[number]):
            found[number] = added[old[number]].pop(0)
    taken = set(found.values())
    for gone, came in changes:
        edited = (number for number in gone if old[number] and number not in found)
        found.update(zip(edited, (n for n in came if new[n] and n not in taken), strict=False))
    return {was + 1: now + 1 for was, now in found.items()}

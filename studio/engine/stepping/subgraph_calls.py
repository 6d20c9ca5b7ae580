"""Finds, for a node that starts again, the saved steps of each subgraph that it had called.

LangGraph numbers a node's calls as they come, so calls made at once could swap their results.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from ...protocol.requests import Asker, Head
from ..compat.loop import SubgraphCall
from ..storage.serde import Serde

_ROUND = 1_000_000
"""A subgraph without checkpoints runs again after each answer, under numbers this much higher."""


class SubgraphCalls:
    """The subgraph calls of one task."""

    def __init__(self, scope: str, heads: Iterable[Head], asker: Asker | None) -> None:
        """`asker` is set if the task has just been given an answer."""
        self.mixed_up = False
        """A call has turned up whose saved steps another had taken for its own."""
        self._saved = {_number(head): head for head in heads if head.namespace.startswith(scope)}
        self._asker = asker
        self._taken: set[int] = set()
        self._guessed: list[bytes | None] = []
        self._latest = max((number % _ROUND for number in self._saved), default=0)

    def number(self, call: SubgraphCall, serde: Serde) -> int:
        turn, first = call.turn, call.answers * _ROUND if call.stateless else 0
        saved = {n - first: head for n, head in self._saved.items() if 0 <= n - first < _ROUND}
        if saved:
            turn = self._match(saved, serde.pack(call.input), serde)
        elif turn in self._taken:
            turn = max(self._taken) + 1
        self._taken.add(turn)
        return first + turn

    def was_left(self, head: Head) -> bool:
        """The node had gone on to a later call."""
        return _number(head) % _ROUND < self._latest

    def _match(self, saved: dict[int, Head], given: bytes, serde: Serde) -> int:
        free = sorted(saved.keys() - self._taken)
        if (same := next((n for n in free if saved[n].input == given), None)) is not None:
            return same
        # A round trip at a question turns tuples into lists, and the like.
        outline = repr(serde.outline(given))
        for number in free:
            if (known := saved[number].input) and repr(serde.outline(known)) == outline:
                return number
        self.mixed_up |= given in self._guessed
        # The input may hold a time or a model's reply, so the order decides.
        outdated = {n for n in free if self._is_outdated(saved[n])}
        number = next(n for n in itertools.count() if n not in self._taken and n not in outdated)
        if number in saved:
            self._guessed.append(saved[number].input)
        return number

    def _is_outdated(self, head: Head) -> bool:
        """The call came of an answer that has been given anew."""
        return self._asker is not None and (self._asker.kept is not None or head.live)


def _number(head: Head) -> int:
    last = head.namespace.rpartition("|")[2]
    return int(last) if last.isdigit() else 0

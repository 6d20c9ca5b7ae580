"""Learns the secrets that a program gives its runs. A server may bring new ones all the time."""

from __future__ import annotations

import os
import weakref
from pathlib import Path
from typing import Any

from ...core.secrets import Secrets
from ..compat.watching import WatchedLoop
from ..secrets import known, remember_env_files
from ..stepping.mistakes import fields_of
from ..storage.journal import Journal

_RECENT = 64
"""How many secrets of earlier runs stay known. Every value that is traced is searched for each."""


class SecretKeeper:
    def __init__(self) -> None:
        self._variables: Any = None
        self._lasting: set[str] = set()
        self._open: weakref.WeakKeyDictionary[WatchedLoop, set[str]] = weakref.WeakKeyDictionary()
        """The secrets of each run that has not ended."""
        self._places: set[str] = set()

    def learn_files(self, *places: str) -> None:
        with Journal.lock:
            for place in [each for each in places if each not in self._places]:
                self._places.add(place)
                self._lasting |= remember_env_files(Path(place))

    def learn(self, loop: WatchedLoop) -> None:
        given = {key: value for key, value in loop.config.items() if key != "thread_id"}
        with Journal.lock:
            self._learn_variables()
            if given or loop.context is not None:
                own = Secrets(given)
                own.learn(fields_of(loop.context))
                self._open[loop] = _adopt(own)
            if len(known.names) > len(self._lasting) + 2 * _RECENT:
                needed = self._lasting.union(*self._open.values())
                known.forget(set(list(known.names)[:-_RECENT]) - needed)

    def _learn_variables(self) -> None:
        # To decode them all for each run would take longer than to save a step.
        if (encoded := os.environ._data) == self._variables:  # type: ignore[attr-defined]
            return
        before, self._variables = self._variables or {}, dict(encoded)
        changed = (os.fsdecode(key) for key, _ in self._variables.items() - before.items())
        own = Secrets({name: os.environ.get(name) for name in changed})
        self._lasting |= _adopt(own)


def _adopt(secrets: Secrets) -> set[str]:
    for secret, name in secrets.names.items():
        known.add(name, secret)
    return set(secrets.names)

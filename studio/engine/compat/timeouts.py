"""Makes a node's idle timeout follow the clock of the event loop, as its other timeouts do."""

from __future__ import annotations

import time
from collections.abc import Callable
from types import SimpleNamespace

from langgraph.pregel import _retry

from .patches import Patches


def timed_by(now: Callable[[], float]) -> Patches:
    stand_in = SimpleNamespace(**vars(time) | {"monotonic": now})
    return Patches(lambda patches: patches.replace(_retry, "time", stand_in))

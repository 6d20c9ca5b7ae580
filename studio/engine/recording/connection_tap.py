"""Notes the connections that no other tap sees into, since a model may be at their other end."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from types import ModuleType
from typing import Any
from uuid import uuid4  # A test may replace `uuid.uuid4`, and count its calls.
from weakref import WeakKeyDictionary, WeakSet

from ..compat import connections
from ..compat.patches import Patches
from ..tasks import current
from .tracer import Tracing

_UNSEEN = "The trace cannot see into this connection, so any tokens spent over it are not counted."

_seeing: ContextVar[bool] = ContextVar("seeing", default=False)
_seen: WeakSet[Any] = WeakSet()
"""An HTTP client may write to its socket after the request too, as HTTP/2 does."""
_noted: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()
"""By task, the places that the trace has already."""


@contextlib.contextmanager
def seen() -> Iterator[None]:
    """What is sent within it is accounted for."""
    token = _seeing.set(True)
    try:
        yield
    finally:
        _seeing.reset(token)


installed = Patches(lambda patches: connections.watch_sockets(patches, _sending))


def tap_grpc(module: ModuleType, patches: Patches) -> None:
    connections.watch_grpc(module, patches, _sending)


def _sending(connection: Any, place: str) -> None:
    if _seeing.get():
        _seen.add(connection)
    if connection in _seen or connections.is_ide_thread() or not (tracer := Tracing.find()):
        return
    if tracer.recorder and tracer.recorder.replaying:
        tracer.recorder.block("connection", place)
    places = _noted.setdefault(current.get() or tracer, set())
    if place not in places and not tracer.is_inside_model():
        places.add(place)
        # It stands in the trace as a reply with no counts, which makes each total a lower bound.
        call = uuid4()
        tracer.start(call, tracer.innermost(), "http", f"CONNECT {place}", None, address=place)
        tracer.end(call, _UNSEEN, model=place)

"""Keeps a replay from reaching anything outside."""

from __future__ import annotations

import asyncio
import contextlib
import socket
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

import langsmith

from ..compat.connections import is_ide_thread
from ..compat.patches import Patches
from . import effect_block
from .tracer import Tracing

_pairing: ContextVar[bool] = ContextVar("pairing", default=False)


@contextlib.contextmanager
def blocked() -> Iterator[None]:
    """While it lasts, this process opens no connection and starts no other process."""
    with _guards, effect_block.guards, langsmith.tracing_context(enabled=False):
        yield


def _refuse(address: Any) -> None:
    if _pairing.get() or is_ide_thread() or effect_block.is_live():
        return
    place = ":".join(map(str, address[:2])) if isinstance(address, tuple) else str(address)
    if recorder := Tracing.recorder():
        recorder.block("connection", place)
    raise ConnectionRefusedError(f"A replay opens no connection, and so none to {place}.")


def _install(patches: Patches) -> None:
    def guard(owner: Any, name: str, address: Callable[..., Any]) -> None:
        stock = getattr(owner, name)

        def guarded(*args: Any, **options: Any) -> Any:
            if patches.active:
                _refuse(address(*args, **options))
            return stock(*args, **options)

        patches.replace(owner, name, guarded)

    def socketpair(*args: Any, stock: Any = socket.socketpair, **options: Any) -> Any:
        token = _pairing.set(True)  # On Windows, a new event loop connects to itself.
        try:
            return stock(*args, **options)
        finally:
            _pairing.reset(token)

    def lookup(host: Any, port: Any, *args: Any, **options: Any) -> Any:
        return (host.decode() if isinstance(host, bytes) else host), port

    async def getaddrinfo(loop: Any, *args: Any, **options: Any) -> Any:
        """An event loop's own looks names up on a thread that knows nothing of the task."""
        return await asyncio.to_thread(socket.getaddrinfo, *args, **options)

    for name in ("connect", "connect_ex", "sendto"):
        guard(socket.socket, name, lambda *args: args[-1])
    guard(socket.socket, "sendall", lambda opened, *args: opened.getpeername())
    guard(socket, "getaddrinfo", lookup)
    patches.replace(asyncio.BaseEventLoop, "getaddrinfo", getaddrinfo)
    if sys.platform == "win32":  # Its event loop does without the socket's methods.
        guard(asyncio.IocpProactor, "connect", lambda *args: args[-1])
        guard(asyncio.IocpProactor, "sendto", lambda *args, addr=None: addr or args[-1])
    patches.replace(socket, "socketpair", socketpair)


_guards = Patches(_install)

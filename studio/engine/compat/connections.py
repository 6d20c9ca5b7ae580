"""Tells of what this process sends over the network, whichever library sends it."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import socket
import ssl
import sys
import threading
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .patches import Patches

Sending = Callable[[Any, str], None]
"""It is given the socket or the gRPC method, and the place that it sends to."""


def is_ide_thread() -> bool:
    """Whether this is debugpy's thread, which talks to the IDE."""
    return hasattr(threading.current_thread(), "is_pydev_daemon_thread")


def watch_sockets(patches: Patches, sending: Sending) -> None:
    """A connection may be kept open from run to run, so its opening would not tell enough."""

    def report(opened: Any, data: Any) -> None:
        if data == b"\0" or not isinstance(opened, socket.socket):
            return  # One zero is how an event loop wakes itself.
        with contextlib.suppress(OSError):  # The real call says what is wrong with the socket.
            if opened.type == socket.SOCK_STREAM and isinstance(to := opened.getpeername(), tuple):
                sending(opened, f"{to[0]}:{to[1]}")

    def watch(owner: Any, name: str, first: int = 0) -> None:
        stock = getattr(owner, name)

        def watched(*args: Any, **options: Any) -> Any:
            if patches.active and len(args) > first + 1:
                report(*args[first : first + 2])
            return stock(*args, **options)

        patches.replace(owner, name, watched)

    watch(socket.socket, "send")
    watch(socket.socket, "sendall")
    watch(ssl.SSLSocket, "send")
    if sys.platform == "win32":  # Its event loop does without the socket's methods.
        watch(asyncio.IocpProactor, "send", first=1)
    else:
        watch(socket.socket, "sendmsg")


GRPC_MODULES = ("grpc._channel", "grpc.aio._channel")


def watch_grpc(module: ModuleType, patches: Patches, sending: Sending) -> None:
    """gRPC has its sockets in C, so it is watched where a method is called."""

    def watch(owner: type, name: str) -> None:
        stock = getattr(owner, name)

        @functools.wraps(stock)
        def watched(method: Any, *args: Any, **options: Any) -> Any:
            if patches.active:
                sending(method, "gRPC")
            return stock(method, *args, **options)

        patches.replace(owner, name, watched)

    for title, owner in list(vars(module).items()):
        if title.endswith("MultiCallable"):
            for name in vars(owner).keys() & {"__call__", "with_call", "future"}:
                watch(owner, name)

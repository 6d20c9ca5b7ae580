"""Picks the backend for a target."""

from __future__ import annotations

from collections.abc import Callable

from studio.debugger.backends.base import Backend
from studio.debugger.backends.data_folder import DataFolderBackend
from studio.debugger.backends.local_backend import LocalBackend
from studio.debugger.backends.remote.backend import RemoteBackend
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.database import DatabaseBackend
from studio.debugger.backends.remote.server import ServerBackend
from studio.debugger.backends.remote.target import RemoteTarget
from studio.debugger.program import Program
from studio.target import DataFolder, Target


def open_backend(target: Target, program: Callable[[], Program] | None = None) -> Backend:
    """`program` is for local code, which by default runs as it is on disk."""
    if isinstance(target, RemoteTarget):
        return remote_backend(RemoteConnection(target.address))
    if isinstance(target, DataFolder):
        return DataFolderBackend(target)
    if target.is_shared_run:
        # It leads to the model, which reading any other thread does not need.
        from studio.debugger.backends.shared_run import SharedRunBackend

        return SharedRunBackend(target)
    return LocalBackend(target, program or (lambda: Program(target)), spare=False)


def remote_backend(connection: RemoteConnection) -> RemoteBackend:
    return (ServerBackend if connection.address.kind == "server" else DatabaseBackend)(connection)

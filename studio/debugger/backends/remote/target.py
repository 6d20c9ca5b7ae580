"""A database or a server, named where a project could be."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from studio.debugger.user_folder import state_folder
from studio.protocol.addresses import Address, address_of
from studio.target import Target


@dataclass(frozen=True, kw_only=True)
class RemoteTarget(Target):
    """Its folder, which holds its breakpoints, is ours: nothing is written beside a database."""

    address: Address = field(hash=False)

    @classmethod
    def at(cls, address: Address) -> RemoteTarget:
        name = hashlib.sha256(f"{address.place} {address.graph}".encode()).hexdigest()[:24]
        folder = state_folder("outside") / name
        return cls(folder / address.kind, folder, address.graph, address=address)

    @property
    def data_folder(self) -> Path:
        return self.folder


def remote_target(text: str | Path, graph: str | None = None) -> RemoteTarget | None:
    address = address_of(text, graph)
    if address and address.kind == "server":
        address.key = os.environ.get("LANGGRAPH_API_KEY", "").strip()
    return RemoteTarget.at(address) if address else None

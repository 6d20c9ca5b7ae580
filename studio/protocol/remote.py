"""Requests about threads at an `Address`. They need no project, and load none."""

from __future__ import annotations

from typing import Any

from .addresses import Address
from .events import Event, Failure, LiveEvent, RunEnded
from .graphs import GraphInfo
from .requests import Head, Request, Start
from .wire import Message

Blobs = dict[bytes, bytes]


class Listed(Message):
    id: str
    opening: Any
    """The start of its first input, to name it by."""
    status: str
    """`done`, `paused`, `waiting`, `error` or `running`; empty if it cannot be read."""
    created: float
    updated: float


class Listing(Message):
    threads: list[Listed]
    total: int


class ListThreads(Request[Listing]):
    """One page, newest first."""

    address: Address
    search: str
    """It is part of an id, or on a server a whole one."""
    limit: int
    offset: int


class Fetched(Message):
    opening: Any
    events: list[Event]
    blobs: Blobs
    running: bool = False


class FetchThread(Request[Fetched | None]):
    address: Address
    thread: str


class CopyThread(Request[None]):
    """Put a database's thread into a run database, under a row that is there already."""

    address: Address
    thread: str
    runs_file: str
    copy: str
    """Its id there."""
    classes: dict[str, str]
    """By name, the module in which the local code has each of its classes."""


class ListGraphs(Request[list[str]]):
    address: Address


class DrawGraph(Request[GraphInfo]):
    address: Address


class RunOnServer(Request[RunEnded]):
    address: Address
    start: Start


class AwaitServer(Request[RunEnded]):
    """Wait until the thread has no run in progress, whoever began it, and tell its steps."""

    address: Address
    thread: str
    heads: list[Head]
    """Where the thread stood when it was read."""


class CancelOnServer(Request[None]):
    address: Address
    thread: str


class Contents(LiveEvent):
    """Large values that the next events refer to. They are kept in memory only."""

    blobs: Blobs


class Disconnected(Failure):
    """Ends a run that we lost sight of. The events so far may not be all that has happened."""

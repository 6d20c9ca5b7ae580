"""One thread as one file, which holds no code and no keys. Reading it executes nothing."""

from __future__ import annotations

import sqlite3
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import reading
from studio.core.text import Text
from studio.debugger.threads.built_agents import with_built_agents
from studio.debugger.threads.hiding import PackedHider
from studio.debugger.threads.history import History
from studio.debugger.threads.naming import public_name
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import DAMAGE, Thread
from studio.protocol import database, packing, wire
from studio.protocol.calls import AgentBuilt, Recorded
from studio.protocol.graphs import GraphInfo
from studio.protocol.matching import digest_of

_MAGIC = b"StateGraph Studio run\n"
_FORMAT = b"2\n"
_READABLE = (b"1\n", _FORMAT)
"""Format 2 stores a message with its template, which the first release cannot read."""
LARGEST = 1 << 29
"""The most bytes that a file may unpack to."""


class SharedRun(
    wire.Message,
    tag="SharedRun",
    fields="thread name status time branch events blobs shape positions",
):
    thread: str
    name: str
    status: str
    time: float
    branch: int
    """The number of the branch that was shown when it was saved."""
    events: list[bytes]
    blobs: list[tuple[bytes, bytes]]
    shape: GraphInfo
    positions: dict[str, tuple[float, float]]


def run_bytes(
    history: History, thread: Thread, branch: Branch, positions: dict[str, tuple[float, float]]
) -> bytes:
    version = history.version(branch.run.version) if branch.run else None
    if version is None or branch.run is None:
        raise StudioError(ErrorCode.REQUEST, "Nothing has run on this thread yet.")
    with history.database() as db:
        blobs = db.execute("SELECT hash, data FROM blobs WHERE thread = ?", (thread.id,)).fetchall()
    status = branch.ended.status if branch.ended else "paused"
    shape = with_built_agents(version.shape, version.hash, thread)
    told = (_without_files(x) if isinstance(x, AgentBuilt) else x for x in thread.events)
    secrets, events = history.secrets(), list(map(wire.encode, told))
    hider = PackedHider(secrets, blobs)
    hider.learn(events)
    hidden = hider.blobs()
    events = [_hidden_event(data, hider, hidden) for data in events]
    run = SharedRun(
        *(thread.id, public_name(thread.name, secrets), status, branch.run.time, branch.number),
        events=events,
        blobs=list(hidden.items()),
        shape=wire.decode(hider.value(wire.encode(_without_files(shape)))),
        positions=positions,
    )
    if len(data := wire.encode(run)) > LARGEST:
        raise StudioError(
            ErrorCode.TOO_LARGE,
            "This thread holds over {largest} MB, too much for one file.",
            largest=LARGEST >> 20,
        )
    return _MAGIC + _FORMAT + zlib.compress(data)


def _hidden_event(data: bytes, hider: PackedHider, blobs: dict[bytes, bytes]) -> bytes:
    """A call is matched by what is left of it, if a secret in it was recognised only later."""
    hidden = hider.value(data, is_event=True)
    if hidden != data and isinstance(event := wire.decode(hidden), Recorded):
        request = packing.assemble(event.request, blobs.__getitem__, packing.plain_object)
        return wire.encode(replace(event, digest=digest_of(event.kind, request)))
    return hidden


def read_run(file: Path) -> SharedRun:
    with reading(file, ErrorCode.REQUEST), file.open("rb") as stream:
        magic, format_, packed = stream.readline(80), stream.readline(8), stream.read(LARGEST)
    if magic != _MAGIC:
        raise StudioError(
            ErrorCode.REQUEST,
            "{file} is not a saved run, or was changed on its way as if it were text.",
            file=file,
        )
    if format_ not in _READABLE:
        raise StudioError(
            ErrorCode.REQUEST,
            "{file} was saved by a newer release. Upgrade StateGraph Studio.",
            file=file,
        )
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(packed, LARGEST)
        run = wire.decode(data) if unpacker.eof else None
    except (zlib.error, wire.WireError):
        run = None
    if unpacker.unconsumed_tail and run is None:
        raise StudioError(
            ErrorCode.REQUEST,
            "{file} is damaged, or unpacks to over {largest} MB.",
            file=file,
            largest=LARGEST >> 20,
        )
    if not (isinstance(run, SharedRun) and isinstance(run.shape, GraphInfo) and run.events):
        raise StudioError(
            ErrorCode.REQUEST, "{file} is damaged or incomplete. Ask for it again.", file=file
        )
    return run


def read_thread(file: Path) -> tuple[Thread, Branch]:
    """The thread and its shown branch. Cases open thousands, so this builds no database."""
    run = read_run(file)
    damaged = Text("{file} is damaged. Record the run again.", file=file)

    def read(digest: bytes, size: int) -> bytes:
        if digest not in blobs:
            raise StudioError(ErrorCode.REQUEST, damaged)
        return blobs[digest] if size < 0 else blobs[digest][:size]

    thread = Thread(run.thread, run.name, read)
    try:
        blobs = dict(run.blobs)
        for data in run.events:
            thread.apply(wire.decode(data))
        return thread, thread.branches[min(run.branch, len(thread.branches)) - 1]
    except DAMAGE:
        raise StudioError(ErrorCode.REQUEST, damaged) from None


def as_database(file: Path, graph: str) -> sqlite3.Connection:
    """A run database in memory that holds the file's thread."""
    run, db = read_run(file), database.connect(Path(":memory:"))
    row = (run.thread, graph, run.name, run.status, run.time, run.time)
    with db:
        db.execute("INSERT INTO threads VALUES (?, ?, ?, ?, ?, ?)", row)
        db.executemany(database.ADD_EVENT, ((run.thread, *each) for each in enumerate(run.events)))
        db.executemany("INSERT INTO blobs VALUES (?, ?, ?)", ((run.thread, *b) for b in run.blobs))
    return db


def _without_files(record: Any) -> Any:
    """A shape, or a part of one, that names no file of this machine."""
    if isinstance(record, list):
        return list(map(_without_files, record))
    if not isinstance(record, wire.Message):
        return record
    fields = {name: _without_files(value) for name, value in vars(record).items()}
    return type(record)(**fields | ({"file": "", "line": 0} if "file" in fields else {}))

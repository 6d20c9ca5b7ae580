"""The threads of a LangGraph database."""

from __future__ import annotations

import uuid
from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text
from ...protocol.events import Notice
from ...protocol.remote import Fetched, FetchThread, Listed, Listing, ListThreads
from .checkpoints import saved_of
from .conversion import RemoteCheckpoint, ThreadEvents, find_originals, settle
from .databases import CheckpointRow, Tables, reading
from .deltas import deltas_of
from .packer import Packer, opening


def list_threads(request: ListThreads) -> Listing:
    def page(tables: Tables) -> Listing:
        found, total = tables.page(request.search, request.limit, request.offset)
        return Listing([_listed(tables, *entry) for entry in found], total)

    return reading(request.address, page)


def _listed(tables: Tables, thread: str, first_id: str, last_id: str) -> Listed:
    packer = Packer()
    try:
        first, last = (
            saved_of(tables.rows(thread, packer, only)[0], packer) for only in (first_id, last_id)
        )
    except (StudioError, LookupError, TypeError, ValueError):
        return Listed(thread, None, "", 0, 0)  # Opening the thread says what is wrong.
    statuses = {job.status for job in last.jobs}
    status = "error" if "failed" in statuses else "waiting" if "waiting" in statuses else "paused"
    name = _opening(first, packer)
    return Listed(thread, name, status if last.jobs else "done", first.time, last.time)


def fetch_thread(request: FetchThread) -> Fetched | None:
    def fetch(tables: Tables) -> Fetched | None:
        packer = Packer()
        if not (rows := tables.rows(request.thread, packer)):
            return None
        converted = events_of(rows, packer, request.thread, to_run=False)
        return Fetched(_opening(saved_of(rows[0], packer), packer), converted.events, packer.blobs)

    return reading(request.address, fetch)


def events_of(
    rows: list[CheckpointRow], packer: Packer, thread: str, to_run: bool = True
) -> ThreadEvents:
    """A thread that is `to_run` gets only exact values, since edits start from them."""
    checkpoints, deltas = [saved_of(row, packer) for row in rows], deltas_of(rows, packer)
    inexact = {}
    for saved in checkpoints:
        for key, delta in deltas[saved.id].items():
            if delta.how:
                inexact[key] = _not_exact(key, "" if to_run else delta.how)
            if delta.how and not to_run:
                saved.lossy[key] = delta.how
            if not (delta.how and to_run):
                saved.state[key] = delta.shown
    find_originals(checkpoints)
    settle(checkpoints)
    converted = ThreadEvents(checkpoints, lambda: f"{thread}~{uuid.uuid4().hex[:12]}")
    if not converted.events:
        raise StudioError(
            ErrorCode.REQUEST, "The thread has checkpoints of subgraphs only, and none of its own."
        )
    for _, message in sorted(inexact.items()):
        converted.events.insert(-1, Notice("value-not-restored", (), message))
    return converted


def _not_exact(key: str, how: str) -> Text:
    if not how:
        return Text(
            "“{key}” is stored as changes, so its value shows once this copy runs.", key=key
        )
    return Text(
        "“{key}” is stored as changes, and {how}. "
        "A copy of the thread has the exact value once it runs.",
        key=key,
        how=how,
    )


def _opening(first: RemoteCheckpoint, packer: Packer) -> Any:
    return opening(packer.plain(first.input)) if first.input else None

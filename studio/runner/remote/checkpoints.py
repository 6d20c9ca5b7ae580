"""What a stored checkpoint says about its tasks, worked out without the graph's code."""

from __future__ import annotations

import uuid
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import xxhash

from ...core.errors import ErrorCode, StudioError
from ...engine.compat import BRANCH, ERROR, INTERRUPT, JOIN, RESUME, TASKS
from ...engine.tasks import shown
from .conversion import RemoteCheckpoint, RemoteTask, status_of
from .databases import CheckpointRow, WriteRow
from .packer import Packer

FORMAT = 4
INPUT = "__start__"
_PULL, _PUSH = "__pregel_pull", "__pregel_push"
_WHOLE_STATE = ("__root__", "__end__")


def saved_of(row: CheckpointRow, packer: Packer) -> RemoteCheckpoint:
    if row.checkpoint["v"] < FORMAT:
        raise StudioError(
            ErrorCode.REQUEST,
            "The thread has checkpoints of format {found}, from an old LangGraph. "
            "Only format {format} is read.",
            found=row.checkpoint["v"],
            format=FORMAT,
        )
    values = row.checkpoint["channel_values"]
    state = {key: value for key, value in values.items() if _is_key(key)}
    time = datetime.fromisoformat(row.checkpoint["ts"]).timestamp()
    given = values.get(INPUT) if row.metadata.get("source") == "input" else None
    jobs = _jobs(row, packer)
    return RemoteCheckpoint(
        row.id, row.parent, row.namespace, row.metadata, time, state, jobs, given
    )


def _is_key(channel: str) -> bool:
    return channel in _WHOLE_STATE or not channel.startswith(("__", BRANCH, JOIN))


def _jobs(row: CheckpointRow, packer: Packer) -> list[RemoteTask]:
    written: defaultdict[str, list[WriteRow]] = defaultdict(list)
    for write in row.writes:
        if write.task != str(uuid.UUID(int=0)):  # These are the caller's own, such as an answer.
            written[write.task].append(write)
    by_path = {writes[0].path: task for task, writes in written.items()}
    jobs = [RemoteTask(by_path.get(path, key), name) for name, path, key in _due(row, packer)]
    unmatched = [job for job in jobs if job.id not in written]
    strays = written.keys() - {job.id for job in jobs}
    named = [task for task in strays if written[task][0].path.startswith(f"~{_PULL}, ")]
    if [job.name for job in unmatched] == [INPUT] and named:
        # The input of an `@entrypoint` starts the function itself.
        jobs = [RemoteTask(named[0], written[named[0]][0].path.partition(", ")[2])]
    elif len(unmatched) == 1 and len(strays) == 1 and "" in by_path:
        unmatched[0].id = strays.pop()
    for job in jobs:
        _read_writes(job, written.get(job.id, []), packer)
    if all(job.status == "done" for job in jobs):
        for job in jobs:
            job.status = (
                "failed" if job.error and not job.routes else job.status
            )  # Its router did the writing.
    return jobs


def _due(row: CheckpointRow, packer: Packer) -> Iterator[tuple[str, str, str]]:
    """The name, path and id of each task that LangGraph makes of this checkpoint."""
    checkpoint = row.checkpoint
    values, versions = checkpoint["channel_values"], checkpoint["channel_versions"]
    for index, (name, *_) in enumerate(packer.plain(values[TASKS]) if TASKS in values else ()):
        yield name, f"~{_PUSH}, {index:010d}, 0000000000", _id(row, name, _PUSH, str(index))
    triggers = defaultdict(list)
    for channel in versions:
        if channel == INPUT or channel.startswith((BRANCH, JOIN)):
            triggers[channel.rpartition(":")[2]].append(channel)
    for name, channels in sorted(triggers.items()):
        seen = checkpoint["versions_seen"].get(name, {})
        fresh = [c for c in channels if c in values and seen.get(c) != versions[c]]
        if any(c == INPUT or _fires(c, packer.plain(values[c])) for c in fresh):
            every = {INPUT} if name == INPUT else {BRANCH + name, *channels}
            yield name, f"~{_PULL}, {name}", _id(row, name, _PULL, *sorted(every))


def _fires(channel: str, value: Any) -> bool:
    if isinstance(value, list) and len(value) == 2 and isinstance(value[1], bool):
        value, released = value  # A deferred node waits until nothing else is left.
        if not released:
            return False
    if channel.startswith(BRANCH):
        return True
    sources = channel.removeprefix(JOIN).rpartition(":")[0]
    return sorted("+".join(value).split("+")) == sorted(sources.split("+"))


def _id(row: CheckpointRow, name: str, *parts: str) -> str:
    scope = f"{row.namespace}|{name}" if row.namespace else name
    text = "".join([scope, str(row.metadata.get("step", -1) + 1), name, *parts])
    return str(uuid.UUID(xxhash.xxh3_128_hexdigest(uuid.UUID(row.id).bytes + text.encode())))


def _read_writes(job: RemoteTask, writes: list[WriteRow], packer: Packer) -> None:
    channels = {write.channel for write in writes}
    for write in writes:
        if write.channel == ERROR:
            job.error = str(packer.plain(write.value))
        elif write.channel == INTERRUPT:
            job.interrupts = packer.plain(write.value)
        elif write.channel == TASKS:
            job.routes.append(("", packer.plain(write.value)[0]))
        elif write.channel.startswith(BRANCH):
            job.routes.append(("", shown(write.channel.removeprefix(BRANCH))))
        elif _is_key(write.channel):
            job.writes[write.channel] = write.value
    job.routes = list(dict.fromkeys(job.routes))
    finished = any(write.index >= 0 and not write.channel.startswith("__error") for write in writes)
    # Old marks are never removed: a question with no answer yet came after the error.
    stale = bool(job.interrupts) and RESUME not in channels
    job.status = status_of(finished, "" if stale else job.error, job.interrupts)

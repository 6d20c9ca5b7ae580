"""Read-only access to the tables of LangGraph's SQLite and PostgreSQL savers."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from ...core.errors import ErrorCode, StudioError
from ...core.secrets import HIDDEN
from ...protocol.addresses import Address
from .packer import Packer

T = TypeVar("T")
Query = Callable[[str, Sequence[Any]], Iterable[Sequence[Any]]]

_ATTEMPTS = 3
_SECONDS = 10


@dataclass
class WriteRow:
    task: str
    path: str
    """LangGraph's path of the task. Older savers kept none."""
    index: int
    channel: str
    value: bytes


@dataclass
class CheckpointRow:
    namespace: str
    id: str
    parent: str
    checkpoint: dict[str, Any]
    """Its `channel_values` are packed."""
    metadata: dict[str, Any]
    writes: list[WriteRow] = field(default_factory=list)


class Tables:
    """The tables of LangGraph's SQLite saver."""

    WRITES, BODY = "writes", "value"

    def __init__(self, query: Query) -> None:
        self.query = query

    def page(self, search: str, limit: int, offset: int) -> tuple[list[Sequence[Any]], int]:
        """Thread ids with their first and last checkpoint, and how many there are in all."""
        # Checkpoint ids sort by time, so the primary key's index alone answers this.
        threads = """
            SELECT thread_id, min(checkpoint_id) AS opened, max(checkpoint_id) AS latest
            FROM checkpoints WHERE checkpoint_ns = '' AND lower(thread_id) LIKE lower(?) ESCAPE '!'
            GROUP BY thread_id
        """
        pattern = "%" + "".join(f"!{c}" if c in "!%_" else c for c in search) + "%"
        ((total,),) = self.query(f"SELECT count(*) FROM ({threads}) AS found", [pattern])
        ordered = f"{threads} ORDER BY latest DESC, thread_id LIMIT ? OFFSET ?"
        return list(self.query(ordered, [pattern, limit, offset])), total

    def rows(self, thread: str, packer: Packer, only: str = "") -> list[CheckpointRow]:
        """A thread's checkpoints, oldest first, or `only` the one with this id."""
        where, given = "WHERE thread_id = ?", [thread]
        if only:
            where, given = f"{where} AND checkpoint_ns = '' AND checkpoint_id = ?", [thread, only]
        rows = {(row.namespace, row.id): row for row in self._checkpoints(where, given, packer)}
        path = "task_path" if self._has_task_paths() else "''"
        columns = f"checkpoint_ns, checkpoint_id, task_id, {path}, idx, channel, type, {self.BODY}"
        query = f"SELECT {columns} FROM {self.WRITES} {where} ORDER BY task_id, idx"
        for namespace, checkpoint, task, at, index, channel, form, data in self.query(query, given):
            if row := rows.get((namespace, checkpoint)):
                value = packer.pack(packer.read(form, data))
                row.writes.append(WriteRow(task, at, index, channel, value))
        return sorted(rows.values(), key=lambda row: row.id)

    def _checkpoints(self, where: str, given: list[str], packer: Packer) -> Iterator[CheckpointRow]:
        columns = "checkpoint_ns, checkpoint_id, parent_checkpoint_id, type, checkpoint, metadata"
        query = f"SELECT {columns} FROM checkpoints {where}"
        for namespace, key, parent, form, data, metadata in self.query(query, given):
            checkpoint = packer.read(form, data)
            values = checkpoint["channel_values"]
            checkpoint["channel_values"] = {name: packer.pack(v) for name, v in values.items()}
            yield CheckpointRow(
                namespace, key, parent or "", checkpoint, json.loads(metadata or "{}")
            )

    def _has_task_paths(self) -> bool:
        return any(row[1] == "task_path" for row in self.query("PRAGMA table_info(writes)", []))


class PostgresTables(Tables):
    WRITES, BODY = "checkpoint_writes", "blob"

    def _checkpoints(self, where: str, given: list[str], packer: Packer) -> Iterator[CheckpointRow]:
        columns = "checkpoint_ns, checkpoint_id, parent_checkpoint_id, checkpoint, metadata"
        found = list(self.query(f"SELECT {columns} FROM checkpoints {where}", given))
        blobs = f"""
            SELECT checkpoint_ns, channel, version, type, blob FROM checkpoint_blobs
            WHERE thread_id = ? AND type != 'empty' AND (checkpoint_ns, channel, version) IN (
                SELECT checkpoint_ns, used.key, used.value
                FROM checkpoints, jsonb_each_text(checkpoint -> 'channel_versions') AS used {where}
            )
        """
        large = {
            (namespace, channel, version): packer.pack(packer.read(form, data))
            for namespace, channel, version, form, data in self.query(blobs, [given[0], *given])
        }
        for namespace, key, parent, checkpoint, metadata in found:
            small = checkpoint.get("channel_values") or {}
            values = checkpoint["channel_values"] = {k: packer.pack(v) for k, v in small.items()}
            for channel, version in checkpoint["channel_versions"].items():
                if value := large.get((namespace, channel, str(version))):
                    values[channel] = value
            yield CheckpointRow(namespace, key, parent or "", checkpoint, metadata)

    def _has_task_paths(self) -> bool:
        column = "attrelid = 'checkpoint_writes'::regclass AND attname = 'task_path'"
        return bool(list(self.query(f"SELECT 1 FROM pg_attribute WHERE {column}", [])))


def reading(address: Address, work: Callable[[Tables], T]) -> T:
    """Do `work` on one consistent view of the database."""
    try:
        return (
            _in_postgres(address, work) if address.kind == "postgres" else _in_file(address, work)
        )
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise StudioError(
            ErrorCode.REQUEST,
            "{database} holds a damaged checkpoint ({cause}).",
            database=address.title,
            cause=cause,
        ) from None


def _in_file(address: Address, work: Callable[[Tables], T]) -> T:
    file = Path(address.place)
    try:
        for _ in range(_ATTEMPTS):
            with _unchanging_uri(file) as (uri, is_sound):
                try:
                    result = _in_sqlite(uri, file, work)
                except Exception:
                    if is_sound():
                        raise
                else:
                    if is_sound():
                        return result
    except sqlite3.Error as error:
        raise StudioError(
            ErrorCode.REQUEST, "{file} cannot be read: {error}.", file=file, error=error
        ) from None
    except OSError as error:
        raise StudioError(
            ErrorCode.REQUEST, "{file} cannot be read: {cause}.", file=file, cause=error.strerror
        ) from None
    raise StudioError(
        ErrorCode.REQUEST, "{file} kept changing while it was read. Try again.", file=file
    )


@contextlib.contextmanager
def _unchanging_uri(file: Path) -> Iterator[tuple[str, Callable[[], bool]]]:
    """A way to open the file that creates nothing beside it, and a test of what was read so.

    With a write-ahead log, plain read-only mode would make `-wal` and `-shm` files and leave them.
    """
    log, index = Path(f"{file}-wal"), Path(f"{file}-shm")

    def marks() -> list[tuple[int, int]]:
        return [(s.st_size, s.st_mtime_ns) for s in map(os.stat, filter(Path.exists, (file, log)))]

    # SQLite takes no host, so the server of a Windows share has to be part of the path.
    uri = re.sub(r"^file://(?!/)", "file:////", file.as_uri())
    before = marks()
    with file.open("rb") as data:
        uses_log = data.read(20)[18:] == b"\2\2"
    if not uses_log or (log.exists() and index.exists()):
        yield f"{uri}?mode=ro&readonly_shm=1", lambda: True
    elif not log.exists():
        yield f"{uri}?mode=ro&immutable=1", lambda: marks() == before
    else:
        with tempfile.TemporaryDirectory() as scratch:
            for part in (file, log):
                shutil.copyfile(part, Path(scratch, part.name))
            yield Path(scratch, file.name).as_uri(), lambda: marks() == before


def _in_sqlite(uri: str, file: Path, work: Callable[[Tables], T]) -> T:
    with contextlib.closing(sqlite3.connect(uri, timeout=_SECONDS, uri=True)) as db:
        db.executescript("PRAGMA trusted_schema = OFF; PRAGMA query_only = ON; BEGIN")
        # A view of that name would be a query of the file's choosing.
        plain = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
        if not {"checkpoints", "writes"} <= {name for (name,) in db.execute(plain)}:
            raise _no_tables(file)
        return work(Tables(db.execute))


def _no_tables(place: object) -> StudioError:
    return StudioError(
        ErrorCode.REQUEST,
        "{place} has no LangGraph checkpoints: it lacks the tables of a LangGraph saver.",
        place=place,
    )


def _in_postgres(address: Address, work: Callable[[Tables], T]) -> T:
    try:
        import psycopg  # It is an optional extra.
    except ImportError:
        install = 'pip install "stategraph-studio[postgres]"'
        raise StudioError(
            ErrorCode.REQUEST,
            "Reading PostgreSQL needs an extra. Install it with: {install}",
            install=install,
        ) from None
    options: dict[str, Any] = {"password": address.password or None, "connect_timeout": _SECONDS}
    try:
        with psycopg.connect(address.place, prepare_threshold=None, **options) as db:
            db.read_only, db.isolation_level = True, psycopg.IsolationLevel.REPEATABLE_READ
            db.execute("SET LOCAL statement_timeout = '60s'")

            def query(text: str, given: Sequence[Any]) -> Iterable[Sequence[Any]]:
                return db.cursor().stream(text.replace("?", "%s"), given)

            return work(PostgresTables(query))
    except psycopg.errors.UndefinedTable:
        raise _no_tables(address.place) from None
    except psycopg.Error as error:
        cause = " ".join(str(error).split())
        if address.password:
            cause = cause.replace(address.password, HIDDEN)
        raise StudioError(
            ErrorCode.REQUEST, "{place} cannot be read: {cause}", place=address.place, cause=cause
        ) from None

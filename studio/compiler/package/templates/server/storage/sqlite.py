"""Threads in a SQLite file, for one process."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

import aiosqlite
from filelock import FileLock, Timeout
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.store.sqlite.aio import AsyncSqliteStore

from ..settings import Settings, SettingsError
from .base import Claims, Serializer, Storage, WithoutConfig


class Saver(WithoutConfig, AsyncSqliteSaver):
    """LangGraph's saver, which is not shown the run's config."""


@contextlib.asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Storage]:
    file = Path(settings.database)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(f"{file}.lock").acquire(blocking=False)
    except Timeout:
        advice = "Several processes need PostgreSQL, Redis or Valkey."
        raise SettingsError(f"Another server is using {file}. {advice}") from None
    with lock:
        async with (
            aiosqlite.connect(file) as connection,
            AsyncSqliteStore.from_conn_string(str(file.with_suffix(".store.sqlite"))) as store,
        ):
            saver = Saver(connection, serde=Serializer())
            await saver.setup()
            await store.setup()
            yield Storage(saver, store, Claims())

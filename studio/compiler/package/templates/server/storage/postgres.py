"""Threads in PostgreSQL. Every connection comes from one pool."""

import asyncio
import contextlib
import math
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import Checkpoint
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.store.postgres.aio import AsyncPostgresStore
from psycopg import AsyncConnection, OperationalError
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool

from ..settings import Settings
from .base import ClaimLost, Claims, Confirm, Serializer, Storage, ThreadBusy, WithoutConfig

Connection = AsyncConnection[DictRow]
Pool = AsyncConnectionPool[Connection]

LOCK = "SELECT pg_try_advisory_lock(hashtextextended(%s, 0)) AS yes"
UNLOCK = "SELECT pg_advisory_unlock(hashtextextended(%s, 0)) AS yes"
IS_LOCKED = """
    SELECT count(*) > 0 AS yes FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
      AND (classid::bigint << 32 | objid::bigint) = hashtextextended(%s, 0)
"""


async def ask(connection: Connection, query: str, name: str) -> bool:
    cursor = await connection.execute(query, [name])
    return await cursor.fetchone() == {"yes": True}


class AdvisoryLocks(Claims):
    """One connection holds all the locks. With one each, the runs would use up the pool."""

    def __init__(self, pool: Pool) -> None:
        super().__init__()
        self._pool = pool
        self._holder: Connection | None = None
        self._replacing = asyncio.Lock()

    async def is_claimed(self, thread: str) -> bool:
        async with self._pool.connection() as connection:
            return await ask(connection, IS_LOCKED, f"thread {thread}")

    async def aclose(self) -> None:
        if holder := self._holder:
            self._holder = None
            await holder.close()  # Its locks must not go back into the pool with it.
            await self._pool.putconn(holder)

    @contextlib.asynccontextmanager
    async def _claim_everywhere(self, thread: str) -> AsyncIterator[Confirm]:
        holder, name = await self._live_holder(), f"thread {thread}"

        async def confirm() -> None:
            if not await is_alive(holder):
                raise ClaimLost

        if not await ask(holder, LOCK, name):
            raise ThreadBusy
        try:
            yield confirm
        finally:
            with contextlib.suppress(OperationalError):  # The lock went with the connection.
                await ask(holder, UNLOCK, name)

    async def _live_holder(self) -> Connection:
        async with self._replacing:
            if self._holder is None or not await is_alive(self._holder):
                await self.aclose()
                self._holder = await self._pool.getconn()
            return self._holder


async def is_alive(connection: Connection) -> bool:
    try:
        await connection.execute("SELECT 1")
    except OperationalError:
        return False
    return True


@dataclass
class Boxed:
    """A text or a number that is to be stored as a blob. It is read back without the box."""

    value: Any


class Unboxing(Serializer):
    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return super().dumps_typed(obj.value if isinstance(obj, Boxed) else obj)


class Saver(WithoutConfig, AsyncPostgresSaver):
    """LangGraph puts plain values in a `jsonb` column, which refuses NaN and NUL characters."""

    async def aput(
        self, config: RunnableConfig, checkpoint: Checkpoint, *args: Any
    ) -> RunnableConfig:
        values = checkpoint["channel_values"].items()
        boxed = {key: value if fits_jsonb(value) else Boxed(value) for key, value in values}
        return await super().aput(config, {**checkpoint, "channel_values": boxed}, *args)


def fits_jsonb(value: Any) -> bool:
    if isinstance(value, float):  # A larger one would come back as an integer.
        return math.isfinite(value) and abs(value) < 1e16
    return not (isinstance(value, str) and re.search(r"[\x00\ud800-\udfff]", value))


@contextlib.asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Storage]:
    pool: Pool = AsyncConnectionPool(
        settings.database,
        kwargs={"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row},
        min_size=2,
        max_size=settings.pool_size,
        check=AsyncConnectionPool.check_connection,
        open=False,
    )
    async with pool, contextlib.aclosing(AdvisoryLocks(pool)) as claims:
        saver, store = Saver(pool, serde=Unboxing()), AsyncPostgresStore(pool)
        async with pool.connection() as connection:
            # Processes take turns. Waiting inside a query would block CREATE INDEX CONCURRENTLY.
            while not await ask(connection, LOCK, "setup"):
                await asyncio.sleep(0.2)
            await saver.setup()
            await store.setup()
            await ask(connection, UNLOCK, "setup")
        yield Storage(saver, store, claims)

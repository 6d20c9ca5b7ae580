"""Threads in Redis or Valkey, with no server module."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import AsyncIterator

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from ..settings import NAME, Settings
from .base import ClaimLost, Claims, Confirm, Serializer, Storage, ThreadBusy
from .redis_saver import RedisSaver
from .redis_store import RedisStore

log = logging.getLogger("uvicorn.error")

LIVE_OWNER = """
local owner = redis.call('GET', KEYS[1])
if owner and redis.call('PUBSUB', 'NUMSUB', owner)[2] == 0 then owner = false end
"""
OWNER = LIVE_OWNER + "return owner"
TAKE = f"""{LIVE_OWNER}
if owner and owner ~= ARGV[1] then return false end
return redis.call('SET', KEYS[1], ARGV[1])
"""
RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


class OwnedKeys(Claims):
    """A thread's key names a channel of its process, and counts while that process listens."""

    def __init__(self, client: Redis, prefix: str) -> None:
        super().__init__()
        self._client, self._prefix = client, prefix
        self._owner, self._take, self._release = map(client.register_script, (OWNER, TAKE, RELEASE))
        self._subscription = client.pubsub()
        self._channel = b""
        self._subscribing = asyncio.Lock()

    async def is_claimed(self, thread: str) -> bool:
        return bool(await self._owner([self._key(thread)]))

    async def aclose(self) -> None:
        await self._subscription.aclose()

    @contextlib.asynccontextmanager
    async def _claim_everywhere(self, thread: str) -> AsyncIterator[Confirm]:
        keys, channel = [self._key(thread)], await self._live_channel()

        async def confirm() -> None:
            if await self._owner(keys) != channel:
                raise ClaimLost

        if not await self._take(keys, [channel]):
            raise ThreadBusy
        try:
            yield confirm
        finally:
            try:
                await self._release(keys, [channel])
            except RedisError:
                log.exception("Thread %r stays with this process until it runs here again", thread)

    async def _live_channel(self) -> bytes:
        """After a broken connection it is a new one, so that lost claims stay lost."""
        async with self._subscribing:
            if await self._client.pubsub_numsub(self._channel) != [(self._channel, 1)]:
                await self.aclose()
                self._channel = f"{self._prefix}:process:{uuid.uuid4()}".encode()
                await self._subscription.subscribe(self._channel)
                await self._subscription.get_message(timeout=30)  # The confirmation.
            return self._channel

    def _key(self, thread: str) -> str:
        return f"{self._prefix}:claim:{thread}"


@contextlib.asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Storage]:
    scheme, _, rest = settings.database.partition("://")
    pool = BlockingConnectionPool.from_url(
        f"{scheme.replace('valkey', 'redis')}://{rest}",
        max_connections=settings.pool_size,
        retry=Retry(NoBackoff(), 1),  # A pooled connection may have been closed while it was idle.
        socket_timeout=60,
    )
    async with (
        Redis.from_pool(pool) as client,
        contextlib.aclosing(OwnedKeys(client, NAME)) as claims,
    ):
        await client.ping()
        yield Storage(RedisSaver(client, NAME, Serializer()), RedisStore(client, NAME), claims)

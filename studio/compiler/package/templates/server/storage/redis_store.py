"""Long-term memory in plain Redis and Valkey."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from langgraph.store.base import (
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from langgraph.store.base.batch import AsyncBatchedBaseStore
from langgraph.store.memory import InMemoryStore
from redis.asyncio import Redis

Namespace = tuple[str, ...]

DELETE = """
redis.call('HDEL', KEYS[1], ARGV[1])
if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('SREM', KEYS[2], ARGV[2]) end
"""


class RedisStore(AsyncBatchedBaseStore):
    """A hash for each namespace, and a set of the namespaces.

    A search reads all that lies under its prefix, newest first. `InMemoryStore` then does the
    matching, so that filters mean what they do in LangGraph.
    """

    def __init__(self, client: Redis, prefix: str) -> None:
        super().__init__()
        self._client: Any = client
        self._index = f"{prefix}:store"
        self._delete = client.register_script(DELETE)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return [await self._apply(op) for op in ops]

    async def _apply(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            return await self._get(op.namespace, op.key)
        if isinstance(op, SearchOp):
            return await self._search(op)
        if isinstance(op, ListNamespacesOp):
            return await self._list(op)
        await self._put(op)
        return None

    async def _get(self, namespace: Namespace, key: str) -> Item | None:
        record = await self._client.hget(self._key(namespace), key)
        return Item(**json.loads(record)) if record else None

    async def _put(self, op: PutOp) -> None:
        key, member = self._key(op.namespace), json.dumps(op.namespace)
        if op.value is None:
            await self._delete([key, self._index], [op.key, member])
            return
        old, now = await self._get(op.namespace, op.key), datetime.now(UTC)
        item = Item(
            namespace=op.namespace,
            key=op.key,
            value=dict(op.value),
            created_at=old.created_at if old else now,
            updated_at=now,
        )
        async with self._client.pipeline(transaction=True) as pipe:
            pipe.hset(key, op.key, json.dumps(item.dict()))
            pipe.sadd(self._index, member)
            await pipe.execute()

    async def _search(self, op: SearchOp) -> list[SearchItem]:
        prefix = op.namespace_prefix
        items = [
            SearchItem(**json.loads(record))
            for namespace in await self._namespaces()
            if namespace[: len(prefix)] == prefix
            for record in await self._client.hvals(self._key(namespace))
        ]
        items.sort(key=lambda item: item.updated_at, reverse=True)
        matcher = InMemoryStore()
        matcher.batch(PutOp(("all",), str(n), item.value) for n, item in enumerate(items))
        found = matcher.search(("all",), filter=op.filter, limit=op.limit, offset=op.offset)
        return [items[int(each.key)] for each in found]

    async def _list(self, op: ListNamespacesOp) -> Result:
        matcher = InMemoryStore()
        matcher.batch([PutOp(namespace, "any", {}) for namespace in await self._namespaces()])
        return matcher.batch([op])[0]

    async def _namespaces(self) -> list[Namespace]:
        return [tuple(json.loads(each)) for each in await self._client.smembers(self._index)]

    def _key(self, namespace: Namespace) -> str:
        return f"{self._index}:{json.dumps(namespace)}"

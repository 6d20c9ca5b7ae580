"""A checkpointer for plain Redis and Valkey.

langgraph-checkpoint-redis needs the search and JSON modules. The saver of langgraph-checkpoint-aws
keeps parallel writes in their order of arrival, from which a `DeltaChannel` is rebuilt wrongly.
"""

import asyncio
import json
import secrets
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from typing import Any, TypeVar

import ormsgpack
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    get_checkpoint_id,
)
from langgraph.checkpoint.serde.base import SerializerProtocol
from redis.asyncio import Redis

T = TypeVar("T")


class OnEventLoop(BaseCheckpointSaver[Any]):
    """The plain methods, which a node needs to `invoke` a subgraph or an agent from its thread."""

    def __init__(self, serde: SerializerProtocol | None) -> None:
        super().__init__(serde=serde)
        self._loop, self._loop_thread = asyncio.get_running_loop(), threading.current_thread()

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self._wait(self.aget_tuple, config)

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        async def collect() -> Sequence[CheckpointTuple]:
            return [found async for found in self.alist(config, **options)]

        return iter(self._wait(collect))

    def put(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        return self._wait(self.aput, *args, **kwargs)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        # LangGraph gives the path only if it finds it in this signature.
        self._wait(self.aput_writes, config, writes, task_id, task_path)

    def delete_thread(self, thread_id: str) -> None:
        self._wait(self.adelete_thread, thread_id)

    def _wait(self, work: Callable[..., Coroutine[Any, Any, T]], *args: Any, **kwargs: Any) -> T:
        if threading.current_thread() is self._loop_thread:  # It would wait for itself for ever.
            raise asyncio.InvalidStateError("In an async node, use `await graph.ainvoke(...)`.")
        return asyncio.run_coroutine_threadsafe(work(*args, **kwargs), self._loop).result()


class RedisSaver(OnEventLoop):
    """For each thread, it keeps these keys:

    namespaces               a set of the graph's and its subgraphs' namespaces
    ids, namespace           a sorted set of the checkpoints' ids, which sort by time
    checkpoints, namespace   a hash from an id to the checkpoint, its metadata and its parent
    values, namespace        a hash from a channel and its version to the value
    writes, namespace, id    a hash from a task and an index to what the task wrote
    """

    def __init__(self, client: Redis, prefix: str, serde: SerializerProtocol | None = None) -> None:
        super().__init__(serde)
        self._client: Any = client
        self._prefix = prefix

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        thread, namespace = place_of(config)
        values, dump = checkpoint["channel_values"], self.serde.dumps_typed
        bare = {**checkpoint, "channel_values": {}}
        record = ormsgpack.packb([dump(bare), dump(metadata), get_checkpoint_id(config)])
        async with self._client.pipeline(transaction=True) as pipe:
            for channel in new_versions.keys() & values.keys():
                field = json.dumps([channel, new_versions[channel]])
                value = ormsgpack.packb(dump(values[channel]))
                pipe.hset(self._key("values", thread, namespace), field, value)
            pipe.hset(self._key("checkpoints", thread, namespace), checkpoint["id"], record)
            pipe.zadd(self._key("ids", thread, namespace), {checkpoint["id"]: 0})
            pipe.sadd(self._key("namespaces", thread), namespace)
            await pipe.execute()
        return config_at(thread, namespace, checkpoint["id"])

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        key = self._key("writes", *place_of(config), config["configurable"]["checkpoint_id"])
        async with self._client.pipeline(transaction=True) as pipe:
            for position, (channel, value) in enumerate(writes):
                index = WRITES_IDX_MAP.get(channel, position)
                record = [task_path, task_id, index, channel, self.serde.dumps_typed(value)]
                # An error, a question or an answer replaces the last. A result is written once.
                put = pipe.hset if index < 0 else pipe.hsetnx
                put(key, f"{task_id}:{index}", ormsgpack.packb(record))
            await pipe.execute()

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        thread, namespace = place_of(config)
        if wanted := get_checkpoint_id(config):
            return await self._load(thread, namespace, wanted)
        newest = await self._client.zrevrange(self._key("ids", thread, namespace), 0, 0)
        return await self._load(thread, namespace, newest[0].decode()) if newest else None

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        if config is None:
            raise ValueError("Checkpoints are listed for one thread at a time.")
        thread, namespace = place_of(config)
        is_named = "checkpoint_ns" in config["configurable"]
        bound = get_checkpoint_id(before) if before else None
        places = [
            (checkpoint_id, each)
            for each in ([namespace] if is_named else await self._namespaces(thread))
            for checkpoint_id in await self._ids(thread, each, bound)
            if get_checkpoint_id(config) in (None, checkpoint_id)
        ]
        count = 0
        for checkpoint_id, each in sorted(places, reverse=True):
            if count == limit:
                return
            found = await self._load(thread, each, checkpoint_id)
            if found and all(found.metadata.get(k) == v for k, v in (filter or {}).items()):
                count += 1
                yield found

    async def adelete_thread(self, thread_id: str) -> None:
        keys = [self._key("namespaces", thread_id)]
        for namespace in await self._namespaces(thread_id):
            ids = await self._ids(thread_id, namespace)
            keys += (self._key("writes", thread_id, namespace, each) for each in ids)
            keys += (self._key(k, thread_id, namespace) for k in ("ids", "checkpoints", "values"))
        await self._client.unlink(*keys)

    def get_next_version(self, current: Any, channel: None) -> str:
        """The random part keeps two branches from storing different values under one version."""
        count = int(str(current or 0).partition(".")[0])
        return f"{count + 1:032}.{secrets.token_hex(8)}"

    async def _load(self, thread: str, namespace: str, wanted: str) -> CheckpointTuple | None:
        record = await self._client.hget(self._key("checkpoints", thread, namespace), wanted)
        if record is None:
            return None
        bare, metadata, parent = ormsgpack.unpackb(record)
        checkpoint = self._restored(bare)
        versions = checkpoint["channel_versions"]
        fields = [json.dumps(pair) for pair in versions.items()]
        key = self._key("values", thread, namespace)
        values = await self._client.hmget(key, fields) if fields else []
        checkpoint["channel_values"] = {
            channel: self._restored(ormsgpack.unpackb(value))
            for channel, value in zip(versions, values, strict=True)
            if value is not None
        }
        stored = await self._client.hvals(self._key("writes", thread, namespace, wanted))
        # By path, task and index, which is the order in which a run applies them.
        writes = sorted(map(ormsgpack.unpackb, stored), key=lambda write: write[:3])
        return CheckpointTuple(
            config_at(thread, namespace, wanted),
            checkpoint,
            self._restored(metadata),
            config_at(thread, namespace, parent) if parent else None,
            [(task, channel, self._restored(value)) for _, task, _, channel, value in writes],
        )

    async def _namespaces(self, thread: str) -> list[str]:
        found = await self._client.smembers(self._key("namespaces", thread))
        return [namespace.decode() for namespace in found]

    async def _ids(self, thread: str, namespace: str, before: str | None = None) -> list[str]:
        key = self._key("ids", thread, namespace)
        found = await self._client.zrangebylex(key, "-", f"({before}" if before else "+")
        return [checkpoint_id.decode() for checkpoint_id in found]

    def _restored(self, typed: list[Any]) -> Any:
        return self.serde.loads_typed((typed[0], typed[1]))

    def _key(self, kind: str, *parts: str) -> str:
        """As JSON, no thread's id can spell the key of another."""
        return f"{self._prefix}:{kind}:{json.dumps(parts)}"


def place_of(config: RunnableConfig) -> tuple[str, str]:
    values = config["configurable"]
    return str(values["thread_id"]), values.get("checkpoint_ns", "")


def config_at(thread: str, namespace: str, checkpoint_id: str) -> RunnableConfig:
    values = {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}
    return {"configurable": values}

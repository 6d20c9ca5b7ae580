"""What every database provides."""

import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.store.base import BaseStore

Confirm = Callable[[], Awaitable[None]]
"""Raises if the claim has been lost, so that the run stops before another can overlap it."""


class ThreadBusy(Exception):
    """Another run has the thread."""


class ClaimLost(Exception):
    """The connection that held the thread broke, so another process may have it now."""


class Claims:
    """Gives a thread to one run at a time. Subclasses extend that to other processes.

    Their claims last as long as a connection does. None runs out under a slow node, and a process
    that is killed holds none.
    """

    def __init__(self) -> None:
        self._here: set[str] = set()

    @contextlib.asynccontextmanager
    async def claim(self, thread: str) -> AsyncIterator[Confirm]:
        if thread in self._here:
            raise ThreadBusy
        self._here.add(thread)
        try:
            async with self._claim_everywhere(thread) as confirm:
                yield confirm
        finally:
            self._here.remove(thread)

    async def is_claimed(self, thread: str) -> bool:
        return thread in self._here

    @contextlib.asynccontextmanager
    async def _claim_everywhere(self, thread: str) -> AsyncIterator[Confirm]:
        async def confirm() -> None:
            """With one process, a claim cannot be lost."""

        yield confirm


@dataclass(frozen=True)
class Storage:
    saver: BaseCheckpointSaver[str]
    store: BaseStore
    claims: Claims


class Serializer(JsonPlusSerializer):
    """Pickles what LangGraph's own format cannot hold, unless its strict mode is on."""

    def __init__(self) -> None:
        strict = os.environ.get("LANGGRAPH_STRICT_MSGPACK", "").lower() in ("1", "true", "yes")
        super().__init__(pickle_fallback=not strict)


class WithoutConfig(BaseCheckpointSaver[str]):
    """LangGraph's savers copy a run's config into each checkpoint, with any API key in it."""

    async def aput(self, config: RunnableConfig, *args: Any, **kwargs: Any) -> RunnableConfig:
        given, kept = config["configurable"], ("thread_id", "checkpoint_ns", "checkpoint_id")
        bare: RunnableConfig = {"configurable": {key: given[key] for key in kept if key in given}}
        return await super().aput(bare, *args, **kwargs)

"""Runs belong to the server, not to a request: one goes on when its client has gone."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from fastapi import HTTPException
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.messages import AIMessageChunk
from langchain_core.runnables import RunnableConfig
from langgraph.types import StateSnapshot
from pydantic import ValidationError

from . import metrics
from .bodies import Resume, Start, config_of
from .encoding import Json, as_json, described
from .executor import outlasting_its_functions
from .graphs import Graph, Graphs
from .storage.base import Claims, Confirm, ThreadBusy

log = logging.getLogger("uvicorn.error")


class Event(NamedTuple):
    name: str
    data: Json


class Run:
    """One run of a thread. Its last event, `end` or `error`, comes once the thread is free."""

    def __init__(self, thread: str, body: Start | Resume, streams: bool) -> None:
        self.thread, self.body, self.streams = thread, body, streams
        self.events: asyncio.Queue[Event] = asyncio.Queue()
        self.has_started = False
        self.decided = asyncio.Event()
        """Set when the run has started or has been refused."""

    async def play(self, graphs: Graphs, claims: Claims) -> None:
        config, start = config_of(self.thread, self.body.config), time.monotonic()
        try:
            async with (
                claims.claim(self.thread) as confirm,
                graphs.open(config) as graph,
                outlasting_its_functions(),
            ):
                await self._run(graph, config, confirm)
                last = Event("end", described(await graph.aget_state(config), False))
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            last = Event("error", self._failure(error))  # A node may raise any of these.
        if self.has_started:
            status = last.data["status"] if last.name == "end" else "error"
            metrics.RUNS.labels(status).observe(time.monotonic() - start)
        self.events.put_nowait(last)
        self.decided.set()

    async def _run(self, graph: Graph, config: RunnableConfig, confirm: Confirm) -> None:
        if isinstance(self.body, Start):
            given = self.body.input_for(graph)
        else:
            given = self.body.input_at(await saved_state(graph, config))
        usage = UsageMetadataCallbackHandler()
        parts: Any = graph.with_config(callbacks=[usage]).astream(
            given,
            config,
            context=self.body.context_for(graph),
            stream_mode=["tasks", "updates", "messages"] if self.streams else ["tasks"],
            subgraphs=True,
            durability="sync",  # Every finished step outlives the process.
        )
        self.has_started = True
        self.decided.set()
        metrics.RUNS_STARTED.inc()
        try:
            async with contextlib.aclosing(parts):
                await self._follow(parts, confirm)
        finally:
            for used in usage.usage_metadata.values():
                metrics.TOKENS.labels("input").inc(used["input_tokens"])
                metrics.TOKENS.labels("output").inc(used["output_tokens"])

    async def _follow(self, parts: AsyncIterator[Any], confirm: Confirm) -> None:
        starts: dict[str, float] = {}
        async for namespace, mode, data in parts:
            if mode == "messages":
                message, about = data
                if isinstance(message, AIMessageChunk) and message.text:
                    self._send("token", node=about["langgraph_node"], text=str(message.text))
            elif mode == "updates":
                for node, update in data.items():
                    if not namespace and not node.startswith("__"):
                        self._send("update", node=node, update=update)
            elif "result" not in data:
                starts[data["id"]] = time.monotonic()
            else:
                await confirm()  # The top graph does not go on to its next step before this.
                if (start := starts.pop(data["id"], None)) and not namespace:
                    metrics.observe_node(data["name"], time.monotonic() - start)

    def _send(self, name: str, **data: Any) -> None:
        if self.streams:
            self.events.put_nowait(Event(name, as_json(data)))

    def _failure(self, error: BaseException) -> Json:
        if isinstance(error, ThreadBusy):
            return {"status": 409, "detail": "This thread is running already."}
        if isinstance(error, HTTPException) and not self.has_started:
            return {"status": error.status_code, "detail": error.detail}
        log.error("The run on thread %r failed", self.thread, exc_info=error)
        # Its text may quote a key or a query, so only the log has it.
        detail = f"The run failed with {type(error).__name__}. See the server's log."
        return {"status": 422 if isinstance(error, ValidationError) else 500, "detail": detail}


class Runs:
    """The runs of this process, and the state that they leave."""

    def __init__(self, graphs: Graphs, claims: Claims) -> None:
        self._graphs, self._claims = graphs, claims
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self, thread: str, body: Start | Resume, streams: bool) -> Run:
        run = Run(thread, body, streams)
        task = asyncio.create_task(run.play(self._graphs, self._claims))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        await run.decided.wait()
        return run

    async def state(self, thread: str) -> Json:
        config = config_of(thread)
        async with self._graphs.open(config) as graph:
            if await self._claims.is_claimed(thread):
                return {**described(await graph.aget_state(config)), "status": "running"}
            return described(await saved_state(graph, config))

    async def history(self, thread: str, limit: int, before: str) -> list[Json]:
        config = config_of(thread)
        bound = config_of(thread, {"checkpoint_id": before}) if before else None
        async with self._graphs.open(config) as graph:
            await saved_state(graph, config)
            states = graph.aget_state_history(config, limit=limit, before=bound)
            return [{**described(state), "time": state.created_at} async for state in states]

    async def finish(self) -> None:
        if self._tasks:
            log.info("Waiting for %d runs to end.", len(self._tasks))
            await asyncio.wait(self._tasks)


async def saved_state(graph: Graph, config: RunnableConfig) -> StateSnapshot:
    state = await graph.aget_state(config)
    if state.created_at is None:
        raise HTTPException(404, "There is no such thread.")
    return state

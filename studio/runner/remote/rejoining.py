"""Follows a run that was going on at the server already when its thread was read."""

from __future__ import annotations

import asyncio
import time
from typing import Any

from ...protocol.events import RunEnded
from ...protocol.remote import AwaitServer
from ..host import Host
from .connection import connected
from .graphs import Json, drawing
from .server_runs import runs_in_progress
from .server_threads import saved_of, seconds
from .streaming import Stream

_POLL = 0.3
_PAGE = 10


async def wait(request: AwaitServer, host: Host) -> RunEnded:
    thread = request.thread
    async with connected(request.address, joins=1) as client:
        if request.heads and (runs := await runs_in_progress(client, thread)):
            stream = Stream(await drawing(client, request.address), request.heads, host.send)
            await _follow(client, thread, runs[-1], stream)
        while await runs_in_progress(client, thread):
            await asyncio.sleep(_POLL)
    return RunEnded("paused", time=time.time())


async def _follow(client: Any, thread: str, run: str, stream: Stream) -> None:
    """A stream has nothing of what happened before it was joined, so that is read."""
    await _catch_up(client, thread, stream)
    parts = client.runs.join_stream(thread, run)
    first = asyncio.ensure_future(anext(parts, None))
    try:
        await asyncio.wait([first], timeout=_POLL)
        if not first.done():  # A slow node may have begun just before the join.
            await _catch_up(client, thread, stream)
        part = await first
    finally:
        first.cancel()
    while part:
        if part.event == "debug" and part.data["type"] == "checkpoint":
            parent = (state := part.data["payload"]).get("parent_checkpoint")
            if parent and parent["checkpoint_id"] not in stream.builder.known:
                await _catch_up(client, thread, stream, _id(state))
        stream.receive(part.event, part.data)
        part = await anext(parts, None)


async def _catch_up(client: Any, thread: str, stream: Stream, before: str = "") -> None:
    """Send the top graph's steps from the last one that is known."""
    states: list[Json] = []
    while not any(_id(state) in stream.builder.known for state in states):
        where = {"configurable": {"checkpoint_id": before}} if before else None
        if not (page := await client.threads.get_history(thread, limit=_PAGE, before=where)):
            return
        states, before = states + page, _id(page[-1])
    known = next(n for n, state in enumerate(states) if _id(state) in stream.builder.known)
    for state in states[known::-1]:
        stream.missed(saved_of(state, seconds(state["created_at"]), stream.packer))


def _id(state: Json) -> str:
    return str(state["checkpoint"]["checkpoint_id"])

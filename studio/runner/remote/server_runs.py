"""Starts a run on a server and follows it to its end."""

from __future__ import annotations

import contextlib
import time
from typing import Any

import httpx
from langgraph_sdk.errors import NotFoundError

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text
from ...engine.driver import config_for
from ...protocol.events import Failure, PauseReason, RunEnded, RunStarted
from ...protocol.graphs import GraphInfo
from ...protocol.remote import CancelOnServer, RunOnServer
from ..host import Host
from .connection import connected
from .graphs import Json, assistant, drawing
from .routes import check_routes, check_sends, check_unlisted_routers
from .server_threads import saved_of
from .streaming import Stream
from .updating import edited_values, exact_update

_followed: dict[str, ServerRunFollower] = {}


async def run(request: RunOnServer, host: Host) -> RunEnded:
    following = _followed[request.start.position.thread] = ServerRunFollower(request, host)
    try:
        async with connected(request.address) as client:
            return await following.run(client)
    finally:
        del _followed[request.start.position.thread]


async def cancel(request: CancelOnServer, host: Host) -> None:
    if following := _followed.get(request.thread):
        following.halted = following.halted or "stopped"
    async with connected(request.address) as client:
        await _cancel(client, request.thread)


async def runs_in_progress(client: Any, thread: str) -> list[str]:
    found = [await client.runs.list(thread, status=status) for status in ("pending", "running")]
    return [entry["run_id"] for entries in found for entry in entries]


async def _cancel(client: Any, thread: str) -> None:
    with contextlib.suppress(NotFoundError):  # It has ended, or is yet to be made.
        for run_id in await runs_in_progress(client, thread):
            await client.runs.cancel(thread, run_id)


class ServerRunFollower:
    def __init__(self, request: RunOnServer, host: Host) -> None:
        self._began = False
        self.halted: PauseReason = ""
        self._address, self._start, self._send = request.address, request.start, host.send
        self._thread = request.start.position.thread
        self._stream: Stream

    async def run(self, client: Any) -> RunEnded:
        start = self._start
        graph = await drawing(client, self._address)
        chosen = await assistant(client, self._address)
        stream = self._stream = Stream(graph, start.position.heads, self._send)
        config = config_for(self._thread, start.options)
        del config["configurable"]["thread_id"]
        given: Json = {}
        if start.kind == "input":
            given["input"] = {} if start.input is None else start.input
            stream.input = stream.packer.pack(given["input"])
            if start.fork:
                given["checkpoint_id"] = stream.heads[""].id
        if not start.fork and "" in stream.heads:
            await self._check_unmoved(client)
        if start.fork and start.kind != "input":
            given = await self._fork(client, chosen["graph_id"], graph)
        elif start.answers:
            given["command"] = {"resume": start.answers}
        if given or start.pace != "pause":
            await self._follow(client, chosen["assistant_id"], {**given, "config": config})
        self._begin()
        return await self._ending(client)

    async def _check_unmoved(self, client: Any) -> None:
        latest = await client.threads.get_history(self._thread, limit=1)
        if not latest or latest[0]["checkpoint"]["checkpoint_id"] != self._stream.heads[""].id:
            raise StudioError(
                ErrorCode.REQUEST,
                "The thread has moved on at the server. Refresh it, and try again.",
            )

    async def _fork(self, client: Any, graph_id: str, graph: GraphInfo) -> Json:
        """An edit by `update_state` would choose anew what runs next, so a command carries it."""
        stream, fork = self._stream, self._start.fork
        assert fork
        origin = stream.heads[""].id
        state = await client.threads.get_state(self._thread, checkpoint_id=origin)
        update: Json = {}
        shown: Json = {}
        if fork.edits:
            if state["metadata"].get("source") == "input":
                raise StudioError(
                    ErrorCode.REQUEST,
                    "The input would overwrite an edit here. Edit the step after it.",
                )
            check_sends(fork)
            new = edited_values(state["values"], fork.edits, graph)
            check_routes(fork, graph, state["next"])
            update, shown = await exact_update(client, graph_id, graph, state["values"], new)
            await check_unlisted_routers(client, fork, state, update)
        made = await client.threads.update_state(
            self._thread, None, as_node="__copy__", checkpoint_id=origin
        )
        copy = await client.threads.get_state(self._thread, checkpoint=made["checkpoint"])
        if shown:
            copy["values"] |= shown
        saved = saved_of(copy, time.time(), stream.packer)
        saved.parent, saved.metadata["source"] = origin, "fork"
        saved.jobs = list(stream.heads[""].jobs)
        self._begin()
        stream.heads = {"": saved}
        stream.builder.step(saved)
        return {"command": {"update": update}} if update else {}

    async def _follow(self, client: Any, assistant_id: str, given: Json) -> None:
        stream, start = self._stream, self._start
        parts = client.runs.stream(
            self._thread,
            assistant_id,
            context=start.options.context,
            stream_mode=["debug", "messages-tuple"],
            stream_subgraphs=True,
            interrupt_before=self._stops("before"),
            interrupt_after=self._stops("after"),
            durability="sync",  # With the default, a step may be saved wrongly or not at all.
            multitask_strategy="reject",
            if_not_exists="create",
            on_disconnect="continue",
            **given,
        )
        cancelled = False
        async for part in parts:
            self._begin()
            stream.receive(part.event, part.data)
            if stream.supersteps >= start.options.max_steps and stream.heads[""].jobs:
                self.halted = self.halted or "limit"
            if self.halted and not cancelled:
                cancelled = True
                await _cancel(client, self._thread)

    def _stops(self, kind: str) -> list[str] | str | None:
        start = self._start
        at_entry = start.kind == "input" and start.pace == "pause"
        if start.pace != "continue" and kind == ("before" if at_entry else "after"):
            return "*"
        paths = [p.path for p in start.breakpoints if p.enabled and p.kind == kind]
        paths += [start.until] if start.until and kind == "before" else []
        return [path[0] for path in paths] or None

    def _begin(self) -> None:
        if self._began:
            return
        start, self._began = self._start, True
        given = start.options.given
        started = RunStarted(start.position.lineage[0], start.kind, time.time(), "", given)
        if fork := start.fork:
            started.branch, started.origin, started.cut = fork.branch, fork.origin, fork.cut
        self._stream.add(started)

    async def _ending(self, client: Any) -> RunEnded:
        stream, now = self._stream, time.time()
        errors: dict[str, str] = {}
        if stream.error:
            with contextlib.suppress(httpx.HTTPStatusError):  # A write conflict leaves no state.
                errors = _errors(await client.threads.get_state(self._thread, subgraphs=True))
        stream.finish(errors)
        head = stream.heads.get("")
        if self.halted and (head is None or head.jobs):
            return RunEnded("paused", self.halted, time=now)
        if head is None or stream.error:
            failure = stream.builder.failure or Failure(
                stream.error or Text("The server saved no step.")
            )
            return RunEnded("error", error=failure, time=now)
        return stream.builder.ending(head, now, self._reason(head.names))

    def _reason(self, upcoming: list[str]) -> PauseReason:
        if self._start.pace != "continue":
            return "step"
        before = self._stops("before") or ()
        parent = self._stream.builder.known.get(self._stream.heads[""].parent)
        after = set(self._stops("after") or ()).intersection(parent.names if parent else ())
        return "breakpoint" if after or set(before).intersection(upcoming) else "static"


def _errors(state: Json) -> dict[str, str]:
    found: dict[str, str] = {}
    for task in state["tasks"]:
        found |= _errors(task["state"]) if task.get("state") else {}
        found |= {task["id"]: str(task["error"])} if task.get("error") else {}
    return found

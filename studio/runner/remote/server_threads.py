"""The threads of a LangGraph server."""

from __future__ import annotations

import uuid
from datetime import datetime
from typing import Any

from langgraph_sdk.errors import NotFoundError

from ...core.errors import ErrorCode, StudioError
from ...core.paths import path_of
from ...protocol.graphs import GraphInfo
from ...protocol.remote import Fetched, FetchThread, Listed, Listing, ListThreads
from .checkpoints import INPUT
from .connection import connected
from .conversion import (
    RemoteCheckpoint,
    RemoteTask,
    ThreadEvents,
    find_originals,
    settle,
    status_of,
)
from .graphs import Json, assistant, drawing, routes_of
from .joins import restore_joins
from .packer import Packer, opening

_PAGE = 200
_STATUSES = {"idle": "done", "busy": "running", "error": "error", "interrupted": "paused"}


def is_id(text: str) -> bool:
    try:
        return bool(uuid.UUID(text))
    except ValueError:
        return False


def seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


async def list_threads(request: ListThreads) -> Listing:
    if request.search and not is_id(request.search):
        return Listing([], 0)
    async with connected(request.address) as client:
        mine = {"graph_id": (await assistant(client, request.address))["graph_id"]}
        found = await client.threads.search(
            metadata=mine,
            ids=[request.search] if request.search else None,
            limit=request.limit,
            offset=request.offset,
            sort_by="updated_at",
            sort_order="desc",
        )
        total = len(found) if request.search else await client.threads.count(metadata=mine)
        return Listing(list(map(_listed, found)), total)


def _listed(thread: Json) -> Listed:
    status = _STATUSES.get(thread["status"], "paused")
    status = "waiting" if status == "paused" and thread.get("interrupts") else status
    times = seconds(thread["created_at"]), seconds(thread["updated_at"])
    return Listed(thread["thread_id"], _opening(thread), status, *times)


def _opening(thread: Json) -> Any:
    values = thread.get("values")
    first = {k: v[:1] if isinstance(v, list) else v for k, v in _as_state(values).items()}
    return opening((thread.get("metadata") or {}).get("thread_name") or first)


async def fetch_thread(request: FetchThread) -> Fetched | None:
    if not is_id(request.thread):
        raise StudioError(
            ErrorCode.REQUEST,
            "A server's thread ids are UUIDs, and “{thread}” is not one.",
            thread=request.thread,
        )
    async with connected(request.address) as client:
        try:
            thread = await client.threads.get(request.thread)
        except NotFoundError:
            return None
        owner = (thread.get("metadata") or {}).get("graph_id")
        if owner and owner != (await assistant(client, request.address))["graph_id"]:
            raise StudioError(
                ErrorCode.REQUEST,
                "The thread “{thread}” belongs to the graph “{owner}”.",
                thread=request.thread,
                owner=owner,
            )
        packer = Packer()
        checkpoints = await _history(client, request.thread, "", packer)
        graph = await drawing(client, request.address)
    find_originals(checkpoints)
    restore_joins(checkpoints, graph, thread)
    settle(checkpoints)
    _add_routes(checkpoints, graph)
    converted = ThreadEvents(checkpoints, lambda: uuid.uuid4().hex)
    running = thread["status"] == "busy"
    if running:
        del converted.events[-1:]
    return Fetched(_opening(thread), converted.events, packer.blobs, running)


async def _history(
    client: Any, thread: str, namespace: str, packer: Packer
) -> list[RemoteCheckpoint]:
    found: list[RemoteCheckpoint] = []
    inner: dict[str, None] = {}
    where = {"checkpoint_ns": namespace} if namespace else None
    while True:
        before = {"configurable": {"checkpoint_id": found[-1].id}} if found else None
        page = await client.threads.get_history(
            thread, limit=_PAGE, before=before, checkpoint=where
        )
        for state in page:
            found.append(saved_of(state, seconds(state["created_at"]), packer))
            graphs = (task.get("checkpoint") for task in state["tasks"])
            inner.update(dict.fromkeys(graph["checkpoint_ns"] for graph in graphs if graph))
        if len(page) < _PAGE:
            break
    for name in inner.keys() - {namespace}:
        found += await _history(client, thread, name, packer)
    return list({saved.id: saved for saved in found}.values())


def _add_routes(checkpoints: list[RemoteCheckpoint], graph: GraphInfo) -> None:
    after = {saved.parent: saved.names for saved in checkpoints if saved.source == "loop"}
    for saved in checkpoints:
        inner = graph.graph_at(path_of(saved.namespace))
        for job in saved.jobs:
            if job.status == "done":
                job.routes = routes_of(inner, job.name, after.get(saved.id)) or []


def saved_of(state: Json, time: float, packer: Packer) -> RemoteCheckpoint:
    """A state in a thread's history, or a checkpoint in a run's stream."""
    jobs = [job_of(task, packer) for task in state["tasks"]]
    given = next((t.get("result") for t in state["tasks"] if t["name"] == INPUT), None)
    return RemoteCheckpoint(
        id=state["checkpoint"]["checkpoint_id"],
        parent=(state.get("parent_checkpoint") or {}).get("checkpoint_id", ""),
        namespace=state["checkpoint"].get("checkpoint_ns", ""),
        metadata=state["metadata"],
        time=time,
        state={key: packer.pack(value) for key, value in _as_state(state["values"]).items()},
        jobs=jobs,
        input=None if given is None else packer.pack(given),
    )


def job_of(task: Json, packer: Packer) -> RemoteTask:
    error, result = error_text(task.get("error")), task.get("result")
    interrupts = task.get("interrupts") or []
    finished = bool(result) or (result is not None and not (error or interrupts))
    writes = {key: packer.pack(value) for key, value in _as_state(result).items()}
    status = status_of(finished, error, interrupts)
    return RemoteTask(task["id"], task["name"], status, writes, [], error, interrupts)


def error_text(error: Any) -> str:
    if isinstance(error, dict):
        return f"{error.get('error')}({error.get('message')!r})"
    return str(error or "")


def _as_state(values: Any) -> Json:
    return values if isinstance(values, dict) else {} if values is None else {"__root__": values}

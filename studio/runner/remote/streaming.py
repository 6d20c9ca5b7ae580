"""Turns the stream of a run on a server into our events."""

from __future__ import annotations

from collections.abc import Callable

from ...core.paths import path_of
from ...protocol.events import Event, Tokens
from ...protocol.graphs import GraphInfo
from ...protocol.reasoning import ReplyReader
from ...protocol.remote import Contents
from ...protocol.requests import Head
from ...protocol.wire import Message
from .checkpoints import INPUT
from .conversion import EventBuilder, RemoteCheckpoint, RemoteTask
from .graphs import Json, routes_of
from .packer import Packer
from .server_threads import error_text, job_of, saved_of, seconds


class Stream:
    def __init__(
        self, graph: GraphInfo, heads: list[Head], send: Callable[[Message], None]
    ) -> None:
        self.packer = Packer()
        self.builder = EventBuilder(self.add)
        self.heads: dict[str, RemoteCheckpoint] = {}
        self.input: bytes | None = None
        self.error = ""
        self.supersteps = 0
        self._graph, self._send = graph, send
        self._owners: dict[str, str] = {}
        """The latest task of each node, by its path as a lasting subgraph's namespace."""
        self._open: dict[str, tuple[str, RemoteTask]] = {}
        self._begun: set[str] = set()
        self._replies: dict[str, ReplyReader] = {}
        self._held: list[tuple[str, RemoteTask]] = []
        """Ended tasks whose route, or whose real error, the server has yet to tell."""
        for head in heads:
            jobs = [RemoteTask("", name) for name in head.next]
            saved = RemoteCheckpoint(head.checkpoint, "", head.namespace, {}, 0, head.state, jobs)
            self.heads[head.namespace] = self.builder.known[saved.id] = saved

    def add(self, event: Event) -> None:
        if self.packer.blobs:
            self._send(Contents(self.packer.blobs))
            self.packer.blobs.clear()
        self._send(event)

    def receive(self, name: str, data: Json) -> None:
        kind, _, namespace = name.partition("|")
        if kind == "error":
            self.error = error_text(data)
        elif kind == "messages":
            self._tokens(*data)  # type: ignore[arg-type]
        elif kind == "debug" and data["type"] == "checkpoint":
            self._checkpoint(saved_of(data["payload"], seconds(data["timestamp"]), self.packer))
        elif kind == "debug" and data["type"] == "task":
            self._started(namespace, data["payload"], seconds(data["timestamp"]))
        elif kind == "debug" and data["type"] == "task_result":
            if data["payload"]["id"] not in self._open:  # An error handler reports no start.
                self._started(namespace, data["payload"], seconds(data["timestamp"]))
            self._ended(namespace, job_of(data["payload"], self.packer))

    def missed(self, saved: RemoteCheckpoint) -> None:
        """A step of the top graph from before the stream was joined, with its tasks begun."""
        is_new = saved.id not in self.builder.known
        self._checkpoint(saved)
        for job in saved.jobs:
            if job.name != INPUT and job.id not in self._begun and (is_new or job.status != "done"):
                self._started("", {"id": job.id, "name": job.name}, saved.time)

    def finish(self, errors: dict[str, str]) -> None:
        """`errors` are by task: the stream says no more than “An internal error occurred”."""
        for namespace, job in self._held:
            job.error = errors.get(job.id, job.error)
            self.builder.ended(namespace, job)
        self._held = []

    def _checkpoint(self, saved: RemoteCheckpoint) -> None:
        if known := self.builder.known.get(saved.id):
            known.jobs = saved.jobs  # A run begins by repeating where it stands.
            return
        namespace, before = saved.namespace, self.builder.known.get(saved.parent)
        if before and saved.source == "loop" and before.names == ["START"]:
            start = RemoteTask(before.jobs[0].id or f"{before.id}:start", INPUT, "done")
            start.writes = {k: v for k, v in saved.state.items() if before.state.get(k) != v}
            before.jobs = [start]
            self.builder.started(namespace, start, before.time)
            self._held.append((namespace, start))
        elif before and saved.source == "loop":
            self.supersteps += not namespace
            for space, silent in list(self._open.values()):
                if self._kept_as(space) == namespace and silent.id in self._open:
                    self._ended(space, silent)  # A cache hit reports no result.
        self._release(namespace, saved.names)
        if saved.source == "input" and not namespace:
            saved.input = self.input
        self.heads[namespace] = saved
        segments = [part for part in namespace.split("|") if not part.isdigit()]
        owner = segments[-1].partition(":")[2] or self._owners.get(namespace, "")
        self.builder.step(saved, owner)

    def _started(self, namespace: str, task: Json, time: float) -> None:
        self._owners["|".join((*path_of(namespace), task["name"]))] = task["id"]
        job = RemoteTask(task["id"], task["name"], "done")
        self._open[job.id] = namespace, job
        self._begun.add(job.id)
        self.builder.started(self._kept_as(namespace), job, time)

    def _ended(self, namespace: str, job: RemoteTask) -> None:
        self._open.pop(job.id, None)
        for space, silent in list(self._open.values()) if job.status == "done" else ():
            if f":{job.id}" in space and silent.id in self._open:
                self._ended(space, silent)  # A jump to the parent graph reports no result.
        inner = [space for space, _ in self._held if f":{job.id}" in space]
        namespace = self._kept_as(namespace)
        if head := self.heads.get(namespace):
            twins = (n for n, due in enumerate(head.jobs) if due.name == job.name)
            if (
                at := next((n for n in twins if head.jobs[n].id in ("", job.id)), None)
            ) is not None:
                head.jobs[at] = job
        routes = self._routes(namespace, job, None)
        if job.status == "failed" or routes is None:
            self._held.append((namespace, job))
            return
        for space in dict.fromkeys(inner):
            self._release(space, None)
        job.routes = routes
        self.builder.ended(namespace, job)

    def _release(self, namespace: str, upcoming: list[str] | None) -> None:
        held, self._held = self._held, []
        for space, job in held:
            if space == namespace or space.startswith(f"{namespace}|" if namespace else ""):
                job.routes = (
                    self._routes(space, job, upcoming if space == namespace else None) or []
                )
                self.builder.ended(space, job)
            else:
                self._held.append((space, job))

    def _routes(
        self, namespace: str, job: RemoteTask, upcoming: list[str] | None
    ) -> list[tuple[str, str]] | None:
        graph = self._graph.graph_at(path_of(namespace))
        return routes_of(graph, job.name, upcoming) if job.status == "done" else []

    def _kept_as(self, namespace: str) -> str:
        lasting = "|".join(path_of(namespace))
        return lasting if namespace not in self.heads and lasting in self.heads else namespace

    def _tokens(self, message: Json, about: Json) -> None:
        if message.get("type") == "AIMessageChunk":
            task = about.get("langgraph_checkpoint_ns", "").rpartition(":")[2]
            is_last = message.get("chunk_position") == "last"
            reasoning, text = self._replies.setdefault(task, ReplyReader()).read(message, is_last)
            self.add(Tokens(task, text, reasoning=reasoning))
            if is_last:
                del self._replies[task]
                self.add(Tokens(task, "", done=True))

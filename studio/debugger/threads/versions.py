"""The version of a graph that made a run."""

from __future__ import annotations

import difflib
import functools
import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from studio.core.paths import parse_path
from studio.debugger.threads.thread import Thread
from studio.protocol import wire
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import Mismatch, Position


@dataclass(frozen=True)
class Version:
    hash: str
    text: str
    """The project file, or the Python file that holds the graph."""
    shape: GraphInfo
    files: dict[str, str]
    """The user's other modules, by their path in the target's folder."""
    file: str = ""
    """The path there of the file that `text` is from. Only a stored version knows it."""

    @classmethod
    def of(
        cls, text: str, shape: GraphInfo, digests: Iterable[str], files: dict[str, str]
    ) -> Version:
        digest = hashlib.sha256(wire.encode([text, shape.wiring(), sorted(digests), files]))
        return cls(digest.hexdigest()[:16], text, shape, files)


def mark_described(
    position: Position, thread: Thread, find: Callable[[str], Version | None]
) -> None:
    """A node may have called another subgraph than the one that was found by looking at it."""
    find = functools.cache(find)
    for head in position.heads:
        step = thread.steps[head.step]
        if step.path and (version := find(step.run.version)):
            graph = version.shape.graph_at(step.path)
            nodes = {"START", *(node.name for node in graph.nodes)} if graph else set()
            keys = {key.name for key in graph.keys} if graph else set()
            head.described = nodes >= {*head.next, *step.saved.ran} and keys >= head.state.keys()


def suggest_repairs(mismatches: list[Mismatch], old: Version | None) -> None:
    """What has gone was most likely renamed to something that the old version lacked."""
    for mismatch in mismatches:
        *outer, name = parse_path(mismatch.name.partition(":")[2])
        graph = old.shape.graph_at(tuple(outer)) if old else None
        known = {part.name for part in (*graph.nodes, *graph.keys)} if graph else set()  # type: ignore[attr-defined]
        new = [choice for choice in mismatch.choices if choice not in known]
        mismatch.suggestion = next(iter(difflib.get_close_matches(name, new, n=1, cutoff=0)), "")

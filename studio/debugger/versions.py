"""The version of a graph that made a run."""

from __future__ import annotations

import difflib
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from studio.protocol import wire
from studio.protocol.graphs import GraphInfo
from studio.protocol.paths import parse_path
from studio.protocol.requests import Misfit


@dataclass(frozen=True)
class Version:
    hash: str
    text: str
    """The project file, or the Python file that holds the graph."""
    shape: GraphInfo
    files: dict[str, str]
    """The user's other modules, by their path in the target's folder."""

    @classmethod
    def of(
        cls, text: str, shape: GraphInfo, digests: Iterable[str], files: dict[str, str]
    ) -> Version:
        digest = hashlib.sha256(wire.encode([text, shape, sorted(digests), files]))
        return cls(digest.hexdigest()[:16], text, shape, files)


def suggest_repairs(misfits: list[Misfit], old: Version | None) -> None:
    """What has gone was most likely renamed to something that the old version lacked."""
    for misfit in misfits:
        *outer, name = parse_path(misfit.name.partition(":")[2])
        graph = old.shape.graph_at(tuple(outer)) if old else None
        known = {part.name for part in (*graph.nodes, *graph.keys)} if graph else set()  # type: ignore[attr-defined]
        new = [choice for choice in misfit.choices if choice not in known]
        misfit.suggestion = next(iter(difflib.get_close_matches(name, new, n=1, cutoff=0)), "")

"""Puts back the tasks of joins, which a server leaves out of every state that it reports."""

from __future__ import annotations

from collections import defaultdict

from ...core.paths import END, path_of
from ...core.text import Text
from ...protocol.graphs import GraphInfo
from .conversion import RemoteCheckpoint, RemoteTask
from .graphs import Json


def restore_joins(checkpoints: list[RemoteCheckpoint], graph: GraphInfo, thread: Json) -> None:
    """A node that follows a finished one by a plain edge, and is not next, waits at a join."""
    ordered = sorted(checkpoints, key=lambda saved: saved.id)
    by_id = {saved.id: saved for saved in ordered}
    continued = {saved.parent for saved in ordered if saved.source == "loop"}
    reported = {(path_of(saved.namespace), name) for saved in ordered for name in saved.names}
    newest = next((saved for saved in reversed(ordered) if not saved.namespace), None)
    heard: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for saved in ordered:
        parent, path = by_id.get(saved.parent), path_of(saved.namespace)
        if parent is None or saved.source == "input":
            continue
        ran = set(parent.names if saved.source == "loop" else ())
        goes_on = saved.id in continued or (saved is newest and thread["status"] != "idle")
        is_alone = not saved.jobs
        for name, sources in _meetings(graph.graph_at(path)).items():
            if (path, name) in reported:
                continue
            arrived = heard[parent.id].get(name, set()) | (ran & sources)
            copied = saved.source == "fork" and name in parent.names
            # Beside other tasks at a branch's end, it may as well be a deferred node.
            whole = arrived == sources and (is_alone or saved.id in continued)
            if copied or whole or (is_alone and goes_on and ran & sources):
                saved.jobs.append(RemoteTask(f"{saved.id}:{name}", name))
                arrived = set()
            heard[saved.id][name] = arrived
    if newest:
        _add_outcome(newest, ordered, thread)


def _meetings(graph: GraphInfo | None) -> dict[str, set[str]]:
    sources: defaultdict[str, set[str]] = defaultdict(set)
    for edge in graph.edges if graph else ():
        if edge.kind == "normal" and edge.target != END:
            sources[edge.target].update(edge.sources)
    return {name: found for name, found in sources.items() if len(found) > 1}


def _add_outcome(
    newest: RemoteCheckpoint, checkpoints: list[RemoteCheckpoint], thread: Json
) -> None:
    """The thread's own record still has such a task's question or error."""
    known = {item["id"] for saved in checkpoints for job in saved.jobs for item in job.interrupts}
    asked = [item for items in (thread.get("interrupts") or {}).values() for item in items]
    for job in newest.jobs:
        if job.id.startswith(newest.id):
            job.interrupts = [item for item in asked if item["id"] not in known]
            known.update(item["id"] for item in job.interrupts)
            if job.interrupts:
                job.status = "waiting"
            elif thread["status"] == "error" and len(newest.jobs) == 1:
                job.status, job.error = "failed", Text("The run failed here. See the server's log.")

"""Commands that read and manage stored threads. They run none of the user's code."""

from __future__ import annotations

import asyncio
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from studio.cli.arguments import (
    AsJson,
    At,
    GraphName,
    Overwrite,
    ShowMiddleware,
    TargetText,
    ThreadId,
)
from studio.cli.finding import find_step, open_target, read_thread, stored
from studio.cli.states.view import Changes, Keys, StateView, next_calls, next_line
from studio.cli.text import SHORT_ID, brief, when
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import path_text
from studio.debugger.backends.abilities import Ability
from studio.debugger.sends import pending_sends
from studio.debugger.step_names import graph_title, names_of
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.naming import public_name
from studio.debugger.threads.steps import Step
from studio.debugger.threads.stock_export import export_thread
from studio.documents.outputs import Output
from studio.protocol.packing import to_json
from studio.target import Target

if TYPE_CHECKING:
    from studio.documents.document import Document


def history(
    target: TargetText,
    thread: ThreadId,
    graph: GraphName = None,
    middleware: ShowMiddleware = False,
    reruns: Annotated[bool, Option("--reruns", help="List the reruns of experiments too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List a thread's checkpoints, oldest first, in all branches and subgraphs."""
    with stored(target, graph) as backend:
        steps = list(asyncio.run(read_thread(backend, thread)).steps.values())
    if as_json:
        print(json.dumps(list(map(_step_data, steps)), ensure_ascii=False))
        return
    branch = None
    left_out = {step.branch.number for step in steps if step.branch.experiment and not reruns}
    steps = [step for step in steps if step.branch.number not in left_out]
    shown = [step for step in steps if middleware or not step.is_idle]
    # A folded step passes what comes next to the step that stands for it.
    last = {step.unfolded: step for step in steps if step.is_idle and not middleware}
    for step in shown:
        if step.branch is not branch:
            branch, origin = step.branch, step.branch.origin
            origin = origin.unfolded if origin and not middleware else origin
            print(f"Branch {branch.number}" + (f", from {origin.id[-SHORT_ID:]}" if origin else ""))
        did = ", ".join(dict.fromkeys(names_of(step))) or step.saved.source
        if step.subagent or (step.owner and step.owner.item):
            did = f"[{graph_title(step)}] {did}"
        changed = f"  changed {', '.join(step.saved.changes)}" if step.saved.changes else ""
        upcoming = ", ".join(dict.fromkeys(map(path_text, last.get(step, step).next))) or "END"
        print(f"  {step.id[-SHORT_ID:]}  {'  ' * len(step.path)}{did} → {upcoming}{changed}")
    if folded := len(steps) - len(shown):
        print(f"Middleware steps that changed nothing: {folded}. --middleware lists them.")
    if left_out:
        print(f"Reruns of experiments: {len(left_out)}. --reruns lists them.")


def _step_data(step: Step) -> dict[str, Any]:
    saved = step.saved
    return {
        "id": saved.id,
        "parent": saved.parent or None,
        "namespace": path_text(step.path),
        "next": list(map(path_text, step.next)),
        "branch": step.branch.number,
        "source": saved.source,
        "ran": saved.ran,
        "did": names_of(step),
        "inside": graph_title(step) if step.path else None,
        "folded": step.is_idle,
        "changed": {key: saved.writers.get(key, []) for key in saved.changes},
        "time": saved.time,
    }


def state(
    target: TargetText,
    thread: ThreadId,
    at: At = None,
    keys: Keys = None,
    changes: Changes = False,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> None:
    """Print the state at a checkpoint; by default the top graph's latest."""
    with stored(target, graph) as backend:
        found = asyncio.run(read_thread(backend, thread))
        now = Moment.at(found.newest_branch)
        step = find_step(found, at) if at else now.root
        upcoming = list(map(path_text, step.next if at and step else now.next))
        sends = pending_sends(backend.history, found, step) if step else []
        view, since = StateView(keys or (), changes), step.unfolded.index if step else 0
        view.require_keys(found)
        calls = (
            next_calls(found, Moment.of(step), [step]) if at and step else next_calls(found, now)
        )
        if as_json:
            data = {**view.data(found, step, since), "next": upcoming}
            if calls:
                data["next_calls"] = calls
            if step and step.saved.lossy:
                data["caveats"] = step.saved.lossy
            listed = [{"node": send.node, "payload": send.payload.plain()} for send in sends]
            print(to_json({**data, "sends": listed} if listed else data))
        else:
            print(*view.lines(found, step, since), next_line(found, upcoming, calls), sep="\n")
            for number, send in enumerate(sends):
                payload = found.secrets().hide_found(send.payload.preview())
                print(f"Send {number} to {send.node}: {brief(payload)}")


def threads(
    target: TargetText,
    search: Annotated[str, Option(metavar="TEXT", help="In names, ids and values.")] = "",
    limit: Annotated[int, Option(min=1, help="How many to list.")] = 50,
    page: Annotated[int, Option(min=1, help="Which page of that many.")] = 1,
    thread: Annotated[str | None, Option(metavar="ID", help="The thread to act on.")] = None,
    name: Annotated[str | None, Option(help="Give the thread this name.")] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write it for LangGraph's own SQLite saver.")
    ] = None,
    overwrite: Overwrite = False,
    delete: Annotated[bool, Option("--delete", help="Delete it and free its space.")] = False,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> None:
    """List threads, or name, export or delete one."""
    if (name is not None or export is not None or delete) != (thread is not None):
        raise StudioError(
            ErrorCode.REQUEST, "--thread goes with --name, --export or --delete, and they with it."
        )
    with stored(target, graph) as backend:
        if thread is not None:
            backend.require(Ability.MANAGE_THREADS)
            found = asyncio.run(read_thread(backend, thread))
            written = []
            if export:
                with Output(export, _project(backend.target), overwrite).writing() as file:
                    written = export_thread(backend.history, found, file)
            if name is not None:
                backend.history.rename(thread, name)
            if delete:
                backend.history.delete(thread)
            said = f"Wrote {', '.join(written)} to {export}." if export else "Done."
            print(json.dumps({"thread": thread, "exported": written}) if as_json else said)
            return
        listed = asyncio.run(backend.threads(search, limit, limit * (page - 1)))
        secrets = backend.history.secrets()
    listed = [replace(info, name=public_name(info.name, secrets)) for info in listed]
    if as_json:
        print(json.dumps([vars(info) for info in listed], ensure_ascii=False))
        return
    for info in listed:
        columns = info.id, when(info.updated), f"{info.status:7}", info.name, info.graph
        print("  ".join(columns).rstrip())
    if not listed:
        print("No threads.")


def _project(target: Target) -> Document | Target:
    try:
        return open_target(target)
    except StudioError:  # Threads can be exported while the code is broken.
        return target

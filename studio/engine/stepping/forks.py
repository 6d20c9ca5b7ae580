"""Prepares the branch on which a run goes on: checks it, repairs it, edits it and starts it."""

from __future__ import annotations

import asyncio
import contextvars
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple

from ...core.errors import ErrorCode, StudioError
from ...core.paths import path_of, path_text
from ...core.text import Text, sentences
from ...protocol.calls import InputGiven
from ...protocol.events import RunStarted, StepSaved, TasksDropped
from ...protocol.requests import SENDS, Fork, Head, Start, StateEdit
from ..compat import Graph, channels
from ..describe import subgraph
from ..recording.masking import masked
from ..storage.saver import Saver
from . import edits, losses
from .repairs import CheckpointRepair
from .routing import schedule
from .routing.asking import RouterCaller


def graph_at(graph: Graph, head: Head) -> Graph | None:
    found: Graph | None = graph if head.described else None
    for name in path_of(head.namespace):
        found = found and subgraph(found, name)
    return found


async def begin(start: Start, graph: Graph, saver: Saver, routers: RouterCaller) -> LateEdit | None:
    """Announce the run. If it is refused, nothing has been written."""
    heads, fork = start.position.heads, start.fork
    if fork:
        schedule.drop(start, set(fork.dropped), saver)
    saved = {h.namespace: found for h in heads if (found := saver.read(h.namespace))}
    fits = _fits(start, graph, saved)
    if fork is None and any(fit.changed for fit in fits.values()):
        # The repairs are certain, but they are a change: the editor asks again for a branch.
        raise StudioError(ErrorCode.MISMATCH, "The graph has changed since this run.")
    options = start.options
    branch = fork.branch if fork else saver.lineage[0]
    started = RunStarted(
        branch, start.kind, time.time(), start.version, options.given, pins=masked(options.pins)
    )
    started.experiment = start.rerun.experiment if start.rerun else ""
    late, rerouted = None, schedule.Rerouted()
    if fork:
        changes = {
            h.namespace: _change(
                fork, h, saved[h.namespace], fits.get(h.namespace), graph_at(graph, h), saver
            )
            for h in heads
        }
        chosen = next(head for head in heads if head.namespace == fork.namespace)
        inner, edited = graph_at(graph, chosen), (saved[fork.namespace], changes[fork.namespace])
        if inner is None and schedule.needs_routers(fork, chosen, *edited):
            late = LateEdit(start, chosen, routers)
            saved[fork.namespace] = late.saved
        else:
            renamed = fit.nodes if (fit := fits.get(fork.namespace)) else {}
            rerouted = await schedule.reroute(inner, fork, chosen, *edited, renamed, routers)
        schedule.drop(start, set(rerouted.dropped), saver)
        start.pace = "pause" if rerouted.pauses else start.pace
        started.origin, started.cut = fork.origin, fork.cut
        started.dropped = [*fork.dropped, *rerouted.dropped]
    with saver.journal.transaction():
        saver.journal.add(started)
        if fork:
            saver.lineage = [fork.branch, *saver.lineage]
            for head in heads:
                found, fit = saved[head.namespace], fits.get(head.namespace)
                saver.write(found, set(fork.kept) - (fit.rerun if fit else set()))
                if head is not chosen and fit and fit.changed:
                    saver.journal.add(_fork_step(head, found, changes[head.namespace], saver))
            if late is None:  # The step that the user chose comes last, as the branch's newest.
                _announce_edit(chosen, *edited, rerouted, saver)
        _keep_given(start, saver)
        losses.check(start, saved, saver)
    return late


class LateEdit:
    """An edit in a subgraph that a node builds or picks as it runs, such as a sub-agent.

    Its routers can be reached only when the node calls it again. The branch has no edit until then.
    """

    def __init__(self, start: Start, head: Head, routers: RouterCaller) -> None:
        saved = routers.saver.read(head.namespace)
        assert saved
        self.head, self.saved = head, saved
        self._start, self._routers = start, routers
        self._outside = contextvars.copy_context()
        """The routers must not run as a part of that node."""

    def make(self, graph: Graph) -> schedule.Rerouted:
        """Call it before the subgraph reads its checkpoint. If it raises, nothing is written."""
        fork, head, saved, saver = self._start.fork, self.head, self.saved, self._routers.saver
        assert fork
        changes = _change(fork, head, saved, None, graph, saver)
        deciding = schedule.reroute(graph, fork, head, saved, changes, {}, self._routers)
        with ThreadPoolExecutor(1) as thread:  # This thread may be running an event loop.
            rerouted = thread.submit(lambda: self._outside.run(asyncio.run, deciding)).result()
        schedule.drop(self._start, set(rerouted.dropped), saver)
        with saver.journal.transaction():
            saver.journal.add(TasksDropped(rerouted.dropped))
            saver.write(saved, fork.kept)
            _announce_edit(head, saved, changes, rerouted, saver)
        return rerouted

    def missed(self) -> Text:
        return Text(
            "“{node}” did not come to that subgraph again, so the edit was not made.",
            node=path_text(path_of(self.head.namespace)),
        )


def _announce_edit(
    head: Head,
    saved: CheckpointTuple,
    changes: dict[str, bytes | None],
    rerouted: schedule.Rerouted,
    saver: Saver,
) -> None:
    for old, new in rerouted.moved.items():
        saver.copy_writes(saved, old, new.id, new.path)
    step = _fork_step(head, saved, changes, saver)
    step.routes, step.replaced = rerouted.routes, rerouted.replaced
    for event in (*rerouted.events, step, *rerouted.notices):
        saver.journal.add(event)


def _keep_given(start: Start, saver: Saver) -> None:
    """LangGraph would save an answer only when its task ends, which a kill or a pause prevents."""
    given = {"": start.input} if start.kind == "input" else start.answers
    for question, value in given.items():
        saver.journal.add(InputGiven(saver.serde.pack(masked(value)), question))
    for question, asker in start.askers.items():
        saver.answer(asker, start.answers[question])


def _fits(
    start: Start, graph: Graph, saved: dict[str, CheckpointTuple]
) -> dict[str, CheckpointRepair]:
    fits = {}
    for head in start.position.heads:
        inner = graph_at(graph, head)
        if inner and (head.live or not head.namespace):
            repairs = start.fork.repairs if start.fork else {}
            found = saved[head.namespace]
            if start.fork:
                kept = [w for w in found.pending_writes or () if w[0] in start.fork.kept]
                found = found._replace(pending_writes=kept)
            fit = fits[head.namespace] = CheckpointRepair(
                inner, path_of(head.namespace), found, repairs
            )
            fit.check(head, pending=start.kind != "input")
    if mismatches := [mismatch for fit in fits.values() for mismatch in fit.mismatches]:
        changed = Text("The graph has changed since this run.")
        message = sentences(changed, *(mismatch.message for mismatch in mismatches))
        raise StudioError(ErrorCode.MISMATCH, message, mismatches=mismatches)
    return fits


def _change(
    fork: Fork,
    head: Head,
    saved: CheckpointTuple,
    fit: CheckpointRepair | None,
    graph: Graph | None,
    saver: Saver,
) -> dict[str, bytes | None]:
    """Give a checkpoint its repairs and edits. Returns the new values of the state's keys."""
    checkpoint, chosen = saved.checkpoint, head.namespace == fork.namespace
    changes: dict[str, bytes | None] = {}
    touched = set(fit.moved.values()) - {""} if fit else set()
    if fit and fit.changed:
        checkpoint["updated_channels"] = None  # LangGraph then looks at every node
        for old, new in fit.moved.items():
            if old in head.state:
                changes |= {old: None, new: head.state[old]} if new else {old: None}
        renamed = (fit.nodes.get(name, name) for name in head.next)
        head.next = [*filter(None, renamed), *fit.ready]
    if chosen:
        for edit in (edit for edit in fork.edits if edit.path[0] != SENDS):
            touched.add(_edit(edit, graph, saved, {**head.state, **changes}, changes, saver))
    versions = checkpoint["channel_versions"]
    for channel in touched:
        versions[channel] = saver.get_next_version(max(versions.values()), None)  # type: ignore[arg-type]
    for channel in touched - checkpoint["channel_values"].keys():
        del versions[channel]  # LangGraph would rebuild a deleted value from earlier writes.
    return changes


def _edit(
    edit: StateEdit,
    graph: Graph | None,
    saved: CheckpointTuple,
    packed: dict[str, bytes | None],
    changes: dict[str, bytes | None],
    saver: Saver,
) -> str:
    values, key = saved.checkpoint["channel_values"], str(edit.path[0])
    state: dict[str, Any] = dict.fromkeys(packed)
    if (data := packed.get(key)) is not None:
        state[key] = saver.serde.unpack(data)
    if edits.INPUT in values:
        state[edits.INPUT] = values[edits.INPUT]
    value = edits.edited(graph, state, edit)
    if value is edits.GONE:
        values.pop(key, None)
    else:
        values[key] = channels.checkpoint_of(graph and graph.channels.get(key), key, value)
    if key != edits.INPUT:
        changes[key] = None if value is edits.GONE else saver.serde.pack(value)
        if isinstance(given := values.get(edits.INPUT), dict):
            given.pop(key, None)  # The pending input would overwrite the edit.
    return key


def _fork_step(
    head: Head, saved: CheckpointTuple, changes: dict[str, bytes | None], saver: Saver
) -> StepSaved:
    values = saved.checkpoint["channel_values"]
    waits_for_input = saved.metadata.get("source") == "input"
    step = StepSaved(
        id=str(uuid.uuid4()),
        checkpoint=head.checkpoint,
        parent=head.step,
        namespace=head.namespace,
        owner=head.owner,
        number=saved.metadata["step"],
        source="fork",
        time=time.time(),
        ran=[],
        next=head.next,
        changes={key: data for key, data in changes.items() if data != head.state.get(key)},
        writers={},
        lossy={key: why for key, why in head.lossy.items() if key not in changes},
        input=saver.serde.pack(values.get(edits.INPUT)) if waits_for_input else None,
    )
    head.step, head.lossy = step.id, step.lossy
    head.state = {key: data for key, data in {**head.state, **changes}.items() if data is not None}
    return step

"""Runs one node alone on a step's state, as a run whose database is thrown away."""

from __future__ import annotations

import contextlib
import dataclasses
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langgraph.checkpoint.base import CheckpointTuple, empty_checkpoint
from langgraph.errors import ParentCommand

from ..core.errors import ErrorCode, StudioError
from ..core.paths import path_of, path_text
from ..protocol import packing, wire
from ..protocol.calls import CallEnded, CallStarted
from ..protocol.events import Event, Printed
from ..protocol.pins import UNCHECKED, Pin
from ..protocol.requests import Head, Position, Start, Trial, TryNode
from . import compat, key_types
from .compat import Graph, agents
from .compat.routers import pending_tasks
from .driver import drive
from .engine import Engine, LoadedGraph
from .recording.recorder import Halted
from .recording.tracer import Tracing
from .stepping.forks import graph_at
from .storage import restoring
from .storage.saver import Saver
from .storage.shielding import Shield


class _Watcher(BaseCallbackHandler):
    """Stops the node after some replies, so that it acts on none of them."""

    run_inline = True

    def __init__(self, replies: int, sequel: list[Any]) -> None:
        self.jump: ParentCommand | None = None
        """The command with which the node left for the graph around it."""
        self._left, self._sequel = replies, sequel

    def on_chat_model_start(self, *args: Any, **details: Any) -> None:
        if tracer := Tracing.here.get():
            tracer.sequel = self._sequel if self._left == 1 else []

    def on_llm_end(self, *args: Any, **details: Any) -> None:
        self._left -= 1
        if not self._left and (tracer := Tracing.here.get()):
            tracer.on_llm_end(*args, **details)  # Its own turn would come after this one.
            raise Halted

    def on_chain_error(self, error: BaseException, **details: Any) -> None:
        if isinstance(error, ParentCommand) and details.get("parent_run_id") is None:
            self.jump = error


async def try_node(engine: Engine, root: Graph, request: TryNode) -> Trial:
    head = next(head for head in request.position.heads if head.namespace == request.namespace)
    graph = graph_at(root, head)
    if graph is None or compat.BRANCH + request.node not in graph.channels:
        raise StudioError(
            ErrorCode.REQUEST,
            "“{name}” is not a node that can be run alone here.",
            name=request.node,
        )
    stored, events = engine.saver(request.position), list[Event]()
    sequel = stored.serde.unpack(request.sequel[0])[request.sequel[1] :] if request.sequel else []
    watcher = _Watcher(request.replies, sequel)
    shield = Shield(store := graph.store or root.store or engine.store)
    alone = graph.copy(
        {
            "store": shield.stand_in(store),
            "cache": None,
            "context_schema": root.context_schema,
            "interrupt_before_nodes": (),
            "interrupt_after_nodes": "*",
            "config": compat.merge_configs(
                None if graph is root else root.config,
                graph.config,
                # The graph's callbacks must not take a trial for its thread's next run.
                {"callbacks": [watcher], "metadata": {"thread_id": "trial"}},
            ),
        }
    )

    def receive(encoded: Sequence[bytes]) -> None:
        for event in map(wire.decode, encoded):
            if isinstance(event, Printed):
                engine.process.send(event)
            events.append(event)

    process = dataclasses.replace(engine.process, listener=receive)
    with Engine(engine.runs_file.parent, process) as scratch:
        scratch.runs_file = Path(":memory:")
        position = dataclasses.replace(request.position, lineage=["trial"], heads=[], events=0)
        saver = scratch.saver(position)
        checkpoint = _before_node(graph, request, head, stored, saver, position)
        options = dataclasses.replace(
            request.options, max_steps=sys.maxsize, record=False, max_tokens=0, max_cost=0
        )
        options.pins = _pins_within(request)
        start = Start("resume", position, "", options, "continue", [])
        start.consent = request.consent
        trial, began = Trial({}, [], 0, None, []), time.perf_counter()
        with contextlib.suppress(Halted), shield.up():
            ended = await drive(scratch, LoadedGraph(alone), start)
            trial.error, trial.unallowed = ended.error, ended.unallowed
        trial.seconds = time.perf_counter() - began
        _report(trial, graph, saver, checkpoint, watcher.jump)
        calls = (event for event in events if isinstance(event, CallStarted | CallEnded))
        trial.calls = [_without_references(call, saver) for call in calls]
    if trial.error:
        trial.error.path = (*path_of(request.namespace), *(trial.error.path or [request.node]))
    return trial


def _pins_within(request: TryNode) -> list[Pin]:
    """The node's graph runs as the top one, so a name loses the part that leads there."""
    outer = {"", *path_of(request.namespace)}
    pins = [
        Pin(path_text(pin.path[cut:]) + UNCHECKED, pin.kind, pin.value)
        for pin in request.options.pins
        for cut in range(len(pin.path))
        if pin.replaces and not set(pin.path[:cut]) - outer
    ]
    # The playground is after the model's own reply.
    return [pin for pin in pins if not (request.replies and pin.names((request.node,)))]


def _before_node(
    graph: Graph, request: TryNode, head: Head, stored: Saver, saver: Saver, position: Position
) -> str:
    """Save a checkpoint with the step's state from which only the node runs, and stand there."""
    step = stored.read(request.namespace)
    assert step
    sends = step.checkpoint["channel_values"].get(compat.TASKS, [])
    known, keys = step.checkpoint["channel_values"], key_types.state_keys(graph)
    values = {key: value for key, value in known.items() if key in keys}
    # Older steps hold a `DeltaChannel` only as changes.
    values |= {k: stored.serde.unpack(data) for k, data in head.state.items() if k not in known}
    sent = [send for send in sends if send.node == request.node]
    if sent and request.task:
        own = (each for each in pending_tasks(graph, step) if each.id == request.task)
        sent = [each.send for each in own if each.send]
    if sent:
        values[compat.TASKS] = sent[:1]
    else:
        values[compat.BRANCH + request.node] = compat.trigger(graph, request.node)
    if request.tool_call:
        calls = agents.tool_calls(graph.nodes[request.node], sent[0].arg if sent else values)
        calls[:] = [call for call in calls if call["id"] == request.tool_call]
    versions: Any = dict.fromkeys(values, saver.get_next_version(None, None))
    checkpoint: Any = {**empty_checkpoint(), "channel_values": values, "channel_versions": versions}
    checkpoint[restoring.NOTES] = restoring.notes_of(step.checkpoint)
    address = {"thread_id": "", "checkpoint_ns": "", "checkpoint_id": checkpoint["id"]}
    metadata: Any = {"step": step.metadata["step"], "source": "loop"}
    with saver.journal.transaction():
        saver.write(CheckpointTuple({"configurable": address}, checkpoint, metadata), ())
    position.heads = [
        Head("", checkpoint["id"], "", "", {}, [request.node], {}, True, head.counts_from)
    ]
    return str(checkpoint["id"])


def _report(
    trial: Trial, graph: Graph, saver: Saver, checkpoint: str, jump: ParentCommand | None
) -> None:
    def plain(value: Any) -> Any:
        return packing.assemble(saver.serde.pack(value), saver.journal.fetch, packing.plain_object)

    if jump:
        trial.writes, trial.error = plain(jump.args[0].update) or {}, None
    saved = saver.read("", checkpoint)
    for _, channel, value in (saved and saved.pending_writes) or ():
        if channel in key_types.state_keys(graph):
            trial.writes[channel] = plain(value)
        elif channel == compat.INTERRUPT:
            trial.questions += [plain(item.value) for item in value]
        elif target := compat.target_of(channel, value):
            trial.routes.append(("", target))


def _without_references(call: CallStarted | CallEnded, saver: Saver) -> Event:
    packed = {name: value for name, value in vars(call).items() if isinstance(value, bytes)}
    whole: Any = {
        name: packing.as_stock(data, saver.journal.fetch) for name, data in packed.items()
    }
    return dataclasses.replace(call, **whole)

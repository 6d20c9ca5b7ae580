"""Runs one node alone on a step's state, and saves nothing."""

from __future__ import annotations

import time
from typing import Any

from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import ParentCommand

from ..core.errors import ErrorCode, StudioError
from ..core.paths import path_of
from ..protocol import packing
from ..protocol.requests import Trial, TryNode
from . import compat, key_types
from .clock import Clock
from .compat import Graph
from .driver import config_for, context_for
from .engine import Engine
from .failures import failure
from .recording.recorder import Emit, Halted
from .recording.tracer import Tracer
from .stepping.forks import graph_at
from .storage.stores import ScratchStore
from .tracing import traced


class _StoppingTracer(Tracer):
    """Stops the node after some replies, so that it acts on none of them."""

    def __init__(self, emit: Emit, clock: Clock, replies: int, sequel: list[Any]) -> None:
        super().__init__(emit, clock)
        self._left, self._sequel = replies, sequel

    def on_chat_model_start(self, *args: Any, **details: Any) -> None:
        self.sequel = self._sequel if self._left == 1 else []
        super().on_chat_model_start(*args, **details)

    def on_llm_end(self, *args: Any, **details: Any) -> None:
        super().on_llm_end(*args, **details)
        self._left -= 1
        if not self._left:
            raise Halted


async def try_node(engine: Engine, root: Graph, request: TryNode) -> Trial:
    name = request.node
    head = next(head for head in request.position.heads if head.namespace == request.namespace)
    graph = graph_at(root, head)
    if graph is None or compat.BRANCH + name not in graph.channels:
        raise StudioError(
            ErrorCode.REQUEST, "“{name}” is not a node that can be run alone here.", name=name
        )
    saver = engine.saver(request.position)
    stored = saver.read(request.namespace)
    sends = stored.checkpoint["channel_values"].get(compat.TASKS, []) if stored else []
    values = {key: saver.serde.unpack(data) for key, data in head.state.items()}
    if sent := [send for send in sends if send.node == name]:
        values[compat.TASKS] = sent[:1]
    else:
        values[compat.BRANCH + name] = compat.trigger(graph, name)

    scratch = InMemorySaver()
    scratch.serde = saver.serde  # Its large values are never committed.
    config = config_for(request.position.thread, request.options)
    versions: Any = dict.fromkeys(values, scratch.get_next_version(None, None))
    checkpoint = {**empty_checkpoint(), "channel_values": values, "channel_versions": versions}
    address = {"configurable": {**config["configurable"], "checkpoint_ns": ""}}
    scratch.put(address, checkpoint, {"step": 0, "source": "loop"}, versions)  # type: ignore[arg-type]
    store = ScratchStore(graph.store or root.store or engine.store)
    alone = graph.copy({"checkpointer": scratch, "store": store, "cache": None})

    def plain(value: Any) -> Any:
        return packing.assemble(saver.serde.pack(value), saver.journal.fetch, packing.plain_object)

    def stock(value: Any) -> bytes:
        return packing.as_stock(saver.serde.pack(value), saver.journal.fetch)

    trial, began = Trial({}, [], 0, None, []), time.perf_counter()
    context = context_for(root, request.options)
    sequel = saver.serde.unpack(request.sequel[0])[request.sequel[1] :] if request.sequel else []
    tracer = _StoppingTracer(
        lambda make: trial.calls.append(make(stock)), engine.process.clock, request.replies, sequel
    )
    config["callbacks"] = [tracer]
    try:
        with traced(tracer):
            await alone.ainvoke(
                None, config, context=context, interrupt_after="*", durability="sync"
            )
    except Halted:
        pass
    except ParentCommand as jump:
        trial.writes = plain(jump.args[0].update) or {}
    except Exception as error:
        trial.error = failure(error, (*path_of(request.namespace), name))
    trial.seconds = time.perf_counter() - began
    start = scratch.get_tuple(
        {"configurable": {**address["configurable"], "checkpoint_id": checkpoint["id"]}}
    )
    for _, channel, value in (start and start.pending_writes) or ():
        if channel in key_types.state_keys(graph):
            trial.writes[channel] = plain(value)
        elif channel == compat.INTERRUPT:
            trial.questions += [plain(item.value) for item in value]
        elif target := compat.target_of(channel, value):
            trial.routes.append(("", target))
    return trial

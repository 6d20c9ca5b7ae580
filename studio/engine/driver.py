"""Carries out a `Start`: from the stored position to the run's end."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import sqlite3
import sys
import time
from collections.abc import Callable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphRecursionError
from langgraph.store.base import BaseStore

from ..core.errors import ErrorCode, StudioError
from ..core.hints import did_you_mean
from ..core.text import Text, sentences
from ..protocol import database
from ..protocol.events import Failure, RunEnded
from ..protocol.requests import Options, Start
from . import compat, key_types, secrets, seeds, typed_values
from .compat import Graph, serving
from .engine import Engine, LoadedGraph
from .failures import failure
from .recording.masking import restore_given, restored
from .reruns import isolation
from .reruns.consent import ConsentGuard
from .stepping import forks, unrecorded
from .stepping.budget import BudgetGuard
from .stepping.pins import names as pin_names
from .stepping.replay import ReplayRun
from .stepping.routing.asking import RouterCaller
from .stepping.run import Run, current_run
from .storage import own_store
from .storage.saver import Saver
from .tracing import recorded, store_for, traced, tracer_for

_OURS = {"thread_id", "checkpoint_id", "checkpoint_ns", "checkpoint_map"}


async def drive(
    engine: Engine,
    loaded: LoadedGraph,
    start: Start,
    started: Callable[[Run], None] = lambda run: None,
) -> RunEnded:
    """`started` is given the run before its first task, so that it can be told to go on or stop."""
    saver = engine.saver(start.position, start.unattended, start.rerun is not None)
    async with isolation.isolated(loaded, engine, start, saver) as apart:
        return await _drive(engine, apart, start, saver, started)


async def _drive(
    engine: Engine, loaded: LoadedGraph, start: Start, saver: Saver, started: Callable[[Run], None]
) -> RunEnded:
    graph = loaded.graph
    if start.replay or start.unattended:
        restore_given(start)
    start.options.pins = restored(start.options.pins)
    pin_names.check(start.options.pins, graph, loaded.names)
    given = typed_values.check_input(graph, start.input) if start.kind == "input" else None
    config, context, real_store = _surroundings(engine, loaded, start)
    store = real_store and recorded(real_store, start)
    # In a program, the calls of threads that have no context are not this run's.
    tracing = functools.partial(traced, attended=False) if loaded.given else traced
    routers = RouterCaller(
        graph, config, context, store, saver, engine.process, tracing, bool(start.replay)
    )
    await own_store.restore(graph.store, start, saver)
    noting = own_store.noting(graph.store or engine.store, start, saver)
    stand_in = None if loaded.given else real_store
    with unrecorded.refusing_reads(stand_in, start):
        late_edit = await forks.begin(start, graph, saver, routers)
    run = (ReplayRun if start.replay else Run)(start, saver, engine.process, loaded.names)
    run.late_edit = late_edit
    run.own_saver = graph.checkpointer if not isinstance(graph.checkpointer, bool) else None
    tracer = tracer_for(start, run, engine.process, loaded.imported)
    tracer.pins, tracer.names = start.options.pins, loaded.names
    guard = start.consent and ConsentGuard(start.consent, run, tracer)
    watching: RunnableConfig = {
        "configurable": {compat.OBSERVER: run, **(compat.NO_CACHE if start.rerun else {})},
        "callbacks": [tracer] if tracer.unpriced is None else [tracer, BudgetGuard(run)],
    }
    # Before 1.3, our config would replace the graph's own.
    config = compat.merge_configs(graph.config, config, watching)
    # Recompiling the builder would lose the graph's name, static interrupts and config.
    graph = graph.copy({"checkpointer": saver, "store": store, "config": None})
    if any(pin.replaces for pin in start.options.pins):
        graph.cache = None  # It would answer in a pin's place, and keep what a pin gave.
    if not loaded.given:  # A program goes on drawing from the same generator.
        seeds.restore(start.position.random or loaded.random)
    started(run)
    token = current_run.set(run)
    lines = contextlib.nullcontext() if start.unattended else run.lines.attached()
    reads = unrecorded.refusing_reads(stand_in, start)
    error = None
    try:
        with traced(tracer, not (start.unattended or loaded.given)), noting, reads, lines:
            # With the default durability, a step may be saved wrongly or not at all.
            async for _ in graph.astream(
                given, config, context=context, stream_mode=[], durability="sync"
            ):
                pass
        if run.done and run.owes_pause:
            goes_on = await asyncio.wrap_future(run.gate.hold_end())
            if start.options.exits and not goes_on:
                run.done, run.gate.drained = False, True
    except compat.DRAINED:
        pass
    except Exception as raised:
        error = raised
    finally:
        current_run.reset(token)
        drained = run.gate.drained
        run.gate.drain()
        await run.writer.settle()
        with contextlib.suppress(sqlite3.Error):  # The journal keeps the error, as `broken`.
            run.writer.flush()
        ended = _outcome(run, error, drained)
        ended.unallowed = guard.unallowed if guard else ""
        if start.unattended:
            saver.journal.add(ended)
        saver.journal.close()
    if broken := saver.journal.broken:
        failed = Failure(str(database.explain(engine.runs_file, broken)))
        return RunEnded("error", error=failed, time=time.time())
    return ended


def _surroundings(
    engine: Engine, loaded: LoadedGraph, start: Start
) -> tuple[RunnableConfig, Any, BaseStore | None]:
    """The run's config, context and store."""
    graph, thread = loaded.graph, start.position.thread
    if given := loaded.given:
        values = {"thread_id": thread, **given.config["configurable"]}
        return {**given.config, "configurable": values}, given.context, given.store
    config, context = config_for(thread, start.options), context_for(graph, start.options)
    unrecorded.require_options(start, graph.context_schema, context)
    return config, context, store_for(start, graph.store, engine.store)


def _outcome(run: Run, error: Exception | None, drained: bool) -> RunEnded:
    now = time.time()
    if run.aborted:
        return RunEnded("error", error=run.aborted, time=now)
    if isinstance(error, GraphRecursionError):
        return RunEnded("error", "limit", run.blame(error), now)
    if error:
        rejected = compat.is_rejected_answer(error)
        return RunEnded("waiting" if rejected else "error", error=run.blame(error), time=now)
    if run.late_edit:
        return RunEnded("error", error=Failure(run.late_edit.missed()), time=now)
    if run.done:
        return RunEnded("done", time=now)
    if drained:
        return RunEnded("paused", run.gate.reason or "stopped", time=now)
    if run.writer.questions:
        return RunEnded("waiting", time=now)
    return RunEnded("paused", "static", time=now)


def config_for(thread: str, options: Options) -> RunnableConfig:
    values = options.config or {}
    secrets.remember(values)
    secrets.remember(options.context)
    if taken := [name for name in values if name in _OURS or name.startswith("__")]:
        raise StudioError(
            ErrorCode.REQUEST,
            "The config value “{taken}” is set by the debugger. Leave it out.",
            taken=taken[0],
        )
    return {"configurable": {**values, "thread_id": thread}}


def context_for(graph: Graph, options: Options) -> Any:
    schema, given = graph.context_schema, options.context
    shared = (options.config or {}) if serving.shares_values(graph) else {}
    if schema is None:
        return (given or {}) | shared or None
    types = key_types.hints(schema)
    given = (given or {}) | {name: value for name, value in shared.items() if name in types}
    if unknown := [name for name in given or () if name not in types]:
        raise StudioError(
            ErrorCode.REQUEST,
            sentences(
                Text("The context has no “{name}”.", name=unknown[0]),
                did_you_mean(unknown[0], types),
            ),
        )
    required = key_types.form_schema(schema, types)["required"]
    if missing := [name for name in required if name not in (given or ())]:
        raise StudioError(
            ErrorCode.REQUEST,
            "The graph needs a context value for: {missing}.",
            missing=", ".join(missing),
        )
    return {name: _context_value(schema, name, types[name], v) for name, v in given.items()}


def _context_value(schema: Any, name: str, kind: Any, given: Any) -> Any:
    """JSON cannot hold a connection or a client, so `{"$python": …}` makes one."""
    if not (isinstance(given, dict) and given.keys() == {"$python"}):
        return given if given is None else typed_values.as_type(name, kind, given)
    try:
        return eval(given["$python"], dict(vars(sys.modules[schema.__module__])))
    except Exception as error:
        raise StudioError(
            ErrorCode.REQUEST,
            "The context value “{name}” could not be made. {error}",
            name=name,
            error=failure(error).message,
        ) from None

"""Carries out a `Start`: from the stored position to the run's end."""

from __future__ import annotations

import contextlib
import sqlite3
import time
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphDrained, GraphRecursionError

from ..core.errors import ErrorCode, StudioError
from ..protocol import database
from ..protocol.events import Failure, RunEnded
from ..protocol.requests import Options, Start
from ..runner.entries import Graph
from . import compat, key_types, secrets
from .stepping import forks
from .stepping.budget import BudgetGuard
from .stepping.mistakes import hint
from .stepping.replay import ReplayRun
from .stepping.run import Run
from .tracing import store_for, traced, tracer_for

if TYPE_CHECKING:
    from ..runner.host import Host

_OURS = {"thread_id", "checkpoint_id", "checkpoint_ns", "checkpoint_map"}


async def drive(start: Start, host: Host) -> RunEnded:
    graph = host.require_graph()
    given = key_types.check_input(graph, start.input) if start.kind == "input" else None
    context = context_for(graph, start.options)
    config = config_for(start.position.thread, start.options)
    saver = host.saver(start.position, quiet=start.unattended)
    forks.begin(start, graph, saver)
    run = (ReplayRun if start.replay else Run)(start, saver, host.console, vars(host.module))
    tracer = tracer_for(start, run, host.send, host.imported)
    config["configurable"][compat.OBSERVER] = run
    config["callbacks"] = [tracer] if tracer.unpriced is None else [tracer, BudgetGuard(run)]
    # Recompiling the builder would lose the graph's name, static interrupts and config.
    store = store_for(start, graph.store, host.store)
    config = compat.merge_configs(graph.config, config)  # LangGraph 1.2 would replace, not merge
    graph = graph.copy({"checkpointer": saver, "store": store, "config": None})
    error = None
    try:
        with host.running(run, not start.unattended), traced(tracer, not start.unattended):
            # With the default durability, a step may be saved wrongly or not at all.
            async for _ in graph.astream(
                given, config, context=context, stream_mode=[], durability="sync"
            ):
                pass
    except GraphDrained:
        pass
    except Exception as raised:
        error = raised
    finally:
        drained = run.gate.drained
        run.gate.drain()
        await run.recorder.settle()
        with contextlib.suppress(sqlite3.Error):  # it is in `journal.broken`
            run.recorder.flush()
        ended = _outcome(run, error, drained)
        if start.unattended:
            saver.journal.add(ended)
        saver.journal.close()
    if broken := saver.journal.broken:
        failed = Failure(str(database.explain(host.data_folder / database.RUNS_FILE, broken)))
        return RunEnded("error", error=failed, time=time.time())
    return ended


def _outcome(run: Run, error: Exception | None, drained: bool) -> RunEnded:
    now = time.time()
    if run.mismatch:
        return RunEnded("error", error=run.mismatch, time=now)
    if isinstance(error, GraphRecursionError):
        return RunEnded("error", "limit", run.blame(error), now)
    if error:
        rejected = compat.is_rejected_answer(error)
        return RunEnded("waiting" if rejected else "error", error=run.blame(error), time=now)
    if run.done:
        return RunEnded("done", time=now)
    if drained:
        return RunEnded("paused", run.gate.reason or "stopped", time=now)
    if run.recorder.questions:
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
    if schema is None:
        return given or None
    types = key_types.hints(schema)
    if unknown := [name for name in given or () if name not in types]:
        raise StudioError(
            ErrorCode.REQUEST,
            "The context has no “{unknown}”.{hint}",
            unknown=unknown[0],
            hint=hint(unknown[0], types),
        )
    required = key_types.form_schema(schema, types)["required"]
    if missing := [name for name in required if name not in (given or ())]:
        raise StudioError(
            ErrorCode.REQUEST,
            "The graph needs a context value for: {missing}.",
            missing=", ".join(missing),
        )
    return {
        name: v if v is None else key_types.as_type(name, types[name], v)
        for name, v in (given or {}).items()
    }

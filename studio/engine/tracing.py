"""Puts a run under its tracer and its tape."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Iterator

from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from ..protocol.calls import RecordingBegan
from ..protocol.events import Event, Tokens
from ..protocol.requests import Start
from .recording import call_taps, taps
from .recording.import_recorder import ImportRecorder
from .recording.network_block import blocked
from .recording.recorder import Recorder
from .recording.tracer import Pack, StreamingTracer, Tracer, Tracing
from .stepping.replay import ReplayRun
from .stepping.run import Run
from .storage.saver import Saver
from .storage.stores import ScratchStore


def tracer_for(
    start: Start, run: Run, send: Callable[[Tokens], None], imported: ImportRecorder
) -> Tracer:
    options, saver, journal = start.options, run.saver, run.journal
    emit = functools.partial(_emit, saver)
    taped = options.record or start.replay is not None
    if not start.unattended:
        tracer: Tracer = StreamingTracer(emit, send)
    else:  # a recorded request says whether it streams, so a taped run always does
        tracer = StreamingTracer(emit, lambda tokens: None) if taped else Tracer(emit)
    if options.has_budget and not (start.unattended or start.replay):
        tracer.unpriced = {}
    if taped:
        halt = run.halt if isinstance(run, ReplayRun) else run.gate.drain
        tracer.tape = Recorder(emit, saver.serde, start.replay, halt)
        keys = sorted(name for name in os.environ if name.endswith(("_KEY", "_TOKEN")))
        journal.add(RecordingBegan(keys, start.replay.source if start.replay else ""))
        imported.copy_to(tracer.tape)
    return tracer


def store_for(start: Start, own: BaseStore | None, ours: BaseStore) -> BaseStore:
    """Cases start with an empty memory of ours, and a replay changes none that lasts."""
    if own:
        return ScratchStore(own) if start.replay and not isinstance(own, InMemoryStore) else own
    store = InMemoryStore() if start.unattended else ScratchStore(ours) if start.replay else ours
    return call_taps.RecordedStore(store) if start.options.record or start.replay else store


@contextlib.contextmanager
def traced(tracer: Tracer, attended: bool = True) -> Iterator[None]:
    taps.install()
    token = Tracing.here.set(tracer)
    Tracing.attended = tracer if attended else Tracing.attended
    try:
        with blocked() if tracer.tape and tracer.tape.replaying else contextlib.nullcontext():
            yield
    finally:
        Tracing.attended = None if attended else Tracing.attended
        Tracing.here.reset(token)


def _emit(saver: Saver, make: Callable[[Pack], Event]) -> None:
    journal = saver.journal
    with journal.lock:
        if journal.is_open:
            event = make(saver.serde.pack)
            # The editor may look at a value as soon as it hears of it.
            with journal.transaction() if journal.is_ahead else contextlib.nullcontext():
                journal.add(event)

"""Puts a run under its tracer and its recorder."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator

from langgraph.store.base import BaseStore

from ..protocol.calls import RecordingBegan
from ..protocol.events import Event
from ..protocol.requests import Start
from .compat.threads import carrying, setting
from .host_process import HostProcess
from .recording import call_taps, connection_tap
from .recording.import_recorder import ImportRecorder
from .recording.masking import restored
from .recording.network_block import blocked
from .recording.recorder import Pack, Recorder
from .recording.tracer import StreamingTracer, Tracer, Tracing
from .secrets import key_variables
from .stepping.replay import ReplayRun
from .stepping.run import Run
from .storage.saver import Saver
from .storage.shielding import shield
from .storage.stores import FileStore


def tracer_for(
    start: Start, run: Run, process: HostProcess, imported: ImportRecorder | None
) -> Tracer:
    options, saver, journal = start.options, run.saver, run.journal
    emit = functools.partial(_emit, saver)
    upcoming = start.replay.exchanges[:1] if start.replay else []
    live_tokens = upcoming[0].live_tokens if upcoming else options.live_tokens
    send = (lambda tokens: None) if start.unattended else process.send
    tracer = StreamingTracer(emit, process.clock, send, live_tokens)
    tracer.before_tool = run.calling_tool
    spends = not start.replay or any(pin.kind == "live" for pin in options.pins)
    if options.has_budget and spends and not start.unattended:
        tracer.unpriced = {}
        tracer.spending = lambda: run.spending() if run.over_budget else None
    if options.record or start.replay is not None:
        halt = run.halt if isinstance(run, ReplayRun) else run.gate.drain
        tracer.recorder = Recorder(emit, saver.serde, start.replay, halt)
        tracer.recorder.is_live = tracer.is_live
        if start.replay and list(options.pins) != restored(start.replay.pins):
            tracer.recorder.whole_tools = start.replay.graph_tools
        keys = key_variables()
        journal.add(RecordingBegan(keys, start.replay.source if start.replay else "", live_tokens))
        if imported:
            imported.copy_to(tracer.recorder)
    return tracer


def store_for(start: Start, own: BaseStore | None, ours: FileStore) -> BaseStore:
    """Cases start with an empty memory of ours, and a replay does not change ours."""
    if own:
        return own
    if start.unattended:
        return _blank(ours, start.position.thread, replaying=start.replay is not None)
    return cover.stand_in(ours) if start.replay and (cover := shield.get()) else ours


@functools.lru_cache(maxsize=1024)
def _blank(ours: FileStore, thread: str, replaying: bool) -> BaseStore:
    """Each turn and answer of a case is a run of its own, and all of them share its memory."""
    return ours.blank(replaying)


def recorded(store: BaseStore, start: Start) -> BaseStore:
    return call_taps.RecordedStore(store) if start.options.record or start.replay else store


@contextlib.contextmanager
def traced(tracer: Tracer, attended: bool = True) -> Iterator[None]:
    """The threads of a run that is not `attended` are those that its own code starts."""
    outer = Tracing.attended
    Tracing.attended = tracer if attended else outer
    here = setting({Tracing.here: tracer}) if attended else carrying(Tracing.here, tracer)
    try:
        replaying = tracer.recorder and tracer.recorder.is_replay
        with here, connection_tap.installed, blocked() if replaying else contextlib.nullcontext():
            yield
    finally:
        tracer.is_over = attended
        Tracing.attended = outer if attended else Tracing.attended


def _emit(saver: Saver, make: Callable[[Pack], Event]) -> None:
    journal = saver.journal
    with journal.lock:
        if journal.is_open:
            event = make(saver.serde.pack)
            # The editor may look at a value as soon as it hears of it.
            with journal.transaction() if journal.is_ahead else contextlib.nullcontext():
                journal.add(event)

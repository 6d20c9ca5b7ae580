"""Puts a run under its tracer and its tape."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import importlib.abc
import os
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from langchain_core.callbacks import AsyncCallbackHandler
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from ..protocol.calls import RecordingBegan
from ..protocol.events import Event, Tokens
from ..protocol.requests import Priced, Start
from . import call_taps, http_tap
from .import_tape import ImportTape
from .replay import ReplayRun
from .run import Run
from .saver import Saver
from .seal import sealed
from .store import ScratchStore
from .tape import Tape
from .tracer import Pack, StreamingTracer, Tracer, Tracing

_TAPS: dict[str, Callable[[ModuleType], None]] = {
    "httpx": http_tap.tap_httpx,
    "httpx2": http_tap.tap_httpx,
    "requests.adapters": http_tap.tap_requests,
    "langchain_core.tools.base": call_taps.tap_tools,
    "langchain_core.language_models.chat_models": call_taps.tap_models,
}


def tracer_for(
    start: Start, run: Run, send: Callable[[Tokens], None], imported: ImportTape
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
        tracer.tape = Tape(emit, saver.serde, start.replay, halt)
        keys = sorted(name for name in os.environ if name.endswith(("_KEY", "_TOKEN")))
        journal.add(RecordingBegan(keys, start.replay.source if start.replay else ""))
        imported.copy_to(tracer.tape)
    return tracer


class Brake(AsyncCallbackHandler):
    """Holds a node at its next model call while the budget is spent.

    It is asynchronous so that the event loop stays free. LangChain waits for it in sync calls too.
    """

    ignore_chain = True

    def __init__(self, run: Run) -> None:
        self._run = run

    async def on_llm_start(self, *args: Any, **details: Any) -> None:
        if permit := self._run.spending():
            await asyncio.wrap_future(permit)

    on_chat_model_start = on_llm_start


def priced(run: Run, verdict: Priced) -> None:
    if verdict.over:
        run.journal.add(verdict.over)
        run.over_budget |= not verdict.over.unknown
        run.gate.halt("limit", verdict.over.message)
    if (tracer := Tracing.attended) and (
        waiting := (tracer.unpriced or {}).pop(verdict.call, None)
    ):
        waiting.set()


def store_for(start: Start, store: BaseStore) -> BaseStore:
    """Cases start with an empty memory, and neither they nor replays change the real one."""
    if start.unattended:
        store = InMemoryStore()
    elif start.replay:
        store = ScratchStore(store)
    return call_taps.TapedStore(store) if start.options.record or start.replay else store


@contextlib.contextmanager
def following(tracer: Tracer, attended: bool = True) -> Iterator[None]:
    _install_taps()
    token = Tracing.here.set(tracer)
    Tracing.attended = tracer if attended else Tracing.attended
    try:
        with sealed() if tracer.tape and tracer.tape.replaying else contextlib.nullcontext():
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


@functools.cache
def _install_taps() -> None:
    for name, tap in _TAPS.items():
        if name in sys.modules:
            tap(sys.modules[name])
    sys.meta_path.insert(0, _TapOnImport())


class _TapOnImport(importlib.abc.MetaPathFinder):
    """Importing them all ahead would slow the start of a graph that uses none."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name not in _TAPS:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec: Any = next(filter(None, (f.find_spec(name, path, target) for f in others)), None)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_tap(module: ModuleType) -> None:
                run(module)
                _TAPS[name](module)

            spec.loader.exec_module = run_and_tap
        return spec

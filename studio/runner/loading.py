"""Carries out a `Load`: the user's code runs here for the first time."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import functools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from langgraph.store.base import BaseStore

from ..core.errors import ErrorCode, StudioError
from ..core.text import Text
from ..engine import secrets, seeds, self_test
from ..engine.compat import releases
from ..engine.describe import describe
from ..engine.recording.import_recorder import ImportRecorder
from ..engine.recording.tracer import Tracer, Tracing
from ..engine.storage import classes
from ..engine.tracing import traced
from ..protocol.events import Failure, RandomSaved
from ..protocol.graphs import GraphInfo
from ..protocol.loading import ListedGraph, LoadReport
from ..protocol.requests import Load, Options, Refusal, Reply
from . import entries
from .demos.guard import DemoGuard
from .host import Host
from .langgraph_json import Settings
from .pipe import die
from .serving import Served


class Loading:
    _guard: DemoGuard
    _loop: asyncio.AbstractEventLoop

    def __init__(self, host: Host) -> None:
        self._host = host
        self._factory: tuple[Any, dict[str, Any]] | None = None
        self._settings: Settings | None = None
        self._custom_store: Any = None
        self._store_exits = contextlib.AsyncExitStack()
        self._random: RandomSaved | None = None
        """The state of `random` between the import and the factory's call."""

    async def load(self, load: Load, call_id: int) -> GraphInfo:
        host, self._loop = self._host, asyncio.get_running_loop()
        tracer = Tracer(lambda make: None, host.process.clock)
        if first := self._factory is None:
            host.open_engine()
            if load.source is not None:
                releases.check_drawn()
            if not releases.is_tested():
                await self_test.check()
            host.imported = ImportRecorder(load.recorded)
        tracer.recorder = host.imported
        with traced(tracer):
            Tracing.here.set(None)  # A task that a factory starts belongs to the runs that follow.
            made = await on_main(host, functools.partial(self._import, load, call_id))
            if self._is_served(load, made):
                host.served = host.served or await self._serve(load, made)
                options = Options(load.context, load.config)
                host.graph = await host.served.describe(options, host.engine.store)
                host.random = self._random
            elif made is not host.graph or made is None:
                await host.exits.aclose()
                host.graph = await entries.resolve(made, host.exits)
                host.random = seeds.snapshot()
        host.is_drawn = load.source is not None
        host.engine.store.like_in_memory = not host.is_drawn  # As under `langgraph dev`.
        secrets.remember(os.environ)  # The program may have fetched keys of its own.
        graph = host.require_graph()
        if first:
            self._guard.check(graph)
            host.send(LoadReport(list(self._notes()), self._guard.demo))
        return describe(graph)

    def _notes(self) -> Iterator[str]:
        yield from self._guard.notes
        if self._settings:
            yield from self._settings.notes(self._host.has_own_store)
        if self._host.served and self._host.served.replaced_store:
            yield Text("As on a LangGraph server, the store that the factory chose is not used.")

    def _is_served(self, load: Load, entry: Any) -> bool:
        return load.listing is not None or entries.takes_runtime(entry)

    async def _serve(self, load: Load, entry: Any) -> Served:
        store = await entries.entered(self._custom_store, self._store_exits)
        if not isinstance(store, BaseStore | None):
            raise StudioError(ErrorCode.ENTRY, "In langgraph.json, store.path gives no store.")
        if not entries.is_factory(entry):
            entry = await entries.resolve(entry, self._host.exits)
        return Served(entry, load.listing.graph_id if load.listing else entry.__name__, store)

    def _import(self, load: Load, call_id: int) -> Any:
        host = self._host

        def end_load(reason: Failure) -> NoReturn:
            host.send(Reply(call_id, Refusal(ErrorCode.LOAD, reason)))
            die()

        if self._factory is None:
            self._guard = DemoGuard(load.file, load.entry, end_load)
            host.console.before_input = self._guard.asked
        host.console.on_import, host.sources.importing = end_load, True
        try:
            return self._make(load)
        finally:
            host.console.on_import, host.sources.importing = None, False

    def _make(self, load: Load) -> Any:
        """The entry's value. A factory is called again only if its arguments changed."""
        host = self._host
        if self._factory is None:
            host.sources.unsaved.update(load.unsaved)
            with self._guard.watching():
                if load.file.lower().endswith(".ipynb"):
                    host.module = entries.run_notebook(load, self._loop)
                else:
                    host.module = entries.import_module(load, self._guard)
                classes.loaded_as["__main__"] = host.module.__name__
                if load.listing:
                    self._follow(load.listing)
            entry = entries.find_entry(host.module, load.entry, self._guard.graph)
        else:
            entry = self._factory[0]
        factory = entries.is_factory(entry) and not self._is_served(load, entry)
        config = {"configurable": dict(load.config)}
        arguments = entries.factory_arguments(entry, config, host.engine.store) if factory else {}
        if self._factory and self._factory[1] == arguments:
            return entry if host.served else host.graph
        if self._factory:
            seeds.restore(self._random)  # The runs since then have drawn from it.
        self._factory, self._random = (entry, arguments), seeds.snapshot()
        return entry(**arguments) if factory else entry

    def _follow(self, listing: ListedGraph) -> None:
        self._host.sources.watch(listing.file, data := Path(listing.file).read_bytes())
        self._settings = Settings(listing, data)
        self._settings.configure(self._host.engine.store)
        found = self._settings.custom_store()
        is_made = not callable(found) or hasattr(found, "__enter__") or hasattr(found, "__aenter__")
        self._custom_store = found if is_made else found()


async def on_main(host: Host, function: Callable[[], Any]) -> Any:
    """The context variables that the function sets are set for the caller too."""

    def job() -> Any:
        try:
            return function()
        except (SystemExit, KeyboardInterrupt, StopIteration) as stop:
            error = RuntimeError(f"the program raised {stop!r} while it was being imported")
            raise error.with_traceback(stop.__traceback__) from None

    context = contextvars.copy_context()
    result = await asyncio.get_running_loop().run_in_executor(host.main_thread, context.run, job)
    adopt(context)
    return result


def adopt(context: contextvars.Context) -> None:
    for variable, value in context.items():
        variable.set(value)

"""Carries out a `Load`: the user's code runs here for the first time."""

from __future__ import annotations

import asyncio
import contextvars
import functools
import os
from collections.abc import Callable
from typing import Any

from ..core.errors import ErrorCode
from ..engine import secrets, seeds, self_test
from ..engine.compat import releases
from ..engine.describe import describe
from ..engine.recording.import_recorder import ImportRecorder
from ..engine.recording.tracer import Tracer, Tracing
from ..engine.tracing import traced
from ..protocol.events import Failure, RandomSaved
from ..protocol.graphs import GraphInfo
from ..protocol.requests import Load, Refusal, Reply
from . import entries
from .host import Host
from .pipe import die


class Loading:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._factory: tuple[Any, dict[str, Any]] | None = None
        self._random: RandomSaved | None = None
        """The state of `random` between the import and the factory's call."""

    async def load(self, load: Load, call_id: int) -> GraphInfo:
        host = self._host
        tracer = Tracer(lambda make: None, host.process.clock)
        if self._factory is None:
            host.open_engine()
            if not releases.is_tested():
                await self_test.check()
            host.imported = ImportRecorder(load.recorded)
        tracer.recorder = host.imported
        with traced(tracer):
            Tracing.here.set(None)  # A task that a factory starts belongs to the runs that follow.
            made = await on_main(host, functools.partial(self._import, load, call_id))
            if made is not host.graph or made is None:
                await host.exits.aclose()
                host.graph = await entries.resolve(made, host.exits)
                host.random = seeds.snapshot()
        host.is_drawn = load.source is not None
        secrets.remember(os.environ)  # The program may have fetched keys of its own.
        return describe(host.require_graph())

    def _import(self, load: Load, call_id: int) -> Any:
        host = self._host

        def end_load(reason: Failure) -> None:
            host.send(Reply(call_id, Refusal(ErrorCode.LOAD, reason)))
            die()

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
            host.module = entries.import_module(load)
            entry = entries.find_entry(host.module, load.entry)
        else:
            entry = self._factory[0]
        factory = entries.is_factory(entry)
        arguments = (
            entries.factory_arguments(entry, load.config, host.engine.store) if factory else {}
        )
        if self._factory and self._factory[1] == arguments:
            return host.graph
        if self._factory:
            seeds.restore(self._random)  # The runs since then have drawn from it.
        self._factory, self._random = (entry, arguments), seeds.snapshot()
        return entry(**arguments) if factory else entry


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

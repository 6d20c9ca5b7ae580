"""Hands each request to its handler, on the thread where it belongs."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import faulthandler
import functools
import importlib
import inspect
import sqlite3
import sys
import threading
from collections.abc import AsyncIterator
from typing import Any, NoReturn

from ..core.errors import ErrorCode, StudioError
from ..engine.commands import command_for
from ..engine.failures import failure
from ..engine.recording.recorder import Halted
from ..engine.trial import try_node
from ..protocol import database, requests, wire
from ..protocol.evaluation import EvaluationRequest
from ..protocol.events import Failure
from ..protocol.requests import Envelope, Refusal, Reply
from . import ide, remote, services
from .host import Host
from .loading import Loading, adopt, on_main
from .pipe import Pipe


def serve(out: int) -> NoReturn:
    """Answer the editor's requests on this descriptor, until the editor has gone."""
    faulthandler.enable()
    sys.breakpointhook = lambda *args, **options: None  # Outside a run, pdb would have no terminal.
    pipe = Pipe(out)
    host = Host(pipe)
    threading.Thread(target=pipe.listen, args=[Server(host).receive], daemon=True).start()
    host.main_thread.serve()


class Server:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._loop = asyncio.new_event_loop()
        self._loop.time = self._host.process.clock.now  # type: ignore[method-assign]
        self._setup = asyncio.Lock()
        self._variables = contextvars.Context()
        """The context variables as the program set them while it was loaded."""
        self._loading = Loading(self._host)

        threading.Thread(target=self._serve, daemon=True).start()

    def receive(self, frame: bytes) -> None:
        """It is called on the pipe's thread, which stays free however a node blocks the loop."""
        call: Envelope = wire.decode(frame)
        request, host = call.request, self._host
        if isinstance(request, requests.Typed):
            host.console.typed(request.text)
        elif isinstance(request, EvaluationRequest):
            self._variables.copy().run(host.evaluate, request, call.id)
        elif command := command_for(request):
            host.commands.give(command)
            self._loop.call_soon_threadsafe(int)  # Its timers may have thawed.
        else:
            if isinstance(request, requests.Start):
                host.commands.early.clear()
            asyncio.run_coroutine_threadsafe(self._answer(call), self._loop)

    def _serve(self) -> None:
        while True:
            # A node's `sys.exit()` leaves the loop, and then fails that node's task.
            with contextlib.suppress(SystemExit, KeyboardInterrupt):
                self._loop.run_forever()

    async def _answer(self, call: Envelope) -> None:
        try:
            self._host.send(Reply(call.id, await self._handle(call)))
        except BaseException as error:
            self._host.send(Reply(call.id, self._refusal(call.request, error)))

    def _refusal(self, request: requests.Request[Any], error: BaseException) -> Refusal:
        loading = isinstance(request, requests.Load)
        if isinstance(error, sqlite3.Error) and not loading:
            error = database.explain(self._host.engine.runs_file, error)
        if isinstance(error, StudioError):
            return Refusal.of(error)
        if isinstance(error, Halted):
            return Refusal(ErrorCode.LOAD, Failure(error.args[0], (), failure(error).frames))
        return Refusal(ErrorCode.LOAD if loading else ErrorCode.REQUEST, failure(error))

    @contextlib.asynccontextmanager
    async def _setting_up(self) -> AsyncIterator[None]:
        """Later requests wait for the setup that was sent before them, and get its context."""
        async with self._setup:
            adopt(self._variables)
            yield
            self._variables = contextvars.copy_context()

    async def _handle(self, call: Envelope) -> Any:
        request, host = call.request, self._host
        async with self._setting_up():
            if isinstance(request, requests.Preload):
                return await on_main(host, functools.partial(_preload, request.modules))
            if isinstance(request, requests.Configure):
                return await on_main(host, functools.partial(host.configure, request))
            if isinstance(request, requests.AwaitIde):
                return await on_main(host, functools.partial(ide.wait, request.port, host.send))
            if isinstance(request, requests.Load):
                return await self._loading.load(request, call.id)
        if isinstance(request, requests.Start | requests.TryNode):
            request.options.live_tokens |= host.is_drawn
        if isinstance(request, requests.Start):
            return await host.run(request)
        if isinstance(request, requests.TryNode):
            async with host.graph_for(request.position.thread, request.options) as loaded:
                return await try_node(host.engine, loaded.graph, request)
        module, _, name = (services.HANDLERS | remote.HANDLERS)[type(request)].partition(":")
        handler = getattr(importlib.import_module(f".{module}", services.__name__), name)
        if inspect.iscoroutinefunction(handler):
            return await handler(request, host)
        return await asyncio.to_thread(handler, request, host)


def _preload(modules: list[str]) -> None:

    for name in modules:
        with contextlib.suppress(Exception):  # The user's own import will report it.
            importlib.import_module(name)

"""What a runner holds between requests: the project, its engine and its graph."""

from __future__ import annotations

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from ..core.errors import ErrorCode, StudioError
from ..engine import secrets
from ..engine.compat import Graph, releases
from ..engine.driver import drive
from ..engine.engine import Engine, LoadedGraph
from ..engine.failures import failure
from ..engine.host_process import HostProcess, MainThread
from ..engine.recording.import_recorder import ImportRecorder
from ..engine.stepping.run import Run
from ..protocol.events import RandomSaved, RunEnded
from ..protocol.requests import Configure, Start
from .console import Console, flush_output
from .pipe import Pipe
from .sources import Sources

_CASE_THREADS = 512
"""Sync nodes wait for their models on the event loop's threads, of which there are only a few."""


class Host:
    folder: Path
    sources: Sources
    module: ModuleType
    imported: ImportRecorder

    def __init__(self, pipe: Pipe) -> None:
        self.main_thread = MainThread()
        self.process = HostProcess(
            pipe.write, main_thread=self.main_thread, flush_output=flush_output
        )
        self.send = self.process.send
        self.console = Console(pipe, self.send, lambda: self._run)
        self.graph: Graph | None = None
        self.is_drawn = False
        self.random: RandomSaved | None = None
        self.exits = contextlib.AsyncExitStack()
        """It leaves the context that a factory made its graph in."""
        self._engine: Engine | None = None
        self._run: Run | None = None
        """The one attended run, which takes commands. Any number of others run beside it."""
        self._has_case_threads = False
        self._generator = asyncio.Lock()
        """The runs of a program that seeds `random` take turns, as there is one generator."""
        self._lock = threading.Lock()
        self._early: list[Callable[[Run], None]] = []
        """Commands that overtook the start of their run."""

    def configure(self, request: Configure) -> None:
        self.folder = Path(request.folder)
        self._engine = Engine(Path(request.data_folder), self.process)
        os.chdir(self.folder)
        os.environ.update(request.env)
        secrets.remember(os.environ)
        secrets.remember({name: os.environ.get(name) for name in request.secrets}, secret=True)
        sys.path[:0] = request.import_paths
        self.sources = Sources(self.folder, self.send)
        self.sources.install()
        self.console.install()

    @property
    def engine(self) -> Engine:
        if self._engine is None:
            raise StudioError(ErrorCode.REQUEST, "No graph is loaded.")
        return self._engine

    def open_engine(self) -> None:
        """The engine stays open for as long as the process lives."""
        try:
            self.engine.__enter__()
        except AttributeError as error:
            raise releases.unsupported(failure(error).message) from None

    def require_graph(self) -> Graph:
        if self.graph is None:
            raise StudioError(ErrorCode.REQUEST, "No graph is loaded.")
        return self.graph

    async def run(self, start: Start) -> RunEnded:
        loaded = LoadedGraph(self.require_graph(), vars(self.module), self.imported, self.random)
        start.options.live_tokens |= self.is_drawn
        if start.unattended:
            if not self._has_case_threads:
                asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_CASE_THREADS))
                self._has_case_threads = True
            async with self._generator if self.random else contextlib.nullcontext():
                return await drive(self.engine, loaded, start)
        try:
            return await drive(self.engine, loaded, start, self._started)
        finally:
            self._run = None

    def expect_run(self) -> None:
        self._early.clear()

    def command(self, command: Callable[[Run], None]) -> None:
        with self._lock:
            if run := self._run:
                command(run)
            else:
                self._early.append(command)

    def _started(self, run: Run) -> None:
        with self._lock:
            self._run = run
            for command in self._early:
                command(run)

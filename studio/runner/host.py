"""What a runner holds between requests: the project, its engine and its graph."""

from __future__ import annotations

import asyncio
import contextlib
import os
import sys
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from langgraph.store.base import BaseStore

from ..core.errors import ErrorCode, StudioError
from ..core.text import Text
from ..engine import secrets
from ..engine.commands import Commands
from ..engine.compat import Graph, releases
from ..engine.driver import drive
from ..engine.engine import Engine, LoadedGraph
from ..engine.evaluation.evaluator import Evaluator
from ..engine.failures import failure
from ..engine.host_process import HostProcess, MainThread
from ..engine.recording.import_recorder import ImportRecorder
from ..engine.recording.tracer import Tracer, Tracing
from ..engine.storage.scratch_store import ScratchStore
from ..engine.tracing import traced
from ..protocol.evaluation import EvaluationRequest
from ..protocol.events import RandomSaved, RunEnded
from ..protocol.loading import LoadReport
from ..protocol.requests import Configure, Options, Reply, Start
from .console import Console, flush_output
from .pipe import Pipe
from .serving import Served, with_values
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
        self.console = Console(pipe, self.send, lambda: self.commands.run)
        self.graph: Graph | None = None
        self.served: Served | None = None
        self.is_drawn = False
        self.random: RandomSaved | None = None
        self.exits = contextlib.AsyncExitStack()
        """It leaves the context that a factory made its graph in."""
        self._engine: Engine | None = None
        self.commands = Commands()
        """They go to the one attended run. Any number of others run beside it."""
        self._evaluator = Evaluator()
        self._has_case_threads = False
        self._generator = asyncio.Lock()
        """The runs of a program that seeds `random` take turns, as there is one generator."""

    def configure(self, request: Configure) -> None:
        self.folder = Path(request.folder)
        self._engine = Engine(Path(request.data_folder), self.process)
        os.chdir(self.folder)
        os.environ.update(request.env)
        secrets.remember(os.environ)
        secrets.remember({name: os.environ.get(name) for name in request.secrets}, secret=True)
        secrets.remember_env_files(self.folder)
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

    @property
    def store(self) -> BaseStore:
        """Where the graph's memories are: in its own store if it is loaded and has one."""
        return (self.graph and self.graph.store) or self.engine.store

    @property
    def has_own_store(self) -> bool:
        return self.store is not self.engine.store

    @contextlib.asynccontextmanager
    async def graph_for(
        self, thread: str, options: Options, start: Start | None = None
    ) -> AsyncIterator[LoadedGraph]:
        """The graph of one run. Without a `start`, a node is only being tried."""
        graph, names = self.require_graph(), vars(self.module)
        if self.served is None:
            yield LoadedGraph(with_values(graph, options), names, self.imported, self.random)
            return
        attended = start is not None and not start.unattended
        lasting = start and (start.rerun or (attended and not start.replay))  # A rerun copies it.
        store = self.engine.store if lasting else ScratchStore(self.engine.store)
        tracer = Tracer(lambda make: None, self.process.clock)
        imported = tracer.recorder = self.imported.for_run()
        async with contextlib.AsyncExitStack() as exits:
            with traced(tracer, attended):
                # A task that the factory starts belongs to the run that follows.
                Tracing.here.set(None if attended else tracer)
                making = self.served.graph(options, store, thread, for_run=True)
                made = await exits.enter_async_context(making)
            if other := made.nodes.keys() ^ graph.nodes.keys():
                note = Text(
                    "For this run, the factory made a graph that differs from the one shown in: "
                    "{nodes}.",
                    nodes=", ".join(sorted(other)),
                )
                self.send(LoadReport([note]))
            yield LoadedGraph(made, names, imported, self.random)

    async def run(self, start: Start) -> RunEnded:
        async with self.graph_for(start.position.thread, start.options, start) as loaded:
            return await self._drive(loaded, start)

    async def _drive(self, loaded: LoadedGraph, start: Start) -> RunEnded:
        if start.unattended:
            self.sources.testing = True
            if not self._has_case_threads:
                asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_CASE_THREADS))
                self._has_case_threads = True
            async with self._generator if self.random else contextlib.nullcontext():
                return await drive(self.engine, loaded, start)
        try:
            return await drive(self.engine, loaded, start, self.commands.started)
        finally:
            self.commands.run = None

    def evaluate(self, request: EvaluationRequest, call_id: int) -> None:
        names = vars(self.module) if self.graph else {}
        self._evaluator.answer(
            request, names, self.commands.run, lambda result: self.send(Reply(call_id, result))
        )

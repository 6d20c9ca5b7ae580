"""What a runner holds between requests: the project, its module and its graph."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import os
import sqlite3
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from langgraph.store.base import BaseStore

from ..core.errors import ErrorCode, StudioError
from ..engine import secrets
from ..engine.recording.import_recorder import ImportRecorder
from ..engine.stepping.run import Run
from ..engine.storage.journal import Journal
from ..engine.storage.saver import Saver
from ..engine.storage.stores import FileStore
from ..engine.tasks import current_run
from ..protocol import database
from ..protocol.requests import Configure, Position
from .console import Console
from .entries import Graph
from .process import Pipe
from .sources import Sources


class Host:
    folder: Path
    data_folder: Path
    sources: Sources
    module: ModuleType
    imported: ImportRecorder

    def __init__(self, pipe: Pipe) -> None:
        self.send = pipe.send
        self.console = Console(pipe)
        self.graph: Graph | None = None
        self.exits = contextlib.AsyncExitStack()
        """Leaves the context that a factory made its graph in."""
        self.run: Run | None = None
        self._crowded = False
        self._lock = threading.Lock()
        self._early: list[Callable[[Run], None]] = []
        """Commands that overtook the start of their run."""

    def configure(self, request: Configure) -> None:
        self.folder, self.data_folder = Path(request.folder), Path(request.data_folder)
        os.chdir(self.folder)
        os.environ.update(request.env)
        secrets.remember(os.environ)
        secrets.remember({name: os.environ.get(name) for name in request.secrets}, secret=True)
        sys.path[:0] = request.import_paths
        self.sources = Sources(self.folder, self.send)
        self.sources.install()
        self.console.install()

    def expect_run(self) -> None:
        self._early.clear()

    def _started(self, run: Run) -> None:
        with self._lock:
            self.run = run
            for command in self._early:
                command(run)

    def command(self, command: Callable[[Run], None]) -> None:
        with self._lock:
            if run := self.run:
                command(run)
            else:
                self._early.append(command)

    def require_graph(self) -> Graph:
        if self.graph is None:
            raise StudioError(ErrorCode.REQUEST, "No graph is loaded.")
        return self.graph

    def saver(self, position: Position, quiet: bool = False) -> Saver:
        pipe = None if quiet else self.console.pipe
        return Saver(Journal(self._connection, pipe, position.thread, position.events), position)

    @contextlib.contextmanager
    def running(self, run: Run, attended: bool) -> Iterator[None]:
        """Only the one attended run takes commands. Any number of others run beside it."""
        token = current_run.set(run)
        self.console.follow(run.journal if attended else None)
        if attended:
            self._started(run)
        elif not self._crowded:
            # Sync nodes wait for their models on these threads, and there are only a few.
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(512))
            self._crowded = True
        try:
            yield
        finally:
            current_run.reset(token)
            if attended:
                self.run = None
                self.console.follow(None)

    @functools.cached_property
    def store(self) -> BaseStore:
        return FileStore(self.data_folder / database.STORE_FILE)

    @functools.cached_property
    def _connection(self) -> sqlite3.Connection:
        return database.connect(self.data_folder / database.RUNS_FILE)

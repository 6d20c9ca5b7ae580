"""The engine's hold on a process: its patches, its run database and its store."""

from __future__ import annotations

import contextlib
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from langgraph.store.base import BaseStore

from ..protocol import database
from ..protocol.events import RandomSaved
from ..protocol.privacy.secret_places import stored_secrets
from ..protocol.requests import Position
from . import seeds
from .compat import Graph, agents, encoding, hooks, serving, timeouts
from .host_process import HostProcess
from .recording import taps
from .recording.import_recorder import ImportRecorder
from .secrets import known
from .storage.journal import Journal
from .storage.rerun_journal import RerunJournal
from .storage.saver import Saver
from .storage.stores import FileStore


@dataclass(frozen=True)
class Given:
    """What a program gave a run of its own. A fork inside the program runs with the same."""

    config: RunnableConfig
    context: Any
    store: BaseStore | None


@dataclass(frozen=True)
class LoadedGraph:
    graph: Graph
    names: dict[str, Any] = field(default_factory=dict)
    """The globals in which the conditions of breakpoints are evaluated."""
    imported: ImportRecorder | None = None
    """The calls that its program made while it was imported."""
    random: RandomSaved | None = None
    """The state in which its program left `random`, if it seeded that."""
    given: Given | None = None


class Engine:
    """Any number can be open at once. The patches are undone when the last one closes."""

    def __init__(self, data_folder: Path, process: HostProcess) -> None:
        self.process = process
        self.runs_file = data_folder / database.RUNS_FILE
        self.store = FileStore(data_folder / database.STORE_FILE)
        self._open = contextlib.ExitStack()
        self._connection: sqlite3.Connection | None = None
        self._identity: object = None

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as opening:
            for patches in (
                agents.installed,
                hooks.installed,
                serving.installed,
                encoding.installed,
                taps.installed,
                seeds.installed,
            ):
                opening.enter_context(patches)
            if self.process.is_runner:
                opening.enter_context(timeouts.timed_by(self.process.clock.now))
            opening.callback(self.store.close)
            self._open = opening.pop_all()
        return self

    def __exit__(self, *raised: object) -> None:
        self._connection = None
        self._open.close()

    def saver(self, position: Position, quiet: bool = False, rerun: bool = False) -> Saver:
        """The events of a `quiet` saver are only stored."""
        listener, connection = None if quiet else self.process.listener, self._connected()
        if rerun:
            journal: Journal = RerunJournal(connection, self.process.send, position.thread)
        else:
            journal = Journal(connection, listener, position.thread, position.events)
        if position.events:  # Another runner may have met a secret that the state holds.
            with Journal.lock:
                for name, secret in stored_secrets(journal.connection, position.thread):
                    known.recall(name, secret)
        return Saver(journal, position)

    def _connected(self) -> sqlite3.Connection:
        """A database that was deleted stays open for the runs that began in it."""
        with Journal.lock:
            found = database.identity(self.runs_file)
            if self._connection is None or found not in (None, self._identity):
                connection = database.connect(self.runs_file, upgrade=True)
                self._connection = self._open.enter_context(contextlib.closing(connection))
                self._identity = database.identity(self.runs_file)
            return self._connection

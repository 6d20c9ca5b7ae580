"""The engine's hold on a process that is the user's own."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import sys
import weakref
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from langchain_core.tracers.context import register_configure_hook
from langgraph.checkpoint.memory import InMemorySaver

from ...core.errors import ErrorCode, StudioError
from ...protocol import database
from ...protocol.events import RunEnded
from ...protocol.requests import Options
from .. import secrets
from ..compat import agents, encoding, watching
from ..compat.patches import Patches
from ..compat.threads import claimed
from ..compat.watching import WatchedLoop
from ..evaluation.evaluator import Output
from ..failures import failure
from ..recording import connection_tap, taps
from ..stepping.run import Run, current_run
from ..storage import held
from ..storage.journal import Journal
from ..storage.shielding import shield
from . import sources
from .journal import HostedJournal
from .prints import tap_streams
from .run import HostedRun, Plan, handler, running
from .secret_keeper import SecretKeeper
from .sources import Source
from .threads import RecordedThread, stored_thread
from .writer import Writer

_REMEMBERED = 256
"""How many threads are kept in memory for their next turn. Others are read from the disk."""
_LONGEST_NAME = 200


class Follower:
    """It is told of every run. The calls come on the run's own thread, and must not raise."""

    def starting(self, thread: RecordedThread, loop: WatchedLoop, plan: Plan) -> None:
        """The run's first event will have the number `thread.events`."""

    def started(self, run: HostedRun) -> None:
        """It has made no event yet."""

    def ended(self, run: HostedRun, ended: RunEnded) -> None:
        """Its listener has heard `ended`, unless the run could not be stored."""


class Program:
    """The `watching.Program`. Once it is opened, it stays so for as long as the process lives."""

    def __init__(self, data_folder: Path, folder: Path, limit: int, record: bool) -> None:
        self.data_folder, self.folder = data_folder, folder
        self.follower = Follower()
        self.runs: set[HostedRun] = set()
        self.problem = ""
        """The first reason for which something was not recorded."""
        self._limit, self._record = limit, record
        self.writer = Writer(data_folder / database.RUNS_FILE, folder, limit, self._failed)
        self._threads: OrderedDict[str, RecordedThread] = OrderedDict()
        self._secrets = SecretKeeper()
        self._forking = contextlib.ExitStack()

    def open(self) -> None:
        own = Patches(self._install)
        with contextlib.ExitStack() as opening:
            for patches in (own, agents.installed, encoding.installed, taps.installed):
                opening.enter_context(patches)
            opening.enter_context(connection_tap.installed)
            opening.pop_all()
        held.Holding.is_on = False
        register_configure_hook(handler, inheritable=False)
        if sys.platform != "win32":
            os.register_at_fork(
                before=self._before_fork,
                after_in_parent=self._forking.close,
                after_in_child=self._in_child,
            )

    def _install(self, patches: Patches) -> None:
        watching.watch(self, patches)
        sources.note_builders(patches)

    def close(self) -> None:
        """Store what is left, as the process is about to end."""
        for run in list(self.runs):
            run.close()
        self.writer.close()

    def running(self) -> HostedRun | None:
        return running.get()

    def begin(self, loop: WatchedLoop) -> HostedRun | None:
        if Output.here.get() or claimed(shield):
            return None  # An expression or a fork has invoked it.
        thread = None
        try:
            self._secrets.learn(loop)
            tap_streams(_printing_run)
            source = sources.source_of(loop.graph(), self.folder)
            self._secrets.learn_files(str(self.folder), source.names.get("__file__") or ".")
            thread = self._thread_for(loop, source)
            plan = Plan(Options(max_steps=sys.maxsize, record=self._record))
            self.follower.starting(thread, loop, plan)
            journal = HostedJournal(thread, self.writer, plan.listener, source, self._is_alone)
            run = thread.user = HostedRun(loop, thread, source, journal, plan, self._over)
            self.runs.add(run)
            self.follower.started(run)
        except Exception as error:
            if thread:
                thread.user = None
            self._failed(error)
            return None
        return run

    @contextlib.contextmanager
    def reserved(self, thread_id: str) -> Iterator[None]:
        """While a fork adds to a thread, the program's next turn goes to a new one."""
        self.writer.flush()
        with Journal.lock:
            thread = self._threads.get(thread_id) or RecordedThread("", "", "", thread_id)
            if thread.user:
                raise StudioError(ErrorCode.REQUEST, "The program is running this thread.")
            self._threads[thread_id], thread.user = thread, self
        try:
            yield
        finally:
            thread.user = None
            self._threads.pop(thread_id, None)

    def _is_alone(self) -> bool:
        return len(self.runs) < 2

    def _thread_for(self, loop: WatchedLoop, source: Source) -> RecordedThread:
        own_id = _as_text(loop.config.get("thread_id", ""))
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0]
        name = " · ".join(filter(None, [_as_text(test), own_id])) or _unnamed(source)
        thread = new = RecordedThread(own_id, secrets.redact(name)[:_LONGEST_NAME], source.graph)
        if loop.loaded and (found := self._find(loop, new)):
            # A program may answer a question from inside its loop over the stream that asked it.
            if isinstance(open_run := found.user, HostedRun) and open_run.is_waiting:
                open_run.close()
            # Its own checkpointer saves in the background, and may not have them yet.
            thread, loop.questions = found, loop.questions or found.questions
        with Journal.lock:
            thread = self._threads.get(thread.id, thread)
            if thread.user or thread.fault:
                thread = new
            thread.user = self
            if loop.checkpointer is not None:
                thread.checkpointer = weakref.ref(loop.checkpointer)
            self._threads[thread.id] = thread
            self._threads.move_to_end(thread.id)
            if len(self._threads) > _REMEMBERED + len(self.runs):
                del self._threads[next(key for key, x in self._threads.items() if not x.user)]
        return thread

    def _find(self, loop: WatchedLoop, new: RecordedThread) -> RecordedThread | None:
        """Many tests call their thread "1", so it is known by the checkpoint that was read."""
        wanted = [loop.loaded, loop.loaded_parent]
        with Journal.lock:
            alike = [x for x in reversed(self._threads.values()) if x.own_id == new.own_id]
        found = next((x for one in wanted for x in alike if ("", one) in x.by_checkpoint), None)
        if found and (found.user or self.writer.has_waiting(found)):
            return found
        with contextlib.suppress(TimeoutError), self.writer.connected() as db:
            if found is None:
                stored, has_it = stored_thread(db, new.own_id, wanted)
                same = (
                    x for x in alike if x.checkpointer and x.checkpointer() is loop.checkpointer
                )
                found = stored if has_it else next(same, None)
                if found is None and stored and not isinstance(loop.checkpointer, InMemorySaver):
                    found = stored if (stored.name, stored.graph) == (new.name, new.graph) else None
                found = found and self._threads.get(found.id, found)
            if found and (found.user or self.writer.has_waiting(found) or found.catch_up(db)):
                return found
        return None

    def _over(self, run: HostedRun, ended: RunEnded, fault: Exception | None) -> None:
        self.runs.discard(run)
        with Journal.lock:
            run.thread.user = None
            if not run.thread.checkpointer:
                self._threads.pop(run.thread.id, None)
        if fault:
            self._failed(fault)
        if not self.runs:  # A worker may be killed as soon as it has given its result.
            self.writer.flush()
        with contextlib.suppress(Exception):
            self.follower.ended(run, ended)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, sqlite3.Error | OSError):
            error = database.explain(self.writer.file, error)
        self.problem = self.problem or failure(error).message

    def _before_fork(self) -> None:
        self._forking.enter_context(Journal.lock)
        self._forking.enter_context(self.writer.forking())

    def _in_child(self) -> None:
        self._forking.close()
        for run in self.runs:  # They are the parent's to record.
            run.over = True
        self.runs, self.problem, self.follower = set(), "", Follower()
        self._threads.clear()
        self.writer = Writer(self.writer.file, self.folder, self._limit, self._failed)


def _printing_run() -> Run | None:
    """A fork has the variables of the program's own run, so it is looked for first."""
    return current_run.get() or (run if (run := running.get()) and not run.over else None)


def _as_text(value: Any) -> str:
    return "" if value is None else str(value).encode(errors="replace").decode()


def _unnamed(source: Source) -> str:
    return source.graph if source.name == "LangGraph" else source.name

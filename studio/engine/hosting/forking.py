"""Runs a fork inside the program, with what the program gave the run that it leaves."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import functools
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path

from langchain_core.runnables.config import var_child_runnable_config

from ...core.errors import ErrorCode, StudioError
from ...core.text import Text
from ...protocol import database
from ...protocol.events import Failure, Notice, RunEnded
from ...protocol.requests import Position, Start
from ..commands import Commands
from ..compat.watching import WatchedLoop
from ..driver import drive
from ..engine import Engine, Given, LoadedGraph
from ..host_process import HostProcess, Listener
from ..stepping.mistakes import fields_of
from ..storage.shielding import Shield
from ..tasks import current
from .own_thread import OwnThread
from .run import handler, running

_NEW_LOOP = Text(
    "The run’s event loop has closed, so this fork is on a new one. Clients that belong to the old "
    "one may fail."
)
_OUTLIVED = (
    "keeps a thread or task that a fork has started from writing to the program's stores and "
    "checkpointers, until the program next runs a graph."
)


class Origin:
    """What a program gave one run. It is made on the run's own thread, as that begins."""

    def __init__(self, loop: WatchedLoop, say: Callable[[str], None]) -> None:
        self.graph, self.context, self.config = loop.graph(), loop.context, loop.given_config
        self.variables = contextvars.copy_context()
        self.thread = OwnThread.current()
        self.running_loop = asyncio._get_running_loop()
        self.is_async = loop.is_async
        self.store, self.shield = loop.store, Shield(loop.store, checkpointers=True)
        """The forks of one run share it, and so remember what the earlier ones stored."""
        self.say = say

    @property
    def blocks_loop(self) -> bool:
        """It is a sync run inside a coroutine, so any pause holds up the event loop."""
        return self.running_loop is not None and not self.is_async


class Fork:
    """It stores its own end, since the window may be gone by then."""

    def __init__(
        self,
        origin: Origin,
        names: dict[str, object],
        start: Start,
        data_folder: Path,
        listener: Listener,
    ) -> None:
        self.commands = Commands()
        self._origin, self._names, self._start = origin, names, start
        thread = None if origin.is_async else origin.thread
        self._engine = Engine(data_folder, HostProcess(listener, main_thread=thread))
        self._task: asyncio.Task[None] | None = None
        self._has_said = False

    def begin(self, over: Callable[[Exception | None], None]) -> None:
        """`over` is called at its end, with the reason if it never began."""
        origin, context = self._origin, self._origin.variables.copy()
        loop = origin.running_loop if origin.is_async else None

        async def run() -> None:
            self._task, refusal = asyncio.current_task(), None
            try:
                await self._drive()
            except Exception as error:
                refusal = error
            finally:
                over(refusal)

        if loop is None or loop.is_closed():
            if loop:
                self.commands.give(lambda fork: fork.journal.add(Notice("new-loop", (), _NEW_LOOP)))
            work = functools.partial(context.run, asyncio.run, run())
            threading.Thread(target=work, name="sgstudio-fork", daemon=True).start()
        elif loop.is_running():
            context.run(asyncio.run_coroutine_threadsafe, run(), loop)
        elif not origin.thread.busy:
            origin.thread.submit(context.run, loop.run_until_complete, run())
        else:
            raise StudioError(
                ErrorCode.REQUEST,
                "The program is not running this run’s event loop now, so a fork cannot use it.",
            )

    def cancel(self) -> None:
        """A sync node that has begun runs on in its thread."""
        self.commands.give(lambda run: run.gate.abort())
        if task := self._task:
            with contextlib.suppress(RuntimeError):  # Its loop may have closed.
                task.get_loop().call_soon_threadsafe(task.cancel)

    def _is_working(self) -> bool:
        """The program goes on while a fork is paused, so only the fork's running nodes count."""
        if run := self.commands.run:
            return run.gate.is_busy
        return bool(self._task and not self._task.done())

    def _say_outlived(self) -> None:
        if not self._has_said:
            self._has_said = True
            self._origin.say(_OUTLIVED)

    async def _drive(self) -> None:
        origin, start = self._origin, self._start
        for variable in (var_child_runnable_config, current, running, handler):
            variable.set(None)  # The run may have been a part of a chain, or of another graph.
        store = origin.store and origin.shield.stand_in(origin.store)
        given = Given(origin.config, origin.context, store)
        start.options.context = dict.fromkeys(fields_of(origin.context))
        start.options.config = dict.fromkeys(origin.config["configurable"].keys() - {"thread_id"})
        graph = origin.graph.copy({"store": None, "cache": None})
        origin.shield.on_late = self._say_outlived
        with self._engine, origin.shield.up(self._is_working):
            try:
                if self._end_of_thread().events != start.position.events:
                    raise StudioError(ErrorCode.REQUEST, "The program has run this thread again.")
                loaded = LoadedGraph(graph, self._names, given=given)
                ended = await drive(self._engine, loaded, start, self.commands.started)
            except asyncio.CancelledError:
                if self.commands.run is None:
                    raise StudioError(ErrorCode.STOPPED, "Stopped.") from None
                ended = RunEnded("paused", "stopped", time=time.time())
            except sqlite3.Error as error:
                raise database.explain(self._engine.runs_file, error) from None
            self._store_end(ended)

    def _end_of_thread(self) -> Position:
        position = Position(self._start.position.thread, [], [], 0)
        journal = self._engine.saver(position).journal
        with journal.lock:
            counted = journal.connection.execute(database.COUNT_EVENTS, (position.thread,))
            (position.events,) = counted.fetchone()
        return position

    def _store_end(self, ended: RunEnded) -> None:
        try:
            journal = self._engine.saver(self._end_of_thread()).journal
            with journal.transaction():
                journal.add(ended)
                query = "UPDATE threads SET status = ?, updated = ? WHERE id = ?"
                journal.connection.execute(query, (ended.status, ended.time, journal.thread))
        except sqlite3.Error as error:
            why = ended.error or Failure(database.explain(self._engine.runs_file, error).message)
            self._engine.process.send(RunEnded("error", error=why, time=ended.time))

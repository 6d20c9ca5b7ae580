"""The window, as one process of the program sees it. When it has gone, every run goes on."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import sys
import threading
from collections import OrderedDict
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...engine.compat.watching import WatchedLoop
from ...engine.evaluation.evaluator import Evaluator
from ...engine.failures import failure
from ...engine.hosting.forking import Origin
from ...engine.hosting.own_thread import OwnThread
from ...engine.hosting.program import Follower, Program
from ...engine.hosting.run import HostedRun, Plan
from ...engine.hosting.threads import RecordedThread
from ...engine.storage.held import Holding
from ...protocol.attached import Attend, Channel, Connection, Forgotten, KeptAlive, LetGo, OnThread
from ...protocol.evaluation import EvaluationRequest
from ...protocol.events import RunEnded
from ...protocol.requests import Envelope, Refusal, Reply
from ...protocol.wire import Message
from ..report import say
from .connecting import connect
from .thread import AttachedThread

if sys.platform != "win32":
    from ...protocol.attached import clear_abandoned

FORKABLE = 200
"""Of this many threads, a process keeps the graph and the context."""
_PATIENCE = 10
"""Seconds for which the first run waits for the window's breakpoints."""
_FORK_GRACE = 1


class Window(Follower):
    """A process connects at its first run, so one that has none starts no thread."""

    def __init__(self, program: Program, address: str) -> None:
        self.last_test = ""
        """What pytest was doing when the last run began."""
        self._program, self._address = program, address
        self._connection: Connection | None = None
        self._channel: Channel | None = None
        self._attend: Attend | None = None
        """It is set only while the window is there."""
        self._connecting = threading.Lock()
        self._answered = threading.Event()
        self._threads: OrderedDict[str, AttachedThread] = OrderedDict()
        self._evaluator = Evaluator()
        self._let_go: Future[None] = Future()

    def starting(self, thread: RecordedThread, loop: WatchedLoop, plan: Plan) -> None:
        if self._connecting.acquire(blocking=False):  # It is never released.
            threading.Thread(target=self._connect, daemon=True).start()
        if not self._answered.wait(_PATIENCE):
            self._answered.set()
        if (attend := self._attend) is None:
            return
        self.last_test = os.environ.get("PYTEST_CURRENT_TEST", "")
        attached = self._threads.pop(thread.id, None)
        attached = attached or AttachedThread(thread.id, self._program, self._send)
        attached.origin, self._threads[thread.id] = Origin(loop, say), attached
        plan.listener, plan.breakpoints = attached.relay, attend.breakpoints
        plan.options = replace(
            plan.options,
            record=plan.options.record or attend.options.record,
            shows_middleware=attend.options.shows_middleware,
        )

    def started(self, run: HostedRun) -> None:
        if attached := self._threads.get(run.thread.id):
            attached.started(run)
            run.lines.attach()
        # The window may have changed them, or gone, before it could know of this run.
        if attend := self._attend:
            run.set_breakpoints(attend.breakpoints)
        else:
            run.release()

    def ended(self, run: HostedRun, ended: RunEnded) -> None:
        if attached := self._threads.get(run.thread.id):
            attached.ended(run)
        idle = (each for each in list(self._threads.values()) if each.is_idle)
        spare = len(self._threads) - len(self._program.runs) - FORKABLE
        for oldest in itertools.islice(idle, max(spare, 0)):
            self._threads.pop(oldest.id, None)
            self._send(Forgotten(oldest.id))

    def keep_alive(self, reason: str) -> None:
        """Wait until the window lets the process go, or has gone."""
        let_go = self._let_go = Future()
        if self._attend is None:
            return
        self._program.writer.flush()
        self._send(KeptAlive(reason))
        try:
            OwnThread.current().wait(let_go)
        finally:
            self._send(KeptAlive(""))

    def close(self) -> None:
        """The process is about to end, so its forks store that they were stopped."""
        self._end_forks()
        if self._channel:
            self._program.close()  # The window hears of the last events as they are stored.
            self._channel.close()
            self._channel.wait(_FORK_GRACE)
        if sys.platform != "win32":
            clear_abandoned(Path(self._address))

    def disown(self) -> None:
        """A forked child must not keep its parent's connection open."""
        self._attend = self._channel = None
        if self._connection:
            self._connection.close()

    def _connect(self) -> None:
        try:
            self._connection = connect(self._address)
            self._channel = Channel(self._connection, self._receive)
            self._channel.start()
        except Exception:  # The window has been closed.
            self._answered.set()

    def _send(self, message: Message) -> None:
        if channel := self._channel:
            channel.send(message)

    def _receive(self, call: Envelope | None) -> None:
        """It is called on the channel's thread, which stays free whatever the program does."""
        if call is None:
            self._gone()
            return
        try:
            self._handle(call)
        except Exception as error:
            self._answer(call.id, error)

    def _handle(self, call: Envelope) -> None:
        request = call.request
        if isinstance(request, Attend):
            self._attend, Holding.is_on = request, True
            self._answered.set()
            for attached in list(self._threads.values()):
                for run in {attached.own, attached.run}:
                    if run:
                        run.set_breakpoints(request.breakpoints)
        elif isinstance(request, LetGo):
            self._stop_waiting()
        elif isinstance(request, OnThread):
            if (found := self._threads.get(request.thread)) is None:
                raise StudioError(ErrorCode.REQUEST, "The program no longer has this thread.")
            if isinstance(request.request, EvaluationRequest):
                reply = functools.partial(self._reply, call.id)
                evaluate = functools.partial(self._evaluator.answer, request.request, found.names)
                found.origin.variables.copy().run(evaluate, found.run, reply)
            else:
                found.handle(request.request, functools.partial(self._answer, call.id))

    def _reply(self, call_id: int, result: Any) -> None:
        self._send(Reply(call_id, result))

    def _answer(self, call_id: int, error: Exception | None) -> None:
        if isinstance(error, StudioError):
            self._reply(call_id, Refusal.of(error))
        else:
            self._reply(call_id, error and Refusal(ErrorCode.REQUEST, failure(error)))

    def _stop_waiting(self) -> None:
        self._end_forks()  # The program may be about to close their clients.
        if not self._let_go.done():
            self._let_go.set_result(None)

    def _end_forks(self) -> None:
        threads = list(self._threads.values())
        for attached in threads:
            attached.cancel_fork()
        for attached in threads:
            attached.await_fork(_FORK_GRACE)

    def _gone(self) -> None:
        self._attend = None
        self._answered.set()
        self._stop_waiting()
        for attached in list(self._threads.values()):
            if run := attached.own:
                run.set_breakpoints([])
                with contextlib.suppress(Exception):  # Nothing may keep the next run held.
                    attached.let_go()
                run.release()
            elif attached.is_idle:
                self._threads.pop(attached.id, None)
        Holding.stop()

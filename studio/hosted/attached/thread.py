"""One thread of the program, as the window can pause, evaluate and fork it."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...engine.commands import command_for
from ...engine.hosting.forking import Fork, Origin
from ...engine.hosting.program import Program
from ...engine.hosting.run import HostedRun
from ...engine.hosting.writer import Batch
from ...engine.stepping.run import Run
from ...engine.storage.journal import Journal
from ...protocol.attached import Cancel, LetGo, Relayed, RunBegan, RunOver
from ...protocol.requests import Drain, Go, Request, Start
from ...protocol.wire import Message

Answer = Callable[[Exception | None], None]


class AttachedThread:
    """Its events are numbered in one sequence, so one run at a time adds to them.

    That is the program's own run, or a fork. To fork a run that is paused, the window has it set
    aside: it stays held, its branch is stored as paused, and what it tells meanwhile is kept back
    until it is taken up again. `Journal.lock` guards those changes. No gate is called under it.
    """

    def __init__(self, thread_id: str, program: Program, send: Callable[[Message], None]) -> None:
        self.id = thread_id
        self.origin: Origin
        self.names: dict[str, Any] = {}
        self.own: HostedRun | None = None
        """The program's run, while it goes on or is set aside."""
        self._program, self._send = program, send
        self._fork: Fork | None = None
        self._reserved = contextlib.ExitStack()
        self._no_fork = threading.Event()
        self._no_fork.set()
        self._is_aside = self._is_let_go = False
        self._moves = 0

    @property
    def run(self) -> Run | None:
        """The run that takes commands."""
        return fork.commands.run if (fork := self._fork) else self.own

    @property
    def is_idle(self) -> bool:
        return not (self.own or self._fork)

    def relay(self, events: Sequence[bytes]) -> None:
        self._send(Relayed(self.id, list(events)))

    def started(self, run: HostedRun) -> None:
        self.own, self.names, self._moves, self._is_let_go = run, run.source.names, 0, False
        with run.journal.transaction():
            pass  # The window draws the run from its version, which this stores.
        began = RunBegan(self.id, run.thread.events, blocks_loop=self.origin.blocks_loop)
        self._send_in_turn(run, began)

    def ended(self, run: HostedRun) -> None:
        with Journal.lock:
            if self._fork:
                self._reserved.enter_context(self._program.reserved(self.id))
            else:
                self._take_up(run)
                self._finish(run)

    def handle(self, request: Request[Any], answer: Answer) -> None:
        """Raises `StudioError` if it cannot be done."""
        if isinstance(request, Start):
            self._start(request, answer)
            return
        if isinstance(request, LetGo):
            self.let_go()
        elif isinstance(request, Cancel):
            self.cancel_fork()
        elif (fork := self._fork) and (command := command_for(request)):
            fork.commands.give(command)
        elif isinstance(request, Drain):
            self._set_aside()
        elif isinstance(request, Go):
            self._go(request)
        answer(None)

    def cancel_fork(self) -> None:
        if fork := self._fork:
            fork.cancel()

    def await_fork(self, seconds: float) -> None:
        self._no_fork.wait(seconds)

    def let_go(self) -> None:
        """Continue the program's own run. It does not wait for a fork of it to end."""
        if self.own:
            self._is_let_go = True
            self.cancel_fork()
            self._go(Go("continue"))

    def _go(self, request: Go) -> None:
        with Journal.lock:
            if (run := self.own) is None:
                return
            self._moves += 1
            if not self._fork:
                self._take_up(run)
        run.go(request)

    def _set_aside(self) -> None:
        with Journal.lock:
            if (run := self.own) is None or run.over or self._is_aside:
                return
            self._is_aside, self._is_let_go = True, False
            run.journal.set_aside(run.gate.reason)
            self._send_in_turn(run, RunOver(self.id, run.saver.lineage[0]))

    def _take_up(self, run: HostedRun) -> None:
        if not self._is_aside:
            return
        self._is_aside = False
        try:
            with self._program.writer.connected() as db:
                run.thread.catch_up(db)
            began = RunBegan(
                self.id, run.thread.events, False, self._moves, self.origin.blocks_loop
            )
            self._send_in_turn(run, began)
            run.journal.take_up()
        except Exception as error:  # The run goes on, although it is no longer recorded.
            run.thread.fault = error
            run.give_up(error)

    def _finish(self, run: HostedRun) -> None:
        self.own = None if self.own is run else self.own
        self._send_in_turn(run, RunOver(self.id))

    def _send_in_turn(self, run: HostedRun, message: Message) -> None:
        """It follows the run's events, which wait for their commit."""
        then = functools.partial(self._send, message)
        with contextlib.suppress(Exception):  # The database has been locked for too long.
            is_alone = len(self._program.runs) < 2
            self._program.writer.add(Batch(run.thread, then=then), at_once=is_alone)

    def _start(self, start: Start, answer: Answer) -> None:
        own = self.own
        if self._fork or (own and not self._is_aside):
            raise StudioError(ErrorCode.REQUEST, "The program is running this thread.")
        if own and not start.fork and start.position.lineage[0] == own.saver.lineage[0]:
            self._go(Go(start.pace, "", start.until, start.options.shows_middleware))
            answer(None)
            return
        has_begun = False

        def relay(events: Sequence[bytes]) -> None:
            nonlocal has_begun
            if not has_begun:
                has_begun = True
                self._send(RunBegan(self.id, start.position.events, is_fork=True))
                answer(None)
            self.relay(events)

        def over(refusal: Exception | None) -> None:
            self._fork_over(has_begun)
            if not has_begun:
                answer(refusal)

        with Journal.lock:
            if self.own is None:
                self._reserved.enter_context(self._program.reserved(self.id))
            fork = Fork(self.origin, self.names, start, self._program.data_folder, relay)
            self._fork = fork
            self._no_fork.clear()
        try:
            fork.begin(over)
        except Exception as refusal:
            over(refusal)

    def _fork_over(self, has_begun: bool) -> None:
        with Journal.lock:
            self._fork, own = None, self.own
            if has_begun:
                self._send(RunOver(self.id, own.saver.lineage[0] if own else ""))
            if own and (own.over or self._is_let_go):
                self._take_up(own)
                if own.over:
                    self._finish(own)
            self._reserved.close()
            self._no_fork.set()

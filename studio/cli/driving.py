"""Takes a command through a `Session` to its result."""

from __future__ import annotations

import asyncio
import getpass
import json
import os
import shutil
import sys
import threading
from collections.abc import Awaitable, Callable
from contextvars import ContextVar

from studio.cli import early_runner
from studio.cli.arguments import RunArguments, any_target
from studio.cli.finding import open_target
from studio.cli.pauses.checking import check_breakpoints
from studio.cli.pauses.lines import line_breakpoint
from studio.cli.questions import with_option
from studio.cli.report import Report
from studio.cli.text import problem_node
from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.paths import parse_path, path_text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.local.process import find_python
from studio.debugger.backends.local.runner import Runner
from studio.debugger.backends.local.runners import Runners
from studio.debugger.backends.opening import open_backend
from studio.debugger.program import Program
from studio.debugger.session import Session
from studio.debugger.step_names import held_place
from studio.protocol.events import Event, Failure, InputAsked
from studio.protocol.requests import Options, Pace, failure_of
from studio.target import DataFolder, Target, is_notebook

_NOT_STARTED = (
    ErrorCode.COMPILE,
    ErrorCode.LOAD,
    ErrorCode.MISSING_KEY,
    ErrorCode.INTERPRETER,
    ErrorCode.STOPPED,
)
"""These are reported as the run's outcome, and others as a wrong call."""


def drive(
    named: str,
    how: RunArguments,
    act: Callable[[Driver], Awaitable[int]],
    needs: Ability = Ability.RUN,
) -> int:
    """Carry out a command that runs a graph, and return its exit status."""
    target, options = any_target(named, how.graph), how.options()
    driver = new_driver.get()(target, how, options)
    driver.report.target_words = [named]
    for flag, value in (("--graph", how.graph), ("--python", how.python)):
        driver.report.target_words += [flag, value] if value else []
    return driver.run(act, needs)


class Driver:
    def __init__(self, target: Target, how: RunArguments, options: Options) -> None:
        self._target, self._how = target, how
        self._loaded: Program | None = None
        self.session = self._open_session()
        self.session.options, self.session.breakpoints = options, how.breakpoints()
        self.report = Report(self.session, how.as_json, how.view())
        self.session.listeners += [self.report.events, self._answer_input]

    def run(self, act: Callable[[Driver], Awaitable[int]], needs: Ability) -> int:
        return asyncio.run(self._run(act, needs))

    async def follow(self, begin: Callable[[Pace], Awaitable[None]]) -> int:
        """Run until the graph is at rest, let go of it there, and report."""
        session, how = self.session, self._how
        if how.lines:
            session.require(Ability.LOCAL_CODE)
            session.breakpoints += [line_breakpoint(each, self.program()) for each in how.lines]
        if session.breakpoints:
            check_breakpoints(session.breakpoints, await session.load())
        session.set_breakpoints(session.breakpoints)
        if how.shown_keys:
            declared = [key.name for key in (await session.load()).keys]
            how.view().require_keys(session.thread, declared)
        self.report.begin()
        await begin("pause" if how.task else how.pace)
        if how.task and session.paused:
            tasks = session.paused.tasks[::-1]
            held = {path_text(task.path): task.id for task in tasks}
            held |= {path_text(held_place(session.thread, task)): task.id for task in tasks}
            if how.task not in held:
                await self._let_go()
                raise StudioError(
                    ErrorCode.REQUEST,
                    "“{task}” is not next. These are: {held}.",
                    task=how.task,
                    held=", ".join(held),
                )
            await session.go(how.pace, task=held[how.task])
        paused = session.paused
        await self._let_go()
        return self.report.result(paused)

    def _open_session(self) -> Session:
        return Session(open_backend(self._target, self.program))

    def _start_runner(self) -> None:
        """The runner imports LangGraph while this process reads and compiles the project."""
        runner = Runner(early_runner.take(self._python()))
        self.session.backend.runners = Runners(runner.python, runner)
        self.session.runners.ide_port = self._how.debugpy

    async def _let_go(self) -> None:
        await self.session.release()

    async def _close(self) -> None:
        await self.session.close()

    async def _prepare(self, needs: Ability) -> None:
        """Refuse what the backend lacks before anything runs, and get it ready."""
        session, how = self.session, self._how
        if isinstance(self._target, DataFolder):
            raise StudioError(
                ErrorCode.UNSUPPORTED,
                "A data folder is only read. Name the thread’s own target, which sgstudio threads "
                "lists, or give it another with sgstudio copy.",
            )
        if not session.can(Ability.RUN) and session.can(Ability.COPY_THREADS):
            reason = session.why_not(Ability.RUN)
            raise StudioError(ErrorCode.UNSUPPORTED, "{reason} See sgstudio copy.", reason=reason)
        session.require(Ability.RUN)
        session.require(needs)
        if how.task and (reason := session.why_not(Ability.STEP_ONE_TASK)):
            raise StudioError(
                ErrorCode.UNSUPPORTED, "{reason} Use --step without --task.", reason=reason
            )
        if session.can(Ability.LOCAL_CODE):
            self._start_runner()
        elif how.python or how.debugpy:
            raise StudioError(
                ErrorCode.UNSUPPORTED,
                "--python and --debugpy are for code that runs on this machine.",
            )
        else:
            await session.load()
        if address := session.backend.address:
            self.report.target_words = [address.place, "--graph", address.graph]

    def _python(self) -> str:
        chosen = self._how.python
        if not chosen:
            return find_python(self._target)
        if found := shutil.which(chosen):
            return os.path.abspath(found)  # noqa: PTH100 (resolving would leave the venv)
        raise StudioError(
            ErrorCode.REQUEST, "--python {python} is not a program that can be run.", python=chosen
        )

    async def _run(self, act: Callable[[Driver], Awaitable[int]], needs: Ability) -> int:
        try:
            await self._prepare(needs)
            return await self._act(act)
        except StudioError as error:
            if error.code == ErrorCode.INTERPRETER and self._has_own_python():
                offer = f"To run it with the editor's own Python, add --python {sys.executable}"
                return self.report.not_started(error.code, Failure(f"{error} {offer}"))
            if error.code in _NOT_STARTED:
                return self.report.not_started(error.code, failure_of(error))
            if error.code == ErrorCode.LOST_VALUE and (step := error.values.get("step")):
                raise StudioError(
                    error.code,
                    "{error} To run it again: {command}",
                    error=error,
                    command=self.report.fork_command(step),
                ) from None
            raise _with_remedy(error) from None
        except asyncio.CancelledError:
            await self.session.stop()
            if self.session.thread.events:
                self.report.result()
            raise
        finally:
            await self._close()

    def _has_own_python(self) -> bool:
        return (self.session.runners.python or find_python(self._target)) != sys.executable

    async def _act(self, act: Callable[[Driver], Awaitable[int]]) -> int:
        try:
            return await act(self)
        except StudioError as error:
            if error.code != ErrorCode.ENTRY or self._target.entry or self._target.is_project:
                raise
        # Importing shows only variables and plain functions. The reader also looks into classes.
        self._loaded = open_target(self._target).program()
        return await act(self)

    def program(self) -> Program:
        self._loaded = self._loaded or self._first_program()
        return self._loaded

    def _first_program(self) -> Program:
        if is_notebook(self._target.file):
            return open_target(self._target).program()
        if not self._target.is_project:
            if not self._target.entry:
                from studio.documents.locating.choices import chosen_graph  # It loads the reader.

                with suppressed(ErrorCode.DOCUMENT):  # An import may find what cannot be read.
                    chosen_graph(self._target)  # It refuses where the window would ask.
            return Program(self._target)

        document = open_target(self._target)
        try:
            program = document.program()
        except StudioError as error:
            if error.code != ErrorCode.COMPILE:
                raise
            node = problem_node(error.values["problems"][0])
            failure = Failure(str(error), parse_path(node) if node else ())
            raise StudioError(ErrorCode.LOAD, error.message, failure=failure) from None
        return program

    def _answer_input(self, events: list[Event]) -> None:
        loop = asyncio.get_running_loop()

        def ask(question: InputAsked) -> None:
            print(question.prompt, end="", file=sys.stderr, flush=True)
            hidden = question.secret and sys.stdin.isatty()
            line = getpass.getpass("") + "\n" if hidden else sys.stdin.readline()
            loop.call_soon_threadsafe(self.session.type, line.rstrip("\r\n") if line else None)

        for event in events:
            if isinstance(event, InputAsked):
                threading.Thread(target=ask, args=[event], daemon=True).start()


new_driver: ContextVar[Callable[[Target, RunArguments, Options], Driver]] = ContextVar(
    "new_driver", default=Driver
)
"""A server that keeps its session between commands sets a driver of its own."""


def _with_remedy(error: StudioError) -> StudioError:
    """The same error, with the options that settle it on the command line."""
    if error.code == ErrorCode.OPTIONS:
        return StudioError(
            error.code, "{error} Use --context and --config; '{}' goes on without.", error=error
        )
    if error.code == ErrorCode.EFFECTS:
        return with_option(error)
    if error.code == ErrorCode.RESTART_NODE:
        return StudioError(error.code, "{error} To go on so, add --restart-node.", error=error)
    if not (mismatches := error.values.get("mismatches")):
        return error
    repair = json.dumps({m.name: m.suggestion for m in mismatches}, ensure_ascii=False)
    choices = "; ".join(f"{m.name}: {', '.join(m.choices)}" for m in mismatches if m.choices)
    return StudioError(
        error.code,
        "{error} To go on as a new branch, add --repair '{repair}'. "
        '"" goes on without it{others}.',
        error=error,
        repair=repair,
        others=f", and the other choices are: {choices}" if choices else "",
    )

"""Keeps one runner with the current code loaded, and a spare with none."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import HELPERS_MODULE
from studio.core.text import lines
from studio.debugger import api_keys
from studio.debugger.backends.local.process import RunnerProcess, find_python
from studio.debugger.backends.local.runner import Runner
from studio.debugger.program import Program
from studio.debugger.threads.versions import Version
from studio.protocol.events import DataRead, Event, Watching
from studio.protocol.graphs import GraphInfo
from studio.protocol.loading import ListedGraph, LoadReport
from studio.protocol.requests import AwaitIde, Configure, Load, Preload, Request
from studio.target import Target

T = TypeVar("T")

_IMPORT = re.compile(r"^(?:from|import) +([\w.]+)", re.MULTILINE)
_PRELOADED = ("langchain", "langgraph")
"""Only these are imported ahead: a project that is merely open must not choose what runs."""


@dataclass
class Lease:
    """A runner that has entered a project."""

    runner: Runner
    program: Program
    env: dict[str, str]
    ide_port: int | None = None
    info: GraphInfo | None = None
    values: tuple[dict[str, Any], dict[str, Any]] | None = None
    """The config and the context that it was loaded with."""
    report: LoadReport | None = None
    version: Version = field(init=False)
    watched: dict[str, str] = field(default_factory=dict)
    data: set[str] = field(default_factory=set)
    """The files that its cases have read."""
    on_events: Callable[[list[Event]], None] = lambda events: None

    def is_fresh(self, program: Program) -> bool:
        """Its code, keys and files are still the user's latest."""
        mine = self.program
        same = (mine.source, mine.target) == (program.source, program.target)
        same &= (_texts(mine), mine.recorded) == (_texts(program), program.recorded)
        return (
            self.runner.alive
            and (same or self.info is None)
            and self.env == program.env()
            and _key_names(mine) == _key_names(program)
            and all(_digest(Path(file)) == digest for file, digest in self.watched.items())
        )

    async def load(
        self, program: Program, config: dict[str, Any], context: dict[str, Any] | None = None
    ) -> GraphInfo:
        values = dict(config), dict(context or {})
        if self.info is None or self.values != values:
            if missing := api_keys.missing(program.secrets, self.env):
                raise StudioError(
                    ErrorCode.MISSING_KEY, api_keys.how_to_add(program.target, missing[0])
                )
            self.program = program
            load = Load(
                str(program.file), program.module, program.source, program.target.entry, config
            )
            load.unsaved, load.recorded = _texts(program), program.recorded
            load.listing, load.context = _listing(program.target), context
            try:
                if self.ide_port and self.info is None:
                    await self.call(AwaitIde(self.ide_port))
                self.info, self.values = await self.call(load), values
                self.version = Version.of(
                    program.version_text,
                    self.info,
                    self.watched.values(),
                    program.modules([*self.watched, *program.unsaved]),
                )
            except BaseException:
                self.runner.kill()  # Half of the user's code has run in it.
                raise
        return self.info

    async def call(self, request: Request[T]) -> T:
        """A request that is not a run: if the process dies, the request is refused."""
        try:
            return await self.runner.call(request)
        except StudioError as error:
            if error.code != ErrorCode.RUNNER_ENDED:
                raise
            if self.runner.killed:
                raise StudioError(ErrorCode.STOPPED, "Stopped.") from None
            raise StudioError(
                ErrorCode.LOAD, lines([self.runner.stderr_tail, str(error)])
            ) from None

    def receive(self, events: list[Event]) -> None:
        self.watched.update((e.file, e.digest) for e in events if isinstance(e, Watching))
        self.data.update(e.file for e in events if isinstance(e, DataRead))
        self.report = self.report or next((e for e in events if isinstance(e, LoadReport)), None)
        self.on_events(events)


class Runners:
    def __init__(self, python: str | None, spare: Runner | bool) -> None:
        """`spare` is whether to keep a spare runner, or one started early to use once."""
        self.keeps_spare = spare is True
        self.python = python
        """The interpreter that the user chose; `None` finds the project's own."""
        self.ide_port: int | None = None
        """Where each new runner waits for an IDE before it loads the code."""
        self.current: Lease | None = None
        self._spare = spare if isinstance(spare, Runner) else None
        self._preloaded: set[str] = set()

    def warm(self, program: Program, trusted: bool) -> None:
        """Have a spare ready. A project's own interpreter is its code, and needs trust."""
        python = self._python_for(program)
        if python != sys.executable and not trusted:
            return
        if not (self._spare and self._spare.alive and self._spare.python == python):
            self._drop_spare()
            self._spare = Runner(RunnerProcess(python))
        named = program.imports or _IMPORT.findall(program.source or program.version_text)
        wanted = {name for name in named if name.startswith(_PRELOADED)} - self._preloaded
        if wanted:
            self._spare.send(Preload(sorted(wanted)))
            self._preloaded |= wanted

    def refill(self, program: Program) -> None:
        """Called only at rest: starting an interpreter would slow a run."""
        if self.keeps_spare:
            self.warm(program, trusted=True)

    @contextlib.contextmanager
    def borrow(self, program: Program, idle: bool) -> Iterator[Lease]:
        """A runner for a request that is not a run: the current one only if nothing runs in it."""
        if idle:
            lease, self.current = self.lease(program), None
        else:
            lease = self.new_lease(program)
        try:
            yield lease
        except StudioError:
            raise
        except BaseException:
            lease.runner.kill()
            raise
        finally:
            if self.current is None:
                self.current = lease
            else:
                lease.runner.kill()
            self.refill(program)

    def lease(self, program: Program) -> Lease:
        """The current runner if it is fresh, else a new one that takes its place."""
        if not (self.current and self.is_fresh(program)):
            self.drop_current()
            self.current = self.new_lease(program)
        return self.current

    def is_fresh(self, program: Program) -> bool:
        lease = self.current
        wanted = self._python_for(program), self.ide_port
        return bool(
            lease and (lease.runner.python, lease.ide_port) == wanted and lease.is_fresh(program)
        )

    def new_lease(self, program: Program) -> Lease:
        python, env, target = self._python_for(program), program.env(), program.target
        # LangGraph reads its own settings when it is imported, which a spare has done already.
        early = {name: value for name, value in env.items() if name.startswith("LANGGRAPH_")}
        if not api_keys.fits_locale(env):
            early = {name: value for name, value in early.items() if value.isascii()}
            early["PYTHONUTF8"] = "1"
        runner = self._spare
        if runner and runner.alive and runner.python == python and not early:
            self._spare, self._preloaded = None, set()
        else:
            runner = Runner(RunnerProcess(python, early))
        lease = Lease(runner, program, env, self.ide_port)
        runner.on_events = lease.receive
        folder, data = str(target.folder), str(target.data_folder)
        runner.send(Configure(folder, program.import_paths, env, data, _key_names(program)))
        return lease

    def drop_current(self) -> None:
        if self.current:
            self.current.runner.kill()
            self.current = None

    def close(self) -> None:
        self.drop_current()
        self._drop_spare()

    def _drop_spare(self) -> None:
        if self._spare:
            self._spare.kill()
        self._spare, self._preloaded = None, set()

    def _python_for(self, program: Program) -> str:
        return self.python or find_python(program.target)


def _listing(target: Target) -> ListedGraph | None:
    if target.config_file is None:
        return None
    listed = api_keys.read_env_file(target) | target.env
    overridden = [
        name for name, value in listed.items() if (os.environ.get(name) or value) != value
    ]
    return ListedGraph(str(target.config_file), target.graph_id, overridden)


def _texts(program: Program) -> dict[str, str]:
    """What the runner imports in place of files, by path."""
    if not program.compiled:
        return dict(program.unsaved)
    return {str(program.file.with_stem(HELPERS_MODULE)): program.compiled.helpers}


def _key_names(program: Program) -> list[str]:
    return sorted({secret.name for secret in program.secrets})


def _digest(file: Path) -> str:
    try:
        return hashlib.sha256(file.read_bytes()).hexdigest()
    except OSError:
        return ""

"""Keeps a replay from starting a process, and a replayed tool from changing stored data."""

from __future__ import annotations

import builtins
import contextlib
import functools
import io
import multiprocessing.process
import os
import shutil
import sqlite3
import sys
import tempfile
import threading
import traceback
from pathlib import Path
from typing import Any

from ...core.paths import HELPERS_MODULE
from ...core.text import Text
from ...protocol.calls import Blocked
from ...protocol.events import Notice
from ..compat.patches import Patches
from ..failures import is_users
from ..tasks import current
from .recorder import Halted
from .tool_calls import replayed_bodies, running_tool
from .tracer import Tracing

_PROCESSES = {
    "subprocess.Popen": 1,
    "os.system": 0,
    "os.exec": 1,
    "os.posix_spawn": 1,
    "os.spawn": 2,
    "os.startfile": 0,
    "os.fork": None,
    "os.forkpty": None,
}
"""Python's audit events, each with the place of the command among its arguments."""
_FILE_CHANGES = ("os.remove", "os.rename", "os.rmdir", "shutil.rmtree")
_HARMLESS = ("platform", "uuid", "ctypes.util", "distro", "langsmith.env", "tempfile", "importlib")
"""These only ask what machine this is, or look after files of their own."""
_MCP = ("mcp.client.stdio",)
_SQL_READS = {
    *(sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION),
    *(sqlite3.SQLITE_RECURSIVE, sqlite3.SQLITE_PRAGMA),
    *(sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT),
}
_OURS = __name__.partition(".")[0]


def is_live() -> bool:
    """Whether the running code is one that a pin lets act for real in a replay."""
    recorder = Tracing.recorder()
    return bool(recorder and recorder.is_replay and not recorder.replaying)


def _refuse(kind: Blocked, what: Any) -> None:
    recorder = tracer.recorder if (tracer := Tracing.find()) else None
    callers = _library_callers()
    if not (tracer and recorder and recorder.replaying) or _any_within(callers, _HARMLESS):
        return
    what = " ".join(map(_text, what)) if isinstance(what, list | tuple) else _text(what)
    if not _any_within(callers, _MCP):
        recorder.block(kind, what)
    # The agent cannot be built without the server's list of tools.
    said = Text("The replay started the MCP server {command} to list its tools.", command=what)
    path = task.path if (task := current.get()) else ()
    tracer.emit(lambda pack: Notice("mcp-server-started", path, said))


def _text(word: Any) -> str:
    return os.fsdecode(word) if isinstance(word, bytes | os.PathLike) else str(word)


def _library_callers() -> list[str]:
    """The modules between here and the user's code. One that is being imported adds importlib."""
    modules = []
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module = frame.f_globals.get("__name__", "")
        is_programs = is_users(frame.f_code.co_filename) or module == HELPERS_MODULE
        if module != __name__ and (is_programs or module.startswith(_OURS)):
            break
        modules.append(module)
    return modules


def _any_within(modules: list[str], packages: tuple[str, ...]) -> bool:
    return any(f"{module}.".startswith(f"{name}.") for module in modules for name in packages)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _PROCESSES and guards.active:
        place = _PROCESSES[event]
        # Popen has been judged already when it comes to spawn.
        if event != "os.posix_spawn" or sys._getframe(1).f_globals["__name__"] != "subprocess":
            _refuse("process", event if place is None else arguments[place])
    elif event in _FILE_CHANGES and guards.active and running_tool.get():
        _refuse("file", arguments[0])


def _in_replayed_tool() -> bool:
    """An async driver does its work on a thread that knows nothing of the task."""
    in_tool = running_tool.get() or (current.get() is None and replayed_bodies)
    return bool(in_tool) and not is_live()


def _authorize(database: str, action: int, *details: Any) -> int:
    recorder = Tracing.recorder()
    if action in _SQL_READS or not (recorder and recorder.replaying and _in_replayed_tool()):
        return sqlite3.SQLITE_OK
    with contextlib.suppress(Halted):  # SQLite would swallow it. The task is halted all the same.
        recorder.block("database", database)
    return sqlite3.SQLITE_DENY


@functools.cache
def _listen() -> None:
    """An audit hook sees every way to start a process. It cannot be removed, only left idle."""
    sys.addaudithook(_audit)


class _ScratchFiles:
    """A tool that a replay has to run writes to copies, and reads those from then on."""

    def __init__(self) -> None:
        self._open, self._connect = io.open, sqlite3.connect
        self._lock = threading.RLock()
        """Tools run on several threads at once."""
        self._copies: dict[Path, Path] = {}
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def open(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        is_replayed = running_tool.get() and not is_live()
        if is_replayed and not isinstance(file, int) and not options.get("opener"):
            with self._lock:
                file = self._copy_of(Path(os.fsdecode(file)).absolute(), mode) or file
        return self._open(file, mode, *args, **options)

    def connect(self, database: Any, *args: Any, **options: Any) -> Any:
        """A connection that such a tool did not open itself cannot be given a copy."""
        name = os.fsdecode(database)
        is_ours = sys._getframe(1).f_globals.get("__name__", "").startswith(f"{_OURS}.")
        if is_ours or not guards.active or name in ("", ":memory:"):
            return self._connect(database, *args, **options)
        if _in_replayed_tool() and not name.startswith("file:"):
            with self._lock:
                return self._connect(
                    self._copy_of_database(Path(name).absolute()), *args, **options
                )
        # SQLite asks only as it prepares a statement, so none may be kept for later.
        connection = self._connect(database, *args, **{**options, "cached_statements": 0})
        if "mode=memory" not in name:
            connection.set_authorizer(functools.partial(_authorize, name))
        return connection

    def _copy_of_database(self, file: Path) -> Path:
        if file not in self._copies:
            copy = self._new_copy(file)
            if file.is_file():
                old, new = map(contextlib.closing, map(self._connect, (file, copy)))
                with old as source, new as target:
                    source.backup(target)
            self._copies[file] = copy
        return self._copies[file]

    def _new_copy(self, file: Path) -> Path:
        self._folder = self._folder or tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        return Path(self._folder.name, f"{len(self._copies)}-{file.name}")

    def _copy_of(self, file: Path, mode: str) -> Path | None:
        if file not in self._copies and set(mode) & set("wax+") and guards.active:
            copy = self._new_copy(file)
            if set(mode) & set("ar") and file.is_file():
                with self._open(file, "rb") as old, self._open(copy, "wb") as new:
                    shutil.copyfileobj(old, new)
            self._copies[file] = copy
        return self._copies.get(file)

    def close(self) -> None:
        self._copies.clear()
        if self._folder:
            self._folder.cleanup()


def _install(patches: Patches) -> None:
    start = multiprocessing.process.BaseProcess.start

    def guarded(process: Any) -> None:  # Its way to spawn raises no audit event.
        if patches.active:
            _refuse("process", process.name)
        start(process)

    _listen()
    patches.replace(multiprocessing.process.BaseProcess, "start", guarded)
    files = _ScratchFiles()
    patches.on_undo(files.close)
    for module in (builtins, io):
        patches.replace(module, "open", files.open)
    for module in (sqlite3, sqlite3.dbapi2):
        patches.replace(module, "connect", files.connect)


guards = Patches(_install)

"""Copies a thread out of a database, into a project's own history."""

from __future__ import annotations

import contextlib
import itertools
import re
import time

from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.remote.backend import RemoteBackend
from studio.debugger.program import Program
from studio.debugger.threads.history import ADD_THREAD, History
from studio.protocol.remote import CopyThread

_CLASS = re.compile(r"^class +(\w+)", re.MULTILINE)


async def copy_thread(
    remote: RemoteBackend, thread_id: str, history: History, program: Program
) -> str:
    """Returns the copy's id: the thread's own, with a number if that is taken."""
    remote.require(Ability.COPY_THREADS)
    thread = await remote.read(thread_id)
    ended = thread.branches[-1].ended
    copy = _free_id(history, thread_id)
    with contextlib.closing(history.claim(copy)):
        now, status = time.time(), ended.status if ended else "paused"
        with history.database() as db:
            row = (copy, history.owner, thread.name, status, now, now)
            db.execute(ADD_THREAD, row)
        file = str(history.file)
        request = CopyThread(remote.address, thread_id, file, copy, _classes(program))
        await remote.connection.call(request)
    return copy


def _free_id(history: History, wanted: str) -> str:
    names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
    with history.database() as db:
        query = "SELECT 1 FROM events WHERE thread = ?"
        return next(name for name in names if not db.execute(query, (name,)).fetchone())


def _classes(program: Program) -> dict[str, str]:
    """The module of each class of the local code, found without running it."""
    found: dict[str, str] = {}
    for file in sorted(program.file.parent.glob("*.py")):
        with contextlib.suppress(OSError):
            names = _CLASS.findall(file.read_text("utf-8", errors="replace"))
            module = ".".join([*program.module.split(".")[:-1], file.stem])
            found |= dict.fromkeys(names, module)
    own = program.version_text if program.source is None else program.source
    return found | dict.fromkeys(_CLASS.findall(own), program.module)

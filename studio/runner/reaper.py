"""On Linux, a parent for the runner that ends all it started once it or the editor has gone.

It is a process of its own because a node may hold the interpreter's lock for ever, or crash.
SIGTERM asks it to end the runner.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import select
import signal
import sys
import threading
from pathlib import Path
from typing import NoReturn

assert sys.platform == "linux"

_PR_SET_CHILD_SUBREAPER = 36


def start_reaper() -> None:
    """Returns only in the child, which goes on as the runner."""
    # Orphans become our children, even those that have left the process group.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if runner := os.fork():
        # Python's handler would never run for a signal that came just before `os.wait`.
        signals, wakeup = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(wakeup)
        signal.signal(signal.SIGTERM, lambda *_: None)
        os.closerange(1, 3)
        threading.Thread(target=_watch_editor, args=[runner, signals], daemon=True).start()
        while (ended := os.wait())[0] != runner:
            pass
        _end_children()
        _exit_as(os.waitstatus_to_exitcode(ended[1]))


def _watch_editor(runner: int, signals: int) -> None:
    """End the runner once the editor hangs up or sends its signal."""
    ends = select.poll()
    ends.register(0, 0)
    ends.register(signals, select.POLLIN)
    ends.poll()
    _kill(runner)


def _kill(pid: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(pid, signal.SIGKILL)


def _end_children() -> None:
    while children := list(filter(_is_child, Path("/proc").glob("[0-9]*"))):
        for child in children:
            _kill(int(child.name))
        os.wait()  # By now its own children are ours.


def _is_child(process: Path) -> bool:
    try:
        return f"\nPPid:\t{os.getpid()}\n".encode() in (process / "status").read_bytes()
    except OSError:
        return False


def _exit_as(code: int) -> NoReturn:
    if code < 0:
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    os._exit(code)

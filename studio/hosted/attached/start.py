"""Lets a window follow the runs of this process, and of each that is forked from it."""

from __future__ import annotations

import atexit
import concurrent.futures.thread  # noqa: F401  Its exit hook must be older than ours.
import os
import sys

from ...engine.hosting.program import Program
from ..environment import Settings
from . import keep_alive
from .window import Window


def attach(program: Program, settings: Settings) -> None:
    window = program.follower = Window(program, settings.window)

    def in_child() -> None:
        nonlocal window
        window.disown()
        window = program.follower = Window(program, settings.window)

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=in_child)
    atexit.register(lambda: window.close())
    if "exit" in settings.keep_alive:
        keep_alive.at_exit(lambda: window)
    if "failure" in settings.keep_alive:
        keep_alive.at_failure(lambda: window)

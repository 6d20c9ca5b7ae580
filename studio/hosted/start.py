"""Opens the engine in a program that has just imported LangGraph."""

from __future__ import annotations

import atexit
from pathlib import Path

from ..engine.hosting.program import Program
from .environment import Settings
from .report import say


def start() -> Program:
    settings = Settings.inherited()
    limit = int(settings.megabytes * 1_000_000)
    program = Program(Path(settings.data_folder), Path(settings.folder), limit, settings.record)
    program.open()
    atexit.register(_finish, program)
    if settings.window:
        from .attached.start import attach  # A program with no window has no use for it.

        attach(program, settings)
    return program


def _finish(program: Program) -> None:
    program.close()
    if program.problem:
        say(f"did not record every run. {program.problem}")

"""Breakpoints at lines. In a drawn project they hold on to a field, as its lines move about."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import reading
from studio.core.statements import Statements
from studio.debugger.program import Program
from studio.model.syntax import parse_module
from studio.notebooks.cells import place_text
from studio.notebooks.script import script_of
from studio.protocol.requests import Breakpoint
from studio.target import is_notebook

if TYPE_CHECKING:
    from studio.compiler import Module


def in_file(file: Path, line: int, condition: str = "", text: str | None = None) -> Breakpoint:
    """A breakpoint at this line, or the next that has code. `text` is the file as it is shown."""
    if "site-packages" in file.parts:
        raise StudioError(
            ErrorCode.REQUEST,
            "{file} is part of a library. A run pauses only in your own code.",
            file=file,
        )
    if text is None and is_notebook(file):
        text = script_of(file, "").text
    with reading(file, ErrorCode.REQUEST):
        text = file.read_bytes().decode(errors="replace") if text is None else text
    try:
        line = Statements(text, parse_module).place(line, file.name)
    except StudioError:
        if not is_notebook(file):
            raise
        raise StudioError(
            ErrorCode.REQUEST,
            "A run never comes to {where}. Choose a line of code inside a function.",
            where=place_text(file, line),
        ) from None
    return Breakpoint("line", condition=condition, file=str(file.resolve()), line=line)


def in_module(module: Module, line: int, condition: str = "") -> Breakpoint:
    """The same for a line of a drawn project's generated code."""
    line = Statements(module.source, parse_module).place(line, f"{module.name}.py")
    anchor, line = module.anchors[line - 1]
    return Breakpoint("line", condition=condition, anchor=anchor, line=line)


def generated_lines(point: Breakpoint, module: Module) -> list[int]:
    """Where an anchored breakpoint is now. It is nowhere once its line has been deleted."""
    wanted = point.anchor, point.line
    return [number for number, anchor in enumerate(module.anchors, 1) if anchor == wanted]


def located(points: Iterable[Breakpoint], program: Program | None) -> list[Breakpoint]:
    """The breakpoints as a runner takes them, each line with its file."""
    found = []
    for point in points:
        if not point.anchor:
            found.append(point)
        elif program and program.compiled:
            found += [
                replace(point, anchor=(), file=str(program.file), line=line)
                for line in generated_lines(point, program.compiled)
            ]
    return found

"""Reads `--break-line`."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from studio.core.errors import ErrorCode, StudioError
from studio.debugger import lines
from studio.debugger.program import Program
from studio.notebooks.cells import text_line
from studio.protocol.requests import Breakpoint
from studio.target import is_notebook

if TYPE_CHECKING:
    from studio.compiler import Module

_OPTION = re.compile(r"(.+?)(?:(?<=\.ipynb):(\d{1,9}))?:([1-9]\d{0,8})(?:\s+if\s+(.+))?", re.DOTALL)
_MARK = "#\N{OBJECT REPLACEMENT CHARACTER}"


def line_breakpoint(option: str, program: Program) -> Breakpoint:
    """A file is looked for in the working folder, and then in the target's."""
    if not (parts := _OPTION.fullmatch(option.strip())):
        raise StudioError(
            ErrorCode.REQUEST,
            "--break-line {text} is not FILE:LINE or 'FILE:LINE if PYTHON'. Lines count from 1.",
            text=option,
        )
    name, cell, number, condition = parts.groups("")
    file = Path(name) if Path(name).is_file() else program.target.folder / name
    if (module := program.compiled) and file.resolve() == program.file.resolve():
        return lines.in_module(module, int(number), condition)
    if module and file.resolve() == program.target.file.resolve():
        return lines.in_module(module, _generated_line(file, int(number), module), condition)
    if file.suffix in (".toml", ".json"):
        raise StudioError(ErrorCode.REQUEST, "{file} has none of this graph's code.", file=name)
    if is_notebook(file) and not cell:
        raise StudioError(ErrorCode.REQUEST, "Name the cell too: {file}:CELL:LINE.", file=name)
    line = text_line(file, int(cell), int(number)) if cell else int(number)
    return lines.in_file(file, line, condition)


def _generated_line(file: Path, number: int, module: Module) -> int:
    """A mark at the start of the line shows, once the file is parsed, which field has it."""
    rows = file.read_text("utf-8-sig").split("\n")
    rows[number - 1 : number] = [_MARK + row for row in rows[number - 1 : number]]
    try:
        tables = tomllib.loads("\n".join(rows))
    except tomllib.TOMLDecodeError:
        tables = {}
    for name, text in _fields(tables, ""):
        if _MARK in text:
            anchor = name, text.partition(_MARK)[0].count("\n") + 1
            if anchor in module.anchors:
                return module.anchors.index(anchor) + 1
    raise StudioError(
        ErrorCode.REQUEST,
        "Line {line} of {file} is not in a code field that the graph runs.",
        line=number,
        file=file.name,
    )


def _fields(tables: dict[str, Any], graph: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each text of a graph, under its name in `Module.anchors`."""
    owners = [("", "", tables)]
    owners += [("router", router.get("from"), router) for router in tables.get("routers", ())]
    for section, sort in (("nodes", "node"), ("tools", "tools"), ("models", "models")):
        owners += [(sort, name, table) for name, table in tables.get(section, {}).items()]
    seen: list[tuple[str, ...]] = []
    for sort, name, table in owners:
        for field, text in table.items():
            if isinstance(text, str):
                yield (graph, sort, name, str(seen.count((sort, name, field))), field), text
                seen.append((sort, name, field))
    for name, inner in tables.get("graphs", {}).items():
        yield from _fields(inner, name)

"""Reads a notebook's code cells, and maps the lines of their joined text back to them."""

from __future__ import annotations

import ast
import contextlib
import functools
import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.files import reading
from studio.core.text import Text
from studio.model.syntax import parse_module
from studio.target import is_notebook

MAX_FILE = 50_000_000
MAX_CODE = 2_000_000
MAX_LINES = 20_000
SKIP_TAG, RUN_TAG = "skip-execution", "run-on-load"
_PYTHON_CELL = re.compile(r"%%(time|capture|prun)\b")
_MAGIC = re.compile(r"[%!?]|(pip|conda|uv|cd|ls|pwd)\b|[\w.]+\?\??$")
_LINE_END = re.compile(r"\r\n|\r|\n")
_MOST_MAGICS = 100


@dataclass(frozen=True)
class Cell:
    number: int
    """Its place among all the cells, from 1, as Jupyter's status bar counts."""
    above: int
    """How many lines of the joined text come before its first."""
    lines: tuple[str, ...]
    """Its lines, with IPython's own turned into Python or into comments."""
    tags: tuple[str, ...]
    statements: list[ast.stmt]
    error: SyntaxError | None = None
    """Why this Python refuses it. It has statements all the same if a newer one takes it."""

    @property
    def is_broken(self) -> bool:
        return bool(self.error) and not self.statements


def read_cells(file: Path) -> list[Cell]:
    with reading(file, ErrorCode.DOCUMENT):
        about = file.stat()
        if about.st_size > MAX_FILE:
            raise StudioError(
                ErrorCode.DOCUMENT,
                "{file} is larger than {size} MB. Clear its outputs.",
                file=file,
                size=MAX_FILE // 10**6,
            )
        return _read(file, about.st_mtime_ns, about.st_ctime_ns, about.st_size)


def cell_line(file: str | Path, line: int) -> tuple[int, int] | None:
    """The cell, and the line in it, for a line of a notebook's text. Other files have none."""
    with suppressed(ErrorCode.DOCUMENT):
        for cell in read_cells(Path(file)) if is_notebook(file) else ():
            if 0 < line - cell.above <= len(cell.lines):
                return cell.number, line - cell.above
    return None


def text_line(file: Path, number: int, line: int) -> int:
    """The reverse of `cell_line`."""
    for cell in read_cells(file):
        if cell.number == number and 0 < line <= len(cell.lines):
            return cell.above + line
    raise StudioError(
        ErrorCode.REQUEST,
        "{file} has no code at cell {cell}, line {line}. Text cells count too.",
        file=file.name,
        cell=number,
        line=line,
    )


def line_name(file: str | Path, line: int) -> str:
    """What follows a file's name and a colon: `12`, or in a notebook `CELL:LINE`."""
    return ":".join(map(str, cell_line(file, line) or [line]))


def place_text(file: str | Path, line: int) -> Text:
    name = Path(file).name
    if found := cell_line(file, line):
        return Text("{file}, cell {cell}, line {line}", file=name, cell=found[0], line=found[1])
    return Text("{file}, line {line}", file=name, line=line)


@functools.lru_cache(8)
def _read(file: Path, *stamp: int) -> list[Cell]:
    cells, above = [], 2  # The text has a first line of its own, and each cell has a heading.
    sources = _sources(file)
    _check_length(file, [source for _, source, _ in sources])
    for number, source, tags in sources:
        lines = _LINE_END.split(source.rstrip())
        statements, error = _parse(lines)
        for statement in statements:
            ast.increment_lineno(statement, above)
        cells.append(Cell(number, above, tuple(lines), tags, statements, error))
        above += len(lines) + 2
    return cells


def _check_length(file: Path, sources: list[str]) -> None:
    """It comes before any parsing, which takes seconds for a megabyte."""
    if sum(len(source.encode()) for source in sources) > MAX_CODE:
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{file} has over {size} MB of code. Move data to files beside it.",
            file=file,
            size=MAX_CODE // 10**6,
        )
    if sum(len(_LINE_END.split(source.rstrip())) for source in sources) > MAX_LINES:
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{file} has over {most} lines of code. Move some to a module.",
            file=file,
            most=f"{MAX_LINES:,}",
        )


def _sources(file: Path) -> list[tuple[int, str, tuple[str, ...]]]:
    try:
        book: Any = json.loads(file.read_bytes())
        language = book.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        found = [
            (number, "".join(cell["source"]), tuple(cell.get("metadata", {}).get("tags", ())))
            for number, cell in enumerate(book["cells"], 1)
            if cell["cell_type"] == "code"
        ]
        "".join(source for _, source, _ in found).encode()
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError) as error:
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{file} is not a notebook of format 4 ({error}). Open it in Jupyter and save it.",
            file=file,
            error=f"{type(error).__name__}: {error}",
        ) from None
    if not str(language).lower().startswith("python"):
        raise StudioError(
            ErrorCode.DOCUMENT, "{file} is in {language}, not Python.", file=file, language=language
        )
    return found


def _parse(lines: list[str]) -> tuple[list[ast.stmt], SyntaxError | None]:
    """Rewrites `lines`. Only a line that Python refuses is a magic, so strings stay whole."""
    first = next((line for line in lines if line.strip()), "")
    if first.lstrip().startswith("%%") and not _PYTHON_CELL.match(first.lstrip()):
        lines[:] = [f"# {line}" for line in lines]
    elif first[:1].isspace():
        lines[:] = textwrap.dedent("\n".join(lines)).split("\n")
    # Each magic costs another parse of the whole cell.
    has_too_many = sum(line.lstrip().startswith(("%", "!")) for line in lines) > _MOST_MAGICS
    for _ in range(1 if has_too_many else _MOST_MAGICS + 1):
        try:
            return parse_module("\n".join(lines)).body, None
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if (python := _as_python(lines[at])) is None:
                return _parse_newer(lines, error)
            while lines[at].endswith("\\") and at + 1 < len(lines):
                lines[at], python, at = python, f"# {lines[at + 1]}", at + 1
            lines[at] = python
        except (ValueError, RecursionError, MemoryError):
            return [], SyntaxError("it is too deeply nested, or is not text")
    return [], SyntaxError(f"it has over {_MOST_MAGICS} magics")


def _parse_newer(lines: list[str], error: SyntaxError) -> tuple[list[ast.stmt], SyntaxError]:
    """The notebook's Python may be newer than the editor's."""
    from studio.model.analysis.newer_syntax import (
        without_newer_syntax,  # It loads libcst, which is slow.
    )

    with contextlib.suppress(SyntaxError):
        return parse_module(without_newer_syntax(["\n".join(lines)])).body, error
    return [], error


def _as_python(line: str) -> str | None:
    code = line.strip()
    indent = line[: len(line) - len(line.lstrip())]
    if found := re.fullmatch(r"%(?:set_)?env +(\w+)[= ] *([^$]*)", code):
        return f'{indent}__import__("os").environ[{found[1]!r}] = {found[2]!r}'
    if found := re.fullmatch(r"%cd +(?:-q +)?['\"]?([^$'\"{]+)['\"]?", code):
        return f'{indent}__import__("os").chdir({found[1]!r})'
    if found := re.fullmatch(r"%time +(.+)", code):
        return indent + found[1]
    if found := re.fullmatch(r"([\w, ]+)= *([%!].*)", code):
        return f"{indent}{found[1]}= get_ipython().getoutput({found[2]!r})"
    if _MAGIC.match(code):
        return f"{indent}pass  # {code}" if indent else f"# {code}"
    return None

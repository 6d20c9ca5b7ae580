"""A Python file as text and syntax, and places in it."""

from __future__ import annotations

import ast
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.syntax import first_line
from studio.core.text import Text
from studio.model.decoding import declared_encoding
from studio.model.records import SourceSpan
from studio.notebooks.cells import line_name
from studio.source.index import Index
from studio.source.parsing import Pieces, parse_pieces

MAX_BYTES = 2_000_000


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{file} is larger than {size} MB. Split it up.",
            file=path,
            size=MAX_BYTES // 1_000_000,
        )


class SourceFile:
    """Offsets count bytes of `utf8`, as `ast` does. Line ends are kept as they are."""

    def __init__(self, path: Path, data: bytes, earlier: SourceFile | None = None) -> None:
        self.path = path
        self.data = data
        check_size(path, len(data))
        try:
            self.encoding = declared_encoding(data)
            self.text = data.decode(self.encoding)
            self._pieces: Pieces = parse_pieces(self.text, earlier._pieces if earlier else {})
        except SyntaxError as error:
            where = Text("{file}, line {line}", file=path, line=line_name(path, error.lineno or 0))
            raise StudioError(
                ErrorCode.DOCUMENT,
                "{where}: {cause} Correct it there.",
                where=where if error.lineno else path,
                cause=error.msg if error.msg.endswith("?") else f"{error.msg}.",
            ) from None
        except UnicodeDecodeError:
            raise StudioError(
                ErrorCode.DOCUMENT, "{file} is not UTF-8 text. Save it as UTF-8.", file=path
            ) from None
        except (RecursionError, MemoryError):
            raise StudioError(
                ErrorCode.DOCUMENT, "{file} is too long or too deeply nested to be read.", file=path
            ) from None
        except (ValueError, LookupError) as error:
            raise StudioError(
                ErrorCode.DOCUMENT,
                "{file} cannot be read as Python: {error}.",
                file=path,
                error=error,
            ) from None
        self.tree = ast.Module([x for piece in self._pieces.values() for x in piece], [])
        self.utf8 = self.text.encode()
        self.lines = self.utf8.splitlines(keepends=True)
        self.starts = [0, *itertools.accumulate(map(len, self.lines))]

    @cached_property
    def index(self) -> Index:
        return Index(self.tree, self.utf8, self.starts)

    @cached_property
    def rebound(self) -> set[str]:
        """The shared names that functions assign, and the `.attributes` set more than once."""
        declared = re.findall(r"^[ \t]+(?:global|nonlocal) ([\w, ]+)", self.text, re.MULTILINE)
        stored = Counter(re.findall(r"\bself(\.\w+) *(?::[^=\n]+)?[-+|]?=(?!=)", self.text))
        names = {name.strip() for line in declared for name in line.split(",")}
        return names | {name for name, count in stored.items() if count > 1}

    @cached_property
    def newline(self) -> str:
        return "\r\n" if self.lines and self.lines[0].endswith(b"\r\n") else "\n"

    def between(self, start: int, end: int) -> str:
        return self.utf8[start:end].decode()


def source_file(path: Path, data: bytes) -> SourceFile:
    """An edit reads the program again; what it left alone needs no second parse."""
    versions = _versions(path)
    earlier = list(versions)
    if not (file := next((each for each in earlier if each.data == data), None)):
        file = SourceFile(path, data, earlier[-1] if earlier else None)
        versions.append(file)
    return file


@lru_cache(maxsize=256)
def _versions(path: Path) -> deque[SourceFile]:
    return deque(maxlen=2)  # A tree is many times the size of its text.


@dataclass(frozen=True)
class Place:
    file: SourceFile
    node: Any
    """An expression, a statement or another node of `ast` that has a position."""

    @property
    def line(self) -> int:
        return first_line(self.node)

    @property
    def end_line(self) -> int:
        return int(self.node.end_lineno)

    @property
    def start(self) -> int:
        return self.file.starts[self.line - 1] + int(self.node.col_offset)

    @property
    def end(self) -> int:
        return self.file.starts[self.end_line - 1] + int(self.node.end_col_offset)

    @property
    def text(self) -> str:
        return self.file.between(self.start, self.end)

    @property
    def indent(self) -> str:
        line = self.file.lines[self.line - 1]
        return line[: len(line) - len(line.lstrip(b" \t"))].decode()

    @property
    def span(self) -> SourceSpan:
        # A link in a chain of calls stands where its method is named, not where the chain begins.
        line = self.node.func.end_lineno if isinstance(self.node, ast.Call) else None
        return SourceSpan(str(self.file.path), line or self.line, self.end_line)

    @property
    def where(self) -> str:
        return f"{self.file.path.name}:{line_name(self.file.path, self.span.line)}"

    @property
    def parent(self) -> ast.AST:
        return self.file.index.parent(self.node)

    def holds(self, other: Place) -> bool:
        return other.file is self.file and self.start <= other.start and other.end <= self.end

    def at(self, node: ast.AST) -> Place:
        return Place(self.file, node)

    def statements(self) -> Iterator[Place]:
        """The statements that hold this place, from the nearest outwards."""
        return (place for place in self.outwards() if isinstance(place.node, ast.stmt))

    def outwards(self) -> Iterator[Place]:
        place = self
        while not isinstance(place.node, ast.Module):
            yield place
            place = place.at(place.parent)

"""The Python files in a folder, and those among them that belong with a program."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Container, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from studio.core.errors import ErrorCode, suppressed
from studio.source.text import MAX_BYTES, SourceFile, source_file

MAX_RELATED_FILES = 5_000
_SKIPPED = {"node_modules", "site-packages", "__pycache__", "venv", "build", "dist", "tests"}
_IMPORT = re.compile(r"^[ \t]*(?:from [\w. ]+)?import (?:\([^)]*\)|.*)", re.MULTILINE)
_FROM_LIBRARY = re.compile(r"\s*from (langgraph|langchain|langchain_core)[. ]")
"""An import from `langgraph.graph` says nothing about a file called graph.py."""


def walk(folder: Path) -> Iterator[str]:
    """The paths of all files and folders, except hidden ones, tests and installed packages."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(x for x in folders if x not in _SKIPPED and not x.startswith("."))
        yield from (f"{parent}{os.sep}{name}" for name in ("", *sorted(names)))


def python_files(folder: Path, texts: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """The texts, and the folder's other Python files."""
    files = dict(texts)
    for name in islice(walk(folder), MAX_RELATED_FILES):
        if name.endswith(".py") and (path := Path(name)) not in texts:
            with suppress(OSError), path.open("rb") as stream:
                files[path] = stream.read(MAX_BYTES + 1)
    return files


class RelatedFiles:
    """The files that were read, the files that they import, and the files that import them."""

    def __init__(
        self, folder: Path, read: Mapping[Path, SourceFile], texts: Mapping[Path, bytes]
    ) -> None:
        """Takes the files that were `read`, with `texts` standing in for those on disk."""
        self._read = read
        self._others = {
            path: (data, data.decode(errors="replace"))
            for path, data in python_files(folder, texts).items()
            if path not in read
        }

    def having(
        self, words: Collection[str], pattern: str, but: Container[SourceFile] = ()
    ) -> Iterator[SourceFile]:
        """The files that have one of the words and match the pattern. Only these are parsed."""

        def matches(text: str) -> bool:
            return any(word in text for word in words) and bool(re.search(pattern, text))

        yield from (file for file in self._read.values() if file not in but and matches(file.text))
        for path, (data, text) in self._others.items():
            if matches(text) and self._belongs(path, text):
                with suppressed(ErrorCode.DOCUMENT):
                    yield source_file(path, data)

    def is_needed(self, file: SourceFile) -> bool:
        """Whether the program imports a file, rather than the other way round."""
        return file.path in self._read or _module_name(file.path) in self._imports

    def imports(self, file: SourceFile, others: Collection[SourceFile], name: str) -> bool:
        """Whether a file imports one of the others, or anything called `name`."""
        names = {name, *(_module_name(other.path) for other in others)}
        return not _imported(file.text).isdisjoint(names)

    def _belongs(self, path: Path, text: str) -> bool:
        read = map(_module_name, self._read)
        return _module_name(path) in self._imports or not _imported(text).isdisjoint(read)

    @cached_property
    def _imports(self) -> set[str]:
        return {word for file in self._read.values() for word in _imported(file.text)}


def _module_name(path: Path) -> str:
    return path.parent.name if path.stem == "__init__" else path.stem


def _imported(text: str) -> set[str]:
    own = (line for line in _IMPORT.findall(text) if not _FROM_LIBRARY.match(line))
    return set(re.findall(r"\w+", " ".join(own)))

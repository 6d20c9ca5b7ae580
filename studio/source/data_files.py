"""The data files of a project, as far as opening a program may look at them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

MAX_DATA_BYTES = 100_000
_MOST_ENTRIES = 500
_SUFFIXES = (".yaml", ".yml", ".json", ".toml", ".md", ".txt", ".prompt", ".j2", ".jinja")


class DataFiles:
    """A program may name any file, so only plain data inside its project is read."""

    def __init__(self, root: Path, starts: Sequence[Path]) -> None:
        """`starts` are the folders in which the program may be started, the likeliest first."""
        self._root, self._starts = root.resolve(), starts
        self.read: dict[Path, bytes] = {}
        self.written: set[Path] = set()
        """The files that the program writes, whose contents only a run can tell."""

    def find(self, path: Path) -> Path | None:
        with suppress(OSError, ValueError, RuntimeError):
            found = next((x for start in self._starts if (x := start / path).exists()), None)
            if found and (real := found.resolve()).is_relative_to(self._root):
                return None if real.name.startswith(".") and real.is_file() else real
        return None

    def text(self, path: Path) -> str | None:
        file = self.find(path)
        if not file or file in self.written or file.suffix not in _SUFFIXES:
            return None
        with suppress(OSError, UnicodeDecodeError):
            if file.is_file() and file.stat().st_size <= MAX_DATA_BYTES:
                data = self.read.setdefault(file, file.read_bytes())
                return data.decode().replace("\r\n", "\n").replace("\r", "\n")
        return None

    def matches(self, path: Path, pattern: str) -> list[Path] | None:
        """What `path.glob` gives. A search through all the folders below is left to the run."""
        if (folder := self.find(path)) and "**" not in pattern and ".." not in pattern:
            with suppress(OSError, ValueError, NotImplementedError):
                found = list(islice(folder.glob(pattern), _MOST_ENTRIES + 1))
                if 0 < len(found) <= _MOST_ENTRIES:
                    return sorted(path / each.relative_to(folder) for each in found)
        return None

"""Puts a package on disk, and never over a change that was made by hand without being told to."""

from __future__ import annotations

import difflib
import hashlib
import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from studio.compiler.export import writing_files
from studio.compiler.package.contents import Extras, Package
from studio.core.errors import ErrorCode, StudioError
from studio.core.files import folders_for, write_together
from studio.core.text import Text

RECORD = ".sgstudio-export.json"


@dataclass(frozen=True)
class Conflict:
    """A file that was edited, or put there, by hand, and that the export would now change."""

    path: str
    theirs: bytes
    ours: bytes

    @property
    def diff(self) -> str:
        try:
            old, new = (data.decode().splitlines() for data in (self.theirs, self.ours))
        except UnicodeDecodeError:
            return Text(
                "{file} is not text: {old} bytes on disk, {new} in the export.\n",
                file=self.path,
                old=f"{len(self.theirs):,}",
                new=f"{len(self.ours):,}",
            )
        names = f"{self.path} (on disk)", f"{self.path} (new export)"
        return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, *names, lineterm=""))


class Export:
    """A package and the folder that it goes to. Nothing changes until `write`."""

    def __init__(self, package: Package, destination: Path) -> None:
        self.package, self.destination = package, destination
        self._exported: dict[str, str] = _record(destination).get("files", {})
        self._found = {path: self._read(path) for path in {**self._exported, **package.files}}
        self.conflicts = [
            Conflict(path, found, data)
            for path, data in package.files.items()
            if (found := self._found[path]) is not None and self._is_edited(path)
            # An edit stays without a question as long as the export's own version is the same.
            if _digest(data) not in (_digest(found), self._exported.get(path))
        ]

    @property
    def module(self) -> Path:
        return self.destination / self.package.name / "graph.py"

    def write(self, overwrite: Collection[str] = ()) -> list[str]:
        """Write all but the edited files not named in `overwrite`. Returns those that were kept."""
        for path, found in self._found.items():
            if self._read(path) != found:
                raise StudioError(
                    ErrorCode.EXPORT,
                    "{file} has just changed. Export again.",
                    file=self.destination / path,
                )
        kept = [
            path
            for path, found in self._found.items()
            if found is not None and self._is_edited(path) and path not in overwrite
            if path not in self.package.files or _digest(found) != _digest(self.package.files[path])
        ]
        files = {path: _digest(data) for path, data in self.package.files.items()}
        for conflict in self.conflicts:
            if conflict.path in kept:  # It still lacks this version, so the next export asks again.
                files[conflict.path] = self._exported.get(conflict.path, "")
        record = {**asdict(self.package.extras), "files": dict(sorted(files.items()))}
        contents = {
            self.destination / path: data
            for path, data in self.package.files.items()
            if path not in kept and data != self._found[path]
        }
        contents[self.destination / RECORD] = (json.dumps(record, indent=2) + "\n").encode()
        with writing_files(self.destination):
            with folders_for(contents):
                write_together(contents)
            for path in self._found.keys() - self.package.files.keys() - set(kept):
                self._remove(path)
        return kept

    def _is_edited(self, path: str) -> bool:
        return _digest(self._found[path] or b"") != self._exported.get(path)

    def _read(self, path: str) -> bytes | None:
        file = self.destination / path
        if not file.resolve().is_relative_to(self.destination.resolve()):
            raise StudioError(
                ErrorCode.EXPORT,
                "{file} leads out of {destination}. Export to another folder.",
                file=file,
                destination=self.destination,
            )
        with writing_files(file), suppress(FileNotFoundError):
            return file.read_bytes()
        return None

    def _remove(self, path: str) -> None:
        (self.destination / path).unlink(missing_ok=True)
        for folder in (self.destination / part for part in Path(path).parents[:-1]):
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()


def last_extras(destination: Path) -> Extras:
    """What the last export to this folder took."""
    record = _record(destination)
    return Extras(bool(record.get("server")), bool(record.get("documents")))


def _record(destination: Path) -> dict[str, Any]:
    """What the last export noted. With no record, every file there counts as the user's."""
    try:
        record = json.loads((destination / RECORD).read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) and isinstance(record.get("files"), dict) else {}


def _digest(data: bytes) -> str:
    # Git may change line ends on checkout, which is no edit.
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r\n", b"\n")).hexdigest()[:32]

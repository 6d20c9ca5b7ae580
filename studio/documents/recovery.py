"""Copies of unsaved edits. They live in the user's own folder, never beside the project.

Each open document writes a copy of its own, and its window holds a lock beside it. The system
frees the lock when the window ends in any way, and only then is the copy offered to others.
"""

from __future__ import annotations

import base64
import contextlib
import hashlib
import json
import os
import tempfile
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from studio.core.files import write_atomically
from studio.debugger.user_folder import state_folder
from studio.documents.files import read_if_present
from studio.target import Target

if TYPE_CHECKING:
    from filelock import FileLock


class Draft(NamedTuple):
    """Code that was typed for a node or its router, and that the program could not take yet."""

    graph: str
    node: str
    router: int | None
    """The router's place among the node's routers, from 0."""
    field: str
    text: str


@dataclass(frozen=True)
class Copy:
    file: Path
    time: float
    contents: Mapping[Path, bytes]
    drafts: Sequence[Draft]
    bases: Mapping[Path, bytes | None] | None
    """The saved files that were edited. The first release did not note them."""

    def discard(self) -> None:
        _remove(self.file)


class Copies:
    """A target's recovery copies, as one open document sees them."""

    def __init__(self, target: Target) -> None:
        self._target, self._key = target, _key_of(target.file, target.entry)
        self._own = state_folder("recovery") / f"{self._key}.{uuid.uuid4().hex[:12]}.json"

    @cached_property
    def _lock(self) -> FileLock:
        return _lock_of(self._own)

    def hold(self) -> None:
        """Keep our copy from being offered to other windows, until `release`."""
        self._own.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.is_locked:
            self._lock.acquire()

    def release(self) -> None:
        self._lock.release()
        _remove(Path(self._lock.lock_file))

    def keep(
        self,
        contents: Mapping[Path, bytes],
        bases: Mapping[Path, bytes | None],
        drafts: Sequence[Draft],
    ) -> None:
        self._own.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        kept = {"files": _encoded(contents), "drafts": drafts, "bases": _encoded(bases)}
        place = {"target": str(self._target.file)}
        write_atomically(self._own, json.dumps(kept | place).encode())

    def discard_own(self) -> None:
        _remove(self._own)

    def abandoned(self) -> list[Copy]:
        """The copies whose windows have ended, the newest first."""
        found = []
        for file in self._own.parent.glob("*.json"):
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                if file != self._own and (copy := self._read_if_ours(file)):
                    with (lock := _lock_of(file)):  # Its `Timeout` is an `OSError`.
                        _remove(Path(lock.lock_file))
                        found.append(copy)
        return sorted(found, key=lambda copy: copy.time, reverse=True)

    def _read_if_ours(self, file: Path) -> Copy | None:
        """A copy of this target, or of one that has gone and whose saved files are now here."""
        kept = json.loads(file.read_bytes())
        if file.name.startswith(self._key):
            return _copy(file, kept, Path)
        old, new = Path(kept["target"]), self._target.file
        if old.exists() or not file.name.startswith(_key_of(old, self._target.entry)):
            return None

        def moved(name: str) -> Path:
            return Path(os.path.normpath(new.parent / os.path.relpath(name, old.parent)))

        copy = _copy(file, kept, moved)
        bases = (copy.bases or {}).items()
        is_same = bases and all(read_if_present(path) == base for path, base in bases)
        return copy if is_same and old.name == new.name else None


def set_aside(contents: Mapping[Path, bytes]) -> Path:
    """Keep the side of a conflict that the user did not choose. Returns the folder it is in."""
    parent = state_folder("replaced")
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=parent))
    for number, (file, data) in enumerate(contents.items()):
        taken = (folder / file.name).exists()
        write_atomically(folder / (f"{number}-{file.name}" if taken else file.name), data)
    return folder


def _lock_of(file: Path) -> FileLock:
    from filelock import FileLock  # It is slow to import, and needed only after an edit.

    return FileLock(file.with_suffix(".lock"), timeout=0, thread_local=False)


def _key_of(file: Path, entry: str) -> str:
    return hashlib.sha256(ascii((str(file), entry)).encode()).hexdigest()[:24]


def _copy(file: Path, kept: Mapping[str, Any], path: Callable[[str], Path]) -> Copy:
    def decoded(files: Mapping[str, str]) -> dict[Path, bytes]:
        return {path(name): base64.b64decode(data) for name, data in files.items()}

    bases = decoded(kept["bases"]) if "bases" in kept else None
    drafts = [Draft(*draft) for draft in kept["drafts"]]
    return Copy(file, file.stat().st_mtime, decoded(kept["files"]), drafts, bases)


def _encoded(files: Mapping[Path, bytes | None]) -> dict[str, str]:
    present = {path: data for path, data in files.items() if data is not None}
    return {str(path): base64.b64encode(data).decode() for path, data in present.items()}


def _remove(file: Path) -> None:
    with contextlib.suppress(OSError):
        file.unlink()

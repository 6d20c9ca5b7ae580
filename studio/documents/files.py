"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import errno
import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_state_path

from studio.core.text import Text


def state_folder(name: str) -> Path:
    """A folder of the user's own, apart from any project."""
    return user_state_path("stategraph-studio", appauthor=False) / name


def write_atomically(file: Path, data: bytes) -> None:
    write_together({file: data})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are written, so a full disk changes none of them."""
    drafts: dict[Path, Path] = {}
    try:
        for named, data in contents.items():
            file = named.resolve()  # A symbolic link stays a link.
            if file.exists() and not os.access(file, os.W_OK):
                raise PermissionError(errno.EACCES, Text("{file} is read-only", file=file.name))
            drafts[file] = file.with_name(f".{file.name}.{uuid.uuid4().hex[:8]}.tmp")
            with drafts[file].open("xb") as stream:
                if file.exists():
                    shutil.copymode(file, drafts[file])
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
        for file, draft in drafts.items():
            draft.replace(file)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def read_if_present(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None


def changed_since(file: Path, time: float) -> bool:
    """A file that was moved into place keeps its time of writing, so both times count."""
    try:
        found = file.stat()
    except OSError:
        return False
    return max(found.st_mtime, found.st_ctime) > time

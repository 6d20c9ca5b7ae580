"""Reading files that may be gone."""

from __future__ import annotations

from pathlib import Path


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

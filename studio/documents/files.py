"""Where the editor keeps files of its own, and reading files that may be gone."""

from __future__ import annotations

from pathlib import Path

from platformdirs import user_state_path


def state_folder(name: str) -> Path:
    """A folder of the user's own, apart from any project."""
    return user_state_path("stategraph-studio", appauthor=False) / name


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

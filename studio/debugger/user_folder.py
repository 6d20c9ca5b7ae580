"""Where the editor keeps files of its own."""

from __future__ import annotations

from pathlib import Path

from platformdirs import user_state_path


def state_folder(name: str) -> Path:
    """A folder of the user's own, apart from any project."""
    return user_state_path("stategraph-studio", appauthor=False) / name

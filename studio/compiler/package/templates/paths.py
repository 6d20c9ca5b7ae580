"""Finds the package's data from any working directory."""

from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
NAMES: list[str] = []
"""The project's files and folders. Add any that you put here later."""


def located(path: Any) -> Any:
    """A relative path that leads into `NAMES`, made absolute. Anything else stays as it is."""
    if not isinstance(path, str | Path) or not path or Path(path).anchor:
        return path
    for first in Path(path).parts[:1]:
        if not any(name == first or Path(name).match(first) for name in NAMES):
            return path
    return HERE / path if isinstance(path, Path) else str(HERE / path)

"""Finds the package's data from any working directory."""

from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def located(path: Any) -> Any:
    """A relative path that leads into the package, made absolute. Anything else stays as it is."""
    if not isinstance(path, str | Path) or not path or Path(path).anchor:
        return path
    for first in Path(path).parts[:1]:
        if not any(each.name == first or each.match(first) for each in HERE.iterdir()):
            return path
    return HERE / path if isinstance(path, Path) else str(HERE / path)

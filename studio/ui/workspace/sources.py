"""The texts in which the user reads and writes code."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class CodeField:
    graph: str
    record: int
    """The id of its node, router or tool, or 0 for the shared code."""
    key: str


@dataclass(frozen=True)
class Listing:
    """The text of the Python tab."""


Source = Path | CodeField | Listing

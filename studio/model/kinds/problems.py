"""What a check reports."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from studio.model.project import ROOT, Project
from studio.model.records import SourceSpan

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Fix:
    label: str
    change: Callable[[Project], object]
    """The edit. It finds records by name or id, since checks may have run on a copy."""

    def apply(self, project: Project) -> None:
        """Make the fix as one undo step. Raises `StudioError` if it no longer fits."""
        with project.edit(self.label):
            self.change(project)


@dataclass(frozen=True)
class Problem:
    code: str
    severity: Severity
    message: str
    """What is wrong, then the remedy."""
    graph: str = ROOT
    node: str | None = None
    """For a router or an edge, the node that it starts at."""
    record: int = 0
    """The id of the node, edge, router, state key, model or tool concerned; 0 for none."""
    field: str = ""
    line: int = 0
    """The line within the field, from 1; 0 for none."""
    span: SourceSpan | None = None
    fix: Fix | None = dataclasses.field(default=None, compare=False)

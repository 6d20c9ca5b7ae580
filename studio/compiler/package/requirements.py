"""Which distributions a package needs, found from what its code imports."""

from __future__ import annotations

import importlib.metadata
import re
import sys
from collections.abc import Iterable
from pathlib import Path

_ENVIRONMENTS = ("*venv/lib/python*/site-packages", "*venv/Lib/site-packages")
_UNINSTALLED = {"fastmcp": "fastmcp", "fastembed": "fastembed", "pypdf": "pypdf"}
"""Modules of the library's extras, which the editor itself may lack."""


class Installed:
    """The project's own environment, then the editor's. Nothing in either is imported."""

    def __init__(self, folder: Path) -> None:
        own = [str(path) for pattern in _ENVIRONMENTS for path in folder.glob(pattern)]
        self._versions: dict[str, str] = {}
        self._records: dict[str, str] = {}
        for found in importlib.metadata.distributions(path=[*own, *sys.path]):
            metadata = found.metadata
            name = normal(metadata["Name"] or "")
            self._versions.setdefault(name, metadata["Version"])
            self._records.setdefault(name, "\n" + (found.read_text("RECORD") or ""))

    def provider(self, module: str) -> str | None:
        """The distribution of the longest matching module, since several share `langgraph`."""
        parts = module.split(".")
        if parts[0] in _UNINSTALLED:
            return _UNINSTALLED[parts[0]]
        stems = ["/".join(parts[:size]) for size in range(len(parts), 0, -1)]
        starts = [f"\n{stem}{end}" for stem in stems for end in ("/__init__.py", ".")]
        for start in [*starts, f"\n{parts[0]}/"]:
            if owners := [name for name, record in self._records.items() if start in record]:
                return min(owners, key=lambda name: (name != normal(parts[0]), len(name)))
        return None

    def requirement(self, wanted: str) -> str:
        """A range from the installed release up to the next major one."""
        if not (name := re.fullmatch(r"([\w.-]+)(\[.*\])?", wanted)):
            return wanted  # It has bounds of its own.
        if not (version := re.match(r"(\d+)(\.\d+)?", self._versions.get(normal(name[1]), ""))):
            return wanted
        return f"{wanted}>={version[0]},<{int(version[1]) + 1}"

    def requirements(self, names: Iterable[str]) -> list[str]:
        """One requirement for each distribution, in its longest spelling, which has its extras."""
        ordered = sorted(names, key=len)
        chosen = {distribution_of(name): name for name in ordered}
        return [self.requirement(chosen[key]) for key in sorted(chosen)]

    def has_module(self, name: str) -> bool:
        return name in sys.stdlib_module_names or self.provider(name) is not None


def distribution_of(requirement: str) -> str:
    return normal(re.split(r"[^\w.-]", requirement)[0])


def normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()

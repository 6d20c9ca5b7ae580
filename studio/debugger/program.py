"""Everything that a runner needs to load one graph."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from studio.core.secrets import stand_in
from studio.debugger.api_keys import ApiKey, environment
from studio.debugger.threads.thread import ReplaySource
from studio.notebooks.script import script_of
from studio.target import Target, is_notebook, package_root

if TYPE_CHECKING:
    from studio.compiler import Module

NOTEBOOK_MODULE = "__notebook__"
"""Stored threads know a notebook's classes by it, whatever the file is called."""


@dataclass(frozen=True)
class Program:
    """`Program(target)` is enough for hand-written Python, which runs as it is on disk."""

    target: Target
    source: str | None = None
    """The compiled code of a drawn project."""
    module_name: str = ""
    secrets: Sequence[ApiKey] = ()
    imports: Sequence[str] = ()
    """Installed modules that the code needs, for a spare runner to import ahead."""
    text: str = ""
    """The document as it would be saved, kept with each run. By default, the file's text."""
    unsaved: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The texts that are imported in place of Python files, by absolute path."""
    stand_ins: frozenset[str] | None = None
    """In a replay, the keys that get a made-up value if they are not set."""
    recorded: dict[str, list[bytes]] | None = field(default=None, hash=False)
    """In a replay, what came of the calls that it made while it was loaded."""
    compiled: Module | None = field(default=None, compare=False)
    """Where the lines of `source` come from."""

    @property
    def file(self) -> Path:
        """The name that tracebacks give this code."""
        if self.source is None:
            return self.target.file
        return self.target.folder / f"{self.module_name}.py"

    @property
    def module(self) -> str:
        if self.source is not None:
            return self.module_name
        if is_notebook(self.file):
            return NOTEBOOK_MODULE
        parts = self.file.with_suffix("").relative_to(self._root).parts
        return ".".join(part for part in parts if part != "__init__")

    @property
    def import_paths(self) -> list[str]:
        target = self.target
        paths = (self._root, *target.import_paths, target.folder, self.file.parent)
        return list(dict.fromkeys(map(str, (*paths, *target.project_paths))))

    @cached_property
    def version_text(self) -> str:
        return self.text or self.source or self._read(self.file)

    def modules(self, imported: Iterable[str]) -> dict[str, str]:
        """The texts of the user's other Python files among these, by their path in the folder."""
        folder, files = self.target.folder, sorted(map(Path, imported))
        return {
            file.relative_to(folder).as_posix(): self._read(file)
            for file in files
            if file.suffix == ".py" and file != self.file and file.is_relative_to(folder)
        }

    def _read(self, file: Path) -> str:
        unsaved = self.unsaved.get(str(file))
        if unsaved is None and is_notebook(file):
            return script_of(file, self.target.entry).text
        return file.read_bytes().decode(errors="replace") if unsaved is None else unsaved

    def env(self) -> dict[str, str]:
        env = environment(self.target, self.secrets)
        if self.stand_ins is not None:
            for name, _, address in (each.partition("=") for each in sorted(self.stand_ins)):
                if not (env.get(name) or os.environ.get(name)):
                    env[name] = stand_in(name, address)
            # The flag gives a replay a runner of its own, with no connection left open in it.
            env["SGSTUDIO_REPLAY"] = "1"
        return env

    def replaying(self, *recordings: ReplaySource) -> Program:
        """The same code, to run on these recordings with no keys and no connections."""
        names = {secret.name for secret in self.secrets}.union(*(each.keys for each in recordings))
        calls = {digest: data for each in recordings for digest, data in each.imported.items()}
        return replace(self, stand_ins=frozenset(names), recorded=calls)

    @property
    def _root(self) -> Path:
        """Where the module is imported from: above its package, with or without `__init__.py`."""
        is_loose = self.source is not None or is_notebook(self.file)
        root = self.target.folder if is_loose else package_root(self.file)
        above = [path for path in self.target.import_paths if root.is_relative_to(path)]
        nearest = max(above, key=lambda path: len(path.parts), default=root)
        return nearest if all(p.isidentifier() for p in root.relative_to(nearest).parts) else root

"""A drawn project's code, compiled once for the Python tab, the runner and whoever else asks."""

from __future__ import annotations

import threading

from studio.compiler import Module, compile_project
from studio.debugger.program import Program
from studio.model.adopt import project_from
from studio.model.kinds import Kinds
from studio.model.project import Project
from studio.model.project_file.tables import ProjectSnapshot, snapshot
from studio.model.project_file.writer import project_text
from studio.target import Target


class Build:
    """The code of the project as it is now. Any thread may call `module` and `program`."""

    def __init__(self, target: Target, project: Project, kinds: Kinds) -> None:
        self._target, self._kinds = target, kinds
        self._graphs = snapshot(project)
        self._module: Module | None = None
        self._program: Program | None = None
        self._lock = threading.RLock()

    @property
    def is_ready(self) -> bool:
        return self._program is not None

    def is_of(self, project: Project) -> bool:
        return _meaning(self._graphs) == _meaning(snapshot(project))

    def module(self) -> Module:
        with self._lock:
            if self._module is None:
                self._module = compile_project(project_from(self._graphs), self._kinds)
            return self._module

    def program(self) -> Program:
        with self._lock:
            if self._program is None:
                code, text = self.module(), project_text(self._graphs)
                self._program = Program(
                    self._target,
                    code.source,
                    code.name,
                    code.secrets,
                    code.imports,
                    text,
                    compiled=code,
                )
            return self._program


def _meaning(graphs: ProjectSnapshot) -> object:
    """What the code depends on, which is everything but the positions."""
    return {name: (graph.records, graph.options) for name, graph in graphs.items()}

"""The picture of a graph whose code is elsewhere: on a server, or behind a database."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from studio.compiler.module import Module
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.remote.limits import LOCAL
from studio.debugger.backends.remote.target import RemoteTarget
from studio.debugger.program import Program
from studio.documents.document import Capability, Contents, Document
from studio.documents.layout import place_missing
from studio.documents.revealed import reveal_insides
from studio.model.project import Change, Project

if TYPE_CHECKING:
    from studio.debugger.backends.remote.connection import RemoteConnection
    from studio.debugger.session import Session
    from studio.model.kinds import Kinds, Problem
    from studio.protocol.graphs import GraphInfo
    from studio.target import Target


@dataclass(frozen=True)
class _Nothing:
    def contents(self) -> Contents:
        return {}


class RemoteDocument(Document):
    """It is empty until `reveal`. Nodes can be moved; nothing is saved."""

    capabilities = Capability(0)

    def __init__(self, target: Target, kinds: Kinds) -> None:
        super().__init__(target, kinds)
        self.project = Project()
        self.project.guards.append(_only_moves)
        self._saved = _Nothing()

    def prepare_problems(self) -> Callable[[], list[Problem]]:
        return list

    def prepare_python(self) -> Callable[[], Module]:
        return lambda: Module("")

    def program(self) -> Program:
        return Program(self.target, "")

    def reveal(self, info: GraphInfo) -> None:
        project, root = self.project, self.project.root
        with project.aside():
            if {node.name for node in root.nodes} != {node.name for node in info.nodes}:
                for record in reversed(root.records().values()):
                    project.drop(root, record)
                for name in list(root.positions):
                    project.place(root, name, None)
            reveal_insides(project, root, info, complete=True)
            place_missing(project, [root, *project.revealed.values()])

    def _snapshot(self) -> _Nothing:
        return _Nothing()

    def _load(self, label: str, unsaved: Contents) -> dict[Path, bytes | None]:
        return {}


class SourceDocument(RemoteDocument):
    target: RemoteTarget

    def __init__(self, source: RemoteConnection, kinds: Kinds) -> None:
        super().__init__(RemoteTarget.at(source.address), kinds)
        self.source = source

    @property
    def title(self) -> str:
        return self.source.address.graph or self.source.address.title

    def session(self) -> Session:
        from studio.debugger.backends.remote.session import RemoteSession

        return RemoteSession(self.target, self.source)


def _only_moves(changes: Sequence[Change]) -> None:
    if any(change.part != "position" for change in changes):
        raise StudioError(ErrorCode.EDIT, LOCAL)

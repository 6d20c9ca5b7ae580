"""The picture of a graph with no code here: a server's, a database's or a shared run's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from studio.compiler.module import Module
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.base import Backend
from studio.debugger.backends.opening import remote_backend
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.shared_run import SharedRunBackend
from studio.debugger.program import Program
from studio.debugger.session import Session
from studio.debugger.threads.run_file import read_run
from studio.documents.document import Capability, Contents, Document
from studio.documents.layout import place_missing
from studio.documents.revealed import drawn_names, reveal_insides
from studio.model.kinds import Kinds, Problem
from studio.model.project import Change, Project
from studio.model.project_file.reader import is_coordinate
from studio.protocol.graphs import GraphInfo
from studio.protocol.remote import DrawGraph
from studio.target import Target


@dataclass(frozen=True)
class _EmptySnapshot:
    def contents(self) -> Contents:
        return {}


class ReadOnlyDocument(Document):
    """It is empty until `reveal`. Nodes can be moved; nothing is saved."""

    capabilities = Capability(0)

    def __init__(self, backend: Callable[[], Backend], title: str, kinds: Kinds) -> None:
        """`backend` makes a new one for each session."""
        first = backend()
        super().__init__(first.target, kinds)
        self._backend, self._title = backend, title
        self.why_no_edits = first.missing[Ability.LOCAL_CODE]
        self.project = Project()
        self.project.guards.append(self._allow_only_moves)
        self._saved = _EmptySnapshot()

    @property
    def title(self) -> str:
        return self._title

    def session(self) -> Session:
        return Session(self._backend())

    def prepare_problems(self) -> Callable[[], list[Problem]]:
        return list

    def prepare_python(self) -> Callable[[], Module]:
        return lambda: Module("")

    def program(self) -> Program:
        return Program(self.target, "")

    def reveal(self, info: GraphInfo) -> None:
        with self.project.aside():
            self._draw(info)

    def _draw(self, info: GraphInfo, anew: bool = False) -> None:
        """With `anew`, nothing but their places is kept of nodes that are there already."""
        project, root = self.project, self.project.root
        is_other = {node.name for node in root.nodes} != drawn_names(info)
        for record in reversed(root.records().values()) if anew or is_other else ():
            project.drop(root, record)
        for name in list(root.positions) if is_other else ():
            project.place(root, name, None)
        reveal_insides(project, root, info, complete=True)
        place_missing(project, [root, *project.revealed.values()])

    def _snapshot(self) -> _EmptySnapshot:
        return _EmptySnapshot()

    def _load(self, label: str, unsaved: Contents) -> dict[Path, bytes | None]:
        return {}

    def _allow_only_moves(self, changes: Sequence[Change]) -> None:
        if any(change.part != "position" for change in changes):
            self.require_editable()


async def open_remote(connection: RemoteConnection, kinds: Kinds) -> Document:
    """A server's graph is drawn at once. A database's grows as its threads are opened."""
    await connection.choose_graph()
    backend, address = partial(remote_backend, connection), connection.address
    document = ReadOnlyDocument(backend, address.graph or address.title, kinds)
    if Ability.GRAPH in backend().missing:
        await connection.threads(limit=1)  # This fails if the database cannot be read.
    else:
        document.reveal(await connection.call(DrawGraph(address)))
    return document


def open_shared_run(target: Target, kinds: Kinds) -> Document:
    document = ReadOnlyDocument(partial(SharedRunBackend, target), target.file.name, kinds)
    try:
        run = read_run(target.file)
        document.reveal(run.shape)
        root = document.project.root
        if all(all(map(is_coordinate, run.positions.get(n, [None]))) for n in root.positions):
            root.positions = {name: run.positions[name] for name in root.positions}
    except (AttributeError, TypeError, ValueError, LookupError):
        raise StudioError(
            ErrorCode.DOCUMENT, "{file} is damaged. Ask for it again.", file=target.file
        ) from None
    return document

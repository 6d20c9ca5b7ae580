"""A project that is kept in `graph.toml`."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from studio.checks import Surroundings, check_project
from studio.compiler import Module, compile_part
from studio.compiler.files import Needed
from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.api_keys import key_source
from studio.debugger.program import Program
from studio.debugger.threads.versions import Version
from studio.documents.build import Build
from studio.documents.document import Capability, Contents, Document
from studio.documents.layout import place_missing
from studio.documents.revealed import reveal_insides
from studio.model.adopt import adopt, copy_of
from studio.model.agent_pictures import AgentPictures
from studio.model.kinds import Kinds, Part, Problem, Secret
from studio.model.kinds.key_upkeep import keep_keys
from studio.model.kinds.routes import keep_labels
from studio.model.project import Change, Project
from studio.model.project_file import parse_project, read_text
from studio.model.project_file.limits import MAX_NODES
from studio.model.project_file.tables import ProjectSnapshot, snapshot
from studio.model.project_file.writer import Original, project_text
from studio.model.records import Node
from studio.protocol.graphs import GraphInfo
from studio.target import Target


@dataclass(frozen=True)
class _ProjectFileSnapshot:
    graphs: ProjectSnapshot
    file: Path = field(compare=False)
    opened: Sequence[Original] = field(compare=False)
    """The texts whose comments and style a save keeps, the latest first."""

    def contents(self) -> Contents:
        original = next((x for x in self.opened if x.graphs == self.graphs), self.opened[0])
        try:
            text = project_text(self.graphs, original)
        except StudioError as error:
            raise StudioError(
                ErrorCode.DOCUMENT, "The project was not saved. {error}", error=error
            ) from None
        return {self.file: text.encode(errors="replace")}


class DrawnDocument(Document):
    capabilities = (
        Capability.LOCAL_CODE | Capability.GENERATED_CODE | Capability.FORMS | Capability.SUBGRAPHS
    )

    def __init__(self, target: Target, kinds: Kinds) -> None:
        super().__init__(target, kinds)
        self._ahead: dict[str, Project] = {}
        text, self.project = self._read(None)
        place_missing(self.project)
        AgentPictures(self.project, kinds, place_missing)
        self._opened = [Original(text, snapshot(self.project))]
        self._on_disk = {target.file: text.encode()}
        self._saved = self._snapshot()
        self._latest: Build | None = None
        self._is_loading = False
        self.project.guards += self._refuse_too_many, self._follow_edit

    def prepare_problems(self) -> Callable[[], list[Problem]]:
        make_copy = copy_of(self.project)

        def check() -> list[Problem]:
            return check_project(
                make_copy(), self.kinds, Surroundings(self.target.folder, self._has_key)
            )

        return check

    def needed_files(self) -> list[Path]:
        folder, module = self.target.folder, Module("")
        with contextlib.suppress(StudioError):  # The forms name files even if it does not compile.
            module = self.module()
        with contextlib.suppress(StudioError, OSError):
            return [
                folder / name for name in Needed(self.project, self.kinds, module, folder).files
            ]
        return []

    def prepare_python(self) -> Callable[[], Module]:
        return self._build().module

    def program(self) -> Program:
        return self._build().program()

    async def compile_ahead(self) -> None:
        if not (build := self._build()).is_ready:
            with contextlib.suppress(StudioError):  # `program` raises it again, later.
                await asyncio.to_thread(build.program)

    def _build(self) -> Build:
        if self._latest is None or not self._latest.is_of(self.project):
            self._latest = Build(self.target, self.project, self.kinds)
        return self._latest

    def texts(self) -> Contents:
        return {self.target.file: project_text(snapshot(self.project)).encode(errors="replace")}

    def code_texts(self, texts: Contents) -> dict[str, str]:
        return {Text("shared code"): self.project.code}

    def model_source(self, model: str) -> tuple[Program, str]:
        profiles = self.project.resources("models")
        name = model or ("judge" if "judge" in profiles else next(iter(profiles), "judge"))
        if name not in profiles:
            raise StudioError(
                ErrorCode.REQUEST,
                "There is no model “{model}”. The models are: {models}.",
                model=name,
                models=", ".join(profiles) or Text("none"),
            )
        module = compile_part(Part(self.project, self.kinds, self.project.root, profiles[name]))
        program = self.program()
        # The model needs its own key, and none of the graph's.
        others = frozenset(s.name for s in program.secrets) - {s.name for s in module.secrets}
        return replace(program, secrets=module.secrets, stand_ins=others), module.source

    def reveal(self, info: GraphInfo) -> None:
        with self.project.aside():
            reveal_insides(self.project, self.project.root, info, complete=False)
            place_missing(self.project, self.project.revealed.values())

    def recall(self, version: Version) -> None:
        if version.text == self.texts()[self.target.file].decode():
            self.reveal(version.shape)

    def read_ahead(self, unsaved: Contents) -> None:
        with contextlib.suppress(StudioError):  # `reload` raises it again.
            self._ahead = dict([self._read(unsaved.get(self.target.file))])

    def _refuse_too_many(self, changes: Sequence[Change]) -> None:
        """A project past the limit could be neither saved nor copied for recovery."""
        added = any(isinstance(change.new, Node) and not change.old for change in changes)
        if added and sum(len(graph.nodes) for graph in self.project.graphs.values()) > MAX_NODES:
            raise StudioError(
                ErrorCode.EDIT,
                "A project holds at most {limit} nodes. Split it into several.",
                limit=f"{MAX_NODES:,}",
            )

    def _follow_edit(self, changes: Sequence[Change]) -> None:
        if not self._is_loading:
            keep_keys(self.project, self.kinds, changes)
            keep_labels(self.project, self.kinds, changes)

    def _has_key(self, secret: Secret) -> bool:
        return bool(key_source(self.target, secret.name, secret.host))

    def _snapshot(self) -> _ProjectFileSnapshot:
        return _ProjectFileSnapshot(snapshot(self.project), self.target.file, self._opened)

    def _load(self, label: str, unsaved: Contents) -> dict[Path, bytes | None]:
        text, fresh = self._read(unsaved.get(self.target.file))
        for name in fresh.graphs.keys() & self.project.graphs.keys():
            graph = fresh.graphs[name]
            known = self.project.graphs[name].positions
            graph.positions = {n: at for n, at in known.items() if graph.has(n)} | graph.positions
        place_missing(fresh)
        self._is_loading = True
        try:
            with self.project.edit(label):
                adopt(self.project, fresh)
        finally:
            self._is_loading = False
        for name, graph in fresh.graphs.items():
            for key in graph.state.values():
                own = self.project.graphs[name].state[key.name]
                if key.id in fresh.starter_keys:
                    self.project.starter_keys[own.id] = own
                elif self.project.starter_keys.get(own.id) == own:
                    del self.project.starter_keys[own.id]
        if not unsaved:
            self._opened = [Original(text, snapshot(self.project))]
        return {self.target.file: text.encode()}

    def _restored(self, merged: Contents) -> None:
        if text := merged.get(self.target.file):
            self._opened = [Original(text.decode(), snapshot(self.project)), *self._opened]

    def _rebase(self, merged: Contents) -> None:
        file = self.target.file
        text = merged.get(file) or self._on_disk[file] or b""
        self._opened = [Original(text.decode(), snapshot(self.project))]
        self._saved = self._snapshot() if text == self._on_disk[file] else None

    def _read(self, unsaved: bytes | None) -> tuple[str, Project]:
        text = read_text(self.target.file) if unsaved is None else unsaved.decode()
        return text, self._ahead.pop(text, None) or parse_project(text, str(self.target.file))

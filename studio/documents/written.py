"""A hand-written Python program. The code is the document; the picture follows it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from studio.compiler.module import Module, Origin
from studio.core.errors import ErrorCode, StudioError
from studio.core.files import name_in
from studio.core.text import Text
from studio.debugger.program import Program
from studio.debugger.threads.versions import Version
from studio.documents import layout_file
from studio.documents.document import Capability, Contents, Document
from studio.documents.files import read_if_present
from studio.documents.layout import place_missing
from studio.documents.locating import settled
from studio.documents.locating.choices import chosen_graph
from studio.documents.merging import conflict, flaws
from studio.documents.revealed import disagreements, is_revealed, recall_agents, reveal_insides
from studio.model import edits
from studio.model.adopt import adopt, copy_of
from studio.model.graph import Graph
from studio.model.kinds import Kinds, Problem
from studio.model.project import Change, Project
from studio.protocol.graphs import GraphInfo
from studio.source.checking import check_program
from studio.source.patches.agents.editing import AgentEditor
from studio.source.patches.applying import followed
from studio.source.patches.key_doubts import Doubt
from studio.source.reader.reading import Reading, Texts, read_program
from studio.target import Target

_TEXTS = "texts"
"""The option that holds the files' bytes. As part of the model, they are undone with it."""


@dataclass(frozen=True)
class _ProgramSnapshot:
    texts: Texts
    layout: layout_file.Layout
    contents: Callable[[], Contents] = field(compare=False)


@dataclass(frozen=True)
class _ReadAhead:
    reading: Reading
    unsaved: Contents
    files: Mapping[Path, bytes | None]

    def holds(self, unsaved: Contents) -> bool:
        saved = self.files.keys() - unsaved.keys()
        return unsaved == self.unsaved and all(read_if_present(x) == self.files[x] for x in saved)


class WrittenDocument(Document):
    capabilities = Capability.LOCAL_CODE | Capability.ENTRY

    def __init__(self, target: Target, kinds: Kinds) -> None:
        target = settled(target if target.entry else target.with_entry(chosen_graph(target).entry))
        super().__init__(target, kinds)
        self.project = Project()
        self._sidecar = layout_file.sidecar_of(target.file)
        self._adopting = False
        self._answers: Mapping[Doubt, bool] = {}
        self._ahead: _ReadAhead | None = None
        self._joined: dict[Path, bytes] = {}
        """The files that only a patch led to, as they were before. An undo brings them back."""
        self._recent: deque[Reading] = deque(maxlen=4)
        """The latest readings are kept, so that the usual undo and redo need no new one."""
        self._ran: tuple[Project, GraphInfo] | None = None
        """The picture of the code that was last loaded, and the graph that it made."""
        self._reading = self._read({})
        self._on_disk = {**self._reading.files, self._sidecar: read_if_present(self._sidecar)}
        layout = layout_file.read_layout(self._on_disk[self._sidecar], target.entry)
        self._show(self._reading, layout or {})
        self._saved = self._snapshot()
        self.project.guards.append(self._patch)
        self._revealed_for: Texts | None = None
        self._differing: list[Problem] = []
        self.project.listeners.append(self._forget_revealed)

    @property
    def title(self) -> str:
        return f"{self.target.file.name}:{self.target.entry}"

    @property
    def modified(self) -> bool:
        assert isinstance(self._saved, _ProgramSnapshot)
        return bool(self._changed(self._texts)) or self._layout() != self._saved.layout

    @property
    def reading(self) -> Reading:
        """The program as it now stands, which an undo may have changed."""
        if self._reading.texts != self._texts:
            recent = (each for each in self._recent if each.texts == self._texts)
            self._keep(next(recent, None) or self._read(self._texts))
        return self._reading

    def prepare_problems(self) -> Callable[[], list[Problem]]:
        reading, make_copy = self.reading, copy_of(self.project)
        differing = self._differing if self._revealed_for == self._texts else []
        return lambda: [*check_program(reading, make_copy(), self.kinds), *differing]

    def prepare_python(self) -> Callable[[], Module]:
        reading = self.reading
        return lambda: _listing(reading)

    def program(self) -> Program:
        name, entry = self.target.file.name, self.target.entry
        if "(...)" in entry:
            raise StudioError(
                ErrorCode.DOCUMENT,
                "{entry} needs arguments. Open the graph with them written in place of the "
                "dots, as in {file}:{example}.",
                entry=entry,
                file=name,
                example=entry.replace("(...)", "(name=…)"),
            )
        if not self.reading.found.returned:
            raise StudioError(
                ErrorCode.DOCUMENT,
                "In {file}, “{entry}” builds the graph but does not give it back. "
                "Return the graph from a function, or keep it in a variable of the module.",
                file=name,
                entry=entry,
            )
        modules = self.reading.reader.modules
        unsaved = {
            str(path): modules[path].file.text if path in modules else data.decode(errors="replace")
            for path, data in self._changed(self._texts).items()
        }
        return Program(self.target, unsaved=unsaved)

    def texts(self) -> Contents:
        return self._texts

    def is_source(self, file: Path) -> bool:
        inside = file.suffix == ".py" and file.is_relative_to(self.target.folder)
        return inside or file == self.target.file

    def code_texts(self, texts: Contents) -> dict[str, str]:
        return {
            name_in(self.target.folder, file): data.decode("utf-8-sig", errors="replace")
            for file, data in texts.items()
        }

    @contextmanager
    def editing_agent(
        self, graph: str, everywhere: bool = False, merge: Hashable = None
    ) -> Iterator[AgentEditor]:
        """What is done with the editor is one undo step, or nothing if any of it is refused."""
        editor = AgentEditor(self.reading, graph, everywhere)
        with followed():
            yield editor
        with self.adoption(Text("Edit"), merge):
            self._take(editor.agent.reading)

    def rename_key(self, graph: Graph, old: str, new: str, answers: Mapping[Doubt, bool]) -> None:
        """Rename a key in the code. The error `DOUBTFUL` has the lines that need an answer."""
        self._answers = answers
        try:
            with self.project.edit("Rename key"):
                edits.update(self.project, graph, graph.state[old], name=new)
        finally:
            self._answers = {}

    def read_ahead(self, unsaved: Contents) -> None:
        with suppress(StudioError):  # `reload` raises it again.
            # A notebook's reading has its script in place of the file.
            main = {self.target.file: read_if_present(self.target.file)}
            reading = self._read_disk(unsaved)
            self._ahead = _ReadAhead(reading, unsaved, {**reading.files, **main})

    def reveal(self, info: GraphInfo) -> None:
        self._ran = self.reading.project, info
        with self._aside():
            self._show(self.reading, self._layout(), info)
            reveal_insides(self.project, self.project.root, info, complete=False)
            self._revealed_for = self._texts
            self._differing = list(disagreements(self.project, self.project.root, info))

    def recall(self, version: Version) -> None:
        texts = {self.target.folder / name: text.encode() for name, text in version.files.items()}
        texts = {x: data for x, data in texts.items() if x in self._texts}
        texts[self.target.file] = version.text.encode()
        is_same = texts.items() <= self._texts.items()
        self._ran = (self.reading if is_same else self._read(texts)).project, version.shape
        with self._aside():
            self._show(self.reading, self._layout())
            if is_same:
                reveal_insides(self.project, self.project.root, version.shape, complete=False)

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """What a run adds to the picture is nothing to save."""
        was_saved = not self.modified
        with self.project.aside():
            yield
            place_missing(self.project, self.project.revealed.values())
            self._saved = self._snapshot() if was_saved else self._saved

    @property
    def _texts(self) -> Texts:
        texts: Texts = self.project.root.options[_TEXTS]
        return {**self._joined, **texts}

    def _reviewed(self) -> Callable[[], Contents]:
        return dict(self._changed(self._texts)).copy

    def _layout(self) -> layout_file.Layout:
        return layout_file.layout_of(self.project)

    def _snapshot(self) -> _ProgramSnapshot:
        texts, layout = self._texts, self._layout()

        def contents() -> Contents:
            files = dict(self._changed(texts))
            if not isinstance(self._saved, _ProgramSnapshot) or layout != self._saved.layout:
                old = self._on_disk[self._sidecar]
                files[self._sidecar] = layout_file.written_layout(old, self.target.entry, layout)
                if old and layout_file.read_layout(old, self.target.entry) is None:
                    files[layout_file.backup_of(self._sidecar)] = old
            return files

        return _ProgramSnapshot(texts, layout, contents)

    def _load(self, label: str, unsaved: Contents) -> dict[Path, bytes | None]:
        reading, self._ahead = self._read_ahead_or_disk(unsaved), None
        for path, message in reading.reader.unreadable.items():
            if path not in self._reading.reader.unreadable:
                raise StudioError(ErrorCode.DOCUMENT, message)
        data = unsaved.get(self._sidecar) or read_if_present(self._sidecar)
        layout = self._layout()
        if data != self._on_disk[self._sidecar]:
            layout |= layout_file.read_layout(data, self.target.entry) or {}
        with self.adoption(label):
            self._show(reading, layout)
        # An undo may bring back a file that the program no longer imports.
        earlier = {path: read_if_present(path) for path in self._on_disk.keys() - reading.files}
        return {**earlier, **reading.files, self._sidecar: data}

    @contextmanager
    def adoption(self, label: str, merge: Hashable = None) -> Iterator[None]:
        """An edit that brings the picture to the code, and so needs no patch."""
        outer, self._adopting = self._adopting, True
        try:
            with self.project.edit(label, merge):
                yield
        finally:
            self._adopting = outer

    def _bases(self) -> Mapping[Path, bytes | None]:
        """Nodes that were placed automatically have not been moved, though no file says so."""
        assert isinstance(self._saved, _ProgramSnapshot)
        old = self._on_disk[self._sidecar]
        shown = layout_file.written_layout(old, self.target.entry, self._saved.layout)
        return {**self._on_disk, self._sidecar: shown}

    def _refuse_flaws(self, merged: Contents) -> None:
        new = flaws(self._read_ahead_or_disk(merged).project) - flaws(self.reading.project)
        if new and new - flaws(self._read_disk({}).project):
            raise conflict(self.target.file)

    def _read_ahead_or_disk(self, unsaved: Contents) -> Reading:
        ahead = self._ahead
        return ahead.reading if ahead and ahead.holds(unsaved) else self._read_disk(unsaved)

    def _read_disk(self, unsaved: Contents) -> Reading:
        joined = {path: read_if_present(path) or b"" for path in self._joined}
        return self._read(joined | {p: data for p, data in unsaved.items() if p.suffix != ".json"})

    def _read(self, texts: Texts) -> Reading:
        return read_program(self.target, texts)

    def _patch(self, changes: Sequence[Change]) -> None:
        if self._adopting or all(change.part == "position" for change in changes):
            return
        # The patcher imports libcst, which is slow to load and is needed only for an edit.
        from studio.source.patches.editing import patch_program

        self._take(patch_program(self.reading, self.project, self.kinds, changes, self._answers))

    def _take(self, reading: Reading) -> None:
        new = {path: read_if_present(path) for path in reading.files.keys() - self._on_disk}
        self._on_disk = new | self._on_disk
        joined = {x: self._on_disk[x] or b"" for x in reading.texts.keys() - self._texts}
        self._joined = self._joined | joined
        self._show(reading, self._layout())

    def _forget_revealed(self, changes: Sequence[Change]) -> None:
        """What a run revealed holds for the code that ran, and an undo may have changed that."""
        records = (x for graph in self.project.graphs.values() for x in graph.records().values())
        if self._revealed_for not in (None, self._texts) and any(map(is_revealed, records)):
            with self.project.aside():
                self._show(self.reading, self._layout())

    def _show(
        self, reading: Reading, layout: layout_file.Layout, info: GraphInfo | None = None
    ) -> None:
        fresh = copy_of(reading.project)()
        if info:
            reveal_insides(fresh, fresh.root, info, complete=True)
        elif self._ran:
            recall_agents(fresh, fresh.root, *self._ran)
        layout_file.apply_layout(fresh, layout)
        for name, graph in fresh.graphs.items():
            graph_code = reading.graph_codes.get(name)
            if info and not graph_code and not any(map(graph.node, graph.positions)):
                graph.positions.clear()  # All of it is new, so it is laid out as a whole.
            elif graph_code and not graph_code.gaps:  # With gaps, a run may reveal more nodes.
                graph.positions = {x: at for x, at in graph.positions.items() if graph.has(x)}
        fresh.root.options[_TEXTS] = reading.texts
        place_missing(fresh)
        adopt(self.project, fresh, ordered=False)
        self._keep(reading)

    def _keep(self, reading: Reading) -> None:
        self._reading = reading
        self._recent.append(reading)


def _listing(reading: Reading) -> Module:
    """The main file, with the node that each line belongs to."""
    file = reading.file
    origins: list[Origin | None] = [None] * len(file.lines)
    for name, graph_code in reading.graph_codes.items():
        routers = [(x.source, graph_code.routers.get(x.id)) for x in graph_code.graph.routers]
        for node, code in (*routers, *graph_code.nodes.items()):
            if code is None:
                continue
            function = code.outcomes.function
            for place, setting in ((code.call.place, ""), (function and function.place, "code")):
                if place and place.file is file:
                    span = place.span
                    for line, number in enumerate(range(span.line - 1, span.end_line), 1):
                        origins[number] = Origin(name, node, setting, line if setting else 0)
    source = "".join(line.decode().rstrip("\r\n") + "\n" for line in file.lines)
    return Module(source, file.path.stem, origins=tuple(origins))

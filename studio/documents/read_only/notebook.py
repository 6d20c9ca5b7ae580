"""A Jupyter notebook. It is drawn and run like a Python file, and is never written."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.program import Program
from studio.documents.document import Contents
from studio.documents.files import read_if_present
from studio.documents.written import WrittenDocument
from studio.model.kinds import Kinds, Problem
from studio.model.project import Change
from studio.model.records import SourceSpan
from studio.notebooks.cells import read_cells
from studio.notebooks.script import script_of
from studio.source.reader.reading import Reading, Texts
from studio.target import Target

_READ_ONLY = Text(
    "A notebook is edited in Jupyter, which would overwrite any change made here. "
    "The picture follows each time you save it there."
)


class NotebookDocument(WrittenDocument):
    """Its `texts` have the notebook's script, while `_on_disk` has the file itself."""

    why_no_edits = _READ_ONLY

    def __init__(self, target: Target, kinds: Kinds) -> None:
        data = _bytes_of(target.file)
        super().__init__(target, kinds)
        self._on_disk[target.file] = data

    def prepare_problems(self) -> Callable[[], list[Problem]]:
        check, file, problems = super().prepare_problems(), str(self.target.file), []
        if self._obstacle:
            line, why = self._obstacle
            problems = [Problem("runs-on-load", "error", why, span=SourceSpan(file, line, line))]
        return lambda: [*problems, *(replace(each, fix=None) for each in check())]

    def program(self) -> Program:
        if self._obstacle:
            raise StudioError(ErrorCode.DOCUMENT, self._obstacle[1])
        program, file = super().program(), self.target.file
        return replace(program, unsaved={**program.unsaved, str(file): self._texts[file].decode()})

    def editing_agent(
        self, graph: str, everywhere: bool = False, merge: Hashable = None
    ) -> NoReturn:
        raise StudioError(ErrorCode.EDIT, _READ_ONLY)

    def _read(self, texts: Texts) -> Reading:
        if self.target.file not in texts:
            script = script_of(self.target.file, self.target.entry)
            texts, self._obstacle = (
                {**texts, self.target.file: script.text.encode()},
                script.obstacle,
            )
        reading = super()._read(texts)
        for graph in reading.project.graphs.values():
            for record in graph.records().values():
                reading.project.put(graph, replace(record, locked=_READ_ONLY))
        return reading

    def _load(self, label: str, unsaved: Contents) -> dict[Path, bytes | None]:
        data = _bytes_of(self.target.file)
        return {**super()._load(label, unsaved), self.target.file: data}

    def _changed(self, contents: Contents) -> Contents:
        return super()._changed({x: data for x, data in contents.items() if x != self.target.file})

    @contextmanager
    def adoption(self, label: str, merge: Hashable = None) -> Iterator[None]:
        """A reload cannot be undone, as the older code could not be saved."""
        with self.project.aside():
            yield

    def _patch(self, changes: Sequence[Change]) -> None:
        if any(change.part != "position" for change in changes):
            self.require_editable()


def _bytes_of(file: Path) -> bytes | None:
    read_cells(file)  # This refuses a file that is too large.
    return read_if_present(file)

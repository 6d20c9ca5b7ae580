"""Leads from a line that the user sees to the line that runs, and back."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from studio.compiler.module import Module
from studio.compiler.writer import origin_of
from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.files import reading
from studio.debugger import lines
from studio.debugger.program import Program
from studio.documents.document import Capability, Document
from studio.documents.opening import is_written
from studio.documents.read_only.recorded import RecordedDocument
from studio.model.decoding import declared_encoding
from studio.model.fields import Control
from studio.model.kinds import Part
from studio.model.kinds.editing import form_fields
from studio.model.project import ROOT
from studio.model.records import Node, Record, Router
from studio.notebooks.script import script_of
from studio.protocol.events import Frame
from studio.protocol.requests import Breakpoint
from studio.source.text import check_size
from studio.target import is_notebook
from studio.ui.code.following import outline
from studio.ui.workspace.sources import CodeField, Listing, Source

Anchor = tuple[str, ...]


@dataclass(frozen=True)
class Spot:
    source: Source
    line: int


def is_code(file: Path) -> bool:
    return file.suffix == ".py" or is_notebook(file)


class Places:
    """In a drawn project a line belongs to an anchor, and otherwise to a file."""

    def __init__(self, document: Document) -> None:
        self._document, self._project = document, document.project
        self.is_drawn = document.can(Capability.GENERATED_CODE)
        self.listed: Module | None = None
        """What the Python tab shows, which is older than the project if that does not compile."""

    def is_in_document(self, file: Path) -> bool:
        """Whether the file is saved with the document, and so may have unsaved edits."""
        return not self.is_drawn and file in self._document.texts()

    def data_of(self, file: Path) -> bytes:
        if self.is_in_document(file):
            return self._document.texts()[file]
        with reading(file, ErrorCode.DOCUMENT):
            if not file.is_file():
                raise StudioError(ErrorCode.DOCUMENT, "There is no file {file} now.", file=file)
            check_size(file, file.stat().st_size)
            return file.read_bytes()

    def text_of(self, file: Path) -> str:
        if is_notebook(file) and not self.is_in_document(file):
            return script_of(file, "").text
        data = self.data_of(file)
        try:
            text = data.decode(declared_encoding(data))
        except (SyntaxError, ValueError, LookupError):
            text = "\0"
        if "\0" in text:
            raise StudioError(ErrorCode.DOCUMENT, "{file} is not a text file.", file=file.name)
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def text_with(self, point: Breakpoint) -> str | None:
        """The user's own text in which the breakpoint counts its line, if there is one now."""
        if not point.anchor:
            with suppressed(ErrorCode.DOCUMENT):
                return self.text_of(Path(point.file))
        elif field := self._field_at(point.anchor):
            record = self._record(field)
            text = record.settings.get(field.key) if record else self._project.code
            return text if isinstance(text, str) else None
        return None

    def breakpoint_at(self, spot: Spot) -> Breakpoint:
        """Raises `StudioError` for a line that no run comes to."""
        source = spot.source
        if self.is_drawn and not isinstance(source, Path):
            module = self._document.module()
            if isinstance(source, Listing):
                return lines.in_module(self.listed or module, spot.line)
            if numbers := lines.generated_lines(self._anchored(source, spot.line), module):
                with suppressed(ErrorCode.REQUEST):
                    return lines.in_module(module, numbers[0])
        elif found := self._stretch(source):
            file, span = found
            if spot.line <= len(span):
                return lines.in_file(file, span[spot.line - 1], text=self.text_of(file))
        raise StudioError(
            ErrorCode.REQUEST,
            "A run never comes to this line. Choose a line of code inside a function.",
        )

    def lines_in(self, source: Source, point: Breakpoint) -> list[int]:
        """Where a source shows a breakpoint."""
        if self.is_drawn and isinstance(source, Listing):
            return lines.generated_lines(point, self.listed) if self.listed else []
        if self.is_drawn and isinstance(source, CodeField):
            return [point.line] if self._anchored(source, 0).anchor == point.anchor else []
        file, span = self._stretch(source) or (None, range(0))
        is_here = file and point.line in span and Path(point.file) == file.resolve()
        return [span.index(point.line) + 1] if is_here else []

    def spot_of(self, point: Breakpoint) -> Spot | None:
        """Where the user wrote the line, or else where the Python tab has it."""
        if not point.anchor:
            file = Path(point.file)
            is_listed = not self.is_drawn and file == self._document.target.file
            return Spot(Listing() if is_listed else file, point.line)
        if field := self._field_at(point.anchor):
            return Spot(field, point.line)
        numbers = lines.generated_lines(point, module) if (module := self._module()) else []
        return Spot(Listing(), numbers[0]) if numbers else None

    def line_of(self, frame: Frame, ran: Program | None) -> Breakpoint:
        """A frame's line as it ran, named as a breakpoint would name it."""
        file = Path(frame.file)
        if file.drive.startswith("\\\\") and file.drive != self._document.target.folder.drive:
            file = Path(file.name)  # A stored run must not make Windows contact a file server.
        if self.is_drawn and not file.is_file():
            module = ran.compiled if ran else None
            module = module if _has(module, frame) else self._module()
            if module and _has(module, frame):
                anchor, line = module.anchors[frame.line - 1]
                return Breakpoint("line", anchor=anchor, line=line)
        return Breakpoint("line", file=os.path.realpath(file), line=frame.line)

    def moved(self, line: Breakpoint, frame: Frame) -> Breakpoint | None:
        """Where edits have left that line, or `None` if they have changed it."""
        if (text := self.text_with(line)) is None:
            return line if line.anchor else None
        numbers = [n for n, each in enumerate(text.split("\n"), 1) if _says(each, frame)]
        nearest = min(numbers, key=lambda n: abs(n - line.line), default=0)
        return replace(line, line=nearest) if nearest else None

    def _module(self) -> Module | None:
        with suppressed(ErrorCode.COMPILE):
            return self._document.module()
        return None

    def _record(self, field: CodeField) -> Record | None:
        graph = self._project.revealed.get(field.graph) or self._project.graphs.get(field.graph)
        return graph.get(field.record) if graph else None

    def _namesakes(self, graph_name: str, owner: Anchor) -> Iterator[Record]:
        if graph := self._project.graphs.get(graph_name):
            records = sorted(graph.records().items())
            yield from (each for _, each in records if origin_of(graph, each).owner == owner)

    def _anchored(self, field: CodeField, line: int) -> Breakpoint:
        owner, place = ("", ""), 0
        if record := self._record(field):
            owner = origin_of(self._project.graphs[field.graph], record).owner
            having = self._namesakes(field.graph, owner)
            place = sum(field.key in each.settings for each in having if each.id < record.id)
        return Breakpoint("line", anchor=(field.graph, *owner, str(place), field.key), line=line)

    def _field_at(self, anchor: Anchor) -> CodeField | None:
        """An expression in a form is only a part of a generated line, and has no margin."""
        if anchor == (ROOT, "", "", "0", "code"):
            return CodeField(ROOT, 0, "code")
        graph, key = anchor[0], anchor[-1]
        having = (each for each in self._namesakes(graph, anchor[1:3]) if key in each.settings)
        found = (each for place, each in enumerate(having) if str(place) == anchor[3])
        if (record := next(found, None)) is None:
            return None
        part = Part(self._project, self._document.kinds, self._project.graphs[graph], record)
        is_block = any(f.key == key and f.control is Control.CODE for f in form_fields(part))
        return CodeField(graph, record.id, key) if is_block else None

    def _stretch(self, source: Source) -> tuple[Path, range] | None:
        """The file that a source shows, and which of its lines."""
        document, everything = self._document, range(1, 1 << 30)
        if isinstance(source, Path):
            return source, everything
        if isinstance(document, RecordedDocument):
            return self._recorded_stretch(document, source)
        if isinstance(source, Listing):
            file = document.target.file
            return (file, everything) if is_code(file) else None
        record = self._record(source)
        if not is_written(document) or not isinstance(record, Node | Router):
            return None
        if (read := document.reading.graph_codes.get(source.graph)) is None:
            return None
        if isinstance(record, Node):
            outcomes = [read.nodes[record.name].outcomes] if record.name in read.nodes else []
        else:
            same = (each.id for each in read.graph.routers if each.settings == record.settings)
            outcomes = [read.routers[each].outcomes for each in same if each in read.routers]
        if not (outcomes and (function := outcomes[0].function)):
            return None
        span = function.place.span
        return function.place.file.path, range(span.line, span.end_line + 1)

    def _recorded_stretch(
        self, document: RecordedDocument, source: CodeField | Listing
    ) -> tuple[Path, range] | None:
        """Stored code stands for its file only while that still has the same lines."""
        folder = document.target.folder
        if isinstance(source, CodeField) and (record := self._record(source)) and record.span:
            file, first, text = folder / record.span.file, record.span.line, record.settings["code"]
        elif isinstance(source, Listing) and document.version:
            file, first, text = folder / document.version.file, 1, document.version.text
        else:
            return None
        with suppressed(ErrorCode.DOCUMENT):
            stored = outline(text.rstrip())
            if outline(self.text_of(file))[first - 1 :][: len(stored)] == stored:
                return file, range(first, first + len(stored))
        return None


def _has(module: Module | None, frame: Frame) -> bool:
    texts = module.source.split("\n") if module else []
    return any(_says(text, frame) for text in texts[frame.line - 1 : frame.line])


def _says(line: str, frame: Frame) -> bool:
    """A frame's text has its secrets hidden, so only what comes before the first one counts."""
    start, hidden, _ = frame.text.strip().partition("[hidden")
    return line.strip().startswith(start) if hidden else line.strip() == start

"""Changes to Python text that leave every other byte alone."""

from __future__ import annotations

import ast
import bisect
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, lines
from studio.source.text import Place, SourceFile


@dataclass(frozen=True)
class Splice:
    about: Place
    """What a refusal points to."""
    start: int
    end: int
    text: str = ""
    claim: tuple[int, int] | None = None
    """A wider range whose layout it relies on."""

    @property
    def file(self) -> SourceFile:
        return self.about.file

    @property
    def extent(self) -> tuple[int, int]:
        return self.claim or (self.start, self.end)


Patch = list[Splice]
"""Splices that are made together or not at all."""


def refusal(problem: str, places: Iterable[Place]) -> StudioError:
    """The error for a refused edit, which quotes the first few of the lines in its way."""
    quotes = {x.where: x.file.lines[x.span.line - 1].decode().strip() for x in places}
    shown = [f"{where}: {text[:100]}" for where, text in quotes.items()]
    return StudioError(ErrorCode.EDIT, lines([problem, "\n".join(shown[:8])]))


def _escaped(splice: Splice) -> str:
    """Text that goes into a quoted annotation must not end its quotes."""
    if isinstance(splice.about.node, ast.stmt):
        return splice.text
    for place in list(splice.about.outwards())[1:]:
        if isinstance(place.node, ast.Constant):
            quote = place.text[0]
            return splice.text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    return splice.text


def apply(patches: Iterable[Patch]) -> dict[Path, bytes]:
    """The changed files. A patch that collides with an earlier one waits for another round."""
    by_file: dict[SourceFile, dict[tuple[int, int, str], None]] = defaultdict(dict)
    taken: dict[SourceFile, list[tuple[int, int]]] = defaultdict(list)
    for patch in patches:
        if not any(taken[x.file][_overlap(x.extent, taken[x.file])] for x in patch):
            for splice in patch:
                by_file[splice.file][splice.start, splice.end, _escaped(splice)] = None
                ranges = taken[splice.file]
                own = _overlap(splice.extent, ranges)
                starts, ends = zip(splice.extent, *ranges[own], strict=True)
                ranges[own] = [(min(starts), max(ends))]
    return {file.path: _spliced(file, list(splices)) for file, splices in by_file.items()}


def _overlap(extent: tuple[int, int], taken: list[tuple[int, int]]) -> slice:
    """The part of `taken`, which is in order and has no overlaps, that `extent` runs into."""
    first = bisect.bisect(taken, extent[0], key=lambda other: other[1])
    return slice(
        first, max(first, bisect.bisect_left(taken, extent[1], key=lambda other: other[0]))
    )


def _spliced(file: SourceFile, splices: list[tuple[int, int, str]]) -> bytes:
    pieces, done = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [file.between(done, start), re.sub(r"\r?\n", file.newline, text)]
        done = end
    try:
        return ("".join(pieces) + file.between(done, len(file.utf8))).encode(file.encoding)
    except UnicodeEncodeError:
        raise StudioError(
            ErrorCode.EDIT,
            "{file} is {encoding}, which lacks those letters.",
            file=file.path.name,
            encoding=file.encoding,
        ) from None


def swap(place: Place, text: str) -> Splice:
    return Splice(place, place.start, place.end, text)


def swap_lines(place: Place, text: str) -> Splice:
    """Replaces the whole lines of a statement. `text` ends with a line end."""
    starts = place.file.starts
    return Splice(place, starts[place.line - 1], starts[place.end_line], text)


def after(statement: Place, text: str) -> Splice:
    """Adds whole lines after a statement."""
    file = statement.file
    if _before_on_line(statement).rstrip().endswith(":"):
        raise refusal(Text("Put this statement on a line of its own first."), [statement])
    end = file.starts[statement.end_line]
    if not file.lines[statement.end_line - 1].endswith((b"\n", b"\r")):
        text = "\n" + text.removesuffix("\n")
    return Splice(statement, end, end, text)


def before(statement: Place, text: str) -> Splice:
    """Adds whole lines before a statement and the comments that stand right above it."""
    line = statement.line - 1
    while line > 2 and statement.file.lines[line - 1].lstrip().startswith(b"#"):
        line -= 1
    return Splice(statement, statement.file.starts[line], statement.file.starts[line], text)


def remove_statement(place: Place) -> Splice:
    blocks = (value for _, value in ast.iter_fields(place.parent) if isinstance(value, list))
    block = next(block for block in blocks if place.node in block)
    if len(block) == 1 or _before_on_line(place).strip() or _after_on_line(place).startswith(";"):
        return swap(place, "pass")
    splice = swap_lines(place, "")
    # Only one of a block's statements goes in the round that takes its first: none is left empty.
    claim = (splice.start, place.at(block[-1]).end) if place.node is block[0] else None
    return Splice(place, splice.start, splice.end, claim=claim)


def remove_element(element: Place) -> Patch:
    """Takes one element, or one entry of a dict, out of the brackets that hold it."""
    holder = element.at(element.parent)
    spans = _elements(holder)
    index = next(i for i, (first, last) in enumerate(spans) if element in (first, last))
    first, last = spans[index]
    claim, file = (holder.start, holder.end), element.file
    single = isinstance(holder.node, ast.Tuple) and not isinstance(holder.parent, ast.Subscript)
    rest = [span for span in spans if span is not spans[index]]
    if single and len(rest) < 2 and holder.line == holder.end_line:
        return [swap(holder, f"({rest[0][0].text},)" if rest else "()")]
    if _alone(first, last):
        start, end = file.starts[first.line - 1], file.starts[last.end_line]
    elif index + 1 < len(spans):
        start, end = first.start, spans[index + 1][0].start
    elif index:
        start, end = spans[index - 1][1].end, last.end
    else:
        start, end = first.start, last.end + _after_on_line(last).startswith(",")
    return [Splice(element, start, end, claim=claim)]


def add_element(holder: Place, text: str) -> Patch:
    """Adds to a list, a dict, a call's arguments or an import's names, in their layout."""
    claim, spans = (holder.start, holder.end), _elements(holder)
    if not spans:
        comma = "," if isinstance(holder.node, ast.Tuple) else ""
        return [Splice(holder, holder.end - 1, holder.end - 1, text + comma, claim)]
    first, last = spans[-1]
    if not _alone(first, last):
        return [Splice(holder, last.end, last.end, f", {text}", claim)]
    end = holder.file.starts[last.end_line]
    if _after_on_line(last).startswith(","):
        return [Splice(holder, end, end, f"{first.indent}{text},\n", claim)]
    return [
        Splice(holder, last.end, last.end, ",", claim),
        Splice(holder, end, end, f"{first.indent}{text}\n"),
    ]


def _elements(holder: Place) -> list[tuple[Place, Place]]:
    node = holder.node
    pairs: Sequence[tuple[ast.AST, ast.AST]]
    if isinstance(node, ast.Dict):
        pairs = [(key or value, value) for key, value in zip(node.keys, node.values, strict=True)]
    elif isinstance(node, ast.Call):
        pairs = [(each, each) for each in (*node.args, *node.keywords)]
    elif isinstance(node, ast.ImportFrom):
        pairs = [(each, each) for each in node.names]
    elif isinstance(node, ast.List | ast.Tuple | ast.Set):
        pairs = [(each, each) for each in node.elts]
    else:
        raise refusal(Text("This is not written as a list that can be changed."), [holder])
    return sorted(((holder.at(a), holder.at(b)) for a, b in pairs), key=lambda x: x[0].start)


def _alone(first: Place, last: Place) -> bool:
    return not _before_on_line(first).strip() and bool(
        re.fullmatch(r",?\s*(#.*)?", _after_on_line(last))
    )


def _before_on_line(place: Place) -> str:
    return place.file.between(place.file.starts[place.line - 1], place.start)


def _after_on_line(place: Place) -> str:
    return place.file.between(place.end, place.file.starts[place.end_line]).strip()

"""Merges unsaved edits with what another program made of the same file."""

from __future__ import annotations

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.documents.line_merge import Block, merge_blocks
from studio.model.project import Project
from studio.model.project_file import parse_project
from studio.model.project_file.sections import TomlSection, split
from studio.model.records import Edge, Router
from studio.model.syntax import parse_module

_LINE = re.compile(r"[^\n]*\n")
_BOM = "\ufeff"


def merge_file(file: Path, base: bytes | None, ours: bytes, theirs: bytes | None) -> bytes:
    """The file with both sides' changes. `None` stands for a file that does not exist."""
    if theirs in (base, ours):
        return ours
    if ours == base and theirs is not None:
        return theirs
    merged = None
    if file.suffix == ".json":
        merged = _merge_layout_file(base, ours, theirs)
    elif base is not None and theirs is not None:
        merged = _merge_text(file, base, ours, theirs)
    if merged is None:
        raise conflict(file)
    return merged


def conflict(file: Path) -> StudioError:
    return StudioError(
        ErrorCode.CHANGED_ON_DISK, "{file} was changed by another program.", file=file
    )


def flaws(project: Project) -> set[object]:
    """What two sound edits can add up to: a node that is named but gone, or an edge drawn twice."""
    found: set[object] = set()
    for graph in project.graphs.values():
        edges = graph.all(Edge)
        named = {name for edge in edges for name in (*edge.sources, edge.target)}
        named |= {router.source for router in graph.all(Router)}
        found |= {(graph.name, name) for name in named if not graph.has(name)}
        counts = Counter((x.sources, x.target, x.kind, x.label) for x in edges)
        found |= {(graph.name, edge) for edge, count in counts.items() if count > 1}
    return found


def _merge_text(file: Path, *sides: bytes) -> bytes | None:
    """The mark and the line ends are no part of any line. They end up as `theirs` has them."""
    texts = [data.decode(errors="surrogateescape") for data in sides]
    styles = [text.partition("\n")[0].endswith("\r") for text in texts]
    ending = "\r\n" if styles[2] else "\n"
    is_project = file.suffix.lower() == ".toml"
    clean = [text.removeprefix(_BOM) for text in texts]
    if plain := is_project or len(set(styles)) > 1:
        clean = [text.replace("\r\n", "\n") for text in clean]
    last = "\n" if plain else ending
    clean = [text if text.endswith("\n") else text + last for text in clean]
    merged = _merge_project(*clean) if is_project else _merge_program(*clean)
    if merged is None:
        return None
    merged = merged.replace("\n", ending) if plain else merged
    data = (_BOM * texts[2].startswith(_BOM) + merged).encode(errors="surrogateescape")
    # A program may be written for a newer Python than this one. The reader has the last word.
    return data if is_project or _parses(data) or not _parses(sides[1]) else None


def _merge_program(base: str, ours: str, theirs: str) -> str | None:
    return merge_blocks(_statements(base), _statements(ours), _statements(theirs))


def _parses(code: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            parse_module(code)
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True


def _statements(code: str) -> list[Block]:
    """The top-level statements, each with the blank lines, comments and decorators above it."""
    blocks: list[list[str]] = []
    lead: list[str] = []
    for line in _LINE.findall(code):
        lead.append(line)
        if line.strip() and line[0] not in "#@":
            if blocks and line[0] in " \t)]}":
                blocks[-1] += lead
            else:
                blocks.append(lead)
            lead = []
    return [tuple(block) for block in (*blocks, lead) if block]


def _merge_project(*texts: str) -> str | None:
    try:
        known = set().union(*(flaws(parse_project(text)) for text in texts[1:]))
        parse_project(texts[0])  # Only valid TOML can be split.
        sides, ends = zip(*map(split, texts), strict=True)
        sides = tuple(_with_merged_layouts(*sides))
        entries = (x.text for section in sides[0] for x in (section.header, *section.entries))
        between_entries = set(accumulate((text.count("\n") for text in entries), initial=0))
        base, ours, theirs = (
            [tuple(_LINE.findall(text)) for text in (*(x.text for x in side), end) if text]
            for side, end in zip(sides, ends, strict=True)
        )
        merged = merge_blocks(base, ours, theirs, between_entries)
        return merged if merged and flaws(parse_project(merged)) <= known else None
    except StudioError:
        return None


def _with_merged_layouts(*sides: list[TomlSection]) -> Iterator[list[TomlSection]]:
    """The sides with the same, merged positions in each, so that no move can conflict."""
    base, ours, theirs = ({x.header.path: x for x in side if _is_layout(x)} for side in sides)
    merged = {}
    for path, section in (ours | theirs).items():
        tables = (side.get(path, TomlSection(section.header)) for side in (base, ours, theirs))
        lines = _merged_data(*({line.path: line for line in x.entries} for x in tables))
        merged[path] = replace(section, entries=list(lines.values()))
    for side in sides:
        yield [merged.get(section.header.path, section) for section in side]


def _is_layout(section: TomlSection) -> bool:
    path = section.header.path
    return path == ("layout",) or (len(path) == 3 and path[::2] == ("graphs", "layout"))


def _merge_layout_file(*sides: bytes | None) -> bytes:
    try:
        base, ours, theirs = (json.loads(data or b"{}") for data in sides)
        merged = _merged_data(base, ours, _filled(theirs, base))
    except (ValueError, RecursionError):
        return sides[1] or b""  # Saving keeps a damaged file beside the new one.
    return json.dumps(merged).encode()


def _filled(data: Any, base: Any) -> Any:
    """A layout file lacks the nodes that were placed automatically, which is no deletion."""
    if not (isinstance(data, dict) and isinstance(base, dict)):
        return data
    return base | {key: _filled(value, base.get(key)) for key, value in data.items()}


def _merged_data(base: Any, ours: Any, theirs: Any) -> Any:
    """Where both moved a thing, ours counts. Where both changed a note, both versions stay."""
    if ours in (base, theirs):
        return theirs
    if isinstance(ours, dict) and isinstance(theirs, dict):
        base = base if isinstance(base, dict) else {}
        merged = {k: _merged_data(base.get(k), ours.get(k), theirs.get(k)) for k in theirs | ours}
        return {key: value for key, value in merged.items() if value is not None}
    if theirs != base and _is_notes(ours) and _is_notes(theirs):
        base = base if _is_notes(base) else []
        kept = [note for note in theirs if note in ours or note not in base]
        return kept + [note for note in ours if note not in base and note not in kept]
    return ours


def _is_notes(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)

"""The frames of a pause or a failure, for people and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from studio.debugger.program import Program
from studio.notebooks.cells import line_name
from studio.protocol.events import Frame

_LONGEST = 200


def frames_data(frames: Sequence[Frame], program: Program | None = None) -> list[dict[str, Any]]:
    """The innermost comes first."""
    return [{**vars(frame), "place": place_of(frame, program)} for frame in reversed(frames)]


def stack_lines(frames: Sequence[Frame], program: Program | None) -> Iterator[str]:
    """As in a traceback, the innermost frame comes last."""
    for frame in frames:
        yield f"  {place_of(frame, program)}: {frame.text}"


def locals_lines(frames: Sequence[Frame]) -> Iterator[str]:
    """Those of the innermost frame."""
    for name, text in frames[-1].locals.items() if frames else ():
        yield f"    {name} = {text[:_LONGEST]}{'…' if len(text) > _LONGEST else ''}"


def own_frames(frames: Sequence[Frame], program: Program | None) -> list[Frame]:
    """Without those in the generated helpers, which belong to no part of the drawing."""
    if not (program and program.compiled):
        return list(frames)
    return [f for f in frames if f.file != str(program.file) or program.compiled.locate(f.line)]


def place_of(frame: Frame, program: Program | None) -> str:
    if not (program and program.compiled and frame.file == str(program.file)):
        return f"{frame.file}:{line_name(frame.file, frame.line)}"
    origin = program.compiled.locate(frame.line)
    if not (origin and origin.line):
        return "generated code"
    sort, name = origin.owner
    if origin.node:
        return f"node {origin.node}, line {origin.line}"
    owner = f"tool {name}" if sort == "tools" else "shared code"
    return f"{owner}, line {origin.line}"

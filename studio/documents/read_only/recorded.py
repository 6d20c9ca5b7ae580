"""A data folder. Its picture is the stored version of whichever run is shown."""

from __future__ import annotations

import ast
import contextlib
import functools
import textwrap
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from studio.compiler.module import Module, Origin
from studio.core.text import Text
from studio.debugger.backends.base import Backend
from studio.debugger.threads.versions import Version
from studio.documents.read_only.codeless import ReadOnlyDocument
from studio.model.kinds import Kinds
from studio.model.records import SourceSpan
from studio.model.syntax import parse_module
from studio.protocol.graphs import GraphInfo

RECORDED = Text("This is the code as it was when the thread ran.")


class RecordedDocument(ReadOnlyDocument):
    """It is empty until `recall`. Only stored text is shown, so nothing is imported."""

    def __init__(self, backend: Callable[[], Backend], title: str, kinds: Kinds) -> None:
        super().__init__(backend, title, kinds)
        self.version: Version | None = None

    def reveal(self, info: GraphInfo) -> None:
        """A shape alone would part the picture from its source, so only `recall` draws."""

    def recall(self, version: Version) -> None:
        self.version, project = version, self.project
        with project.aside():
            self._draw(version.shape, anew=True)
            for graph in (project.root, *project.revealed.values()):
                for node in graph.nodes:
                    if node.span and (found := _function_at(version, node.span)):
                        settings = {**node.settings, "code": found[1]}
                        tied = replace(node, span=found[0], settings=settings, locked=RECORDED)
                        project.put(graph, tied)

    def prepare_python(self) -> Callable[[], Module]:
        if (version := self.version) is None:
            return super().prepare_python()
        lines = version.text.split("\n")
        origins: list[Origin | None] = [None] * len(lines)
        for graph in (self.project.root, *self.project.revealed.values()):
            for node in graph.nodes:
                if (span := node.span) and _text_of(version, span.file) is version.text:
                    for line in range(span.line, min(span.end_line, len(lines)) + 1):
                        origins[line - 1] = Origin(graph.name, node.name, record=node.id)
        return lambda: Module(version.text, PurePath(version.file).stem, origins=tuple(origins))


def _text_of(version: Version, file: str) -> str | None:
    """Stored texts go by their path in the program's folder, which may have been anywhere."""
    texts, parts = {**version.files, version.file: version.text}, PurePath(file).parts
    names = (PurePath(*parts[start:]).as_posix() for start in range(len(parts)))
    return next((texts[name] for name in names if name in texts), None)


def _function_at(version: Version, span: SourceSpan) -> tuple[SourceSpan, str] | None:
    text = _text_of(version, span.file) or ""
    if (end := _function_ends(text).get(span.line)) is None:
        return None
    code = textwrap.dedent("\n".join(text.split("\n")[span.line - 1 : end]))
    return replace(span, end_line=end), f"{code}\n"


@functools.lru_cache(16)
def _function_ends(text: str) -> dict[int, int]:
    """The last line of each function, by its first, which is its decorator's if it has one."""
    ends = {}
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(parse_module(text)):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                ends[min(each.lineno for each in (node, *node.decorator_list))] = (
                    node.end_lineno or 0
                )
    return ends

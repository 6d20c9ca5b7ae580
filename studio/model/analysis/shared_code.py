"""The definitions of the shared code that copied parts need, and adding them to another project."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from studio.core.syntax import first_line
from studio.model.analysis.trees import Definition
from studio.model.project import Project
from studio.model.syntax import parse_module


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def words_in(value: Any) -> set[str]:
    return {word for text in _texts(value) for word in (text, *re.findall(r"\w+", text))}


def _statements(code: str) -> list[tuple[set[str], str]]:
    """Each top-level statement, with the names that it defines."""
    try:
        body = parse_module(code).body
    except (SyntaxError, ValueError):
        return []
    lines, found = code.split("\n"), []
    for statement in body:
        first = first_line(statement)
        found.append((_defined(statement), "\n".join(lines[first - 1 : statement.end_lineno])))
    return found


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, Definition | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    names = (part for part in ast.walk(statement) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def needed_code(code: str, words: set[str]) -> list[str]:
    statements, needed = _statements(code), set[str]()
    while more := {text for names, text in statements if names & words} - needed:
        needed |= more
        words = words | words_in(list(more))
    return [text for _, text in statements if text in needed]


def add_code(project: Project, wanted: list[str]) -> None:
    have = {name for names, _ in _statements(project.code) for name in names}
    new = [text for names, text in _statements("\n".join(wanted)) if not names <= have]
    if new := [text for text in new if text not in project.code]:
        parts = [project.code.rstrip("\n"), *new]
        project.set_option(project.root, "code", "\n\n\n".join(filter(None, parts)) + "\n")


def defined_otherwise(project: Project, wanted: list[str]) -> list[str]:
    """The names in `wanted` that the project's own code gives another meaning."""
    own, given = _statements(project.code), _statements("\n".join(wanted))
    texts = {text for _, text in own}
    have = {name for names, text in own if not _is_import(text) for name in names}
    return [name for names, text in given if text not in texts for name in sorted(names & have)]


def _is_import(text: str) -> bool:
    return text.startswith(("import ", "from "))

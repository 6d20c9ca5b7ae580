"""Fits code that ran from the project's folder to life inside a package."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from studio.compiler.files import imported, named_modules
from studio.compiler.paths import relative_paths
from studio.core.syntax import first_line
from studio.model.analysis.trees import nodes_in
from studio.model.decoding import declared_encoding
from studio.model.names import unique_name
from studio.model.syntax import parse_expression, parse_module

_Spot = tuple[int, int]
"""A line, and a column in bytes."""
_Patch = tuple[_Spot, _Spot, str]


class PackagedSource:
    """One module of the user's, or one with their code in it."""

    def __init__(self, text: str, folder: Path) -> None:
        self.text, self._tree = text, parse_module(text)
        self._nodes, self._lines = nodes_in(self._tree), text.encode().splitlines(keepends=True)
        self._folder = folder
        self.imported = imported(self._nodes)

    def relocated(self, package: str, own: Collection[str], paths: str = "") -> str:
        """Imports the modules in `own` from `package`, and finds data by its module `paths`."""
        patches = list(_imports(self._nodes, package, own))
        relative = relative_paths(self._nodes, self._folder) if paths else ()
        if opened := list(filter(self._is_placed, relative)):
            name = unique_name("located", set(re.findall(r"\w+", self.text)).__contains__, "_")
            for start, end in map(_span, opened):
                patches += [(start, start, f"{name}("), (end, end, ")")]
            alias, top = f" as {name}" * (name != "located"), (self._first_line(), 0)
            ending = "\r\n" if "\r\n" in self.text else "\n"
            patches.append((top, top, f"from {package}.{paths} import located{alias}{ending}"))
        return _patched(self._lines, patches)

    def _is_placed(self, node: ast.expr) -> bool:
        """Whether its position is right, which in an f-string it may not be before Python 3.12."""
        (line, column), (end_line, end_column) = _span(node)
        lines = self._lines[line - 1 : end_line]
        try:
            lines[-1] = lines[-1][:end_column]
            spelt = parse_expression(f"({b''.join(lines)[column:].decode()})")
        except (SyntaxError, ValueError, IndexError):
            return False
        return ast.dump(spelt) == ast.dump(node)

    def _first_line(self) -> int:
        """The first line after the docstring and the imports from `__future__`."""
        body = self._tree.body[ast.get_docstring(self._tree) is not None :]
        first = next(node for node in body if getattr(node, "module", "") != "__future__")
        return first_line(first)


def decoded(data: bytes) -> tuple[str, str]:
    """Python source as text, with the encoding that it declares."""
    encoding = declared_encoding(data)
    return data.decode(encoding), encoding


def _imports(nodes: list[ast.AST], package: str, own: Collection[str]) -> Iterator[_Patch]:
    for text, name in named_modules(nodes):
        if name.partition(".")[0] in own:
            start, _ = _span(text)
            yield start, start, f'"{package}." + '
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and not node.level:
            if (node.module or "").partition(".")[0] in own:
                moved = ast.ImportFrom(f"{package}.{node.module}", node.names, 0)
                yield *_span(node), ast.unparse(moved)
        elif isinstance(node, ast.Import) and any(a.name.split(".")[0] in own for a in node.names):
            yield *_span(node), "; ".join(_import(alias, package, own) for alias in node.names)


def _import(alias: ast.alias, package: str, own: Collection[str]) -> str:
    top, dotted, _ = alias.name.partition(".")
    if top not in own:
        return f"import {ast.unparse(alias)}"
    if not dotted:
        return f"from {package} import {ast.unparse(alias)}"
    # With no alias it would bind the package's name, which may be a variable's too.
    whole = f"import {package}.{alias.name} as {alias.asname or top}"
    return whole if alias.asname else f"{whole}; from {package} import {top}"


def _span(node: ast.expr | ast.stmt) -> tuple[_Spot, _Spot]:
    return (node.lineno, node.col_offset), (node.end_lineno or 1, node.end_col_offset or 0)


def _patched(lines: list[bytes], patches: list[_Patch]) -> str:
    data, starts = b"".join(lines), [0, 0, *itertools.accumulate(map(len, lines))]
    pieces, position = [], 0
    for (line, column), (end_line, end_column), text in sorted(patches):
        pieces += [data[position : starts[line] + column], text.encode()]
        position = starts[end_line] + end_column
    return b"".join([*pieces, data[position:]]).decode()

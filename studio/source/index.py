"""Look-ups in a syntax tree that walk only the statements concerned."""

from __future__ import annotations

import ast
import bisect
import re
from collections.abc import Sequence
from typing import Any

from studio.core.syntax import first_line
from studio.model.analysis.trees import last_name, own_nodes


class Index:
    def __init__(self, tree: ast.Module, text: bytes, starts: list[int]) -> None:
        self._tree = tree
        self._text = text
        self._starts = starts
        self._locals: dict[ast.AST, set[str]] = {}
        self._parents: dict[ast.AST, ast.AST] = {}

    def parent(self, node: ast.AST) -> ast.AST:
        """The node that holds this one. The module is its own parent."""
        if node not in self._parents and hasattr(node, "lineno"):
            self._walk(self._tree, [node.lineno])
        return self._parents.get(node, self._tree)

    def attach(self, node: ast.AST, parent: ast.AST) -> None:
        self._parents.setdefault(node, parent)
        for each in ast.walk(node):
            self._parents.update(dict.fromkeys(ast.iter_child_nodes(each), each))

    def near(self, *words: str, within: Any = None) -> list[ast.AST]:
        """Every node of the statements on whose lines one of the words occurs."""
        # A pattern that starts with the word is searched for many times faster.
        patterns = (rb"%s(?!\w)(?<!\w%s)" % ((re.escape(x.encode()),) * 2) for x in words)
        lines = (
            (first_line(within) - 1, within.end_lineno) if hasattr(within, "lineno") else (0, -1)
        )
        start, end = (self._starts[line] for line in lines)
        found = (
            x for pattern in patterns for x in re.compile(pattern).finditer(self._text, start, end)
        )
        numbers = sorted({bisect.bisect(self._starts, match.start()) for match in found})
        return self._walk(within or self._tree, numbers) if numbers else []

    def named(self, name: str) -> list[ast.Name | ast.Attribute]:
        return [
            node
            for node in self.near(name)
            if isinstance(node, ast.Name | ast.Attribute)
            if name == last_name(node)
        ]

    def reads(self, name: str) -> int:
        return sum(isinstance(node.ctx, ast.Load) for node in self.named(name))

    def is_local(self, function: Any, name: str) -> bool:
        """Whether it is a parameter of the function, or assigned there and not `global`."""
        if any(parameter.arg == name for parameter in function.args.args):
            return True
        if function not in self._locals:
            own, outer = set(), set()
            for node in own_nodes(function):
                match node:
                    case ast.Global(names) | ast.Nonlocal(names):
                        outer.update(names)
                    case ast.arg(bound) | ast.Name(bound, ast.Store()):
                        own.add(bound)
            self._locals[function] = own - outer
        return name in self._locals[function]

    def _walk(self, top: ast.AST, lines: list[int]) -> list[ast.AST]:
        """The nodes of the statements that touch these lines. It notes their parents."""
        found: list[ast.AST] = [top]
        for node in found:
            for name in node._fields:
                children = value if type(value := getattr(node, name, None)) is list else (value,)
                if children and isinstance(children[0], ast.stmt):
                    children = _touching(children, lines)
                for child in children:
                    if isinstance(child, ast.AST):
                        self._parents[child] = node
                        found.append(child)
        return found


def _touching(block: Sequence[Any], lines: list[int]) -> list[ast.stmt]:
    start = bisect.bisect_left(lines, first_line(block[0]))
    found: dict[ast.stmt, None] = {}
    for line in lines[start : bisect.bisect(lines, block[-1].end_lineno)]:
        first = bisect.bisect_left(block, line, key=lambda statement: statement.end_lineno)
        found |= dict.fromkeys(block[first : bisect.bisect(block, line, key=first_line)])
    return list(found)

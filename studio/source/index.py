"""Look-ups in a syntax tree that walk only the top-level statements concerned."""

from __future__ import annotations

import ast
import bisect
import re
from collections.abc import Iterator

FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function, without the insides of the functions and classes in it."""
    for child in ast.iter_child_nodes(function):
        yield child
        if not isinstance(child, FUNCTIONS | ast.ClassDef):
            yield from own_nodes(child)


class Index:
    def __init__(self, tree: ast.Module, text: bytes, starts: list[int]) -> None:
        self._tree = tree
        self._text = text
        self._starts = starts
        self._locals: dict[ast.AST, set[str]] = {}
        self._ends = [statement.end_lineno or 0 for statement in tree.body]
        self._parents: dict[ast.AST, ast.AST] = dict.fromkeys(tree.body, tree)

    def parent(self, node: ast.AST) -> ast.AST:
        """The module is its own parent."""
        if node not in self._parents and hasattr(node, "lineno"):
            self.attach(self._statement_at(node.lineno), self._tree)
        return self._parents.get(node, self._tree)

    def attach(self, node: ast.AST, parent: ast.AST) -> None:
        self._parents.setdefault(node, parent)
        for each in ast.walk(node):
            self._parents.update(dict.fromkeys(ast.iter_child_nodes(each), each))

    def near(self, *words: str) -> Iterator[ast.AST]:
        """Every node of the statements in whose text one of the words occurs."""
        # A pattern that starts with the word is searched for many times faster.
        patterns = (rb"%s(?!\w)(?<!\w%s)" % ((re.escape(x.encode()),) * 2) for x in words)
        found = (match for pattern in patterns for match in re.finditer(pattern, self._text))
        numbers = (bisect.bisect_right(self._starts, match.start()) for match in found)
        for statement in dict.fromkeys(map(self._statement_at, numbers)):
            yield from ast.walk(statement)

    def named(self, name: str) -> list[ast.Name | ast.Attribute]:
        return [
            node
            for node in self.near(name)
            if isinstance(node, ast.Name | ast.Attribute)
            if name == (node.id if isinstance(node, ast.Name) else node.attr)
        ]

    def reads(self, name: str) -> int:
        return sum(isinstance(node.ctx, ast.Load) for node in self.named(name))

    def locals(self, function: ast.AST) -> set[str]:
        """The names that a function has for itself: parameters, and those that it assigns."""
        if function not in self._locals:
            own, outer = set(), set()
            for node in own_nodes(function):
                match node:
                    case ast.Global(names) | ast.Nonlocal(names):
                        outer.update(names)
                    case ast.arg(name) | ast.Name(name, ast.Store()):
                        own.add(name)
            self._locals[function] = own - outer
        return self._locals[function]

    def _statement_at(self, line: int) -> ast.AST:
        index = bisect.bisect_left(self._ends, line)
        if index == len(self._ends) or self._shares_line(index, line):
            return self._tree  # past the last statement, or several share the line
        return self._tree.body[index]

    def _shares_line(self, index: int, line: int) -> bool:
        return any(following.lineno == line for following in self._tree.body[index + 1 : index + 2])

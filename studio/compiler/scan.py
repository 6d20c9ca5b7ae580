"""The names that a piece of Python defines and uses."""

from __future__ import annotations

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from studio.core.text import Text
from studio.model.analysis.trees import CACHE_SIZE, Definition, nodes_in, unquoted_tree
from studio.model.syntax import parse_module

_QUOTED_TYPE = re.compile(r"""(?:\w ?:|->) *(?:[\w.]+ *[\[|][\w.,|\[\] ]*)?["']""")


@dataclass(frozen=True)
class Import:
    module: str
    name: str = ""
    """The imported name, which is empty for `import module`."""
    alias: str = ""

    @property
    def bound(self) -> str:
        return self.alias or self.name or self.module.partition(".")[0]

    @property
    def path(self) -> str:
        return f"{self.module}.{self.name}" if self.name else self.module

    @property
    def meaning(self) -> str:
        """A dotted path that is equal for imports that bind the same object."""
        return self.path if self.name or self.alias else self.bound


@dataclass(frozen=True)
class Scan:
    bound: dict[str, str]
    """The top-level names, each with its `Import.meaning`, or "" if it is no import."""
    free: frozenset[str]
    """Global names that it uses and does not define."""
    inner: frozenset[str]
    """Names that are local to its functions and classes."""
    leading: tuple[tuple[Import, range], ...]
    """The imports before any other statement, with their lines counted from 0."""


@lru_cache(maxsize=CACHE_SIZE)
def syntax_error(source: str) -> SyntaxError | None:
    """Why `source` is not Python. Compiling runs none of it."""
    try:
        compile(source, "<code>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or Text("it is nested too deeply"))
    return None


def expression_error(source: str) -> SyntaxError | None:
    # With both kinds of bracket, text that closes one of them itself cannot pass.
    return syntax_error(f"({source}\n)") or syntax_error(f"[{source}\n]")


@lru_cache(maxsize=CACHE_SIZE)
def scan(source: str) -> Scan:
    # With postponed annotations the table would leave out the names in them.
    evaluated = source.replace("from __future__ import", "from future import")
    table = symtable.symtable(evaluated, "<code>", "exec")
    top = table.get_symbols()
    bound = {s.get_name(): "" for s in top if s.is_assigned() or s.is_imported()}
    below = [symbol for child in _tables(table) for symbol in child.get_symbols()]
    used = {s.get_name() for s in top} | {s.get_name() for s in below if s.is_global()}
    inner = {s.get_name() for s in below if s.is_local() and not s.is_global()}
    # Most code has neither imports nor quoted types, and is not parsed a second time.
    quotes = bool(_QUOTED_TYPE.search(source))
    tree = parse_module(source if quotes or "import" in source else "")
    only_imported = {s.get_name() for s in top if not s.is_assigned()}
    for statement in tree.body:
        bound.update(
            {i.bound: i.meaning for i in imports_in(statement) if i.bound in only_imported}
        )
    used |= _annotated_names(tree) - inner if quotes else set()
    return Scan(bound, frozenset(used - bound.keys()), frozenset(inner), _leading(tree))


def declared_global(source: str) -> set[str]:
    statements = re.findall(r"\bglobal (.+)", source)
    return {name for names in statements for name in re.findall(r"\w+", names)}


def binding_ends(source: str) -> dict[str, int]:
    """For each top-level name, the last line of the last statement that may bind it."""
    return {name: s.end_lineno or 0 for s in parse_module(source).body for name in names_bound(s)}


def _annotated_names(tree: ast.Module) -> set[str]:
    """The names in annotations, quoted ones too, since LangGraph and pydantic look them up."""
    hints = (getattr(n, "annotation", None) or getattr(n, "returns", None) for n in nodes_in(tree))
    types = ast.Tuple([unquoted_tree(hint) for hint in hints if hint])
    return {node.id for node in nodes_in(types) if isinstance(node, ast.Name)}


def _tables(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _tables(child)


def imports_in(statement: ast.AST) -> list[Import]:
    """What an import statement imports. Any other node imports nothing."""
    if isinstance(statement, ast.Import):
        return [Import(alias.name, "", alias.asname or "") for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        return [Import(module, alias.name, alias.asname or "") for alias in statement.names]
    return []


def names_bound(statement: ast.stmt) -> Iterator[str]:
    """The names that a top-level statement may bind."""
    if isinstance(statement, Definition | ast.ClassDef):
        yield statement.name
        return
    for node in ast.walk(statement):
        yield from (item.bound for item in imports_in(node))
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _leading(tree: ast.Module) -> tuple[tuple[Import, range], ...]:
    body = tree.body[1:] if ast.get_docstring(tree) is not None else tree.body
    count = next((n for n, statement in enumerate(body) if not imports_in(statement)), len(body))
    while 0 < count < len(body) and body[count - 1].end_lineno == body[count].lineno:
        count -= 1  # This import shares its line with a statement that stays.
    return tuple(
        (item, range(statement.lineno - 1, statement.end_lineno or 0))
        for statement in body[:count]
        for item in imports_in(statement)
    )

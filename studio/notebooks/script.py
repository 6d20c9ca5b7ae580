"""Chooses the statements that one graph of a notebook needs, and writes the text that runs.

The graph is taken as it stands when the notebook last runs it, or else at the end. From there each
name is followed back to the statements that bound it and changed its object. All others become
comments, so every line keeps its number.
"""

from __future__ import annotations

import ast
import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model.syntax import parse_expression
from studio.notebooks.cells import RUN_TAG, SKIP_TAG, Cell, place_text, read_cells
from studio.notebooks.effects import effects_of, is_display
from studio.notebooks.statements import Statement, is_main_guard, statements_of, with_calls_followed

MAX_STATEMENTS = 2_000
_WIRING = re.compile(r"\.(add_(node|edge|conditional_edges|sequence)|set_\w+_point)")


@dataclass(frozen=True)
class Script:
    text: str
    obstacle: tuple[int, Text] | None = None
    """A line that the graph needs and that must not run unasked, with the reason."""


def script_of(file: Path, entry: str) -> Script:
    """With no entry, or one that the notebook lacks, all is kept. That text is only for reading."""
    cells = read_cells(file)
    notebook = _notebook_of(file, cells)
    older = notebook.older_graphs().get(entry)
    names = {older.graph_name} if older else _names_in(entry) & notebook.binders.keys()
    broken = [each for each in notebook.statements if each.cell.is_broken]
    if names:
        kept = notebook.needed_for(names, older)
        broken = [each for each in broken if each in kept]
    else:
        kept = set(notebook.statements) - set(broken)
        broken = [] if notebook.graphs else [x for x in broken if "Graph" in "".join(x.cell.lines)]
    for each in broken:
        assert each.cell.error
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{where}: {cause} Correct it there.",
            where=place_text(file, each.cell.above + (each.cell.error.lineno or 1)),
            cause=f"{each.cell.error.msg.removesuffix('.')}.".replace("?.", "?"),
        )
    text = _text(cells, notebook.statements, kept)
    text += f"{entry} = {older.graph_name}\n" if older else ""
    runs = (x for x in notebook.statements if names and x in kept and _runs_unasked(x))
    return Script(text, next(((x.line, _refusal(file, x)) for x in runs), None))


def older_graphs(file: Path) -> list[str]:
    """The entries of the graphs whose names a later cell takes for something else."""
    return list(_notebook_of(file, read_cells(file)).older_graphs())


def _notebook_of(file: Path, cells: list[Cell]) -> _Notebook:
    with contextlib.suppress(RecursionError):
        statements = list(islice(statements_of(cells), MAX_STATEMENTS + 1))
        if len(statements) <= MAX_STATEMENTS:
            return _Notebook(with_calls_followed(statements))
    raise StudioError(
        ErrorCode.DOCUMENT,
        "{file} has over {most} statements outside functions, or is too deeply nested. "
        "Move some to a module.",
        file=file,
        most=f"{MAX_STATEMENTS:,}",
    )


class _Notebook:
    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.graphs = {each.graph_name for each in statements} - {""}
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        self._changers: dict[str, list[Statement]] = defaultdict(list)
        for each in statements:
            effects = each.effects
            for name in effects.binds | effects.shares:
                self.binders[name].append(each)
            is_demo = effects.runs and effects.reads & self.graphs and RUN_TAG not in each.cell.tags
            for name in () if is_demo else effects.changes:
                self._changers[name].append(each)
        self.binders = dict(self.binders)

    def older_graphs(self) -> dict[str, Statement]:
        return {
            f"{name}_cell{each.cell.number}": each
            for each in self.statements
            if (name := each.graph_name) and self.binders[name][-1].cell is not each.cell
        }

    def needed_for(self, names: set[str], older: Statement | None) -> set[Statement]:
        made = older or max((self.binders[name][-1] for name in names), key=lambda x: x.line)
        end = self._moment(names, made)
        # A builder may get more nodes after this graph was compiled, for the next one.
        barred = {
            each
            for each in self.statements
            if each.line > made.line and made.graph_name
            if any(map(_WIRING.fullmatch, each.effects.calls))
        }
        roots = [each for name in names for each in self._giving(name, end)]
        roots += [x for x in self.statements if RUN_TAG in x.cell.tags and x.line < end]
        roots += [x for x in self.binders.get("*", ()) if x.line < end]
        kept = self._closure(roots, end, barred)
        for each in self.statements:
            if each.effects.is_setting and each.line < end and each not in kept:
                more = self._closure([each], end, barred | kept)
                # What a prompt would have set comes from the environment or `.env`.
                if not any(x.effects.asks or x.effects.runs or x.cell.is_broken for x in more):
                    kept |= more
        return kept

    def _moment(self, names: set[str], made: Statement) -> int:
        """The line before which the notebook is taken."""
        last = self.statements[-1].end_line + 1
        limit = min(self._replaced_at(name, made, last) for name in names)
        between = (x for x in self.statements if made.line < x.line < limit)
        demos = [x.line for x in between if x.effects.runs and x.effects.reads & names]
        if demos or limit == last:
            return max(demos, default=last)
        return min(limit, made.cell.above + len(made.cell.lines) + 1)

    def _replaced_at(self, name: str, binder: Statement, default: int) -> int:
        later = (x.line for x in self.binders[name] if x.line > binder.line and x.is_certain)
        return next(later, default)

    def _giving(self, name: str, line: int) -> Iterator[Statement]:
        """The statements from which the name may have its value at that line."""
        for each in reversed(self.binders.get(name, ())):
            if each.line < line:
                yield each
                is_submodule = isinstance(each.node, ast.Import) and "." in ast.unparse(each.node)
                if each.is_certain and name in each.effects.binds and not is_submodule:
                    return

    def _closure(
        self, roots: Iterable[Statement], end: int, barred: set[Statement]
    ) -> set[Statement]:
        kept, waiting = set[Statement](), list(roots)
        while waiting:
            if (each := waiting.pop()) in kept or each in barred:
                continue
            kept.add(each)
            effects = each.effects
            waiting += [each.parent] if each.parent else []
            waiting += (x for name in effects.reads for x in self._giving(name, each.line))
            waiting += (x for name in effects.reads_later for x in self._giving(name, end))
            if not effects.defines:  # A lambda may be called at once, as the key of a sort is.
                waiting += (x for n in effects.reads_later for x in self._giving(n, each.line))
            for name in effects.binds | effects.shares:
                until = min(end, self._replaced_at(name, each, end) + 1)
                waiting += (x for x in self._changers.get(name, ()) if each.line < x.line < until)
        return kept


def _names_in(entry: str) -> set[str]:
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        return effects_of([parse_expression(entry)]).reads
    return set()


def _runs_unasked(statement: Statement) -> bool:
    return statement.effects.runs and RUN_TAG not in statement.cell.tags


def _refusal(file: Path, statement: Statement) -> Text:
    return Text(
        "{where} runs a model, a tool, a graph, a command or a request, and makes or changes "
        "something that the graph uses. Tag the cell “{run}” to run it at each load, or “{skip}” "
        "to leave it out.",
        where=place_text(file, statement.line),
        run=RUN_TAG,
        skip=SKIP_TAG,
    )


def _text(cells: list[Cell], statements: list[Statement], kept: set[Statement]) -> str:
    lines = ["# The notebook's code cells. What the graph does not need is commented out."]
    for cell in cells:
        is_skipped = SKIP_TAG in cell.tags
        lines += [
            f"# %% cell {cell.number}",
            *(f"# {x}" if is_skipped else x for x in cell.lines),
            "",
        ]
    for each in statements:
        node = each.node
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            lines[0] = "from __future__ import annotations"  # Python takes it only at the top.
            _comment_out(lines, each.line, each.end_line)
        elif each not in kept:
            if each.parent is None or each.parent in kept:
                _comment_out(lines, each.line, each.end_line, needs_pass=bool(each.parent))
        elif is_main_guard(node):  # It is true in a notebook.
            lines[each.line - 1] = re.sub(r"__name__ *== *.__main__.", "True", lines[each.line - 1])
        elif node and not isinstance(node, ast.If | ast.With | ast.AsyncWith | ast.Try):
            for part in ast.walk(node):
                if isinstance(part, ast.Expr) and is_display(part):
                    _blank(lines, part)
    return "\n".join(lines) + "\n"


def _comment_out(lines: list[str], first: int, last: int, needs_pass: bool = False) -> None:
    text = lines[first - 1]
    indent = text[: len(text) - len(text.lstrip())]
    for number in range(first - 1, last):
        lines[number] = f"{indent}# {lines[number].removeprefix(indent)}".rstrip()
    if needs_pass:
        lines[first - 1] = f"{indent}pass  # {text.lstrip()}"


def _blank(lines: list[str], node: ast.stmt) -> None:
    """It may share its first line with the head of its block."""
    data = lines[node.lineno - 1].encode()
    _comment_out(lines, node.lineno, node.end_lineno or node.lineno)
    lines[node.lineno - 1] = (
        data[: node.col_offset] + b"pass  # " + data[node.col_offset :]
    ).decode()

"""Splits a notebook into the statements that can be run or left out one by one."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from studio.core.syntax import first_line
from studio.model.analysis.trees import last_name
from studio.notebooks.cells import SKIP_TAG, Cell
from studio.notebooks.effects import Effects, effects_of, root_of

_MAKERS = re.compile(r"compile|create_(\w+_)?agent|create_supervisor|create_swarm")
_BROKEN_NAME = re.compile(r"^(?:async def |def |class )?(\w+) *[(:=.]", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    """A simple statement, a loop, a definition, or the head of an `if`, a `with` or a `try`."""

    cell: Cell
    line: int
    end_line: int
    effects: Effects
    node: ast.stmt | None = None
    parent: Statement | None = None
    is_certain: bool = True
    """Whether it runs whenever its cell does, so that what it binds replaces the older value."""

    @property
    def graph_name(self) -> str:
        """The name to which it gives a compiled graph or an agent."""
        match self.node:
            case ast.Assign([ast.Name(name)], made) | ast.AnnAssign(ast.Name(name), _, made):
                while isinstance(made, ast.Call):
                    if _MAKERS.fullmatch(last_name(made.func)) and root_of(made.func) != "re":
                        return name
                    made = getattr(made.func, "value", None)
        return ""


def is_main_guard(node: ast.AST | None) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def statements_of(cells: Sequence[Cell]) -> Iterator[Statement]:
    return (each for cell in cells if SKIP_TAG not in cell.tags for each in _of_cell(cell))


def with_calls_followed(found: list[Statement]) -> list[Statement]:
    """Adds to the effects of each those of the notebook's functions that it calls."""
    functions: dict[str, Effects] = {}
    imported: set[str] = set()
    aliases: dict[str, set[str]] = {}
    for each in found:
        effects = each.effects
        _follow_calls(effects, functions)
        effects.changes |= set() if effects.runs else effects.may_change
        effects.is_setting |= bool(effects.assigns_into & imported)
        effects.changes -= imported
        for name in effects.binds:
            functions.pop(name, None)
            if each.is_certain and name not in effects.reads:
                aliases.pop(name, set()).discard(name)
        for pair in effects.aliases:
            group = {other for name in pair for other in aliases.get(name, [name])} - imported
            aliases |= dict.fromkeys(group, group)
        effects.changes |= {other for name in effects.changes for other in aliases.get(name, ())}
        functions |= effects.defines
        imported -= effects.binds
        if isinstance(each.node, ast.Import | ast.ImportFrom):
            imported |= effects.binds
    return found


def _follow_calls(effects: Effects, functions: dict[str, Effects]) -> None:
    waiting, seen = list(effects.calls), set(effects.calls)
    while waiting:
        if called := functions.get(waiting.pop()):
            effects.add_call(called)
            waiting += called.calls - seen
            seen |= called.calls


def _of_cell(cell: Cell) -> Iterator[Statement]:
    if cell.is_broken:  # It stands for whatever it seems to define, so that a graph cannot miss it.
        names = set(_BROKEN_NAME.findall("\n".join(cell.lines)))
        last = cell.above + len(cell.lines)
        yield Statement(cell, cell.above + 1, last, Effects(shares=names), is_certain=False)
    yield from _of_block(cell, cell.statements, None, True)


def _of_block(
    cell: Cell, block: list[ast.stmt], parent: Statement | None, is_certain: bool
) -> Iterator[Statement]:
    groups: list[list[ast.stmt]] = []
    for node in block:
        if groups and groups[-1][-1].end_lineno == node.lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    for group in groups:
        node = group[0]
        line = first_line(node)
        heads, blocks = _parts(node)
        if not all(_begins_line(cell, each[0]) for each in blocks if each):
            blocks = []  # A body on the line of its head cannot be left out alone.
        is_compound = isinstance(node, ast.If | ast.Try | ast.For | ast.While | ast.Match)
        effects, end = effects_of(heads if blocks else group), group[-1].end_lineno or line
        if cell.error:  # Newer syntax was masked, and with it the names that it reads.
            text = "\n".join(cell.lines[line - cell.above - 1 : end - cell.above])
            effects.reads_later.update(re.findall(r"\w+", text))
        sure = is_certain and not is_compound
        yield (made := Statement(cell, line, end, effects, node, parent, sure))
        for each in blocks:
            yield from _of_block(cell, each, made, sure or (is_certain and is_main_guard(node)))


def _parts(node: ast.stmt) -> tuple[list[ast.AST], list[list[ast.stmt]]]:
    """The expressions in a compound statement's heads, and its blocks."""
    match node:
        case ast.If(test, body, [ast.If() as other]) if other.col_offset == node.col_offset:
            heads, blocks = _parts(other)
            return [test, *heads], [body, *blocks]
        case ast.If(test, body, otherwise):
            return [test], [body, otherwise]
        case ast.With(items, body) | ast.AsyncWith(items, body):
            return [*items], [body]
        case ast.Try(body, handlers, otherwise, final):
            caught: list[ast.AST] = [each.type for each in handlers if each.type]
            return caught, [body, *(each.body for each in handlers), otherwise, final]
    return [], []


def _begins_line(cell: Cell, node: ast.stmt) -> bool:
    return not cell.lines[node.lineno - cell.above - 1].encode()[: node.col_offset].strip()

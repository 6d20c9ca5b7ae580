"""Which assignments reach each use of a function's variables."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from studio.model.analysis.trees import SCOPES, Definition, own_nodes

Values = tuple[ast.expr | None, ...]
"""What a variable may have been given. `None` stands for a value that cannot be read."""
_Known = dict[str, Values]
_UNKNOWN: Values = (None,)
_MOST_VALUES = 16


def assigned_values(function: Definition) -> dict[ast.AST, Values]:
    """The values of each name that is read. A value only ever leads back to earlier ones."""
    flow = _Flow()
    flow.block(function.body, {})
    return flow.uses


class _Flow:
    def __init__(self) -> None:
        self.uses: dict[ast.AST, Values] = {}

    def block(self, statements: Sequence[ast.stmt], before: _Known) -> _Known | None:
        """What is known after the statements, or `None` if they never run to their end."""
        known: _Known | None = dict(before)
        for statement in statements:
            if known is not None:
                known = self._statement(statement, known)
        return known

    def _statement(self, node: ast.stmt, known: _Known) -> _Known | None:
        match node:
            case ast.If(test, body, orelse):
                self._read(known, test)
                return _joined(self.block(body, known), self.block(orelse, known))
            case ast.With(items, body) | ast.AsyncWith(items, body):
                self._read(known, *items)
                return self.block(body, known)
            case ast.For() | ast.AsyncFor() | ast.While():
                heads = [node.test] if isinstance(node, ast.While) else [node.iter, node.target]
                self._read(known, *heads)
                known |= {name: (*known.get(name, ()), None) for name in _stored(node)}
                return self.block(node.orelse, _joined(known, self.block(node.body, known)) or {})
            case ast.Try() | ast.TryStar():
                cut_short = known | dict.fromkeys(_stored(*node.body), _UNKNOWN)
                handled = (self.block(handler.body, cut_short) for handler in node.handlers)
                after = _joined(self.block(node.body + node.orelse, known), *handled)
                return None if after is None else self.block(node.finalbody, after)
            case ast.Match(subject, cases):
                self._read(known, subject)
                changed = known | dict.fromkeys(_stored(node), _UNKNOWN)
                return _joined(changed, *(self.block(case.body, known) for case in cases))
            case _ if isinstance(node, SCOPES):
                return known
        return self._simple(node, known)

    def _simple(self, node: ast.stmt, known: _Known) -> _Known | None:
        match node:
            case ast.Assign(targets, value):
                self._read(known, value, *targets)
                known |= {each.id: (value,) for each in targets if isinstance(each, ast.Name)}
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                self._read(known, value)
                known[name] = (value,)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                self._read(known, value)
                self.uses[target] = known.get(name, _UNKNOWN)
                known[name] = (ast.copy_location(ast.BinOp(target, operator, value), node),)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as owner, "extend"), [value])):
                self._read(known, node)
                known[name] = (ast.copy_location(ast.BinOp(owner, ast.Add(), value), node),)
            case _:
                self._read(known, node)
        return (
            None if isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue) else known
        )

    def _read(self, known: _Known, *trees: ast.AST) -> None:
        """Notes the uses, and forgets the variables that are changed in some other way."""
        for tree in trees:
            nodes = [tree, *own_nodes(tree)]
            known |= dict.fromkeys(filter(None, map(_replaced, nodes)), _UNKNOWN)
            self.uses |= {x: known.get(x.id, _UNKNOWN) for x in nodes if isinstance(x, ast.Name)}
            known |= dict.fromkeys(filter(None, map(_emptied, nodes)), _UNKNOWN)


def _joined(*ways: _Known | None) -> _Known | None:
    ending = [way for way in ways if way is not None]
    joined = {}
    for name in {name for way in ending for name in way}:
        values = dict.fromkeys(value for way in ending for value in way.get(name, _UNKNOWN))
        joined[name] = tuple(values) if len(values) <= _MOST_VALUES else _UNKNOWN
    return joined if ending else None


def _stored(*trees: ast.AST) -> set[str]:
    nodes = (node for tree in trees for node in own_nodes(tree))
    return {name for node in nodes if (name := _replaced(node) or _emptied(node))}


def _replaced(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load) else ""


def _emptied(node: ast.AST) -> str:
    match node:
        case ast.Attribute(ast.Name(name), "clear"):
            return name
        case ast.Subscript(ast.Name(name), ast.Slice(), ast.Store() | ast.Del()):
            return name
    return ""

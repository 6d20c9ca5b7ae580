"""Follows statements. Where a condition is unknown, it follows every way and joins them."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from studio.core.text import Text
from studio.source.reader import operators
from studio.source.reader.budget import spend, spend_on
from studio.source.reader.data.changes import is_changed_elsewhere
from studio.source.reader.definitions import bind_imports, decorated
from studio.source.reader.expressions import (
    assign,
    decide,
    evaluate,
    evaluate_call,
    item,
    narrow,
)
from studio.source.reader.scope import Class, Instance, Reader, Scope, uncertainty_about
from studio.source.reader.values import (
    UNKNOWN,
    Builder,
    Collection,
    Const,
    External,
    ExternalResult,
    InsertionPoint,
    PathStep,
    PlacedValue,
    StaticValue,
    Uncertainty,
    either,
    exact_items,
    if_resolved,
    is_external,
    resolved,
)

_REPORT = re.compile(r"print$|_?log(ger|ging)?\.")
_NEEDED = re.compile(r"langgraph(?!\.(checkpoint|store)\.)")
"""What a program that builds a graph surely has. Databases come in packages of their own."""

Exit = type[ast.stmt] | None
"""How a block surely ends early: `ast.Return`, `Raise`, `Break` or `Continue`."""


def follow(scope: Scope, block: Sequence[ast.stmt]) -> Exit:
    log = scope.reader.log
    for statement in block:
        spend()
        before = len(log)
        if leaves := _statement(scope, statement):
            return leaves
        if len(log) > before:
            _note_insertion_points(scope, statement, before)
    return None


def _statement(scope: Scope, node: ast.stmt) -> Exit:
    match node:
        case ast.Expr(ast.Call() as call) | ast.Expr(ast.Await(ast.Call() as call)):
            evaluate_call(scope, call, for_effect=True)
        case ast.Expr():
            evaluate(scope, node.value)
        case ast.Assign():
            value = item(scope, node.value)
            for target in node.targets:
                assign(scope, target, value)
        case ast.AnnAssign(target, _, ast.expr() as expression):
            assign(scope, target, item(scope, expression))
        case ast.AugAssign():
            _augment(scope, node)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            scope.bind(node.name, decorated(scope, node))
        case ast.ClassDef():
            scope.bind(node.name, _class(scope, node))
        case ast.Import() | ast.ImportFrom():
            bind_imports(scope, node)
        case ast.Return():
            scope.results.append(evaluate(scope, node.value) if node.value else Const(None))
            return ast.Return
        case ast.Raise() | ast.Break() | ast.Continue():
            return type(node)
        case ast.If():
            return _if(scope, node)
        case ast.Match():
            return _match(scope, node)
        case ast.For() | ast.AsyncFor() | ast.While():
            return _loop(scope, node)
        case ast.Try() | ast.TryStar():
            return _try(scope, node)
        case ast.With() | ast.AsyncWith():
            return _with(scope, node)
        case ast.Global() | ast.Nonlocal():
            scope.outer_names.update(node.names)
        case ast.Delete():
            for owner in (x.value for x in node.targets if isinstance(x, ast.Subscript)):
                if isinstance(collection := resolved(evaluate(scope, owner)), Collection):
                    operators.forget(collection)
    return None


def _class(scope: Scope, node: ast.ClassDef) -> Class:
    spend(3)
    made = Class(node, scope.child(node), [evaluate(scope, x) for x in node.bases])
    follow(made.scope, node.body)
    if any(is_external(if_resolved(base), "Enum") for base in made.bases):
        for name, value in made.scope.names.items():
            if isinstance(value, Const):
                made.scope.names[name] = replace(value, is_member=True)
    return made


def _if(scope: Scope, node: ast.If) -> Exit:
    if (holds := decide(scope, node.test)) is not None:
        # A guard such as `if not API_KEY: raise` must not hide the graph.
        guard = not node.orelse and _only_raises(node.body)
        return follow(scope, node.body if holds and not guard else node.orelse)

    def way(block: Sequence[ast.stmt]) -> Exit:
        narrow(scope, node.test, block is node.body)
        return follow(scope, block)

    return _follow_blocks(scope, [node.body, node.orelse], uncertainty_about(scope, node.test), way)


def _with(scope: Scope, node: ast.With | ast.AsyncWith) -> Exit:
    suppresses = False
    for entry in node.items:
        manager = item(scope, entry.context_expr)
        suppresses |= (
            isinstance(made := if_resolved(manager.value), ExternalResult)
            and made.by.name == "suppress"
        )
        if entry.optional_vars:
            assign(scope, entry.optional_vars, manager)
    if suppresses:
        return _follow_interruptible(scope, node, node.body, [[]])
    return follow(scope, node.body)


def _augment(scope: Scope, node: ast.AugAssign) -> None:
    reader = scope.reader
    old, more = resolved(evaluate(scope, node.target)), evaluate(scope, node.value)
    if isinstance(old, Collection) and old.kind is not tuple:
        if isinstance(node.op, ast.Add | ast.BitOr):
            operators.extend(old, more, reader.uncertainty_since(old.created_under))
        else:
            operators.forget(old)
    else:
        new = operators.combine(reader, node.op, old, more, scope.place(node.value))
        assign(
            scope,
            node.target,
            PlacedValue(replace(new, origin=None) if isinstance(new, Const) else new),
        )


def _only_raises(block: Sequence[ast.stmt]) -> bool:
    return bool(block) and isinstance(block[-1], ast.Raise)


def _follow_blocks(
    scope: Scope,
    blocks: Sequence[Sequence[ast.stmt]],
    uncertainty: Uncertainty,
    way: Callable[[Sequence[ast.stmt]], Exit] | None = None,
) -> Exit:
    # A way that only raises builds no graph, so it does not make the others uncertain.
    ways = [partial(way or partial(follow, scope), x) for x in blocks if not _only_raises(x)]
    return ways[0]() if len(ways) == 1 else _follow_branches(scope, ways, uncertainty)


def _follow_branches(
    scope: Scope, ways: Sequence[Callable[[], Exit]], uncertainty: Uncertainty
) -> Exit:
    reader, names = scope.reader, scope.names
    outer = reader.context.uncertainties
    exits, results = [], []
    left_behind: dict[str, StaticValue] = {}
    lasting: list[Uncertainty] = []
    for way in ways:
        spend(3)
        spend_on(names)
        scope.names = dict(names)
        with reader.within(uncertainties=(*outer, Uncertainty(uncertainty.reason))):
            exits.append(leaves := way())
            lasting += reader.context.uncertainties[len(outer) + 1 :]
        if leaves not in (None, ast.Raise):
            lasting.append(Uncertainty(uncertainty.reason, leaves))
        if leaves not in (ast.Return, ast.Raise):
            results.append(scope.names)
        elif leaves is ast.Return:
            left_behind |= scope.names
    scope.names = names
    changed = {key for result in results for key, x in result.items() if names.get(key) is not x}
    for key in changed:
        names[key] = either(result[key] for result in results if key in result)
    # A closure that was made on a way that returns still sees that way's variables.
    names |= {key: value for key, value in left_behind.items() if key not in names}
    reader.context = reader.context._replace(uncertainties=(*outer, *lasting))
    if None in exits:
        return None
    return next((x for x in (ast.Continue, ast.Break, ast.Return) if x in exits), ast.Raise)


def _match(scope: Scope, node: ast.Match) -> Exit:
    for case in node.cases:
        for pattern in ast.walk(case.pattern):
            if name := getattr(pattern, "name", None):
                scope.bind(name, UNKNOWN)
    last = node.cases[-1]
    whole = isinstance(last.pattern, ast.MatchAs) and not last.pattern.pattern and not last.guard
    blocks = [case.body for case in node.cases] + ([] if whole else [[]])
    evaluate(scope, node.subject)
    return _follow_blocks(scope, blocks, uncertainty_about(scope, node.subject))


def _try(scope: Scope, node: ast.Try | ast.TryStar) -> Exit:
    handlers = [] if _surely_imports(scope, node) else [x.body for x in node.handlers]
    leaves = _follow_interruptible(scope, node, node.body + node.orelse, handlers)
    return follow(scope, node.finalbody) or leaves


def _surely_imports(scope: Scope, node: ast.Try | ast.TryStar) -> bool:
    """Whether it guards imports that a run needs, or whose failure changes nothing that is read."""
    imports = [x for x in node.body if isinstance(x, ast.Import | ast.ImportFrom)]
    if any(_NEEDED.search(ast.unparse(x)) for x in imports):
        return True
    if len(imports) < len(node.body):
        return False
    inner = [x for handler in node.handlers for x in ast.walk(handler)]
    if any(isinstance(x, ast.Import | ast.ImportFrom) for x in inner):
        return True
    # A name from a package is never taken to be there, but one from the project would be.
    installed = {
        alias.asname or alias.name
        for x in imports
        for alias in x.names
        if isinstance(x, ast.Import)
        or isinstance(scope.reader.imported(scope.file, x.level, x.module or ""), External)
    }
    stored = (x.id for x in inner if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store))
    return installed.issuperset(stored)


def _follow_interruptible(
    scope: Scope, node: ast.stmt, body: list[ast.stmt], handlers: list[list[ast.stmt]]
) -> Exit:
    """An exception may end `body` anywhere, and lead to one of the handlers."""
    uncertainty = Uncertainty(
        Text("it stands in a block at {where} that may be cut short", where=scope.place(node).where)
    )
    bound: list[tuple[str, StaticValue]] = []

    def way(block: Sequence[ast.stmt]) -> Exit:
        if block is not body and _only_loads_data(scope.reader, body):
            return ast.Raise
        for name, value in bound:
            scope.names[name] = either([scope.names.get(name, value), value])
        start = len(scope.history)
        leaves = follow(scope, block)
        bound.extend(scope.history[start:] if block is body else ())
        return leaves

    return _follow_blocks(scope, [body, *handlers], uncertainty, way)


def _only_loads_data(reader: Reader, block: list[ast.stmt]) -> bool:
    """Whether a block that was just followed cannot fail, since all its files could be read."""
    nodes = [node for statement in block for node in ast.walk(statement)]
    spend(len(nodes) / 8)
    calls = [x for x in nodes if isinstance(x, ast.Call) and not _REPORT.match(ast.unparse(x.func))]
    may_fail = any(
        isinstance(x, ast.Raise | ast.Assert | ast.Import | ast.ImportFrom) for x in nodes
    )
    return bool(calls) and not may_fail and all(map(reader.succeeded.get, calls))


def _loop(scope: Scope, node: ast.For | ast.AsyncFor | ast.While) -> Exit:
    reader = scope.reader
    over = node.test if isinstance(node, ast.While) else node.iter
    source = UNKNOWN if isinstance(node, ast.While) else evaluate(scope, over)
    items = exact_items(source, any_order=all(isinstance(x, ast.Expr) for x in node.body))
    if items == [] and (
        is_changed_elsewhere(reader, resolved(source)) or reader.way_taken(scope.place(over), False)
    ):
        items = None
    leaves: Exit = None
    if items is None:
        for name in ast.walk(node):
            spend(0.5)
            if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                scope.bind(name.id, either([scope.names.get(name.id, UNKNOWN), UNKNOWN]))
        held = (x.value for x, _ in operators.passes(resolved(source)))
        once = partial(_one_pass, scope, node, PlacedValue(either([*held, UNKNOWN])))
        _follow_branches(scope, [once, lambda: None], uncertainty_about(scope, over))
    for each in items or []:
        if (leaves := _one_pass(scope, node, each)) not in (None, ast.Continue):
            break
        if isinstance(left := resolved(source), Collection) and len(left.items) != len(items or []):
            changed = Uncertainty(
                Text("the loop at {where} changes its list", where=scope.place(node).where),
                ast.Break,
            )
            reader.context = reader.context._replace(
                uncertainties=(*reader.context.uncertainties, changed)
            )
            source = UNKNOWN
    if leaves in (None, ast.Continue):
        leaves = follow(scope, node.orelse)
    elif leaves is ast.Break:
        leaves = None
    _settle(reader, ast.Break, ast.Continue)
    return leaves


def _one_pass(scope: Scope, node: ast.For | ast.AsyncFor | ast.While, each: PlacedValue) -> Exit:
    spend(2)
    reader, call_path = scope.reader, scope.reader.context.call_path
    names = {} if isinstance(node, ast.While) else assign(scope, node.target, each)
    reader.context = reader.context._replace(
        call_path=(*call_path, PathStep(scope.place(node), each, names))
    )
    leaves = follow(scope, node.body)
    reader.context = reader.context._replace(call_path=call_path)
    _settle(reader, ast.Continue)
    return leaves


def _settle(reader: Reader, *exits: Exit) -> None:
    """Drops the uncertainties from a loop's early exits, which end with the loop."""
    spend_on(reader.context.uncertainties)
    uncertainties = tuple(
        uncertainty
        for uncertainty in reader.context.uncertainties
        if uncertainty.until not in exits
    )
    reader.context = reader.context._replace(uncertainties=uncertainties)


def _note_insertion_points(scope: Scope, node: ast.stmt, since: int) -> None:
    for builder, last in dict(scope.reader.log[since:]).items():
        sure = not scope.reader.uncertainty_since(builder.created_under)
        if sure and last.method != "compile" and (name := _name_of(scope, builder)):
            builder.insertion_points.append(InsertionPoint(scope.place(node), name, last))


def _name_of(scope: Scope | None, builder: Builder) -> str | None:
    while scope:
        for name, value in reversed(scope.names.items()):
            if if_resolved(value) is builder:
                return name
        if isinstance(this := scope.names.get("self"), Instance):
            for name, value in this.attributes.items():
                if if_resolved(value) is builder:
                    return f"self.{name}"
        scope = scope.parent
    return None

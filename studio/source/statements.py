"""Follows statements. Where a condition is unknown, it follows every way and joins them."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from studio.source import objects, operators
from studio.source.expressions import (
    assign,
    decide,
    doubt_about,
    evaluate,
    evaluate_call,
    item,
    make_function,
    narrow,
)
from studio.source.externals import external
from studio.source.scope import Reader, Scope
from studio.source.values import (
    UNKNOWN,
    Anchor,
    Arguments,
    Builder,
    Class,
    Collection,
    Const,
    Doubt,
    External,
    Function,
    Instance,
    Item,
    Lazy,
    Made,
    Module,
    Step,
    Value,
    either,
    exact_items,
    is_external,
    known,
    ready,
)

Exit = type[ast.stmt] | None
"""How a block surely ends early: `ast.Return`, `Raise`, `Break` or `Continue`."""

_BINDINGS = {
    "staticmethod": "static",
    "classmethod": "class",
    "property": "property",
    "cached_property": "property",
}


def follow(scope: Scope, block: Sequence[ast.stmt]) -> Exit:
    log = scope.reader.log
    for statement in block:
        scope.reader.step()
        before = len(log)
        if leaves := _statement(scope, statement):
            return leaves
        if len(log) > before:
            _note_anchors(scope, statement, before)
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
            scope.bind(node.name, _decorated(scope, node))
        case ast.ClassDef():
            scope.bind(node.name, _class(scope, node))
        case ast.Import() | ast.ImportFrom():
            _import(scope, node)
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
            for entry in node.items:
                value = item(scope, entry.context_expr)
                if entry.optional_vars:
                    assign(scope, entry.optional_vars, value)
            return follow(scope, node.body)
        case ast.Global() | ast.Nonlocal():
            scope.outer_names.update(node.names)
        case ast.Delete():
            for owner in (x.value for x in node.targets if isinstance(x, ast.Subscript)):
                if isinstance(collection := known(evaluate(scope, owner)), Collection):
                    operators.forget(collection)
    return None


def _class(scope: Scope, node: ast.ClassDef) -> Class:
    made = Class(node, scope.child(is_class=True), [evaluate(scope, x) for x in node.bases])
    follow(made.scope, node.body)
    if any(is_external(ready(base), "Enum") for base in made.bases):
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

    return _any_block(scope, [node.body, node.orelse], doubt_about(scope, node.test), way)


def _augment(scope: Scope, node: ast.AugAssign) -> None:
    reader = scope.reader
    old, more = known(evaluate(scope, node.target)), evaluate(scope, node.value)
    if isinstance(old, Collection) and old.kind is not tuple:
        if isinstance(node.op, ast.Add | ast.BitOr):
            operators.extend(old, more, not reader.doubt_since(old.born))
        else:
            operators.forget(old)
    else:
        new = operators.combine(reader, node.op, old, more, scope.place(node.value))
        assign(
            scope, node.target, Item(replace(new, origin=None) if isinstance(new, Const) else new)
        )


def _decorated(scope: Scope, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Value:
    value: Value = make_function(scope, node)
    for expression in reversed(node.decorator_list):
        decorator = ready(evaluate(scope, expression))
        apply = partial(_decorate, scope, expression, decorator, value)
        value = scope.reader.later(apply) if isinstance(decorator, Lazy) else apply()
    return value


def _decorate(scope: Scope, node: ast.expr, decorator: Value, value: Value) -> Value:
    decorator, place = known(decorator), scope.place(node)
    by = decorator.by if isinstance(decorator, Made) else decorator
    if isinstance(by, External) and by.name != "wraps":
        if by.name == "entrypoint":
            return Made(by, Arguments([Item(value)]), place)
        if by.name in _BINDINGS and isinstance(function := known(value), Function):
            return replace(function, binds=_BINDINGS[by.name])
        return value  # tracing, caching, retries and the like
    result = known(objects.call(scope.reader, decorator, Arguments([Item(value)]), place))
    return result if isinstance(result, Function) else value


def _import(scope: Scope, node: ast.Import | ast.ImportFrom) -> None:
    imported = partial(scope.reader.imported, scope.file)
    for alias in node.names:
        if isinstance(node, ast.Import):
            top = alias.name.partition(".")[0]
            scope.bind(alias.asname or top, imported(0, alias.name if alias.asname else top))
        elif alias.name == "*":
            scope.stars.append(partial(_starred, imported(node.level, node.module or "")))
        else:
            scope.bind(
                alias.asname or alias.name, imported(node.level, node.module or "", alias.name)
            )


def _starred(module: Value, name: str) -> Value | None:
    module = known(module)
    if isinstance(module, External) and module.path.startswith("langgraph.graph"):
        return external(f"{module.path}.{name}") if name in ("StateGraph", "START", "END") else None
    return module.scope.find(name) if isinstance(module, Module) else None


def _only_raises(block: Sequence[ast.stmt]) -> bool:
    return bool(block) and isinstance(block[-1], ast.Raise)


def _any_block(
    scope: Scope,
    blocks: Sequence[Sequence[ast.stmt]],
    doubt: Doubt,
    way: Callable[[Sequence[ast.stmt]], Exit] | None = None,
) -> Exit:
    # A way that only raises builds no graph, so it casts no doubt on the others.
    ways = [partial(way or partial(follow, scope), x) for x in blocks if not _only_raises(x)]
    return ways[0]() if len(ways) == 1 else _any_way(scope, ways, doubt)


def _any_way(scope: Scope, ways: Sequence[Callable[[], Exit]], doubt: Doubt) -> Exit:
    reader, names = scope.reader, scope.names
    outer = reader.context.doubts
    exits, results = [], []
    lasting: list[Doubt] = []
    for way in ways:
        scope.names = dict(names)
        with reader.within(doubts=(*outer, Doubt(doubt.reason))):
            exits.append(leaves := way())
            lasting += reader.context.doubts[len(outer) + 1 :]
        if leaves not in (None, ast.Raise):
            lasting.append(Doubt(doubt.reason, leaves))
        if leaves not in (ast.Return, ast.Raise):
            results.append(scope.names)
    scope.names = names
    changed = {key for result in results for key, x in result.items() if names.get(key) is not x}
    for key in changed:
        names[key] = either(result[key] for result in results if key in result)
    reader.context = replace(reader.context, doubts=(*outer, *lasting))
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
    scope.reader.lookups.append((evaluate(scope, node.subject), scope.place(node.subject)))
    return _any_block(scope, blocks, doubt_about(scope, node.subject))


def _try(scope: Scope, node: ast.Try | ast.TryStar) -> Exit:
    imports = [x for x in node.body if isinstance(x, ast.Import | ast.ImportFrom)]
    needed = any("langgraph" in ast.unparse(x) for x in imports) or len(imports) == len(node.body)
    handlers = [] if needed else [handler.body for handler in node.handlers]
    doubt = Doubt(f"it stands in a `try` at {scope.place(node).where} that may be cut short")
    body, bound = node.body + node.orelse, list[tuple[str, Value]]()

    def way(block: Sequence[ast.stmt]) -> Exit:
        for name, value in bound:
            scope.names[name] = either([scope.names.get(name, value), value])
        start = len(scope.history)
        leaves = follow(scope, block)
        bound.extend(scope.history[start:] if block is body else ())
        return leaves

    leaves = _any_block(scope, [body, *handlers], doubt, way)
    return follow(scope, node.finalbody) or leaves


def _loop(scope: Scope, node: ast.For | ast.AsyncFor | ast.While) -> Exit:
    reader = scope.reader
    over = node.test if isinstance(node, ast.While) else node.iter
    items = None if isinstance(node, ast.While) else exact_items(evaluate(scope, over))
    leaves: Exit = None
    if items is None:
        for name in ast.walk(node):
            if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                scope.bind(name.id, either([scope.names.get(name.id, UNKNOWN), UNKNOWN]))
        once = partial(_one_pass, scope, node, Item(UNKNOWN))
        _any_way(scope, [once, lambda: None], doubt_about(scope, over))
    for each in items or []:
        if (leaves := _one_pass(scope, node, each)) not in (None, ast.Continue):
            break
    if leaves in (None, ast.Continue):
        leaves = follow(scope, node.orelse)
    elif leaves is ast.Break:
        leaves = None
    _settle(reader, ast.Break, ast.Continue)
    return leaves


def _one_pass(scope: Scope, node: ast.For | ast.AsyncFor | ast.While, each: Item) -> Exit:
    reader, trail = scope.reader, scope.reader.context.trail
    names = {} if isinstance(node, ast.While) else assign(scope, node.target, each)
    reader.context = replace(reader.context, trail=(*trail, Step(scope.place(node), each, names)))
    leaves = follow(scope, node.body)
    reader.context = replace(reader.context, trail=trail)
    _settle(reader, ast.Continue)
    return leaves


def _settle(reader: Reader, *exits: Exit) -> None:
    """Past the end of a loop, an early exit from it casts no more doubt."""
    doubts = tuple(doubt for doubt in reader.context.doubts if doubt.until not in exits)
    reader.context = replace(reader.context, doubts=doubts)


def _note_anchors(scope: Scope, node: ast.stmt, since: int) -> None:
    for builder, last in dict(scope.reader.log[since:]).items():
        sure = not scope.reader.doubt_since(builder.born)
        if sure and last.method != "compile" and (name := _name_of(scope, builder)):
            builder.anchors.append(Anchor(scope.place(node), name, last))


def _name_of(scope: Scope | None, builder: Builder) -> str | None:
    while scope:
        for name, value in reversed(scope.names.items()):
            if ready(value) is builder:
                return name
        if isinstance(this := scope.names.get("self"), Instance):
            for name, value in this.attributes.items():
                if ready(value) is builder:
                    return f"self.{name}"
        scope = scope.parent
    return None

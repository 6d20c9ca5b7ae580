"""What a `def` and an `import` bind their names to."""

from __future__ import annotations

import ast
from dataclasses import replace
from functools import partial

from studio.model.analysis.decorators import PLAIN_DECORATORS
from studio.model.analysis.trees import Definition
from studio.source.reader.expressions import evaluate, make_function
from studio.source.reader.externals import external
from studio.source.reader.objects import calls
from studio.source.reader.scope import Function, ModuleValue, Scope
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    External,
    ExternalResult,
    Lazy,
    PlacedValue,
    StaticValue,
    if_resolved,
    resolved,
)

_BINDINGS = {
    "staticmethod": "static",
    "classmethod": "class",
    "property": "property",
    "cached_property": "property",
}
_CACHES = ("cache", "lru_cache", "cached_property")


def decorated(scope: Scope, node: Definition) -> StaticValue:
    value: StaticValue = make_function(scope, node)
    for expression in reversed(node.decorator_list):
        decorator = if_resolved(evaluate(scope, expression))
        apply = partial(_decorate, scope, expression, decorator, value)
        value = scope.reader.later(apply) if isinstance(decorator, Lazy) else apply()
    return value


def _decorate(
    scope: Scope, node: ast.expr, decorator: StaticValue, value: StaticValue
) -> StaticValue:
    decorator, place = resolved(decorator), scope.place(node)
    by = decorator.by if isinstance(decorator, ExternalResult) else decorator
    if isinstance(node, ast.Attribute) and node.attr == "setter" and isinstance(value, Function):
        getter = resolved(evaluate(scope, node.value))
        return replace(getter, setter=value) if isinstance(getter, Function) else UNKNOWN
    if isinstance(by, External) and by.name in _CACHES and isinstance(value, Function):
        value = replace(value, is_cached=True)
    if isinstance(by, External) and by.name != "wraps":
        if by.name == "entrypoint":
            return calls.entrypoint(scope.reader, by, value, place)
        if by.name in _BINDINGS and isinstance(function := resolved(value), Function):
            return replace(function, binds=_BINDINGS[by.name])
        # Where a node goes is read through any library's decorator, since few change that.
        return value if by.name in PLAIN_DECORATORS else _altered(value, decorator)
    result = resolved(calls.call(scope.reader, decorator, Arguments([PlacedValue(value)]), place))
    inner = resolved(value)
    if not isinstance(result, Function):
        return _altered(value)
    if result is inner or result.wrapper or not isinstance(inner, Function):
        return result
    return (
        replace(result, decorates=inner.decorates or inner) if result.passes_to(inner) else result
    )


def _altered(value: StaticValue, *marks: StaticValue) -> StaticValue:
    if not isinstance(function := if_resolved(value), Function):
        return value
    return replace(function, is_altered=True, marks=(*function.marks, *marks))


def bind_imports(scope: Scope, node: ast.Import | ast.ImportFrom) -> None:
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


def _starred(module: StaticValue, name: str) -> StaticValue | None:
    module = resolved(module)
    if isinstance(module, External) and module.path.startswith("langgraph.graph"):
        return external(f"{module.path}.{name}") if name in ("StateGraph", "START", "END") else None
    if isinstance(module, External) and module.path == "langchain.agents.middleware":
        return external(f"{module.path}.{name}") if name.endswith("Middleware") else None
    return module.scope.find(name) if isinstance(module, ModuleValue) else None

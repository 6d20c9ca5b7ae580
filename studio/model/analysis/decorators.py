"""Decorators that leave a node's state and its result alone."""

from __future__ import annotations

import ast
from collections.abc import Collection

from studio.model.analysis.idioms import parameters
from studio.model.analysis.trees import FunctionNode, own_nodes, return_values

PLAIN_DECORATORS = (
    *("staticmethod", "classmethod", "override", "wraps"),
    *("traceable", "observe", "retry", "on_exception"),
)
"""These decorators of common libraries only trace or retry."""


def passes_through(wrapper: FunctionNode, names: Collection[str]) -> bool:
    """Whether it gives its state to the function with one of `names`, and returns its result."""
    nodes = own_nodes(wrapper)
    calls = [x for x in nodes if isinstance(x, ast.Call) and getattr(x.func, "id", "") in names]
    if not calls or not all(_gets_state(wrapper, call, nodes) for call in calls):
        return False
    assignments = (x for x in nodes if isinstance(x, ast.Assign) and _awaited(x.value) in calls)
    targets = [target for assignment in assignments for target in assignment.targets]
    results = {getattr(target, "id", "") for target in targets}
    if any(_changed_name(node) in results for node in nodes if node not in targets):
        return False
    handlers = (x for x in nodes if isinstance(x, ast.ExceptHandler))
    on_error = {node for handler in handlers for node in own_nodes(handler)}
    returned = [
        _awaited(value)
        for value in return_values(wrapper)
        if value not in on_error and value.lineno >= calls[0].lineno
    ]
    return bool(returned) and all(x in calls or getattr(x, "id", None) in results for x in returned)


def _gets_state(wrapper: FunctionNode, call: ast.Call, nodes: list[ast.AST]) -> bool:
    """Whether the call begins with the wrapper's own arguments, in their order."""
    own = [each.arg for each in parameters(wrapper, 0)]
    own += [f"*{wrapper.args.vararg.arg}"] if wrapper.args.vararg else []
    stored = {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    count = 2 if own[:1] == ["self"] else 1
    given = list(map(ast.unparse, call.args[:count]))
    return bool(own) and given == own[:count] and given[-1].lstrip("*") not in stored


def _changed_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.Subscript(
            ast.Name(name), _, ast.Store() | ast.Del()
        ):
            return name
        case ast.Attribute(ast.Name(name), method) if method not in ("get", "keys", "items"):
            return name
    return None


def _awaited(value: ast.expr) -> ast.expr:
    return value.value if isinstance(value, ast.Await) else value

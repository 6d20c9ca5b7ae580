"""Finds the chains of a file."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from studio.core.chains import Form
from studio.model.analysis.trees import Definition
from studio.source.reader.chains.parts import Read, is_chain, part_of
from studio.source.reader.naming import mark_of
from studio.source.reader.scope import Function, Scope
from studio.source.reader.values import (
    Collection,
    ExternalResult,
    PlacedValue,
    StaticValue,
    resolved,
)

CHAIN_WORDS = re.compile(r"\||\.pipe\b|Runnable|create_\w+_chain|with_structured_output")
"""A text without one of these makes no chain."""


def is_step_function(value: StaticValue) -> bool:
    """Whether a decorator has made a Runnable of the function, which is then no factory."""
    return isinstance(value, Function) and any(mark_of(value, x) for x in ("chain", "tool"))


def named_chain(value: StaticValue) -> Read | None:
    """What an entry gives, if that is a Runnable. It may be a single step."""
    if not (isinstance(resolved(value), ExternalResult) or is_step_function(value)):
        return None
    part = part_of(PlacedValue(value))
    return part if is_chain(part) or not (part.parts or part.form is Form.UNKNOWN) else None


def chain_factories(module: Scope) -> Iterator[str]:
    """The functions that may make a chain, and need no arguments."""
    for node in module.file.tree.body:
        if isinstance(node, Definition) and len(node.args.args) <= len(node.args.defaults):
            returns = any(isinstance(each, ast.Return) for each in ast.walk(node))
            if returns and CHAIN_WORDS.search(module.place(node).text):
                yield node.name


def made_from(value: StaticValue) -> set[ast.AST]:
    """The expressions that made the parts of a value, at any depth."""
    seen, waiting = set[StaticValue](), [value]
    while waiting:
        if (each := resolved(waiting.pop())) not in seen:
            seen.add(each)
            items = each.arguments.all() if isinstance(each, ExternalResult) else []
            waiting += (x.value for x in (each.items if isinstance(each, Collection) else items))
    return {x.place.node for x in seen - {resolved(value)} if isinstance(x, ExternalResult)}

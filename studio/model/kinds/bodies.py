"""What a node's function does to the state, followed through names that are assigned once."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from studio.model.kinds.trees import (
    Function,
    called,
    key_named,
    own_nodes,
    parameters,
    returned,
    text_of,
)

_MUTATORS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse"),
    *("update", "setdefault", "popitem", "add", "discard"),
}
_Entry = tuple[ast.expr | None, ast.expr]
"""A key and its value; no key for `**value`."""


class Change(NamedTuple):
    key: str
    line: int
    in_place: bool
    """Whether the value is altered rather than replaced."""


class Body:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.state = next(iter(parameters(function)), "")
        self.nodes = list(own_nodes(function))
        names = (node for node in self.nodes if isinstance(node, ast.Name))
        stores = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
        self.rebinds_state = self.state in stores
        stores.update(parameters(function))
        self._assigned = {
            target.id: value
            for target, value in self._assignments()
            if isinstance(target, ast.Name) and stores[target.id] == 1
        }

    @cached_property
    def input_type(self) -> str:
        hints = (each.annotation for each in self.function.args.args if each.arg == self.state)
        return next((ast.unparse(hint) for hint in hints if hint), "")

    @cached_property
    def updates(self) -> list[tuple[int, ast.expr | None]]:
        """Each update that it may return, with its line; as one dict, where that can be read."""
        found = [(value.lineno, _update_of(value)) for value in returned(self.function)]
        return [(line, update and self._as_dict(update)) for line, update in found]

    @cached_property
    def written(self) -> dict[str, ast.expr]:
        """The keys that it returns in so many words, with their values."""
        return {
            name: value
            for _, update in self.updates
            if isinstance(update, ast.Dict)
            for key, value in zip(update.keys, update.values, strict=True)
            if (name := text_of(key))
        }

    @cached_property
    def changes(self) -> list[Change]:
        """What it changes in the state that it was given."""
        return [] if self.rebinds_state else [c for node in self.nodes for c in self._changes(node)]

    def returns(self, key: str) -> bool:
        """Whether it returns a key, or that key's value as another's."""
        values = (each for v in self.written.values() for each in getattr(v, "elts", [v]))
        return key in self.written or any(self._inside(value) == key for value in values)

    def repeated(self, update: ast.expr | None, keys: set[str]) -> set[str]:
        """Those of `keys` whose old items are in an update."""
        found: set[str] = set()
        if self.rebinds_state or not isinstance(update, ast.Dict):
            return found
        for key, value in zip(update.keys, update.values, strict=True):
            if key is None:
                found = set(keys) if getattr(value, "id", "") == self.state else set()
            elif (name := text_of(key)) and name in keys:
                found = found | {name} if self._holds(value, name) else found - {name}
        return found

    def _assignments(self) -> Iterator[tuple[ast.expr, ast.expr]]:
        for node in self.nodes:
            if isinstance(node, ast.Assign):
                yield from ((target, node.value) for target in node.targets)
            elif isinstance(node, ast.AnnAssign) and node.value:
                yield node.target, node.value
            elif isinstance(node, ast.AugAssign):
                yield node.target, ast.BinOp(node.target, node.op, node.value)

    def _value(self, node: ast.expr) -> ast.expr | None:
        """What a name was given. Only an earlier line counts, so following names always ends."""
        value = self._assigned.get(getattr(node, "id", ""))
        return value if value and getattr(value, "end_lineno", node.lineno) < node.lineno else None

    def _as_dict(self, update: ast.expr) -> ast.expr:
        entries = self._entries(update)
        if entries == [(None, update)] and getattr(update, "id", "") != self.state:
            return update
        return ast.Dict([key for key, _ in entries], [value for _, value in entries])

    def _entries(self, node: ast.expr) -> list[_Entry]:
        match node:
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                return [e for k, v in pairs for e in ([(k, v)] if k else self._entries(v))]
            case ast.BinOp(left, ast.BitOr(), right):
                return [*self._entries(left), *self._entries(right)]
            case ast.Call(ast.Name("dict"), bases, keywords):
                return [*(e for base in bases for e in self._entries(base)), *_keywords(keywords)]
            case ast.Call(ast.Attribute(base, "copy"), [], []):
                return self._entries(base)
            case ast.Name(name) if self._is_plainly_used(name):
                if value := self._value(node):
                    return [*self._entries(value), *self._stored(node)]
                return [(None, node), *(self._stored(node) if name == self.state else ())]
        return [(None, node)]

    def _is_plainly_used(self, name: str) -> bool:
        """Whether nothing takes keys out of a dict, or puts in keys that cannot be read."""
        for node in self.nodes:
            match node:
                case ast.Attribute(ast.Name(owner), method) if owner == name:
                    if method in _MUTATORS:
                        return False
                case ast.Subscript(ast.Name(owner), key, ctx) if owner == name:
                    if isinstance(ctx, ast.Del) or (
                        isinstance(ctx, ast.Store) and not text_of(key)
                    ):
                        return False
        return True

    def _stored(self, name: ast.Name) -> Iterator[_Entry]:
        for target, value in self._assignments():
            if (key := key_named(target, name.id)) and target.lineno < name.lineno:
                yield ast.copy_location(ast.Constant(key), target), value

    def _holds(self, node: ast.expr, key: str) -> bool:
        match node:
            case ast.BinOp(left, ast.Add(), right):
                return self._holds(left, key) or self._holds(right, key)
            case ast.List(items):
                return any(self._holds(i.value, key) for i in items if isinstance(i, ast.Starred))
            case ast.Name() if value := self._value(node):
                return self._holds(value, key)
        return key_named(node, self.state) == key

    def _changes(self, node: ast.AST) -> Iterator[Change]:
        match node:
            case ast.Call(ast.Attribute(ast.Name(self.state), "update"), bases, keywords):
                entries = [
                    *(e for base in bases for e in self._entries(base)),
                    *_keywords(keywords),
                ]
                keys = filter(None, (text_of(key) for key, _ in entries))
                yield from (Change(key, node.lineno, False) for key in keys)
            case ast.Call(ast.Attribute(owner, method)) if method in _MUTATORS:
                if key := self._inside(owner):
                    yield Change(key, node.lineno, True)
            case ast.Subscript(owner, _, ctx) | ast.Attribute(owner, _, ctx):
                if isinstance(ctx, ast.Load):
                    return
                if key := key_named(node, self.state):
                    yield Change(key, node.lineno, False)
                elif key := self._inside(owner):
                    yield Change(key, node.lineno, True)

    def _inside(self, node: ast.expr) -> str | None:
        """The key whose value `node` is, or is a part of."""
        if key := key_named(node, self.state):
            return key
        match node:
            case ast.Subscript(_, ast.Slice()):
                return None  # a copy
            case ast.Subscript(owner) | ast.Attribute(owner):
                return self._inside(owner)
        return self._inside(value) if (value := self._value(node)) else None


def _keywords(keywords: list[ast.keyword]) -> Iterator[_Entry]:
    for each in keywords:
        yield ast.copy_location(ast.Constant(each.arg), each) if each.arg else None, each.value


def _update_of(value: ast.expr) -> ast.expr | None:
    """The state update in a returned value, unless it is meant for the parent graph."""
    if not isinstance(value, ast.Call) or called(value) != "Command":
        return value
    keywords = {keyword.arg: keyword.value for keyword in value.keywords}
    return None if "graph" in keywords else keywords.get("update")

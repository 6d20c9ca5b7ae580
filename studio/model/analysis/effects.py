"""What a node's function does to the state, followed through its variables."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from studio.model.analysis.idioms import command_field, key_named, parameters
from studio.model.analysis.trees import (
    Definition,
    called,
    conditional_values,
    return_values,
    text_of,
    type_of,
)
from studio.model.analysis.variables import assigned_values

_MUTATORS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse"),
    *("update", "setdefault", "popitem", "add", "discard"),
}
_COPIERS = ("list", "tuple", "sorted", "copy", "deepcopy")
_BARE_CALLS = ("str", "repr", "int", "float", "bool", "len")
_MOST_FOLLOWED = 200
"""How often a function's variables are followed, which bounds the time and the depth."""
_Entry = tuple[ast.expr | None, ast.expr]
"""A key and its value. `**value` has no key."""


class StateChange(NamedTuple):
    key: str
    line: int
    in_place: bool
    """Whether the value is altered rather than replaced."""


class RepeatedUpdate(NamedTuple):
    """An update that holds what the state held already."""

    line: int
    is_whole: bool
    """Whether it repeats the whole state except `keys`, rather than only `keys`."""
    keys: frozenset[str]

    def among(self, names: Collection[str]) -> list[str]:
        return sorted(set(names) - self.keys if self.is_whole else self.keys.intersection(names))


class Effects(NamedTuple):
    """What a function does to the state, as plain values, so that a cache keeps no tree alive."""

    input_type: str
    types: dict[str, str]
    """The type of each key that it returns by name."""
    new_lists: frozenset[str]
    """The keys for which it returns a list of only new items."""
    returned: frozenset[str]
    """The keys that it returns, or whose value it returns as another's."""
    is_spelt_out: bool
    """Whether every key that it returns can be read."""
    bare_returns: tuple[int, ...]
    changes: tuple[StateChange, ...]
    """What it changes in the state that it was given."""
    repeats: tuple[RepeatedUpdate, ...]


class Body:
    """Follows the state and the returned updates through one function's own statements."""

    def __init__(self, function: Definition, nodes: list[ast.AST]) -> None:
        self._parameters = parameters(function)
        self.state = self._parameters[0].arg if self._parameters else ""
        self.returned = [x for value in return_values(function) for x in conditional_values(value)]
        """Each value that it may return, with conditional expressions taken apart."""
        self._changing: list[ast.AST] = []
        """The calls, items and attributes that change their owner."""
        self._assignments: list[tuple[ast.expr, ast.expr]] = []
        self._opaque: set[str] = set()
        """Dicts that lose keys, or get keys that cannot be read."""
        stores = set(self._collect(nodes))
        self._rebinds_state = self.state in stores
        self._assigned = assigned_values(function) if stores else {}
        self._followed = 0
        self._items: dict[str, list[tuple[ast.expr, ast.expr]]] = defaultdict(list)
        for target, value in self._assignments:
            if isinstance(target, ast.Subscript | ast.Attribute):
                self._items[getattr(target.value, "id", "")].append((target, value))
        self._results = [(x.lineno, result) for x in self.returned for result in self._options(x)]
        found = [
            (line, command_field(value, "update") if called(value) == "Command" else value)
            for line, value in self._results
        ]
        self.updates = [(line, update and self._as_dict(update)) for line, update in found]
        """Each update that it may return, with its line; as one dict, where that can be read."""

    def effects(self) -> Effects:
        dicts = [(line, each) for line, each in self.updates if isinstance(each, ast.Dict)]
        written = {
            name: value
            for _, update in dicts
            for key, value in zip(update.keys, update.values, strict=True)
            if (name := text_of(key))
        }
        items = (each for value in written.values() for each in getattr(value, "elts", [value]))
        hint = self._parameters[0].annotation
        is_own = not self._rebinds_state
        repeats = (self._repeat(*each) for each in dicts if is_own)
        return Effects(
            ast.unparse(hint) if hint else "",
            {name: type_of(value) for name, value in written.items()},
            frozenset(name for name, value in written.items() if _is_new_list(value)),
            frozenset([*written, *filter(None, map(self._inside, items))]),
            all(_is_spelt_out(update) for _, update in self.updates),
            tuple(line for line, value in self._results if self._is_bare(value)),
            tuple(change for node in self._changing if is_own for change in self._changes(node)),
            tuple(repeat for repeat in repeats if repeat.is_whole or repeat.keys),
        )

    def _collect(self, nodes: list[ast.AST]) -> Iterator[str]:
        """Collects changes and assignments in one pass, and yields the names that are stored."""
        for node in nodes:
            match node:
                case ast.Name(name, ctx):
                    if isinstance(ctx, ast.Store):
                        yield name
                case ast.Call(ast.Attribute(_, method)) if method in _MUTATORS:
                    self._changing.append(node)
                case ast.Subscript(owner, key, ctx) if not isinstance(ctx, ast.Load):
                    self._changing.append(node)
                    if isinstance(ctx, ast.Del) or not text_of(key):
                        self._opaque.add(getattr(owner, "id", ""))
                case ast.Attribute(owner, method, ctx):
                    if method in _MUTATORS:
                        self._opaque.add(getattr(owner, "id", ""))
                    if not isinstance(ctx, ast.Load):
                        self._changing.append(node)
                case ast.Assign(targets, value):
                    self._assignments += ((target, value) for target in targets)
                case ast.AnnAssign(target, _, value) if value:
                    self._assignments.append((target, value))
                case ast.AugAssign(target, operator, value):
                    self._assignments.append((target, ast.BinOp(target, operator, value)))

    def _repeat(self, line: int, update: ast.Dict) -> RepeatedUpdate:
        is_whole, keys = False, set[str]()
        for key, value in zip(update.keys, update.values, strict=True):
            if key is None:
                is_whole, keys = getattr(value, "id", "") == self.state, set()
            elif name := text_of(key):
                (keys.discard if self._holds(value, name) == is_whole else keys.add)(name)
        return RepeatedUpdate(line, is_whole, frozenset(keys))

    def _values(self, node: ast.expr) -> tuple[ast.expr | None, ...]:
        """What a variable may have been given, with `None` for whatever cannot be read."""
        values = self._assigned.get(node, (None,))
        self._followed += sum(value is not None for value in values)
        return values if self._followed < _MOST_FOLLOWED else (None,)

    def _value(self, node: ast.expr) -> ast.expr | None:
        values = self._values(node)
        return values[0] if len(values) == 1 else None

    def _options(self, result: ast.expr) -> list[ast.expr]:
        """Takes apart a returned variable, unless its dict is changed after it is made."""
        name = getattr(result, "id", "")
        if name in self._opaque or name in self._items or name == self.state:
            return [result]
        options = [x for value in self._values(result) for x in conditional_values(value or result)]
        return [result if isinstance(x, ast.List) and x is not result else x for x in options]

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
            case ast.Call(ast.Name("dict")):
                return list(self._given_entries(node))
            case ast.Call(ast.Attribute(base, "copy"), [], []):
                return self._entries(base)
            case ast.Name(name) if name not in self._opaque:
                if value := self._value(node):
                    return [*self._entries(value), *self._stored(node)]
                return [(None, node), *(self._stored(node) if name == self.state else ())]
        return [(None, node)]

    def _given_entries(self, call: ast.Call) -> Iterator[_Entry]:
        """The entries in the arguments of `dict(...)` or `state.update(...)`."""
        yield from (entry for base in call.args for entry in self._entries(base))
        for each in call.keywords:
            yield ast.copy_location(ast.Constant(each.arg), each) if each.arg else None, each.value

    def _stored(self, name: ast.Name) -> Iterator[_Entry]:
        for target, value in self._items[name.id]:
            if (key := key_named(target, name.id)) and _position(target) < _position(name):
                yield ast.copy_location(ast.Constant(key), target), value

    def _holds(self, node: ast.expr, key: str) -> bool:
        match node:
            case ast.BinOp(left, ast.Add(), right):
                return self._holds(left, key) or self._holds(right, key)
            case ast.List(items):
                return any(self._holds(i.value, key) for i in items if isinstance(i, ast.Starred))
            case ast.BoolOp(ast.Or(), options):
                return self._holds(options[0], key)
            case ast.IfExp(_, body, orelse):
                return self._holds(body, key) or self._holds(orelse, key)
            case ast.Call(_, [original]) if called(node) in _COPIERS:
                return self._holds(original, key)
            case ast.Call(ast.Attribute(original, "copy"), []) | ast.Subscript(
                original, ast.Slice(None, None, None)
            ):
                return self._holds(original, key)
            case ast.Name():
                return any(value and self._holds(value, key) for value in self._values(node))
        return key_named(node, self.state) == key

    def _is_bare(self, node: ast.expr) -> bool:
        """Whether it is surely neither a dict, nor a `Command`, nor `None`."""
        match node:
            case ast.Constant(value):
                return value is not None
            case ast.JoinedStr() | ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Name("END"):
                return True
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return all(isinstance(x, ast.Dict) or self._is_bare(x) for x in items)
            case ast.BinOp(ast.Constant(str()) | ast.JoinedStr(), ast.Add() | ast.Mod()):
                return True
            case ast.Call(ast.Attribute(ast.Constant(str()), "join" | "format")):
                return True
            case ast.Call(ast.Name(name)):
                return name in _BARE_CALLS
        given = self._value(node)  # A list in a variable may have been given commands since.
        return bool(given and not isinstance(given, ast.List) and self._is_bare(given))

    def _changes(self, node: ast.AST) -> Iterator[StateChange]:
        match node:
            case ast.Call(ast.Attribute(ast.Name(self.state), "update")):
                keys = filter(None, (text_of(key) for key, _ in self._given_entries(node)))
                yield from (StateChange(key, node.lineno, False) for key in keys)
            case ast.Call(ast.Attribute(owner)):
                if key := self._inside(owner):
                    yield StateChange(key, node.lineno, True)
            case ast.Subscript(owner) | ast.Attribute(owner):
                if key := key_named(node, self.state):
                    yield StateChange(key, node.lineno, False)
                elif key := self._inside(owner):
                    yield StateChange(key, node.lineno, True)

    def _inside(self, node: ast.expr) -> str | None:
        """The key whose value `node` is, or is a part of."""
        if key := key_named(node, self.state):
            return key
        match node:
            case ast.Subscript(_, ast.Slice()):
                return None  # A slice is a copy.
            case ast.Subscript(owner) | ast.Attribute(owner):
                return self._inside(owner)
        return self._inside(value) if (value := self._value(node)) else None


def _is_new_list(value: ast.expr) -> bool:
    return isinstance(value, ast.List) and not any(isinstance(x, ast.Starred) for x in value.elts)


def _is_spelt_out(update: ast.expr | None) -> bool:
    if isinstance(update, ast.Dict):
        return all(map(text_of, update.keys))
    return update is None or isinstance(update, ast.Constant)


def _position(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset

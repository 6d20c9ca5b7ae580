"""Reading and setting an attribute."""

from __future__ import annotations

import ast
import itertools
from dataclasses import replace
from pathlib import Path

from studio.source.reader.budget import spend_on
from studio.source.reader.data.loading import path_attribute
from studio.source.reader.externals import (
    CHAIN_METHODS,
    external,
)
from studio.source.reader.naming import is_tool, mark_of, name_of
from studio.source.reader.scope import Class, Function, Instance, ModuleValue, Reader
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Builder,
    Collection,
    Compiled,
    Const,
    Either,
    External,
    ExternalResult,
    Lazy,
    Method,
    PlacedValue,
    StaticValue,
    Template,
    constant_of,
    either,
    if_resolved,
    is_external,
    made_by,
    options,
    resolved,
)
from studio.source.text import Place

_NAMES = ("name", "__name__")


def attribute(reader: Reader, owner: StaticValue, name: str, place: Place) -> StaticValue:
    match owner := resolved(owner):
        case _ if reader.reads_chains and name in CHAIN_METHODS and _may_be_runnable(owner, name):
            return Method(owner, name)
        case Either():
            present = (option for option in options(owner) if constant_of(option) is not None)
            return either(attribute(reader, option, name, place) for option in present)
        case ModuleValue(scope):
            found = scope.find(name)
            return found if found else reader.imported(scope.file, 1, name)
        case External(path):
            return external(f"{path}.{name}")
        case Instance() if name == "__dict__":
            return Method(owner, name)
        case Method(Instance() as instance, "__dict__") if name in ("update", "setdefault"):
            _unsettle(instance)
        case Instance():
            return _instance_attribute(reader, owner, name, place)
        case Class():
            return class_member(owner, name, None) or UNKNOWN
        case Function() if name == "__name__":
            return owner.renamed or Const(owner.name, place)
        case Function() | Compiled() | ExternalResult() if name == "name" and _is_named(owner):
            return Const(text) if (text := name_of(owner)) else UNKNOWN
        case Const(Path()):
            return path_attribute(owner, name)
        case Const() if name == "value":
            return replace(owner, is_member=False)  # Members are read as their values.
        case Compiled() if name == "builder":
            return owner.builder
        case Builder() | Compiled() | Collection() | Const() | Template() | ExternalResult():
            return Method(owner, name)
    return UNKNOWN


def set_attribute(reader: Reader, target: StaticValue, name: str, value: StaticValue) -> None:
    reader.bindings.append((None, name, value))
    owners = [x for x in options(target) if constant_of(x) is not None]
    is_one = len(owners) == 1
    for owner in owners:
        if isinstance(owner, Instance) and (held := method_of(owner, name)) and held.setter:
            given = Arguments([PlacedValue(owner), PlacedValue(value)])
            reader.call(either([held.setter, *[UNKNOWN] * (not is_one)]), given, held.setter.place)
        elif isinstance(owner, Instance):
            old = owner.attributes.get(name) or class_member(owner.of, name, owner)
            is_sure = old is None or (is_one and not reader.uncertainty_since(owner.created_under))
            owner.attributes[name] = either([old, value]) if old and not is_sure else value
        elif isinstance(owner, Function | Compiled | ExternalResult) and name in _NAMES:
            owner.renamed = value if is_one else UNKNOWN
        elif isinstance(owner, Class | ModuleValue) and not reader.context.running:
            old, is_sure = owner.scope.names.get(name), is_one and not reader.context.uncertainties
            owner.scope.names[name] = either([old, value]) if old and not is_sure else value


def set_by_name(reader: Reader, owner: StaticValue, name: StaticValue, value: StaticValue) -> None:
    if isinstance(text := constant_of(name), str):
        set_attribute(reader, owner, text, value)
    else:
        _unsettle(owner)


def _unsettle(target: StaticValue) -> None:
    """Any attribute may have been set. Those that hold data are in doubt, and methods are not."""
    for owner in options(target):
        if isinstance(owner, Instance):
            owner.open = True
            classes = (x for x in reversed(owner.of.lineage()) if isinstance(x, Class))
            held = {k: x for each in classes for k, x in each.scope.names.items()}
            held, names = held | owner.attributes, owner.attributes
        elif isinstance(owner, Class):
            held = names = owner.scope.names
        else:
            continue
        spend_on(held)
        for name, value in list(held.items()):
            if isinstance(if_resolved(value), Const | Collection | Either | Lazy):
                names[name] = either([value, UNKNOWN])


def as_function(value: StaticValue) -> Function | None:
    """The function that runs when the value is called, if it is in the user's files."""
    value = resolved(value)
    if isinstance(value, Instance):
        value = resolved(class_member(value.of, "__call__", value) or UNKNOWN)
    return value if isinstance(value, Function) else None


def method_of(owner: Class | Instance, name: str) -> Function | None:
    found = (
        class_member(owner, name, None)
        if isinstance(owner, Class)
        else class_member(owner.of, name, owner)
    )
    return found if isinstance(found, Function) else None


def inherited(owner: Instance, after: ast.ClassDef, name: str) -> StaticValue:
    """The value of `super().name` inside the class `after`."""
    classes = [x for x in owner.of.lineage() if isinstance(x, Class)]
    later = list(itertools.dropwhile(lambda x: x.node is not after, classes))[1:]
    members = (class_member(base, name, owner) for base in later if name in base.scope.names)
    starts_tool = name == "__init__" and is_tool(owner)
    return next(filter(None, members), Method(owner, name) if starts_tool else UNKNOWN)


def _may_be_runnable(owner: StaticValue, method: str) -> bool:
    if isinstance(owner, Instance):
        return class_member(owner.of, method, owner) is None
    return not isinstance(owner, External | ModuleValue | Class)


def _is_named(value: StaticValue) -> bool:
    return bool(mark_of(value, "tool") if isinstance(value, Function) else value.truth())


def class_member(owner: Class, name: str, instance: Instance | None) -> StaticValue | None:
    classes = (base for base in owner.lineage() if isinstance(base, Class))
    found = next((c.scope.names[name] for c in classes if name in c.scope.names), None)
    if found is None:
        return None
    if isinstance(found := resolved(found), Function):
        if found.binds == "class":
            return replace(found, given=(PlacedValue(owner),))
        if instance and found.binds != "static":
            return replace(found, given=(PlacedValue(instance),))
    elif made_by(found, "auto") and any(is_external(x, "StrEnum") for x in owner.lineage()):
        return Const(name.lower())
    return found


def _instance_attribute(reader: Reader, owner: Instance, name: str, place: Place) -> StaticValue:
    value = owner.attributes.get(name) or class_member(owner.of, name, owner) or UNKNOWN
    if isinstance(value, Function):
        return reader.call(value, Arguments(), place) if value.binds == "property" else value
    changes = reader.context.running and f".{name}" in owner.of.scope.file.rebound
    return (
        either([value, UNKNOWN]) if changes or (owner.open and isinstance(value, Const)) else value
    )

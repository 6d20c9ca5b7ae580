"""Whether code that the reader did not follow may change a variable or an attribute."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from studio.model.analysis.trees import Definition, last_name
from studio.source.reader.scope import Instance, Reader
from studio.source.reader.values import Collection, StaticValue, if_resolved, options
from studio.source.text import Place

CHANGES = ("append", "extend", "insert", "update", "add", "setdefault", "remove", "pop", "clear")


def is_changed_elsewhere(reader: Reader, value: StaticValue) -> bool:
    """Whether it is a collection that code out of the reader's sight may have changed."""
    holders = value.holders if isinstance(value, Collection) else ()
    return any(is_changed(reader, holder) for holder in holders)


def is_changed(reader: Reader, holder: Place) -> bool:
    """Any module may call a function that fills a global, so following it once is not enough."""
    name, is_global = last_name(holder.node), isinstance(holder.node, ast.Name)
    for use, function in _changes(holder, name):
        if function is None or (isinstance(use.node, ast.Name) and not is_global):
            continue
        if is_global or function not in reader.entered or _is_registry(reader, use, function):
            return True
    return is_global and any(_changes_import(reader, holder, name))


def _changes(place: Place, name: str) -> Iterator[tuple[Place, Definition | None]]:
    """What changes a name in that file, each with its function. Local variables do not count."""
    index = place.file.index
    for use in map(place.at, index.named(name) if name else ()):
        function = next((x.node for x in use.outwards() if isinstance(x.node, Definition)), None)
        stores = any(isinstance(getattr(x, "ctx", None), ast.Store) for x in (use.node, use.parent))
        is_local = function and isinstance(use.node, ast.Name) and index.is_local(function, name)
        if not is_local and (stores or getattr(use.parent, "attr", "") in CHANGES):
            yield use, function


def _changes_import(reader: Reader, holder: Place, name: str) -> Iterator[bool]:
    """Other files may import a global and add to it."""
    for file, is_read in reader.files_with(name, besides=holder.file):
        aliases = [x for x in ast.walk(file.tree) if isinstance(x, ast.alias)]
        imported = {(x.asname or x.name).rpartition(".")[2] for x in aliases}
        own_names = {x.asname or name for x in aliases if x.name in (name, "*")}
        for each in {name, *own_names}:
            for use, function in _changes(Place(file, file.tree), each):
                if function in reader.entered if function else is_read:
                    continue
                if isinstance(use.node, ast.Attribute):
                    yield last_name(use.node.value) in imported
                elif isinstance(use.node, ast.Name) and each in own_names:
                    yield isinstance(use.node.ctx, ast.Load) or isinstance(
                        use.parent, ast.AugAssign
                    )


def _is_registry(reader: Reader, use: Place, method: Definition) -> bool:
    """Whether it is a method of a global object, which a file that was not read calls too."""
    held = [(name, x) for scope, name, x in reader.bindings if scope and scope.parent is None]
    held += (("", x) for x in reader.kept.values())  # Any file may get these by a call.
    shared = {
        name
        for name, value in held
        for each in options(value, if_resolved)
        if isinstance(each, Instance) and each.of.scope.region.holds(use)
    }
    if not shared or method.name == "__init__":
        return False
    return any(
        not is_read and any(isinstance(x, ast.Attribute) for x in file.index.named(method.name))
        for file, is_read in reader.files_with(method.name, besides=use.file)
        if any(name.strip("_") in file.text for name in shared)
    )

"""The installed kinds."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from types import ModuleType
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model.kinds.base import NodeKind, ResourceKind, RouterKind
from studio.model.kinds.part import Kind
from studio.model.records import Node, Record, Resource, Router

ENTRY_POINT = "sgstudio.kinds"


@dataclass
class Kinds:
    """Kinds by id, in the palette's order."""

    nodes: dict[str, NodeKind] = field(default_factory=dict)
    routers: dict[str, RouterKind] = field(default_factory=dict)
    resources: dict[str, dict[str, ResourceKind]] = field(
        default_factory=lambda: {"models": {}, "tools": {}}
    )
    failures: list[str] = field(default_factory=list)
    """A sentence for each package of kinds that could not be loaded."""
    _colors: dict[str, str] = field(default_factory=dict)
    """The color of each category, which is that of its first kind."""

    def add(self, kind: Kind) -> None:
        table: dict[str, Any] = self.routers if isinstance(kind, RouterKind) else self.nodes
        if isinstance(kind, ResourceKind):
            table = self.resources[kind.section]
        if kind.id in table:
            raise StudioError(
                ErrorCode.REQUEST, "there is already a kind called “{kind}”", kind=kind.id
            )
        table[kind.id] = kind
        kind.color = kind.color or self._colors.get(kind.category, "teal")
        self._colors.setdefault(kind.category, kind.color)

    def of(self, record: Record) -> Kind | None:
        """A record's kind; `None` if it has none or that is not installed."""
        if isinstance(record, Node):
            return self.nodes.get(record.kind)
        if isinstance(record, Router):
            return self.routers.get(record.kind)
        if isinstance(record, Resource):
            return self.resources.get(record.section, {}).get(record.kind)
        return None


def load_kinds() -> Kinds:
    """Every kind defined in the modules and packages that the entry point names."""
    kinds = Kinds()
    for entry in sorted(
        entry_points(group=ENTRY_POINT), key=lambda e: (e.name != "library", e.name)
    ):
        try:
            loaded = entry.load()
            for kind in _defined_in(loaded) if isinstance(loaded, ModuleType) else [loaded]:
                kinds.add(kind())
        except Exception as error:  # Someone else's package must not keep the editor from starting.
            kinds.failures.append(
                Text(
                    "The kinds of “{package}” could not be loaded: {error}.",
                    package=entry.value,
                    error=error,
                )
            )
    return kinds


def _defined_in(package: ModuleType) -> list[type[Kind]]:
    found = [
        value
        for module in _modules(package)
        for value in vars(module).values()
        if inspect.isclass(value) and issubclass(value, Kind) and "id" in vars(value)
        if value.__module__ == module.__name__
    ]
    order = {name: place for place, name in enumerate(getattr(package, "ORDER", ()))}
    return sorted(found, key=lambda kind: order.get(kind.__name__, len(order)))


def _modules(package: ModuleType) -> Iterator[ModuleType]:
    yield package
    for info in pkgutil.iter_modules(getattr(package, "__path__", [])):
        if not info.name.startswith("_"):
            yield from _modules(importlib.import_module(f"{package.__name__}.{info.name}"))

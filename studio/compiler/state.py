"""The classes of a graph's state, input, output and context."""

from __future__ import annotations

import re

from studio.compiler.classes import is_attribute
from studio.compiler.writer import Unit, Writer, origin_of
from studio.model.analysis.trees import unquoted
from studio.model.graph import Graph
from studio.model.kinds import identifier, literal
from studio.model.kinds.key_types import is_context, is_pydantic
from studio.model.project import ROOT
from studio.model.records import StateKey
from studio.model.schemas.types import brief_type

_EMPTY = {"str": '""', "int": "0", "float": "0.0", "bool": "False", "list": "[]", "dict": "{}"}
_LAST_COUNT = '''\
def last_count(old: int, new: int) -> int:
    """Several nodes may reset a loop's count in one step."""
    return new
'''


def write_context(unit: Unit, graphs: list[Graph]) -> None:
    """Write one class for all graphs, since a subgraph runs in its parent's context."""
    found = {k.name: (g, k) for g in reversed(graphs) for k in g.state.values() if is_context(k)}
    if not found:
        return
    unit.context = unit.linker.name("Context")
    lines = ["from dataclasses import dataclass", "@dataclass", f"class {unit.context}:"]
    for graph, key in found.values():
        code = unit.state_code(graph)
        annotation, default = _defaulted(code, key)
        if not re.fullmatch(r"[\w.\-]+|(['\"]).*\1", _default_text(key)):
            field = code.helper("from dataclasses import field", "field")
            default = f"{field}(default_factory=lambda: {default})"
        lines.append(f"    {key.name}: {annotation} = {default}{_comment(key)}")
    unit.state_code(graphs[0]).add("\n".join(lines))


def write_state(unit: Unit, graph: Graph) -> str:
    """Write a graph's classes, and return the arguments of its `StateGraph`."""
    code = unit.state_code(graph)
    prefix = "" if graph.name == ROOT else identifier(graph.name, "sub").title().replace("_", "")
    keys = [key for key in code.keys.values() if not is_context(key)]
    unit.states[graph.name] = code.name(f"{prefix}State")
    arguments = [_write_class(code, code.state, keys)]
    if unit.context:
        arguments.append(f"context_schema={unit.context}")
    for side in ("input", "output"):
        marked = [key for key in keys if key.settings.get(side) is True]
        if kept := _own_counters(unit, graph) if side == "output" else set():
            marked = [key for key in marked or keys if key.name not in kept]
        if marked or kept:
            name = _write_class(code, code.name(f"{prefix}{side.title()}State"), marked)
            arguments.append(f"{side}_schema={name}")
    return ", ".join(arguments)


def _own_counters(unit: Unit, graph: Graph) -> set[str]:
    """A subgraph's counts that would overwrite those of a loop around it."""
    own = unit.counters[graph.name] if graph.name != ROOT else set()
    others = (keys for name, keys in unit.counters.items() if name != graph.name and own)
    return {key for keys in others for key in keys & own}


def _write_class(code: Writer, name: str, keys: list[StateKey]) -> str:
    if is_pydantic(code.graph):
        head = ["from pydantic import BaseModel", f"class {name}(BaseModel):"]
        lines = [f"    {key.name}: {_model_field(code, key)}" for key in keys] or ["    pass"]
    elif all(is_attribute(key.name) for key in keys):
        # Before Python 3.12 pydantic, which describes the schemas, refuses typing's TypedDict.
        head = ["from typing_extensions import TypedDict", f"class {name}(TypedDict, total=False):"]
        lines = [f"    {key.name}: {_annotated(code, key)}{_comment(key)}" for key in keys]
    else:
        head = ["from typing_extensions import TypedDict", f'{name} = TypedDict("{name}", {{']
        lines = [
            f"    {literal(key.name)}: {_annotated(code, key)},{_comment(key)}" for key in keys
        ]
        lines.append("}, total=False)")
    code.add("\n".join([*head, *(lines or ["    pass"])]))
    return name


def _annotated(code: Writer, key: StateKey, annotation: str = "") -> str:
    annotation = annotation or code.annotation(key.name)
    if not key.reducer and key.name not in code.unit.counters[code.graph.name]:
        return annotation
    if not key.reducer:
        reducer = code.helper(_LAST_COUNT, "last_count")
    elif key.reducer == "add":
        reducer = code.helper("import operator", "operator") + ".add"
    else:
        reducer = code.embed(key.reducer, origin_of(code.graph, key, "reducer"))
    return f"{code.helper('from typing import Annotated', 'Annotated')}[{annotation}, {reducer}]"


def _model_field(code: Writer, key: StateKey) -> str:
    annotation, default = _defaulted(code, key)
    if key.description:
        field = code.helper("from pydantic import Field", "Field")
        default = f"{field}(default={default}, description={literal(key.description)})"
    return f"{_annotated(code, key, annotation)} = {default}"


def _default_text(key: StateKey) -> str:
    given = str(key.settings.get("default", "")).strip()
    sort = brief_type(unquoted(key.type))
    return given or ("None" if "|" in sort else _EMPTY.get(sort.split("[")[0], "None"))


def _defaulted(code: Writer, key: StateKey) -> tuple[str, str]:
    annotation, default = code.annotation(key.name), _default_text(key)
    if default == "None" and not re.search(r"\b(None|Optional)\b|^Any$", brief_type(key.type)):
        optional = f"{unquoted(key.type)} | None"
        annotation = code.type(optional, key.name, origin_of(code.graph, key, "type"))
    return annotation, code.embed(default, origin_of(code.graph, key, "default"))


def _comment(key: StateKey) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in key.description).split())
    return f"  # {text}" if text else ""

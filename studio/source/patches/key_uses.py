"""Where a program declares and uses a state key, and the lines on which that cannot be told."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from studio.model.analysis.trees import called
from studio.source.patches.key_doubts import UnrelatedUses
from studio.source.patches.key_flow import KeyFlow
from studio.source.patches.variables import (
    function_around,
    is_shared,
    occurrences,
    reads,
    variable_at,
    variable_of,
)
from studio.source.reader.discovery import PREBUILT, as_graph
from studio.source.reader.expressions import evaluate
from studio.source.reader.graph_code import GraphCode, NodeCode
from studio.source.reader.reading import Reading
from studio.source.reader.scope import Class
from studio.source.reader.values import is_external, made_by, resolved
from studio.source.text import Place, SourceFile

_RUNS = ("invoke", "ainvoke", "stream", "astream")


@dataclass
class KeyUses:
    declared: list[Place]
    """The annotations that declare the key."""
    sure: list[Place]
    fixed: list[Place]
    """Where a library knows the key by its name."""
    possible: list[Place]
    """Where the name is spelled on what may or may not be the state."""
    unseen: list[Place]
    """Where the state leaves the code that can be followed, or shares it with something else."""

    @property
    def doubtful(self) -> list[Place]:
        return [*self.fixed, *self.possible, *self.unseen]


def sharing(reading: Reading, graph_code: GraphCode, key: str) -> list[GraphCode]:
    """The graphs in which this is one and the same key: by its class, or as parent and child."""
    having = [each for each in reading.graph_codes.values() if key in each.schema.keys]
    found = [graph_code]
    for one in found:
        for other in having:
            nested = any(x is b for a, b in ((one, other), (other, one)) for x in a.inner.values())
            same = set(one.schema.places.get(key, ())) & set(other.schema.places.get(key, ()))
            if (nested or same) and not any(other is each for each in found):
                found.append(other)
    return found


def added_key(name: str) -> str:
    """A key's name in `Reading.added`. No node's name has a colon."""
    return f":{name}"


def key_uses(reading: Reading, graph_code: GraphCode, key: str) -> KeyUses:
    graph_codes = sharing(reading, graph_code, key)
    declared = list(
        dict.fromkeys(x for each in graph_codes for x in each.schema.places.get(key, ()))
    )
    classes = {node for each in graph_codes for node in each.schema.classes}
    flow = KeyFlow(key, classes)
    fixed = [x.builder.place for x in graph_codes if _is_locked(x, key)]
    for each in graph_codes:
        fixed += _follow_parts(flow, each, key)
    word = re.escape(key)
    files = list(reading.related_files.having([key], rf"{word}\b(?<=[.{{'\"]{word})|{word}=(?!=)"))
    runs = [run for file in files for run in _runs(reading, graph_codes, file)]
    flow.runs = {call.node for call in runs}
    for call in runs:
        flow.run(call, reading.reader.module(call.file.path))
    spelled = [place for file in files for place in _spellings(file, key, graph_codes)]
    names = {x.at(name) for x in declared for name in getattr(x.parent, "keys", ())}
    alone = not _serves_other_builders(reading, graph_codes, classes)
    for call in _constructions(reading, spelled, classes) if alone else ():
        flow.made(call, reading.reader.module(call.file.path))
    unrelated = UnrelatedUses(reading, flow, {*reading.wiring_files, *(x.file for x in declared)})
    losing = {function_around(place) for place in flow.lost}
    followed = flow.entered.keys() - losing if alone else set()
    possible = [
        place
        for place in spelled
        if place not in flow.uses and place not in names
        if function_around(place) not in followed and place not in unrelated
    ]
    unseen = list(_used_elsewhere(reading, flow, graph_codes))
    # Code that cannot be read, such as a stored prompt, may know any key but one that is just new.
    is_new = (graph_code.graph.name, added_key(key)) in reading.added
    if flow.lost and not (is_new and names.issuperset(spelled) and not flow.uses):
        unseen += (place for place in flow.lost if place not in possible)
        possible += (place for file in files for place in _templates(file, key))
    return KeyUses(declared, list(flow.uses), fixed, possible, unseen)


def template_field(key: str) -> re.Pattern[str]:
    """Matches the key's name where a template such as "About {topic}" has it."""
    return re.compile(rf"(?<=\{{){re.escape(key)}(?=[}}.\[!:])")


def _templates(file: SourceFile, key: str) -> Iterator[Place]:
    """The plain strings that a state which is out of sight may be filled into."""
    for place in (Place(file, node) for node in ast.walk(file.tree)):
        is_text = isinstance(place.node, ast.Constant) and isinstance(place.node.value, str)
        is_plain = is_text and not isinstance(place.parent, ast.JoinedStr | ast.Expr)
        if is_plain and template_field(key).search(place.text):
            yield place


def _constructions(
    reading: Reading, spelled: list[Place], classes: set[ast.ClassDef]
) -> Iterator[Place]:
    """The calls of the state's own class that have one of these keywords."""
    for call in (x.at(x.parent) for x in spelled if isinstance(x.node, ast.keyword)):
        if isinstance(call.node.func, ast.Name):
            made = resolved(evaluate(reading.reader.module(call.file.path), call.node.func))
            if isinstance(made, Class) and made.node in classes:
                yield call


def _is_locked(graph_code: GraphCode, key: str) -> bool:
    return key in graph_code.schema.keys and bool(graph_code.schema.keys[key].locked)


def _follow_parts(flow: KeyFlow, graph_code: GraphCode, key: str) -> Iterator[Place]:
    """Follows each node and router, and yields the library's that know the key by name."""
    subgraphs = {id(graph_code.nodes[name]) for name in graph_code.inner}
    for code in (code for code in graph_code.parts if id(code) not in subgraphs):
        value = resolved((code.action if isinstance(code, NodeCode) else code.path).value)
        if function := code.outcomes.function:
            flow.part(function, isinstance(code, NodeCode))
        elif made_by(value, "ToolNode", *PREBUILT) or is_external(value, "tools_condition"):
            yield from [code.call.place] * (key == "messages")
        else:
            flow.lost[code.call.place] = None


def _runs(reading: Reading, graph_codes: list[GraphCode], file: SourceFile) -> Iterator[Place]:
    """The calls such as `graph.invoke(...)` that surely run one of these graphs."""
    for node in (x for word in _RUNS for x in file.index.named(word)):
        call = Place(file, file.index.parent(node))
        if not isinstance(node, ast.Attribute) or called(call.node) not in _RUNS:
            continue
        graph = _given_to(call.at(node.value))
        found = as_graph(evaluate(reading.reader.module(file.path), graph)) if graph else None
        if found and any(found.builder.place == each.builder.place for each in graph_codes):
            yield call


def _given_to(place: Place) -> ast.expr | None:
    """What a variable of a function, or of a script's main block, is set to."""
    variable = variable_at(place) if isinstance(place.node, ast.Name) else None
    if variable is None or variable.region is None:
        return None
    everywhere = occurrences(variable.name, variable.region)
    stores = [x.parent for x in everywhere if isinstance(x.node.ctx, ast.Store)]
    is_global = isinstance(variable.region.node, ast.Module)
    if is_global and all(place.at(x).parent is variable.region.node for x in stores):
        return place.node if len(stores) < 2 else None
    return stores[0].value if len(stores) == 1 and isinstance(stores[0], ast.Assign) else None


def _spellings(file: SourceFile, key: str, graph_codes: list[GraphCode]) -> Iterator[Place]:
    """The strings, attributes and keywords that would be the key if used on a state."""
    classes = {node.name for each in graph_codes for node in each.schema.classes}
    has_attributes = not all(_is_dict(each) for each in graph_codes)
    wired = {x.origin for each in graph_codes for x in each.mentions.get(key, ())}
    for node in file.index.near(key):
        match node:
            case ast.Constant(text) if text == key and Place(file, node) not in wired:
                yield Place(file, node)
            case ast.Attribute(_, name) if name == key and has_attributes:
                yield Place(file, node)
            case ast.Call(_, _, keywords) if called(node) in (*classes, "dict", "update"):
                yield from (Place(file, x) for x in keywords if x.arg == key)


def _is_dict(graph_code: GraphCode) -> bool:
    schema = graph_code.builder.state_class
    bases = schema.lineage() if isinstance(schema, Class) else []
    return not bases or any(is_external(x, "TypedDict", "MessagesState") for x in bases)


def _serves_other_builders(
    reading: Reading, graph_codes: list[GraphCode], classes: set[ast.ClassDef]
) -> bool:
    """Whether another graph has the same state class, so that a node may spell the key for it."""
    ours = {each.builder.place for each in graph_codes}
    schemas = (x.state_class for x in reading.reader.builders if x.place not in ours)
    bases = (base for schema in schemas if isinstance(schema, Class) for base in schema.lineage())
    return any(isinstance(base, Class) and base.node in classes for base in bases)


def _used_elsewhere(
    reading: Reading, flow: KeyFlow, graph_codes: list[GraphCode]
) -> Iterator[Place]:
    """Other uses of a function that depends on the key, which may give it something else."""
    by_place = defaultdict(list)
    for outcomes in (code.outcomes for each in graph_codes for code in each.parts):
        by_place[outcomes.function and outcomes.function.place].append(outcomes)
    for function in _depending(flow):
        roles, parts = flow.entered[function].values(), by_place[function]
        if parts and not any(roles):
            yield from [function] * is_shared(reading, parts[0], parts)
        elif (variable := variable_of(function)) is None:
            yield function
        else:
            others = [x for x in reads(reading, variable) if not all(x in role for role in roles)]
            is_called = any(getattr(x.parent, "func", None) is x.node for x in others)
            yield from others if is_called or len(others) > len(parts) else ()


def _depending(flow: KeyFlow) -> Iterator[Place]:
    """The followed functions that spell the key, and those that call them."""
    places, seen = list(flow.uses), set()
    for place in places:
        for function in place.outwards():
            if function in flow.entered and function not in seen:
                seen.add(function)
                places += (call for role in flow.entered[function].values() for call in role)
                yield function

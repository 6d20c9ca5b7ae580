"""The lines that may name a node, though the graph shows no edge for them."""

from __future__ import annotations

import ast
import re
from collections.abc import Container, Iterator

from studio.model.analysis.trees import FunctionNode, called
from studio.source.patches.name_flow import NAMING_KEYWORDS
from studio.source.patches.style import real_name
from studio.source.patches.variables import function_around, reads, variable_at
from studio.source.reader.externals import WIRING_METHODS
from studio.source.reader.graph_code import GraphCode
from studio.source.reader.outcomes import Outcomes
from studio.source.reader.reading import Reading
from studio.source.text import Place

_WATCHES_A_RUN = re.compile(r"\.a?(stream|get_state)|stream_mode|langgraph_node|\.(nodes|next)\b")
_PICKING = ("get", "startswith", "endswith")
_NAMING_POSITIONS = {"Send": 0, "update_state": 2, "aupdate_state": 2}
_NAMES_NODES = "|".join(
    [*WIRING_METHODS, *NAMING_KEYWORDS, *_NAMING_POSITIONS, "handoff", _WATCHES_A_RUN.pattern]
)
"""A file that the reader has not read is worth a look if it has one of these."""
_CONTAINERS = ast.List | ast.Tuple | ast.Set | ast.Dict | ast.IfExp | ast.BoolOp | ast.Attribute


def computed_targets(graph_code: GraphCode, leaving: Container[str] = ()) -> Iterator[Place]:
    """The code that works out a node's name with no list of choices, so it may be any."""
    yield from (call.place for call in graph_code.naming_any_node)
    for router in graph_code.graph.routers:
        if (code := graph_code.routers.get(router.id)) and router.unknown_targets:
            yield place_of(code.outcomes, code.call.place)
    for name, node in graph_code.nodes.items():
        if name in leaving:
            continue
        if node.outcomes.unknown and not (node.outcomes.hint or node.destinations):
            yield place_of(node.outcomes, node.call.place)
        if node.on_error.unknown:
            yield place_of(node.on_error, node.call.place)
        for child in graph_code.inner[name].nodes.values() if name in graph_code.inner else ():
            if child.outcomes.unknown_in_parent:
                yield place_of(child.outcomes, child.call.place)


def place_of(outcomes: Outcomes, otherwise: Place) -> Place:
    return outcomes.function.place if outcomes.function else otherwise


def loose_strings(reading: Reading, names: set[str]) -> list[Place]:
    """The strings that spell one of the names, and that the reader did not find on its way."""
    graph_codes, texts = reading.graph_codes.values(), set(map(real_name, names))
    read = {x.origin for each in graph_codes for name in names for x in each.mentions.get(name, ())}
    read |= {x.name.origin for each in graph_codes for p in each.parts for x in p.outcomes.returned}
    quoted = [f"{text}{quote}" for text in texts for quote in "'\""]
    files = [module.file for module in reading.reader.modules.values()]
    files += reading.related_files.having(quoted, _NAMES_NODES, but=set(files))
    places = (
        Place(file, node)
        for file in files
        if file.path in reading.reader.modules or "StateGraph(" not in file.text
        for node in file.index.near(*texts)
        if isinstance(node, ast.Constant) and node.value in texts
    )
    return [place for place in places if place not in read]


def leads_to_node(reading: Reading, graph_code: GraphCode, place: Place) -> bool:
    """Whether the string names a node in a tool's jump, a pause or another variant of the graph."""
    argument = _outermost(place)
    if isinstance(holder := argument.parent, ast.Assign):
        variables = filter(None, (variable_at(place.at(target)) for target in holder.targets))
        uses = (_outermost(use) for variable in variables for use in reads(reading, variable))
        return any(_takes_a_node(reading, graph_code, use) for use in uses)
    return _takes_a_node(reading, graph_code, argument)


def _takes_a_node(reading: Reading, graph_code: GraphCode, argument: Place) -> bool:
    match holder := argument.parent:
        case ast.Subscript(ast.Attribute(_, "nodes")):
            return True
        case ast.Return():
            direct = (x.outcomes.function for x in graph_code.routers.values() if not x.path_map)
            return function_around(argument) in [x.place for x in direct if x]
        case ast.keyword():
            call = argument.at(argument.at(holder).parent)
        case ast.Call():
            call = argument.at(holder)
        case _:
            return False
    name = called(call.node)
    if not name or reading.accounts_for(graph_code, call):
        return False
    if name in WIRING_METHODS:
        return not _builds_another(graph_code, call)
    if isinstance(holder, ast.keyword) and holder.arg in NAMING_KEYWORDS:
        return True
    if name in _NAMING_POSITIONS:
        return argument.node in call.node.args[_NAMING_POSITIONS[name] :][:1]
    return "handoff" in name or _jumps_to_a_parameter(reading, name)


def _jumps_to_a_parameter(reading: Reading, name: str) -> bool:
    """Whether a function of this name is, or makes, a tool that hands over to a node."""
    for file in reading.related_files.having([f"def {name}("], "goto"):
        for node in file.tree.body:
            if getattr(node, "name", "") == name and isinstance(node, FunctionNode):
                targets = re.findall(r"(?:goto ?=|Send\()\W*(\w+)", Place(file, node).text)
                if any(x.arg in targets for x in (*node.args.args, *node.args.kwonlyargs)):
                    return True
    return False


def picks_from_a_run(reading: Reading, graph_code: GraphCode, place: Place) -> bool:
    """Whether the string picks a node by name from a run's events or its next step."""
    uses = [_outermost(place)]
    match uses[0].parent:
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            variable = variable_at(place.at(target))
            uses = list(map(_outermost, reads(reading, variable))) if variable else []
    return any(_picks(use, place.node.value) and _watches_a_run(graph_code, use) for use in uses)


def _picks(place: Place, name: str) -> bool:
    match place.parent:
        case ast.Compare() as comparison:
            return not re.search(r"\b(role|type)\b", ast.unparse(comparison).replace(name, ""))
        case ast.Subscript(_, _, context):
            return isinstance(context, ast.Load)
        case other:
            return isinstance(other, ast.MatchValue) or called(other) in _PICKING


def _watches_a_run(graph_code: GraphCode, place: Place) -> bool:
    """Whether the code around it does, or a function that it calls or is called by."""
    region = _region(place)
    functions = (code.outcomes.function for code in graph_code.parts)
    if any(function and function.node is region.node for function in functions):
        return "langgraph_node" in region.text
    callees = {called(node) for node in ast.walk(region.node)} - {""}
    near = [region, *(place.at(x) for x in place.file.index.near(*callees) if _defines(x, callees))]
    if name := getattr(region.node, "name", ""):
        near += (_region(place.at(node)) for node in place.file.index.named(name))
    return any(_WATCHES_A_RUN.search(each.text) for each in near)


def _region(place: Place) -> Place:
    return function_around(place) or list(place.statements())[-1]


def _defines(node: ast.AST, names: set[str]) -> bool:
    return isinstance(node, FunctionNode) and getattr(node, "name", "") in names


def _outermost(place: Place) -> Place:
    return next(x for x in place.outwards() if not isinstance(x.parent, _CONTAINERS))


def _builds_another(graph_code: GraphCode, call: Place) -> bool:
    top = list(call.statements())[-1]
    return "Graph(" in top.text and not top.holds(graph_code.builder.place)

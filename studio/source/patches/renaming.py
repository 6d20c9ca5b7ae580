"""Renames a node wherever the program names it, or says which lines prevent that."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from studio.source.drawing import Drawing, NodeCode, name_in
from studio.source.outcomes import Outcomes, result_of
from studio.source.patches.calls import serves_other_graphs, single_out
from studio.source.patches.routes import Routes
from studio.source.patches.splices import Patch, Splice, refusal, swap
from studio.source.patches.style import Style, quoted, real_name
from studio.source.reading import Reading
from studio.source.text import Place
from studio.source.values import Collection, Const, known


def rename(reading: Reading, drawing: Drawing, old: str, new: str) -> Patch:
    """The rename, or a step that has to come before it."""
    code = drawing.nodes[old]
    unnamed = code.name is None and code.call.method == "add_node"
    if unnamed and (first := single_out(reading, drawing, code.call)):
        return first
    problem = f"“{old}” cannot be renamed, because these lines may depend on its name:"
    names = list(drawing.mentions.get(old, []))
    blockers = [call.place for call in drawing.vague]
    constant = _constant_of(code)
    everyone = [part.outcomes for part in drawing.parts]
    for router in drawing.graph.routers:
        if router.id not in drawing.routers:
            continue
        routes = Routes(reading, drawing, router)
        outcomes, given = routes.outcomes, routes.code.path_map
        table = known(given.value) if given else None
        leads_there = old in routes.entries().values()
        if constant and outcomes.unknown and real_name(old) in routes.entries():
            # What it returns, such as a model's answer, may or may not follow the constant.
            raise refusal(problem, [_place(outcomes, routes.code.call.place), constant])
        spelled = _spelled(outcomes, old, send=True)
        if not (isinstance(table, Collection) and table.kind is dict):
            spelled += _spelled(outcomes, old, send=False)
            doubtful = outcomes.unknown or not all(name.origin for name in spelled)
            doubtful |= bool(reading.reader.relying_on([name.origin for name in spelled]))
            by_key = leads_there and not _spelled(outcomes, old, send=True)
            foreign = doubtful or reading.is_shared(outcomes, everyone)
            if by_key and foreign and not router.unknown_targets:
                return routes.write_map(routes.entries(), as_dict=True)
        if router.unknown_targets or (outcomes.unknown_sends and leads_there):
            blockers.append(_place(outcomes, routes.code.call.place))
        names += spelled
    for name, node in drawing.nodes.items():
        outcomes = node.outcomes
        spelled = _spelled(outcomes, old, send=True) + _spelled(outcomes, old, send=False)
        targets = {edge.target for edge in drawing.graph.edges_from(name) if edge.kind != "normal"}
        computed = outcomes.unknown and (old in targets or not (outcomes.hint or node.destinations))
        if computed or (spelled and reading.is_shared(outcomes, everyone)):
            blockers.append(_place(outcomes, node.call.place))
        names += spelled
    for child in (x for inner in drawing.inner.values() for x in inner.nodes.values()):
        names += [x.name for x in child.outcomes.returned if x.parent and name_in(x.name) == old]
    if any(name.origin and not isinstance(name.origin.parent, ast.Call) for name in names):
        for function in filter(None, (outcomes.function for outcomes in everyone)):
            result_of(function)  # notes where a constant that holds the name picks an item
    origins = list(dict.fromkeys(name.origin for name in names if name.origin))
    blockers += [code.call.place for name in names if not name.origin]
    blockers += reading.reader.relying_on(origins)
    blockers += [place for place in origins if serves_other_graphs(reading, drawing, place)]
    blockers += [place for place in _stray_jumps(reading, old) if place not in origins]
    if blockers:
        raise refusal(problem, blockers)
    patch = [swap(origin, quoted(new, origin.text)) for origin in origins]
    return patch + ([] if code.name else _name_it(reading, drawing, old, new))


def _constant_of(code: NodeCode) -> Place | None:
    """Where the node's name is kept in a variable, through which any code may use it."""
    name = known(code.name.value) if code.name else None
    if not isinstance(name, Const) or name.origin is None:
        return None
    around = (x.node for x in name.origin.outwards() if isinstance(x.node, ast.stmt | ast.Call))
    return name.origin if isinstance(next(around, None), ast.Assign | ast.AnnAssign) else None


def _spelled(outcomes: Outcomes, name: str, send: bool) -> list[Const]:
    hinted = [] if send else [item.value for item in outcomes.hint]
    values = (*outcomes.names(send), *hinted)
    return [value for value in values if isinstance(value, Const) and name_in(value) == name]


def _place(outcomes: Outcomes, otherwise: Place) -> Place:
    return outcomes.function.place if outcomes.function else otherwise


def _name_it(reading: Reading, drawing: Drawing, old: str, new: str) -> Patch:
    """A node that was named after its function gets a name of its own."""
    code = drawing.nodes[old]
    action = code.action.place
    if action is None or isinstance(action.parent, ast.keyword):
        raise refusal("Give this node a name in the code first.", [code.call.place])
    name = Style(reading, drawing, action.file).literal(new)
    if code.call.method == "add_sequence":
        return [swap(action, f"({name}, {action.text})")]
    return [Splice(action, action.start, action.start, f"{name}, ")]


def _stray_jumps(reading: Reading, name: str) -> Iterator[Place]:
    """Jumps to the name that no node's own function makes, such as those of a handoff tool."""
    accounted = {
        outcome.name.origin
        for drawing in reading.drawings.values()
        for code in drawing.parts
        for outcome in code.outcomes.returned
    }
    for file in (module.file for module in reading.reader.modules.values()):
        if name not in file.text or ("goto" not in file.text and "Send(" not in file.text):
            continue
        for node in file.index.near(real_name(name)):
            match node:
                case ast.Call(ast.Name("Send"), [ast.Constant() as to, *_]) | ast.keyword(
                    "goto", ast.Constant() as to
                ):
                    if to.value == real_name(name) and Place(file, to) not in accounted:
                        yield Place(file, to)

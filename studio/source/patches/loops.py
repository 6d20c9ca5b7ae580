"""Changes one pass of a loop that wires a graph."""

from __future__ import annotations

import ast
import re

from studio.core.text import Text
from studio.source.patches.splices import Patch, refusal, remove_element, swap_lines
from studio.source.patches.style import Style, quoted
from studio.source.patches.variables import function_around, occurrences, reads, variable_at
from studio.source.reader.externals import WIRING_METHODS
from studio.source.reader.graph_code import GraphCode, name_in
from studio.source.reader.reading import Reading
from studio.source.reader.values import UNKNOWN, PathStep, PlacedValue, constant_of
from studio.source.text import Place

_ATOMS = ast.Constant | ast.Name | ast.Attribute | ast.List | ast.Dict | ast.Call | ast.Subscript


def runs_once(graph_code: GraphCode, loop: PathStep) -> bool:
    """Whether the loop runs once, unlike one in another loop or in a helper called twice."""
    ways = {
        tuple(map(id, call.call_path[:depth]))
        for call in graph_code.calls
        for depth, step in enumerate(call.call_path)
        if step.place == loop.place
    }
    return len(ways) == 1


def passes(graph_code: GraphCode, place: Place) -> list[PathStep]:
    steps = (step for call in graph_code.calls for step in call.call_path if step.place == place)
    return list({id(step): step for step in steps}.values())


def leave_out_pass(reading: Reading, step: PathStep, deleted: set[str]) -> Patch:
    """Takes the pass's item out of its list, if nothing but the wiring reads that list."""
    loop, element = step.place.node, step.item.place if step.item else None
    assert isinstance(loop, ast.For | ast.AsyncFor | ast.While)
    if not element or not isinstance(element.parent, ast.List | ast.Tuple | ast.Set | ast.Dict):
        return []
    holder = element.parent
    owner = element.at(holder).parent
    if holder in ast.walk(getattr(loop, "iter", loop)):
        uses: list[ast.AST] = [loop]
    elif isinstance(owner, ast.Assign | ast.AnnAssign):
        targets = owner.targets if isinstance(owner, ast.Assign) else [owner.target]
        variables = filter(None, (variable_at(element.at(target)) for target in targets))
        uses = [next(x.statements()).node for each in variables for x in reads(reading, each)]
    else:
        return []
    names_node = any(name_in(item) in deleted for item in step.names.values())
    if uses and all(map(_only_wires, uses)) and (len(uses) == 1 or names_node):
        return remove_element(element)
    return []


def _only_wires(node: ast.AST) -> bool:
    if isinstance(node, ast.For):
        return not node.orelse and all(map(_only_wires, node.body))
    call = node.value if isinstance(node, ast.Expr) else None
    return isinstance(call, ast.Call) and getattr(call.func, "attr", "") in WIRING_METHODS


def unroll(reading: Reading, graph_code: GraphCode, step: PathStep) -> Patch:
    """Writes a loop out, pass by pass, so that one of its calls can change alone."""
    loop, file = step.place, step.place.file
    problem = refusal(Text("This loop also adds other parts. Change it in the code."), [loop])
    if (
        not isinstance(loop.node, ast.For)
        or loop.node.orelse
        or loop.line == loop.node.body[0].lineno
    ):
        raise problem
    if not all(isinstance(x, ast.Expr) or _only_wires(x) for x in loop.node.body):
        raise problem
    if not all(_stays_in_its_pass(loop, x) for x in ast.walk(loop.node.target)):
        raise problem
    style = Style(reading, graph_code, file)
    inner = loop.at(loop.node.body[0]).indent
    start, end = file.starts[loop.at(loop.node.iter).end_line], file.starts[loop.end_line]
    inside = (loop.at(x) for body in loop.node.body for x in ast.walk(body))
    names = [x for x in inside if isinstance(x.node, ast.Name) and _is_outer(x, loop)]
    text = ""
    for each in passes(graph_code, loop):
        pieces, done = [], start
        for name in sorted((x for x in names if x.text in each.names), key=lambda x: x.start):
            spelled = _spelled(style, each.names[name.text], name)
            repeated = sum(x.text == name.text for x in names) > 1
            if spelled is None or (repeated and _makes_something(each.names[name.text])):
                raise problem
            pieces += [file.between(done, name.start), spelled]
            done = name.end
        body = "".join(pieces) + file.between(done, end)
        text += re.sub(rf"(?m)^{inner}", loop.indent, body).rstrip("\r\n") + "\n"
    return [swap_lines(loop, text), *style.imports]


def _stays_in_its_pass(loop: Place, node: ast.AST) -> bool:
    """Whether a loop's variable is read neither by a function, later on, nor after the loop."""
    variable = variable_at(loop.at(node)) if isinstance(node, ast.Name) else None
    if variable is None or variable.region is None:
        return not isinstance(node, ast.Attribute | ast.Subscript)
    for place in occurrences(variable.name, variable.region):
        is_default = isinstance(place.parent, ast.arguments)
        if function_around(place) != function_around(loop) and not is_default:
            return False
        if place.start > loop.end and not any(
            _sets(x.node, variable.name) for x in place.outwards()
        ):
            return isinstance(place.node.ctx, ast.Store)
    return True


def _is_outer(name: Place, loop: Place) -> bool:
    """Whether the name is neither a lambda's parameter nor the variable of an inner loop."""
    between = [x.node for x in name.outwards() if loop.holds(x) and x != loop]
    is_own = (variable := variable_at(name)) and variable.region and variable.region.node in between
    return not is_own and not any(_sets(node, name.text) for node in between)


def _sets(node: ast.AST, name: str) -> bool:
    loops = [node] if isinstance(node, ast.For) else getattr(node, "generators", ())
    return any(getattr(x, "id", "") == name for loop in loops for x in ast.walk(loop.target))


def _makes_something(item: PlacedValue) -> bool:
    """Whether the item has a call, so that writing it out twice would make two objects."""
    return item.place is not None and any(
        isinstance(x, ast.Call) for x in ast.walk(item.place.node)
    )


def _spelled(style: Style, item: PlacedValue, use: Place) -> str | None:
    if isinstance(use.parent, ast.FormattedValue):
        value = constant_of(item.value)
        if isinstance(value, int) or (isinstance(value, str) and re.fullmatch(r"[\w -]*", value)):
            whole = use.at(use.at(use.parent).parent)
            return (
                quoted(value, "'" if whole.text.endswith('"') else '"')
                if isinstance(value, str)
                else str(value)
            )
        return None
    if (place := item.place) and place.file is style.file and place.line == place.end_line:
        is_visible = function_around(place) in (None, function_around(use))
        if is_visible or isinstance(place.node, ast.Constant):
            is_whole = isinstance(place.node, _ATOMS) or use.node in getattr(use.parent, "args", ())
            return place.text if is_whole else f"({place.text})"
    if (name := name_in(item)) is not None:
        return style.node(name)
    return None if constant_of(item.value) is UNKNOWN else repr(constant_of(item.value))

"""Adds and removes builder calls, whether they stand alone, in a chain, a loop or a helper."""

from __future__ import annotations

import ast
import itertools
import re
from collections import Counter
from collections.abc import Callable

from studio.core.text import Text
from studio.model.analysis.trees import Definition
from studio.source.patches import loops
from studio.source.patches.splices import (
    Patch,
    Splice,
    after,
    refusal,
    remove_statement,
    swap,
)
from studio.source.patches.style import Style
from studio.source.patches.variables import used_outside
from studio.source.reader.graph_code import GraphCode
from studio.source.reader.reading import Reading
from studio.source.reader.values import BuilderCall, InsertionPoint
from studio.source.text import Place

_NODE_METHODS = ("add_node", "add_sequence")


def insertion_place(
    reading: Reading, graph_code: GraphCode, is_node: bool
) -> InsertionPoint | BuilderCall:
    """The statement or the link of a chain that a new call follows."""
    sure = [x for x in graph_code.calls if not x.uncertainty and x.method not in ("", "compile")]
    nodes = [call for call in sure if call.method in _NODE_METHODS]
    last = (nodes or sure[:1])[-1] if is_node else sure[-1]
    if _is_link(last.place) and is_single(reading, graph_code, last):
        return last
    runs = Counter(point.place for point in graph_code.builder.insertion_points)
    order = {call: index for index, call in enumerate(graph_code.calls)}
    for point in (
        x for x in graph_code.builder.insertion_points if order.get(x.last, -1) >= order[last]
    ):
        in_loop = any(isinstance(x.node, ast.For) for x in list(point.place.statements())[1:])
        once = runs[point.place] == 1 and not in_loop
        if once and not serves_other_graphs(reading, graph_code, point.place):
            return point
    if is_single(reading, graph_code, last):
        return last
    raise refusal(
        Text("There is no place after this call where another could be added."), [last.place]
    )


def add_call(
    reading: Reading, graph_code: GraphCode, is_node: bool, spell: Callable[[Style], str]
) -> Patch:
    """Adds the call that `spell` gives without its receiver, as in `add_edge("a", "b")`."""
    spot = insertion_place(reading, graph_code, is_node)
    style = Style(reading, graph_code, spot.place.file)
    return [call_after(spot, spell(style)), *style.imports]


def call_after(spot: InsertionPoint | BuilderCall, text: str) -> Splice:
    place = spot.place
    if isinstance(spot, InsertionPoint):
        text = text.replace("\n", f"\n{place.indent}")
        return after(place, f"{place.indent}{spot.name}.{text}\n")
    gap = _gap_in_chain(place)
    rest = place.file.between(place.end, place.file.starts[place.end_line])
    if "\\" not in gap and "\n" in gap and re.fullmatch(r"\s*(#.*)?\s*", rest):
        text = text.replace("\n", gap)
        return after(place, f"{gap[1:]}.{text}\n")
    return Splice(place, place.end, place.end, f"{gap}.{text}")


def remove_call(
    reading: Reading, graph_code: GraphCode, call: BuilderCall, deleted: set[str]
) -> Patch:
    """Removes a call, or takes a step towards that. `deleted` names the nodes that go."""
    if call.method == "add_sequence":
        return isolate_call(reading, graph_code, call) or _expand_sequence(
            reading, graph_code, call
        )
    place, call_path = call.place, list(call.call_path)
    shared = not is_single(reading, graph_code, call)
    while call_path and (shared or call_path[-1].item):
        step = call_path.pop()
        foreign = serves_other_graphs(reading, graph_code, step.place)
        if not step.item:
            place, shared = step.place, foreign or len(loops.passes(graph_code, step.place)) > 1
        elif not foreign and (without := loops.leave_out_pass(reading, step, deleted)):
            return without
        elif not foreign and loops.runs_once(graph_code, step):
            return loops.unroll(reading, graph_code, step)
    if place is call.place:
        return [_unlink(place)]
    if not isinstance(place.parent, ast.Expr):
        raise refusal(
            Text("This call does more than add that part. Change it in the code."), [place]
        )
    return [remove_statement(place.at(place.parent))]


def isolate_call(reading: Reading, graph_code: GraphCode, call: BuilderCall) -> Patch:
    """The next patch towards giving the call its own arguments, or none if it has them."""
    for step in itertools.takewhile(lambda step: step.item, reversed(call.call_path)):
        if loops.runs_once(graph_code, step) and not serves_other_graphs(
            reading, graph_code, step.place
        ):
            return loops.unroll(reading, graph_code, step)
    if not is_single(reading, graph_code, call):
        raise refusal(Text("This call also adds other parts. Change it in the code."), [call.place])
    return []


def is_single(reading: Reading, graph_code: GraphCode, call: BuilderCall) -> bool:
    once = graph_code.call_counts[call.place.node] == 1
    return once and not serves_other_graphs(reading, graph_code, call.place)


def serves_other_graphs(reading: Reading, graph_code: GraphCode, place: Place) -> bool:
    """Whether the place is in a helper that takes a builder, and is also called from elsewhere."""
    functions = (x for x in place.statements() if isinstance(x.node, Definition))
    helper = next(functions, None)
    if helper is None or helper.holds(graph_code.builder.place):
        return False
    if not {argument.arg for argument in helper.node.args.args} - {"self"}:
        return False
    name = helper.node.name
    steps = {step.place for call in graph_code.calls for step in call.call_path if not step.item}
    calls = {x for x in steps if ast.unparse(getattr(x.node, "func", x.node)).endswith(name)}
    if any(step.place in calls for step in graph_code.calls[0].call_path):
        return False  # The builder is made inside the helper.
    named = sum(file.index.reads(name) for file in {x.file for x in calls})
    return named > len(calls) or used_outside(reading, helper)


def _receiver(place: Place) -> Place | None:
    node = place.node
    is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    return place.at(node.func.value) if is_method else None


def _is_link(place: Place) -> bool:
    receiver = _receiver(place)
    chained = receiver is not None and isinstance(receiver.node, ast.Call)
    return chained or isinstance(place.parent, ast.Attribute)


def _gap_in_chain(link: Place) -> str:
    """What stands between this chain's links: nothing, or a line break and an indent."""
    above = link.at(link.parent)
    following = link.at(above.parent) if isinstance(above.node, ast.Attribute) else None
    for each in filter(None, (link, following)):
        if receiver := _receiver(each):
            text = each.file.between(receiver.end, each.end)
            if found := re.match(r"(?:[ \t]*(?:#.*)?\r?\n)+([ \t]*)\.", text):
                return f"\n{found[1]}"
            if found := re.match(r"([ \t]*\\)\r?\n([ \t]*)\.", text):
                return f"{found[1]}\n{found[2]}"
    return ""


def _unlink(place: Place) -> Splice:
    receiver, parent = _receiver(place), place.parent
    if receiver is None and isinstance(parent, ast.Expr):
        return remove_statement(place.at(parent))
    if receiver is None:
        raise refusal(Text("This call cannot be removed here. Change it in the code."), [place])
    rebinds = isinstance(parent, ast.Assign) and ast.unparse(parent.targets[0]) == receiver.text
    if rebinds or (isinstance(parent, ast.Expr) and not isinstance(receiver.node, ast.Call)):
        return remove_statement(place.at(parent))
    file, line = place.file, place.span.line
    rest = file.between(place.end, file.starts[place.end_line])
    if (
        line > receiver.end_line
        and re.fullmatch(r"\s*(#.*)?\s*", rest)
        and "\\" not in _gap_in_chain(place)
    ):
        return Splice(
            place,
            file.starts[line - 1],
            file.starts[place.end_line],
            claim=(receiver.end, place.end + 1),
        )
    return Splice(place, receiver.end, place.end, claim=(receiver.end, place.end + 1))


def _expand_sequence(reading: Reading, graph_code: GraphCode, call: BuilderCall) -> Patch:
    place, receiver = call.place, _receiver(call.place)
    style = Style(reading, graph_code, place.file)
    members = [
        (name, code.action.place) for name, code in graph_code.nodes.items() if code.call is call
    ]
    if (
        not receiver
        or call in graph_code.gaps
        or any(not at or at.file is not place.file for _, at in members)
    ):
        raise refusal(
            Text("This sequence cannot be split up here. Change it in the code."), [place]
        )
    names = [style.node(name) for name, _ in members]
    calls = [f"add_node({style.node(name)}, {at.text})" for name, at in members if at]
    calls += [f"add_edge({a}, {b})" for a, b in itertools.pairwise(names)]
    if isinstance(place.parent, ast.Expr) and not _is_link(place):
        return [swap(place, f"\n{place.indent}".join(f"{receiver.text}.{x}" for x in calls))]
    gap = _gap_in_chain(place)
    return [Splice(place, receiver.end, place.end, "".join(f"{gap}.{x}" for x in calls))]

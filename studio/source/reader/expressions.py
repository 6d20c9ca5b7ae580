"""The value of an expression, as far as it can be known."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from dataclasses import replace

from studio.model.analysis.idioms import parameters
from studio.model.analysis.trees import FunctionNode
from studio.source.reader import operators
from studio.source.reader.budget import spend, spend_on
from studio.source.reader.data.changes import CHANGES
from studio.source.reader.externals import WIRING_METHODS, as_now
from studio.source.reader.naming import is_tool
from studio.source.reader.objects import attributes, calls
from studio.source.reader.scope import Class, Function, Instance, Scope, uncertainty_about
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Builder,
    Collection,
    Const,
    Either,
    Lazy,
    Method,
    PlacedValue,
    ServerTools,
    StaticValue,
    constant_of,
    either,
    exact_items,
    if_resolved,
    options,
    resolved,
    truth,
)
from studio.source.text import Place

_DISPLAYS: dict[type[ast.AST], type] = {ast.List: list, ast.Tuple: tuple, ast.Set: set}
_COMPREHENSIONS: dict[type[ast.AST], type] = {ast.DictComp: dict, ast.SetComp: set}
_SURROGATE = re.compile(r"[\ud800-\udfff]")
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


def evaluate(scope: Scope, node: ast.expr) -> StaticValue:
    reader = scope.reader
    spend()
    match node:
        case ast.Constant(str(text)) if _SURROGATE.search(text):
            return UNKNOWN  # A lone surrogate could be neither shown nor saved.
        case ast.Constant():
            return Const(node.value, scope.place(node))
        case ast.Name():
            return _taken(scope.lookup(node.id))
        case ast.Attribute():
            return _attribute(scope, node)
        case ast.Call():
            return evaluate_call(scope, node)
        case ast.List() | ast.Tuple() | ast.Set():
            return _sequence(scope, node)
        case ast.Dict():
            return _dictionary(scope, node)
        case ast.Subscript():
            return _subscript(scope, node)
        case ast.JoinedStr():
            parts = [_formatted(scope, part) for part in node.values]
            return _now_or_later(scope, parts, lambda: operators.joined(scope.place(node), parts))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            a, b, place = evaluate(scope, left), evaluate(scope, right), scope.place(node)
            return _now_or_later(scope, [a, b], lambda: operators.combine(reader, op, a, b, place))
        case ast.UnaryOp(ast.Not(), operand):
            holds = (
                decide(scope, operand)
                if reader.context.running
                else truth(evaluate(scope, operand))
            )
            return UNKNOWN if holds is None else Const(not holds)
        case ast.UnaryOp(ast.USub(), operand):
            return operators.computed(lambda x: -x, [evaluate(scope, operand)], scope.place(node))
        case ast.BoolOp():
            return _and_or(scope, node)
        case ast.IfExp():
            if (holds := decide(scope, node.test)) is not None:
                return evaluate(scope, node.body if holds else node.orelse)
            return either(_side(scope, node, holds) for holds in (True, False))
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
            return _comprehension(scope, node)
        case ast.Lambda():
            return make_function(scope, node)
        case ast.Await():
            return evaluate(scope, node.value)
        case ast.NamedExpr():
            scope.bind(node.target.id, value := evaluate(scope, node.value))
            return value
        case ast.Yield(ast.expr() as yielded):
            scope.results.append(evaluate(scope, yielded))
    return UNKNOWN


def _taken(value: StaticValue) -> StaticValue:
    """Reads a variable. An iterator counts as used up afterwards."""
    if isinstance(value, Collection) and value.once:
        taken = replace(value)
        operators.forget(value)
        return taken
    return value


def decide(scope: Scope, test: ast.expr) -> bool | None:
    """Whether a condition holds, or `None` if only a run can tell."""
    if not scope.reader.context.running:
        holds = truth(evaluate(scope, test))
        return holds if holds is None else scope.reader.way_taken(scope.place(test), holds)
    if isinstance(test, ast.BoolOp):
        stops_at = isinstance(test.op, ast.Or)
        parts = [decide(scope, part) for part in test.values]
        return stops_at if stops_at in parts else None if None in parts else not stops_at
    # By the time a node runs, anything but its own variables may have changed.
    spend(len(nodes := list(ast.walk(test))) / 2)
    if all(map(scope.owns, nodes)):
        return truth(evaluate(scope, test))
    for node in nodes:
        if isinstance(node, ast.NamedExpr):
            evaluate(scope, node)
    return None


def item(scope: Scope, node: ast.expr) -> PlacedValue:
    return PlacedValue(evaluate(scope, node), scope.place(node))


def make_function(scope: Scope, node: FunctionNode) -> Function:
    pairs = [
        *zip(reversed(parameters(node, 0)), reversed(node.args.defaults), strict=False),
        *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
    ]
    return Function(node, scope, {a.arg: evaluate(scope, value) for a, value in pairs if value})


def assign(scope: Scope, target: ast.expr, given: PlacedValue) -> dict[str, PlacedValue]:
    """Binds a target, and returns the plain names that were bound."""
    is_shared = isinstance(target, ast.Attribute) or scope.parent is None or scope.is_class
    if is_shared and isinstance(held := if_resolved(given.value), Collection):
        held.holders |= {scope.place(target)}
    match target:
        case ast.Name():
            scope.bind(target.id, given.value)
            return {target.id: given}
        case ast.Tuple(parts) | ast.List(parts):
            items = exact_items(given.value) or []
            if len(items) != len(parts) or any(isinstance(part, ast.Starred) for part in parts):
                items = [PlacedValue(UNKNOWN)] * len(parts)
            bound = [assign(scope, *pair) for pair in zip(parts, items, strict=True)]
            return {name: value for names in bound for name, value in names.items()}
        case ast.Starred():
            return assign(scope, target.value, given)
        case ast.Attribute():
            owner = _before_change(evaluate(scope, target.value))
            attributes.set_attribute(scope.reader, owner, target.attr, given.value)
        case ast.Subscript():
            _store(scope, target, given)
    return {}


def _store(scope: Scope, target: ast.Subscript, given: PlacedValue) -> None:
    changed = _before_change(evaluate(scope, target.value))
    owners = [x for x in options(changed) if constant_of(x) is not None]
    for owner in owners:
        if isinstance(owner, Method) and owner.name == "__dict__":
            attributes.set_by_name(
                scope.reader, owner.owner, evaluate(scope, target.slice), given.value
            )
        elif isinstance(owner, Collection) and owner.kind is dict:
            sure = len(owners) == 1 and not scope.reader.uncertainty_since(owner.created_under)
            operators.add(owner, replace(given, key=item(scope, target.slice)), sure)
        elif isinstance(owner, Collection):
            operators.forget(owner)


def evaluate_call(scope: Scope, node: ast.Call, for_effect: bool = False) -> StaticValue:
    """A call into another file is put off, unless it may touch a builder."""
    reader, place = scope.reader, scope.place(node)
    owner = None
    if isinstance(node.func, ast.Attribute) and not _is_super(node.func.value):
        owner = if_resolved(evaluate(scope, node.func.value))
        if node.func.attr in WIRING_METHODS or (node.func.attr == "compile" and not node.args):
            owner = resolved(owner)
        if node.func.attr.startswith((*CHANGES, "register")):
            owner, for_effect = if_resolved(_before_change(owner)), True
    callee = if_resolved(
        _attribute(scope, node.func, owner) if owner else evaluate(scope, node.func)
    )
    given = _arguments(scope, node)
    if node in reader.watched:
        reader.watched[node].append((callee, as_now(given)))
        return UNKNOWN
    values = [if_resolved(item.value) for item in given.all()]
    is_running = reader.context.running
    put_off = isinstance(callee, Lazy) or (is_running and isinstance(callee, Function | Class))
    changeable = (Builder, Collection) if for_effect else Builder
    at_risk = (
        isinstance(x, changeable)
        or _is_shared_list(x, place, is_running)
        or (for_effect and not is_running and (isinstance(x, Instance) or is_tool(x)))
        for x in values
    )
    if not put_off or any(at_risk):
        return calls.call(reader, callee, given, place)
    result = reader.later(lambda: calls.call(reader, callee, given, place))
    for value in (owner, *values, _getter(scope, node) if for_effect else None):
        if isinstance(value, Lazy):
            (value.effects if for_effect else value.users).append(result)
    return result


def _before_change(value: StaticValue) -> StaticValue:
    """Works out what was put off with the value. Its earlier changes come first."""
    while isinstance(value, Lazy) and value.users:
        resolved(value)
        resolved(value.users.pop(0))
    return value


def _getter(scope: Scope, call: ast.Call) -> StaticValue | None:
    """The function in `get_registry().add(tool)`, whose other callers will see the change."""
    owner = call.func
    while isinstance(owner, ast.Attribute):
        owner = owner.value
    match owner:
        case ast.Call(ast.Name(name)):
            return scope.lookup(name)
    return None


def _is_shared_list(value: StaticValue, call: Place, is_running: bool) -> bool:
    """Whether it is a list that outlives the call, which may change it."""
    if not isinstance(value, Collection) or (value.place and call.holds(value.place)):
        return False
    return value.kind is list and (
        not is_running or any(isinstance(x.value, Const) for x in value.items[:1])
    )


def _now_or_later(
    scope: Scope, needs: list[StaticValue], compute: Callable[[], StaticValue]
) -> StaticValue:
    awaited = [x for x in map(if_resolved, needs) if isinstance(x, Lazy)]
    if not awaited:
        return compute()
    result = scope.reader.later(compute)
    for value in awaited:
        value.users.append(result)
    return result


def _is_super(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "super"


def _attribute(scope: Scope, node: ast.expr, owner: StaticValue | None = None) -> StaticValue:
    assert isinstance(node, ast.Attribute)
    place = scope.place(node)
    if _is_super(node.value):
        classes = (at.node for at in place.statements() if isinstance(at.node, ast.ClassDef))
        this, inside = scope.find("self"), next(classes, None)
        if isinstance(this, Instance) and inside:
            return attributes.inherited(this, inside, node.attr)
        return UNKNOWN
    value = owner or evaluate(scope, node.value)
    return _now_or_later(
        scope, [value], lambda: attributes.attribute(scope.reader, value, node.attr, place)
    )


def _arguments(scope: Scope, node: ast.Call) -> Arguments:
    given = Arguments()
    for argument in node.args:
        if isinstance(argument, ast.Starred):
            items = exact_items(evaluate(scope, argument.value))
            given.open |= items is None
            given.maybe += [PlacedValue(UNKNOWN)] * (items is None)
        else:
            items = [item(scope, argument)]
        given.listed += items if items and not given.open else []
    for keyword in node.keywords:
        value = item(scope, keyword.value)
        if keyword.arg:
            given.named[keyword.arg] = value
        elif isinstance(more := resolved(value.value), Collection):
            given.named |= operators.keywords(more)
            given.open |= bool(more.maybe)
            given.maybe += more.maybe
        else:
            given.open = True
            given.maybe.append(PlacedValue(UNKNOWN))
    return given


def _sequence(scope: Scope, node: ast.List | ast.Tuple | ast.Set) -> Collection:
    made = Collection(
        _DISPLAYS[type(node)], [], [], scope.place(node), scope.reader.context.uncertainties
    )
    for element in node.elts:
        if isinstance(element, ast.Starred):
            operators.extend(made, evaluate(scope, element.value))
        elif made.kind is set:
            operators.add(made, item(scope, element))
        else:
            made.items.append(item(scope, element))
    return made


def _dictionary(scope: Scope, node: ast.Dict) -> Collection:
    made = Collection(dict, [], [], scope.place(node), scope.reader.context.uncertainties)
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            operators.extend(made, evaluate(scope, value))
        else:
            operators.add(made, replace(item(scope, value), key=item(scope, key)))
    return made


def _subscript(scope: Scope, node: ast.Subscript) -> StaticValue:
    place, owner = scope.place(node), evaluate(scope, node.value)
    if isinstance(node.slice, ast.Slice):
        ends = (node.slice.lower, node.slice.upper, node.slice.step)
        bounds = [evaluate(scope, end) if end else Const(None) for end in ends]
        return operators.sliced(owner, bounds)
    key = item(scope, node.slice)
    return _now_or_later(scope, [owner], lambda: operators.picked(scope.reader, owner, key, place))


def _formatted(scope: Scope, part: ast.expr) -> StaticValue:
    if not isinstance(part, ast.FormattedValue):
        return evaluate(scope, part)
    return (
        evaluate(scope, part.value) if part.conversion == -1 and not part.format_spec else UNKNOWN
    )


def _and_or(scope: Scope, node: ast.BoolOp) -> StaticValue:
    stops_at = isinstance(node.op, ast.Or)
    possible: list[StaticValue] = []
    for operand in node.values:
        value = (
            _evaluate_conditionally(scope, operand, node.values[0])
            if possible
            else evaluate(scope, operand)
        )
        holds = (
            None if scope.reader.context.running and not isinstance(value, Const) else truth(value)
        )
        if (
            holds is not None
            and isinstance(node.values[-1], ast.Call)
            and operand is node.values[0]
        ):
            holds = scope.reader.way_taken(scope.place(operand), holds)
        if holds in (None, stops_at) or operand is node.values[-1]:
            possible.append(value)
        if holds is stops_at:
            break
    return either(possible)


def _evaluate_conditionally(scope: Scope, node: ast.expr, test: ast.expr) -> StaticValue:
    with scope.reader.within(
        uncertainties=(*scope.reader.context.uncertainties, uncertainty_about(scope, test))
    ):
        return evaluate(scope, node)


def _side(scope: Scope, node: ast.IfExp, holds: bool) -> StaticValue:
    spend_on(scope.names)
    before = dict(scope.names)
    narrowed = narrow(scope, node.test, holds)
    value = _evaluate_conditionally(scope, node.body if holds else node.orelse, node.test)
    scope.names.update({name: before[name] for name in narrowed})
    return value


def narrow(scope: Scope, test: ast.expr, holds: bool) -> list[str]:
    """Narrows each variable in a condition to the values for which it gives `holds`."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return narrow(scope, operand, not holds)
        case ast.BoolOp(op, parts) if isinstance(op, ast.And) == holds:
            return [name for part in parts for name in narrow(scope, part, holds)]
        case ast.Compare(ast.Name(name), [op], [right]) if scope.reader.context.running:
            value = if_resolved(scope.names.get(name, UNKNOWN))
            fixed = type(right) in _DISPLAYS or isinstance(op, ast.Eq | ast.NotEq)
            if fixed and isinstance(value, Either | Lazy):
                reader, other, place = scope.reader, evaluate(scope, right), scope.place(test)

                def fits(option: StaticValue) -> bool:
                    result = operators.combine(reader, op, option, other, place)
                    return truth(result) in (None, holds)

                scope.names[name] = reader.later(lambda: either(filter(fits, options(value))))
                return [name]
    return []


def _comprehension(scope: Scope, node: Comprehension) -> Collection:
    reader, lazy = scope.reader, isinstance(node, ast.GeneratorExp)
    uncertainties = reader.context.uncertainties + (calls.deferred(scope.place(node)),) * lazy
    made = Collection(
        _COMPREHENSIONS.get(type(node), list), [], created_under=uncertainties, once=lazy
    )
    with reader.within(uncertainties=uncertainties):
        _comprehend(
            scope.child(None if scope.is_class else scope.node), node, node.generators, made
        )
    return made


def _comprehend(
    scope: Scope, node: Comprehension, loops: list[ast.comprehension], made: Collection
) -> None:
    reader = scope.reader
    if not loops:
        value = evaluate(scope, node.value if isinstance(node, ast.DictComp) else node.elt)
        key = PlacedValue(evaluate(scope, node.key)) if isinstance(node, ast.DictComp) else None
        operators.add(
            made, PlacedValue(value, key=key), not reader.uncertainty_since(made.created_under)
        )
        return
    loop = loops[0]
    source = resolved(evaluate(scope, loop.iter))
    items = exact_items(source, any_order=True)
    if isinstance(source, Collection):
        made.shuffled |= source.shuffled
        made.holders |= source.holders
        made.maybe += (x for x in source.maybe if isinstance(x.value, ServerTools))
    for each, is_sure in operators.passes(source) if items is None else ((x, True) for x in items):
        spend()
        assign(scope, loop.target, each)
        tests = {test: decide(scope, test) for test in loop.ifs}
        if False not in tests.values():
            unsure = [loop.iter] * (not is_sure) + [t for t in tests if tests[t] is None]
            uncertainties = tuple(uncertainty_about(scope, test) for test in unsure)
            with reader.within(uncertainties=reader.context.uncertainties + uncertainties):
                _comprehend(scope, node, loops[1:], made)

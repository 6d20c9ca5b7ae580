"""Takes a choice out of a function: a goto, a Send or a route that it returns."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from studio.core.text import Text, sentences
from studio.model.analysis.idioms import choices, gotos, target_of
from studio.model.analysis.trees import called, own_nodes, return_values
from studio.source.patches.mentions import place_of
from studio.source.patches.splices import Patch, refusal, remove_element, remove_statement, swap
from studio.source.patches.variables import (
    is_report,
    is_shared,
    occurrences,
    variable_at,
)
from studio.source.reader.expressions import evaluate
from studio.source.reader.outcomes import Outcomes
from studio.source.reader.reading import Reading
from studio.source.reader.scope import Function
from studio.source.reader.values import constant_of
from studio.source.text import Place

_SEQUENCES = ast.List | ast.Tuple


def stop_choosing(
    reading: Reading, outcomes: Outcomes, key: object, call: Place, remedy: str
) -> Patch:
    """The next patch after which the function goes nowhere in place of `key`; none if it does."""
    if outcomes.unknown or key is None:  # A function that falls off its end returns `None`.
        problem = Text("The function works out where it goes, and may choose “{key}”.", key=key)
        raise refusal(sentences(problem, remedy), [place_of(outcomes, call)])
    names = [x.name for x in outcomes.returned if x.name.value == key and not x.parent]
    if not names:
        return []
    function = outcomes.function
    if function and _passes_on(function.wrapper) and not is_shared(reading, outcomes, [outcomes]):
        for place in _choices(function):
            if _target(function, place) == key:
                return _without(place)
    places = [place_of(outcomes, call), *(name.origin for name in names if name.origin)]
    problem = Text("The function chooses “{key}”, and cannot be changed from here.", key=key)
    raise refusal(sentences(problem, remedy), places)


def _passes_on(wrapper: Function | None) -> bool:
    """Whether a decorator returns the function's result without a look at it."""
    own = own_nodes(wrapper.node) if wrapper else []
    return all(isinstance(x.value, ast.Call | ast.Await) for x in own if isinstance(x, ast.Return))


def _choices(function: Function) -> Iterator[Place]:
    """The expressions whose value is where the run goes next, and serves for nothing else."""
    top = function.place
    leaves = [leaf for result in return_values(function.node) for leaf in _leaves(top.at(result))]
    for leaf in leaves:
        if isinstance(leaf.node, ast.Name) and variable_at(leaf) == (leaf.node.id, top):
            yield from _assigned(leaf, top, leaves)
        else:
            yield leaf


def _leaves(result: Place) -> Iterator[Place]:
    for choice in choices(result.node):
        yield from map(result.at, gotos(choice) if called(choice) == "Command" else [choice])


def _assigned(variable: Place, function: Place, leaves: list[Place]) -> list[Place]:
    """What a local variable is given, if it is only ever passed on as the choice."""
    found: list[Place] = []
    for use in occurrences(variable.node.id, function):
        outer = use.at(use.parent)
        match outer.node, outer.parent:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value), _ if (
                target is use.node
            ):
                found += _leaves(use.at(value))
            case ast.Attribute(_, "append"), ast.Call(_, [item]):
                found.append(use.at(item))
            case ast.Call() | ast.FormattedValue(_, _, None), ast.Expr() | ast.JoinedStr() if (
                is_report(use)  # These forms can show an empty list too.
            ):
                pass
            case _ if use not in leaves or isinstance(outer.node, _SEQUENCES):
                return []
    return found


def _target(function: Function, place: Place) -> object:
    node = target_of(place.node)
    first = next((x for x in ast.walk(node) if isinstance(x, ast.Name)), None)
    is_local = first and variable_at(place.at(first)) == (first.id, function.place)
    is_fixed = isinstance(node, ast.Constant | ast.Name | ast.Attribute) and not is_local
    return constant_of(evaluate(function.scope, node)) if is_fixed else NotImplemented


def _without(place: Place) -> Patch:
    parent = place.at(place.parent)
    if isinstance(parent.node, _SEQUENCES):
        return remove_element(place)
    if isinstance(parent.node, ast.keyword):
        return remove_element(parent)
    if isinstance(parent.node, ast.Call):
        return [remove_statement(next(place.statements()))]
    return [swap(place, "[]")]  # LangGraph takes an empty list for “no next node”.

"""A router that takes the first route whose rule holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from nodes_library._rules import RULE_FIELDS, condition, has_rule, rule_problems
from nodes_library._writing import count, router
from studio.model.kinds import Action, Code, Part, Problem, Route, RouterKind, literal

_NO_ROUTE = '''\
class NoRouteError(ValueError):
    """No rule holds, and there is no route without one."""
'''


class Rules(RouterKind):
    id = "rules"
    title = "Rules"
    description = "Takes the first route whose rule holds, or else the one that has no rule."
    route_fields = RULE_FIELDS

    def routes(self, part: Part) -> Iterable[Route]:
        if not part.routes:
            yield Route("otherwise")

    def summary(self, part: Part) -> str:
        return count(sum(map(has_rule, part.routes)), "rule")

    def problems(self, part: Part) -> Iterable[Problem]:
        return ordering_problems(part)

    def write(self, part: Part, code: Code) -> Action:
        return router(part, code, choose(part, code, lambda route: code.target(route.label)))


def ordering_problems(part: Part, has_default: bool = False) -> Iterator[Problem]:
    for route in part.routes:
        yield from rule_problems(route)
    defaults = [route for route in part.routes if not has_rule(route)]
    if len(defaults) > 1 or (defaults and has_default):
        first, last = defaults[0].label, defaults[-1]
        other = "the parent's node" if len(defaults) == 1 else f"“{last.label}”"
        message = (
            f"“{first}” and {other} both leave “{part.name}” with no rule, so only the first "
            "is ever taken. Give one of them a rule."
        )
        yield last.problem("dead-route", message, severity="warning", field="key")


def choose(part: Part, code: Code, result: Callable[[Part], str], otherwise: str = "") -> list[str]:
    """Lines that return the result of the first route that applies."""
    lines, routes = [], part.routes
    for route in filter(has_rule, routes):
        lines += [f"if {condition(route, code)}:", f"    return {result(route)}"]
    default = next((result(route) for route in routes if not has_rule(route)), otherwise)
    if default:
        return [*lines, f"return {default}"]
    message = f"No route of “{part.name}” applies. Add one with no rule, as the default."
    return [*lines, f"raise {code.helper(_NO_ROUTE, 'NoRouteError')}({literal(message)})"]

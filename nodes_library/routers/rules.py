"""A router that takes the first route whose rule holds."""

from __future__ import annotations

from collections.abc import Iterable

from nodes_library._rules import RULE_FIELDS, choose, has_rule, ordering_problems
from nodes_library._writing import count, router
from studio.model.kinds import Action, Code, Part, Problem, Route, RouterKind


class Rules(RouterKind):
    id = "rules"
    title = "Rules"
    description = "Takes the first route whose rule holds, or else the one that has no rule."
    route_fields = RULE_FIELDS
    is_ordered = True

    def routes(self, part: Part) -> Iterable[Route]:
        if not part.routes:
            yield Route("otherwise")

    def summary(self, part: Part) -> str:
        return count(sum(map(has_rule, part.routes)), "rule")

    def problems(self, part: Part) -> Iterable[Problem]:
        return ordering_problems(part)

    def write(self, part: Part, code: Code) -> Action:
        return router(part, code, choose(part, code, lambda route: code.target(route.label)))

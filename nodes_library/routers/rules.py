"""A router that takes the first route whose rule holds."""

from __future__ import annotations

from collections.abc import Iterable

from nodes_library._rule_checks import ordering_problems
from nodes_library._rules import RULE_FIELDS, choose, has_rule, rule_route_text
from nodes_library._writing import router
from studio.model.kinds import END, Action, Code, Part, Problem, Route, RouterKind, Text


class Rules(RouterKind):
    id = "rules"
    title = "Rules"
    description = "Takes the first route whose rule holds, or else the one that has no rule."
    keywords = "if else switch case condition branch when router 如果 条件 分支 判断 规则 路由"
    route_fields = RULE_FIELDS
    is_ordered = True
    reads_labels = False

    def routes(self, part: Part) -> Iterable[Route]:
        if not part.routes:
            yield Route("otherwise", target=END)

    def route_text(self, part: Part, route: Part) -> str:
        return rule_route_text(route)

    def summary(self, part: Part) -> str:
        count = sum(map(has_rule, part.routes))
        return Text("1 rule") if count == 1 else Text("{count} rules", count=count)

    def problems(self, part: Part) -> Iterable[Problem]:
        return ordering_problems(part)

    def write(self, part: Part, code: Code) -> Action:
        return router(part, code, choose(part, code, lambda route: code.target(route.label)))

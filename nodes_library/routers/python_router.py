"""A router that is the user's own function."""

from __future__ import annotations

import re
from collections.abc import Iterable

from studio.model.kinds import (
    END,
    Action,
    Code,
    Control,
    Field,
    Part,
    Route,
    RouterKind,
    Settings,
    function_facts,
    identifier,
    literal,
)


class PythonRouter(RouterKind):
    id = "python"
    title = "Python function"
    icon = "code"
    description = "Your own function returns a route's label, a list of labels, or Sends."
    keywords = "code if router 代码 函数 路由"
    fields = (Field("code", "Code", Control.CODE, required=True),)

    def starter(self, part: Part) -> Settings:
        return {"code": f'def route_{identifier(part.name)}(state):\n    return "next"\n'}

    def routes(self, part: Part) -> Iterable[Route]:
        return [Route(label) for label in function_facts(part["code"]).returns]

    def summary(self, part: Part) -> str:
        return function_facts(part["code"]).name

    def write(self, part: Part, code: Code) -> Action:
        return code.function(part, "code")

    def route_key(self, part: Part, route: Part, code: Code) -> str:
        as_text = route.label == END and re.search(r"""["']END["']""", part["code"])
        return literal(END) if as_text else code.target(route.label)

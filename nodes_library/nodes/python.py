"""A node that is the user's own function."""

from __future__ import annotations

from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Settings,
    Text,
    identifier,
)


class Python(NodeKind):
    id = "python"
    title = "Python"
    color = "success"
    icon = "code"
    description = "Your own function. It gets the state and returns the keys to change."
    keywords = "code function script custom 代码 函数 脚本"
    fields = (
        Field(
            "code",
            "Code",
            Control.CODE,
            help="The last top-level function is the node.",
            required=True,
        ),
    )
    jump_fields = ()

    def starter(self, part: Part) -> Settings:
        return {"code": f"def {identifier(part.name)}(state):\n    return {{}}\n"}

    def summary(self, part: Part) -> str:
        writes = sorted(part.usage().writes)
        return Text("writes {keys}", keys=", ".join(writes)) if writes else "Python"

    def write(self, part: Part, code: Code) -> Action:
        return code.function(part, "code")

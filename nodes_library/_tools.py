"""What the kinds of tool, and the nodes that use them, have in common."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from nodes_library._writing import QUESTIONS, helper, imported
from studio.model.kinds import (
    MESSAGES,
    Code,
    Control,
    Field,
    Part,
    Problem,
    ResourceKind,
    Text,
    identifier,
    literal,
)

TOOLS = Field("tools", "Tools", Control.TOOLS, ())
CONVERSATION = Field(
    "messages", "Conversation", Control.STATE_KEY, "messages", required=True, key_type=MESSAGES
)
DESCRIPTION = Field(
    "description", "Description", Control.LONG_TEXT, help="Tells the model when to use the tool."
)
APPROVAL = Field(
    "approval",
    "Needs approval",
    Control.FLAG,
    False,
    help="A person approves, edits or refuses each call before it runs.",
)

_REPORT = """\
def tool_failed(error: Exception) -> str:
    return {without_keys}(f"Error: {{error!r}}")
"""


class ToolKind(ResourceKind):
    section = "tools"
    category = "Tools"
    icon = "wrench"

    def problems(self, part: Part) -> Iterable[Problem]:
        return name_problems(part)

    def packages(self, part: Part) -> Mapping[str, str]:
        return QUESTIONS if part["approval"] else {}

    def waits_for_person(self, part: Part) -> bool:
        return bool(part.settings.get("approval"))

    def as_tool(self, part: Part, code: Code, function: str, *options: str) -> str:
        """Make a function into a tool that has the part's name and description."""
        name = code.name(f"{identifier(part.name, 'tool')}_tool")
        if part["description"]:
            options = (f"description={literal(part['description'])}", *options)
        tool = imported(code, "langchain_core.tools", "tool")
        code.add(f"{name} = {tool}({', '.join([literal(part.name), *options])})({function})")
        return name

    def as_reporting_tool(self, part: Part, code: Code, function: str, schema: str = "") -> str:
        """As `as_tool`, and the model gets a `ToolException` as the result of a failed call."""
        name = code.name(f"{identifier(part.name, 'tool')}_tool")
        options = [function, f"name={literal(part.name)}", "handle_tool_error=True"]
        if part["description"]:
            options.append(f"description={literal(part['description'])}")
        if schema:
            options.append(f"args_schema={schema}")
            maker = helper(code, "tools.schema_tool", "SchemaTool")
        else:
            maker = imported(code, "langchain_core.tools", "StructuredTool")
        code.add(f"{name} = {maker}.from_function({', '.join(options)})")
        return name


def name_problems(part: Part) -> Iterator[Problem]:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", part.name):
        message = Text(
            "Models cannot call a tool named “{name}”. "
            "Rename it with up to 64 of the letters A to Z, digits, _ and -.",
            name=part.name,
        )
        yield part.problem("bad-name", message)


@dataclass(frozen=True)
class ToolList:
    expression: str
    is_async: bool
    is_awaited: bool
    """Whether a server must be asked for the list, which only an async node can do."""


def tool_list(part: Part, code: Code, names: Iterable[str], *more: str) -> ToolList:
    """The named tools as a list. An action that `is_function` is awaited for a server's tools."""
    actions = [code.resource("tools", name) for name in dict.fromkeys(names)]
    items = [f"*await {a.expression}()" if a.is_function else a.expression for a in actions]
    return ToolList(
        f"[{', '.join([*items, *more])}]",
        any(action.is_async for action in actions),
        any(action.is_function for action in actions),
    )


def tool_failed(code: Code) -> str:
    """A function that words a tool's exception for the model."""
    return code.helper(_REPORT.format(without_keys=code.without_keys()), "tool_failed")


def needing_approval(part: Part) -> list[str]:
    tools = (part.resource("tools", name) for name in part["tools"])
    return [tool.name for tool in tools if tool and tool.settings.get("approval") is True]


def tools_have_effect(part: Part) -> bool:
    return any(resource.has_effect() for resource in part.resources())

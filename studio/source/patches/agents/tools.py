"""The program's own tools, a new one, and which of an agent's tools a person approves."""

from __future__ import annotations

import ast
import keyword
from collections.abc import Iterator

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model.analysis.trees import Definition, called, last_name
from studio.source.code import with_tabs
from studio.source.patches.agents import lists
from studio.source.patches.agents.agent import Agent
from studio.source.patches.agents.names import imports_for
from studio.source.patches.splices import Patch, add_element, before, refusal, remove_element, swap
from studio.source.reader.agent_parts.names import function_of
from studio.source.reader.naming import text_of
from studio.source.reader.reading import Reading
from studio.source.reader.values import (
    Collection,
    PlacedValue,
    constant_of,
    made_by,
    resolved,
)
from studio.source.text import Place

APPROVAL = "HumanInTheLoopMiddleware"
_NEW_TOOL = '''\
@tool
def {name}(text: str) -> str:
    """Say what the tool does. The model reads this."""
    return text
'''


def program_tools(reading: Reading) -> dict[str, Place]:
    """The `@tool` functions of the program's modules, by the names that a model sees."""
    found: dict[str, Place] = {}
    for file in reading.related_files.having(["@tool"], r"(?m)^@tool\b"):
        for node in (x for x in file.tree.body if isinstance(x, Definition)):
            for mark in (x for x in node.decorator_list if "tool" in (called(x), last_name(x))):
                match mark:
                    case ast.Call(_, [ast.Constant(str(name)), *_]):
                        found.setdefault(name, Place(file, node))
                    case _:
                        found.setdefault(node.name, Place(file, node))
    return found


def function_place(entry: lists.Entry) -> Place | None:
    function = function_of(entry.item.value)
    return function.place if function and isinstance(function.node, Definition) else None


def new_tool(agent: Agent, name: str) -> Patch:
    """Defines a tool above the statement that will list it."""
    top = list(lists.end_of(agent, "tools").statements())[-1]
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
        raise StudioError(
            ErrorCode.EDIT, "A tool's name has English letters, digits and _, and no digit first."
        )
    if taken := [top.at(x) for x in top.file.index.near(name) if name in _names(x)]:
        raise refusal(Text("The file already uses “{name}”.", name=name), taken[:1])
    code = _NEW_TOOL.format(name=name)
    code = with_tabs(code) if "\n\t" in top.file.text else code
    spot = before(top, "")
    above = top.file.between(0, spot.start).replace("\r", "")
    blanks = 3 - min(3, len(above) - len(above.rstrip("\n")))
    return [*imports_for(agent.reading, "tool", top), before(top, "\n" * blanks + code + "\n\n")]


def _names(node: ast.AST) -> tuple[object, ...]:
    return tuple(getattr(node, field, None) for field in ("id", "name", "asname"))


def approval_tables(agent: Agent) -> Iterator[tuple[str, PlacedValue]]:
    """Each `interrupt_on` that the agent obeys, with the field that leads to it."""
    if table := agent.given("interrupt_on"):
        yield "interrupt_on", table
    for entry in lists.entries(agent, "middleware"):
        call = made_by(entry.item.value, APPROVAL)
        if call and (table := call.arguments.get(0, "interrupt_on")):
            yield "middleware", table


def approved(agent: Agent) -> set[str]:
    tables = (resolved(table.value) for _, table in approval_tables(agent))
    modes = (mode for table in tables if isinstance(table, Collection) for mode in table.items)
    return {text_of(x.key) or "" for x in modes if constant_of(x.value) is not False}


def set_approval(agent: Agent, tool: str, wanted: bool) -> tuple[str, Patch]:
    """The field that changes, and its patch."""
    entry = f"{agent.literal(tool)}: True"
    tables = list(approval_tables(agent))
    if not agent.takes_middleware:
        raise refusal(Text("Approval needs an agent that takes middleware."), [agent.place])
    if not tables and (agent.parent or agent.code.info.maker == "create_deep_agent"):
        return "interrupt_on", agent.set_argument("interrupt_on", f"{{{entry}}}")
    if not tables:
        return "middleware", lists.add(agent, "middleware", f"{APPROVAL}(interrupt_on={{{entry}}})")
    field, table = next((each for each in tables if _mode(each[1], tool)), tables[0])
    modes, mode = resolved(table.value), _mode(table, tool)
    display = modes.place if isinstance(modes, Collection) and not modes.maybe else None
    if display is None or (mode and not (mode.place and mode.place.parent is display.node)):
        message = Text("Which tools need approval is worked out in the code.")
        raise refusal(message, [table.place or agent.place])
    if not (mode and mode.place):
        return field, add_element(display, entry)
    return field, [swap(mode.place, "True")] if wanted else remove_element(mode.place)


def _mode(table: PlacedValue, tool: str) -> PlacedValue | None:
    modes = resolved(table.value)
    return modes.find(tool) if isinstance(modes, Collection) else None

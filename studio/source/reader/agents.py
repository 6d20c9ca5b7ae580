"""What a call of `create_agent`, or of a maker like it, says of its agent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from studio.protocol.graphs import AgentInfo, AgentPart
from studio.source.reader.agent_parts.calls import called_graphs
from studio.source.reader.agent_parts.lists import Parts, any_of, one_of, read_list
from studio.source.reader.agent_parts.names import member, member_part, middleware_part, tool_part
from studio.source.reader.agent_parts.texts import (
    model_text,
    prompt_text,
    written,
)
from studio.source.reader.externals import AGENTS, TEAMS
from studio.source.reader.naming import name_of, text_of
from studio.source.reader.scope import Instance, Reader
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Const,
    ExternalResult,
    PlacedValue,
    StaticValue,
    constant_of,
    either,
    made_by,
    options,
    truth,
)

PROMPTS = ("system_prompt", "prompt", "instructions", "state_modifier", "messages_modifier")
_HOOKS = ("pre_model_hook", "post_model_hook")
_DEEP = "create_deep_agent"
_LISTS = ("tools", "middleware", "subagents")
_UNREAD = PlacedValue(UNKNOWN)
_BROUGHT_TOOLS = {
    "TodoListMiddleware": ("write_todos",),
    "FilesystemFileSearchMiddleware": ("glob_search", "grep_search"),
    "FilesystemMiddleware": ("ls", "read_file", "write_file", "edit_file"),
    "ShellToolMiddleware": ("shell",),
}


@dataclass
class AgentCode:
    """An agent, with the code that it was read from."""

    call: ExternalResult
    """The call that makes it. A sub-agent's dict counts as one, with its entries as arguments."""
    info: AgentInfo
    parts: dict[str, Parts] = field(default_factory=dict)
    """Its tools, middleware and sub-agents, with their values."""
    other_calls: Sequence[ExternalResult] = ()
    """The calls that make it when the program goes another way."""

    @property
    def subagents(self) -> dict[str, StaticValue]:
        return {part.name: value for part, value in self.parts["subagents"].found}


def read_agent(reader: Reader, calls: Sequence[ExternalResult]) -> AgentCode:
    """Reads the agent that one of these calls makes. Only what they agree on is sure."""
    call, ways = calls[-1], [_parts(reader, each) for each in calls]
    parts = {name: one_of([way[name] for way, _ in ways]) for name in _LISTS}
    readings = {
        "model": [model_text(arguments_of(x).possible(0, "model")) for x in calls],
        "prompt": [prompt_text(arguments_of(x).possible(None, *PROMPTS)) for x in calls],
    }
    unknown = [name for name, x in readings.items() if len(set(x)) > 1 or not x[0][1]]
    unknown += [name for name in _LISTS if not parts[name].is_whole]
    for tool, _ in parts["tools"].found:
        answers = {_asks(tables, tool.name) for _, tables in ways}
        tool.asks = answers.pop() if len(answers) == 1 else None
    model, prompt = (each[-1][0] for each in readings.values())
    tools, middleware, subagents = ([part for part, _ in parts[x].found] for x in _LISTS)
    title = name_of(call) or ""
    info = AgentInfo(
        call.by.name,
        title,
        model,
        prompt,
        middleware,
        tools,
        subagents,
        tuple(unknown),
        parts["tools"].servers,
    )
    return AgentCode(call, info, parts, calls[:-1])


def team_members(reader: Reader, call: ExternalResult) -> Parts:
    """The agents of a supervisor or a swarm."""
    return read_list(reader, call.arguments.possible(0, "agents"), member_part)


def supervisor_of(call: ExternalResult) -> ExternalResult:
    """The call by which the library makes a team's supervisor."""
    named = {k: x for k, x in call.arguments.named.items() if k != "agents"}
    by = replace(call.by, path="create_react_agent")
    return ExternalResult(by, replace(call.arguments, listed=[], named=named), call.place)


def members(reader: Reader, call: ExternalResult) -> Iterator[StaticValue]:
    """The agents and graphs that it holds, or that its tools run."""
    if made_by(call, *TEAMS):
        yield from (x for _, value in team_members(reader, call).found for x in options(value))
    elif made_by(call, *AGENTS):
        subagents = read_agent(reader, [call]).subagents.values()
        yield from (x for value in subagents for x in options(value))


def arguments_of(call: ExternalResult) -> Arguments:
    """Before 0.1, deepagents took the tools and the prompt first."""
    given = call.arguments
    if call.by.name == _DEEP and isinstance(given.value(0), Collection):
        named = dict(zip(("tools", "instructions"), given.listed, strict=False))
        return replace(given, listed=[], named=named | given.named)
    return given


def _parts(reader: Reader, call: ExternalResult) -> tuple[dict[str, Parts], list[StaticValue]]:
    """Its lists, and its tables of the tools that need approval."""
    given = arguments_of(call)
    tools = read_list(reader, given.possible(1, "tools"), tool_part)
    middleware = Parts(_hooks(given))
    if call.by.name != "create_react_agent":
        middleware = read_list(reader, given.possible(None, "middleware"), middleware_part)
    subagents = Parts([])
    for tool, value in tools.found:
        called = one_of([_called(each) for each in options(value)])
        tool.calls = tuple(part.name for part, _ in called.found)
        subagents.is_whole &= called.is_whole
        subagents.found += [(_if_there(x, tool), y) for x, y in called.found]
    described = [given.possible(None, "subagents")] * (call.by.name == _DEEP)
    approvals = [given.possible(None, "interrupt_on").value]
    for part, value in middleware.found:
        brought = one_of([_brought_tools(reader, part.name, each) for each in options(value)])
        tools.found += [(_if_there(x, part), UNKNOWN) for x, _ in brought.found]
        if part.name == "HumanInTheLoopMiddleware":
            approvals.append(_given_to(part, value, 0, "interrupt_on"))
        elif part.name == "SubAgentMiddleware":
            described.append(PlacedValue(_given_to(part, value, None, "subagents")))
    for item in described:
        more = _described(reader, item, call)
        subagents = Parts(subagents.found + more.found, subagents.is_whole and more.is_whole)
        if names := tuple(part.name for part, _ in more.found):
            tools.found.append((AgentPart("task", is_added=True, calls=names), UNKNOWN))
    parts = {"tools": _once(tools), "middleware": middleware, "subagents": _once(subagents)}
    return parts, approvals


def _called(tool: StaticValue) -> Parts:
    graphs, is_read = called_graphs(tool)
    return Parts([(_subagent(name, x, True), x) for name, x in graphs.items()], is_read)


def _if_there(part: AgentPart, owner: AgentPart) -> AgentPart:
    return replace(part, is_sure=part.is_sure and owner.is_sure)


def _given_to(part: AgentPart, value: StaticValue, index: int | None, name: str) -> StaticValue:
    """An argument of a library's middleware, or `None` where the agent may lack that."""
    calls = (made_by(each, part.name) for each in options(value))
    given = [x.arguments.possible(index, name).value if x else Const(None) for x in calls]
    return either(given + [Const(None)] * (not part.is_sure))


def _once(parts: Parts) -> Parts:
    """An agent has one tool or sub-agent of each name."""
    found: dict[str, tuple[AgentPart, StaticValue]] = {}
    for part, value in parts.found:
        first, other = found.get(part.name, (part, value))
        first.is_sure |= part.is_sure
        found[part.name] = first, any_of([other, value])
    return replace(parts, found=list(found.values()))


def _hooks(given: Arguments) -> list[tuple[AgentPart, StaticValue]]:
    found = []
    for hook in _HOOKS:
        if (item := given.get(None, hook)) and constant_of(item.value) is not None:
            part = middleware_part(item.value) or AgentPart(hook, is_sure=False)
            found.append((replace(part, name=hook, detail=written(item)), item.value))
    return found


def _brought_tools(reader: Reader, middleware: str, value: StaticValue) -> Parts:
    if isinstance(value, Instance):
        own = read_list(reader, PlacedValue(member(value, "tools")), tool_part)
        parts = [part for part, _ in own.found]
    else:
        parts = list(map(AgentPart, _BROUGHT_TOOLS.get(middleware, ())))
    return Parts([(replace(x, is_added=True), UNKNOWN) for x in parts])


def _asks(tables: list[StaticValue], tool: str) -> bool | None:
    """Whether a person approves the tool's calls, or `None` if only a run can tell."""
    answers = [{x for each in options(table) for x in _modes(each, tool)} for table in tables]
    return True if {True} in answers else False if all(x == {False} for x in answers) else None


def _modes(table: StaticValue, tool: str) -> Iterator[bool | None]:
    if not isinstance(table, Collection):
        yield truth(table) if isinstance(table, Const) else None
        return
    rows = [x for x in table.maybe if not x.key or constant_of(x.key.value) in (tool, UNKNOWN)]
    for row in (table.find(tool) or PlacedValue(Const(False)), *rows):
        for mode in options(row.value):
            yield True if made_by(mode, "InterruptOnConfig") else truth(mode)


def _described(reader: Reader, item: PlacedValue, parent: ExternalResult) -> Parts:
    """The sub-agents that deepagents takes as dicts."""

    def named(value: StaticValue) -> AgentPart | None:
        spec = _as_call(value, parent)
        name = spec and text_of(spec.arguments.get(None, "name"))
        return AgentPart(name) if name else None

    def made(spec: ExternalResult) -> StaticValue:
        runnable = spec.arguments.get(None, "runnable", "graph", "graph_id")
        return runnable.value if runnable else spec

    parts, found = read_list(reader, item, named), []
    for part, value in parts.found:
        agent = any_of(made(x) for each in options(value) if (x := _as_call(each, parent)))
        found.append((_subagent(part.name, agent, part.is_sure), agent))
    return Parts(found, parts.is_whole)


def _as_call(spec: StaticValue, parent: ExternalResult) -> ExternalResult | None:
    """A sub-agent's description as a call of `create_agent`, with what it inherits."""
    if isinstance(spec, Collection) and spec.kind is dict:
        named = {str(constant_of(x.key.value)): x for x in spec.items if x.key}
        given = Arguments([], named, bool(spec.maybe), spec.maybe)
    elif isinstance(spec, ExternalResult) and spec.by.name.endswith("SubAgent"):
        given = spec.arguments
    elif isinstance(spec, Instance):  # The user's own `TypedDict`.
        given = Arguments([], {name: PlacedValue(x) for name, x in spec.attributes.items()})
    else:
        return None
    outer, named = arguments_of(parent), dict(given.named)
    for index, name in ((0, "model"), (1, "tools"), (None, "interrupt_on")):
        if name not in named and constant_of(given.possible(None, name).value) is None:
            # What `SubAgentMiddleware` lends to its agents differs from release to release.
            named[name] = outer.possible(index, name) if made_by(parent, _DEEP) else _UNREAD
    by = replace(parent.by, path="create_agent")
    return ExternalResult(by, replace(given, named=named), spec.place or parent.place)


def _subagent(name: str, value: StaticValue, is_sure: bool) -> AgentPart:
    span = next((x.place.span for x in options(value) if isinstance(x, ExternalResult)), None)
    return AgentPart(name, *((span.file, span.line) if span else ("", 0)), is_sure=is_sure)

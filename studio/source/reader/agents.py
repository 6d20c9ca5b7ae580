"""What a call of `create_agent`, or of a maker like it, says of its agent."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from studio.protocol.graphs import AgentInfo, AgentPart
from studio.source.reader.agent_parts import (
    called_graphs,
    graph_name,
    listed_items,
    middleware_part,
    text_of,
    tool_part,
    written,
)
from studio.source.reader.objects import AGENTS, TEAMS
from studio.source.reader.values import (
    Arguments,
    Collection,
    ExternalResult,
    PlacedValue,
    StaticValue,
    constant_of,
    made_by,
    resolved,
)

_MODEL_NAMES = ("model", "model_name", "model_id", "azure_deployment", "deployment_name")
_PROMPTS = ("system_prompt", "prompt", "instructions", "state_modifier")
_HOOKS = ("pre_model_hook", "post_model_hook")
_DEEP = "create_deep_agent"


@dataclass
class AgentCode:
    """An agent, with the code that it was read from."""

    call: ExternalResult
    """The call that makes it. A sub-agent's dict counts as one, with its entries as arguments."""
    info: AgentInfo
    subagents: dict[str, StaticValue] = field(default_factory=dict)


def read_agent(call: ExternalResult) -> AgentCode:
    given, maker = call.arguments, call.by.name
    model, prompt = given.get(0, "model"), given.get(None, *_PROMPTS)
    texts = {"model": (model, _model_name(model)), "prompt": (prompt, _prompt(prompt))}
    unknown = [name for name, (item, text) in texts.items() if text is None or _may_be(item, given)]
    lists = {"tools": given.get(1, "tools"), "middleware": given.get(None, "middleware")}
    lists |= {"subagents": given.get(None, "subagents")} if maker == _DEEP else {}
    items = {}
    for name, item in lists.items():
        items[name], is_whole = listed_items(item)
        unknown += [name] * (not is_whole or _may_be(item, given))
    named, said = (written(item) if text is None else text for item, text in texts.values())
    info = AgentInfo(maker, text_of(given.get(None, "name")) or "", named, said, [], [], [])
    code = AgentCode(call, info)
    unknown += _add_tools(code, items["tools"])
    unknown += _add_middleware(code, items["middleware"])
    unknown += _add_subagents(code, items.get("subagents", []))
    info.unknown = tuple(dict.fromkeys(unknown))
    return code


def team_members(call: ExternalResult) -> tuple[dict[str, StaticValue], bool]:
    """The agents of a supervisor or a swarm by name, and whether those are all."""
    items, is_whole = listed_items(call.arguments.get(0, "agents"))
    named = {graph_name(item.value): resolved(item.value) for item, is_sure in items if is_sure}
    return {name: x for name, x in named.items() if name}, is_whole and "" not in named


def supervisor_of(call: ExternalResult) -> ExternalResult:
    """The call by which the library makes a team's supervisor."""
    named = {k: x for k, x in call.arguments.named.items() if k != "agents"}
    by = replace(call.by, path="create_react_agent")
    return ExternalResult(by, Arguments([], named, call.arguments.open), call.place)


def members(call: ExternalResult) -> Iterator[StaticValue]:
    """The agents and graphs that it holds, or that its tools run."""
    if made_by(call, *TEAMS):
        yield from team_members(call)[0].values()
    elif made_by(call, *AGENTS):
        yield from read_agent(call).subagents.values()


def _may_be(item: PlacedValue | None, given: Arguments) -> bool:
    """Whether an argument that is not seen may be in a `**` that cannot be read."""
    return item is None and given.open


def _model_name(item: PlacedValue | None) -> str | None:
    if item and isinstance(client := resolved(item.value), ExternalResult):
        name = client.arguments.get(0, *_MODEL_NAMES)
        is_client = "chat" in client.by.name.lower() or client.by.path.startswith("langchain")
        return text_of(name) if is_client else None
    return text_of(item)


def _prompt(item: PlacedValue | None) -> str | None:
    if item is None or constant_of(item.value) is None:
        return ""
    message = made_by(item.value, "SystemMessage")
    return text_of(message.arguments.get(0, "content") if message else item)


def _add_tools(code: AgentCode, items: list[tuple[PlacedValue, bool]]) -> list[str]:
    parts = [(item, is_sure, tool_part(item)) for item, is_sure in items]
    for item, is_sure, part in parts:
        if part and all(part.name != other.name for other in code.info.tools):
            called = called_graphs(item.value)
            part.is_sure, part.calls = part.is_sure and is_sure, tuple(called)
            code.info.tools.append(part)
            for name, value in called.items():
                _add_subagent(code, name, value, is_sure)
    _mark_approvals(code.info, code.call.arguments.get(None, "interrupt_on"))
    return ["tools"] * any(not (part and part.is_sure) for _, _, part in parts)


def _add_middleware(code: AgentCode, items: list[tuple[PlacedValue, bool]]) -> list[str]:
    unknown = []
    for item, is_sure in items:
        if (part := middleware_part(item)) is None:
            unknown.append("middleware")
            continue
        code.info.middleware.append(replace(part, is_sure=is_sure))
        if approval := made_by(item.value, "HumanInTheLoopMiddleware"):
            _mark_approvals(code.info, approval.arguments.get(0, "interrupt_on"))
        elif delegation := made_by(item.value, "SubAgentMiddleware"):
            subagents, is_whole = listed_items(delegation.arguments.get(None, "subagents"))
            unknown += _add_subagents(code, subagents) + ["subagents"] * (not is_whole)
    for hook in _HOOKS:
        if (given := code.call.arguments.get(None, hook)) and constant_of(given.value) is not None:
            part = middleware_part(given) or AgentPart(hook)
            code.info.middleware.append(replace(part, name=hook, detail=written(given)))
    return unknown


def _mark_approvals(info: AgentInfo, table: PlacedValue | None) -> None:
    if table and isinstance(modes := resolved(table.value), Collection):
        for tool in info.tools:
            mode = modes.find(tool.name)
            tool.asks |= bool(mode and constant_of(mode.value) is not False)


def _add_subagents(code: AgentCode, items: list[tuple[PlacedValue, bool]]) -> list[str]:
    """Adds the sub-agents that deepagents takes as dicts, and the tool that runs them."""
    unknown, before = [], set(code.subagents)
    for item, is_sure in items:
        spec = _as_call(item, code.call)
        if spec is None or not (name := text_of(spec.arguments.get(None, "name"))):
            unknown.append("subagents")
        elif runnable := spec.arguments.get(None, "runnable", "graph", "graph_id"):
            _add_subagent(code, name, resolved(runnable.value), is_sure)
        else:
            _add_subagent(code, name, spec, is_sure)
    if names := tuple(name for name in code.subagents if name not in before):
        code.info.tools.append(AgentPart("task", is_added=True, calls=names))
    return unknown


def _as_call(item: PlacedValue, parent: ExternalResult) -> ExternalResult | None:
    """A sub-agent's description as a call of `create_agent`. It inherits the model and tools."""
    spec = resolved(item.value)
    if isinstance(spec, Collection) and spec.kind is dict:
        named = {str(constant_of(x.key.value)): x for x in spec.items if x.key}
        given, place = Arguments([], named, bool(spec.maybe)), spec.place or item.place
    elif isinstance(spec, ExternalResult) and spec.by.name.endswith("SubAgent"):
        given, place = spec.arguments, spec.place
    else:
        return None
    outer = parent.arguments
    inherited = {"model": outer.get(0, "model"), "tools": outer.get(1, "tools")}
    named = {k: x for k, x in inherited.items() if x and parent.by.name == _DEEP and not given.open}
    given = replace(given, named=named | given.named)
    return ExternalResult(replace(parent.by, path="create_agent"), given, place or parent.place)


def _add_subagent(code: AgentCode, name: str, value: StaticValue, is_sure: bool) -> None:
    if name not in code.subagents:
        code.subagents[name] = value
        span = value.place.span if isinstance(value, ExternalResult) else None
        place = (span.file, span.line) if span else ("", 0)
        code.info.subagents.append(AgentPart(name, *place, is_sure=is_sure))

"""The picture of an agent: a card for its model, one for its tools, and one for each sub-agent.

The nodes of its middleware are rows of the model's card. A sub-agent, like a task of an
`@entrypoint`, is *called* by a node, and is itself no node of the compiled graph.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum

from studio.core.paths import is_middleware
from studio.core.text import Text
from studio.model.chains import IN_CHAIN
from studio.model.graph import Graph
from studio.model.project import Project
from studio.model.records import (
    END,
    SOURCE_KIND,
    START,
    Edge,
    EdgeKind,
    Node,
    Router,
    SourceSpan,
    StateKey,
)
from studio.protocol.graphs import AgentInfo, AgentPart

TOOLS = "tools"
_TEXTS, _LISTS = ("model", "prompt"), ("tools", "middleware", "subagents")
MADE_BY_LIBRARY = Text(
    "The library decides this part. To change an agent, edit its node or the code that makes it."
)


class Role(StrEnum):
    """What a card stands for. It is the node's setting `role`."""

    MODEL = "model"
    TOOLS = "tools"
    SUBAGENT = "subagent"
    ENTRYPOINT = "entrypoint"
    TASK = "task"


def agent_of(graph: Graph) -> AgentInfo | None:
    cards = (graph.node(name) for name in ("model", "agent"))
    return next((x.settings["agent"] for x in cards if x and "agent" in x.settings), None)


def form_of(graph: Graph) -> int:
    """The id of the node or tool whose form describes this picture; 0 if none does."""
    return int(model.settings.get("form", 0)) if (model := graph.node("model")) else 0


def is_prebuilt(graph: Graph) -> bool:
    """Whether a library makes its nodes and edges."""
    entries = graph.edges_from(START)
    return bool(agent_of(graph)) or any(
        edge.locked in (MADE_BY_LIBRARY, IN_CHAIN) for edge in entries
    )


def is_called(node: Node | None) -> bool:
    return bool(node and node.settings.get("role") in (Role.SUBAGENT, Role.TASK))


def lacks_built_in_tools(agent: AgentInfo) -> bool:
    """A deep agent has tools for files and more, which only the loaded one lists."""
    is_loaded = any(each.node for each in agent.middleware)
    return agent.maker == "create_deep_agent" and not is_loaded


def card_name(agent: AgentInfo, subagent: str) -> str:
    """A sub-agent may be called what one of the agent's own nodes is."""
    return f"“{subagent}”" if subagent in (agent.model_node, TOOLS, START, END) else subagent


def draw_agent(
    project: Project, graph: Graph, agent: AgentInfo, span: SourceSpan | None, locked: str
) -> None:
    """Put the agent in the graph. What the graph shows of it already is kept, and filled in."""
    for node in _cards(agent, span):
        old = graph.node(node.name) or replace(node, locked=locked)
        project.put(graph, replace(old, settings={**old.settings, **node.settings}))
    model, drawn = agent.model_node, {(edge.sources, edge.target) for edge in graph.edges}
    router = next(iter(graph.routers_from(model)), None)
    router = router or project.put(graph, Router(model, SOURCE_KIND, locked=locked))
    for edge in _edges(agent, router.id, graph.has(TOOLS)):
        if (edge.sources, edge.target) not in drawn:
            project.put(graph, replace(edge, locked=locked))
    if "messages" not in graph.state:
        project.put(graph, StateKey("messages", "list[AnyMessage]", "add_messages", locked=locked))


def filled_in(read: AgentInfo | None, loaded: AgentInfo) -> AgentInfo:
    """The loaded agent, with what only the code tells: how each part is written, and where."""
    if read is None:
        return loaded

    def parts(written: list[AgentPart], real: list[AgentPart]) -> Iterator[AgentPart]:
        left = list(written)
        for part in real:
            if same := next((each for each in left if each.name == part.name), None):
                left.remove(same)
                part = replace(same, node=part.node, is_sure=True, asks=part.asks, calls=part.calls)
            yield part

    # A tool may make its agent when it is called, and then only the code shows that agent.
    calls = {tool.name: tool.calls for tool in read.tools}
    tools = [replace(x, calls=x.calls or calls.get(x.name, ())) for x in loaded.tools]
    built = {each.name for each in loaded.subagents}
    return replace(
        loaded,
        maker=read.maker,
        model=loaded.model if "model" in read.unknown else read.model,
        prompt=loaded.prompt or read.prompt,
        middleware=list(parts(read.middleware, loaded.middleware)),
        tools=list(parts(read.tools, tools)),
        subagents=[
            *parts(read.subagents, loaded.subagents),
            *(each for each in read.subagents if each.name not in built and each.is_sure),
        ],
    )


def with_loaded(drawn: AgentInfo, loaded: AgentInfo) -> AgentInfo:
    """A drawn agent, with the tools and sub-agents that its own Python brings."""
    real = {tool.name: tool for tool in loaded.tools}
    tools = [replace(x, calls=x.calls or real.get(x.name, x).calls) for x in drawn.tools]
    tools += [x for x in loaded.tools if x.is_added and not _is_among(x, tools)]
    called = dict.fromkeys(name for tool in tools for name in tool.calls)
    return replace(drawn, tools=tools, subagents=list(map(AgentPart, called)))


def recalled(read: AgentInfo, before: AgentInfo, loaded: AgentInfo) -> AgentInfo:
    """What a run told of the code as it was `before`, as far as the code still says the same."""

    def written(agent: AgentInfo, field: str) -> object:
        value = getattr(agent, field)
        parts = value if isinstance(value, str) else [replace(x, file="", line=0) for x in value]
        return agent.maker, parts, field in agent.unknown

    filled = filled_in(read, loaded)
    same = {field for field in (*_TEXTS, *_LISTS) if written(read, field) == written(before, field)}
    same -= set() if "middleware" in same else set(_LISTS)  # It brings tools and sub-agents.
    kept = {field: getattr(filled, field) for field in same}
    for field in set(_LISTS) - same if "middleware" in same else ():
        parts = getattr(read, field)
        added = [x for x in getattr(filled, field) if x.is_added and not _is_among(x, parts)]
        kept[field] = [*parts, *added]
    return replace(read, **kept, unknown=tuple(x for x in read.unknown if x not in same))


def agent_by_nodes(name: str, nodes: Sequence[str]) -> AgentInfo | None:
    """A server tells only of nodes. Those of middleware show that `create_agent` made them."""
    hooks = [node for node in nodes if is_middleware(node) and "." in node]
    if not hooks or set(nodes) - {*hooks, TOOLS} != {"model"}:
        return None
    owners = dict.fromkeys(node.rpartition(".")[0] for node in hooks)
    middleware = [AgentPart(owner.partition("[")[0], node=owner) for owner in owners]
    unknown = ("model", "prompt", "middleware", *[TOOLS] * (TOOLS in nodes))
    return AgentInfo("", name, "", "", middleware, [], [], unknown)


def with_named(agent: AgentInfo, model: str, tools: Sequence[str]) -> AgentInfo:
    """An agent on a server, with the model and the tools that a thread has named."""
    known = {tool.name for tool in agent.tools}
    more = [AgentPart(name) for name in dict.fromkeys(tools) if name not in known]
    return replace(agent, model=model or agent.model, tools=[*agent.tools, *more])


def _is_among(part: AgentPart, parts: list[AgentPart]) -> bool:
    return any(part.name == other.name for other in parts)


def _cards(agent: AgentInfo, span: SourceSpan | None) -> Iterator[Node]:
    roles = {agent.model_node: Role.MODEL}
    # A middleware may bring tools, but whether it does is for a run to show.
    if agent.tools or "tools" in agent.unknown or agent.maker == "create_deep_agent":
        roles[TOOLS] = Role.TOOLS
    for name, role in roles.items():
        yield Node(name, SOURCE_KIND, settings={"role": role, "agent": agent}, span=span)
    for each in agent.subagents:
        place = SourceSpan(each.file, each.line, each.line) if each.file else span
        settings = {"role": Role.SUBAGENT}
        yield Node(card_name(agent, each.name), SOURCE_KIND, settings=settings, span=place)


def _edges(agent: AgentInfo, router: int, has_tools: bool) -> Iterator[Edge]:
    model = agent.model_node
    yield Edge((START,), model)
    if has_tools:
        yield Edge((model,), TOOLS, EdgeKind.CONDITIONAL, Text("tool calls"), router)
        yield Edge((TOOLS,), model)
        for each in agent.subagents:
            yield Edge((TOOLS,), card_name(agent, each.name), EdgeKind.GOTO)
    yield Edge((model,), END, EdgeKind.CONDITIONAL, Text("answered"), router)

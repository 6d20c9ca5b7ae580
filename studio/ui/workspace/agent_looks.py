"""The words on an agent's cards."""

from __future__ import annotations

from pathlib import PurePath
from typing import NamedTuple

from studio.model.agents import Role, agent_of, form_of, lacks_built_in_tools
from studio.model.cards import Row, rows_of
from studio.model.graph import Graph
from studio.model.records import Node
from studio.notebooks.cells import line_name
from studio.protocol.graphs import AgentInfo, AgentPart
from studio.ui.kit.i18n import tr, translated
from studio.ui.workspace.middleware_looks import middleware_detail, middleware_title

_MOST_NAMED = 40


class RowLook(NamedTuple):
    title: str
    glyph: str
    detail: str = ""
    token: str = "muted"
    """The colour of the detail."""
    is_name: bool = False
    """The title is a name from the code."""
    is_aside: bool = False
    """It is folded, or not sure, and so is drawn paler."""
    help: str = ""


def row_looks(node: Node) -> tuple[RowLook, ...]:
    is_tool = node.settings.get("role") == Role.TOOLS
    return tuple(
        _row_look(row, is_tool) if row else _gap_look(node, is_tool) for row in rows_of(node)
    )


def model_summary(agent: AgentInfo) -> str:
    if "model" in agent.unknown and agent.maker:
        return tr("A run will tell: {code}", code=agent.model or "…")
    return " ".join(agent.model.split())


def prompt_text(agent: AgentInfo) -> str:
    text = " ".join(agent.prompt[:400].split())
    return tr("A run will tell: {code}", code=text) if text and "prompt" in agent.unknown else text


def tool_count(agent: AgentInfo) -> str:
    if not (agent.maker or agent.tools):
        return tr("tools not listed")
    added = sum(tool.is_added for tool in agent.tools)
    count = sum(tool.is_sure and not tool.is_added for tool in agent.tools)
    if "tools" in agent.unknown:
        return tr("{n} or more tools", n=count) if count else tr("a run will tell its tools")
    own = tr("1 tool") if count == 1 else tr("{n} tools", n=count)
    if added and not lacks_built_in_tools(agent):
        return tr("{own}, {n} built in", own=own, n=added) if count else tr("{n} built in", n=added)
    return own


def frame_words(graph: Graph) -> tuple[str, str]:
    """The agent's name, and what made it where."""
    agent = agent_of(graph)
    model = agent and graph.node(agent.model_node)
    assert agent and model
    span = model.span
    place = f"{PurePath(span.file).name}:{line_name(span.file, span.line)}" if span else ""
    if model.settings.get("is_recalled"):
        age = tr("partly from an earlier run")
    else:
        age = "" if place or form_of(graph) or not agent.maker else tr("as it was loaded")
    return agent.name, " · ".join(filter(None, (agent.maker or "create_agent", place, age)))


def _gap_look(node: Node, is_tool: bool) -> RowLook:
    why = tr("The code does not spell out all of them. Run or load the graph to see the rest.")
    title, agent = tr("A run will tell the rest"), node.settings["agent"]
    if is_tool and agent.servers and "tools" in agent.unknown:
        names = ", ".join(filter(None, agent.servers))
        title = tr("From MCP: {servers}", servers=names) if names else tr("From an MCP server")
        why = f"{title}\n{why}"
    return RowLook(title, "question", is_aside=True, help=why)


def _row_look(row: Row, is_tool: bool) -> RowLook:
    if len(row) == 1:
        look = _tool_look(row[0]) if is_tool else _middleware_look(row[0])
        if not row[0].is_sure:
            why = tr("Only a run can tell whether the agent has it.")
            if doubt := translated(row[0].doubt):
                why = tr("Only a run can tell whether the agent has it: {reason}.", reason=doubt)
            return look._replace(detail=tr("not sure"), token="muted", is_aside=True, help=why)
        return look
    names = [part.name for part in row[:_MOST_NAMED]] + ["…"] * (len(row) > _MOST_NAMED)
    is_added = all(part.is_added for part in row)
    title = tr("{n} built in", n=len(row)) if is_added else tr("{n} more", n=len(row))
    look = RowLook(title, "dots-three", is_aside=True, help=", ".join(names))
    if asking := sum(bool(part.asks) for part in row):
        return look._replace(detail=tr("{n} with approval", n=asking), token="purple")
    return look


def _tool_look(tool: AgentPart) -> RowLook:
    look = RowLook(tool.name, "robot" if tool.calls else "code", is_name=True, help=tool.name)
    if tool.asks:
        return look._replace(glyph="user-circle", detail=tr("needs approval"), token="purple")
    if tool.asks is None:
        why = tr("Only a run can tell whether its calls need approval.")
        return look._replace(detail=tr("may need approval"), help=why)
    return look._replace(detail=tr("built in") if tool.is_added and not tool.calls else "")


def _middleware_look(part: AgentPart) -> RowLook:
    written = f"{part.name}({part.detail[:400]})" if part.detail else part.name
    detail = tr("built in") if part.is_added else translated(middleware_detail(part))
    if known := middleware_title(part):
        return RowLook(translated(known[0]), known[1], detail, help=written)
    title = part.name.removesuffix("Middleware").lstrip("_") or part.name
    return RowLook(title, "code", detail, is_name=True, help=written)

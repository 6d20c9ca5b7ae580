"""How parts of a graph are named and pictured, wherever they are shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeVar

from studio.core.chains import Form
from studio.documents import model_profiles
from studio.model.agents import MADE_BY_LIBRARY, Role, agent_of
from studio.model.graph import Graph
from studio.model.kinds import Kind, Kinds, Part, ResourceKind
from studio.model.project import Project
from studio.model.records import SOURCE_KIND, Edge, Node, Record
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.lists import Entry
from studio.ui.workspace.agent_looks import (
    RowLook,
    model_summary,
    prompt_text,
    row_looks,
    tool_count,
)
from studio.ui.workspace.workspace import Workspace

K = TypeVar("K", bound=Kind)
_STEP_LOOKS = {
    Form.PROMPT: ("text-aa", "accent"),
    Form.MODEL: ("sparkle", "accent"),
    Form.PARSER: ("brackets-curly", "teal"),
    Form.RETRIEVER: ("magnifying-glass", "teal"),
    Form.PARALLEL: ("git-merge", "muted"),
    Form.ASSIGN: ("git-merge", "muted"),
    Form.RELAY: ("arrow-down", "muted"),
    Form.BRANCH: ("git-fork", "warning"),
    Form.CHAIN: ("link", "accent"),
    Form.UNKNOWN: ("question", "muted"),
}
"""The glyph and the colour of a chain's steps."""


class Look(NamedTuple):
    title: str
    summary: str = ""
    glyph: str = ""
    """The icon's name; empty for START and END."""
    token: str = ""
    opens: bool = False
    locked: bool = False
    unknown_targets: bool = False
    prompt: str = ""
    rows: tuple[RowLook, ...] = ()

    @property
    def signs(self) -> list[str]:
        return ["lock-simple"] * self.locked + ["arrow-square-in"] * self.opens


def kind_look(kind: Kind) -> Look:
    return Look(tr(kind.title), tr(kind.description), kind.icon, kind.color)


def record_kind_look(kinds: Kinds, record: Record) -> Look:
    if kind := kinds.of(record):
        return kind_look(kind)
    name = str(getattr(record, "kind", ""))
    if name == SOURCE_KIND:
        return Look(tr("Python"), "", "code", "success")
    return Look(tr("“{kind}” is not installed", kind=name), "", "puzzle-piece", "muted")


def look_of(project: Project, kinds: Kinds, graph: Graph, name: str) -> Look:
    node = graph.node(name)
    unknown = any(router.unknown_targets for router in graph.routers_from(name))
    if node is None:
        return Look(name, unknown_targets=unknown)
    inner = project.inner(graph, name)
    if node.kind == SOURCE_KIND and (look := _agent_look(node, inner)):
        return look._replace(unknown_targets=unknown or node.unknown_targets)
    if form := node.settings.get("step"):
        is_unknown = form == Form.UNKNOWN
        text = tr("Known after a run") if is_unknown else node.settings["action"]
        return Look(name, text, *_STEP_LOOKS.get(form, ("code", "success")), inner is not None)
    kind, opens = record_kind_look(kinds, node), inner is not None
    summary = Part(project, kinds, graph, node).summary()
    summary = translated(summary) or str(node.settings.get("action", ""))
    return Look(
        name,
        " ".join((summary or kind.title).split()),
        "stack" if opens and node.kind == SOURCE_KIND else kind.glyph,
        kind.token,
        opens,
        node.locked not in ("", MADE_BY_LIBRARY),
        unknown or node.unknown_targets,
    )


def _agent_look(node: Node, inner: Graph | None) -> Look | None:
    """The look of an agent, or of a card that a library makes."""
    name, role, opens = node.name, node.settings.get("role"), inner is not None
    if agent := node.settings.get("agent"):
        rows = row_looks(node)
        if role == Role.TOOLS:
            return Look(name, tool_count(agent), "wrench", "teal", rows=rows)
        return Look(
            name, model_summary(agent), "sparkle", "accent", prompt=prompt_text(agent), rows=rows
        )
    held = agent_of(inner) if inner else None
    if role == Role.TASK:
        return Look(name, tr("task"), "robot" if held else "code", "success", opens)
    if role == Role.SUBAGENT and inner and not held:
        return Look(name, tr("subgraph"), "stack", "accent", opens)
    if role == Role.SUBAGENT:
        return Look(name, tool_count(held) if held else tr("sub-agent"), "robot", "accent", opens)
    if held:
        return Look(name, tr("agent, {tools}", tools=tool_count(held)), "robot", "accent", opens)
    if role == Role.ENTRYPOINT:
        return Look(name, "@entrypoint", "play", "success", opens)
    return None


def edge_title(edge: Edge) -> str:
    return f"{', '.join(edge.sources)} → {edge.target}"


def kind_entries(
    kinds: Iterable[K], choose: Callable[[K], object], headed: bool = True
) -> list[Entry]:
    """Kinds for a list, under their categories."""
    categories: dict[str, list[Entry]] = {}
    for kind in kinds:
        look = kind_look(kind)
        words = (*kind.keywords.casefold().split(), kind.title.casefold())
        entry = Entry(
            look.title, partial(choose, kind), look.glyph, look.token, "", look.summary, kind, words
        )
        categories.setdefault(kind.category, [Entry(tr(kind.category))] * headed).append(entry)
    return [entry for entries in categories.values() for entry in entries]


def is_scripted(model: Part) -> bool:
    return isinstance(model.kind, ResourceKind) and model.kind.scripted


def models_in_use(workspace: Workspace) -> list[Part]:
    return list(map(workspace.part, model_profiles.in_use(workspace.project, workspace.kinds)))


def usage(workspace: Workspace, key: str) -> dict[str, str]:
    """What each node of the graph shown does with a state key, its routers included."""
    words = {
        (True, False): tr("reads"),
        (False, True): tr("writes"),
        (True, True): tr("reads and writes"),
    }
    found, graph = {}, workspace.graph
    for node in graph.nodes:
        used = workspace.part(node).usage()
        for router in graph.routers_from(node.name):
            used |= workspace.part(router).usage()
        if word := words.get((key in used.reads, key in used.writes)):
            found[node.name] = word
    return found

"""The sizes of cards, the direction in which they follow each other, and an agent's cards."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import Enum
from itertools import combinations, groupby

from studio.model.agents import TOOLS, Role, agent_of, card_name, is_called, lacks_built_in_tools
from studio.model.graph import Graph
from studio.model.records import END, START, Node, Point
from studio.protocol.graphs import AgentInfo, AgentPart

Row = tuple[AgentPart, ...]
"""One tool or middleware, or several folded into one line. An empty row stands for those that
only a run can tell."""

CARD = (220, 60)
TERMINAL = (88, 32)
HEADER, PROMPT, ROW, PADDING = CARD[1], 38, 24, 6
"""The heights of a card's parts."""
_WIDTHS = {Role.MODEL: 270, Role.TOOLS: 240, Role.SUBAGENT: 190}
_MOST_ROWS = 9
_LONGEST_UNFOLDED = 2
_SUBAGENT_PITCH = 80
FAN = 7
"""This many nodes that share a neighbour are a fan, which may stand in several lines."""


class Flow(Enum):
    """The direction in which a graph is drawn. Its positions tell, so it is not stored."""

    DOWN = (1, 130, 270)
    ACROSS = (0, 300, 90)

    def __init__(self, axis: int, pitch: int, spacing: int) -> None:
        self.axis = axis
        self.pitch = pitch
        """How far a card stands from the one before it."""
        self.spacing = spacing
        """How far a card stands from the one beside it."""

    def point(self, ahead: float, aside: float = 0) -> Point:
        return (aside, ahead) if self.axis else (ahead, aside)

    def moved(self, point: Point, ahead: float, aside: float = 0) -> Point:
        dx, dy = self.point(ahead, aside)
        return point[0] + dx, point[1] + dy


def flow_of(graph: Graph) -> Flow:
    """An agent's cards have ports of their own, and END stands under its model."""
    if agent_of(graph):
        return Flow.DOWN
    arcs = ((source, edge.target) for edge in graph.edges for source in edge.sources)
    return flow_among(graph.positions, arcs)


def flow_among(points: Mapping[str, Point], arcs: Iterable[tuple[str, str]]) -> Flow:
    """Across if more of the arcs lead to the right than lead down."""
    right = down = 0
    for source, target in ((START, END), *arcs):
        if (a := points.get(source)) and (b := points.get(target)):
            right += b[0] - a[0] > CARD[0] / 2
            down += b[1] - a[1] > CARD[1] / 2
    return Flow.ACROSS if right > down else Flow.DOWN


def rows_of(node: Node) -> list[Row]:
    """The middleware on a model's card, or the tools on theirs."""
    agent: AgentInfo | None = node.settings.get("agent")
    if agent is None:
        return []
    field = "tools" if node.settings["role"] == Role.TOOLS else "middleware"
    rows: list[Row] = []
    for is_plain, group in groupby(getattr(agent, field), lambda x: x.is_added and not _matters(x)):
        parts = tuple(group)
        rows += [parts] if is_plain and len(parts) > _LONGEST_UNFOLDED else zip(parts)
    if len(rows) > _MOST_ROWS:
        # Unlike middleware, tools have no order, so those that matter most stay in sight.
        ranked = sorted(rows, key=lambda row: field == "tools" and not _matters(row[0]))
        hidden = {id(row) for row in ranked[_MOST_ROWS - 1 :]}
        rest = tuple(part for row in rows if id(row) in hidden for part in row)
        rows = [*(row for row in rows if id(row) not in hidden), rest]
    is_open = field in agent.unknown or (field == "tools" and lacks_built_in_tools(agent))
    return rows + [()] * (is_open and bool(agent.maker))  # No run of a server tells more.


def size_of(node: Node) -> tuple[int, int]:
    role = node.settings.get("role")
    if role not in _WIDTHS:
        return CARD
    if role == Role.SUBAGENT:  # Its name is all that it shows, so that should fit.
        return min(max(_WIDTHS[role], 90 + 10 * len(node.name)), 300), HEADER
    rows = len(rows_of(node))
    return _WIDTHS[role], rows_top(node) + (rows * ROW + PADDING if rows else -PADDING)


def rows_top(node: Node) -> int:
    """How far below the card's top its first row begins."""
    has_prompt = node.settings["role"] == Role.MODEL and node.settings["agent"].prompt
    return HEADER + PADDING + PROMPT * bool(has_prompt)


def caller_heights(tools: Node, subagents: Iterable[str]) -> dict[str, float]:
    """How far below the top of the tools' card the edge to each sub-agent's card begins."""
    agent = tools.settings["agent"]
    heights = {
        card_name(agent, name): rows_top(tools) + (index + 0.5) * ROW
        for index, row in reversed(list(enumerate(rows_of(tools))))  # The first row counts.
        for part in row
        for name in part.calls
    }
    return {name: heights.get(name, HEADER / 2) for name in subagents}


def agent_layout(graph: Graph) -> dict[str, Point] | None:
    """From left to right, with END under the model. It is `None` for any other graph."""
    if (agent := agent_of(graph)) is None or (model := graph.node(agent.model_node)) is None:
        return None
    width, height = size_of(model)
    points = {
        START: (-50 - TERMINAL[0] / 2, height / 2),
        model.name: (width / 2, height / 2),
        END: (width / 2, max(size_of(node)[1] for node in graph.nodes) + 80),
    }
    left, called = width + 100, {x.name: x for x in graph.nodes if is_called(x)}
    wishes = dict.fromkeys(called, HEADER / 2)
    if tools := graph.node(TOOLS):
        width, height = size_of(tools)
        points[TOOLS] = left + width / 2, height / 2
        left, wishes = left + width + 50, caller_heights(tools, called)
    if called:
        first = sum(wishes.values()) / len(called) - (len(called) - 1) * _SUBAGENT_PITCH / 2
        for index, name in enumerate(sorted(called, key=wishes.__getitem__)):
            y = max(first, 0) + index * _SUBAGENT_PITCH
            points[name] = left + size_of(called[name])[0] / 2, y
    return {name: (round(x), round(y)) for name, (x, y) in points.items()}


def chosen_positions(graph: Graph) -> dict[str, Point]:
    """The positions to keep. An agent that nobody has arranged is laid out again as it grows."""
    return {} if graph.positions == agent_layout(graph) else dict(graph.positions)


def is_crowded(graph: Graph) -> bool:
    """Whether a card has grown over another."""
    sizes = {START: TERMINAL, END: TERMINAL} | {node.name: size_of(node) for node in graph.nodes}
    at = graph.positions
    return any(
        all(abs(at[a][i] - at[b][i]) < (sizes[a][i] + sizes[b][i]) / 2 for i in (0, 1))
        for a, b in combinations(sizes, 2)
    )


def _matters(part: AgentPart) -> bool:
    return part.asks or bool(part.calls)

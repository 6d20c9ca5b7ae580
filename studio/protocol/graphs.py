"""A loaded graph, as its real builder describes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..core.paths import NodePath
from .wire import Message, cut_before


class KeyInfo(Message, tag="KeyInfo", fields="name type reducer"):
    name: str
    type: str
    reducer: str


class EdgeInfo(Message, tag="EdgeInfo", fields="sources target kind label router"):
    sources: tuple[str, ...]
    target: str
    kind: str
    """`normal`, `join`, `conditional` or `goto`."""
    label: str = ""
    router: str = ""
    """For a conditional edge, the name of its routing function."""


class NodeInfo(Message, tag="NodeInfo", fields="name file line unknown_targets graph"):
    name: str
    file: str
    """Where its function stands; empty when that is not the user's code."""
    line: int
    unknown_targets: bool
    """It has a router that declares no targets."""
    graph: GraphInfo | None


class AgentPart(
    Message,
    tag="AgentPart",
    fields="name file line detail node is_added is_sure asks calls doubt own_hooks",
):
    """A tool or a middleware."""

    name: str
    file: str = ""
    """Where it is defined; empty when that is not the user's code."""
    line: int = 0
    detail: str = ""
    """A middleware's arguments, as they are written."""
    node: str = ""
    """What the names of a middleware's nodes begin with. Only a loaded agent tells it."""
    is_added: bool = False
    """A library or a middleware brings it, so the call that makes the agent does not name it."""
    is_sure: bool = True
    """If not, only a run can tell whether the agent has it, or what it is called."""
    asks: bool | None = False
    """A person approves the tool's calls. `None` means that only a run can tell."""
    calls: tuple[str, ...] = ()
    """The sub-agents that the tool may run."""
    doubt: str = ""
    """Why it is not sure, if the code tells."""
    own_hooks: tuple[str, ...] = ()
    """A middleware's hooks that are the user's code. Only a loaded agent tells them."""

    def own_code_in(self, node: str, calls_tools: bool) -> list[str]:
        """The names of its own hooks that run in this node of its agent."""
        wraps = "wrap_tool_call" if calls_tools else "wrap_model_call" if node == "model" else ""
        names = {hook: f"{self.node}.{hook}" for hook in self.own_hooks}
        if self.file and node == self.node:  # It is a hook of `create_react_agent`.
            return [node]
        return [name for hook, name in names.items() if hook == wraps or name == node]


class AgentInfo(
    Message,
    tag="AgentInfo",
    fields="maker name model prompt middleware tools subagents unknown servers",
):
    """An agent as its code or the loaded object describes it. Lists are in the order written."""

    maker: str
    """The function that makes it, such as `create_agent`."""
    name: str
    model: str
    prompt: str
    middleware: list[AgentPart]
    tools: list[AgentPart]
    subagents: list[AgentPart]
    unknown: tuple[str, ...] = ()
    """The fields that only a run can tell. A text then holds its code, and a list what is known."""
    servers: tuple[str, ...] = ()
    """The MCP servers whose tools only a run can list. One that the code gives no name is empty."""

    @property
    def model_node(self) -> str:
        return "agent" if self.maker == "create_react_agent" else "model"


class GraphInfo(
    Message,
    tag="GraphInfo",
    fields="name nodes edges keys input_schema output_keys context_schema functional unknown_entry"
    " agent subagents steps",
):
    """Edges name the terminals `START` and `END`."""

    name: str
    nodes: list[NodeInfo]
    edges: list[EdgeInfo]
    keys: list[KeyInfo]
    input_schema: dict[str, Any]
    """JSON Schema. A list of chat messages has `"format": "messages"`."""
    output_keys: list[str]
    context_schema: dict[str, Any] | None
    functional: bool = False
    """An `@entrypoint`: one node, whose tasks show only as they run."""
    unknown_entry: bool = False
    """The router at START declares no targets."""
    agent: AgentInfo | None = None
    subagents: Sequence[NodeInfo] = ()
    """The graphs that an agent's tools may run."""
    steps: Sequence[tuple[str, str]] = ()
    """For each node of a chain, its `Form` and what it holds. A graph has none."""

    @classmethod
    def empty(cls, name: str = "") -> GraphInfo:
        return cls(name, [], [], [], {}, [], None)

    def wiring(self) -> Any:
        """What tells versions apart. A prompt may hold the time of day, so it does not count."""
        nodes = [replace(node, graph=node.graph and node.graph.wiring()) for node in self.nodes]
        return cut_before(replace(self, nodes=nodes), "agent")

    def makeup(self) -> list[Any]:
        """What tells agents apart, at every depth, as most have the same nodes."""
        inner = [node.graph.makeup() for node in self.parts if node.graph]
        return [self.agent and replace(self.agent, prompt=""), *inner]

    def tool_names(self) -> list[str]:
        """The tools of its agents, at every depth."""
        names = [tool.name for tool in self.agent.tools] if self.agent else []
        for node in (*self.nodes, *self.subagents):
            names += node.graph.tool_names() if node.graph else ()
        return list(dict.fromkeys(names))

    @property
    def has_agents(self) -> bool:
        return bool(self.agent) or any(x.graph and x.graph.has_agents for x in self.nodes)

    @property
    def parts(self) -> list[NodeInfo]:
        return [*self.nodes, *self.subagents]

    def graph_at(self, path: NodePath) -> GraphInfo | None:
        if not path:
            return self
        inner = next((node.graph for node in self.parts if node.name == path[0]), None)
        return inner and inner.graph_at(path[1:])

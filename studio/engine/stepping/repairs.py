"""Whether a checkpoint still fits a graph that was edited since, and its repair if not.

LangGraph would drop what it no longer knows and report the run as done.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.types import Send

from ...core.errors import ErrorCode, StudioError
from ...core.paths import NodePath, path_text
from ...core.text import Text
from ...protocol.requests import Head, Mismatch
from .. import compat, key_types
from ..compat import BRANCH, JOIN, TASKS, Graph
from ..compat.loop import LoopView


class CheckpointRepair:
    """Applies the repairs that were chosen to one checkpoint, and lists those still to choose."""

    def __init__(
        self, graph: Graph, path: NodePath, saved: CheckpointTuple, repairs: Mapping[str, str]
    ) -> None:
        self.mismatches: list[Mismatch] = []
        self.moved: dict[str, str] = {}
        """Channels and their new names; empty for a dropped one."""
        self.nodes: dict[str, str] = {}
        """Pending nodes and what runs in their place."""
        self.rerun: set[str] = set()
        """Finished tasks whose writes no longer fit."""
        self.ready: list[str] = []
        """Nodes that a repaired join now starts."""
        self._graph, self._path, self._repairs = graph, path, repairs
        self._saved = saved
        self._values = saved.checkpoint["channel_values"]

    @property
    def changed(self) -> bool:
        return bool(self.moved or self.nodes or self.rerun)

    def check(self, head: Head, pending: bool) -> None:
        """Without `pending`, the run takes new input and only the state has to fit."""
        graph = self._graph
        for name in dict.fromkeys(head.next if pending else ()):
            if name not in graph.nodes and name != "START":
                self._pending_node(name)
        for channel in [c for c in self._values if c not in graph.channels]:
            if pending and channel.startswith(JOIN) and _arrived(self._values[channel]):
                self._join(channel)
            elif channel in head.state:
                self._state_key(channel)
        for task, channel, value in (pending and self._saved.pending_writes) or ():
            target = compat.target_of(channel, value)
            gone = target not in graph.nodes if target else channel not in graph.channels
            if gone and (target or not channel.startswith("__")):
                self.rerun.add(task)
        if self.rerun:
            message = Text(
                "A node that finished in this step wrote to something that no longer exists."
            )
            self._choose("finished", "nodes", message, ["run it again"])

    def _pending_node(self, name: str) -> None:
        message = Text(
            "“{node}” was to run next, but there is no such node now.",
            node=path_text((*self._path, name)),
        )
        nodes = [n for n in self._graph.nodes if not n.startswith("__")]
        choice = self._choose("node", name, message, nodes)
        if choice is None:
            return
        self.nodes[name] = choice
        if BRANCH + name in self._values:
            self._move(
                BRANCH + name, choice and BRANCH + choice, compat.trigger(self._graph, choice)
            )
        if sends := self._values.get(TASKS):
            sends = [Send(choice, s.arg) if s.node == name else s for s in sends]
            self._values[TASKS] = [send for send in sends if send.node]

    def _join(self, channel: str) -> None:
        sources, _, target = channel.removeprefix(JOIN).rpartition(":")
        arrived, old = _arrived(self._values[channel]), set(sources.split("+"))
        missing = {self.nodes.get(name, name) for name in old - arrived}
        joins = {_join_text(name): name for name in self._graph.channels if name.startswith(JOIN)}
        if not missing and (node := self.nodes.get(target, target)) in (*self._graph.nodes, ""):
            self._move(channel, node and BRANCH + node, compat.trigger(self._graph, node))
            return
        if not missing:
            return  # The choice of a node for its target comes first.
        same = [
            text
            for text, name in joins.items()
            if name.endswith(f":{target}") and self._sources(name) == old
        ]
        message = Text(
            "The join {join} had heard from {arrived}, but there is no such join now.",
            join=_join_text(channel),
            arrived=", ".join(sorted(arrived)),
        )
        choice = same[0] if same else self._choose("join", _join_text(channel), message, joins)
        if choice:
            heard = self._sources(joins[choice]) - missing
            after_finish = isinstance(self._graph.channels[joins[choice]].checkpoint(), tuple)  # type: ignore[union-attr]
            self._move(channel, joins[choice], (heard, False) if after_finish else heard)
            if heard == self._sources(joins[choice]):
                self.ready.append(joins[choice].rpartition(":")[2])
        elif choice is not None:
            self._move(channel, "", None)

    def _state_key(self, key: str) -> None:
        message = Text(
            "The state key “{key}” has a value here, but the graph has no such key now.", key=key
        )
        free = [k for k in key_types.state_keys(self._graph) if k not in self._values]
        if (choice := self._choose("key", key, message, free)) is not None:
            self._move(key, choice, self._values[key])

    def _sources(self, channel: str) -> set[str]:
        return compat.join_ends(self._graph.channels[channel])  # type: ignore[arg-type]

    def _move(self, old: str, new: str, value: Any) -> None:
        del self._values[old]
        self.moved[old] = new
        if new:
            self._values[new] = value

    def _choose(self, kind: str, old: str, message: str, choices: Iterable[str]) -> str | None:
        name, choices = f"{kind}:{path_text((*self._path, old))}", list(choices)
        if name not in self._repairs:
            self.mismatches.append(Mismatch(name, message, choices))
            return None
        if self._repairs[name] not in (*choices, ""):
            raise StudioError(
                ErrorCode.REQUEST,
                "The repair for {name} must be one of: {choices}.",
                name=name,
                choices=", ".join(choices),
            )
        return self._repairs[name]


def lacks(loop: LoopView, head: Head) -> str | None:
    """A pending node or a state key that a subgraph, now that it is running, does not have."""
    nodes = (name for name in head.next if name not in loop.nodes and name != "START")
    return next(nodes, None) or next((key for key in head.state if key not in loop.channels), None)


def _arrived(value: Any) -> set[str]:
    return set(value[0] if isinstance(value, list | tuple) else value)


def _join_text(channel: str) -> str:
    sources, _, target = channel.removeprefix(JOIN).rpartition(":")
    return f"{sources.replace('+', ' + ')} → {target}"

"""Ends a run before a node or a tool that may have an outside effect, unless that is allowed."""

from __future__ import annotations

import inspect
from typing import Any
from weakref import WeakKeyDictionary

from ...core.paths import is_middleware
from ...core.text import Text
from ...protocol.graphs import AgentPart
from ...protocol.requests import Consent
from ..agent_parts import describe_middleware, function_of, is_own_hook
from ..compat.loop import LoopView
from ..recording.tracer import Tracer
from ..stepping.run import Run
from ..tasks import Task, current

_HARMLESS_TOOLS = ("langchain.agents.middleware.todo", "deepagents.middleware.subagents")
"""The tools of these modules only write to the state or run a sub-agent, which is guarded too."""


class ConsentGuard:
    def __init__(self, consent: Consent, run: Run, tracer: Tracer) -> None:
        self.unallowed = ""
        self._consent, self._run = consent, run
        self._middleware: WeakKeyDictionary[LoopView, list[AgentPart]] = WeakKeyDictionary()
        self._latest: Task | None = None
        """A thread with no context is taken to work for the task that began last."""
        self._pinned = run.stand_in
        run.stand_in, tracer.admit_tool = self._stand_in, self._admit_tool

    def _stand_in(self, task: Task) -> Any:
        self._latest = task
        if (pinned := self._pinned(task)) is None:
            self._admit_node(task)
        return pinned

    def _admit_node(self, task: Task) -> None:
        name, listed = task.path[-1], self._consent.nodes
        guarded = _is_hand_written(task) if listed is None else name in listed
        if guarded and not self._consent.allows(task.path, task.place):
            self._refuse(task, name)
        if listed is None and task.loop not in self._middleware:
            self._middleware[task.loop] = list(map(describe_middleware, task.loop.middleware))
        for part in self._middleware.get(task.loop, ()):
            for hook in part.own_code_in(name, bool(task.uses)):
                if not self._consent.allows((*task.path[:-1], hook), (*task.place[:-1], hook)):
                    self._refuse(task, hook)

    def _admit_tool(self, tool: Any) -> None:
        """A drawn project knows the tools of an MCP server by the server's name."""
        name, listed = tool.name, self._consent.tools
        server = (tool.metadata or {}).get("mcp_server", name)
        if listed is None:
            guarded = getattr(function_of(tool), "__module__", "") not in _HARMLESS_TOOLS
        else:
            guarded = server in listed
        task = current.get() or self._latest
        if guarded and task and not self._consent.allows((*task.place[:-1], name), (server,)):
            self._refuse(task, name)

    def _refuse(self, task: Task, name: str) -> None:
        self.unallowed = name
        self._run.refuse(
            task, Text("“{name}” may have an outside effect, and was not run.", name=name)
        )


def _is_hand_written(task: Task) -> bool:
    """The tools of a `ToolNode` and the nodes of a subgraph are looked at when they run."""
    name = task.raw.name
    node = task.loop.nodes.get(name)
    if name == "__start__" or task.is_graph or task.uses:
        return False
    if node is None or not task.loop.is_agent:
        return True
    if not is_middleware(name):
        return False
    hook = function_of(node.bound)
    return not inspect.isroutine(hook) or is_own_hook(hook)

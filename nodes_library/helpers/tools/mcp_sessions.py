"""Sessions with MCP servers that last as long as a run."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from langchain_core._api import suppress_langchain_beta_warning
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import ensure_config
from langgraph.errors import GraphInterrupt
from langgraph.types import Command

with suppress_langchain_beta_warning():
    from langchain.mcp import MCPAdapter


class McpSession:
    """A connection that a task of its own holds open, so that it outlives the node that asked."""

    def __init__(self, client: Any) -> None:
        self.adapter = MCPAdapter(client)
        self.client: Any = self.adapter.client
        self.opened = asyncio.get_running_loop().create_future()
        self.task = asyncio.create_task(self._hold())

    async def _hold(self) -> None:
        async with self.adapter:
            self.opened.set_result(None)
            await asyncio.Event().wait()

    async def list_tools(self) -> list[Any]:
        await asyncio.wait([self.opened, self.task], return_when=asyncio.FIRST_COMPLETED)
        if self.task.done():
            self.task.result()
        return await self.adapter.list_tools()


@dataclass
class McpRun:
    id: Any
    thread: str | None
    sessions: dict[str, McpSession] = field(default_factory=dict)
    is_waiting: bool = False


class McpSessions(BaseCallbackHandler):
    """Gives each run its own sessions, and closes them when it ends.

    A run that stops at a question leaves them to the run that resumes it, for `wait_seconds`.
    """

    run_inline = ignore_llm = ignore_chat_model = True
    wait_seconds = 1800

    def __init__(self) -> None:
        self._runs: dict[Any, McpRun] = {}
        self._listed: defaultdict[Any, dict[str, list[Any]]] = defaultdict(dict)
        self._waiting: dict[str | None, McpRun] = {}

    def current(self) -> tuple[dict[str, McpSession], dict[str, list[Any]]]:
        """This run's sessions, and the tools that this node has listed, each by server."""
        node = getattr(ensure_config().get("callbacks"), "parent_run_id", None)
        if node not in self._runs and (node := asyncio.current_task()) and node not in self._runs:
            # Where this is not among the graph's callbacks, a session lasts for one node.
            self._runs[node] = McpRun(node, None)
            node.add_done_callback(self._end)
        return self._runs[node].sessions, self._listed[node]

    def on_chain_start(self, serialized: Any, inputs: Any, *, run_id: Any, **details: Any) -> None:
        run = self._runs.get(details.get("parent_run_id"))
        if run is None:
            run = McpRun(run_id, (details.get("metadata") or {}).get("thread_id"))
            resumes = inputs is None or isinstance(inputs, Command)
            if resumes and (earlier := self._waiting.pop(run.thread, None)):
                for name, session in earlier.sessions.items():
                    if session.client.is_connected():
                        run.sessions[name] = session
                    else:
                        session.task.cancel()
        self._runs[run_id] = run

    async def on_chain_end(self, *_: Any, run_id: Any, **details: Any) -> None:
        await asyncio.gather(*self._end(run_id), return_exceptions=True)

    async def on_chain_error(self, error: BaseException, *, run_id: Any, **details: Any) -> None:
        if run := self._runs.get(run_id):
            is_question = isinstance(error, GraphInterrupt)
            run.is_waiting = is_question or (run.is_waiting and run.id != run_id)
        await self.on_chain_end(run_id=run_id)

    def _end(self, run_id: Any) -> list[asyncio.Task[None]]:
        """Returns the tasks of the sessions that are closing."""
        self._listed.pop(run_id, None)
        run = self._runs.pop(run_id, None)
        if run is None or run.id != run_id:
            return []
        if run.is_waiting and run.thread and run.sessions:
            self._give_up(self._waiting.get(run.thread))
            self._waiting[run.thread] = run
            asyncio.get_running_loop().call_later(self.wait_seconds, self._give_up, run)
            return []
        return [session.task for session in run.sessions.values() if session.task.cancel()]

    def _give_up(self, run: McpRun | None) -> None:
        if run and self._waiting.get(run.thread) is run:
            for session in self._waiting.pop(run.thread).sessions.values():
                session.task.cancel()


mcp_sessions = McpSessions()

"""The backend of a LangGraph server."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import ClassVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.base import RunningBackend
from studio.debugger.backends.live import LiveRun
from studio.debugger.backends.remote.backend import NO_LOCAL_CODE, RemoteBackend
from studio.debugger.backends.remote.connection import RemoteThread
from studio.debugger.backends.remote.server_run import ServerRun
from studio.debugger.intent import Intent
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.naming import thread_name
from studio.debugger.threads.positions import position_of
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.protocol.graphs import GraphInfo
from studio.protocol.remote import AwaitServer, DrawGraph, RunOnServer
from studio.protocol.requests import Breakpoint, Options, Start


class ServerBackend(RemoteBackend, RunningBackend):
    # A server would ignore most of these in silence.
    missing: ClassVar[Mapping[Ability, Text]] = {
        Ability.LOCAL_CODE: NO_LOCAL_CODE,
        Ability.PAUSE: Text(
            "A server cannot hold a run in progress. Stop it, or set a breakpoint."
        ),
        Ability.STEP_ONE_TASK: Text("A server steps parallel tasks together."),
        Ability.INSIDE_SUBGRAPHS: Text(
            "A server does not pause or fork inside a subgraph. Step over it."
        ),
        Ability.CONDITIONS: Text(
            "A server breaks only before or after a node of the top graph, with no condition. "
            "Turn off the other breakpoints."
        ),
        Ability.STEP_LINES: Text("A server does not step through the lines of a node."),
        Ability.TRY_NODE: Text("A server cannot run one node alone without saving it."),
        Ability.EDIT_AND_PAUSE: Text("A server applies an exact edit only as it runs on."),
        Ability.ANSWER_ON_FORK: Text(
            "A server takes answers on its newest branch only. Fork here first."
        ),
        Ability.MODEL_CALLS: Text(
            "A server does not show its model calls, so they cannot be recorded or held to a "
            "budget."
        ),
        Ability.MANAGE_THREADS: Text("A server’s threads are not managed from here."),
        Ability.COPY_THREADS: Text(
            "A server gives values as JSON, from which a run cannot go on exactly. "
            "Copy the thread from a database, or fork it on the server."
        ),
    }

    def opened(self, thread: Thread) -> LiveRun | None:
        if not (isinstance(thread, RemoteThread) and thread.was_running):
            return None
        branch = self.newest_branch(thread)
        heads = position_of(thread, Moment.at(branch) if branch else None).heads
        request = AwaitServer(self.address, thread.id, heads)
        return ServerRun(self.connection, thread, self.on_events, request)

    async def load(self, thread: Thread, options: Options) -> GraphInfo:
        await self.connection.choose_graph()
        info = await self.connection.call(DrawGraph(self.address))
        if self.info is None or info != self.info:
            self.info: GraphInfo | None = info
            self.on_events([])
        return self.info

    async def begin(
        self, thread: Thread, intent: Intent, options: Options, plan: Callable[[], Start]
    ) -> LiveRun:
        _check_input(intent, self.info or await self.load(thread, options))
        request = RunOnServer(self.address, plan())
        thread.name = thread.name or thread_name(intent.input)
        return ServerRun(self.connection, thread, self.on_events, request)

    def plan(
        self,
        intent: Intent,
        thread: Thread,
        branch: Branch | None,
        options: Options,
        breakpoints: list[Breakpoint],
    ) -> tuple[Start, Intent]:
        """A server goes on from its newest checkpoint only, so any other branch needs a fork."""
        older = branch is not self.newest_branch(thread) and intent.kind != "fork"
        if older and branch:
            intent = replace(intent, step=Moment.at(branch).root)
        start = intent.plan(thread, branch, options, breakpoints)
        if intent.kind == "input" and not older:
            start.fork = None
        if start.fork and intent.step:
            start.fork.origin, start.fork.cut = intent.step.id, intent.step.index
        return start, intent


def _check_input(intent: Intent, info: GraphInfo) -> None:
    known = info.input_schema.get("properties")
    if known and isinstance(intent.input, dict):
        for key in intent.input.keys() - known.keys():
            raise StudioError(
                ErrorCode.REQUEST,
                "The input has no key “{key}”. The keys are: {keys}.",
                key=key,
                keys=", ".join(known),
            )

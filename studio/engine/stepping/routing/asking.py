"""Calls a router outside any run, with the config, context and store that a run would give it."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphBubbleUp
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.types import Send

from ....core.errors import ErrorCode, StudioError
from ....core.paths import NodePath, path_text
from ....core.text import Text
from ....protocol.events import Event, Failure
from ... import compat
from ...compat import Graph
from ...compat.routers import Router, as_node
from ...failures import failure
from ...host_process import HostProcess
from ...recording.network_block import blocked
from ...recording.tracer import Tracer
from ...storage.saver import Saver


@dataclass
class RouterCaller:
    root: Graph
    config: RunnableConfig
    context: Any
    store: BaseStore | None
    saver: Saver
    process: HostProcess
    traced: Callable[[Tracer], contextlib.AbstractContextManager[None]]
    replaying: bool
    calls: list[Event] = field(default_factory=list)
    """The trace of what the routers called, which the new branch gets if it is made."""

    async def ask(
        self,
        graph: Graph,
        router: Router,
        node: str,
        path: NodePath,
        seen: tuple[Mapping[str, Any], Mapping[str, Any]],
        steps: tuple[int, int],
    ) -> list[tuple[str, str | Send]]:
        """`seen` is the state and what the node returned. `steps` are the step's number, and
        the one from which the recursion limit is counted."""
        destinations: list[tuple[str, str | Send]] = []
        errors: list[BaseException] = []

        async def decide(state: Any, config: RunnableConfig) -> None:
            config = as_node(config, node, steps[0])
            try:
                given = router.input(*seen, config, steps)
                destinations.extend(router.destinations(await self._call(router, given, config)))
            except (Exception, SystemExit) as error:
                errors.append(error)

        # A graph of one node has LangGraph itself make the runtime, whatever its release.
        builder: Any = StateGraph(dict, context_schema=self.root.context_schema)
        builder.add_node("router", decide).add_edge(START, "router")
        tracer = Tracer(self._keep, self.process.clock)
        inner = None if graph is self.root else graph.config
        config = compat.merge_configs(inner, self.root.config, self.config, {"callbacks": [tracer]})
        with self.traced(tracer), blocked() if self.replaying else contextlib.nullcontext():
            alone = builder.compile(store=self.store)
            await alone.ainvoke({}, config, context=self.context)
        for error in errors:
            raise _refusal(error, path)
        return destinations

    async def _call(self, router: Router, given: Any, config: RunnableConfig) -> Any:
        main_thread = self.process.main_thread
        if not (router.is_sync and main_thread and not main_thread.busy):
            return await router.path.ainvoke(given, config)
        context = contextvars.copy_context()

        def call() -> Any:
            try:
                return context.run(router.path.invoke, given, config)
            except StopIteration as error:  # A future cannot carry it.
                raise RuntimeError("the router raised StopIteration") from error

        return await asyncio.get_running_loop().run_in_executor(main_thread, call)

    def _keep(self, make: Callable[[Callable[[Any], bytes]], Event]) -> None:
        self.calls.append(make(self.saver.serde.pack))


def _refusal(error: BaseException, path: NodePath) -> StudioError:
    cause = failure(error, path)
    if isinstance(error, GraphBubbleUp):
        cause.message = Text("It asks a question, which only a run of its node can do.")
    message = Text(
        "The router after “{node}” failed on the edited state, so the edit was not made. {cause}",
        node=path_text(path),
        cause=cause.message,
    )
    return StudioError(ErrorCode.REQUEST, message, failure=Failure(message, path, cause.frames))

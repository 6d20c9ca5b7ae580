"""A graph whose nodes call a chain's steps as the chain's own `invoke` would."""

from __future__ import annotations

import contextlib
from typing import Any, TypedDict

from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import DEFAULT_RECURSION_LIMIT, merge_configs
from langgraph import constants
from langgraph.graph import StateGraph

from ...core.chains import INPUT, OUTPUT, Form, Layout, Step
from ...core.paths import END, START
from ..compat import Graph, take_input_as
from .parts import Bound, innermost, is_async_only, members, part_of

_TERMINALS = {START: constants.START, END: constants.END}
_OURS = (Form.PARALLEL, Form.ASSIGN, Form.RELAY)
"""The steps that only put together what other steps gave."""


class ChainBuilder(StateGraph[Any, Any, Any, Any]):
    def __init__(self, chain: Runnable[Any, Any]) -> None:
        self.chain, self.layout = chain, Layout(part_of(chain))
        self.runnables = {x.name: innermost(x.part.origin.runnable) for x in self.layout.steps}
        typed_dict: Any = TypedDict
        super().__init__(
            typed_dict("State", dict.fromkeys(self.layout.keys, Any)),
            output_schema=typed_dict("Output", {OUTPUT: Any}),
        )

    def summaries(self) -> list[tuple[str, str]]:
        return [
            (x.part.form.value, ", ".join(x.gathers) or type(self.runnables[x.name]).__name__)
            for x in self.layout.steps
        ]

    def form_schema(self) -> dict[str, Any]:
        """LangChain guesses the input from the first step, so the schema only shapes the form."""
        with contextlib.suppress(Exception):  # Any class may be the input; the form takes JSON.
            schema = self.chain.get_input_jsonschema()
            fields = schema.get("properties", {})
            if fields and "root" not in fields:
                return {"type": "object", "properties": {k: _field(v) for k, v in fields.items()}}
            if schema.get("type") == "string":
                return {"type": "string"}
        return {}


def chain_of(graph: Any) -> ChainBuilder | None:
    builder = getattr(graph, "builder", None)
    return builder if isinstance(builder, ChainBuilder) else None


def chain_graph(chain: Runnable[Any, Any]) -> Graph:
    builder, awaits = ChainBuilder(chain), any(map(is_async_only, members(chain)))
    steps, links = builder.layout.steps, builder.layout.links
    for step in steps:
        node = _Node(step)
        builder.add_node(step.name, node.ainvoke if awaits else node.invoke)
        if step.part.form is Form.BRANCH:
            routes: Any = {x.label: x.target for x in links if x.sources == (step.name,)}
            builder.add_conditional_edges(step.name, node.route, routes)
    for link in (each for each in links if not each.label):
        *sources, target = (_TERMINALS.get(name, name) for name in (*link.sources, link.target))
        builder.add_edge(sources if len(sources) > 1 else sources[0], target)
    graph = builder.compile(name=chain.get_name())
    take_input_as(graph, INPUT)
    return graph.with_config(recursion_limit=len(steps) + DEFAULT_RECURSION_LIMIT)


class _Node:
    def __init__(self, step: Step[Bound]) -> None:
        self._step, self._form = step, step.part.form
        self._runnable, self._configs = step.part.origin

    def invoke(self, state: Any, config: RunnableConfig) -> dict[str, Any]:
        given, config = self._given(state), self._config(config)
        if self._form in _OURS:
            result = self._gathered(given, state)
        elif self._form is Form.BRANCH:
            tests = (n for n, test in self._conditions() if test.invoke(given, config))
            result = self._step.part.parts[next(tests, -1)][0]
        else:
            result = self._runnable.invoke(given, config)
        return {self._step.writes: result}

    async def ainvoke(self, state: Any, config: RunnableConfig) -> dict[str, Any]:
        given, config = self._given(state), self._config(config)
        if self._form in _OURS:
            result = self._gathered(given, state)
        elif self._form is Form.BRANCH:
            tests = (n for n, test in self._conditions() if await test.ainvoke(given, config))
            result = self._step.part.parts[await anext(tests, -1)][0]
        else:
            result = await self._runnable.ainvoke(given, config)
        return {self._step.writes: result}

    def route(self, state: Any) -> Any:
        return state[self._step.writes]

    def _conditions(self) -> list[tuple[int, Any]]:
        return [(n, test) for n, (test, _) in enumerate(self._runnable.branches)]

    def _given(self, state: Any) -> Any:
        given = state[self._step.reads]
        if self._step.within and not isinstance(given, dict):
            self._step.within[0].origin.runnable.invoke(given)  # It refuses before anything runs.
        return given

    def _config(self, config: RunnableConfig) -> RunnableConfig:
        return merge_configs(*self._configs, config) | {"recursion_limit": DEFAULT_RECURSION_LIMIT}

    def _gathered(self, given: Any, state: Any) -> Any:
        if self._form is Form.RELAY:
            return given
        values = {name: state[key] for name, key in self._step.gathers.items()}
        return {**given, **values} if self._form is Form.ASSIGN else values


def _field(schema: dict[str, Any]) -> dict[str, Any]:
    if schema.get("type") == "array" and "Message" in str(schema.get("items")):
        return {"type": "array", "format": "messages"}
    return {"type": schema["type"]} if "type" in schema else {}

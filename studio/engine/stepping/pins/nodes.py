"""Stands in for the function of a pinned node. Its reducers, routers and policies act as ever."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from langgraph.graph import END as GRAPH_END
from langgraph.types import Command

from ....core.errors import ErrorCode, StudioError
from ....core.paths import END
from ....core.text import Text
from ....protocol.calls import PinUsed
from ....protocol.events import Event
from ....protocol.pins import GOTO, Pin, pin_at
from ... import compat, key_types
from ...compat import Graph, stand_ins
from ...compat.loop import LoopView
from ...recording.pins import faults
from ...tasks import Task
from ...typed_values import as_write


class NodePins:
    def __init__(
        self,
        pins: Sequence[Pin],
        names: dict[str, Any],
        add: Callable[[Event], None],
        refuse: Callable[[Task, str], NoReturn],
    ) -> None:
        self._pins, self._names, self._add, self._refuse = pins, names, add, refuse
        self._graphs: WeakKeyDictionary[LoopView, Graph] = WeakKeyDictionary()

    def entering(self, loop: LoopView) -> None:
        if self._pins:
            self._graphs[loop] = loop.graph()

    def stand_in(self, task: Task) -> Any:
        """The runnable to run in place of the task's own function, if it is pinned."""
        pin = pin_at(self._pins, task.path, task.place) if self._pins else None
        if task.hidden or not (pin and pin.replaces):
            return None
        self._add(PinUsed(task.id))
        own = stand_ins.function_of(task.raw)
        if pin.kind == "value":
            return stand_ins.runnable(lambda given: self._result(task, pin))
        if faults.is_of_client(pin.value) and self._is_agents_model(task):
            return _with_failing_model(own, pin.value)
        return stand_ins.runnable(lambda given: faults.fail(pin.value, own, self._names))

    def _is_agents_model(self, task: Task) -> bool:
        return task.loop.is_agent and task.raw.name in ("model", "agent")

    def _result(self, task: Task, pin: Pin) -> Any:
        graph, value = self._graphs[task.loop], copy.deepcopy(pin.value)
        if compat.is_call(task.raw) or key_types.input_keys(graph) is None:
            return value
        try:
            return _update(graph, task.raw.name, value)
        except StudioError as error:
            self._refuse(
                task, Text("The pin “{name}” does not fit. {why}", name=pin.name, why=error.message)
            )


def _update(graph: Any, node: str, value: Any) -> Any:
    """LangGraph would drop an unknown key or node, and end a run that has nowhere to go."""
    keys, builder = key_types.state_keys(graph), graph.builder
    if not (isinstance(value, dict) and value.keys() <= {*keys, GOTO}):
        raise StudioError(
            ErrorCode.REQUEST,
            "A node’s result is a JSON object with keys among: {keys}.",
            keys=", ".join(keys),
        )
    goto = value.pop(GOTO, None)
    update = {key: as_write(graph, key, each) for key, each in value.items()}
    sources = {source for source, _ in builder.edges} | builder.branches.keys()
    if goto is None and (node in sources or not builder.nodes[node].ends):
        return update
    targets = goto if isinstance(goto, list) else [goto]
    known = [*(builder.nodes[node].ends or builder.nodes)]
    known = [name for name in known if name != GRAPH_END] + [END]
    if not all(target in known for target in targets):
        raise StudioError(
            ErrorCode.REQUEST,
            "Say with “{key}” where the node goes: {nodes}.",
            key=GOTO,
            nodes=", ".join(known),
        )
    return Command(update=update, goto=[GRAPH_END if each == END else each for each in targets])


def _with_failing_model(own: Any, how: str) -> Any:
    """An agent's middleware lives inside this node, and is what has to see the error."""

    @contextlib.contextmanager
    def failing() -> Iterator[None]:
        token = faults.of_model.set(faults.ModelFault(how))
        try:
            yield
        finally:
            faults.of_model.reset(token)

    def run(given: Any) -> Any:
        with failing():
            return own.invoke(given)

    async def arun(given: Any) -> Any:
        with failing():
            return await own.ainvoke(given)

    return stand_ins.runnable(run, arun)

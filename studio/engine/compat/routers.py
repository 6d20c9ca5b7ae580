"""A node's routers outside the loop, and the channels through which they schedule tasks."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph._internal._constants import CONF, CONFIG_KEY_READ, CONFIG_KEY_SCRATCHPAD
from langgraph._internal._runnable import RunnableCallable
from langgraph._internal._typing import MISSING
from langgraph.channels import BaseChannel, LastValueAfterFinish, NamedBarrierValueAfterFinish
from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple
from langgraph.graph._branch import BranchSpec
from langgraph.pregel._algo import prepare_next_tasks, task_path_str
from langgraph.pregel._checkpoint import channels_from_checkpoint
from langgraph.types import Send

from . import BRANCH, TASKS, Graph
from .loop import _is_plain_function

_DEFERRING = (LastValueAfterFinish, NamedBarrierValueAfterFinish)


class Router:
    """One conditional edge."""

    def __init__(self, graph: Graph, branch: BranchSpec, reader: Any) -> None:
        self.path = branch.path
        self._graph, self._branch, self._reader = graph, branch, reader

    @property
    def is_sync(self) -> bool:
        return _is_plain_function(self.path)

    @property
    def function(self) -> Callable[..., Any] | None:
        """The function that gets the state, unless other code may combine its keys first."""
        mapper = self._reader.keywords["mapper"]
        schema = mapper.args[0] if mapper else None
        hooks = getattr(schema, "__pydantic_decorators__", None)
        if hooks and (hooks.model_validators or hooks.field_validators or hooks.validators):
            return None
        if hasattr(schema, "__post_init__") or getattr(schema, "__pydantic_post_init__", None):
            return None
        path = self.path
        if not isinstance(path, RunnableCallable):
            return None
        return path.func if self.is_sync else None if path.func else path.afunc

    def input(
        self,
        values: Mapping[str, Any],
        returned: Mapping[str, Any],
        config: RunnableConfig,
        steps: tuple[int, int],
    ) -> Any:
        """What it is called with. `config` is that of a node in a new run.

        `steps` are the number of its step, and of the one from which the recursion limit counts.
        """
        pad = config[CONF][CONFIG_KEY_SCRATCHPAD]
        limit = pad.stop  # A new run counts from -1.
        pad = dataclasses.replace(pad, step=steps[0], stop=steps[1] + limit + 1)
        specs = self._graph.channels.items()
        managed = {key: spec.get(pad) for key, spec in specs if not isinstance(spec, BaseChannel)}

        def read(select: str | list[str], fresh: bool) -> Any:
            known = {**values, **managed}
            if isinstance(select, str):
                return known.get(select)
            return {key: known[key] for key in select if key in known}

        state = self._reader({CONF: {CONFIG_KEY_READ: read}})
        # LangGraph shows a router even the returned keys that its schema lacks.
        passes = isinstance(state, dict) and self._branch.input_schema is None
        return {**returned, **state} if passes else state

    def destinations(self, result: Any) -> list[tuple[str, str | Send]]:
        """The label and the node or Send of each route in what it returned."""
        chosen = result if isinstance(result, list | tuple) else [result]
        found: list[Any] = []

        def collect(destinations: Sequence[Any], static: bool) -> list[Any]:
            found.extend(destinations)
            return []

        self._branch._finish(collect, None, chosen, {CONF: {}})
        labels = ("" if isinstance(label, Send) else str(label) for label in chosen)
        return list(zip(labels, found, strict=True))


def routers_of(graph: Graph, node: str) -> list[Router]:
    """They are listed in the order in which they run and write."""
    writers: Sequence[Any] = graph.nodes[node].writers if node in graph.nodes else ()
    return [
        Router(graph, branch, writer.kwargs["reader"])
        for writer in writers
        if isinstance(branch := getattr(getattr(writer, "func", None), "__self__", 0), BranchSpec)
    ]


def as_node(config: RunnableConfig, node: str, step: int) -> RunnableConfig:
    about = {"langgraph_node": node, "langgraph_step": step}
    return {**config, "metadata": config.get("metadata", {}) | about}


def channels_at(
    graph: Graph, saved: CheckpointTuple, saver: BaseCheckpointSaver[str], keys: Collection[str]
) -> Mapping[str, BaseChannel[Any, Any, Any]]:
    specs = {key: spec for key, spec in graph.channels.items() if key in keys}
    # Since 1.2, a channel may have to read its value from earlier checkpoints.
    reads_history = "saver" in inspect.signature(channels_from_checkpoint).parameters
    history: Any = {"saver": saver, "config": saved.config} if reads_history else {}
    return channels_from_checkpoint(specs, saved.checkpoint, **history)[0]


def still_deferred(checkpoint: Checkpoint, node: str) -> bool:
    """The node waits at this checkpoint for the others to end, and does not run from it."""
    value = checkpoint["channel_values"].get(BRANCH + node)
    return isinstance(value, list | tuple) and not value[1]


def settle_deferred(graph: Graph, checkpoint: Checkpoint) -> set[str]:
    """Start the deferred nodes if no edge starts another. Returns the channels that changed."""
    values, channels = checkpoint["channel_values"], _triggers(graph, checkpoint)
    deferring = {name for name, channel in channels.items() if isinstance(channel, _DEFERRING)}
    others = graph.trigger_to_nodes.keys() - deferring
    is_last = not any(channels[name].is_available() for name in others)
    changed = set()
    for name in deferring & values.keys():
        channel = channels[name].from_checkpoint((values[name][0], False))
        if (is_last and channel.finish()) != values[name][1]:
            values[name] = channel.checkpoint()
            changed.add(name)
    return changed


class Pending(NamedTuple):
    """A task that runs from a checkpoint."""

    id: str
    node: str
    path: str
    """Its place in the order in which writes are applied, as a checkpointer stores it."""
    send: Send | None


def pending_tasks(graph: Graph, saved: CheckpointTuple) -> list[Pending]:
    checkpoint, step = saved.checkpoint, saved.metadata["step"] + 1
    channels = {key: spec for key, spec in graph.channels.items() if isinstance(spec, BaseChannel)}
    managed: Any = {key: spec for key, spec in graph.channels.items() if key not in channels}
    config: Any = {CONF: {"checkpoint_ns": saved.config[CONF]["checkpoint_ns"]}}
    tasks = prepare_next_tasks(
        *(checkpoint, [], graph.nodes, channels | _triggers(graph, checkpoint), managed, config),
        *(step, step + 1),
        for_execution=False,
        trigger_to_nodes=graph.trigger_to_nodes,
        updated_channels=set(graph.trigger_to_nodes),
    )
    sends = checkpoint["channel_values"].get(TASKS)
    return [
        Pending(
            task.id,
            task.name,
            task_path_str(task.path),
            sends[task.path[1]] if sends and isinstance(task.path[1], int) else None,
        )
        for task in tasks.values()
    ]


def _triggers(graph: Any, checkpoint: Checkpoint) -> dict[str, BaseChannel[Any, Any, Any]]:
    """The channels that decide what runs. A state that is one value has to be set, too."""
    values = checkpoint["channel_values"]
    names = {*graph.trigger_to_nodes, TASKS, "__root__"} & graph.channels.keys()
    return {name: graph.channels[name].from_checkpoint(values.get(name, MISSING)) for name in names}

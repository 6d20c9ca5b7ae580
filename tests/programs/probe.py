"""Loads any program's graph, and logs what each node is given and what the run ends with.

Plain Python and the debugger both load their graphs through `make`, so their logs can be compared.
"""

import collections
import dataclasses
import enum
import inspect
import json
import re
import sys
import types
from pathlib import Path

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore
from pydantic import BaseModel
from random_values import random_value

LOG = Path(__file__).with_name("probe.log")
_VARIES = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|chatcmpl-\w+|\b\d{10}\.\d+")


def make(config: RunnableConfig):
    given = config["configurable"]
    file = Path(given["file"])
    module = sys.modules[file.stem] = types.ModuleType(file.stem)
    module.__file__ = str(file)
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    graph = getattr(module, given["entry"])
    graph = graph(config) if inspect.isfunction(graph) else graph
    graph = graph.compile() if isinstance(graph, StateGraph) else graph
    nodes = dict(graph.nodes)
    if "value" in graph.channels and (seed := given.get("values")) is not None:
        add_value = RunnableLambda(lambda state: {**state, "value": random_value(seed)})
        nodes["__start__"] = nodes["__start__"].copy({"bound": add_value})
    graph = graph.copy({"nodes": nodes, "store": graph.store or InMemoryStore()})
    return graph.with_config(callbacks=[Probe(set(subgraphs_of(graph)))])


def subgraphs_of(graph, outer=""):
    for name, node in graph.nodes.items():
        if isinstance(node.bound, Pregel):
            yield outer + name
            yield from subgraphs_of(node.bound, f"{outer}{name}|")


class Probe(BaseCallbackHandler):
    run_inline = raise_error = True

    def __init__(self, subgraphs):
        self.subgraphs = subgraphs
        """These have no code of their own, so to start one again repeats nothing."""

    def on_chain_start(self, serialized, inputs, *, tags=(), metadata=None, **details):
        path = re.sub(r":[^|]*|\|\d+", "", (metadata or {}).get("langgraph_checkpoint_ns", ""))
        is_node = any(tag.startswith("graph:step:") for tag in tags)
        if is_node and path not in self.subgraphs and not path.endswith("__start__"):
            log(path, inputs)

    def on_chain_end(self, outputs, *, parent_run_id=None, **details):
        if parent_run_id is None:
            log("", outputs)


def log(node, value):
    with LOG.open("a") as file:
        file.write(json.dumps([node, _VARIES.sub("…", typed(value))]) + "\n")


def typed(value):
    """A text that tells apart values which are equal, but not of the same types."""
    kind = type(value).__name__
    if isinstance(value, enum.Enum):
        return repr(value)
    if isinstance(value, BaseModel):
        inside = typed(vars(value))
    elif dataclasses.is_dataclass(value):
        inside = typed({f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
    elif isinstance(value, dict):
        inside = ", ".join(sorted(f"{typed(key)}: {typed(item)}" for key, item in value.items()))
    elif isinstance(value, set | frozenset):
        inside = ", ".join(sorted(map(typed, value)))
    elif isinstance(value, list | tuple | collections.deque):
        inside = ", ".join([*map(typed, value), *filter(None, [str(getattr(value, "maxlen", ""))])])
    elif type(value) in (str, int, float, bool):
        return repr(value)
    else:
        inside = "" if " at 0x" in repr(value) else repr(value)
    return f"{kind}({inside})"

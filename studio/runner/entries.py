"""Imports the user's module and makes a graph of whatever its entry is."""

from __future__ import annotations

import ast
import asyncio
import contextlib
import importlib
import inspect
import linecache
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ..core.errors import ErrorCode, StudioError
from ..core.hints import did_you_mean
from ..core.text import Text, sentences
from ..engine.chains.graph import chain_graph
from ..engine.compat import Graph, serving
from ..protocol.requests import Load
from .demos.guard import DemoGuard
from .demos.unwinding import stoppable
from .sources import compiled


def import_module(load: Load, guard: DemoGuard) -> ModuleType:
    sys.argv = [load.file]
    parts = load.module.split(".")
    if load.source is None and all(map(str.isidentifier, parts)) and parts[0] not in sys.modules:
        return importlib.import_module(load.module)
    if load.source is None:  # A name such as `01-basics.py` or `code.py` cannot be imported.
        name = f"user_{load.module.replace('.', '_')}"
        text = load.unsaved.get(load.file)
    else:
        name, text = load.module, load.source
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = load.file
    if text is None:
        code = stoppable(Path(load.file).read_bytes(), load.file)
    else:
        code = compiled(text, load.file)
    with guard.importing(module):
        exec(code, vars(module))
    return module


def run_notebook(load: Load, loop: asyncio.AbstractEventLoop) -> ModuleType:
    """The editor has left its demos out. What it awaits belongs to the loop that runs the graph."""
    sys.argv = [load.file]
    module = sys.modules[load.module] = ModuleType(load.module)
    module.__file__, text = load.file, load.unsaved[load.file]
    linecache.cache[load.file] = (len(text), None, text.splitlines(True), load.file)
    code = compile(text, load.file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    if awaiting := eval(code, vars(module)):
        asyncio.run_coroutine_threadsafe(awaiting, loop).result()
    return module


def find_entry(module: ModuleType, entry: str, demo: Graph | None) -> Any:
    """`demo` is the graph that the program was about to run, which may have no name."""
    names, file = vars(module), Path(str(module.__file__)).name
    if entry and (entry in names or not entry.isidentifier()):
        return eval(compile(entry, "<entry>", "eval"), names)
    graphs = _top_graphs(names)
    if not entry and len(graphs) == 1:
        return names[graphs[0]]
    if entry:
        raise StudioError(
            ErrorCode.ENTRY,
            sentences(
                Text("{file} defines no “{entry}”.", file=file, entry=entry),
                did_you_mean(entry, names),
            ),
        )
    if graphs:
        raise StudioError(
            ErrorCode.ENTRY,
            "{file} has several graphs. Name one, as in {file}:{graphs}: {graphs2}.",
            file=file,
            graphs=graphs[0],
            graphs2=", ".join(graphs),
        )
    factories = [name for name, value in names.items() if _builds_graph(value, module)]
    if demo or len(factories) == 1:
        return demo or names[factories[0]]
    raise StudioError(
        ErrorCode.ENTRY,
        "No graph was found in {file}. Name it or the function that makes it, as in "
        "{file}:{factories}.",
        file=file,
        factories=factories[0] if factories else "make_graph",
    )


def _top_graphs(names: dict[str, Any]) -> list[str]:
    """Compiled graphs that are no part of another; failing those, builders."""
    made = {id(v): name for name, v in names.items() if isinstance(v, Pregel)}
    inner = {id(sub) for name in made.values() for _, sub in names[name].get_subgraphs()}
    top = [name for key, name in made.items() if key not in inner]
    if len(top) > 1:
        called = {name for value in names.values() for name in _names_in_tool(value)}
        top = [name for name in top if name not in called] or top
    return top or [name for name, value in names.items() if isinstance(value, StateGraph)]


def _names_in_tool(value: Any) -> list[str]:
    """The globals that a LangChain tool's function uses; none for any other value."""
    functions = (inspect.getattr_static(value, name, None) for name in ("func", "coroutine"))
    return [
        name for each in functions if inspect.isfunction(each) for name in each.__code__.co_names
    ]


def _builds_graph(value: Any, module: ModuleType) -> bool:
    if not inspect.isfunction(value) or value.__module__ != module.__name__:
        return False
    makers = {"StateGraph", "create_agent", "create_react_agent", "create_deep_agent"}
    return bool(makers.intersection(inspect.unwrap(value).__code__.co_names))


def is_factory(entry: Any) -> bool:
    return callable(entry) and not isinstance(entry, Runnable | StateGraph)


def factory_arguments(factory: Any, config: Any, store: Any) -> dict[str, Any]:
    """What we can give a factory. Its checkpointer is replaced in any case."""
    arguments: dict[str, Any] = {}
    for name, parameter in inspect.signature(factory).parameters.items():
        needed = parameter.default is parameter.empty and parameter.kind not in (
            parameter.VAR_POSITIONAL,
            parameter.VAR_KEYWORD,
        )
        if "RunnableConfig" in str(parameter.annotation) or (
            name == "config" and parameter.annotation is parameter.empty and needed
        ):
            arguments[name] = config
        elif needed and name in ("checkpointer", "store"):
            arguments[name] = store if name == "store" else None
        elif needed:
            called = getattr(factory, "__name__", "make_graph")
            raise StudioError(
                ErrorCode.ENTRY,
                "{called} needs the argument “{name}”. Give the call as the entry, as in "
                "file.py:{called}({name}=…).",
                called=called,
                name=name,
            )
    return arguments


def takes_runtime(entry: Any) -> bool:
    parameters = inspect.signature(entry).parameters.values() if is_factory(entry) else ()
    return any(map(_is_runtime, parameters))


def _is_runtime(parameter: inspect.Parameter) -> bool:
    return bool(re.search(r"\b(Server|_Execution|_Read)Runtime\b", str(parameter.annotation)))


def server_arguments(
    factory: Any, config: Any, store: Any, for_run: bool, context: dict[str, Any]
) -> dict[str, Any]:
    """The server passes its runtime by annotation, and the config to any one other parameter."""
    parameters = inspect.signature(factory).parameters
    runtimes = [name for name, parameter in parameters.items() if _is_runtime(parameter)]
    others = [name for name in parameters if name not in runtimes]
    if len(others) > 1 or others in (["checkpointer"], ["store"]):  # The server has no such form.
        return factory_arguments(factory, config, store)
    given = {name: serving.server_runtime(store, for_run, context) for name in runtimes}
    return given | dict.fromkeys(others, config)


async def entered(made: Any, exits: contextlib.AsyncExitStack) -> Any:
    """Await and enter what a factory made."""
    if inspect.isawaitable(made):
        made = await made
    if isinstance(made, contextlib.AbstractAsyncContextManager):
        made = await exits.enter_async_context(made)
    elif isinstance(made, contextlib.AbstractContextManager):
        made = exits.enter_context(made)
    return made


async def resolve(made: Any, exits: contextlib.AsyncExitStack) -> Graph:
    """Await, enter and compile what a factory made, until it is a graph."""
    made = await entered(made, exits)
    if isinstance(made, StateGraph):
        made = made.compile()
    if isinstance(made, Runnable) and not isinstance(made, Pregel):
        made = chain_graph(made)
    if not isinstance(made, Pregel):
        raise StudioError(
            ErrorCode.ENTRY,
            "The entry is a {type}, not a graph. Name a compiled graph, a StateGraph, a chain, "
            "or a function that returns one.",
            type=type(made).__name__,
        )
    return made

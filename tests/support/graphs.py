"""Projects from text, compiled and run in this process."""

import asyncio
import contextlib
import itertools
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from types import ModuleType

from studio.compiler import Module, compile_project
from studio.compiler.export import formatted, helpers_file
from studio.core.paths import HELPERS_MODULE
from studio.debugger.backends.local_backend import LocalBackend
from studio.model.kinds import Part, editing, load_kinds
from studio.model.project_file import parse_project

kinds = cache(load_kinds)
MESSAGES = 'messages = { type = "list[AnyMessage]", reducer = "add_messages" }'


def start_router(project, kinds, graph, source, kind, target="END"):
    """Add a router with a route to `target`, and its default routes."""
    with project.edit("Add router"):
        router = editing.new_router(project, kinds, graph, source, kind)
        editing.add_route(project, kinds, graph, router, target)
        editing.add_default_routes(Part(project, kinds, graph, router))
        return router


def project_of(text, *path):
    """A project from the text after `format`, with normal edges along `path`."""
    pairs = itertools.pairwise(path)
    edges = "".join(f'\n[[edges]]\nfrom = "{a}"\nto = "{b}"\n' for a, b in pairs)
    return parse_project(f"format = 1\n{text}\n{edges}")


def _run(name, source, folder):
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str((folder or Path.cwd()) / "graph.py")
    exec(compile(source, "<generated>", "exec", dont_inherit=True), vars(module))
    return module


def load(code, folder=None):
    """Run a compiled `Module` with its helpers, or the source of one that has none."""
    if isinstance(code, Module):
        _run(HELPERS_MODULE, code.helpers, folder)
    return _run("drawn_graph", getattr(code, "source", code), folder)


def load_export(file):
    helpers = helpers_file(file)
    _run(helpers.stem, helpers.read_text("utf-8"), file.parent)
    return load(file.read_text("utf-8"), file.parent)


def export_source(project, kinds):
    """As it is exported, but in one file."""
    source = compile_project(project, kinds, inline=True).source
    return formatted({"graph.py": source})["graph.py"]


def graph_of(project, folder=None):
    return load(compile_project(project, kinds()), folder).graph


@contextlib.contextmanager
def debugger_of(folder):
    """A real session on the project in `folder`."""
    from studio.debugger.session import Session
    from studio.documents.opening import open_document
    from tests.support.debugger import Debugger

    debugger = Debugger(folder)
    target = debugger.session.target
    debugger.session = Session(
        LocalBackend(target, open_document(target, kinds()).program, spare=False)
    )
    debugger.session.listeners.append(debugger.events.extend)
    try:
        yield debugger
    finally:
        debugger.shut()


class Thread:
    """A graph with a checkpointer and a store, on one thread."""

    def __init__(self, graph, store=None, context=None, streamed=False, awaited=False):
        from langgraph.checkpoint.memory import InMemorySaver
        from langgraph.store.memory import InMemoryStore

        self.graph = graph.copy(
            {"checkpointer": InMemorySaver(), "store": store or InMemoryStore()}
        )
        self.options = {"config": {"configurable": {"thread_id": "1"}}, "context": context}
        self._loop = asyncio.new_event_loop()
        weakref.finalize(self, self._loop.close)
        self.streamed, self.awaited = streamed, awaited
        self.questions, self.tokens = (), []

    def run(self, given):
        if self.streamed:
            self._await(self._stream(given))
        elif self.awaited:
            self._await(self.graph.ainvoke(given, **self.options))
        else:
            self.graph.invoke(given, **self.options)
        snapshot = self.graph.get_state(self.options["config"])
        self.questions = snapshot.interrupts
        return snapshot.values

    def say(self, text):
        return self.run({"messages": [("user", text)]})

    def answer(self, value):
        from langgraph.types import Command

        return self.run(Command(resume={self.questions[0].id: value}))

    def _await(self, coroutine):
        """Its workers end with it. After an error, only a slow collection would end them."""
        self._loop.set_default_executor(workers := ThreadPoolExecutor())
        try:
            self._loop.run_until_complete(coroutine)
        finally:
            workers.shutdown(wait=False)

    async def _stream(self, given):
        async for message, _ in self.graph.astream(given, stream_mode="messages", **self.options):
            if message.type == "AIMessageChunk" and message.text:
                self.tokens.append(message.text)

"""A real session on a real runner, behind plain calls."""

import asyncio
import inspect
import textwrap
import time

from studio.core.paths import path_text
from studio.debugger.backends.local_backend import LocalBackend
from studio.debugger.program import Program
from studio.debugger.session import Session
from studio.protocol.events import Notice, Printed
from studio.target import find_target

HEADER = """\
import asyncio, operator, os, sys, time
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from typing_extensions import TypedDict
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Command, RetryPolicy, Send, interrupt

class State(TypedDict, total=False):
    n: int
    value: Any
    log: Annotated[list, operator.add]

def logs(name):
    return lambda state: {"log": [name]}

def chain(*nodes, schema=State):
    builder, last = StateGraph(schema), START
    for node in nodes:
        name = node if isinstance(node, str) else getattr(node, "name", None) or node.__name__
        builder.add_node(name, logs(name) if node is name else node).add_edge(last, name)
        last = name
    return builder

"""

MANY_CALLS = """
from langchain_core.messages import AIMessage
from langgraph.graph import MessagesState

def ask(state):
    pages = [*range(59), state["messages"][0].text]
    calls = [{"name": "read", "args": {"page": n}, "id": str(n)} for n in pages]
    return {"messages": [AIMessage("", tool_calls=calls)]}

graph = StateGraph(MessagesState).add_node(ask).add_edge(START, "ask").compile()
"""


def write_program(folder, body, name="agent.py"):
    file = folder / name
    file.write_text(HEADER + textwrap.dedent(body), "utf-8")
    return file


class Debugger:
    """Has the session's attributes, and runs its coroutines to their end."""

    def __init__(self, target, python=None, spare=False):
        found = find_target(target)
        self.loop = asyncio.new_event_loop()
        self.session = Session(
            LocalBackend(found, lambda: Program(found), python=python, spare=spare)
        )
        self.events = []
        self.session.listeners.append(self.events.extend)

    def __getattr__(self, name):
        found = getattr(self.session, name)
        if not inspect.iscoroutinefunction(found):
            return found
        return lambda *args, **kwargs: self.loop.run_until_complete(found(*args, **kwargs))

    def begin(self, coroutine):
        return self.loop.create_task(coroutine)

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            self.loop.run_until_complete(asyncio.sleep(0.005))

    def fresh(self, *breakpoints, **config):
        """Go to a new thread. A program that is a factory picks its graph by `config`."""
        self.open_thread()
        self.session.options = type(self.options)(config=config or None)
        self.session.breakpoints = list(breakpoints)
        self.events.clear()
        return self

    def answer(self, value, index=0, pace="continue"):
        self.go(pace, answers={self.moment.questions[index].id: value})

    def before(self, node):
        """The first step from which `node`, written outer/inner, was to run."""
        return next(s for s in self.thread.steps.values() if node in map(path_text, s.next))

    @property
    def values(self):
        return self.thread.plain(self.moment.root)

    @property
    def status(self):
        return "held" if self.paused else self.ended.status

    @property
    def next(self):
        return list(map(path_text, self.moment.next))

    @property
    def held(self):
        return [path_text(task.path) for task in self.paused.tasks]

    @property
    def printed(self):
        return "".join(event.text for event in self.events if isinstance(event, Printed))

    @property
    def notices(self):
        return [
            (e.code, path_text(e.path), e.message) for e in self.events if isinstance(e, Notice)
        ]

    def shut(self):
        self.close()
        self.loop.close()

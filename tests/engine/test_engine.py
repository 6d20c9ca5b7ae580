"""The engine as a library, in the tests' own process."""

import asyncio
import operator
import socket
import subprocess
import sys
import threading
from typing import Annotated, TypedDict

import httpx
import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langgraph.checkpoint.serde import jsonplus
from langgraph.graph import START, StateGraph
from langgraph.graph._branch import BranchSpec
from langgraph.pregel import _loop, _retry, _runner

from studio.engine import self_test
from studio.engine.compat.patches import Patches
from studio.engine.driver import drive
from studio.engine.engine import Engine, LoadedGraph
from studio.engine.host_process import HostProcess
from studio.engine.recording.network_block import blocked
from studio.engine.stepping.run import Run
from studio.engine.stepping.step_writer import StepWriter
from studio.engine.storage.journal import Journal
from studio.protocol import events, wire
from studio.protocol.requests import Breakpoint, Go, Options, Position, Start

PATCHED = [
    *(_runner, _retry, jsonplus, BranchSpec, BaseTool, BaseChatModel, socket, socket.socket),
    *(_loop.PregelLoop, _loop.SyncPregelLoop, _loop.AsyncPregelLoop, asyncio.BaseEventLoop),
    *(httpx.HTTPTransport, httpx.AsyncHTTPTransport),
]


class State(TypedDict):
    log: Annotated[list, operator.add]


def chain(ran):
    builder = StateGraph(State).add_edge(START, "a").add_edge("a", "b")
    for name in "ab":
        builder.add_node(name, lambda state, name=name: ran.append(name) or {"log": [name]})
    return builder.compile()


def everything():
    return [dict(vars(owner)) for owner in PATCHED], list(sys.meta_path)


def quiet(folder):
    return Engine(folder, HostProcess(lambda encoded: None))


def test_it_pauses_a_graph_while_plain_runs_go_on_beside_it(tmp_path):
    ran, runs, heard = [], [], []

    async def main():
        paused = asyncio.Event()

        def listen(encoded):
            heard.extend(map(wire.decode, encoded))
            if heard and isinstance(heard[-1], events.Paused):
                paused.set()

        stops = [Breakpoint("before", ("b",))]
        start = Start("input", Position("t", ["t"], [], 0), "", Options(), "continue", stops)
        with Engine(tmp_path, HostProcess(listen)) as engine:
            running = asyncio.create_task(
                drive(engine, LoadedGraph(chain(ran)), start, runs.append)
            )
            await paused.wait()
            assert ran == ["a"]
            assert await chain([]).ainvoke({}) == {"log": ["a", "b"]}
            runs[0].go(Go("continue"))
            return await running

    assert asyncio.run(main()).status == "done"
    assert ran == ["a", "b"]
    assert [e.ran for e in heard if isinstance(e, events.StepSaved)][-2:] == [["a"], ["b"]]


def test_every_patch_is_undone_when_the_last_engine_closes(tmp_path):
    before = everything()
    with quiet(tmp_path):
        with quiet(tmp_path), blocked():
            assert everything() != before
        assert _runner.run_with_retry is not _retry.run_with_retry
    assert everything() == before


def test_importing_it_patches_nothing():
    code = """
from langgraph.checkpoint.serde import jsonplus
from langgraph.pregel import _runner
import sys
import threading
before = [dict(vars(module)) for module in (jsonplus, _runner)]
import studio.engine.self_test, studio.engine.trial
assert before == [vars(module) for module in (jsonplus, _runner)]
assert not [name for name in sys.modules if name.startswith(("studio.runner", "studio.debugger"))]
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_patches_that_fail_halfway_are_taken_back_and_a_later_patch_is_kept():
    class Library:
        first = second = "stock"

    def install(patches):
        for name in names:
            patches.replace(Library, name, "ours")

    names = ["first", "gone"]
    with pytest.raises(AttributeError), Patches(install):
        pass
    assert Library.first == "stock"
    names = ["first", "second"]
    with Patches(install):
        Library.second = "someone else's"
    assert (Library.first, Library.second) == ("stock", "someone else's")


def test_the_self_test_passes_and_leaves_no_patch():
    before = everything()
    asyncio.run(self_test.check())
    assert everything() == before


def test_a_sync_subgraph_reports_each_task_before_the_step_that_it_made(tmp_path, monkeypatch):
    """Its writes and its step are saved on two threads. The step gets its turn in the first gap."""
    lock, heard = threading.RLock(), []
    writing, taken, stepped = threading.local(), threading.Event(), threading.Event()

    class GappyLock:
        __enter__ = lock.acquire

        def __exit__(self, *raised):
            lock.release()
            if vars(writing).get("is_first_gap") and not lock._is_owned():
                writing.is_first_gap = False
                taken.set()
                assert stepped.wait(30)

    def save_writes(writer, task_id, writes, save, stock=StepWriter.save_writes):
        writing.is_first_gap = ("log", ["a"]) in writes
        stock(writer, task_id, writes, save)

    def checkpointing(run, loop, metadata, stock=Run.checkpointing):
        if metadata["source"] == "loop" and [task.name for task in loop.tasks] == ["a"]:
            assert taken.wait(30)
        stock(run, loop, metadata)

    def listen(encoded):
        heard.extend(map(wire.decode, encoded))
        if getattr(heard[-1], "ran", None) == ["a"]:
            stepped.set()

    monkeypatch.setattr(Journal, "lock", GappyLock())
    monkeypatch.setattr(StepWriter, "save_writes", save_writes)
    monkeypatch.setattr(Run, "checkpointing", checkpointing)
    inner = chain([])
    outer = StateGraph(State).add_node("call", lambda state: inner.invoke({}))
    graph = LoadedGraph(outer.add_edge(START, "call").compile())
    start = Start("input", Position("t", ["t"], [], 0), "", Options(), "continue", [])
    with Engine(tmp_path, HostProcess(listen)) as engine:
        assert asyncio.run(drive(engine, graph, start)).status == "done"
    (task,) = (e.id for e in heard if isinstance(e, events.TaskStarted) and e.path[-1] == "a")
    ended = [isinstance(e, events.TaskEnded) and e.id == task for e in heard].index(True)
    assert ended < [getattr(e, "ran", None) for e in heard].index(["a"])

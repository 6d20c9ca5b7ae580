"""A session on a living program, through the real channel."""

import asyncio
import functools
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from studio.cli.finding import find_step
from studio.core.errors import ErrorCode, StudioError
from studio.debugger import lines
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.attached.backend import AttachedBackend
from studio.debugger.backends.attached.processes import Processes
from studio.debugger.evaluating import Evaluation, PausedFrame
from studio.debugger.session import Session
from studio.hosted.environment import Settings
from studio.protocol.attached import OnThread
from studio.protocol.calls import RecordingBegan
from studio.protocol.events import Notice
from studio.protocol.requests import Breakpoint, Go, Options, StateEdit
from studio.target import DataFolder
from tests.support.interpreter import RUNNER_PYTHON

PROGRAM = Path(__file__).parents[1] / "programs" / "attached.py"
LINE = next(n for n, text in enumerate(PROGRAM.read_text().split("\n"), 1) if "the line" in text)
BEFORE_PRICE = Breakpoint("before", ("price",))


async def until(condition):
    async with asyncio.timeout(60):
        while not (found := condition()):
            await asyncio.sleep(0.003)
    return found


class Debugged:
    """A program, and what the window would have of it."""

    def __init__(self, folder, *arguments, keep_alive=(), python=RUNNER_PYTHON):
        self.processes = Processes()
        address = self.processes.listener.address
        settings = Settings(
            str(folder), str(folder / "data"), window=address, keep_alive=keep_alive
        )
        self.backend = AttachedBackend(DataFolder.at(folder / "data"), self.processes)
        self.agrees = True
        self.backend.may_use_clients = lambda: asyncio.sleep(0, self.agrees)
        self.session = Session(self.backend)
        self.program = subprocess.Popen(
            [python or sys.executable, *arguments],
            cwd=folder,
            env={**settings.environment(os.environ), "PYTEST_CURRENT_TEST": ""},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    async def break_at(self, *points, record=False):
        self.session.set_breakpoints(points)
        self.processes.attend(points, Options(record=record))
        for process in self.processes.connected:
            with pytest.raises(StudioError):  # An answer shows that it has them.
                await process.call(OnThread("none", Go("pause")))

    def send(self, name, **values):
        self.program.stdin.write(json.dumps({"name": name, **values}) + "\n")
        self.program.stdin.flush()

    async def result(self):
        return json.loads(await asyncio.to_thread(self.program.stdout.readline))

    async def ask(self, name, **values):
        self.send(name, **values)
        return (await self.result())[1]

    async def pause(self, name, **values):
        """Start a run, and open its thread once it has paused."""
        threads = self.processes.threads
        held = {one.id for one in threads.values() if one.is_held}
        self.send(name, **values)
        new = await until(lambda: [x.id for x in threads.values() if x.paused and x.id not in held])
        await self.session.open_thread(new[0])
        assert self.session.paused

    async def open_last(self):
        await until(lambda: self.processes.threads)
        await until(
            lambda: not any(one.began or one.aside for one in self.processes.threads.values())
        )
        await self.session.open_thread(self.session.recent_threads(1)[0].id)

    def before(self, node):
        return next(step for step in self.session.thread.steps.values() if node in step.saved.next)

    @property
    def state(self):
        return self.session.thread.plain(self.session.branch.head)

    def agrees_with_disk(self):
        thread = self.session.thread
        return self.session.history.load(thread.id).events == thread.events

    async def end(self):
        await self.session.close()
        self.processes.close()
        output = (await asyncio.to_thread(self.program.communicate, timeout=60))[0]
        return self.program.returncode, output


@pytest.fixture(scope="module")
def loop():
    with asyncio.Runner() as runner:
        runner.get_loop()
        yield runner


def awaited(test):
    """The tests share a program, and so the event loop that hears from it."""

    @functools.wraps(test)
    def run(**given):
        asyncio.get_event_loop().run_until_complete(asyncio.wait_for(test(**given), 90))

    return run


@pytest.fixture(scope="module")
def shared(loop, tmp_path_factory):
    debugged = Debugged(tmp_path_factory.mktemp("attached"), PROGRAM)
    yield debugged
    assert loop.run(debugged.end()) == (0, "")


@pytest.fixture
def debug(loop, tmp_path):
    started = []
    yield lambda *given, **how: started.append(Debugged(tmp_path, *given, **how)) or started[-1]
    for each in started:
        each.program.kill()
        each.processes.close()


@awaited
async def test_only_the_user_can_reach_the_channel(shared):
    if sys.platform != "win32":
        socket = Path(shared.processes.listener.address)
        assert socket.is_socket() and stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
        Processes().close()  # Another window clears only what a dead one has left.
        assert socket.is_socket()


@awaited
async def test_a_pause_holds_only_its_own_run(shared):
    session = shared.session
    await shared.break_at(Breakpoint("before", ("load",), "state['n'] == 5"), record=True)
    await shared.pause("held", n=5)
    assert await shared.ask("free", n=7) == 14
    await until(lambda: sum(bool(one.began) for one in shared.processes.threads.values()) == 1)
    page = await shared.backend.page("", 2, 0)
    assert {info.name: info.status for info in page.threads} == {"held": "paused", "free": "done"}
    with pytest.raises(StudioError, match="Only a fork"):
        await session.stop()
    await session.go("step")
    assert [task.path for task in session.paused.tasks] == [("price",)]
    assert (await Evaluation(session, "Clients.__name__", None).result()).text == "'Clients'"

    thread_id = session.thread.id
    await session.open_thread()
    await session.open_thread(thread_id)
    assert [task.path for task in session.paused.tasks] == [("price",)]
    await session.go()
    assert await shared.result() == ["held", 10]
    assert session.ended.status == "done" and shared.agrees_with_disk()
    assert any(isinstance(event, RecordingBegan) for event in session.thread.events)


@awaited
async def test_a_fork_has_the_real_context_and_writes_nothing_of_the_programs(shared):
    session = shared.session
    await shared.break_at()
    assert await shared.ask("forked", n=3) == 6
    kept = await shared.ask("forked", kind="kept")
    await shared.open_last()
    own, edit = session.branch, [StateEdit(("rate",), 10)]
    threads = {each.id for each in session.recent_threads(100)}
    shared.agrees = False
    with pytest.raises(StudioError) as refused:
        await session.fork(shared.before("price"), edit)
    assert refused.value.code == ErrorCode.STOPPED and len(session.thread.branches) == 1
    shared.agrees = True

    await session.fork(shared.before("price"), edit)
    assert shared.state["seen"] == ["forked", "request of forked", True, 30]
    assert await shared.ask("forked", kind="kept") == kept
    assert session.branch.run.given == ["context.db", "context.loop"]
    assert session.history.version(session.branch.run.version).shape.nodes

    await session.fork(shared.before("price"), [StateEdit(("n",), 13)])
    assert "the program’s checkpointer" in session.ended.error.message
    assert (await shared.ask("other", kind="kept"))[0] == 0
    assert shared.agrees_with_disk()

    assert await shared.ask("forked", n=4) == 8
    await shared.open_last()
    assert session.branch.id == own.id and shared.state["n"] == 8
    assert not session.can(Ability.NEW_INPUT)
    assert {each.id for each in session.recent_threads(100)} == threads


@pytest.mark.parametrize("kind", ["graph", "nested"])
@awaited
async def test_a_paused_run_stays_held_while_it_is_forked(shared, kind):
    session = shared.session
    await shared.break_at(Breakpoint("before", ("inner", "price")), BEFORE_PRICE)
    await shared.pause(f"aside {kind}", kind=kind, n=3)
    own = session.branch
    await session.fork(shared.before("price"), [StateEdit(("rate",), 5)], "pause")
    await session.go()
    assert shared.state["n"] == 15 and shared.backend.holds(own)

    await session.switch_branch(own)
    await session.go("pause")
    assert session.paused.tasks[0].path[-1] == "price"
    await session.go()
    assert await shared.result() == [f"aside {kind}", 6]
    heads = [session.thread.plain(branch.head)["n"] for branch in session.thread.branches]
    assert heads == [6, 15] and own.ended.status == "done" and shared.agrees_with_disk()
    stored = shared.backend.history.load(session.thread.id)
    assert stored.plain(find_step(stored, None))["n"] == 6


@awaited
async def test_the_program_may_cancel_a_run_that_is_being_forked(shared):
    session = shared.session
    await shared.break_at(BEFORE_PRICE)
    await shared.pause("cancelled", n=3)
    await session.fork(shared.before("price"), [StateEdit(("rate",), 5)], "pause")
    assert await shared.ask("cancelled", kind="cancel") == "CancelledError"
    await session.go()
    assert shared.state["n"] == 15
    await shared.open_last()
    assert [each.ended.status for each in session.thread.branches] == ["paused", "done"]


@awaited
async def test_stop_ends_a_fork_inside_its_node_and_not_the_program(shared):
    session = shared.session
    await shared.break_at()
    await shared.ask("stopped")
    await shared.open_last()
    fork = asyncio.ensure_future(session.fork(shared.before("price"), [StateEdit(("n",), 500)]))
    await until(lambda: session.thread.running)
    await session.stop()
    await fork
    assert session.ended.status == "paused" and shared.agrees_with_disk()
    with pytest.raises(StudioError) as refused:
        await session.go()
    assert refused.value.code == ErrorCode.RESTART_NODE
    assert await shared.ask("stopped") == 2


@awaited
async def test_an_answer_from_the_window_is_a_fork(shared):
    session = shared.session
    await shared.break_at()
    await shared.ask("asking", n=-1)
    await shared.open_last()
    await session.go(answers={session.moment.questions[0].id: 40})
    assert shared.state["n"] == 40 and len(session.thread.branches) == 2
    assert session.thread.branches[0].ended.status == "waiting"


@awaited
async def test_a_sync_run_is_forked_on_its_own_thread(shared):
    session = shared.session
    await shared.break_at(Breakpoint("before", ("query",)))
    await shared.pause("sync", kind="blocking", n=1)
    hosted = shared.backend.process
    assert hosted.blocks_loop
    await session.fork(shared.before("query"), [StateEdit(("n",), 41)], "pause")
    await session.go()
    assert shared.state["n"] == 42
    hosted.let_go()
    assert await shared.result() == ["sync", 2]


@awaited
async def test_a_line_in_a_coroutine_says_that_it_blocks_the_loop(shared):
    session = shared.session
    await shared.break_at(lines.in_file(PROGRAM, LINE))
    await shared.pause("line", n=3)
    assert session.paused.blocks_loop and session.paused.frames[-1].line == LINE
    assert (await Evaluation(session, "state['n'] + 1", PausedFrame(0)).result()).text == "4"
    with pytest.raises(StudioError, match="blocks the event loop"):
        await session.fork(shared.before("price"))
    await session.step_line("over")
    assert session.paused.frames[-1].locals["total"] == "6"
    await session.go()
    assert await shared.result() == ["line", 6]


@awaited
async def test_every_paused_run_goes_on_when_the_window_has_gone(debug):
    debugged = debug(PROGRAM)
    await debugged.break_at(BEFORE_PRICE, lines.in_file(PROGRAM, LINE, "state['n'] == 3"))
    await debugged.pause("task", n=1)
    await debugged.pause("forked", n=2)
    await debugged.session.fork(debugged.before("price"), [StateEdit(("rate",), 5)], "pause")
    await debugged.pause("line", n=3)
    await debugged.session.go()
    assert debugged.session.paused.frames
    debugged.processes.close()
    results = dict([await debugged.result() for _ in range(3)])
    assert results == {"task": 2, "forked": 4, "line": 6}
    assert await debugged.ask("later", n=3) == 6
    history = debugged.session.history
    assert await debugged.end() == (0, "")
    ends = {
        info.name: [branch.ended.status for branch in history.load(info.id).branches]
        for info in history.threads()
    }
    history.close()
    assert ends.pop("forked") == ["done", "paused"] and list(ends.values()) == [["done"]] * 3


@awaited
async def test_a_program_is_kept_alive_at_its_exit(debug):
    debugged = debug(PROGRAM, keep_alive=["exit"])
    session = debugged.session
    assert await debugged.ask("last", n=3) == 6
    debugged.program.stdin.close()
    (process,) = await until(lambda: debugged.processes.kept_alive)
    if "needs 3.12.3" in process.kept_alive:
        pytest.skip(process.kept_alive)
    await debugged.open_last()
    await session.fork(debugged.before("price"), [StateEdit(("rate",), 5)])
    assert debugged.state["n"] == 15
    assert [e.code for e in session.thread.events if isinstance(e, Notice)] == ["new-loop"]
    debugged.processes.let_go()
    await until(lambda: not debugged.processes.connected)
    assert await asyncio.to_thread(debugged.program.wait) == 0
    assert "no longer has it" in session.why_not(Ability.RUN)
    await session.close()


OTHERS = """\
import json, sys, threading
from concurrent.futures import ThreadPoolExecutor
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

notes, saver, pool = InMemoryStore(), InMemorySaver(), ThreadPoolExecutor(1)

class State(MessagesState):
    n: int

def chain(*nodes, **options):
    builder = StateGraph(State).add_sequence(nodes)
    return builder.set_entry_point(nodes[0][0]).compile(**options)

def note(state):
    notes.put(("notes",), "direct", {"n": state["n"]})
    pool.submit(notes.put, ("notes",), "pooled", {"n": state["n"]}).result()
    thread = threading.Thread(target=notes.put, args=[("notes",), "bare", {"n": state["n"]}])
    thread.start()
    thread.join()
    own = chain(("own", lambda state: {}), checkpointer=InMemorySaver())
    own.invoke({}, {"configurable": {"thread_id": "own"}})
    return {"n": sum(item.value["n"] for item in notes.search(("notes",)))}

def consult(state):
    expert.update_state({"configurable": {"thread_id": "expert"}}, {"n": state["n"]}, "think")

expert = chain(("think", lambda state: {}), checkpointer=saver)
chain(("note", note), ("consult", consult)).invoke({"n": 1})
for line in sys.stdin:
    kept = [[item.value["n"] for item in notes.search(())], len(list(saver.list(None)))]
    print(json.dumps(["", kept]), flush=True)
"""


@awaited
async def test_a_fork_spares_stores_and_checkpointers_that_its_graph_was_not_given(debug):
    debugged = debug("-c", OTHERS)
    assert await debugged.ask("") == [[1, 1, 1], 1]
    await debugged.open_last()
    for n in (5, 7):
        await debugged.session.fork(debugged.before("note"), [StateEdit(("n",), n)])
        assert await debugged.ask("") == [[1, 1, 1], 1]
        assert debugged.state["n"] == 3 * n
        assert "the program’s checkpointer" in debugged.session.ended.error.message
    assert await debugged.end() == (0, "")


LAZY = """\
import asyncio, json, queue, sys, threading
from concurrent.futures import ThreadPoolExecutor
from langgraph.graph import MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

KIND, NAMED = sys.argv[1], sys.argv[2] == "named"
notes, workers = InMemoryStore(), []
jobs = {"task": asyncio.Queue, "simple": queue.SimpleQueue}.get(KIND, queue.Queue)()
reached, go_on = asyncio.Event(), asyncio.Event()

class State(MessagesState):
    n: int

def do(store, n, done):
    store.put(("notes",), str(n), {})
    done.get_loop().call_soon_threadsafe(done.set_result, None)

def work(store):
    while job := jobs.get():
        do(store, *job)

async def awork(store):
    while job := await asyncio.wait_for(jobs.get(), 600):
        do(store, *job)

async def save(n, store=notes):
    if not workers and KIND in ("thread", "simple"):
        workers.append(threading.Thread(target=work, args=[store], daemon=True).start())
    elif not workers and KIND == "pool":
        workers.append(ThreadPoolExecutor(1).submit(work, store))
    elif not workers:
        workers.append(asyncio.create_task(awork(store)))
    jobs.put_nowait((n, done := asyncio.Future()))
    await done

async def note(state, runtime):
    if state["n"]:
        await save(state["n"], notes if NAMED else runtime.store)
        reached.set()
        await go_on.wait()

async def main():
    graph = StateGraph(State).add_node(note).set_entry_point("note").compile(store=notes)
    await graph.ainvoke({"n": 0})
    while line := await asyncio.to_thread(sys.stdin.readline):
        name, n = json.loads(line).values()
        if name == "beside" and not n:
            go_on.set()
        elif name == "beside":
            await reached.wait()
            await save(n)
            go_on.set()
        elif n:
            await (save(n) if name == "save" else graph.ainvoke({"n": n}))
        print(json.dumps(["", [item.key for item in notes.search(())]]), flush=True)
    jobs.put_nowait(None)

asyncio.run(main())
"""


@pytest.mark.parametrize(
    "worker", ["thread named", "thread given", "pool named", "task named", "task given"]
)
@awaited
async def test_a_worker_that_a_fork_was_the_first_to_start_loses_no_job_of_the_program(
    debug, worker
):
    debugged = debug("-c", LAZY, *worker.split())
    await debugged.ask("look", n=0)
    await debugged.open_last()
    debugged.send("beside", n=6)
    await debugged.session.fork(debugged.before("note"), [StateEdit(("n",), 5)])
    assert debugged.session.ended.status == "done"
    assert (await debugged.result())[1] == ["6"]
    assert await debugged.ask("save", n=7) == list("67")
    assert await debugged.ask("run", n=8) == list("678")
    assert await debugged.end() == (0, "")


@awaited
async def test_a_worker_that_is_fed_by_other_means_serves_the_program_from_its_next_run(debug):
    debugged = debug("-c", LAZY, "simple", "named")
    assert await debugged.ask("beside", n=0) == []
    await debugged.open_last()
    await debugged.session.fork(debugged.before("note"), [StateEdit(("n",), 5)])
    assert await debugged.ask("run", n=7) == ["7"]
    assert await debugged.ask("save", n=8) == ["7", "8"]
    assert await debugged.end() == (0, "")


LATE = """\
import asyncio, json, sys, threading
from langgraph.graph import MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

notes, go_on, started = InMemoryStore(), threading.Event(), []

class State(MessagesState):
    n: int

def remember(store):
    go_on.wait()
    store.put(("notes",), "thread", {})

async def aremember(store):
    await asyncio.to_thread(started[0].join)
    await store.aput(("notes",), "task", {})

async def note(state, runtime):
    if state["n"]:
        started.append(threading.Thread(target=remember, args=[runtime.store]))
        started[0].start()
        started.append(asyncio.create_task(aremember(notes)))

async def main():
    graph = StateGraph(State).add_node(note).set_entry_point("note").compile(store=notes)
    await graph.ainvoke({"n": 0})
    while await asyncio.to_thread(sys.stdin.readline):
        if started:
            go_on.set()
            await started[1]
        print(json.dumps(["", [item.key for item in notes.search(())]]), flush=True)

asyncio.run(main())
"""


@awaited
async def test_what_a_fork_leaves_running_in_the_background_writes_nothing(debug):
    debugged = debug("-c", LATE)
    await debugged.ask("")
    await debugged.open_last()
    await debugged.session.fork(debugged.before("note"), [StateEdit(("n",), 5)])
    debugged.send("")
    said = await asyncio.to_thread(debugged.program.stdout.readline)
    assert "until the program next runs a graph" in said
    assert (await debugged.result())[1] == []
    assert await debugged.end() == (0, "")


STOPPED = """\
import json, sys, threading
from langgraph.graph import MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

notes, events = InMemoryStore(), {name: threading.Event() for name in ("began", "go", "wrote")}

class State(MessagesState):
    n: int

def note(state, runtime):
    if state["n"]:
        events["began"].set()
        events["go"].wait()
        notes.put(("notes",), "named", {})
        runtime.store.put(("notes",), "given", {})
        events["wrote"].set()

StateGraph(State).add_node(note).set_entry_point("note").compile(store=notes).invoke({"n": 0})
for line in sys.stdin:
    if (name := json.loads(line)["name"]) == "wrote":
        events["go"].set()
    if name:
        events[name].wait()
    print(json.dumps(["", [item.key for item in notes.search(())]]), flush=True)
"""


@awaited
async def test_a_sync_node_that_outlasts_its_stopped_fork_writes_nothing(debug):
    debugged = debug("-c", STOPPED)
    await debugged.ask("")
    await debugged.open_last()
    edits = [StateEdit(("n",), 5)]
    forking = asyncio.create_task(debugged.session.fork(debugged.before("note"), edits))
    await debugged.ask("began")
    await debugged.session.stop()
    await forking
    assert await debugged.ask("wrote") == []
    assert await debugged.end() == (0, "")


FAILING = """\
import sqlite3
import pytest
from attached import run_plain

@pytest.fixture
def db():
    yield (connection := sqlite3.connect(":memory:"))
    connection.close()

def test_fails_without_a_graph():
    assert False

@pytest.mark.xfail
def test_may_fail(db):
    assert run_plain(1, db) == 0

def test_fails(db):
    assert run_plain(1, db) == 0
"""


@awaited
async def test_a_failed_test_is_kept_alive_with_its_fixtures(debug, tmp_path, monkeypatch):
    (tmp_path / "test_it.py").write_text(FAILING)
    monkeypatch.setenv("PYTHONPATH", str(PROGRAM.parent))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    debugged = debug("-m", "pytest", "-q", keep_alive=["failure"], python=None)
    (process,) = await until(lambda: debugged.processes.kept_alive)
    assert "test_it.py::test_fails failed" in process.kept_alive
    await debugged.open_last()
    await debugged.session.fork(debugged.before("query"), [StateEdit(("n",), 41)])
    assert debugged.state["n"] == 42
    status, output = await debugged.end()
    assert status == 1 and "2 failed, 1 xfailed" in output

"""A real LangGraph server, driven through the same session as a local graph."""

import asyncio
import shutil
import uuid

import pytest

from studio.core.errors import StudioError
from studio.debugger.backends.opening import remote_backend
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.target import remote_target
from studio.debugger.session import Session
from studio.debugger.threads.naming import edited_keys
from studio.debugger.threads.picture import picture_of
from studio.protocol.events import Tokens
from studio.protocol.requests import Breakpoint, Options, StateEdit
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger
from tests.support.remote import COMPARED, PROGRAMS, Wire, free_port, outline


class Attached(Debugger):
    """One runner serves all these tests."""

    def __init__(self, url):
        self.loop, self.url = asyncio.new_event_loop(), url
        self.faults = []
        self.loop.set_exception_handler(lambda loop, fault: self.faults.append(fault))
        self.connection = RemoteConnection(remote_target(url).address)

    def to(self, graph, *breakpoints, url=None):
        target = remote_target(url or self.url, graph)
        self.connection.address = target.address
        self.session, self.events = Session(remote_backend(self.connection)), []
        self.session.listeners.append(self.events.extend)
        self.session.breakpoints = list(breakpoints)
        return self

    def stored(self):
        """The thread as one who opens it later sees it."""
        return self.loop.run_until_complete(self.connection.load(self.thread.id))

    def is_running(self, node):
        return (node,) in [task.path for task in self.thread.running]


@pytest.fixture(scope="module")
def attached(server):
    attached = Attached(server.url)
    yield attached
    attached.shut()
    assert attached.faults == []


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    debugger = Debugger(f"{shutil.copy(PROGRAMS / 'shapes.py', tmp_path_factory.mktemp('a'))}:make")
    yield debugger
    debugger.shut()


@pytest.fixture
def wire(server):
    wire = Wire(server.port)
    yield wire
    wire.close()


def without_routes(thread):
    found = outline(thread)
    return {**found, "tasks": [task[:2] for task in found["tasks"]]}


@pytest.mark.parametrize("name", COMPARED)
def test_a_run_looks_like_a_local_one_live_and_later(name, attached, local):
    local.fresh(shape=name).run({"n": 0})
    attached.to(name).run({"n": 0})
    assert without_routes(attached.thread) == without_routes(local.thread)
    if name != "subgraph_in_sync_function":  # a server's history does not lead to those
        assert without_routes(attached.stored()) == without_routes(local.thread)


def test_a_cached_node_ends_although_the_server_does_not_say_so(attached):
    attached.to("cache_hit").run({})
    assert {task.status for task in attached.thread.tasks.values()} == {"done"}


def test_a_question_behind_a_join_is_found_again(attached):
    attached.to("asks_at_join").run({})
    attached.refresh()
    assert (attached.status, attached.next) == ("waiting", ["d"])
    attached.answer("yes")
    assert attached.values["log"] == ["a", "b", "c", "yes"]


def test_the_graph_is_drawn_with_its_subgraphs_routes_and_keys(attached):
    def arcs(graph):
        return {(*edge.sources, edge.target, edge.label) for edge in graph.edges}

    info = attached.to("subgraph").load()
    assert arcs(info) == {("START", "a", ""), ("a", "sub", ""), ("sub", "z", ""), ("z", "END", "")}
    assert arcs(info.graph_at(("sub",))) == {("START", "x", ""), ("x", "y", ""), ("y", "END", "")}
    assert [(key.name, key.type) for key in info.keys][::2] == [("n", "int"), ("log", "list")]
    info = attached.to("chat").load()
    assert arcs(info) >= {("talk", "talk", "more"), ("talk", "END", "enough")}
    assert info.input_schema["properties"]["messages"]["format"] == "messages"


def test_a_chat_streams_and_its_messages_are_edited_exactly(attached):
    attached.to("chat").run({"messages": ["hello"]})
    assert "".join(e.text for e in attached.events if isinstance(e, Tokens)) == "You said hello"
    assert (("talk",), "END", "enough") in picture_of(attached.moment).hops
    attached.fork(attached.before("talk"), [StateEdit(("messages", 0, "content"), "bye")])
    assert [m["content"] for m in attached.values["messages"]] == ["bye", "You said bye"]
    assert outline(attached.stored()) == outline(attached.thread)


def test_breakpoints_and_steps(attached):
    attached.to("uneven_join", Breakpoint("before", ("d",))).run({}, "pause")
    assert (attached.status, attached.next) == ("paused", ["a"])
    attached.go("step")
    assert (attached.ended.reason, attached.next) == ("step", ["b", "c"])
    attached.go()
    assert (attached.ended.reason, attached.next) == ("breakpoint", ["d"])
    attached.step_back()
    assert (attached.next, attached.values["log"]) == (["b", "c"], ["a"])
    attached.set_breakpoints([])
    attached.go()
    assert (attached.status, attached.values["log"]) == ("done", list("abcde"))
    assert len(attached.stored().branches) == 2


def test_questions_are_answered_by_id_and_again_after_a_fork(attached):
    attached.to("parallel_questions").run({})
    attached.answer("two", 1)
    assert [question.value for question in attached.moment.questions] == ["first"]
    attached.answer("one")
    assert attached.values["log"] == ["a", "one", "two", "d"]
    attached.to("question_in_subgraph").run({})
    attached.open_thread(attached.thread.id)
    attached.answer("old")
    attached.fork(attached.before("sub"))
    attached.answer("new")
    assert attached.values["log"][-3:] == ["new", "w", "z"]


def test_a_failure_has_its_real_message_and_an_edit_mends_it(attached):
    attached.to("divides").run({"n": 0})
    error = attached.ended.error
    assert (error.path, error.message) == (("b",), "ZeroDivisionError('division by zero')")
    threads = attached.loop.run_until_complete(attached.connection.threads()).total
    attached.fork(attached.before("b"), [StateEdit(("n",), 2), StateEdit(("log",), ["exact"])])
    assert attached.values == {"n": 2, "value": 3, "log": ["exact", "c"]}
    stored = attached.stored()
    assert sorted(edited_keys(stored.branches[1])) == ["log", "n"]
    assert [branch.ended.status for branch in stored.branches] == ["error", "done"]
    assert attached.loop.run_until_complete(attached.connection.threads()).total == threads
    attached.to("write_conflict").run({})
    assert "InvalidUpdateError" in attached.ended.error.message


def test_an_edit_that_a_router_may_read_is_refused_unless_the_routes_are_kept(attached):
    attached.to("chat").run({"messages": ["hello"]})
    with pytest.raises(StudioError, match="route after “talk”"):
        attached.fork(attached.moment.root, [StateEdit(("messages", 0, "content"), "bye")])
    attached.to("goto").run({})
    with pytest.raises(StudioError, match="--keep-routes"):  # It is drawn as a router is.
        attached.fork(attached.before("c"), [StateEdit(("n",), 1)])
    assert len(attached.stored().branches) == 1
    attached.fork(attached.before("c"), [StateEdit(("n",), 1)], keep_routes=True)
    assert attached.values == {"n": 1, "log": ["c"]}


def test_so_is_one_that_a_router_beside_a_plain_edge_would_answer_otherwise(attached):
    attached.to("unlisted").run({"n": 0})
    with pytest.raises(StudioError, match="route after “a”"):
        attached.fork(attached.before("b"), [StateEdit(("n",), 9)])
    assert len(attached.stored().branches) == 1


def test_an_older_branch_goes_on_as_a_fork(attached):
    attached.to("uneven_join", Breakpoint("before", ("e",))).run({})
    attached.fork(attached.before("a"), pace="pause")
    attached.switch_branch(attached.thread.branches[0])
    attached.go()
    assert (attached.branch.number, attached.values["log"]) == (3, list("abcde"))


def test_what_a_server_would_ignore_is_refused_with_the_reason(attached):
    attached.to("subgraph").run({})
    before = len(attached.stored().steps)
    for act, reason in [
        (lambda: attached.go("into"), "inside a subgraph"),
        (lambda: attached.fork(attached.before("sub/y")), "inside a subgraph"),
        (lambda: attached.fork(attached.before("z"), [StateEdit(("n",), 1)], "pause"), "runs on"),
        (lambda: attached.fork(attached.before("z"), [StateEdit(("m",), 1)]), "no key “m”"),
        (lambda: attached.run({"m": 1}), "no key “m”"),
        (lambda: attached.try_node(attached.before("z"), "z"), "alone"),
        (attached.pause, "cannot hold"),
    ]:
        with pytest.raises(StudioError, match=reason):
            act()
    for point in (Breakpoint("before", ("sub", "y")), Breakpoint("change", key="n")):
        attached.set_breakpoints([point])
        with pytest.raises(StudioError, match="only before or after a node of the top graph"):
            attached.run({})
    assert len(attached.stored().steps) == before


def test_a_thread_that_moved_on_elsewhere_is_not_run_blindly(attached):
    attached.to("uneven_join").run({}, "pause")
    mine = attached.session
    attached.to("uneven_join").open_thread(mine.thread.id)
    attached.go("step")
    attached.session = mine
    with pytest.raises(StudioError, match="moved on"):
        attached.go()
    attached.refresh()
    assert attached.next == ["b", "c"]


def test_stop_cancels_the_run_and_it_can_be_resumed(attached, tmp_path):
    attached.to("waits").begin(attached.session.run({"value": str(tmp_path / "go")}))
    attached.until(lambda: attached.is_running("wait"))
    attached.stop()
    assert (attached.ended.reason, attached.next) == ("stopped", ["wait"])
    (tmp_path / "go").touch()
    attached.go()
    assert attached.values["log"] == ["a", "wait", "z"]


def test_a_history_of_several_pages_is_read_whole(attached):
    attached.to("counts").session.options = Options(max_steps=1000)
    attached.run({"n": 0})
    assert [step.saved.number for step in attached.stored().steps.values()] == list(range(-1, 211))


def test_a_runaway_loop_is_stopped(attached):
    attached.to("spins").session.options = Options(max_steps=5)
    attached.run({"n": 0})
    assert (attached.ended.reason, attached.values["n"] >= 5) == ("limit", True)
    assert not attached.stored().was_running


def test_a_dropped_connection_is_reported_and_recovered_from(attached, wire, tmp_path):
    attached.to("waits", url=wire.url).begin(attached.session.run({"value": str(tmp_path / "go")}))
    attached.until(lambda: attached.is_running("wait"))
    wire.cut()
    attached.until(lambda: attached.phase == "idle")
    assert attached.lost and "was lost" in attached.ended.error.message
    with pytest.raises(StudioError, match="does not answer"):
        attached.go()
    wire.mend()
    attached.refresh()
    assert (attached.lost, attached.phase, attached.next) == (False, "running", ["wait"])
    (tmp_path / "go").touch()
    attached.until(lambda: attached.ended and attached.status == "done")
    assert attached.values["log"] == ["a", "wait", "z"]


def test_a_run_in_progress_is_followed_live(attached, wire, tmp_path):
    given = {"value": str(tmp_path / "go")}
    attached.to("waits_twice", url=wire.url).begin(attached.session.run(given))
    attached.until(lambda: attached.is_running("wait"))
    wire.cut()
    attached.until(lambda: attached.phase == "idle")
    wire.mend()
    attached.refresh()
    attached.until(lambda: b"stream?" in wire.heard and attached.is_running("wait"))
    (tmp_path / "go").touch()
    attached.until(lambda: attached.values["log"] == ["wait", "Back again"])
    attached.until(lambda: attached.is_running("again"))
    (tmp_path / "go2").touch()
    attached.until(lambda: attached.ended and attached.status == "done")


def test_steps_made_while_a_run_is_joined_are_not_left_out(attached, wire):
    attached.to("spins", url=wire.url).begin(attached.session.run({"n": 0}))
    attached.until(lambda: attached.is_running("spin"))
    wire.cut()
    attached.until(lambda: attached.phase == "idle")
    wire.mend()
    attached.refresh()
    read = len(attached.branch.steps)
    attached.until(lambda: len(attached.branch.steps) > read + 15)
    counts = [attached.thread.plain(step)["n"] for step in attached.branch.steps[1:]]
    attached.stop()
    assert counts == list(range(len(counts)))


def test_leaving_a_run_of_anothers_does_not_cancel_it(attached, wire, tmp_path):
    attached.to("waits", url=wire.url).begin(attached.session.run({"value": str(tmp_path / "go")}))
    attached.until(lambda: attached.is_running("wait"))
    thread = attached.thread.id
    wire.cut()
    attached.until(lambda: attached.phase == "idle")
    attached.to("waits").open_thread(thread)
    attached.open_thread()
    (tmp_path / "go").touch()
    attached.open_thread(thread)
    attached.until(lambda: attached.ended and attached.status == "done")


def test_only_the_servers_own_key_is_sent(wire, monkeypatch):
    monkeypatch.setenv("LANGSMITH_API_KEY", "for-tracing-only")
    monkeypatch.setenv("LANGGRAPH_API_KEY", "for-the-server")
    assert sgstudio("threads", wire.url, "--graph", "chat").status == 0
    assert b"for-the-server" in wire.heard and b"for-tracing-only" not in wire.heard


def test_the_command_line(server):
    where, thread = [server.url, "--graph", "two_questions"], str(uuid.uuid4())
    started = sgstudio("run", *where, "--thread", thread, "--input", {"value": "Hi"})
    assert f"sgstudio resume {server.url} --graph two_questions --thread {thread}" in started.out
    asked = sgstudio("resume", *where, "--thread", thread, "--answer", '"Ada"', "--json").json
    assert (asked["status"], asked["interrupts"][0]["value"]) == ("waiting", "address")
    newest = sgstudio("threads", *where, "--limit", 1, "--json").json
    assert [(t["id"], t["name"], t["status"]) for t in newest] == [(thread, "Hi", "waiting")]
    assert sgstudio("graph", *where, "--json").json["nodes"] == ["a", "b"]
    assert "Choose one with --graph: asks_at_join, " in sgstudio("run", server.url).err


def test_an_absent_server_is_named():
    url = f"http://127.0.0.1:{free_port()}"
    result = sgstudio("run", url, "--json")
    assert result.status == 2
    assert result.json["error"]["message"].startswith(f"{url} does not answer")

"""Threads that plain LangGraph wrote, read and carried on here."""

import asyncio
import contextlib
import importlib.util
import random
import shutil
import sqlite3
import sys

import ormsgpack
import pytest
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import StateGraph
from langgraph.types import Command

from studio.core.errors import StudioError
from studio.core.paths import path_text
from studio.debugger.backends.opening import remote_backend
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.copying import copy_thread
from studio.debugger.program import Program
from studio.debugger.threads.naming import edited_keys
from studio.protocol.addresses import address_of
from studio.protocol.requests import StateEdit
from tests.programs import random_graphs, shapes
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger
from tests.support.remote import COMPARED, PASSWORD, PROGRAMS, free_port, multiply, outline

SHAPES_FILE = PROGRAMS / "shapes.py"


def compiled(name, saver):
    built = shapes.SHAPES[name]()
    graph = built.compile() if isinstance(built, StateGraph) else built
    return graph.copy({"checkpointer": saver})


def config(thread):
    return {"configurable": {"thread_id": thread}}


def invoke(graph, given, where, **options):
    return graph.invoke(given, where, durability="sync", **options)


class Reader:
    """One runner for every database of these tests."""

    def __init__(self):
        self.connection = RemoteConnection(address_of("none.sqlite"))

    def at(self, place):
        self.connection.address = address_of(place)
        return self

    def __getattr__(self, name):
        return lambda *args: asyncio.run(getattr(self.connection, name)(*args))

    def copy(self, thread, debugger):
        program = Program(debugger.target)
        made = asyncio.run(
            copy_thread(remote_backend(self.connection), thread, debugger.history, program)
        )
        options = debugger.options
        debugger.open_thread(made)
        debugger.session.options = options  # A copy has no config of its own.
        return made


@pytest.fixture(scope="module")
def reader():
    reader = Reader()
    yield reader
    reader.connection.close()


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    debugger = Debugger(f"{shutil.copy(SHAPES_FILE, tmp_path_factory.mktemp('local'))}:make")
    yield debugger
    debugger.shut()


@pytest.fixture
def file(tmp_path):
    (tmp_path / "the #1 store").mkdir()
    return tmp_path / "the #1 store" / "live%20.sqlite"


@pytest.fixture(params=["sqlite", "sqlite without task paths", "postgres"])
def database(request, file, reader):
    """A saver, and a function that gives the reader once writing is over."""
    if request.param == "postgres":
        from langgraph.checkpoint.postgres import PostgresSaver

        cluster = request.getfixturevalue("postgres")
        name = cluster.new_database()
        with PostgresSaver.from_conn_string(cluster.escaped(name)) as saver:
            saver.setup()
            yield saver, lambda: reader.at(cluster.url(name))
        return

    def read():
        if "without" in request.param:
            with saver.cursor() as cursor:
                cursor.execute("UPDATE writes SET task_path = ''")
        return reader.at(file)

    with SqliteSaver.from_conn_string(str(file)) as saver:
        yield saver, read


def finish(debugger):
    debugger.go()
    while debugger.status == "waiting":
        debugger.answer("yes")
    return debugger.status, debugger.values


def test_a_stored_thread_looks_like_a_local_run(database, local):
    saver, read = database
    for name in COMPARED:
        invoke(compiled(name, saver), {"n": 0}, config(name))
    for name in COMPARED:
        local.fresh(shape=name).run({"n": 0})
        assert outline(read().load(name)) == outline(local.thread), name


def test_a_copy_goes_on_as_the_original_would(database, local):
    saver, read = database
    names = [*COMPARED, "functional", "delta_channel"]
    for name in names:
        asks = "question" in name or name in ("functional", "delta_channel")
        graph = compiled(name, saver)
        invoke(graph, {"log": []}, config(name), interrupt_after=None if asks else "*")
    for name in names:
        local.fresh(shape=name).run({"log": []})
        expected = finish(local)
        read().copy(name, local)
        assert finish(local) == expected, name


def test_finished_parallel_work_is_not_done_again_in_a_copy(database, local):
    saver, read = database
    graph = compiled("parallel_questions", saver)
    first = invoke(graph, {}, config("t"))["__interrupt__"]
    answered = next(question for question in first if question.value == "first")
    invoke(graph, Command(resume={answered.id: "one"}), config("t"))
    local.fresh(shape="parallel_questions")
    read().copy("t", local)
    assert local.next == ["c"]
    local.answer("two")
    assert (local.values["log"], local.printed) == (["a", "one", "two", "d"], "c\nd\n")


def test_a_copy_forks_inside_a_subgraph(database, local):
    saver, read = database
    invoke(compiled("subgraph", saver), {}, config("t"))
    local.fresh(shape="subgraph")
    read().copy("t", local)
    local.fork(local.before("sub/y"), [StateEdit(("log",), ["edited"])])
    assert (local.values["log"], local.printed) == (["a", "edited", "y", "z"], "y\nz\n")


def test_edits_and_replays_become_branches(database, local):
    saver, read = database
    graph = compiled("uneven_join", saver)
    invoke(graph, {"n": 1}, config("t"))
    old = next(s.config for s in graph.get_state_history(config("t")) if s.next == ("b", "c"))
    invoke(graph, None, old)
    invoke(graph, None, graph.update_state(old, None, as_node="__copy__"))
    invoke(graph, None, graph.update_state(old, {"n": 2}), interrupt_before=["e"])
    thread = read().load("t")
    origin = old["configurable"]["checkpoint_id"]
    assert len(thread.steps) == len(list(graph.get_state_history(config("t"))))
    assert [(b.origin and b.origin.id, b.ended.status) for b in thread.branches][:2] == [
        (None, "done"),
        (origin, "done"),
    ]
    assert thread.branches[2].origin.id == origin
    assert edited_keys(thread.branches[-1]) == ["n"]
    local.fresh(shape="uneven_join")
    read().copy("t", local)
    assert finish(local) == ("done", invoke(graph, None, config("t")))


def test_threads_are_listed_newest_first_with_how_they_stand(database):
    saver, read = database
    invoke(compiled("goto", saver), {"value": "Where is my order?"}, config("100%"))
    invoke(compiled("two_questions", saver), {}, config("asks"))
    invoke(compiled("send", saver), {}, config("held"), interrupt_before=["z"])
    with pytest.raises(ZeroDivisionError):
        invoke(shapes.graph("a>b", b=lambda state: 1 / 0).compile(saver), {}, config("fails"))
    listed = [(one.id, one.status, one.name) for one in read().threads().threads]
    assert listed == [
        ("fails", "error", ""),
        ("held", "paused", ""),
        ("asks", "waiting", ""),
        ("100%", "done", "Where is my order?"),
    ]
    page = read().threads("", 2, 1)
    assert ([one.id for one in page.threads], page.total) == (["held", "asks"], 4)
    assert [one.id for one in read().threads("%").threads] == ["100%"]
    assert read().threads("' OR 1=1 --").total == 0
    failure = read().load("fails").branches[0].ended.error
    assert (path_text(failure.path), failure.message[:17]) == ("b", "ZeroDivisionError")


def snapshot(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.mark.parametrize("left", ["closed", "open", "log only", "crashed", "no log"])
def test_reading_and_copying_leave_the_folder_as_it_was(left, tmp_path, file, reader, local):
    with contextlib.ExitStack() as writing:
        saver = writing.enter_context(SqliteSaver.from_conn_string(str(file)))
        invoke(compiled("goto", saver), {}, config("t"))
        if left in ("log only", "crashed"):
            ignored = shutil.ignore_patterns(*["*-shm"] * (left == "log only"))
            file = shutil.copytree(file.parent, tmp_path / "copy", ignore=ignored) / file.name
        if left == "no log":
            saver.conn.execute("PRAGMA journal_mode = DELETE")
        if left != "open":
            writing.close()
        before = snapshot(file.parent)
        assert reader.at(file).threads().total == 1
        reader.copy("t", local)
        assert local.values["n"] == 7
        assert snapshot(file.parent) == before


def test_stored_data_runs_nothing(tmp_path, file, reader, local):
    mark = tmp_path / "ran"
    call = ormsgpack.Ext(0, ormsgpack.packb(["os", "mkdir", str(mark)]))
    with SqliteSaver.from_conn_string(str(file)) as saver:
        invoke(compiled("uneven_join", saver), {"value": call}, config("t"), interrupt_before=["a"])
        saver.serde = JsonPlusSerializer(pickle_fallback=True)
        invoke(compiled("goto", saver), {"value": range(3)}, config("pickled"))
    assert not mark.exists()
    thread = reader.at(file).load("t")
    assert thread.plain(thread.branches[0].head)["value"] == str(mark)
    local.fresh(shape="uneven_join")
    reader.copy("t", local)
    assert finish(local)[0] == "done"
    assert not mark.exists()
    assert [one.status for one in reader.threads().threads] == ["", "paused"]
    with pytest.raises(StudioError, match="pickle, which is never read"):
        reader.load("pickled")


def test_keys_in_a_runs_config_stay_out_of_the_copy(file, reader, local):
    with SqliteSaver.from_conn_string(str(file)) as saver:
        where = {"configurable": {"thread_id": "t", "credential": "sk-live-1234"}}
        invoke(compiled("goto", saver), {}, where)
    assert b"sk-live-1234" in file.read_bytes()
    first, second = reader.at(file).copy("t", local), reader.copy("t", local)
    assert first != second
    assert all(b"sk-live" not in kept.read_bytes() for kept in local.history.folder.glob("runs*"))


def test_files_that_are_not_langgraph_databases_are_named(tmp_path, reader, local):
    (tmp_path / "text.db").write_text("hello, " * 100)
    with contextlib.closing(sqlite3.connect(tmp_path / "view.db")) as db:
        db.executescript("CREATE TABLE writes (x); CREATE VIEW checkpoints AS SELECT 1")
    for name, cause in [
        ("absent.db", "No such file"),
        ("text.db", "not a database"),
        ("view.db", "no LangGraph checkpoints"),
    ]:
        with pytest.raises(StudioError, match=cause):
            reader.at(tmp_path / name).threads()
    assert not (tmp_path / "absent.db").exists()
    local.fresh(shape="goto").run({})
    with pytest.raises(StudioError, match="Open its project"):
        reader.at(local.history.file).load(local.branch.id)


def test_postgres_needs_only_the_right_to_read(postgres, reader):
    from langgraph.checkpoint.postgres import PostgresSaver

    name = postgres.new_database()
    with PostgresSaver.from_conn_string(postgres.escaped(name)) as saver:
        saver.setup()
        invoke(compiled("goto", saver), {}, config("t"))
        saver.conn.execute("CREATE ROLE onlooker LOGIN PASSWORD 'looks' IN ROLE pg_read_all_data")
    thread = reader.at(f"postgres://onlooker:looks@127.0.0.1:{postgres.port}/{name}").load("t")
    assert thread.plain(thread.branches[0].head)["n"] == 7


def test_no_failure_shows_the_password(postgres, reader):
    for url, cause in [
        (postgres.url("postgres"), "no LangGraph checkpoints"),
        (postgres.url("absent"), "does not exist"),
        (postgres.url("postgres").replace("studio:", "studio:x"), "authentication failed"),
        (postgres.url("x").replace(str(postgres.port), str(free_port())), "refused"),
    ]:
        with pytest.raises(StudioError, match=cause) as refused:
            reader.at(url).threads()
        assert "w0rd" not in str(refused.value) and "s3cret" not in str(refused.value)
    url = postgres.url("x")
    for words in (["check", url], ["run", url], ["threads", "a", url], ["copy", url, url]):
        result = sgstudio(*words)
        assert result.status == 2
        assert PASSWORD not in result.out + result.err


PROJECT = """
format = 1
code = '''
from dataclasses import dataclass

@dataclass
class Order:
    count: int
'''
[state]
order = { type = "Order" }
total = { type = "int" }
[nodes.take]
kind = "python"
code = '''
def take(state):
    return {"order": Order(3)}
'''
[nodes.price]
kind = "python"
code = '''
def price(state):
    return {"total": state["order"].count * 5}
'''
[[edges]]
from = "START"
to = "take"
[[edges]]
from = "take"
to = "price"
"""


def test_a_deployed_projects_own_classes_come_back_as_themselves(tmp_path, file, monkeypatch):
    (tmp_path / "graph.toml").write_text(PROJECT)
    assert sgstudio("export", tmp_path, "-o", tmp_path / "out" / "shop.py").status == 0
    monkeypatch.syspath_prepend(tmp_path / "out")
    spec = importlib.util.spec_from_file_location("deployed.graph", tmp_path / "out" / "shop.py")
    monkeypatch.setitem(sys.modules, spec.name, module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    with SqliteSaver.from_conn_string(str(file)) as saver:
        invoke(module.builder.compile(saver), {}, config("t"), interrupt_before=["price"])
    shown = sgstudio("state", file, "--thread", "t", "--json").json
    assert shown == {"values": {"order": {"count": 3}}, "next": ["price"]}
    assert sgstudio("copy", file, tmp_path, "--thread", "t", "--json").json == {"thread": "t"}
    result = sgstudio("resume", tmp_path, "--thread", "t", "--json").json
    assert (result["status"], result["values"]["total"], result["warnings"]) == ("done", 15, [])


def test_ten_thousand_threads_are_listed_a_page_at_a_time(file):
    with SqliteSaver.from_conn_string(str(file)) as saver:
        invoke(compiled("goto", saver), {}, config("t"))
        with saver.conn:
            multiply(saver.conn.execute, ["checkpoints", "writes"], "t", 9_999)
    last = sgstudio("threads", file, "--limit", 3, "--page", 3333, "--json").json
    assert [one["id"] for one in last] == ["customer-9997", "customer-9998", "customer-9999"]


@pytest.fixture(scope="module")
def local_random(tmp_path_factory):
    file = shutil.copy(PROGRAMS / "random_graphs.py", tmp_path_factory.mktemp("random"))
    debugger = Debugger(f"{file}:make")
    yield debugger
    debugger.shut()


@pytest.mark.parametrize("seed", range(25))
def test_a_random_graphs_thread_looks_local_and_its_copy_ends_alike(
    seed, file, reader, local_random
):
    graph = random_graphs.build(random.Random(seed), "n", 0, questions=True, sync=True)
    with SqliteSaver.from_conn_string(str(file)) as saver:
        invoke(graph.copy({"checkpointer": saver}), {}, config("t"))
    local_random.fresh(seed=seed, sync=True).run({})
    seen, expected = outline(reader.at(file).load("t")), outline(local_random.thread)
    for found in (seen, expected):
        found["steps"].sort(key=repr)  # parallel subgraphs interleave
        found["questions"].sort()
    assert seen == expected
    result = finish(local_random)
    reader.copy("t", local_random)
    assert finish(local_random) == result

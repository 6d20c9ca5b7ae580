"""Runs on disk: whole, small, safe and readable without a runner."""

import contextlib
import sqlite3
import sys

import ormsgpack
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from studio.core.errors import StudioError
from studio.debugger.threads.stock_export import export_thread
from studio.debugger.threads.values import Excerpt, Value
from studio.engine.storage.journal import Journal
from studio.engine.storage.serde import Serde
from studio.protocol import packing
from studio.protocol.requests import Options, StateEdit
from tests.programs.shapes import make
from tests.runner.plain import finish


def new_serde():
    return Serde(journal := Journal(None, None, "thread", 0)), journal


def on_disk(debugger):
    return b"".join(f.read_bytes() for f in debugger.history.folder.iterdir() if f.is_file())


leaves = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(allow_nan=False)
leaves |= st.text(max_size=400) | st.binary(max_size=400)
keys = st.text(max_size=3) | st.integers(0, 99)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(keys, inner)
        | st.builds(lambda items, n: items * n, st.lists(inner, max_size=3), st.integers(0, 40))
        | st.builds(lambda item, n: dict.fromkeys(range(n), item), inner, st.integers(0, 70))
    ),
    max_leaves=6,
)


def test_a_long_chain_takes_no_more_room_for_each_step_than_a_short_one(debug):
    debugger = debug(
        """
        def make(config):
            return chain(*map(str, range(config["configurable"]["nodes"]))).compile()
    """,
        "make",
    )
    sizes = []
    for nodes in (100, 400):
        debugger.fresh(nodes=nodes).options.max_steps = 1000
        debugger.run({})
        assert debugger.values["log"] == list(map(str, range(nodes)))
        with debugger.history.database() as db:
            query = "SELECT sum(length(data)) FROM blobs WHERE thread = ?"
            sizes.append(db.execute(query, (debugger.thread.id,)).fetchone()[0] / nodes)
    assert sizes[1] < 1.5 * sizes[0]


@given(values, st.integers(0, 80), st.integers(0, 80))
@settings(max_examples=150)
def test_any_value_comes_back_in_the_runner_the_editor_and_the_stock_saver(value, start, stop):
    serde, journal = new_serde()
    packed = serde.pack(value)
    lazy = Value.of(packed, lambda digest, size: journal.fetch(digest))
    stock = JsonPlusSerializer().loads_typed(("msgpack", packing.as_stock(packed, journal.fetch)))
    assert repr(serde.unpack(packed)) == repr(lazy.plain()) == repr(stock) == repr(value)
    if isinstance(value, list):
        assert [item.plain() for _, item in lazy.items(start, stop)] == value[start:stop]
        shorter = Value.of(serde.pack(value[:start]), lambda digest, size: journal.fetch(digest))
        assert lazy.shared_start(shorter) == min(start, len(value))


def test_a_message_changed_in_place_is_stored_anew():
    serde, _ = new_serde()
    messages = [AIMessage("x" * 500, id=str(n), additional_kwargs={"n": 1}) for n in range(70)]
    before = serde.pack(messages)
    messages[3].additional_kwargs["n"] = True
    messages[40] = HumanMessage(**messages[40].model_dump(include={"content", "id"}))
    assert repr(serde.unpack(serde.pack(messages))) == repr(messages)
    assert repr(serde.unpack(before)[3].additional_kwargs) == "{'n': 1}"


def test_keys_and_nesting_that_json_lacks():
    serde, _ = new_serde()
    loop = []
    loop.append(loop)
    assert serde.unpack(serde.pack({(1, 2): 2**80}))[1, 2] == 2**80
    assert serde.unpack(serde.pack({"loop": loop}))["loop"][0][0] is loop


@pytest.mark.parametrize("named", [("os", "system"), ("subprocess", "Popen"), ("this", "s")])
def test_stored_data_can_call_and_import_nothing(tmp_path, named):
    command = f"touch {tmp_path / 'called'}"
    data = ormsgpack.packb(ormsgpack.Ext(0, ormsgpack.packb([*named, command])))
    serde, _ = new_serde()
    assert serde.unpack(data) == Value.of(data, None).plain() == command
    assert not (tmp_path / "called").exists() and "this" not in sys.modules


CHAT = """
    import random
    def say(state): return {"messages": [("ai", random.randbytes(500).hex())]}
    builder = chain(say, schema=MessagesState)
    builder.add_conditional_edges("say", lambda s: END if len(s["messages"]) >= 300 else "say")
    graph = builder.compile()
"""


def test_a_long_chat_is_stored_once_and_deleting_it_frees_the_space(debug):
    debugger = debug(CHAT)
    debugger.session.options = Options(max_steps=1000)
    debugger.run({"messages": "Where is my parcel?"})
    history, thread = debugger.history, debugger.thread
    with history.database() as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert history.file.stat().st_size < 3e6  # the stock saver takes 55 MB
    some = debugger.values["messages"][200]["content"][:40]
    assert [t.name for t in history.threads(some)] == ["Where is my parcel?"]
    history.rename(thread.id, "Late")
    assert len(history.threads("late")) == 1 and history.threads("absent") == []
    history.delete(thread.id)
    assert history.threads() == [] and history.file.stat().st_size < 1e5


def test_a_huge_value_is_neither_sent_nor_read_whole(debug):
    debugger = debug("""
        def big(state): return {"value": {"text": "é" * 25_000_000}}
        graph = chain(big, "b").compile()
    """)
    debugger.run({})
    assert sum(len(repr(event)) for event in debugger.events) < 20_000
    ((_, text),) = debugger.thread.value(debugger.moment.root.state["value"]).items()
    assert text.kind is Excerpt and text.preview().endswith("é… (50.0 MB in all)")


def test_a_value_past_the_limit_is_refused_within_bounded_memory_and_time(debug):
    pytest.importorskip("resource")
    debugger = debug("""
        import resource
        def big(state):
            resource.setrlimit(resource.RLIMIT_DATA, (2_000_000_000, -1))
            resource.setrlimit(resource.RLIMIT_CPU, (30, -1))
            return {"value": "x" * state["n"]}
        graph = chain("a", big).compile()
    """)
    debugger.run({"n": 300_000_000})
    assert "300 MB cannot be saved: the limit is 256 MB" in debugger.ended.error.message
    debugger.fork(debugger.moment.step, [StateEdit(("n",), 1)])
    assert debugger.values == {"n": 1, "log": ["a"], "value": "x"}


def test_the_stock_saver_reads_and_resumes_an_exported_thread(shapes, tmp_path):
    shapes.fresh(shape="question_in_subgraph").run({"value": ["long" * 100] * 50})
    finish(shapes)
    done = shapes.values
    shapes.fork(shapes.before("sub/y"), [StateEdit(("n",), 5)], pace="pause")
    shapes.release()
    newest, older = export_thread(shapes.history, shapes.thread, tmp_path / "out.db")
    with SqliteSaver.from_conn_string(str(tmp_path / "out.db")) as saver:
        graph = make({"configurable": {"shape": "question_in_subgraph"}})
        graph = graph.copy({"checkpointer": saver})
        assert graph.get_state({"configurable": {"thread_id": older}}).values == done
        config = {"configurable": {"thread_id": newest}}
        assert graph.invoke(None, config)["__interrupt__"][0].value == "inner"
        assert graph.get_state(config, subgraphs=True).tasks[0].state.values["n"] == 5


def test_secrets_never_reach_the_disk(debug, tmp_path):
    (tmp_path / ".env").write_text("MY_API_KEY=marker-env\nDB=postgres://me:marker-url@host/db")
    debugger = debug("""
        from pydantic import BaseModel, SecretStr
        class Login(BaseModel): password: SecretStr
        def keep(state): return {"value": [Login(password="marker-state")]}
        def leak(state, config):
            interrupt("go on?")
            assert state["value"][0].password.get_secret_value() == "marker-" + "state"
            print(os.environ["MY_API_KEY"], os.environ["DB"])
            raise ValueError(config["configurable"]["api_key"])
        graph = chain(keep, leak).compile()
    """)
    debugger.session.options = Options(config={"api_key": "marker-config", "user": "marker-user"})
    debugger.run({})
    debugger.answer(True)
    assert debugger.ended.error.message == "ValueError: [hidden:api_key]"
    stored = on_disk(debugger).replace(b'Login(password="marker-state")', b"")
    for marker in ("env", "url", "state", "config", "user"):
        assert f"marker-{marker}".encode() not in stored


def test_two_sessions_share_a_project_but_not_a_running_thread(debug):
    one = debug("graph = chain('a', 'b').compile()")
    two = debug()
    one.run({}, "step")
    two.open_thread(one.thread.id)
    with pytest.raises(StudioError, match="running in another window"):
        two.go()
    one.stop()
    two.go()
    one.run({})
    assert one.values["log"] == ["a", "b"] * 2 and len(one.thread.branches) == 1


def test_a_full_disk_is_named_and_the_run_resumes_once_there_is_room(debug):
    pytest.importorskip("resource")
    debugger = debug("""
        import resource
        def fill(state):
            if not os.path.exists("room"):
                resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, -1))
            return {"value": os.urandom(3_000_000)}
        graph = chain("a", fill, "b").compile()
    """)
    debugger.run({})
    assert "disk is full" in debugger.ended.error.message and debugger.next == ["fill"]
    (debugger.target.folder / "room").touch()
    debugger.runners.drop_current()
    debugger.go()
    assert debugger.values["log"] == ["a", "b"]


def test_damaged_or_newer_run_data_gets_a_clear_message(debug):
    debugger = debug("graph = chain('a').compile()")
    debugger.run({})
    runner = debugger.runners.current.runner
    debugger.close()
    debugger.until(lambda: not psutil.pid_exists(runner.pid))
    history, thread = debugger.history, debugger.thread.id

    def change(sql):
        history.close()
        with contextlib.closing(sqlite3.connect(history.file)) as db, db:
            db.execute(sql)

    change("UPDATE events SET data = x'c70301ffffff' WHERE number = 2")
    with pytest.raises(StudioError, match="It is damaged"):
        history.load(thread)
    change("PRAGMA user_version = 3")
    with pytest.raises(StudioError, match=r"format 3.*Upgrade"):
        history.threads()
    history.file.write_bytes(b"not a database" * 100)
    with pytest.raises(StudioError, match="It is damaged"):
        debugger.run({})

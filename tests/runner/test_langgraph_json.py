"""Config values, factories and the store, as `langgraph dev` gives them."""

import contextlib
import json
import sqlite3

import pytest

from studio.core.errors import StudioError
from studio.protocol.database import STORE_FILE
from studio.protocol.loading import LoadReport
from studio.protocol.requests import Options
from studio.protocol.services import DeleteMemory, ListMemories, PutMemory
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger, write_program
from tests.support.interpreter import RUNNER_PYTHON, needs


@pytest.fixture
def serve(tmp_path):
    opened = []

    def open_listed(body, entry="graph", **more):
        write_program(tmp_path, body)
        config = {"graphs": {"g": f"./agent.py:{entry}"}, **more}
        (tmp_path / "langgraph.json").write_text(json.dumps(config))
        opened.append(Debugger(tmp_path, RUNNER_PYTHON))
        return opened[-1]

    yield open_listed
    for debugger in opened:
        debugger.shut()


def run_with(debugger, context=None, config=None):
    debugger.open_thread()
    debugger.session.options = Options(context, config)
    debugger.run({})
    assert debugger.status == "done", debugger.ended.error
    return debugger.values["value"]


def test_values_for_a_config_schema_reach_the_config_and_are_not_stored(debug, tmp_path):
    debugger = debug("""
        @dataclass
        class Settings: user: str
        def look(state, config, runtime):
            return {"value": [len(config["configurable"]["user"]), len(runtime.context.user)]}
        graph = StateGraph(State, config_schema=Settings).add_node(look).add_edge(START, "look")
    """)
    assert run_with(debugger, context={"user": "unstored"}) == [8, 8]
    assert run_with(debugger, config={"user": "unstored"}) == [8, 8]
    assert not any(b"unstored" in f.read_bytes() for f in (tmp_path / ".sgstudio").glob("runs*"))


def test_a_context_schema_is_kept_apart_from_the_config_as_in_plain_python(debug):
    debugger = debug("""
        class Context(TypedDict): user: str
        def look(state, config): return {"value": "user" in config["configurable"]}
        graph = StateGraph(State, context_schema=Context).add_node(look).add_edge(START, "look")
    """)
    assert run_with(debugger, context={"user": "ada"}) is False


def test_a_listed_factory_is_called_for_each_run_with_the_servers_values(serve):
    debugger = serve(
        """
        import contextlib
        from langgraph.config import get_store
        NAMES = "graph_id", "assistant_id", "user_id", "langgraph_auth_user", "thread_id", "x"
        @contextlib.contextmanager
        def make(anything):
            thread, store = anything["configurable"]["thread_id"], get_store()
            def look(state, config, runtime):
                seen = [config["configurable"][name] for name in NAMES]
                return {"value": [*seen, thread, runtime.context, config["metadata"]["graph_id"]]}
            yield chain(look)
            print("left", anything["configurable"]["__is_for_execution__"])
        """,
        "make",
        auth={"path": "./auth.py:auth"},
        checkpointer={"ttl": {"default_ttl": 5}},
        python_version="3.12",
    )
    for given in ({"context": {"x": 1}}, {"config": {"x": 1}}):
        seen, thread = run_with(debugger, **given), debugger.thread.id
        assistant = "58115337-bb06-5d3b-8f97-3b6b7b8db508"  # `langgraph dev` gives this for "g".
        assert seen == ["g", assistant, "", None, thread, 1, thread, {"x": 1}, "g"]
    debugger.until(lambda: debugger.printed.count("left True") == 2)
    (report,) = [event for event in debugger.events if isinstance(event, LoadReport)]
    assert report.notes == ["Not followed in langgraph.json: auth, checkpointer."]


def test_a_factory_takes_the_servers_runtime(serve):
    needs(1, 1)
    debugger = serve(
        """
        import contextlib
        from langgraph_sdk.runtime import ServerRuntime
        @contextlib.asynccontextmanager
        async def make(server: ServerRuntime, config):
            run = server.execution_runtime
            def look(state): return {"value": [server.access_context, run.context]}
            yield chain(look).compile(store=server.store)
        """,
        "make",
    )
    assert run_with(debugger, {"x": 1}) == ["threads.create_run", {"x": 1}]


RECALLS = """
    async def embed(texts):
        print(*texts)
        return [[float("tea" in text), float("tea" not in text)] for text in texts]
    def recall(state, runtime):
        for word in ("bikes", "tea", "rain"):
            runtime.store.put(("m",), word, {"text": word, "other": "tea"})
        best = runtime.store.search(("m",), query="green tea", limit=1)[0]
        return {"value": [best.key, best.score]}
"""
INDEX = {"embed": "./agent.py:embed", "dims": 2, "fields": ["text"]}


def test_the_store_has_the_listed_index_and_time_to_live(serve, tmp_path):
    store = {"index": INDEX, "ttl": {"default_ttl": 5}}
    debugger = serve(RECALLS + "    graph = chain(recall).compile()", store=store)
    assert run_with(debugger) == ["tea", 1.0]
    assert debugger.printed.splitlines() == ["bikes", "tea", "rain", "green tea"]
    with contextlib.closing(sqlite3.connect(tmp_path / ".sgstudio" / STORE_FILE)) as stored:
        assert stored.execute("SELECT DISTINCT ttl_minutes FROM store").fetchall() == [(5,)]


def test_a_replay_asks_no_embedding_model(tmp_path):
    write_program(tmp_path, RECALLS + "    graph = chain(recall).compile()")
    config = {"graphs": {"g": "./agent.py:graph"}, "store": {"index": INDEX}}
    (tmp_path / "langgraph.json").write_text(json.dumps(config))
    recorded = sgstudio("run", tmp_path, "--input", {}, "--thread", "t", "--record", "--json")
    assert recorded.json["values"]["value"] == ["tea", 1.0] and "green tea" in recorded.err
    replayed = sgstudio("replay", tmp_path, "--thread", "t", "--json")
    assert replayed.status == 0 and replayed.json["values"] == recorded.json["values"]
    assert "tea" not in replayed.err


def test_an_index_that_cannot_be_followed_is_refused(serve):
    debugger = serve("graph = chain('a').compile()", store={"index": INDEX})
    with pytest.raises(StudioError, match=r"store.index.embed names ./agent.py:embed, which was"):
        debugger.load()


def test_a_graphs_own_store_is_listed_and_edited_while_its_run_is_paused(debug):
    debugger = debug("""
        from langgraph.store.memory import InMemoryStore
        store = InMemoryStore()
        for key, value in {"tea": "hot", "rain": "wet", "when": {1}}.items():
            store.put(("m",), key, {"is": value})
        def look(state): return {"value": {i.key: str(i.value["is"]) for i in store.search(())}}
        graph = chain(look).compile(store=store)
    """)
    debugger.run({}, "pause")
    page = debugger.ask(ListMemories())
    assert (page.total, page.own_store) == (3, "InMemoryStore")
    debugger.ask(PutMemory(("m",), "tea", {"is": "cold"}))
    debugger.ask(DeleteMemory(("m",), "rain"))
    with pytest.raises(StudioError, match="holds Python objects"):
        debugger.ask(PutMemory(("m",), "when", {"is": [1]}))
    debugger.go()
    assert debugger.values["value"] == {"tea": "cold", "when": "{1}"}

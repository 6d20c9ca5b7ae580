"""Tracing, budgets, recording and replay, through the real model client."""

import functools
import os
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from studio.core.errors import StudioError
from studio.debugger.replay.replayer import stay_in_replay
from studio.debugger.threads.trace import Totals
from studio.protocol.events import Tokens
from studio.protocol.requests import StateEdit
from tests.support.calling import HELLO, Calling
from tests.support.cli import sgstudio
from tests.support.debugger import write_program
from tests.support.model_server import ModelServer, Reply

KEY = "env-marker-3"
ADD = Reply(tool="add", arguments={"a": 1, "b": 2})


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calling")
    (folder / ".env").write_text(f"SHOP_API_KEY={KEY}\n")
    calling = Calling(folder, os.environ.get("SGSTUDIO_TEST_PYTHON"))
    yield calling
    calling.shut()


@pytest.fixture
def calling(shared):
    shared.reset()
    return shared


def shape(span):
    return span.kind, span.name, *map(shape, span.children)


def test_the_trace_has_each_call_with_its_exact_messages_tokens_and_cost(calling):
    with ModelServer(ADD, "It is three.") as server:
        live = calling.run("agent", server, record=False)
    trace = calling.trace()
    model = ("node", "model", ("model", "gpt-4o-mini"))
    assert shape(trace.runs[0]) == ("run", "1", model, ("node", "tools", ("tool", "add")), model)
    last = trace.calls[-1]
    sent = live.thread.value(last.started.input).plain()
    assert [m["content"] for m in sent] == [
        m["content"] or "" for m in server.requests[-1].body["messages"]
    ]
    assert live.thread.value(last.ended.output).plain()["content"] == "It is three."
    totals = trace.runs[0].totals()
    assert (totals.input, totals.output) == (9, 8)
    assert totals.cost == pytest.approx((9 * 0.15 + 8 * 0.60) / 1e6)
    assert Totals.of(trace.by_node(trace.runs)["model",].calls).tokens == 17


@pytest.mark.parametrize("model", ["my-own", "gpt-oss-20b", "deepseek-chat"])
def test_a_model_that_anyone_could_be_serving_has_no_price(calling, model):
    with ModelServer() as server:
        calling.run("ask", server, model)
    totals = calling.trace().runs[0].totals()
    assert (totals.tokens, totals.cost, totals.cost_text()) == (4, None, "unknown")


def test_retrievals_requests_and_errors_are_traced(calling):
    with ModelServer(Reply("overloaded", status=500)) as server:
        calling.run("look_up", server)
        assert shape(calling.trace().calls[0]) == ("retrieval", "Shelf")
        calling.run("fetch", server, record=False)
        assert [call.kind for call in calling.trace().calls] == ["http"] * 4
        calling.run("ask", server)
    (call,) = calling.trace().calls
    assert call.status == "failed" and "overloaded" in call.error


def test_the_waterfall_leaves_out_the_wait_for_an_answer(calling):
    with ModelServer() as server:
        live = calling.run("approve", server)
        time.sleep(0.1)
        live.answer(True)
    asked, answered = [s for s in calling.trace().runs[0].children if s.name == "approve"]
    assert answered.time - asked.time > 0.1
    assert answered.start == pytest.approx(asked.start + asked.seconds, abs=1e-6)


def test_a_long_conversation_is_stored_once(calling):
    with ModelServer(lambda body: f"{len(body['messages'])}-" + "word" * 2500) as server:
        live = calling.run("loop", server, max_steps=40)
        live.release()
    with live.history.database() as db:
        query = "SELECT sum(length(data)) FROM {} WHERE thread = ?"
        size = sum(
            db.execute(query.format(t), (live.thread.id,)).fetchone()[0]
            for t in ("blobs", "events")
        )
    # Each reply is there as a message, as the server's bytes and as part of later requests.
    assert size < 40 * 10_000 * 5


@pytest.mark.parametrize("budget", [{"max_tokens": 10}, {"max_cost": 2.5e-6}])
def test_a_budget_pauses_before_the_next_node_and_counts_afresh(calling, budget):
    with ModelServer() as server:
        live = calling.run("loop", server, **budget)
        assert (live.paused.reason, len(server.requests)) == ("limit", 3)
        assert "with a budget of" in live.paused.detail
        live.go()
        assert len(server.requests) == 5
        live.release()


@pytest.mark.parametrize("graph", ["ask_often", "stream_often"])
def test_a_budget_holds_a_node_before_its_next_model_call(calling, graph):
    with ModelServer() as server:
        live = calling.run(graph, server, max_tokens=10)
        assert (live.paused.reason, live.held, len(server.requests)) == ("limit", [graph], 3)
        live.go()
        assert (live.status, len(server.requests)) == ("done", 4)
        calling.run(graph, server, max_tokens=10).release()
        assert (live.ended.reason, live.next, len(server.requests)) == ("limit", [graph], 7)


def test_a_cost_budget_says_once_that_it_cannot_count_a_model(calling):
    with ModelServer() as server:
        live = calling.run("loop", server, "my-own", max_cost=1, max_steps=3)
        assert "my-own has no known price" in live.paused.detail
        live.go()
        assert "3 steps" in live.paused.detail
        live.release()


@pytest.mark.parametrize(
    "graph", ["agent", "ask", "ask_async", "local", "fetch", "fetch_lines", "fallible"]
)
def test_a_replay_reaches_the_same_state_with_the_server_gone(calling, graph):
    with ModelServer(*[ADD] * (graph == "agent"), "It is three.") as server:
        live = calling.run(graph, server)
    effects = calling.effects
    replayer = calling.replay()
    assert (live.status, calling.again.status) == ("done", "done")
    assert calling.again.values == live.values
    assert (replayer.differing_keys(), replayer.unused()) == ([], 0)
    assert [e for e in calling.effects if e != "local"] == [e for e in effects if e != "local"]
    assert all(call.ended.replayed for call in calling.trace(calling.again).calls)


def test_a_replay_streams(calling):
    with ModelServer("one two three") as server:
        calling.run("ask", server, live_tokens=True)
    calling.live.options.live_tokens = False
    calling.replay()
    said = [e.text for e in calling.again.events if isinstance(e, Tokens) and e.text]
    assert said == ["one", " two", " three"]


def test_inputs_and_answers_are_given_again_also_inside_a_tool(calling):
    with ModelServer(Reply(tool="pay", arguments={"amount": 5}), "Paid.", "Bye.") as server:
        live = calling.run("agent", server)
        live.answer(True)
        live.run(HELLO)
    calling.replay()
    assert calling.again.values == live.values
    assert [m["content"] for m in live.values["messages"]][2:] == ["paid", "Paid.", "Hello", "Bye."]
    assert calling.effects == ["pay", "pay"]


def test_an_answer_that_was_replaced_is_not_given_again(calling):
    with ModelServer("first", "second") as server:
        live = calling.run("divide", server)
        live.answer(0)
        (question,) = live.moment.answered.values()
        live.go(answers={question.id: 5})
    calling.replay()
    assert calling.again.values == live.values and live.values["value"] == 2


def test_a_changed_late_node_runs_for_free(calling):
    with ModelServer() as server:
        calling.run("ask", server)
        calling.turn(late="new")
        replayer = calling.replay()
        assert len(server.requests) == 1
    assert (calling.again.values["value"], replayer.differing_keys()) == ("new", ["value"])


@pytest.mark.parametrize("graph", ["ask", "ask_async", "stubborn", "local"])
def test_a_changed_prompt_stops_the_replay_and_is_named(calling, graph):
    with ModelServer() as server:
        calling.run(graph, server)
        calling.turn(prompt="Be kind.")
        differs = calling.replay().divergence()
        assert len(server.requests) <= 1
    again = calling.again
    assert (again.ended.reason, again.next, "value" in again.values) == ("diverged", [graph], False)
    (change,) = differs.changes
    assert (differs.path, change.place) == ((graph,), "message 1 (system)")
    assert (change.recorded, change.now) == ("Be brief.", "Be kind.")


def test_after_a_difference_it_goes_on_as_a_replay_or_live(calling):
    again = calling.again
    with ModelServer("first", "second", "live one", "live two") as server:
        calling.run("approve", server).answer("yes")
        calling.turn(prompt="Be kind.")
        replayer = calling.replay()
        calling.reset()
        again.go()
        again.loop.run_until_complete(replayer.carry_on())
        assert again.values == calling.live.values and len(server.requests) == 2
        calling.turn(prompt="Be kind.")
        again.loop.run_until_complete(calling.replay().go_live())
    assert [m["content"] for m in again.values["messages"]] == ["Hello", "live one", "live two"]
    assert again.values["value"] == "yes"


def test_a_paused_replay_stays_one_when_it_is_opened_again(calling):
    again = calling.again
    with ModelServer() as server:
        calling.run("ask", server)
    calling.replay("pause")
    again.open_thread(again.thread.id)
    assert stay_in_replay(again.session)
    again.go()
    assert again.values == calling.live.values


@pytest.mark.parametrize("graph", ["dial", "dial_async"])
def test_any_other_connection_is_blocked(calling, graph):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        calling.run(graph, SimpleNamespace(url=f"http://127.0.0.1:{port}"))
        calling.turn(dial="on")
        differs = calling.replay().divergence()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert f"“{graph}” tried to connect to 127.0.0.1:{port}" in differs.message


def test_calls_made_on_import_are_replayed_and_others_are_refused(tmp_path):
    with ModelServer("Loaded.") as server:
        body = f"""
            from langchain_openai import ChatOpenAI
            model = ChatOpenAI(model="m", base_url="{server.url}", api_key="none")
            GREETING = model.invoke("Hello").content
            def greet(state): return {{"value": GREETING}}
            graph = chain(greet).compile()
        """
        file = write_program(tmp_path, body)
        sgstudio("run", file, "--record", "--thread", "t")
        replayed = sgstudio("replay", file, "--thread", "t", "--json").json
        assert replayed["values"]["value"] == "Loaded." and not replayed["replay"]["unused_calls"]
        address = ("127.0.0.1", urlsplit(server.url).port)
        for call, said in [
            ('model.invoke("Bye")', "The recording does not have it"),
            (f"__import__('socket').create_connection({address})", "tried to connect"),
        ]:
            write_program(tmp_path, body.replace('model.invoke("Hello")', call))
            refused = sgstudio("replay", file, "--thread", "t")
            assert refused.status == 1 and said in refused.err and call in refused.err
        assert len(server.requests) == 1


def test_equal_calls_on_import_get_the_first_loads_replies_in_order(tmp_path):
    with ModelServer("one", "two", "three", "four") as server:
        body = f"""
            from langchain_openai import ChatOpenAI
            model = ChatOpenAI(model="m", base_url="{server.url}", api_key="none")
            NAMES = [model.invoke("A name?").content for _ in range(2)]
            def name(state): return {{"log": NAMES}}
            graph = chain(name, "end").compile()
        """
        file = write_program(tmp_path, body)
        sgstudio("run", file, "--record", "--thread", "t", "--break", "end")
        sgstudio("resume", file, "--thread", "t")
    replayed = sgstudio("replay", file, "--thread", "t", "--json").json
    assert replayed["values"]["log"] == ["one", "two", "end"]


def test_a_changed_request_and_a_failed_one(calling):
    with ModelServer() as server:
        calling.run("fetch", server)
    calling.turn(body="bye")
    assert [change.place for change in calling.replay().divergence().changes] == ["body.say"]
    live = calling.run("refused", server)
    calling.replay()
    assert calling.again.values == live.values and live.values["value"] != "reached"


def test_only_the_last_try_of_a_failed_node_is_replayed(calling):
    with ModelServer(Reply(status=500), "Better.") as server:
        live = calling.run("ask", server)
        assert live.status == "error"
        live.go()
    calling.replay()
    assert calling.again.values == live.values


def test_a_replay_recalls_what_was_recalled_and_remembers_nothing(calling):
    with ModelServer() as server:
        first = calling.run("remember", server).values
        calling.replay()
        assert calling.again.values == first
        assert calling.run("remember", server).values["value"] == [[0], True]
    calling.replay()
    assert calling.again.values == calling.live.values


def test_a_replay_leaves_the_graphs_own_store_alone(tmp_path):
    body = """
        import sqlite3, uuid
        from langgraph.store.sqlite import SqliteStore
        own = SqliteStore(sqlite3.connect("own.db", check_same_thread=False, isolation_level=None))
        def note(state, runtime):
            known = len(runtime.store.search(("notes",)))
            runtime.store.put(("notes",), uuid.uuid4().hex, {}, ttl=60)
            own.put(("notes",), uuid.uuid4().hex, {})
            return {"n": known}
        graph = chain(note).compile(store=own)
    """
    file = write_program(tmp_path, body)
    sgstudio("run", file, "--record", "--thread", "t")
    assert sgstudio("replay", file, "--thread", "t").status == 0
    assert sgstudio("run", file, "--json").json["values"]["n"] == 2


def test_an_edited_branch_is_replayed_from_its_edit(calling):
    with ModelServer("first", "second") as server:
        live = calling.run("ask", server)
        live.fork(live.before("ask"), [StateEdit(("messages", 0, "content"), "Edited")])
    calling.replay()
    assert calling.again.values == live.values
    assert [m["content"] for m in live.values["messages"]] == ["Edited", "second"]


def test_no_key_reaches_the_disk(calling):
    with ModelServer(f"echo: header-marker-1 query-marker-2 {KEY}") as server:
        calling.run("fetch", server)
    with ModelServer(Reply(f"Bad key {KEY}", status=401)) as server:
        calling.turn(prompt=f"The key is {KEY}")
        calling.run("ask", server)
        assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    stored = calling.on_disk()
    assert b"page=1" in stored and b"-marker-" not in stored


def test_keys_that_a_program_fetches_on_import_stay_off_the_disk(tmp_path):
    (tmp_path / "secrets").mkdir()
    (tmp_path / "secrets" / "model").write_text('{"value": "vault-marker-1"}')
    (tmp_path / "settings").write_text("env-marker-2")
    files = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        body = f"""
            import httpx
            client = httpx.Client(base_url="http://127.0.0.1:{server.server_port}")
            fetched = client.get("/secrets/model").json()["value"]
            os.environ["SHOP_KEY"] = client.get("/settings").text
            graph = chain("a").compile()
        """
        file = write_program(tmp_path, body)
        sgstudio("run", file, "--record", "--thread", "t")
        server.shutdown()
    assert sgstudio("replay", file, "--thread", "t").status == 0
    stored = b"".join(f.read_bytes() for f in (tmp_path / ".sgstudio").glob("runs.sqlite*"))
    assert b"/secrets/model" in stored and b"-marker-" not in stored


def test_text_that_only_speaks_of_keys_is_recorded_as_it_is(calling):
    with ModelServer('Write api_key=os.environ["NAME"], or "password": "something".') as server:
        live = calling.run("approve", server)
        live.answer(True)
    calling.replay()
    assert calling.again.values == live.values


def test_a_thread_that_was_not_recorded_is_refused(calling):
    with ModelServer() as server:
        calling.run("ask", server, record=False)
    with pytest.raises(StudioError, match="was not recorded"):
        calling.replay()


def test_langsmith_is_told_only_if_the_user_turns_it_on(tmp_path, monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.delenv(name)
    uploads = []

    class Smith(BaseHTTPRequestHandler):
        def do_GET(self):
            uploads.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(200)
            self.send_header("Content-Length", "2")
            self.end_headers()
            self.wfile.write(b"{}")

        do_POST = do_PATCH = do_GET

    calling = Calling(tmp_path, os.environ.get("SGSTUDIO_TEST_PYTHON"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Smith) as smith, ModelServer() as server:
        threading.Thread(target=smith.serve_forever, args=[0.01], daemon=True).start()
        settings = f"LANGSMITH_ENDPOINT=http://127.0.0.1:{smith.server_port}\n"
        settings += "LANGSMITH_API_KEY=smith-key\n"
        try:
            (tmp_path / ".env").write_text(settings)
            calling.run("ask", server)
            assert uploads == []
            (tmp_path / ".env").write_text(f"{settings}LANGSMITH_TRACING=true\n")
            live = calling.run("ask", server)
            live.until(lambda: any(uploads))
            assert [call.kind for call in calling.trace().calls] == ["model"]
            assert (calling.replay().unused(), calling.again.values) == (0, live.values)
        finally:
            calling.shut()
            smith.shutdown()

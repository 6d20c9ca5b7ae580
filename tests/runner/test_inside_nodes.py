"""Pauses inside a node, and streams that the debugger asked for."""

import itertools
from dataclasses import replace

import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from studio.protocol.events import Tokens
from studio.protocol.requests import Breakpoint
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger, write_program
from tests.support.interpreter import RUNNER_PYTHON
from tests.support.model_server import ModelServer, Reply

PROGRAM = """
    import contextvars, random
    from langchain_core.runnables import RunnableConfig

    TENANT = contextvars.ContextVar("tenant", default="unset")
    TENANT.set("acme")
    random.seed(7)

    def look(state):
        return {"log": [TENANT.get(), random.random()]}

    def make(config: RunnableConfig):
        from langchain_openai import ChatOpenAI

        given = config["configurable"]
        model = ChatOpenAI(model="m", base_url=given["url"], api_key="none", stream_usage=True)
        failures = iter([ConnectionError("down")] * 2)

        def ask(state):
            print("charged")
            return {"log": [model.invoke("a b c d").content for _ in range(state["n"])]}

        async def ask_async(state):
            return {"log": [(await model.ainvoke("a b c d")).content]}

        def speak(state):
            return {"log": [part.content for part in model.stream("a b c d")]}

        def flaky(state):
            print("try")
            if error := next(failures, None):
                raise error

        def caller(state):
            print("called")
            return {"log": chain(ask, "y").compile().invoke({"n": state["n"]})["log"]}

        policy = RetryPolicy(initial_interval=0, jitter=False)
        return {
            "ask": lambda: chain(ask, "z"),
            "ask_async": lambda: chain(ask_async),
            "speak": lambda: chain(speak),
            "look": lambda: chain(look),
            "caller": lambda: chain(caller, "z"),
            "nested": lambda: chain(chain(ask, "y").compile(name="sub"), "z"),
            "retry": lambda: chain("a").add_node(flaky, retry_policy=policy).add_node("z", look)
                .add_edge("a", "flaky").add_edge("flaky", "z"),
        }[given["graph"]]()
"""
CALLER = """
    inner = chain("x", "y").compile()

    def caller(state):
        print("called")
        return inner.invoke({})

    graph = chain(caller).compile()
"""
_loads = itertools.count()


@pytest.fixture(scope="module")
def debugger(tmp_path_factory):
    file = write_program(tmp_path_factory.mktemp("program"), PROGRAM)
    debugger = Debugger(f"{file}:make", RUNNER_PYTHON)
    yield debugger
    debugger.shut()


@pytest.fixture
def server():
    """Each of its replies costs five tokens."""
    with ModelServer() as server:
        yield server


@pytest.fixture
def start(debugger, server):
    def run(graph, *breakpoints, n=1, **options):
        debugger.fresh(*breakpoints, graph=graph, url=server.url, load=next(_loads))
        debugger.session.options = replace(debugger.options, **options)
        debugger.run({"n": n})
        if debugger.options.exits:
            debugger.release()
        return debugger

    return run


def refusal(debugger):
    with pytest.raises(StudioError) as raised:
        debugger.go()
    assert raised.value.code == ErrorCode.RESTART_NODE
    return raised.value.values["repeats"]


@pytest.mark.parametrize(
    ("graph", "upcoming"), [("ask", "z"), ("caller", "z"), ("nested", "sub/y")]
)
def test_a_command_pauses_at_its_budget_when_the_node_ends(start, server, graph, upcoming):
    debugger = start(graph, n=3, max_tokens=8, exits=True)
    assert (debugger.ended.reason, debugger.next) == ("limit", [upcoming])
    debugger.go()
    assert (debugger.status, len(server.requests)) == ("done", 3)
    assert debugger.printed.split().count("charged") == 1


@pytest.mark.parametrize("graph", ["ask", "caller", "nested"])
def test_a_node_is_held_at_twice_the_budget_and_gets_further_each_time(start, server, graph):
    debugger, calls = start(graph, n=5, max_tokens=5, exits=True), []
    assert "ask” would start again" in (repeats := refusal(debugger))
    assert "with a call to the model m (2 times)." in repeats
    assert ("“caller” would" in repeats, "“sub”" in repeats) == (graph == "caller", False)
    for _ in range(2):
        calls.append(len(server.requests))
        server.requests.clear()
        debugger.session.may_restart_node = True
        debugger.go()
        debugger.release()
    assert [*calls, len(server.requests)] == [2, 4, 5]


def test_a_command_pauses_at_an_error_when_the_retries_are_over(start):
    debugger = start("retry", Breakpoint("error"), exits=True)
    assert (debugger.ended.reason, debugger.next) == ("breakpoint", ["z"])
    debugger.go()
    assert (debugger.status, debugger.printed.split()) == ("done", ["try"] * 3)


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_pause_before_a_retry_that_was_ended_names_the_attempts(start, end):
    debugger = start("retry", Breakpoint("error"))
    debugger.loop.run_until_complete(getattr(debugger.live, end)())
    debugger.open_thread(debugger.thread.id)
    assert "“flaky” would start again" in refusal(debugger)
    assert "failed attempts (1)" in refusal(debugger)
    assert debugger.printed.split() == ["try"]


def test_resume_needs_its_option_after_a_pause_in_a_subgraph_that_a_function_calls(tmp_path):
    thread = f"{write_program(tmp_path, CALLER)}:graph", "--thread", "t"
    paused = sgstudio("run", *thread, "--input", {}, "--break", "caller/y")
    assert "“caller” would start again" in paused.out and "t --restart-node" in paused.out
    refused = sgstudio("resume", *thread, "--json")
    assert (refused.status, refused.json["error"]["code"]) == (2, "restart-node")
    resumed = sgstudio("resume", *thread, "--restart-node", "--json")
    assert (resumed.json["values"], resumed.err) == ({"log": ["x", "y"]}, "called\n")


@pytest.mark.parametrize("graph", ["ask", "ask_async"])
def test_a_stream_that_was_forced_and_breaks_off_fails_its_node(start, server, graph):
    server.replies = [Reply("Half of an answer", cut_after=2)]
    assert start(graph).values["log"][0] == "Half of an answer"
    debugger = start(graph, live_tokens=True)
    assert (debugger.status, debugger.values["log"]) == ("error", [])
    assert "broke off" in debugger.ended.error.message


@pytest.mark.parametrize("live_tokens", [False, True])
def test_a_stream_of_the_programs_own_is_shown_and_left_as_it_is(start, server, live_tokens):
    server.replies = [Reply("Half of an answer", cut_after=2)]
    debugger = start("speak", live_tokens=live_tokens)
    assert "".join(e.text for e in debugger.events if isinstance(e, Tokens)) == "Half of"
    assert (debugger.status, "".join(debugger.values["log"])) == ("done", "Half of")


def test_a_replay_streams_each_call_as_its_recording_did(start, server):
    debugger = start("ask", record=True, live_tokens=True)
    debugger.options.live_tokens = False
    debugger.run({"n": 2})
    assert [bool(request.body.get("stream")) for request in server.requests] == [True, False, False]
    debugger.options.live_tokens = True
    replayer = Replayer(debugger.session, Recording(debugger.thread, debugger.branch))
    debugger.loop.run_until_complete(replayer.start())
    assert (debugger.status, replayer.differing_keys(), replayer.unused()) == ("done", [], 0)


def test_a_node_that_is_tried_alone_has_the_context_and_the_seed_of_its_run(start):
    debugger = start("look")
    assert debugger.values["log"][0] == "acme"
    assert debugger.try_node(debugger.before("look"), "look").writes == {
        "log": debugger.values["log"]
    }

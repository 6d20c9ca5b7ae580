"""What a replay does with tools that write state, run sub-agents or fail, and with processes."""

import contextlib
import os
import sqlite3
from dataclasses import replace
from types import SimpleNamespace

import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from studio.debugger.run_rules import RunRules
from studio.debugger.threads.picture import picture_of
from studio.protocol.requests import Breakpoint, Options
from tests.support.calling import HELLO, Calling
from tests.support.cli import sgstudio
from tests.support.debugger import write_program

NO_SERVER = SimpleNamespace(url="")
SUB_AGENTS = ["sub_agent", "sub_agents", "sub_agent_async", "sub_agent_apart", "sub_agent_deep"]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    python = os.environ.get("SGSTUDIO_TEST_PYTHON")
    calling = Calling(tmp_path_factory.mktemp("delegating"), python, "delegating.py")
    yield calling
    calling.shut()


@pytest.fixture
def calling(shared):
    shared.reset()
    shared.again.session.breakpoints = []
    return shared


@pytest.mark.parametrize("graph", ["writes", "commands", "sub_graph", *SUB_AGENTS])
def test_an_unchanged_replay_is_identical_and_repeats_no_effect(calling, graph):
    live = calling.run(graph, NO_SERVER)
    effects = calling.effects
    assert live.status == "done" and effects
    replayer = calling.replay()
    assert replayer.divergence() is None
    assert calling.again.values == live.values and replayer.verdict().identical
    assert calling.effects == effects
    assert len(live.values.get("files", ())) == {"writes": 2, "commands": 4}.get(graph, 0)


def test_a_question_inside_a_sub_agent_is_answered_again(calling):
    live = calling.run("sub_agent_asks", NO_SERVER)
    live.answer("yes")
    effects = calling.effects
    assert calling.replay().verdict().identical and calling.effects == effects
    assert calling.again.values["messages"][-1]["content"] == "yes"


@pytest.mark.parametrize("graph", SUB_AGENTS)
def test_a_changed_prompt_of_a_sub_agent_is_a_divergence(calling, graph):
    calling.run(graph, NO_SERVER)
    effects = calling.effects
    calling.turn(prompt="Guess it.")
    replayer = calling.replay()
    change = replayer.divergence().changes[0]
    assert (change.recorded, change.now) == ("Find it.", "Guess it.")
    assert calling.again.ended.reason == "diverged" and not replayer.verdict().identical
    assert calling.effects == effects


def test_so_is_a_change_in_there_that_no_call_shows(calling):
    calling.run("sub_graph", NO_SERVER)
    calling.turn(count="2")
    (change,) = calling.replay().divergence().changes
    assert (change.place, change.recorded, change.now) == ("output.files.count", "1", "2")
    calling.turn(remove="on")
    assert "tried to remove" in calling.replay().divergence().message
    assert calling.effects == ["compute"]


@pytest.mark.parametrize("graph", ["own_database", "shared_database"])
def test_a_replayed_tool_does_not_write_to_sqlite_again(calling, graph):
    calling.run(graph, NO_SERVER)
    with contextlib.closing(sqlite3.connect(calling.folder / "notes.db")) as notes:
        rows = notes.execute("SELECT * FROM notes").fetchall()
        replayer = calling.replay()
        assert rows and notes.execute("SELECT * FROM notes").fetchall() == rows
    if graph == "own_database":
        assert replayer.verdict().identical
    else:
        assert "tried to change the database" in replayer.divergence().message


@pytest.mark.parametrize("graph", ["by_state", "by_field", "by_runtime", "by_any"])
def test_a_change_in_the_state_that_a_tool_reads_is_a_divergence(calling, graph):
    calling.run(graph, NO_SERVER)
    assert calling.replay().verdict().identical
    calling.turn(note="unread")
    assert calling.replay().verdict().identical == (graph != "by_any")
    calling.turn(note="", tier="basic")
    assert calling.replay().divergence().message.endswith("tier.")


@pytest.mark.parametrize("graph", ["own_tool", "library_tool"])
def test_the_keys_of_a_new_middleware_count_only_for_a_tool_that_may_know_them(calling, graph):
    calling.run(graph, NO_SERVER)
    messages = [each["content"] for each in calling.live.values["messages"]]
    calling.turn(more="private")
    assert calling.replay().divergence() is None
    assert [each["content"] for each in calling.again.values["messages"]] == messages
    calling.turn(more="public")
    differs = calling.replay().divergence()
    assert differs.message.endswith("state.seen.") if graph == "own_tool" else differs is None


def test_a_pause_inside_a_sub_agent_changes_neither_the_recording_nor_the_replay(calling):
    inside = Breakpoint("before", ("tools", "tools"))
    live, again = calling.live.fresh(inside, graph="sub_agent"), calling.again
    live.session.options = replace(live.options, record=True)
    live.run(HELLO)
    live.release()
    live.session.may_restart_node = True
    live.go()
    again.session.breakpoints = [inside]
    replayer = calling.replay()
    assert again.held == ["tools/tools"]
    again.release()
    again.session.may_restart_node = True
    again.go()
    assert again.status == live.status == "done" and replayer.verdict().identical


@pytest.mark.parametrize("how", ["run", "system", "multiprocessing"])
def test_a_replay_stops_where_a_process_would_start(calling, how):
    calling.run("spawn", NO_SERVER)
    assert calling.replay().verdict().identical  # Asking what machine this is does no harm.
    calling.turn(how=how)
    assert "“spawn” tried to start a process" in calling.replay().divergence().message
    assert (calling.again.next, calling.effects) == (["spawn"], [])


@pytest.mark.parametrize(
    ("graph", "tool", "said", "line"),
    [
        ("tool_node", "parse", "could not convert", "return float(text)"),
        ("middleware", "parse", "could not convert", "return float(text)"),
        ("own_handler", "refuse", "out of stock", 'raise ToolException("out of stock")'),
        ("bad_arguments", "parse", "text", None),
        ("no_such_tool", "parse", "not a valid tool", None),
    ],
)
def test_a_handled_error_shows_and_stops_at_an_error_breakpoint(calling, graph, tool, said, line):
    live, again = calling.live.fresh(Breakpoint("error"), graph=graph), calling.again
    live.session.options = replace(live.options, record=True)
    again.session.breakpoints = live.breakpoints

    def check(debugger):
        assert debugger.held == ["model"] and f"The tool {tool} failed" in debugger.paused.detail
        debugger.go()
        assert debugger.status == "done"
        trace = calling.trace(debugger)
        (error,) = [error for span in trace.runs[0].walk() for error in span.handled]
        assert error.tool == tool and said in error.failure.message
        if line:
            (call,) = [call for call in trace.calls if call.kind == "tool"]
            assert call.status == "failed" and call.frames[-1].text == line
        marked = [path for path, node in picture_of(debugger.moment).nodes.items() if node.handled]
        assert marked == [("tools",)]

    live.run(HELLO)
    check(live)
    replayer = calling.replay()
    check(again)
    assert replayer.verdict().identical


def test_so_does_one_in_the_last_node(debug, tmp_path):
    debugger = debug("""
        from langchain_core.messages import ToolMessage
        def last(state):
            return {"log": [ToolMessage("no stock", tool_call_id="1", name="buy", status="error")]}
        graph = chain(last).compile()
    """)
    debugger.fresh(Breakpoint("error")).run({})
    assert "The tool buy failed" in debugger.paused.detail
    assert RunRules(debugger.session).primary_label == "Continue"
    debugger.go()
    assert debugger.status == "done"
    thread = tmp_path / "agent.py", "--thread", "t"
    paused = sgstudio("run", *thread, "--break-on-error")
    assert "The tool buy failed in last: no stock. Next: END." in paused.out
    resumed = sgstudio("resume", *thread, "--break-on-error", "--json").json
    assert resumed["status"] == "done" and len(resumed["values"]["log"]) == 1


def test_a_replay_without_its_config_is_refused(calling):
    live, again = calling.run("spawn", NO_SERVER), calling.again
    replayer = Replayer(again.session, Recording(live.thread, live.branch))
    for config, lacking in [(None, "graph, model, url"), ({"graph": "spawn", "url": ""}, "model")]:
        again.session.options = Options(config=config)
        with pytest.raises(StudioError, match=f"config values {lacking},") as refused:
            again.loop.run_until_complete(replayer.start())
        assert refused.value.code == ErrorCode.OPTIONS


def test_the_command_exits_1_unless_the_replay_is_identical(tmp_path):
    body = """
        from langchain_core.tools import tool
        @dataclass
        class Context:
            user: str = "guest"
        @tool
        def notify() -> str:
            "Tell someone."
            return "told"
        def greet(state, runtime):
            notify.invoke({})
            return {"value": runtime.context.user}
        graph = StateGraph(State, Context).add_node(greet).add_edge(START, "greet").compile()
    """
    file, ann = write_program(tmp_path, body), ("--context", {"user": "ann"})
    sgstudio("run", file, "--record", "--thread", "t", *ann)
    refused = sgstudio("replay", file, "--thread", "t")
    assert refused.status == 2 and "context values user" in refused.err
    other = sgstudio("replay", file, "--thread", "t", "--context", {"user": "bo"})
    assert other.status == 1 and "differs from the recorded one in: value" in other.out
    write_program(tmp_path, body.replace("notify.invoke({})", "pass"))
    silent = sgstudio("replay", file, "--thread", "t", *ann, "--json")
    assert silent.status == 1
    assert (silent.json["replay"]["identical"], silent.json["replay"]["unused_calls"]) == (False, 1)

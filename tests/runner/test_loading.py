"""Any graph loads, whatever its program does on the way."""

import json
import os
import py_compile
import signal
import sqlite3
import sys

import psutil
import pytest

from studio.core.errors import StudioError
from studio.protocol.requests import Options
from tests.support.debugger import Debugger, write_program

ENTRIES = """
    import contextlib
    from langchain_core.runnables import RunnableConfig
    builder = chain("a")
    def factory(): return builder.compile()
    async def async_factory(config: RunnableConfig): return builder
    @contextlib.asynccontextmanager
    async def managed(checkpointer): yield builder.compile(checkpointer=checkpointer)
    def needs(name): return chain(name).compile()
    number = 3
"""


@pytest.mark.parametrize("entry", ["builder", "factory", "async_factory", "managed", "needs('a')"])
def test_every_form_of_entry_runs(debug, entry):
    debugger = debug(ENTRIES, entry)
    debugger.run({})
    assert debugger.values == {"log": ["a"]}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("needs", "needs the argument “name”"),
        ("number", "is a int, not a graph"),
        ("factroy", "Did you mean “factory”"),
    ],
)
def test_a_wrong_entry_is_named(debug, entry, message):
    with pytest.raises(StudioError, match=message):
        debug(ENTRIES, entry).load()


def test_an_agent_runs_and_streams_and_the_only_graph_needs_no_name(debug):
    debugger = debug(
        """
        from langchain.agents import create_agent
        from langchain_core.language_models import GenericFakeChatModel
        agent = create_agent(GenericFakeChatModel(messages=iter(["Hello there"])))
        """,
        entry="",
    )
    debugger.options.live_tokens = True
    debugger.run({"messages": "Hi"})
    assert [m["content"] for m in debugger.values["messages"]] == ["Hi", "Hello there"]
    assert [e.text for e in debugger.events if type(e).__name__ == "Tokens"][:-1] == [
        "Hello",
        " ",
        "there",
    ]


def test_a_langgraph_json_with_a_src_package_and_its_own_env(tmp_path):
    package = tmp_path / "my project 项目" / "src" / "studio"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "words.py").write_text("WORD = 'relative'")
    body = "from .words import WORD\ngraph = chain(WORD, os.environ['NODE']).compile()"
    write_program(package, body)
    root = package.parent.parent
    (root / "keys.env").write_bytes("\ufeffNODE=from_env\r\n".encode())
    config = {"graphs": {"g": {"path": "./src/studio/agent.py:graph"}}, "env": "keys.env"}
    (root / "langgraph.json").write_text(json.dumps(config))
    debugger = Debugger(root)
    try:
        debugger.run({})
        assert debugger.values["log"] == ["relative", "from_env"]
    finally:
        debugger.shut()


def test_the_shape_comes_from_the_builder_and_the_form_from_the_input_schema(debug):
    info = debug("""
        class Base(TypedDict): topic: str
        class Given(Base): words: int
        class Whole(Given): draft: str
        builder = StateGraph(Whole, input_schema=Given)
        def jump(state) -> Command[Literal["b"]]: ...
        builder.add_node(jump).add_node("b", logs("b")).add_node("c", logs("c"))
        builder.add_edge(START, "jump").add_edge(["jump", "b"], "c")
        builder.add_conditional_edges("b", lambda s: "x", {"x": "c", "y": "c"})
        graph = builder.add_conditional_edges("c", lambda s: s["topic"]).compile()
    """).load()
    assert info.input_schema["properties"] == {
        "topic": {"type": "string"},
        "words": {"type": "integer"},
    }
    assert {(e.sources, e.target, e.kind, e.label) for e in info.edges} == {
        (("START",), "jump", "normal", ""),
        (("jump", "b"), "c", "join", ""),
        (("b",), "c", "conditional", "x"),
        (("b",), "c", "conditional", "y"),
        (("jump",), "b", "goto", ""),
    }
    assert [node.name for node in info.nodes if node.unknown_targets] == ["c"]


def test_wrong_input_is_refused_and_leaves_no_thread(debug):
    debugger = debug("graph = chain('a').compile()")
    for given, message in [({"m": 1}, "takes no input “m”"), ({"n": "5"}, "“n” must be int")]:
        with pytest.raises(StudioError, match=message):
            debugger.run(given)
    assert debugger.history.threads() == []


def test_its_own_checkpointer_is_untouched_and_a_store_context_and_config_are_given(
    debug, tmp_path
):
    debugger = debug("""
        import sqlite3
        from langgraph.checkpoint.sqlite import SqliteSaver
        @dataclass
        class Context: user: str
        async def remember(state, runtime, config):
            await runtime.store.aput(("seen",), runtime.context.user, {"ok": True})
            interrupt("go on?")
            seen = [item.key for item in runtime.store.search(("seen",))]
            return {"value": [sorted(seen), config["configurable"]["tone"]]}
        builder = StateGraph(State, context_schema=Context).add_node(remember)
        own = SqliteSaver(sqlite3.connect("own.db", check_same_thread=False))
        graph = builder.add_edge(START, "remember").compile(checkpointer=own)
    """)
    with pytest.raises(StudioError, match="needs a context value for: user"):
        debugger.run({})
    for user in ("ann", "bo"):
        debugger.open_thread()
        debugger.session.options = Options({"user": user}, {"tone": "dry"})
        debugger.run({})
    debugger.session.options = Options()
    with pytest.raises(StudioError, match="context values user, which are never stored"):
        debugger.answer(True)
    debugger.session.options = Options({"user": "bo"}, {"tone": "dry"})
    debugger.answer(True)
    assert debugger.values["value"] == [["ann", "bo"], "dry"]
    assert (
        sqlite3.connect(tmp_path / "own.db").execute("SELECT * FROM sqlite_master").fetchall() == []
    )


def test_no_way_of_printing_breaks_the_protocol(debug):
    debugger = debug("""
        import io, subprocess
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
        def noisy(state):
            print("中文 through a wrapper")
            os.write(1, b"raw bytes\\n")
            subprocess.run([sys.executable, "-c", "import sys; print('child', sys.stdin.read())"])
            sys.__stdout__.write("original\\n"); sys.__stdout__.flush()
        graph = chain(noisy, "b").compile()
    """)
    debugger.run({})
    assert debugger.status == "done"
    debugger.until(lambda: all(w in debugger.printed for w in ("中文", "raw", "child", "original")))


def test_input_in_a_node_asks_the_user(debug):
    debugger = debug("""
        async def ask(state): return {"value": input("Name? ")}
        graph = chain(ask).compile()
    """)
    running = debugger.begin(debugger.session.run({}))
    debugger.until(lambda: debugger.prompt)
    assert debugger.prompt.prompt == "Name? "
    debugger.type("Ada")
    debugger.until(running.done)
    assert debugger.values["value"] == "Ada"


def test_input_before_the_graph_is_made_ends_the_load_and_names_the_line(debug, tmp_path):
    debugger = debug("""
        while True:
            try:
                said = input("User: ")
            except:
                open("carried on", "w").close()
        graph = chain("a").compile()
    """)
    with pytest.raises(StudioError, match="calls input") as refused:
        debugger.load()
    assert refused.value.values["failure"].frames[-1].text == 'said = input("User: ")'
    assert not (tmp_path / "carried on").exists()


def test_a_missing_package_is_named_with_its_install_command(debug):
    with pytest.raises(StudioError, match=r"uv pip install --python .* langchain-nowhere"):
        debug("import langchain_nowhere").load()


def test_the_projects_own_interpreter_is_used_and_what_it_lacks_is_named(tmp_path):
    import venv

    venv.create(tmp_path / ".venv", symlinks=os.name != "nt")
    debugger = Debugger(write_program(tmp_path, "graph = chain('a').compile()"), spare=True)
    try:
        debugger.warm()
        commands = [child.cmdline()[:1] for child in psutil.Process().children()]
        assert not [first for command in commands for first in command if str(tmp_path) in first]
        with pytest.raises(StudioError, match=r"\.venv.* does not have LangGraph"):
            debugger.load()
    finally:
        debugger.shut()


def test_an_edit_to_an_editable_install_is_used_however_quick(debug, tmp_path_factory):
    helper = tmp_path_factory.mktemp("elsewhere") / "helper.py"
    helper.write_text("N = 1")
    stamp = helper.stat()
    py_compile.compile(helper)
    debugger = debug(f"""
        from importlib.util import spec_from_file_location
        class Finder:  # as setuptools writes one
            def find_spec(name, path=None, target=None):
                return spec_from_file_location(name, {str(helper)!r}) if name == "helper" else None
        sys.meta_path.append(Finder)
        def use(state):
            import helper
            return {{"n": helper.N}}
        graph = chain(use).compile()
    """)
    debugger.run({})
    helper.write_text("N = 2")
    os.utime(helper, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    debugger.run({})
    assert debugger.values["n"] == 2


def test_the_next_run_uses_every_saved_file_however_quick_the_edit(debug, tmp_path):
    helper, prompt = tmp_path / "helper.py", tmp_path / "prompt.txt"
    helper.write_text("N = 1")
    prompt.write_text("a")
    debugger = debug("""
        PROMPT = open("prompt.txt").read()
        def use(state):
            import helper
            return {"value": f"{PROMPT}{helper.N}"}
        graph = chain("a", use).compile()
    """)
    debugger.run({})
    runner = debugger.runners.current.runner
    debugger.run({}, "step")
    assert debugger.runners.current.runner is runner
    stamp = helper.stat()
    helper.write_text("N = 2")
    os.utime(helper, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    debugger.go()
    assert debugger.values["value"] == "a2"
    prompt.write_text("b")
    debugger.run({})
    assert debugger.values["value"] == "b2"


@pytest.mark.parametrize(
    ("ending", "message"),
    [("os._exit(7)", "exited with status 7"), ("sys.exit(7)", "SystemExit(7)")],
)
def test_a_node_that_exits_fails_and_the_next_run_works(debug, ending, message):
    debugger = debug(f"""
        def leave(state):
            print("bye")
            if state["n"]: {ending}
        graph = chain("a", leave).compile()
    """)
    debugger.run({"n": 1})
    assert debugger.ended.error.path == ("leave",) and message in debugger.ended.error.message
    stored = debugger.history.load(debugger.thread.id)
    assert stored.events == debugger.thread.events and debugger.printed == "bye\n"
    debugger.fresh().run({"n": 0})
    assert debugger.status == "done"


def test_stop_ends_a_stuck_node_and_its_children(debug, tmp_path):
    debugger = debug("""
        import subprocess
        def stuck(state):
            if state["n"]:
                sleep = [sys.executable, "-c", "import time; time.sleep(120)"]
                print(*(subprocess.Popen(sleep, start_new_session=own).pid for own in (0, 1)))
            while state["n"]:
                with open("growing", "a") as file: file.write("x")
        graph = chain("a", stuck).compile()
    """)
    debugger.begin(debugger.session.run({"n": 1}))
    debugger.until((tmp_path / "growing").exists)
    debugger.until(lambda: debugger.printed)
    children = [psutil.Process(int(pid)) for pid in debugger.printed.split()]
    debugger.stop()
    size = (tmp_path / "growing").stat().st_size
    assert (debugger.ended.reason, debugger.next) == ("stopped", ["stuck"])
    debugger.fresh().run({"n": 0})
    assert debugger.status == "done" and (tmp_path / "growing").stat().st_size == size
    assert all(not c.is_running() or c.status() == psutil.STATUS_ZOMBIE for c in children)


def test_a_model_stopped_mid_sentence_leaves_its_text_marked_unfinished(debug):
    debugger = debug("""
        from langchain_core.language_models import FakeListChatModel
        model = FakeListChatModel(responses=["Once upon a time" * 200], sleep=0.05)
        async def speak(state): return {"messages": [await model.ainvoke("Hi")]}
        graph = chain(speak, schema=MessagesState).compile()
    """)
    debugger.options.live_tokens = True
    debugger.begin(debugger.session.run({}))
    debugger.until(lambda: any(len(task.speaking) > 3 for task in debugger.thread.running))
    debugger.stop()
    stored = debugger.history.load(debugger.thread.id)
    assert list(stored.tasks.values())[-1].unfinished.startswith("Once")
    assert debugger.values["messages"] == []


def test_pause_holds_a_running_loop(debug):
    debugger = debug("graph = chain('a').add_edge('a', 'a').compile()")
    debugger.session.options = Options(max_steps=10**6)
    running = debugger.begin(debugger.session.run({}))
    debugger.until(lambda: len(debugger.thread.steps) > 5)
    debugger.pause()
    debugger.until(running.done)
    assert debugger.held == ["a"]


def test_the_editor_side_never_imports_langgraph():
    import subprocess

    code = "import sys, studio.cli.driving; assert not {'langgraph', 'PySide6'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_flood_of_lines_arrives_whole_in_batches_while_the_node_still_runs(debug):
    debugger = debug("""
        def flood(state):
            for n in range(20_000): print(n)
            time.sleep(120)
        graph = chain(flood).compile()
    """)
    debugger.begin(debugger.session.run({}))
    debugger.until(lambda: debugger.printed.endswith("19999\n"))
    assert debugger.printed.split() == list(map(str, range(20_000)))
    assert len(debugger.events) < 2000
    debugger.stop()


def test_a_file_deep_in_a_project_imports_from_its_root_and_keeps_its_name_and_threads(tmp_path):
    for name in ("helpers/numbers.py", "src/words.py", "agents/demo/.env", "pyproject.toml"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("WHERE='near'")
    (tmp_path / ".env").write_text("WHERE=far\nROOT=root")
    body = """
        import helpers.numbers, words
        graph = chain(__name__, os.environ["WHERE"], os.environ["ROOT"]).compile()
    """
    debugger = Debugger(write_program(tmp_path / "agents" / "demo", body))
    try:
        debugger.run({})
        assert debugger.values["log"] == ["agent", "near", "root"]
        assert debugger.history.folder == tmp_path / "agents" / "demo" / ".sgstudio"
    finally:
        debugger.shut()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a reaper.")
def test_a_runner_ends_even_if_the_signal_misses_its_reapers_main_thread(debug):
    debugger = debug("graph = chain('a').compile()")
    debugger.load()
    runner = debugger.session.runners.current.runner
    (other,) = {thread.id for thread in psutil.Process(runner.pid).threads()} - {runner.pid}
    os.kill(other, signal.SIGTERM)
    debugger.until(lambda: not runner.alive)

"""A demo call or an `input()` loop at the foot of a file is not run while it is loaded."""

import builtins
import itertools
import sys
import textwrap
from importlib.machinery import SourceFileLoader

import pytest

from studio.core.errors import StudioError
from studio.protocol.loading import DemoCall, LoadReport
from studio.protocol.requests import Load
from studio.runner import entries
from studio.runner.demos.guard import DemoGuard
from studio.runner.sources import Sources
from tests.support.debugger import write_program

PAYS = """
    RATE, TOOLS = 2, []
    def pay(state):
        with open("paid", "a") as file: file.write(f"{state['n']} ")
        return {"n": state["n"] * RATE + len(TOOLS)}
    builder = chain(pay)
"""
COMPILED = textwrap.dedent(PAYS) + "graph = builder.compile()\n"


class RefusedError(BaseException):
    """It stands for the end of the runner's process."""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import `agent.py` in this process, as a runner does. Gives the guard and the entry."""

    def refuse(failure):
        refusals.append(failure.message)
        raise RefusedError

    def run(body, entry="graph", **others):
        file = str(write_program(tmp_path, body))
        for name, text in others.items():
            write_program(tmp_path, text, f"{name}.py")
        guard = DemoGuard(file, entry, refuse)
        monkeypatch.setattr(builtins, "input", lambda prompt="": guard.asked())
        try:
            with guard.watching():
                module = entries.import_module(Load(file, "agent", None, entry, {}), guard)
        except RefusedError:
            return refusals[0], None
        found = entries.find_entry(module, entry, guard.graph)
        guard.check(found)
        return guard, found

    refusals, sources = [], Sources(tmp_path, lambda event: None)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(sys, "addaudithook", lambda hook: None)
    monkeypatch.setattr(SourceFileLoader, "get_code", SourceFileLoader.get_code)
    sources.install()
    sources.importing = True
    yield run
    for name in ("agent", "other", "late"):
        sys.modules.pop(name, None)


def paid(folder):
    return (folder / "paid").read_text().split() if (folder / "paid").exists() else []


CALLS = [
    "print(graph.invoke({'n': 9}))",
    "for chunk in graph.stream({'n': 9}): print(chunk)",
    "results = graph.batch([{'n': 9}, {'n': 8}])",
    "asyncio.run(graph.ainvoke({'n': 9}))",
    "asyncio.run(graph.abatch([{'n': 9}, {'n': 8}], return_exceptions=True))",
    "async def main():\n"
    "    async for e in graph.astream_events({'n': 9}): pass\nasyncio.run(main())",
    "async def main():\n"
    "    await asyncio.gather(graph.ainvoke({'n': 9}), return_exceptions=True)\n"
    "asyncio.run(main())",
    "def ask(n):\n    state = graph.with_config(tags=['a']).invoke({'n': n})\nask(9)",
    "builder.compile().invoke({'n': 9})",
]
AROUND = [
    "{}",
    "while True:\n    try:\n{2}\n    except:\n        open('paid', 'a').write('caught ')\n"
    "    finally:\n        open('paid', 'a').write('finally ')",
]


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore:coroutine:RuntimeWarning")
@pytest.mark.parametrize(("call", "around"), list(itertools.product(CALLS, AROUND)))
def test_no_way_of_running_the_target_runs_it_and_its_input_is_offered(
    load, tmp_path, call, around
):
    foot = around.replace("{2}", textwrap.indent(call, " " * 8)).replace("{}", call)
    guard, graph = load(f"{COMPILED}{foot}\nopen('paid', 'a').write('after')")
    assert paid(tmp_path) == [] and guard.demo == DemoCall({"n": 9}, {}, {})
    assert "Loading stopped there" in guard.notes[0]
    assert graph.invoke({"n": 1})["n"] == 2


@pytest.mark.parametrize(
    ("foot", "entry"),
    [
        ("builder.compile().invoke({'n': 9})", "builder"),
        ("builder.compile().invoke({'n': 9})", ""),
        ("del builder\nchain(pay).compile().invoke({'n': 9})", ""),
        (
            "from langgraph.func import entrypoint\ngraph = entrypoint()(pay)\n"
            "graph.invoke({'n': 9})",
            "",
        ),
        ("graph = builder.compile(); result = graph.invoke({'n': 9})", "graph"),
        ("(graph := builder.compile()).invoke({'n': 9})", "graph"),
        ("if True:\n    graph = builder.compile()\n    graph.invoke({'n': 9})", ""),
        ("def make(): return chain(pay).compile()\nmake().invoke({'n': 9})", "make"),
        ("def make(a): return chain(a).compile()\nmake(pay).invoke({'n': 9})", "make(pay)"),
        (
            "def make(): return chain(pay).compile()\ngraph = make()\nmake().invoke({'n': 9})",
            "graph",
        ),
        ("graph = builder.compile()\nchain('a', graph).compile().invoke({'n': 9})", "graph"),
        (
            "inner = builder.compile()\ngraph = chain(inner).compile()\ninner.invoke({'n': 9})",
            "graph",
        ),
    ],
)
def test_the_target_is_known_however_it_is_made(load, tmp_path, foot, entry):
    guard, found = load(textwrap.dedent(PAYS) + foot, entry)
    assert found is not None and paid(tmp_path) == []
    assert "Loading stopped there" in guard.notes[0]


@pytest.mark.parametrize(
    ("later", "named"),
    [
        ("RATE = 3", "RATE"),
        ("TOOLS.append(1)", "TOOLS"),
        ("same = TOOLS\nsame += [1]", "same"),
        ("def grow(items): items.append(1)\ngrow(TOOLS)", "items"),
        ("def tune():\n    global RATE\n    RATE = 3\ntune()", "RATE"),
        ("def len(items): return 5", "len"),
        ("graph = chain('a').compile()", "graph"),
        ("graph.name = 'other'", "graph"),
        ("os.environ['MODEL'] = 'large'", "os.environ"),
    ],
)
def test_later_lines_that_the_graph_needs_are_refused_and_named(load, tmp_path, later, named):
    refusal, _ = load(f"{COMPILED}graph.invoke({{'n': 9}})\n{later}")
    assert f"the graph uses: {named} (agent.py:" in refusal and paid(tmp_path) == []


@pytest.mark.parametrize(
    "foot",
    [
        "RATE = graph.invoke({'n': 9})['n']",
        "TOOLS.append(graph.invoke({'n': 9}))",
        "def main():\n    graph.invoke({'n': 9})\n    TOOLS.clear()\nmain()",
        "while True:\n    RATE = int(input())",
    ],
)
def test_the_rest_of_the_statement_counts_as_later(load, foot):
    assert "Loading cannot stop there" in load(COMPILED + foot)[0]


def test_later_lines_that_the_graph_does_not_need_are_skipped(load, tmp_path):
    later = """
        import os
        history = []
        def show(state):
            RATE = 5
            history.append([RATE for RATE in TOOLS])
        while (state := input("> ")) != "q":
            show(graph.invoke({"n": TOOLS.count(1)}))
            print(graph.get_graph(), builder.compile())
        if __name__ == "__main__":
            RATE = 7
    """
    guard, graph = load(COMPILED + textwrap.dedent(later))
    assert "calls input()" in guard.notes[0] and guard.demo is None
    assert graph.invoke({"n": 1})["n"] == 2


@pytest.mark.parametrize(
    ("body", "entry"),
    [
        (
            "PLAN = builder.compile().invoke({'n': 9})\n"
            "builder = chain('a')\ngraph = builder.compile()",
            "graph",
        ),
        ("PLAN = builder.compile().invoke({'n': 9})\ngraph = chain('a').compile()", ""),
        (
            "def make(a): return chain(a).compile()\nmake(pay).invoke({'n': 9})\ngraph = make('a')",
            "graph",
        ),
        ("from other import PLAN, planner\ngraph = chain('a').compile()", "graph"),
    ],
)
def test_another_graph_runs_to_build_the_target(load, tmp_path, body, entry):
    other = textwrap.dedent(PAYS) + "planner = builder.compile()\nPLAN = planner.invoke({'n': 9})"
    guard, graph = load(textwrap.dedent(PAYS) + body, entry, other=other)
    assert paid(tmp_path) == ["9"] and "runs another graph" in guard.notes[0]
    assert graph.invoke({}) == {"log": ["a"]}


@pytest.mark.parametrize(
    "body",
    [
        "from other import graph",
        "import other\ngraph = other.graph",
        "from other import builder as made\ngraph = made.compile()",
        "from other import graph as part\ngraph = chain(part).compile()",
    ],
)
def test_a_demo_in_an_imported_module_ends_only_that_module(load, tmp_path, body):
    guard, graph = load(body, other=f"{COMPILED}result = graph.invoke({{'n': 9}})")
    assert paid(tmp_path) == [] and "of other.py runs the graph" in guard.notes[0]
    assert graph.invoke({"n": 1})["n"] == 2


def test_what_a_module_imported_later_takes_from_the_skipped_lines_is_named(load):
    other = f"{COMPILED}NAME = 'old'\ngraph.invoke({{'n': 9}})\nNAME = 'new'"
    with pytest.raises(StudioError, match=r"uses: NAME \(other.py"):
        load("from other import graph\nimport late", other=other, late="from other import NAME")


def test_a_skipped_import_that_registers_something_is_named(load):
    late = "from agent import TOOLS as known\nknown.append(1)"
    refusal, _ = load(f"{COMPILED}graph.invoke({{'n': 9}})\nimport late", late=late)
    assert "the graph uses: known (late.py:" in refusal


def test_what_a_top_level_with_opened_stays_open(load):
    _, graph = load("""
        import io
        with io.StringIO("text") as file:
            graph = StateGraph(State).add_node("a", lambda s: {"value": file.read()})
            graph = graph.add_edge(START, "a").compile()
            graph.invoke({})
    """)
    assert graph.invoke({})["value"] == "text"


def test_a_runner_offers_messages_and_config_but_no_key_and_runs_only_what_is_asked(debug):
    debugger = debug("""
        def say(state): print("ran")
        graph = chain(say, schema=MessagesState).compile()
        config = {"configurable": {"thread_id": "1", "user": "ada", "api_key": "sk-0123456789"}}
        graph.invoke({"messages": [("user", "Hi")]}, config)
    """)
    debugger.run({"messages": "Yo"})
    (report,) = [event for event in debugger.events if isinstance(event, LoadReport)]
    message = {"role": "user", "content": "Hi"}
    assert report.demo == DemoCall({"messages": [message]}, {}, {"user": "ada"})
    assert debugger.printed == "ran\n"


def test_a_loop_that_swallows_every_stop_is_refused(debug):
    debugger = debug("""
        import contextlib
        graph = chain("a").compile()
        while True:
            with contextlib.suppress(BaseException):
                input()
    """)
    with pytest.raises(StudioError, match=r"calls input\(\) while .* Put that part under"):
        debugger.load()

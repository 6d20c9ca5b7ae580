import pytest

from studio.core.errors import StudioError
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.documents.pictures import as_json
from tests.support.written import (
    PROGRAMS,
    arrows,
    assert_same_graph,
    kinds,
    load,
    open_program,
    open_text,
)

START = """
def step(state): return {}
b = StateGraph(MessagesState)
for name in ["a", "b", "c"]:
    b.add_node(name, step)
"""


def read(folder, text):
    document = open_text(folder, START + text + "\ngraph = b.compile()\n")
    graph = document.project.root
    return arrows(graph), as_json(graph)["unknown_targets"]


@pytest.mark.parametrize(
    ("name", "entry", "expected"),
    [
        (
            "module_level.py",
            "graph",
            "START > write, write > review, review ? write, review ? publish, "
            "publish ? archive, publish ? END, archive > END",
        ),
        (
            "chained.py",
            "graph",
            "START > greet, greet > agent, agent ? tools, agent ? END, tools > agent",
        ),
        (
            "in_a_class.py",
            "Research().compile()",
            "START > plan, plan > news, plan > money, plan > people, news+money+people > collect, "
            "collect ? plan, collect ? report, report > END",
        ),
        (
            "jumping.py",
            "make_graph",
            "START > triage, triage ~ split, triage ~ ship, triage ~ END, "
            "split * work, work > ship",
        ),
        (
            "desk",
            "make_graph",
            "START > read, read ? refund, read ? reply, refund > END, reply > END",
        ),
    ],
)
def test_each_shape_is_drawn_as_langgraph_builds_it(tmp_path, name, entry, expected):
    document = open_program(tmp_path, name)
    assert document.target.entry == entry
    assert arrows(document.project.root) == set(expected.split(", "))
    assert_same_graph(document, document.project.root, load(document).builder)


@pytest.mark.parametrize(
    ("body", "targets", "unknown"),
    [
        ('if state["x"]: return "b"\n    return "c"', "b c", False),
        ('return "b" if state["x"] else END', "b END", False),
        ('to = "b"\n    if state["x"]: to = "c"\n    return to', "b c", False),
        ('to = "b"\n    to = "c"\n    return to', "c", False),
        ('return ["b", "c"]', "b c", False),
        ('return {"x": "b"}.get(state["x"], "c")', "b c", False),
        ("return helper(state)", "b c", False),
        ('try: return "b"\n    except KeyError: return "c"', "b c", False),
        ('match state:\n        case {"x": 1}: return "b"\n    return "c"', "b c", False),
        ('for m in state["m"]:\n        if m: return "b"\n    return "c"', "b c", False),
        ('def inner(): return "b"\n    return "c"', "c", False),
        ('if CALLS: return "b"\n    return "c"', "b c", False),
        ('return "step_" + state["x"]', "", True),
        ('return f"{state[1]}"', "", True),
        ('return state["next"] or "b"', "b", True),
        ("return NEXT", "b", True),
    ],
)
def test_a_router_without_declared_targets(tmp_path, body, targets, unknown):
    text = f"""
CALLS, NEXT = [], "b"
def helper(state): return "b" if state else "c"
def change():
    global NEXT
    NEXT = input()
def route(state):
    {body}
b.add_conditional_edges("a", route)
"""
    assert read(tmp_path, text) == ({f"a ? {x}" for x in targets.split()}, ["a"] * unknown)


@pytest.mark.parametrize(
    "text",
    [
        'if os.getenv("X"):\n    b.add_edge("a", "b")',
        'b.add_edge("a", os.getenv("X", "b"))',
        'b.add_edge("a", "\\ud800")',
        'b.add_edge("a", "b" if os.getenv("X") else "c")',
        'for name in os.listdir():\n    b.add_edge("a", name)',
        'while os.getenv("X"):\n    b.add_edge("a", "b")',
        'try:\n    import fast\n    b.add_edge("a", "b")\nexcept ImportError:\n    pass',
        'def wire():\n    if os.getenv("X"):\n        return\n    b.add_edge("a", "b")\nwire()',
        'for name in ["b"]:\n    if os.getenv("X"):\n        continue\n    b.add_edge("a", name)',
        'to = "b"\nif os.getenv("X"):\n    to = "c"\nb.add_edge("a", to)',
        'to = ["b"]\nif os.getenv("X"):\n    to.remove("b")\nfor x in to:\n    b.add_edge("a", x)',
        'to = ["b"]\nrandom.shuffle(to)\nb.add_edge("a", to[0])',
        'to = {"x": "b"}\nto[os.getenv("X")] = "c"\nb.add_edge("a", to["x"])',
        'os.getenv("X") and b.add_edge("a", "b")',
        'class S(BaseSettings):\n    on: bool = True\nif S().on:\n    b.add_edge("a", "b")',
        'b.add_conditional_edges("a", step, load_map())',
        'unused = (b.add_edge("a", x) for x in ["b"])',
        'def wire():\n    b.add_edge("a", "b")\n    yield\nwire()',
        'def names(): yield ["b"]\nfor x in names(): b.add_edge("a", x)',
        'async def wire(): b.add_edge("a", "b")\nwire()',
        'once = reversed(["b"])\nlist(once)\nfor x in once: b.add_edge("a", x)',
        'b.add_edge("a", list({"b", "c"})[0])',
        'for x in {"b", "c"}:\n    b.add_edge("a", x)\n    break',
        'to = ["b"]\nheapq.heappop(to)\nfor x in to: b.add_edge("a", x)',
        'to = [0, 1]\nfor x in to:\n    to.pop()\n    if x: b.add_edge("a", "b")',
        'with contextlib.suppress(OSError):\n    open("x")\n    b.add_edge("a", "b")',
        'if typing.TYPE_CHECKING: b.add_edge("a", "b")',
        'class N(enum.Enum): B = "b"\nif N.B == "b": b.add_edge("a", "b")',
        'x, y = 1000, 999 + 1\nif x is y: b.add_edge("a", "b")',
    ],
)
def test_what_depends_on_the_run_is_never_drawn(tmp_path, text):
    head = "import contextlib, enum, heapq, os, random, typing\n"
    head += "from pydantic_settings import BaseSettings\n"
    assert read(tmp_path, f'{head}{text}\nb.add_edge("c", END)') == ({"c > END"}, ["a"])


@pytest.mark.parametrize(
    "text",
    [
        'for x, y in zip(["a", "b"], "b c".split() if False else ["b", "c"]): b.add_edge(x, y)',
        'N = ["a", "b", "c"]\nfor i in range(len(N) - 1): b.add_edge(N[i], N[i + 1])',
        'N = ("a", "b", "c")\nfor i, x in enumerate(N[1:]): b.add_edge(N[i], f"{x}")',
        'for x, y in {"a": "b", "b": "c"}.items(): b.add_edge(start_key=x, end_key=y)',
        'for pair in [("a", "b"), ("b", "c")]: b.add_edge(*pair)',
        'if not input(): raise SystemExit\nb.add_edge("a", "b").add_edge("b", "c")',
        'KEY = ""\nif not KEY: raise SystemExit\nb.add_edge("a", "b").add_edge("b", "c")',
        'if False: b.add_edge("a", "c")\nb.add_edge("A".lower(), "b"); b.add_edge("b", "c")',
        'if 1 is True or 0 is False: b.add_edge("a", "c")\nb.add_edge("a", "b").add_edge("b", "c")',
        'for x in {"a", "a"}: b.add_edge(x, "b")\n'
        'for x in sorted({"d", "c"})[:1]: b.add_edge("b", x)',
        'for pair in (x for x in [("a", "b"), ("b", "c")]): b.add_edge(*pair)',
        "import asyncio\nasync def link(x, y): b.add_edge(x, y)\n"
        'async def wire(): await link("a", "b")\nasyncio.run(wire()); asyncio.run(link("b", "c"))',
        'class A: to = "a"\nclass B(A): pass\nclass C(A): to = "c"\nclass D(B, C): pass\n'
        'b.add_edge("a", "b").add_edge("b", D.to)',
        'type Name = str\ndef same[T](x: T) -> T:\n    print(f"{x["k"]}é")\n    return x\n'
        'b.add_edge("a", "b"); b.add_edge(same("b"), "c")',
    ],
)
def test_what_is_certain_is_drawn(tmp_path, text):
    assert read(tmp_path, text) == ({"a > b", "b > c"}, [])


def test_opening_runs_nothing(tmp_path):
    mark = tmp_path / "ran"
    (tmp_path / "helper.py").write_text(f"open({str(mark)!r}, 'w')\nNAME = 'a'\n")
    text = "import not_installed, sys\nfrom helper import NAME\nsys.exit()\nb.add_edge(START, NAME)"
    assert read(tmp_path, text) == ({"START > a"}, [])
    assert not mark.exists()


def test_a_module_that_is_imported_for_its_wiring_is_read(tmp_path):
    (tmp_path / "base.py").write_text("from langgraph.graph import *\nb = StateGraph(dict)")
    for name in ("a", "c"):
        wiring = f"b.add_node('{name}', print).set_entry_point('{name}')"
        (tmp_path / f"{name}.py").write_text(f"from base import b\n{wiring}")
    text = "from base import b\nimport a\nif input():\n    import c\ngraph = b.compile()"
    graph = open_text(tmp_path, text).project.root
    assert arrows(graph) == {"START > a"}
    assert graph.node("c").locked


def test_a_child_that_jumps_opens_and_its_parent_jumps_are_drawn(tmp_path):
    document = open_text(
        tmp_path,
        """
        from langgraph.types import Command
        def leave(state): return Command(goto="after", graph=Command.PARENT)
        child = StateGraph(MessagesState).add_node(leave).add_edge(START, "leave").compile()
        parent = StateGraph(MessagesState).add_node("inside", child).add_node("after", print)
        graph = parent.add_edge(START, "inside").compile()
        """,
    )
    assert arrows(document.project.root) == {"START > inside", "inside ~ after"}
    assert arrows(document.project.graph_at(["inside"])) == {"START > leave"}


def test_state_comes_from_other_files_and_base_classes(tmp_path):
    assert list(open_program(tmp_path, "desk").project.root.state) == ["text", "answer"]
    notes = open_program(tmp_path, "module_level.py").project.root.state["notes"]
    assert (notes.type, notes.reducer) == ("list[str]", "add")


def test_a_folder_offers_its_graphs():
    with pytest.raises(StudioError) as raised:
        locate(PROGRAMS)
    assert "in_a_class.py:Research().compile()" in raised.value.values["choices"]
    for choice in raised.value.values["choices"]:
        assert open_document(locate(PROGRAMS, choice), kinds()).project.root.nodes


@pytest.mark.parametrize(
    ("text", "entry", "message"),
    [
        ("x = (", None, r"agent.py, line 2: '\(' was never closed"),
        ("x = 1", None, "No graph was found"),
        (START, "grahp", "defines no “grahp”. Its graphs are: b"),
        (START + "c = StateGraph(dict).add_node(step)", None, "several graphs.*b, c"),
        ("N = list(range(999))\n[[0 for a in N] for b in N]", None, "too long"),
    ],
)
def test_what_cannot_be_opened_says_why(tmp_path, text, entry, message):
    with pytest.raises(StudioError, match=message):
        open_text(tmp_path, text, entry)


def test_each_function_that_is_tried_gets_steps_of_its_own(tmp_path):
    text = "def work():\n    for i in range(9000): i\n"
    text += "".join(f"def f{n}():\n    work()\n    return re.compile('')\n" for n in range(4))
    assert open_text(tmp_path, f"import re\n{text}{START}").target.entry == "b"


def test_a_graph_that_needs_arguments_is_drawn_and_says_how_to_run_it(tmp_path):
    text = """
        class Desk:
            def __init__(self, model, first="a"):
                self.app = StateGraph(dict).add_node(first, model).add_edge(START, first).compile()
        """
    document = open_text(tmp_path, text)
    assert arrows(document.project.root) == {"START > a"}
    with pytest.raises(StudioError, match=r"Desk\(\.\.\.\).app needs arguments"):
        document.program()
    assert arrows(open_text(tmp_path, text, "Desk(print, 'z').app").project.root) == {"START > z"}


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("from langgraph.prebuilt import ToolExecutor", "removed-api", "ToolNode"),
        ("from langchain.chains.llm import LLMChain", "removed-api", "langchain_classic"),
        ("from langgraph.prebuilt import create_react_agent", "deprecated-api", "create_agent"),
        ('b.add_edge("a", "bb")', "missing-node", "“bb”"),
        ('b.add_node("a", step)', "repeated-node", "“a”"),
        ('b.add_edge("a", input())', "dynamic-statement", "locked"),
        ('b.add_conditional_edges("a", lambda s: "x", {"y": "b"})', "unmapped-route", "'x'"),
        ('b.add_conditional_edges("a", lambda s: "x", {"y": "b"})', "unused-route", "'y'"),
        ('b.add_conditional_edges("a", lambda s: "x")', "missing-target", "“x”"),
    ],
)
def test_a_problem_has_its_line(tmp_path, text, code, words):
    document = open_text(tmp_path, f"{START}{text}\ngraph = b.compile()")
    (problem,) = [problem for problem in document.problems() if problem.code == code]
    assert words in problem.message
    assert (problem.span.file, problem.span.line) == (str(document.target.file), 7)


def test_a_config_file_may_name_a_context_manager_in_a_dotted_module(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "main.py").write_text(
        "from contextlib import asynccontextmanager\n"
        "import langgraph.graph as lg\n"
        "@asynccontextmanager\n"
        "async def serve(config):\n"
        "    builder = lg.StateGraph(dict, input=dict, config_schema=dict)\n"
        "    builder.add_node('a', print).add_edge(lg.START, 'a')\n"
        "    if config['configurable'].get('loop'):\n"
        "        builder.add_edge('a', 'a')\n"
        "    yield builder.compile()\n"
    )
    (tmp_path / "langgraph.json").write_text('{"graphs": {"g": {"path": "app.main:serve"}}}')
    graph = open_document(locate(tmp_path), kinds()).project.root
    assert (arrows(graph), as_json(graph)["unknown_targets"]) == ({"START > a"}, ["a"])

"""Programs in many styles: the picture is true, and an edit keeps what the program does."""

from dataclasses import replace

import pytest

from studio.core.errors import StudioError
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.model import edits
from studio.model.kinds import editing
from tests.support.cli import sgstudio
from tests.support.written import arrows, kinds, load, open_text

HEAD = """
import functools
from langgraph.types import Command, Send
def step(state): return state
def pick(state): return "b" if state["n"] else "c"
g = StateGraph(dict)
g.add_node("a", step)
g.add_node("b", step)
g.add_node("c", step)
g.add_edge(START, "a")
"""
WRAPPED = """
def guard(function):
    @functools.wraps(function)
    def guarded(*args, **named):
        return "c" if args[0]["n"] == 2 else function(*args, **named)
    return guarded
@guard
def route(state): return "b" if state["n"] else END
"""
ROUTERS = {
    "compared": (
        'def route(s):\n to = pick(s)\n if to == "b":\n  return to\n return END',
        "b END",
    ),
    "one of": (
        'def route(s):\n to = pick(s)\n return END if to not in ("b", "x") else to',
        "b END",
    ),
    "matched": (
        'def route(s):\n match to := pick(s):\n  case "b": return to\n return "c"',
        "b c",
    ),
    "filtered": ('def route(s): return [x for x in ("b", "z") if x != "z" and s["n"]]', "b"),
    "computed": (
        'def route(s): return ("B" if s["n"] else "C").lower()',
        "b c",
    ),
    "default": ('route = lambda s, to="b", config=None: to if s["n"] else END', "b END"),
    "partial": (
        'def either(s, yes, no="c"): return yes if s["n"] else no\n'
        'route = functools.partial(either, yes="b")',
        "b c",
    ),
    "cut short": (
        'def route(s):\n try:\n  to = "c"\n  1 / s["n"]\n  to = "b"\n'
        " except ZeroDivisionError: pass\n return to",
        "b c",
    ),
    "wrapped": (WRAPPED, "b c END"),
}


def program(folder, text):
    return open_text(folder, f"{HEAD}{text}\ngraph = g.compile()\n", "graph")


def visits(document):
    document.save()
    graph = load(document)
    return [{name for step in graph.stream({"n": n}) for name in step} for n in range(3)]


def rename(document, old, new):
    root = document.project.root
    edits.rename_node(document.project, root, root.node(old), new)


@pytest.mark.parametrize("style", ROUTERS)
def test_a_router_has_its_true_targets_and_survives_renames(tmp_path, style):
    text, targets = ROUTERS[style]
    document = program(tmp_path, f'{text}\ng.add_conditional_edges("a", route)')
    assert arrows(document.project.root) == {"START > a", *(f"a ? {x}" for x in targets.split())}
    assert [problem for problem in document.problems() if problem.severity == "error"] == []
    before = visits(document)
    for name in "abc":
        rename(document, name, f"新{name}")
    assert visits(document) == [{f"新{name}" for name in names} for names in before]


@pytest.mark.parametrize(
    "line",
    [
        'g.add_conditional_edges("a", lambda s: D if s["said"] == D else END, [D, END])',
        'g.add_conditional_edges("a", lambda s: s["next"], {x: x for x in [D]})',
        'def pairs(): yield "a", "d"\nfor pair in pairs(): g.add_edge(*pair)',
        'list(map(g.add_edge, ["a"], ["d"]))',
        'functools.partial(g.add_edge, "a")("d")',
    ],
)
def test_a_rename_that_could_break_the_program_is_refused(tmp_path, line):
    document = program(tmp_path, f'D = "d"\ng.add_node(D, step)\n{line}')
    with pytest.raises(StudioError, match="cannot be renamed"):
        rename(document, "d", "z")


def test_a_node_that_a_locked_statement_names_is_not_deleted(tmp_path):
    project = program(tmp_path, 'if input():\n    g.add_edge("a", "b")').project
    with pytest.raises(StudioError, match=r'(?s)may name a node.*g.add_edge\("a", "b"\)'):
        edits.remove(project, project.root, [project.root.node("b")])
    edits.remove(project, project.root, [project.root.node("c")])


def test_a_computed_jump_is_not_rewired_in_its_hint_alone(tmp_path):
    text = "from typing import Literal\n"
    text += 'def d(s) -> Command[Literal["b"]]: return Command(goto=s["next"])\ng.add_node(d)'
    project = program(tmp_path, text).project
    (jump,) = project.root.edges_from("d")
    with pytest.raises(StudioError, match="works out where it goes"):
        edits.connect(project, project.root, replace(jump, target="c"))


def test_a_send_cannot_lead_to_the_end(tmp_path):
    project = program(tmp_path, 'g.add_conditional_edges("a", lambda s: Send("b", s))').project
    (send,) = project.root.edges_from("a")
    with pytest.raises(StudioError, match="A Send goes to a node"):
        edits.connect(project, project.root, replace(send, target="END"))


def test_a_helper_that_wires_another_graph_too_is_left_alone(tmp_path):
    helper = 'def finish(b):\n    b.add_node("d", step)\n    b.add_edge("a", "d")\n'
    other = 'def other():\n    return finish(StateGraph(dict).add_node("a", step))\n'
    document = program(tmp_path, f"{helper}{other}finish(g)")
    project, graph = document.project, document.project.root
    with pytest.raises(StudioError, match="cannot be renamed"):
        rename(document, "d", "z")
    editing.add_node_of_kind(project, kinds(), graph, "python", name="new")
    edits.remove(project, graph, [graph.node("d")])
    assert helper in document.python()
    assert visits(document) == [{"a"}] * 3


def test_an_edge_of_a_helper_that_is_called_twice_goes_alone(tmp_path):
    helper = "def fan(source, targets):\n    for to in targets:\n        g.add_edge(source, to)\n"
    document = program(tmp_path, f'{helper}B = ("b", "c")\nfan("a", B)\nfan("b", B[1:])')
    edits.remove(document.project, document.project.root, document.project.root.edges_from("b"))
    assert arrows(document.project.root) == {"START > a", "a > b", "a > c"}
    assert helper in document.python()


def test_subgraphs_of_one_factory_show_their_own_functions(tmp_path):
    factory = 'def sub(f): return StateGraph(dict).add_node("x", f).add_edge(START, "x").compile()'
    nodes = 'g.add_node("one", sub(step))\ng.add_node("two", sub(pick))'
    project = program(tmp_path, f"{factory}\n{nodes}").project
    assert project.graph_at(["two"]).node("x").settings["code"].startswith("def pick")


def test_an_enum_that_prints_its_class_is_not_taken_for_its_value(tmp_path):
    text = 'import enum\nclass N(str, enum.Enum):\n    B = "b"\n'
    text += 'g.add_edge("a", f"{N.B}")\ng.add_edge("c", f"{N.B.value}")'
    assert arrows(program(tmp_path, text).project.root) == {"START > a", "c > b"}


def test_builder_calls_in_odd_forms_are_edited_or_refused(tmp_path):
    text = 'add = g.add_node\nadd("d", step)\n@g.add_node\ndef e(state): return state'
    project = program(tmp_path, text).project
    edits.remove(project, project.root, [project.root.node("d")])
    with pytest.raises(StudioError, match="Change it in the code"):
        edits.remove(project, project.root, [project.root.node("e")])


ONE_LINE = (
    "from langgraph.graph import StateGraph as G\nx = '图'; g = G(dict); "
    "g.add_node('甲', repr); g.set_entry_point('甲'); graph = g.compile()"
)


@pytest.mark.parametrize(
    "data",
    [
        ONE_LINE.encode(),
        ONE_LINE.replace("\n", "\r").encode(),
        ONE_LINE.replace("\n", "\n\f\n").encode("utf-8-sig"),
        f"# coding: gbk\r\n{ONE_LINE}".encode("gbk"),
    ],
    ids=["utf-8", "carriage returns", "byte-order mark", "gbk"],
)
def test_a_rename_changes_no_other_byte(tmp_path, data):
    file = tmp_path / "代理 1" / "agent.py"
    file.parent.mkdir()
    file.write_bytes(data)
    document = open_document(locate(file), kinds())
    rename(document, "甲", "乙丙")
    document.save()
    encoding = "gbk" if b"gbk" in data else "utf-8"
    assert file.read_bytes() == data.replace("甲".encode(encoding), "乙丙".encode(encoding))
    assert list(load(document).builder.nodes) == ["乙丙"]


def test_a_graph_in_a_class_runs_without_being_named(tmp_path):
    file = tmp_path / "我的 目录" / "代理 1.py"
    file.parent.mkdir()
    file.write_text(
        "from langgraph.graph import StateGraph\n"
        "class Desk:\n"
        "    def build(self):\n"
        "        return StateGraph(dict).add_node(self.greet).set_entry_point('greet').compile()\n"
        "    def greet(self, state):\n"
        "        return {'said': 'hello'}\n"
    )
    result = sgstudio("run", file, "--input", {"said": ""}, "--json")
    assert result.status == 0, result
    assert "hello" in result.out
    assert len(sgstudio("threads", file, "--json").json) == 1

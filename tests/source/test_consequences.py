"""An edit gives a program that runs as the picture says, or is refused with the line in its way.

In each refused program that line ends with `# !`.
"""

from dataclasses import replace

import pytest

from studio.core.errors import StudioError
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.model import edits
from studio.model.kinds import editing
from tests.support.written import arrows, kinds, load, open_text

HEAD = """
import operator
from typing import Annotated, Literal, NotRequired, TypedDict
from langgraph.types import Command, Send
class State(TypedDict):
    n: int
    said: NotRequired[str]
def step(state): return {}
g = StateGraph(State)
g.add_node("a", step).add_node("b", step).add_edge(START, "a")
"""
JUMPER = '\ng.add_node("c", step).add_node(d).add_edge("a", "d")'
ROUTER = '\ng.add_node("c", step).add_conditional_edges("a", route'


def program(folder, text):
    return open_text(folder, f"{HEAD}{text}\ngraph = g.compile()\n", "graph")


def updates(document):
    document.save()
    graph = load(document)
    return [{k: v for step in graph.stream({"n": n}) for k, v in step.items()} for n in range(2)]


def rename(document, old, new):
    root = document.project.root
    edits.rename_node(document.project, root, root.node(old), new)


def delete(document, name):
    edits.remove(document.project, document.project.root, [document.project.root.node(name)])


def cut(document, name):
    edits.remove(document.project, document.project.root, document.project.root.edges_to(name))


def rename_key(document, old="said", new="told"):
    root = document.project.root
    edits.update(document.project, root, root.state[old], name=new)


def assert_refused(document, edit):
    with pytest.raises(StudioError) as refusal:
        edit()
    assert "# !" in str(refusal.value)
    assert not document.modified


@pytest.mark.parametrize("remove", [delete, cut])
@pytest.mark.parametrize(
    "text",
    [
        'def d(s): return Command(goto="c", update={"said": "x"})' + JUMPER,
        'def d(s) -> Command[Literal["c"]]: return Command(goto="c")' + JUMPER,
        'def d(s) -> "Command[Literal[\'b\', \'c\']]": return Command(goto=["b", "c"])' + JUMPER,
        'C = "c"\ndef d(s): return Command(goto=C if s["n"] else "b")' + JUMPER,
        'def d(s):\n to = "b"\n if s["n"]: to = "c"\n return Command(goto=to)' + JUMPER,
        'def d(s): return Command(goto=[Send("c", s), Send("b", s)])' + JUMPER,
        'def route(s): return "c" if s["n"] else "b"' + ROUTER + ")",
        'def route(s) -> Literal["b", "c"]: return "c" if s["n"] else "b"' + ROUTER + ")",
        'def route(s): return "x" if s["n"] else "y"' + ROUTER + ', {"x": "c", "y": "b"})',
        'def route(s): return [Send("c", s) for _ in "xy"] if s["n"] else "b"'
        + ROUTER
        + ', ["b", "c"])',
        'def route(s):\n to = [Send("b", s)]\n for _ in s:\n  to.append(Send("c", s))\n return to'
        + ROUTER
        + ")",
    ],
)
def test_a_choice_is_taken_out_of_the_function(tmp_path, text, remove):
    document = program(tmp_path, text)
    before, drawn = updates(document), arrows(document.project.root)
    remove(document, "c")
    assert "c" in before[1]
    assert updates(document) == [{k: v for k, v in run.items() if k != "c"} for run in before]
    assert arrows(document.project.root) == {x for x in drawn if not x.endswith(" c")}
    assert {x.code for x in document.problems()} <= {"unreachable", "dead-end", "unused-key"}


ANY_NAME = [
    'g.add_edge("a", input())  # !',
    "for name in input().split():\n g.add_edge(name, END)  # !",
    'g.add_conditional_edges("a", step, load_map())  # !',
    'g.add_conditional_edges("a", lambda s: s["said"])  # !',
    'def d(s): return Command(goto=s["said"])  # !\ng.add_node(d)',
    'def d(s): return Command(goto=s["said"], graph=Command.PARENT)  # !\n'
    'g.add_node("in", StateGraph(State).add_node(d).compile())',
    "wire(g)  # !",
    'def tool(): return Command(goto=["b"])  # !',
    'def redo(): graph.update_state({}, {}, as_node="b")  # !',
    'def ask(): graph.invoke({}, interrupt_before=["b"])  # !',
    'def redo(): graph.update_state({}, {}, "b")  # !',
    'PAUSES = ["b"]  # !\ndef again(): return g.compile(interrupt_before=PAUSES)',
    'g.nodes["b"].metadata = {}  # !',
    'g.add_node("d", create_agent("model"), destinations=("b",))  # !',
    'def tool_for(to): return lambda: Command(goto=to)\nTOOLS = [tool_for("b")]  # !',
    'def route(s, deep=False):\n if deep: return "b"  # !\n return END\n'
    'g.add_conditional_edges("a", route)',
    'DEEP = False\nif DEEP:\n g.add_edge("a", "b")  # !',
]


@pytest.mark.parametrize(
    "text",
    [
        *ANY_NAME,
        'B = "b"\ng.add_edge(B, END)\nif False: g.add_edge("a", B)  # !',
        'g.add_edge("a", "b" if input() else END)  # !',
        'g.add_conditional_edges("a", lambda s: s["said"], ["b", END])  # !',
        'def d(s): return Command(goto="b", graph=Command.PARENT)  # !\n'
        'g.add_node("in", StateGraph(State).add_node(d).compile())',
        'def sorry(s): return Command(goto="b")  # !\ng.add_node("d", step, error_handler=sorry)',
        'def d(s):\n to = "b"  # !\n return Command(goto=to, update={"said": to})\ng.add_node(d)',
        'def d(s):\n to = "b"  # !\n print("to " + to)\n return Command(goto=to)\ng.add_node(d)',
        'def d(s):\n to = "b"  # !\n print(f"{to:>9}")\n return Command(goto=to)\ng.add_node(d)',
        "import functools\ndef loud(f):\n @functools.wraps(f)\n def run(s):\n  to = f(s)\n"
        '  print("to " + to)\n  return to\n return run\n'
        '@loud\ndef route(s): return "b" if s["n"] else END  # !\n'
        'g.add_conditional_edges("a", route)',
        'g.add_conditional_edges("a", lambda s: None, {None: "b", 1: END})  # !',
        'def route(s): return "b" if s["n"] else END  # !\n'
        'g.add_conditional_edges("a", route)\ndef test(): route({})',
    ],
)
def test_a_node_that_code_may_still_reach_is_not_deleted(tmp_path, text):
    document = program(tmp_path, text)
    assert_refused(document, lambda: delete(document, "b"))


def test_a_pause_that_is_worked_out_may_name_any_node(tmp_path):
    document = open_text(tmp_path, f"{HEAD}graph = g.compile(interrupt_after=pauses())  # !")
    assert_refused(document, lambda: delete(document, "b"))
    assert_refused(document, lambda: rename(document, "b", "z"))


def test_older_code_cannot_rely_on_a_node_that_was_just_added(tmp_path):
    document = program(tmp_path, 'g.add_edge("a", input())')
    editing.add_node_of_kind(document.project, kinds(), document.project.root, "python", name="x")
    rename(document, "x", "y")
    delete(document, "y")
    assert {node.name for node in document.project.root.nodes} == {"a", "b"}


CONSTANT = 'C = "c"\ng.add_node(C, step)\n'


@pytest.mark.parametrize(
    "text",
    [
        'def d(s): return {"said": C}  # !\ndef e(s): return s["said"] == "c"\ng.add_node(d)',
        'def unread(s): return s["said"] == C  # !',
        'ALIAS = C\nPROMPT = f"You are {ALIAS}."  # !',
        'TEAM = [C, "b"]\nPROMPT = ", ".join(TEAM)  # !',
        'PRICES = {C: 1}\nPRICES["c"]  # !',
        'def role(name): return lambda s: {"said": name}  # !\ng.add_node("d", role(C))',
        "class Box:\n def __init__(self, x): self.x = x\n def f(self): open(self.x)  # !\nBox(C)",
        'StateGraph(State).add_node(C, step).add_edge(START, "c")  # !',
        "class Answer(TypedDict):\n to: Literal[C]  # !",
    ],
)
def test_a_constant_that_does_more_than_name_a_node_is_not_changed(tmp_path, text):
    document = program(tmp_path, CONSTANT + text)
    assert_refused(document, lambda: rename(document, "c", "z"))


@pytest.mark.parametrize(
    "text",
    [
        *ANY_NAME,
        'def show():\n for event in graph.stream({}):\n  if "b" in event: print(event)  # !',
        'def waits(): return graph.get_state({}).next == ("b",)  # !',
        'LABELS = {"b": "B"}  # !\ndef show(): return [LABELS[x] for (x,) in graph.stream({})]',
        'SHOWN = {"b"}  # !\ndef show(): return [x in SHOWN for (x,) in graph.stream({})]',
        'def last(x): return x == "b"  # !\ndef show(): return map(last, graph.stream({}))',
        'def run(): yield from graph.stream({})\ndef show(): return "b" in next(run())  # !',
        'def show(): return [x.startswith("b") for (x,) in graph.stream({})]  # !',
        'def show(): return "b" in graph.invoke({}, stream_mode="updates")[0]  # !',
        'def show(): return [node_type == "b" for (node_type,) in graph.stream({})]  # !',
    ],
)
def test_a_node_that_code_may_know_by_name_is_not_renamed(tmp_path, text):
    document = program(tmp_path, text)
    assert_refused(document, lambda: rename(document, "b", "z"))


@pytest.mark.parametrize(
    "text",
    [
        'def d(s):\n print(f"to {C}")\n return Command(goto=C)\ng.add_node(d).add_edge("a", "d")',
        'def link(x, y): g.add_edge(x, y)\nfor pair in [("a", C)]: link(*pair)',
        'def pick(): return C\ng.add_conditional_edges("a", lambda s: pick())',
        'g.add_conditional_edges("a", lambda s: "c" if s["n"] else END, {"c": C, END: END})',
        'g.add_conditional_edges("a", lambda s: chr(99), [C])',
        'import os\ng.add_edge("a", "b" if os.getenv("UNSET") else "c")',
    ],
)
def test_a_constant_that_only_names_a_node_is_renamed(tmp_path, text):
    document = program(tmp_path, CONSTANT + text)
    before = [{name.replace("c", "z") for name in run} for run in updates(document)]
    rename(document, "c", "z")
    assert [set(run) for run in updates(document)] == before


def test_a_router_that_another_file_uses_is_left_alone(tmp_path):
    (tmp_path / "routers.py").write_text(text := 'def route(s): return "b"\n')
    (tmp_path / "other.py").write_text(
        "from routers import route\nh.add_conditional_edges(0, route)"
    )
    document = program(tmp_path, 'from routers import route\ng.add_conditional_edges("a", route)')
    rename(document, "b", "z")
    assert [set(run) for run in updates(document)] == [{"a", "z"}] * 2
    assert (tmp_path / "routers.py").read_text() == text


def test_a_file_that_imports_the_program_counts(tmp_path):
    (tmp_path / "other.py").write_text('C = "c"\nopen(C)')
    document = program(tmp_path, CONSTANT)
    (tmp_path / "app.py").write_text("from agent import C as NAME\nopen(NAME)  # !")
    assert_refused(document, lambda: rename(document, "c", "z"))
    (tmp_path / "app.py").unlink()
    rename(document, "c", "z")


@pytest.mark.parametrize(
    "text",
    [
        'for x in ["c", "d"]:  # !\n g.add_node(x, lambda s: {"said": x})\n g.add_edge("a", x)',
        'for x in ["c", "d"]:  # !\n g.add_node(x, step)\n g.add_edge("a", x)\ng.add_edge(x, END)',
        'def link(x):\n g.add_edge("a", x)\n if input(): g.add_edge(x, END)\n'
        'g.add_node("c", step)\nlink("b")\nlink("c")  # !',
    ],
)
def test_an_edge_whose_code_does_more_is_not_moved(tmp_path, text):
    document = program(tmp_path, text)
    project, root = document.project, document.project.root
    (edge,) = root.edges_to("c")
    assert_refused(document, lambda: edits.connect(project, root, replace(edge, sources=("b",))))


@pytest.mark.parametrize(
    "text",
    [
        'def d(s): return {"said": s.get("said", "") + "x"}',
        'def d(s):\n new = {"n": 5}\n if "said" not in s: new["said"] = "x"\n return new',
        'def d(s): return {**s, "said": "x"}',
        'def d(s):\n s["said"] = "x"\n print(s)\n return s',
        'def d(s): return Command(update=dict(said="x"))',
        'def twice(it): return {"said": it.get("said", "x") * 2}\ndef d(s): return twice(s)',
        'def d(s): return State(said="{said}".format(**{"said": "x"}))',
        'def e(s): return {"said": s["said"] + "!"}\n'
        'def d(s): return Command(goto=Send("e", {"said": "x"}))\ng.add_node(e)',
        "class Inner(TypedDict):\n said: str\n"
        'd = StateGraph(Inner).add_node("x", lambda s: {"said": "x"})'
        '.add_edge(START, "x").compile()',
        'class Own(TypedDict):\n said: str\ndef d(s: Own): return {"said": s.get("said", "x")}',
    ],
)
def test_a_key_is_renamed_wherever_the_state_goes(tmp_path, text):
    document = program(tmp_path, f'{text}\ng.add_node("d", d).add_edge("a", "d")')
    document.save()
    before = load(document).invoke({"n": 1})
    before["told"] = before.pop("said")
    rename_key(document)
    document.save()
    assert load(document).invoke({"n": 1}) == before
    assert "said" not in document.project.root.state


@pytest.mark.parametrize(
    "text",
    [
        'def d(s): return {"said": "{said}".format(**s)}  # !',
        'def d(s): return {"said": chain.invoke(s)}  # !',
        'def d(s): return {"said": s[input()]}  # !',
        'def d(s): return {"said": print("{said}".format(**s))}  # !',
        'def d(s):\n for key in ["said"]: print(s[key])  # !',
        'def d(s):\n match s:  # !\n  case {"said": _}: return {}',
        'KEY = "said"\ndef d(s): return {KEY: 1}  # !',
        'def d(s): return {}\ndef tool(x): return x["said"]  # !',
        'def get(x): return x["said"]\ndef d(s): return {"n": get(s)}\nget(config)  # !',
        'def get(x): return x["said"]\ndef via(x): return get(x)\n'
        'def d(s): return {"n": via(s)}\nvia(config)  # !',
        'class T:\n def get(self, x): return x["said"]\n def d(self, s):\n'
        '  self.get(config)  # !\n  return {"n": self.get(s)}\nd = T().d',
        'def make():\n def get(x): return x["said"]\n def d(s):\n  get(s)\n  get(config)  # !\n'
        " return d\nd = make()",
        'def both(x, y): return x["said"], y["said"]\ndef d(s):\n both(s, c)  # !\n both(c, s)',
        'def d(s): return {"said": s["said"]}\ndef e(s): return d(s)\nd(c)  # !\ng.add_node(e)',
        'def d(s): return Command(update=[("said", "x")])  # !',
        'def d(s):\n a = b = {"said": "x"}  # !\n b["said"] += "!"\n return a',
        'def d(s):\n c = Command(update={})\n c.update["said"] = "x"  # !\n return c',
        'def d(s): return {"n": stored_prompt.invoke(s)}  # !',
        "def d(s): print(render(**s))  # !",
        'def d(s): print("%(said)s" % s)  # !',
        'def d(s): return Command(goto=Send("a", {"said": 1, "told": 2}))  # !',
    ],
)
def test_a_key_that_cannot_be_followed_is_not_renamed(tmp_path, text):
    document = program(tmp_path, f"{text}\ng.add_node(d)")
    assert_refused(document, lambda: rename_key(document))


@pytest.mark.parametrize(
    "text",
    [
        'def d(s): return {"n": s["said"]}\ng.add_node(d, input_schema=Own).add_edge("a", "d")',
        'def d(s: "Own"): return {"n": s["said"]}\ng.add_node(d).add_edge("a", "d")',
        'def route(s: Own): return s["said"]\ng.add_node("d", lambda s: {"n": "b"})\n'
        'g.add_conditional_edges("a", route, {"b": "d"})',
    ],
)
def test_a_key_is_renamed_in_the_class_that_a_part_takes(tmp_path, text):
    document = program(tmp_path, f"class Own(TypedDict):\n said: str\n{text}")
    rename_key(document)
    document.save()
    assert load(document).invoke({"told": "b"}) == {"n": "b", "told": "b"}


def test_code_that_cannot_be_read_does_not_know_a_key_that_was_just_added(tmp_path):
    document = program(tmp_path, 'g.add_node("d", lambda s: stored_prompt.invoke(s))')
    project, root = document.project, document.project.root
    editing.add_key(project, root, "x", "int")
    rename_key(document, "x", "y")
    edits.remove(project, root, [root.state["y"]])
    assert list(root.state) == ["n", "said"]


def test_a_key_that_code_uses_is_not_deleted(tmp_path):
    document = program(tmp_path, 'g.add_node("d", lambda s: {"said": "x"})  # !')
    project, root = document.project, document.project.root
    assert_refused(document, lambda: edits.remove(project, root, [root.state["said"]]))
    edits.remove(project, root, [root.state["n"]])
    assert list(root.state) == ["said"]


def test_a_key_of_a_model_is_renamed_in_other_files_and_back(tmp_path):
    files = {
        "agent.py": "from langgraph.graph import StateGraph\nfrom pydantic import BaseModel\n"
        "import words\nclass State(BaseModel):\n    said: str = ''\n"
        "def d(state): return {'said': words.loud(state)}\n"
        "graph = StateGraph(State).add_node(d).set_entry_point('d').compile()\n",
        "words.py": "def loud(state): return state.said.upper()\n",
        "app.py": "from agent import graph\nprint(graph.invoke({'said': 'hi'})['said'])\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    document = open_document(locate(tmp_path / "agent.py"), kinds())
    rename_key(document)
    document.save()
    assert all((tmp_path / x).read_text() == files[x].replace("said", "told") for x in files)
    document.project.undo()
    document.save()
    assert all((tmp_path / name).read_text() == text for name, text in files.items())


def test_a_new_reducer_keeps_the_rest_of_the_annotation(tmp_path):
    document = program(tmp_path, "")
    project, root = document.project, document.project.root
    edits.update(project, root, root.state["said"], reducer="add")
    assert "said: NotRequired[Annotated[str, operator.add]]" in document.python()
    edits.update(project, root, root.state["said"], reducer="")
    assert not document.modified

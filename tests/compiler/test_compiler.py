import io
import json
import subprocess
import sys
import traceback
import typing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.compiler import compile_project
from studio.compiler.export import export_project
from studio.compiler.strings import Inserted, text_source
from studio.core.errors import StudioError
from studio.documents.starters import examples
from studio.model import edits
from studio.model.kinds import render_prompt
from studio.model.names import name_problem
from studio.model.project_file import read_project
from studio.model.records import Edge, EdgeKind, Node, Router
from tests.support.graphs import (
    MESSAGES,
    Thread,
    export_source,
    graph_of,
    kinds,
    load,
    load_export,
    project_of,
)

REVIEW_LOOP = Path(__file__).parent / "review-loop.toml"
LOG = '[state]\nlog = { type = "list", reducer = "add" }\n'


def chain(*codes, shared="", state=LOG):
    """Python nodes n0, n1, ... in a row."""
    names = [f"n{number}" for number in range(len(codes))]
    nodes = "".join(
        f'[nodes.{name}]\nkind = "python"\ncode = {json.dumps(code)}\n'
        for name, code in zip(names, codes, strict=True)
    )
    return project_of(f"code = {json.dumps(shared)}\n{state}\n{nodes}", "START", *names, "END")


def log_of(*codes, **options):
    return graph_of(chain(*codes, **options)).invoke({})["log"]


def test_review_loop_gives_its_result_run_and_exported():
    project = read_project(REVIEW_LOOP)
    notes = [n for r in (1, 2, 3) for n in (f"{3 * r} letters", f"{r} words", "reviewed")]
    for graph in (graph_of(project), load(export_source(project, kinds())).graph):
        assert graph.invoke({"topic": "tea"}) == {
            "topic": "tea",
            "draft": "TEA TEA TEA",
            "notes": notes,
        }
        assert graph.checkpointer is None


def test_compiling_and_checking_import_nothing_heavy():
    script = (
        "import sys, pathlib, studio.checks, studio.compiler, studio.model.kinds as k\n"
        "from studio.model.project_file import read_project\n"
        "for file in pathlib.Path('projects').glob('*/graph.toml'):\n"
        "    studio.compiler.compile_project(read_project(file), k.load_kinds())\n"
        "    studio.checks.check_project(read_project(file), k.load_kinds())\n"
        "print({'libcst', 'langgraph', 'langchain_core', 'pydantic'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=root)
    assert done.stdout.strip() == "set()", done.stderr


def test_each_node_keeps_its_own_names():
    code = (
        "LABEL = {0!r}\ncount = 0\n"
        "class Box:\n    LABEL = 'attribute'\n"
        "def label(LABEL=LABEL) -> 'Box':\n    global count\n    count += 1\n    return LABEL\n"
        "def node(state):\n"
        "    return {{'log': [f'{{label()}} {{count}} {{Box.LABEL}}', dict(LABEL=1), label('x')]}}"
    )
    assert log_of(code.format("a"), code.format("b"), shared="LABEL = 'shared'") == [
        *("a 1 attribute", {"LABEL": 1}, "x"),
        *("b 1 attribute", {"LABEL": 1}, "x"),
    ]


def test_imports_of_one_name_from_two_places():
    assert log_of(
        "import datetime\ndef a(s): return {'log': [datetime.MINYEAR]}",
        "from datetime import datetime\ndef b(s): return {'log': [datetime.min.month]}",
        "import os.path\ndef c(s): return {'log': [os.path.basename('x/y')]}",
        "def d(s): return {'log': [os]}",
        shared="os = 'mine'",
    ) == [1, 1, "y", "mine"]


@pytest.mark.parametrize(
    "name",
    ["graph", "builder", "State", "StateGraph", "END", "list", "len", "json", "operator", "Path"],
)
def test_a_name_that_generated_code_uses_may_be_the_users(name):
    reader = f"def read(state): return {{'log': [{name}]}}"
    state = LOG.replace('"list"', '"[].__class__"')
    assert log_of(reader, shared=f"{name} = 'shared'", state=state) == ["shared"]
    own = f"def {name}(state): return {{'log': ['own']}}"
    assert log_of(own, "def other(s): return {'log': list('x' * len('y'))}") == ["own", "x"]


def test_state_is_known_to_shared_code_on_either_side_of_what_it_needs():
    shared = "def both(a, b): return a + b\ndef size(state: State): return len(state['log'])"
    state = '[state]\nlog = { type = "list", reducer = "both" }'
    code = "def a(state: State): return {'log': [size(state)]}"
    assert log_of(code, code, shared=shared, state=state) == [0, 1]


def test_windows_line_ends_future_imports_and_a_changed_search_path(tmp_path):
    (tmp_path / "far_away.py").write_text("VALUE = 7")
    shared = f"import sys\r\nsys.path.append({str(tmp_path)!r})\r\n"
    code = "from __future__ import annotations\r\nimport far_away\r\n"
    code += "def a(s):\r\n  return {'log': [far_away.VALUE]}"
    assert log_of(code, shared=shared) == [7]


def test_lines_lead_back_to_fields():
    project = chain(
        "import json\n\n\ndef a(state):\n    return helper()", shared="\ndef helper():\n    1 / 0"
    )
    module = compile_project(project, kinds())
    with pytest.raises(ZeroDivisionError) as caught:
        load(module).graph.invoke({})
    frames = [f for f in traceback.extract_tb(caught.tb) if f.filename == "<generated>"]
    places = [module.locate(frame.lineno) for frame in frames]
    assert [(p.node, p.field, p.line) for p in places] == [("n0", "code", 5), (None, "code", 3)]
    lines = module.source.splitlines()
    assert [lines[number - 1] for number in module.lines_of("", "n0")] == [
        "def a(state):",
        "    return helper()",
        'builder.add_node("n0", a)',
    ]


def test_a_rule_may_span_lines_and_is_found_by_them():
    project = project_of(
        '[state]\nn = { type = "int" }\n[[routers]]\nfrom = "START"\nkind = "rules"\n'
        "routes = [{ label = 'big', to = 'END', when = '''state['n'] > 1  # large\nand 1 / 0''' }]"
    )
    module = compile_project(project, kinds())
    graph = load(module).graph
    with pytest.raises(ValueError, match="No route of “START” applies") as caught:
        graph.invoke({"n": 0})
    assert caught.typename == "NoRouteError"
    with pytest.raises(ZeroDivisionError) as caught:
        graph.invoke({"n": 2})
    place = module.locate(traceback.extract_tb(caught.tb)[-1].lineno)
    assert (place.field, place.line) == ("when", 2)


_AWKWARD = st.lists(
    st.sampled_from(
        [*"{}\"'\\\n\r\t#%. \0\u2028é中", '"""', "{topic}", "{{topic}}", "{n}", "if", "\\N"]
    )
    | st.characters(codec="utf-8"),
    max_size=8,
).map("".join)


@settings(max_examples=120)
@given(name=_AWKWARD.filter(lambda n: not name_problem(n)), text=_AWKWARD, value=_AWKWARD)
def test_text_stays_text(name, text, value):
    project = project_of(
        '[state]\ntopic = { type = "str" }\nn = { type = "int" }\nout = { type = "str" }'
    )
    graph = project.root
    project.set_option(graph, "name", text)
    edits.update(project, graph, graph.state["out"], description=text)
    values = [{"key": "out", "value": text}]
    edits.add_node(project, graph, Node(name, "set_state", settings={"values": values}))
    router = edits.add_router(project, graph, Router("START", "rules"))
    rule = {"key": "topic", "value": value}
    route = Edge(("START",), name, EdgeKind.CONDITIONAL, text, router.id, settings=rule)
    edits.connect(project, graph, route)
    compiled, state = graph_of(project), {"topic": value, "n": 3}
    assert name in compiled.nodes
    assert compiled.invoke(state)["out"] == render_prompt(text, state)


def test_braces_that_name_no_key_are_text():
    text = 'JSON: {"a": {"b": 1}} {} { topic } {{topic}} {topic} {doc.title} {items.last}'
    values = {"topic": "tea", "doc": {"title": "T"}, "items": [1, 2]}
    assert render_prompt(text, values) == 'JSON: {"a": {"b": 1}} {} { topic } {topic} tea T 2'


def test_keys_that_are_not_python_names():
    state = '[state]\n"a b" = { type = "int" }\nclass = { type = "str" }\n"名字" = { type = "str" }'
    code = "def a(s): return {'a b': 1, 'class': 'c', '名字': 'm'}"
    assert graph_of(chain(code, state=state)).invoke({}) == {"a b": 1, "class": "c", "名字": "m"}


@pytest.mark.parametrize("state_class", ["typeddict", "pydantic"])
def test_input_output_and_context_schemas(state_class):
    project = project_of(
        f"""state_class = "{state_class}"
        [state]
        topic = {{ type = "str", input = true, description = "What about" }}
        secret = {{ type = "str" }}
        lines = {{ type = "list[str]", reducer = "add", output = true }}
        user = {{ type = "str", context = true, default = '"guest"' }}
        tags = {{ type = "list[str]", context = true }}
        [nodes.a]
        kind = "set_state"
        values = [
            {{ key = "secret", value = "s" }},
            {{ key = "lines", value = "{{user}}: {{topic}}{{tags}}" }},
        ]
        """,
        *("START", "a"),
    )
    graph = graph_of(project)
    assert list(graph.get_input_jsonschema()["properties"]) == ["topic"]
    assert graph.invoke({"topic": "tea"}) == {"lines": ["guest: tea"]}
    assert graph.invoke({"topic": "tea"}, context={"user": "ann"}) == {"lines": ["ann: tea"]}


def test_a_syntax_error_names_its_node_and_line():
    with pytest.raises(StudioError) as caught:
        compile_project(chain("def a(state):\n    return {"), kinds())
    (problem,) = caught.value.values["problems"]
    assert (problem.code, problem.node, problem.line) == ("syntax-error", "n0", 2)


def test_export_takes_the_modules_it_imports_and_no_secret(tmp_path):
    folder, out = tmp_path / "project", tmp_path / "out"
    (folder / "shop").mkdir(parents=True)
    (folder / "data").mkdir()
    (folder / "prices.py").write_text("from shop.tax import RATE\nlambda x: open(f'data/{x}')")
    (folder / "shop/tax.py").write_text("RATE = 3")
    for unused in ("unused.py", ".env", "shop/.env", "data/token.json", "data/en.txt"):
        (folder / unused).write_text("KEY = 'marker'")
    project = chain("import prices\ndef a(s): return {'log': [prices.RATE]}")
    export_project(project, kinds(), folder, out / "graph.py")
    assert sorted(p.name for p in out.rglob("*") if p.is_file()) == [
        "en.txt",
        "graph.py",
        "graph_helpers.py",
        "prices.py",
        "tax.py",
    ]
    (out / "prices.py").write_text("edited = True")
    with pytest.raises(StudioError, match=r"prices\.py differs"):
        export_project(project, kinds(), folder, out / "graph.py")
    with pytest.raises(StudioError, match="project's own"):
        export_project(project, kinds(), folder, folder / "prices.py")


def test_the_export_runs_in_a_terminal_and_keeps_its_thread(tmp_path):
    project = project_of(
        f"""[state]
        {MESSAGES}
        [nodes.ask]
        kind = "ask"
        question = "Which colour?"
        output = "messages"
        """,
        *("START", "ask"),
    )
    file = export_project(project, kinds(), tmp_path, tmp_path / "out" / "agent.py")
    for message, answer in (("one", "red"), ("two", "42")):
        command = [sys.executable, file, message, "--thread", "t"]
        done = subprocess.run(command, input=answer, capture_output=True, text=True)
    question, _, result = done.stdout.partition("\n> ")
    assert question == "Which colour?", done.stderr
    assert json.loads(result) == {"messages": ["one", "red", "two", "42"]}


def options_project(code, options, more=""):
    return project_of(
        f'{LOG}error = {{ type = "str" }}\n'
        f'[nodes.a]\nkind = "python"\ncode = {json.dumps(code)}\n{options}\n'
        f'[nodes.b]\nkind = "set_state"\nvalues = [{{ key = "log", value = "b" }}]\n{more}',
        *("START", "a"),
    )


FLAKY = """
calls = []
def a(s):
    calls.append(1)
    assert len(calls) > 1
    return {"log": [len(calls)]}
"""
ERROR_ROUTE = '[[edges]]\nfrom = "a"\nto = "b"\nkind = "goto"\non_error = true\nerror_key = "error"'


def test_retries():
    assert graph_of(options_project(FLAKY, "retries = 1")).invoke({})["log"] == [2]


def test_cache():
    graph = graph_of(options_project(FLAKY.replace("> 1", ""), "cache = 60"))
    assert [graph.invoke({"error": e})["log"] for e in "xxy"] == [[1], [1], [2]]


@pytest.mark.parametrize(
    ("code", "streamed"),
    [
        ("import time\ndef a(s): time.sleep(1)", False),
        ("import time\ndef a(s): time.sleep(1)", True),
        ("import asyncio\nasync def a(s): await asyncio.sleep(5)", True),
    ],
)
def test_a_timeout_takes_the_error_route(code, streamed):
    graph = graph_of(options_project(code, "timeout = 0.05", ERROR_ROUTE))
    values = Thread(graph, streamed=streamed).run({})
    assert values["log"] == ["b"] and "TimeoutError" in values["error"]


def test_a_question_is_no_error_and_passes_through_a_timeout():
    code = "def a(s, config): return {'log': [interrupt('?')]}"
    thread = Thread(graph_of(options_project(code, "timeout = 30\nretries = 2", ERROR_ROUTE)))
    thread.run({})
    assert thread.answer(0) == {"log": [0]}


def test_the_terminal_checks_its_input_and_answers_and_gives_the_default_context(tmp_path):
    project = project_of(
        """[state]
        sure = { type = "bool" }
        name = { type = "str" }
        user = { type = "str", context = true, default = "'guest'" }
        [nodes.ask]
        kind = "ask"
        question = "Sure?"
        output = "sure"
        [nodes.b]
        kind = "python"
        code = "def b(state, runtime): return {'name': runtime.context.user}"
        """,
        *("START", "ask", "b"),
    )
    command = [sys.executable, export_project(project, kinds(), tmp_path, tmp_path / "agent.py")]
    done = subprocess.run(command, input="maybe\nNo", capture_output=True, text=True)
    assert json.loads(done.stdout.split("\n> ")[2]) == {"sure": False, "name": "guest"}
    done = subprocess.run([*command, '{"nmae": 1}'], input="", capture_output=True, text=True)
    assert done.returncode == 2 and "would ignore ['nmae']" in done.stderr


def test_postponed_annotations_get_their_imports():
    code = "from __future__ import annotations\ndef a(s: State, runtime: Runtime) -> Any: ..."
    hints = typing.get_type_hints(load(compile_project(chain(code), kinds())).a)
    assert [hint.__name__ for hint in hints.values()] == ["State", "Runtime", "Any"]


@pytest.mark.parametrize("given", [{}, {"a": None}])
def test_unset_and_cleared_keys_read_as_nothing(given):
    project = project_of(
        """[state]
        a = { type = "str" }
        b = { type = "str" }
        c = { type = "list[str] | None", reducer = "add" }
        [nodes.n]
        kind = "set_state"
        values = [{ key = "a", value = "{a}" }, { key = "b", value = "<{a}{c}>" }]
        """,
        *("START", "n"),
    )
    assert graph_of(project).invoke(given) == {"a": "", "b": "<>"}


def test_an_error_is_added_to_a_list():
    route = '[[edges]]\nfrom = "a"\nto = "b"\nkind = "goto"\non_error = true\nerror_key = "log"'
    project = options_project("def a(s): raise ValueError('no')", "", route)
    assert graph_of(project).invoke({})["log"] == ["ValueError: no", "b"]


@pytest.mark.parametrize("state_class", ["typeddict", "pydantic"])
@pytest.mark.parametrize(
    ("annotation", "wanted"),
    [
        ("'Literal[1]'", typing.Literal[1]),
        ("list['Literal[1]']", list[typing.Literal[1]]),
        ("dict[str, 'Any'] | None", dict[str, typing.Any] | None),
        ("'Literal[\"Document\"]' | None", typing.Literal["Document"] | None),
    ],
)
def test_a_quoted_type_gets_its_import(annotation, wanted, state_class):
    key = f"k = {{ type = {json.dumps(annotation)}, default = '1' }}"
    project = chain(state=f'state_class = "{state_class}"\n[state]\n{key}')
    assert typing.get_type_hints(load(compile_project(project, kinds())).State)["k"] == wanted


def test_quoted_annotations_in_code_get_their_imports():
    code = "def a(s: 'State', runtime: 'Runtime') -> list['Document']: ..."
    hints = typing.get_type_hints(load(compile_project(chain(code), kinds())).a)
    assert [hint.__name__ for hint in hints.values()] == ["State", "Runtime", "list"]


def test_a_renamed_function_keeps_texts_and_attributes_of_its_name():
    code = "def pop(x): return x\ndef a(s): return {{'log': [pop({}), {}]}}"
    codes = code.format(1, "'pop'"), code.format(2, "[3].pop()"), code.format(4, "f'{pop(5)}'")
    assert log_of(*codes, code.format(6, "'pop'")) == [1, "pop", 2, 3, 4, "5", 6, "pop"]


def test_the_terminal_shows_the_draft_that_it_asks_about(tmp_path, monkeypatch, capsys):
    folder = next(each.folder for each in examples() if each.folder.name == "article-approval")
    project = read_project(folder / "graph.toml")
    module = load_export(export_project(project, kinds(), folder, tmp_path / "agent.py"))
    monkeypatch.setattr(sys, "argv", ["agent.py", '{"topic": "tea"}'])
    monkeypatch.setattr(sys, "stdin", io.StringIO('{"approved": true, "value": "Mine."}\n'))
    module.run_in_terminal(module.graph, module.__file__)
    asked, result = capsys.readouterr().out.split("\n> ")
    assert "draft:\nA scripted first draft about tea." in asked
    assert json.loads(result)["published"] == "Mine."


@given(st.lists(st.text() | st.sampled_from(["word " * 30, "茶" * 80, "x" * 200, "\n", None])))
def test_a_long_text_is_cut_into_literals_that_say_the_same(pieces):
    source = text_source(Inserted('d["k"]') if piece is None else piece for piece in pieces)
    wanted = "".join("v" if piece is None else piece for piece in pieces)
    assert eval(source, {"d": {"k": "v"}}) == wanted

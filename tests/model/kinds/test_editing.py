import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.checks import check_project
from studio.compiler import compile_project
from studio.core.errors import StudioError
from studio.model import edits
from studio.model.kinds import Control, Kinds, NodeKind, Part, editing
from studio.model.kinds.renaming import rename_key, rename_resource
from studio.model.project_file import parse_project
from studio.model.records import Edge
from tests.support.graphs import (
    MESSAGES,
    Thread,
    export_source,
    graph_of,
    kinds,
    project_of,
    start_router,
)
from tests.support.model_server import ModelServer


def fresh():
    return project_of(f"[state]\n{MESSAGES}")


def part_of(project, record):
    return Part(project, kinds(), project.root, record)


def connect(project, source, target):
    return editing.connect_nodes(project, kinds(), project.root, source, target)


@pytest.mark.parametrize("kind", kinds().nodes)
def test_a_new_node_works_at_once_and_is_one_undo_step(kind, tmp_path):
    project = fresh()
    node = editing.add_node_of_kind(project, kinds(), project.root, kind)
    project.undo()
    assert (project.root.nodes, list(project.root.state), len(project.graphs)) == (
        [],
        ["messages"],
        1,
    )
    assert not project.resources("models")
    project.redo()
    connect(project, "START", node.name)
    if kind == "loop":
        connect(project, node.name, node.name)
    connect(project, node.name, "END")
    if kind == "approval":
        connect(project, node.name, "END")
    assert check_project(project, kinds()) == []
    assert part_of(project, node).summary()
    (tmp_path / "documents").mkdir()
    with ModelServer() as server:
        if kind == "http":
            editing.set_fields(part_of(project, node), {"url": server.url})
        thread = Thread(graph_of(project, tmp_path))
        thread.run({"messages": [("user", "hi"), ("ai", "hello")]})
    assert bool(thread.questions) == (kind in ("ask", "approval"))


@pytest.mark.parametrize("kind", kinds().routers)
def test_a_new_router_works_at_once(kind):
    project = fresh()
    first = "approval" if kind == "approved" else "chat"
    source, target = (
        editing.add_node_of_kind(project, kinds(), project.root, each).name
        for each in (first, "python")
    )
    connect(project, "START", source)
    start_router(project, kinds(), project.root, source, kind, target)
    assert check_project(project, kinds()) == []
    assert Thread(graph_of(project)).say("hi")["messages"]


@pytest.mark.parametrize("section", ["models", "tools"])
def test_every_new_resource_and_preset_compiles(section):
    for kind in kinds().resources[section].values():
        for preset in (None, *kind.presets.values()):
            project = fresh()
            node = editing.add_node_of_kind(project, kinds(), project.root, "agent")
            name = editing.add_resource(project, kinds(), section, kind.id, "", preset).name
            changed = {"model": name} if section == "models" else {"tools": [name]}
            editing.set_fields(part_of(project, node), changed)
            connect(project, "START", node.name)
            compile(compile_project(project, kinds()).source, kind.id, "exec")


_ANY_VALUE = st.sampled_from(
    [
        None,
        "",
        " ",
        "messages",
        "{messages}",
        "nope",
        "a\n'\"{",
        "main",
        "END",
        "GET",
        "state",
        0,
        -1,
        2,
        1.5,
        True,
        [],
        ["x"],
        [{}],
        [{"key": "messages"}],
        [{"key": 3, "name": "a"}],
        {"a": 1},
    ]
)


@settings(max_examples=250)
@given(st.data())
def test_any_settings_give_problems_or_valid_python(data):
    project = fresh()
    graph = project.root
    node = editing.add_node_of_kind(
        project, kinds(), graph, data.draw(st.sampled_from(list(kinds().nodes)))
    )
    edits.connect(project, graph, Edge(("START",), node.name))
    router = start_router(
        project, kinds(), graph, node.name, data.draw(st.sampled_from(list(kinds().routers)))
    )
    tool = editing.add_resource(
        project, kinds(), "tools", data.draw(st.sampled_from(list(kinds().resources["tools"])))
    )
    edits.configure(project, graph, node, {"tools": [tool.name]})
    records = [
        node,
        node,
        router,
        *graph.routes(router),
        tool,
        *project.resources("models").values(),
    ]
    for record in data.draw(st.lists(st.sampled_from(records), max_size=4)):
        if fields := part_of(project, record).fields:
            field = data.draw(st.sampled_from(fields))
            choices = (
                st.sampled_from([c for c, _ in field.choices])
                if field.control is Control.CHOICE
                else _ANY_VALUE
            )
            edits.configure(project, graph, record, {field.key: data.draw(choices | _ANY_VALUE)})
    for record in records:
        part = part_of(project, graph.get(record.id))
        part.summary(), part.usage(), part.has_effect(), editing.form_fields(part)
    problems = check_project(project, kinds())
    assert "broken-kinds" not in [problem.code for problem in problems]
    try:
        compile(compile_project(project, kinds()).source, "graph", "exec")
    except StudioError as error:
        assert set(error.values["problems"]) <= set(problems)


def test_a_blank_key_in_a_rule_is_an_unknown_key():
    project = fresh()
    node = editing.add_node_of_kind(project, kinds(), project.root, "chat")
    connect(project, "START", node.name)
    router = start_router(project, kinds(), project.root, node.name, "rules")
    edits.configure(project, project.root, project.root.routes(router)[0], {"key": " "})
    assert [problem.code for problem in check_project(project, kinds())] == ["unknown-key"]


def test_a_faulty_kind_is_a_problem_on_its_node():
    class Faulty(NodeKind):
        id, title = "faulty", "Faulty"

        def write(self, part, code):
            code.add("def (")

    project = project_of('[nodes.a]\nkind = "faulty"', "START", "a")
    with pytest.raises(StudioError, match="The kind of “a” failed with SyntaxError"):
        compile_project(project, Kinds({"faulty": Faulty()}))


def test_the_code_of_every_kind_together_passes_ruff():
    project = fresh()
    for kind in kinds().resources["tools"]:
        editing.add_resource(project, kinds(), "tools", kind, "", None)
    for name, tool in project.resources("tools").items():
        edits.configure(project, project.root, tool, {"approval": name == "time"})
    options = {"tools": list(project.resources("tools")), "timeout": 5, "retries": 1}
    options |= {"history_tokens": 99, "fallback": "openai", "on_error": "END", "search": "local"}
    for kind in kinds().resources["models"]:
        editing.add_resource(project, kinds(), "models", kind)
    for kind in kinds().nodes:
        node = editing.add_node_of_kind(project, kinds(), project.root, kind)
        editing.set_fields(part_of(project, node), {**options, "cache": 5 * (kind == "chain")})
        connect(project, "START", node.name)
        for target in (node.name, "END") if kind in ("loop", "approval") else ():
            connect(project, node.name, target)
    for kind in kinds().routers.keys() - {"approved"}:
        start_router(project, kinds(), project.root, "python", kind, "agent")
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "-"]
    source = export_source(project, kinds()).encode()
    done = subprocess.run(ruff, input=source, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_the_error_route_is_a_field_and_an_edge():
    project = fresh()
    a, b = (editing.add_node_of_kind(project, kinds(), project.root, "chat") for _ in "ab")
    editing.set_fields(part_of(project, a), {"on_error": b.name})
    edits.rename_node(project, project.root, b, "rescue")
    assert editing.form_fields(part_of(project, a))[-1].value(a.settings) == "rescue"
    editing.set_fields(part_of(project, a), {"on_error": ""})
    assert project.root.edges == []


RENAMED = """format = 1
code = 'FIRST = "topic"'
[state]
topic = { type = "str" }
topics = { type = "str" }
[nodes.a]
kind = "set_state"
values = [{ key = "topic", value = "{topic} {topic.x} {{topic}} {topics} topic" }]
[nodes.b]
kind = "python"
code = '''
def b(state):
    return {"topics": state["topic"]}
'''
[nodes.shares]
kind = "subgraph"
graph = "shared"
[[routers]]
from = "a"
kind = "rules"
[[routers.routes]]
key = "topic"
when = '''"中" + state['topic'] == state.get("topic", "topic")'''
to = "b"
[graphs.shared.state]
topic = { type = "str" }
[graphs.shared.nodes.ask]
kind = "ask"
question = "{topic}?"
output = "topic"
"""


def test_renaming_a_key_follows_into_forms_and_lists_the_code():
    project = parse_project(RENAMED)
    graph = project.root
    mentions = rename_key(project, kinds(), graph, "topic", "主题")
    assert graph.node("a").settings["values"] == [
        {"key": "主题", "value": "{主题} {主题.x} {{topic}} {topics} topic"}
    ]
    assert graph.edges[0].settings == {
        "key": "主题",
        "when": """"中" + state['主题'] == state.get("主题", "topic")""",
    }
    assert project.graphs["shared"].node("ask").settings == {
        "question": "{主题}?",
        "output": "主题",
    }
    assert [(m.node, m.field, m.line) for m in mentions] == [
        (None, "code", 1),
        ("b", "code", 2),
        ("a", "when", 1),
    ]
    with pytest.raises(StudioError, match="already"):
        rename_key(project, kinds(), graph, "主题", "topics")
    project.undo()
    assert "topic" in graph.state and "topic" in project.graphs["shared"].state


def test_renaming_follows_a_key_that_was_a_default_and_a_tool_that_is_scripted():
    project = fresh()
    node = editing.add_node_of_kind(project, kinds(), project.root, "agent")
    connect(project, "START", node.name)
    tool = editing.add_resource(project, kinds(), "tools", "time")
    editing.set_fields(part_of(project, node), {"tools": ["time"]})
    replies = [{"tool": "time"}, {"text": "Now."}]
    editing.set_fields(part_of(project, project.resources("models")["main"]), {"replies": replies})
    rename_key(project, kinds(), project.root, "messages", "chat")
    rename_resource(project, kinds(), tool, "clock")
    rename_resource(project, kinds(), project.resources("models")["main"], "cheap")
    chat = graph_of(project).invoke({"chat": [("user", "hi")]})["chat"]
    assert [message.name for message in chat if message.type == "tool"] == ["clock"]


def test_a_package_of_someone_elses_adds_a_kind(tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    (package / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    )
    (package / "backend.py").write_text(_BACKEND.replace("KIND", repr(_KIND)))
    site = tmp_path / "site"
    if not (uv := shutil.which("uv")):
        pytest.skip("installing a package needs uv")
    install = [
        uv,
        "pip",
        "install",
        "-q",
        "--offline",
        "--no-cache",
        "--python",
        sys.executable,
        "--target",
        site,
        package,
    ]
    subprocess.run(install, check=True)
    (tmp_path / "graph.toml").write_text(
        'format = 1\n[state]\ntext = { type = "str" }\n[nodes.a]\nkind = "shout"\n'
        '[[edges]]\nfrom = "START"\nto = "a"'
    )
    script = "from studio.cli import main; main()"
    command = [
        sys.executable,
        "-c",
        script,
        "run",
        tmp_path,
        "--input",
        '{"text": "tea"}',
        "--json",
    ]
    done = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "PYTHONPATH": str(site)}
    )
    assert '"TEA"' in done.stdout, done.stderr


_KIND = """
from studio.model.kinds import Control, Field, NodeKind, literal

class Shout(NodeKind):
    id, title = "shout", "Shout"
    fields = (Field("key", "Key", Control.STATE_KEY, "text", access="both", key_type="str"),)

    def write(self, part, code):
        name, key = code.name("shout"), part["key"]
        code.add(f"def {name}(state): return {{{literal(key)}: {code.read(key)}.upper()}}")
        return name
"""
_BACKEND = """
import zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    name, info = "shouting-1.0-py3-none-any.whl", "shouting-1.0.dist-info/"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("shouting.py", KIND)
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: shouting\\nVersion: 1.0")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(info + "entry_points.txt", "[sgstudio.kinds]\\nshouting = shouting\\n")
        wheel.writestr(info + "RECORD", "")
    return name
"""

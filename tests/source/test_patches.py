import ast
import errno
import os
from dataclasses import replace

import pytest

from studio.core.errors import StudioError
from studio.documents.opening import open_document
from studio.model import edits
from studio.model.kinds import editing
from studio.model.records import Edge, Node, Note
from tests.support.graphs import start_router
from tests.support.written import arrows, kinds, load, open_program, open_text


class Canvas:
    def __init__(self, document):
        self.document, self.project = document, document.project
        self.graph = self.project.root

    def rename(self, old, new):
        edits.rename_node(self.project, self.graph, self.graph.node(old), new)

    def edge(self, source, target):
        return next(edge for edge in self.graph.edges_from(source) if edge.target == target)

    def connect(self, source, target):
        edits.connect(self.project, self.graph, Edge((source,), target))

    def remove(self, record):
        edits.remove(self.project, self.graph, [record])

    def write(self, node, code):
        edits.configure(self.project, self.graph, self.graph.node(node), {"code": code})

    @property
    def changed(self):
        lines = self.document.diff().splitlines()
        return [x[0] + x[1:].strip() for x in lines if x[0] in "+-" and x[:3] not in ("+++", "---")]


@pytest.fixture
def canvas(tmp_path):
    return lambda name, change=bytes: Canvas(open_program(tmp_path, name, change))


def test_saving_without_an_edit_touches_no_file(canvas, tmp_path):
    document = canvas("desk").document
    before = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")}
    document.save()
    assert {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")} == before


def test_a_new_edge_follows_the_files_style(canvas):
    page = canvas("module_level.py")
    page.connect("write", "publish")
    assert page.changed == ['+builder.add_edge("write", PUBLISH)']
    page = canvas("chained.py", lambda data: data.replace(b'"', b"'").replace(b"\n", b"\r\n"))
    page.connect("greet", "END")
    assert page.changed == ["+.add_edge('greet', '__end__')"]
    page.document.save()
    data = page.document.target.file.read_bytes()
    assert data.count(b"\n") == data.count(b"\r\n")


def test_new_code_is_indented_with_the_files_tabs(canvas):
    page = canvas("in_a_class.py", lambda data: data.replace(b"    ", b"\t"))
    code = 'def new(state):\n    if state:\n        return {"topic": """\n    kept"""}\n'
    edits.add_node(page.project, page.graph, Node("new", "python", settings={"code": code}))
    assert '\tif state:\n\t\treturn {"topic": """\n    kept"""}' in page.document.python()


def test_a_rename_follows_into_maps_hints_returns_and_interrupts(canvas):
    page = canvas("module_level.py")
    identity = page.graph.node("archive").id
    page.rename("archive", "keep")
    assert [line for line in page.changed if line[0] == "+"] == [
        '+def afterwards(state: State) -> Literal["keep", "__end__"]:',
        '+return "keep" if state["notes"] else END',
        '+builder.add_node("keep", archive)',
        '+builder.add_edge("keep", END)',
        '+graph = builder.compile(interrupt_after=["keep"])',
    ]
    assert page.graph.node("keep").id == identity


def test_a_renamed_program_runs_as_before(canvas):
    page = canvas("jumping.py")
    expected = load(page.document).invoke({"items": ["x", "y"]})
    for name in ("work", "ship", "triage"):
        page.rename(name, f"{name} 2")
    page.rename("split", "it's")
    page.document.save()
    assert load(page.document).invoke({"items": ["x", "y"]}) == expected


def test_a_rename_behind_a_library_router_adds_a_path_map(canvas):
    page = canvas("chained.py")
    page.rename("tools", "kit")
    assert (
        '+.add_conditional_edges("agent", tools_condition, {"tools": "kit", "__end__": "__end__"})'
        in page.changed
    )


def test_a_constant_in_another_file_is_renamed_where_it_is_defined(canvas):
    page = canvas("desk")
    page.rename("refund", "pay back")
    assert page.changed == ['-REFUND = "refund"', '+REFUND = "pay back"']


@pytest.mark.parametrize(
    "line",
    [
        'b.add_conditional_edges("b", lambda state: state["next"])',
        'b.add_node("c", lambda state: Command(goto=state["next"]))',
        'b.add_edge("b", input())',
        'b.add_node("c", lambda state: {"x": state[A]})',
        'def handoff_tool(): return Command(goto="a")',
    ],
)
def test_a_rename_is_refused_with_the_line_that_prevents_it(tmp_path, line):
    text = f"""from langgraph.types import Command
A = "a"
b = StateGraph(dict).add_node(A, print).add_node("b", print)
{line}
"""
    page = Canvas(open_text(tmp_path, text))
    with pytest.raises(StudioError) as refusal:
        page.rename("a", "z")
    assert f"agent.py:5: {line}" in str(refusal.value)
    assert page.graph.node("a") and not page.document.modified


def test_a_label_is_renamed_in_the_map_and_the_function(canvas):
    page = canvas("module_level.py")
    edits.update(page.project, page.graph, page.edge("review", "write"), label="redo")
    assert page.changed[1::2] == ['+return "redo"', '+"redo": "write",  # too short']


def test_a_deleted_node_leaves_the_list_that_loops_read(canvas):
    page = canvas("in_a_class.py")
    page.remove(page.graph.node("money"))
    assert page.changed == ['-fields = ["news", "money", "people"]', '+fields = ["news", "people"]']


def test_one_edge_of_a_loop_goes_alone(canvas):
    page = canvas("in_a_class.py")
    before = arrows(page.graph)
    page.remove(page.edge("plan", "money"))
    assert arrows(page.graph) == before - {"plan > money"}


def test_a_dynamic_statement_is_locked_alone(tmp_path):
    text = """
        b = StateGraph(dict)
        b.add_node("a", print)
        if input():
            b.add_node("b", print)
        b.add_edge(START, "a")
        """
    page = Canvas(open_text(tmp_path, text))
    with pytest.raises(StudioError, match=r"agent.py:6 is locked: it depends on `input\(\)`"):
        page.remove(page.graph.node("b"))
    page.connect("a", "END")
    assert page.changed == ['+b.add_edge("a", END)']


def test_a_method_is_edited_without_changing_its_strings(canvas):
    page = canvas("in_a_class.py")
    code = page.graph.node("plan").settings["code"]
    assert code.startswith("def plan(self, state):\n    text")
    page.write("plan", code.replace("text}", "text * 2}"))
    assert page.changed == ['-return {"topic": text}', '+return {"topic": text * 2}']
    for bad, message in (("def plan(self:\n", "Line 1"), ("def other(): ...", "Keep that name")):
        with pytest.raises(StudioError, match=message):
            page.write("plan", bad)


def test_the_picture_follows_an_edited_function(canvas):
    page = canvas("module_level.py")
    page.write(
        "write",
        "from langgraph.types import Command\ndef write(state): return Command(goto=END)",
    )
    assert "write ~ END" in arrows(page.graph)
    page.project.undo()
    assert "write ~ END" not in arrows(page.graph)
    assert not page.document.modified


@pytest.mark.parametrize("name", ["module_level.py", "chained.py", "jumping.py", "in_a_class.py"])
def test_a_new_key_is_renamed_and_given_a_reducer(canvas, name):
    page = canvas(name)
    editing.add_key(page.project, page.graph, "key", "list[str]")
    edits.update(page.project, page.graph, page.graph.state["key"], name="tags", reducer="add")
    page.document.save()
    assert load(page.document).builder.channels["tags"].operator([1], [2]) == [1, 2]


def test_a_copy_of_a_node_shares_its_function(canvas):
    page = canvas("module_level.py")
    copy = replace(page.graph.node("review"), id=0, name="review 2")
    edits.add_node(page.project, page.graph, copy)
    assert page.changed == ['+builder.add_node("review 2", review)']


def test_new_code_yields_to_the_files_names(canvas):
    page = canvas("module_level.py")
    code = "import json as operator\nPUBLISH = 2\n"
    code += "def write(state):\n    return {'draft': operator.dumps(PUBLISH)}\n"
    edits.add_node(page.project, page.graph, Node("extra", "python", settings={"code": code}))
    page.document.save()
    nodes = load(page.document).builder.nodes
    assert nodes["extra"].runnable.invoke({}) == {"draft": "2"}
    assert nodes["write"].runnable.invoke({}) == {"draft": "x"}


@pytest.mark.parametrize("name", ["chained.py", "jumping.py"])
def test_a_library_node_runs_in_a_hand_written_program(canvas, name):
    page = canvas(name)
    editing.add_node_of_kind(page.project, kinds(), page.graph, "chat", name="reply")
    page.connect("START", "reply")
    page.document.save()
    assert "studio" not in page.document.python()
    result = load(page.document).invoke({"messages": [("user", "Hi")]})
    assert len(result["messages"]) == (4 if name == "chained.py" else 2)


ROUTERS = [f"router {kind}" for kind in kinds().routers if kind != "approved"]


@pytest.mark.parametrize("kind", [*(x for x in kinds().nodes if x != "loop"), *ROUTERS])
def test_every_kind_drops_in(canvas, kind):
    page = canvas("module_level.py")
    if kind in ROUTERS:
        start_router(page.project, kinds(), page.graph, "write", kind[7:], "archive")
    else:
        with page.project.edit("Add"):
            node = editing.add_node_of_kind(page.project, kinds(), page.graph, kind, name="new")
            if kind == "structured":  # This state has no conversation for it to read.
                edits.configure(page.project, page.graph, node, {"prompt": "{draft}"})
    page.document.save()
    builder = load(page.document).builder
    assert builder.branches["write"] if kind in ROUTERS else "new" in builder.nodes


def test_every_kind_drops_in_twice_in_one_edit(canvas):
    page = canvas("module_level.py")
    wanted = {f"{kind} {n}": kind for kind in kinds().nodes if kind != "loop" for n in (1, 2)}
    wanted |= dict.fromkeys(["json", "interrupt", "a b", "a_b"], "python")
    with page.project.edit("Add"):
        for name, kind in wanted.items():
            editing.add_node_of_kind(page.project, kinds(), page.graph, kind, name=name)
    page.document.save()
    assert wanted.keys() <= load(page.document).builder.nodes.keys()
    body = ast.parse(page.document.python()).body
    names = [x.name for x in body if hasattr(x, "name")]
    names += [x.asname or x.name for node in body for x in getattr(node, "names", ())]
    assert len(names) == len(set(names))


def test_a_loop_is_refused_since_nothing_would_reset_its_count(canvas):
    page = canvas("module_level.py")
    with pytest.raises(StudioError, match="needs a drawn project"):
        editing.add_node_of_kind(page.project, kinds(), page.graph, "loop")
    assert not page.document.modified


def test_an_approval_comes_with_both_routes(canvas):
    page = canvas("module_level.py")
    editing.add_node_of_kind(page.project, kinds(), page.graph, "approval", name="new")
    approved, _ = page.graph.edges_from("new")
    edits.connect(page.project, page.graph, replace(approved, target="publish"))
    routes = {edge.label: edge.target for edge in page.graph.edges_from("new")}
    assert routes == {"approved": "publish", "refused": "END"}


def test_positions_and_notes_live_beside_the_code(canvas):
    page = canvas("module_level.py")
    original = page.document.target.file.read_bytes()
    edits.move(page.project, page.graph, {"write": (500, 40)})
    with page.project.edit("Add note"):
        page.project.put(page.graph, Note("审核", (0, 0, 90, 40)))
    page.document.save()
    assert page.document.target.file.read_bytes() == original
    graph = open_document(page.document.target, kinds()).project.root
    assert (graph.positions["write"], graph.all(Note)[0].text) == ((500, 40), "审核")


def test_a_damaged_layout_file_is_kept_when_it_is_replaced(tmp_path):
    (tmp_path / "agent.layout.json").write_text(conflict := '<<<<<<< HEAD\n{"text": "My note"')
    page = Canvas(open_text(tmp_path, 'g = StateGraph(dict).add_node("a", print)'))
    edits.move(page.project, page.graph, {"a": (500, 40)})
    page.document.save()
    assert (tmp_path / "agent.layout.damaged.json").read_text() == conflict
    assert open_document(page.document.target, kinds()).project.root.positions["a"] == (500, 40)


def test_an_outside_edit_appears_and_a_syntax_error_keeps_the_picture(canvas):
    page = canvas("desk")
    steps = next(file for file in page.document.files if file.name == "steps.py")
    good, place = steps.read_text(), page.graph.positions["read"]
    steps.write_text(good + "def (")
    assert page.document.changed_on_disk()
    with pytest.raises(StudioError, match=r"steps.py, line \d+"):
        page.document.reload()
    assert "read ? reply" in arrows(page.graph)
    steps.write_text(good.replace('return "reply"', 'return "__end__"'))
    page.document.reload()
    assert "read ? END" in arrows(page.graph)
    assert page.graph.positions["read"] == place
    assert not page.document.modified and not page.document.changed_on_disk()


def test_a_long_file_keeps_its_lines_through_patches_and_a_reload(tmp_path):
    functions = "".join(f"def f{n}(state):\n    return {{}}\n\n\n" for n in range(400))
    text = functions + "g = StateGraph(dict).add_node(f0).add_node(f399)\n"
    page = Canvas(open_text(tmp_path, text))
    page.connect("f0", "f399")
    page.write("f0", "def f0(state):\n    pass\n    return {}\n")
    assert page.graph.node("f399").span.line == 3 + 4 * 399
    page.document.save()
    file = page.document.target.file
    file.write_text(f'"""{functions}"""\n{file.read_text()}')
    page.document.read_ahead({})
    file.write_text(f"# newer\n{file.read_text()}")
    page.document.reload()
    assert page.graph.node("f399").span.line == 3 + 4 * 399 + 1602


def test_overwriting_spares_the_files_that_were_not_edited(canvas):
    page = canvas("desk")
    page.connect("read", "END")
    state = next(file for file in page.document.files if file.name == "state.py")
    state.write_text(state.read_text() + "# theirs\n")
    page.document.save(overwrite=True)
    assert "# theirs" in state.read_text()


def test_unsaved_patches_are_offered_back(canvas):
    page = canvas("desk")
    page.rename("refund", "pay")
    page.document.prepare_recovery()()
    document = open_document(page.document.target, kinds())
    (copy,) = document.recoverable()
    document.restore(copy)
    assert document.diff() == page.document.diff()


def test_a_full_disk_changes_none_of_the_files(canvas, monkeypatch):
    page = canvas("desk")
    page.rename("reply", "thank")
    assert page.document.diff().count("+++") == 2
    room = iter([True])

    def one_file_fits(_):
        if not next(room, False):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", one_file_fits)
    with pytest.raises(StudioError, match="No space left"):
        page.document.save()
    assert not page.document.changed_on_disk()
    assert page.document.diff().count("+++") == 2

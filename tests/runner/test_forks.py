"""Edits, forks and repairs."""

import sqlite3

import pytest

from studio.core.errors import StudioError
from studio.debugger.comparing.states import Side, compare
from studio.debugger.threads.key_history import key_history
from studio.protocol.requests import StateEdit
from tests.runner.plain import finish


def set_(**values):
    return [StateEdit((key,), value) for key, value in values.items()]


def rows(debugger, branch):
    db = sqlite3.connect(debugger.history.file)
    query = "SELECT * FROM {} WHERE thread_id = ?"
    return [db.execute(query.format(t), (branch.id,)).fetchall() for t in ("checkpoints", "writes")]


def rewrite(folder, *pairs):
    text = (folder / "agent.py").read_text()
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    (folder / "agent.py").write_text(text)


@pytest.mark.parametrize(
    ("shape", "node", "log"),
    [
        ("uneven_join", "d", ["set", "d", "e"]),
        ("goto", "c", ["set", "c"]),
        ("send", "work", ["set", 0, 1, 2, "z"]),
        ("defer", "d", ["set", "d", "z"]),
        ("delta_channel", "b", ["set", "b", "<delta>", "d"]),
        ("subgraph", "START", ["set", "a", "set", "a", "x", "y", "z"]),
        ("subgraph", "sub/y", ["a", "set", "y", "z"]),
    ],
)
def test_an_edit_is_exact_and_keeps_what_was_pending(shapes, shape, node, log):
    shapes.fresh(shape=shape).run({"log": ["given"]} if node == "START" else {})
    finish(shapes)
    first, before = shapes.branch, rows(shapes, shapes.branch)
    shapes.fork(shapes.before(node), set_(log=["set"]))
    finish(shapes)
    assert shapes.values["log"] == log
    assert rows(shapes, first) == before


def test_a_fork_inside_a_subgraph_reruns_only_the_rest(shapes):
    shapes.fresh(shape="subgraph").run({})
    shapes.events.clear()
    shapes.fork(shapes.before("sub/y"))
    assert shapes.printed.split() == ["y", "z"]


def test_an_edit_while_paused_keeps_finished_siblings(shapes):
    shapes.fresh(shape="uneven_join").run({}, "step")
    shapes.go("step")
    shapes.fork(shapes.moment.step, set_(n=9))
    assert shapes.printed.split() == ["a", "b", "c", "d", "e"] and shapes.values["n"] == 9


def test_going_back_to_a_question_asks_it_again(shapes):
    shapes.fresh(shape="question_in_subgraph").run({})
    shapes.answer("approve")
    approved = shapes.moment.root
    shapes.fork(shapes.before("sub/y"))
    assert shapes.status == "waiting"
    shapes.answer("refuse")
    refused, thread = shapes.moment.root, shapes.thread
    assert "approve" in thread.plain(approved)["log"] and "approve" not in shapes.values["log"]
    both = compare(Side.at(thread, approved), Side.at(thread, refused))
    assert both.shared is shapes.before("sub/y") and [d.key for d in both.differences] == ["log"]
    writers = [step.saved.writers.get("log") for step in key_history(refused, "log")]
    assert writers == [["z"], ["sub"], ["a"], None]
    assert len({step.id for branch in thread.branches for step in branch.steps}) == len(
        thread.steps
    )


TYPED = """
    import enum
    from pydantic import BaseModel
    class Size(enum.Enum): S = "s"; L = "l"
    class Item(BaseModel): name: str; size: Size
    @dataclass
    class Box: items: list
    class Typed(MessagesState):
        n: int
        item: Item
        hidden: dict
        seen: list
    def fill(state):
        item = Item(name="hat", size=Size.S)
        return {"n": 1, "item": item, "hidden": {"deep": [Box([item, Size.L])]},
                "messages": [("user", "one"), ("ai", "two"), ("user", "three")]}
    def look(state):
        said = [(type(m).__name__, m.content) for m in state["messages"]]
        return {"seen": [repr(state["item"]), repr(state["hidden"]), repr(said)]}
    graph = chain(fill, look, schema=Typed).compile()
"""


def test_edits_are_checked_and_the_users_classes_come_back_as_themselves(debug):
    debugger = debug(TYPED)
    debugger.run({})
    seen, step = debugger.values["seen"], debugger.before("look")
    debugger.runners.drop_current()
    debugger.fork(step)
    assert debugger.values["seen"] == seen and debugger.notices == []

    debugger.fork(
        step,
        [
            StateEdit(("item",), {"name": "cap", "size": "l"}),
            StateEdit(("messages", 1, "content"), "TWO"),
            StateEdit(("messages", 2), delete=True),
        ],
    )
    item, _, said = debugger.values["seen"]
    assert item == "Item(name='cap', size=<Size.L: 'l'>)"
    assert said == "[('HumanMessage', 'one'), ('AIMessage', 'TWO')]"
    debugger.fork(step, set_(messages=[{"role": "user", "content": "only"}]))
    assert debugger.values["seen"][2] == "[('HumanMessage', 'only')]"

    branches = len(debugger.thread.branches)
    for edit, message in [
        (StateEdit(("n",), "1"), "“n” must be int"),
        (StateEdit(("item", "size"), "xl"), "must be Size"),
        (StateEdit(("item", "name"), 5), "must be Item at name"),
        (StateEdit(("messages",), [5]), "takes messages"),
        (StateEdit(("messages", 9, "content"), "x"), "has no part 9"),
        (StateEdit(("itme",), 1), "Did you mean “item”"),
    ]:
        with pytest.raises(StudioError, match=message):
            debugger.fork(step, [edit])
    assert len(debugger.history.load(debugger.thread.id).branches) == branches


def test_a_fork_keeps_what_a_checkpoint_of_langgraphs_would_not(shapes):
    for shape, seen in [("tuple_in_state", "(1, 2)"), ("untracked_value", "object")]:
        shapes.fresh(shape=shape).run({})
        shapes.fork(shapes.before("c"))
        assert (shapes.values["log"][-1], shapes.notices) == (seen, [])


def test_a_fork_runs_the_new_code_and_leaves_the_old_branch(debug, tmp_path):
    debugger = debug("""
        def third(state): return {"value": "old"}
        graph = chain("a", "b", third).compile()
    """)
    debugger.run({})
    old = debugger.moment.root
    rewrite(tmp_path, ('"old"', '"new"'))
    debugger.fork(debugger.before("third"))
    assert (debugger.thread.plain(old)["value"], debugger.values["value"]) == ("old", "new")
    assert old.run.version != debugger.moment.root.run.version


JOIN = """
    class Mine(State): note: str
    def first(state): return {"note": "kept"}
    def last(state): return {"log": [state["note"]]}
    builder = chain(first, "short", schema=Mine).add_node(last)
    builder.add_node("long1", logs("long1")).add_node("long2", logs("long2"))
    builder.add_edge("first", "long1").add_edge("long1", "long2")
    graph = builder.add_edge(["short", "long2"], "last").compile()
"""


@pytest.mark.parametrize(
    ("changes", "mismatches", "log"),
    [
        ([('["short", "long2"]', '["long2", "short"]')], [], "long2"),
        ([('"long2"', '"longer"')], ["node:long2", "join:short + long2 → last"], "longer"),
        ([('"short"', '"brief"')], ["join:short + long2 → last"], "long2"),
        ([("note", "memo")], ["key:note"], "long2"),
    ],
)
def test_a_graph_that_no_longer_fits_is_repaired_and_never_done(
    debug, tmp_path, changes, mismatches, log
):
    debugger = debug(JOIN)
    debugger.run({}, until=("long2",))
    rewrite(tmp_path, *changes)
    if mismatches:
        with pytest.raises(StudioError, match="graph has changed") as refused:
            debugger.go()
        found = refused.value.values["mismatches"]
        assert [mismatch.name for mismatch in found] == mismatches
        debugger.go(repairs={mismatch.name: mismatch.suggestion for mismatch in found})
    else:
        debugger.go()
    assert debugger.values["log"] == ["long1", "short", log, "kept"]
    assert len(debugger.thread.branches) == 2

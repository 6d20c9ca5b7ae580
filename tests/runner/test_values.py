"""A pause of ours changes no value, LangGraph's own does as it would, and a lost one refuses."""

import shlex
import shutil

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.threads.stock_export import export_thread
from studio.protocol.requests import StateEdit
from tests.programs import held_values
from tests.runner.conftest import PROGRAMS, shared_debugger
from tests.support.cli import sgstudio
from tests.support.interpreter import RUNNER_PYTHON, needs

PLAIN = {"configurable": {"thread_id": "plain"}}
SINCE = {"overwrite": (1, 0, 3), "delta": (1, 2), "transcript": (1, 3)}


@pytest.fixture(scope="module")
def values(tmp_path_factory):
    yield from shared_debugger(tmp_path_factory, "held_values.py")


def opened(values, graph, *given):
    return values.fresh(graph=graph, given=list(given))


def plainly(graph, *given, saver=None):
    return getattr(held_values, graph)(*given).compile(saver)


def restart(values):
    values.release()
    values.runners.drop_current()


def test_a_fork_or_restart_at_any_step_gives_nodes_the_values_of_a_straight_run(values):
    opened(values, "everywhere", False).run({})
    straight, steps = values.values["seen"], list(values.thread.steps.values())
    assert "Price(cents=100)" in straight[0] and "Dr Dr" not in straight[1]
    for step in steps[:-1]:
        values.fork(step)
        assert values.values["seen"] == straight
    values.fork(values.before("sent"), pace="step")
    assert values.next == ["sent"]
    restart(values)
    values.go()
    assert values.values["seen"] == straight and values.notices == []


def test_a_question_does_what_langgraph_does_and_names_what_that_changed(values):
    opened(values, "everywhere", True).run({})
    values.answer("yes")
    graph = plainly("everywhere", True, saver=InMemorySaver())
    graph.invoke({}, PLAIN, durability="sync")
    expected = graph.invoke(Command(resume="yes"), PLAIN)["seen"]
    assert values.values["seen"] == expected and "Dr Dr Who" in expected[0]
    assert values.values["price"] == {"cents": 10_000}
    ((code, _, message),) = values.notices
    named = message.values["keys"].replace("“", "").replace("”", "").split(", ")
    assert (code, named) == (
        "value-not-restored",
        [*list(held_values.storable())[:-1], "late", "Send"],
    )


def test_an_edit_inside_an_object_changes_only_that_part(values):
    opened(values, "everywhere", False).run({})
    step = values.before("look")
    edits = {
        ("price", "cents"): 7,
        ("name", "text"): "Watson",
        ("owner", "pet", "name"): "Max",
        ("pair", 1, "left", 0): 9,
    }
    values.fork(step, [StateEdit(path, value) for path, value in edits.items()])
    seen = values.values["seen"][-1]
    assert "Price(cents=7)" in seen and "Name(text='Watson')" in seen
    assert "Dog(name='Max', breed='pug')" in seen and "nickname=('O',)" in seen
    assert "(Pair 0 (tuple 0 (int 9)) (Price Price(cents=300)" in seen


def test_two_keys_that_hold_one_object_still_do_until_one_is_edited(values):
    opened(values, "shared").run({})
    step = values.before("look")
    values.fork(step)
    assert values.values["seen"] == [True]
    values.fork(step, [StateEdit(("a", 0), 2)])
    assert values.values == {"a": [2], "b": [1], "seen": [False]}


@pytest.mark.parametrize("where", ["state", "send", "write"])
def test_a_value_that_cannot_come_back_is_refused_and_can_be_made_again(values, where):
    threads = {}
    for kind in held_values.LOST:
        opened(values, "lost", kind, where).run({})
        step = values.before("wait" if where == "write" else "look")
        values.fork(step)
        assert values.values["seen"] == plainly("lost", kind, where).invoke({})["seen"]
        values.fork(step, pace="step" if where == "write" else "pause")
        threads[kind] = values.thread.id
    restart(values)
    stored = b"".join(f.read_bytes() for f in values.history.folder.iterdir() if f.is_file())
    assert b"never-on-disk" not in stored
    for kind, thread in threads.items():
        opened(values, "lost", kind, where).open_thread(thread)
        events = len(values.thread.events)
        with pytest.raises(StudioError, match="A Send" if where == "send" else "“value”") as raised:
            values.go()
        assert raised.value.code == ErrorCode.LOST_VALUE and len(values.thread.events) == events
        assert raised.value.values["nodes"] == ("first" if where == "write" else "make")
        if where == "state":
            head = values.moment.step
            for edit, seen in [({"value": 1}, "int"), ({"delete": True}, "NoneType")]:
                values.fork(head, [StateEdit(("value",), **edit)])
                assert values.values["seen"] == [seen]
        values.fork(raised.value.values["step"])
        assert values.values["seen"] == plainly("lost", kind, where).invoke({})["seen"]


def test_a_router_that_decides_again_sees_untracked_values(values):
    opened(values, "routed_by_untracked").run({})
    values.fork(values.before("look"), [StateEdit(("n",), 2)])
    assert values.values["seen"] == [2]


def test_the_command_line_gives_the_command_that_makes_a_value_again(tmp_path):
    target = f"{shutil.copy(PROGRAMS / 'held_values.py', tmp_path)}:make"
    options = ["--config", {"graph": "lost", "given": ["lock"]}]
    options += ["--python", RUNNER_PYTHON] if RUNNER_PYTHON else []
    sgstudio("run", target, "--input", {}, "--thread", "t", "--break", "look", *options)
    refused = sgstudio("resume", target, "--thread", "t", *options)
    assert refused.status == 2 and "“value” holds a lock" in refused.err
    command, _, *place = shlex.split(refused.err.partition("sgstudio ")[2])
    assert sgstudio(command, target, *place, *options, "--json").json["values"]["seen"] == ["lock"]


@pytest.mark.parametrize("kind", held_values.CHANNELS)
def test_each_channel_runs_twice_resumes_forks_and_is_exported(values, kind, tmp_path):
    needs(*SINCE.get(kind, ()))
    graph = plainly("channel", kind, saver=InMemorySaver())
    first, second = (graph.invoke({}, PLAIN, durability="sync") for _ in range(2))
    opened(values, "channel", kind).run({})
    for step in list(values.thread.steps.values())[:-1]:
        values.fork(step, pace="pause")
        values.release()
        values.go()
        assert values.values["seen"] == first["seen"]
    values.run({})
    assert values.values["seen"] == second["seen"]
    if kind not in ("untracked", "transcript"):
        assert values.values == second
    export_thread(values.history, values.thread, tmp_path / "out.db")
    with SqliteSaver.from_conn_string(str(tmp_path / "out.db")) as saver:
        where = {"configurable": {"thread_id": values.thread.id}}
        exported = plainly("channel", kind, saver=saver).get_state(where).values
    assert exported.keys() == graph.get_state(PLAIN).values.keys()
    assert len(exported.get("value") or ()) == len(graph.get_state(PLAIN).values.get("value") or ())


@pytest.mark.parametrize("kind", held_values.CHANNELS)
def test_each_channel_can_be_set_and_emptied(values, kind):
    needs(*SINCE.get(kind, ()))
    opened(values, "channel", kind).run({})
    step, empty = values.before("c"), values.values["seen"][0]
    new, seen = ["x"], ["x"]
    if "barrier" in kind:
        new, seen = ["a", "b"], None
    elif kind == "transcript":
        new = [{"role": "user", "content": "x"}]
    values.fork(step, [StateEdit(("value",), new)])
    assert values.values["seen"][-1] == seen
    values.fork(step, [StateEdit(("value",), delete=True)])
    assert values.values["seen"][-1] == empty

"""A branch that was edited by hand is a case, which runs the code before and after the edit."""

import json

import pytest

from studio.core.errors import StudioError
from studio.evals.edits import CaseEdit
from studio.protocol.requests import SENDS, Breakpoint, StateEdit
from tests.runner.test_sub_agent_edits import ITEM, PROGRAM, buying
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger, write_program
from tests.support.saving import failures, save_as_case

LOOP = """
    def add(state):
        with open("seen", "a") as seen:
            seen.write(f"{state['n']} ")
        return {"n": state["n"] + 1, "log": [state["n"]]}

    def spread(state):
        return [Send("item", {"n": n}) for n in (1, 2)] if state["n"] > 2 else "add"

    def report(state):
        return {"value": [state["n"], *state["log"]]}

    builder = chain(add).add_conditional_edges("add", spread).add_node(report)
    builder.add_node("item", lambda state: {"log": [state["n"] * 100]}).add_edge("item", "report")
    graph = builder.compile()
"""


def after(debugger, node, time=1):
    return [step for step in debugger.branch.path_to() if node in step.saved.ran][time - 1]


def test_each_kind_of_edit_passes_and_tells_when_the_code_changes(tmp_path):
    file = write_program(tmp_path, LOOP)
    edits = {
        "second round": ("add", 2, [StateEdit(("n",), -1)], False),
        "rerouted": ("add", 1, [StateEdit(("n",), 9)], False),
        "kept routes": ("add", 1, [StateEdit(("n",), 9)], True),
        "removal": ("add", 3, [StateEdit(("log", 1), delete=True)], False),
        "send": ("add", 3, [StateEdit((SENDS, 1, "n"), 7)], False),
        "start": ("START", 1, [StateEdit(("n",), 2)], False),
        "input": ("", 1, [StateEdit(("__start__", "n"), 1)], False),
        "end": ("report", 1, [StateEdit(("value", 0), "last")], False),
    }
    debugger = Debugger(file)
    try:
        for name, (node, time, changes, keep) in edits.items():
            debugger.fresh().options.record = True
            debugger.run({"n": 0})
            step = after(debugger, node, time) if node else debugger.branch.steps[0]
            debugger.fork(step, changes, keep_routes=keep)
            save_as_case(debugger, name)
        debugger.fresh().options.record = True
        debugger.run({"n": 0})
        debugger.fork(after(debugger, "add"), [StateEdit(("n",), -5)], pace="pause")
        debugger.fork(debugger.moment.step, [StateEdit(("log", 0), 50)])
        debugger.fork(after(debugger, "add", 2), [StateEdit(("n",), 20)])
        assert debugger.values["value"] == [20, 50, -5, 100, 200]
        save_as_case(debugger, "three edits")

        debugger.fresh(Breakpoint("before", ("item",))).run({"n": 5})
        debugger.go("step", task=debugger.paused.tasks[0].id)
        debugger.fork(debugger.moment.step, [StateEdit(("log", 0), 1)], pace="pause")
        debugger.session.set_breakpoints([])
        debugger.go()
        with pytest.raises(StudioError, match="“item” had finished on the values before"):
            save_as_case(debugger, "half a step")
    finally:
        debugger.shut()
    assert failures(file, 9) == {}

    (tmp_path / "seen").unlink()
    assert sgstudio("test", file, "--live", "--case", "kept routes").status == 0
    assert (tmp_path / "seen").read_text() == "0 9 ", "nothing runs on the unedited state"

    file.write_text(file.read_text().replace('state["n"] > 2', 'state["n"] > 0'))
    failed = failures(file, 9)
    assert "no longer comes to the step after “add”" in failed["second round"]
    assert failed.keys() == {"second round", "removal", "send", "input", "end", "kept routes"}


def test_a_changed_call_in_one_of_two_parallel_sub_agents(tmp_path):
    file = write_program(tmp_path, PROGRAM)
    debugger = Debugger(f"{file}:make")
    try:
        for item in ("tea", "rice"):
            debugger.fresh(name="deep").options.record = True
            debugger.run({"messages": "Shop."})
            debugger.fork(buying(debugger, item), [StateEdit(ITEM, "milk")])
            save_as_case(debugger, item)
    finally:
        debugger.shut()
    saved = json.loads((tmp_path / "agent.cases.jsonl").read_text().splitlines()[1])
    change = {"path": list(ITEM), "value": "milk"}
    assert saved["state_edits"] == [
        {"after": "tools/model", "given": {"messages": "rice"}, "changes": [change]}
    ]
    assert failures(f"{file}:make", 2) == {}
    assert sgstudio("test", f"{file}:make", "--live", "--allow-effects", "all").status == 0

    file.write_text(file.read_text().replace('prompt": "Buy."', 'prompt": "Haggle."'))
    failed = failures(f"{file}:make", 2)
    assert len(failed) == 2 and all("Haggle." in message for message in failed.values())


@pytest.mark.parametrize(
    "data",
    [
        "add",
        {"after": "add", "changes": []},
        {"after": "add", "changes": [{"path": "n", "value": 1}]},
        {"after": "add", "changes": [{"path": ["n"]}]},
        {"after": "add", "changes": [{"path": ["n"], "value": 1}], "time": 0},
        {"after": "add", "changes": [{"path": ["n"], "value": 1}], "times": 2},
    ],
)
def test_a_malformed_edit_is_refused(data):
    with pytest.raises(StudioError, match="an edit looks like"):
        CaseEdit.of(data)

"""A thread goes on with its own context, or not at all."""

import pytest

from studio.core.errors import ErrorCode, StudioError
from studio.protocol.requests import Options
from tests.support.cli import sgstudio
from tests.support.debugger import Debugger, write_program

PROGRAM = """
    def who(state, runtime): return {"log": [(runtime.context or {}).get("user", "nobody")]}
    graph = chain("a", who).compile()
"""


def test_each_thread_keeps_its_user_and_asks_again_after_a_restart(tmp_path):
    file = write_program(tmp_path, PROGRAM)
    debugger = Debugger(file)
    try:
        for user, pace in (("alice", "step"), ("bob", "continue")):
            debugger.open_thread(user, create=True)
            debugger.session.options = Options(context={"user": user})
            debugger.run({}, pace)
        debugger.open_thread("alice")
        debugger.go()
        assert debugger.values["log"] == ["a", "alice"]
    finally:
        debugger.shut()
    debugger = Debugger(file)
    try:
        debugger.session.options = Options(context={"user": "carol"})
        debugger.run({})
        debugger.open_thread("bob")
        with pytest.raises(StudioError, match="context values user") as raised:
            debugger.run({})
        assert raised.value.code == ErrorCode.OPTIONS
        debugger.session.options = Options(context={})
        debugger.run({})
        assert debugger.values["log"] == ["a", "bob", "a", "nobody"]
    finally:
        debugger.shut()


def test_a_context_value_that_json_cannot_hold_is_made_by_python(tmp_path):
    (file := tmp_path / "rates.py").write_text(
        "import dataclasses, queue, typing\n"
        "from langgraph.graph import StateGraph\n"
        "@dataclasses.dataclass\n"
        "class Clients:\n"
        "    jobs: queue.Queue\n"
        "def size(state, runtime):\n"
        "    return {'n': runtime.context.jobs.maxsize}\n"
        "State = typing.TypedDict('State', {'n': int})\n"
        "graph = StateGraph(State, Clients).add_node(size).set_entry_point('size').compile()\n"
    )
    run = ("run", file, "--input", {"n": 0}, "--json", "--context")
    assert sgstudio(*run, {"jobs": {"$python": "queue.Queue(3)"}}).json["values"] == {"n": 3}
    assert "could not be made. NameError" in sgstudio(*run, {"jobs": {"$python": "q"}}).err

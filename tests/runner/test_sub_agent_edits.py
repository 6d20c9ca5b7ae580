"""An edit inside a subgraph that shows only as its node runs, such as a deep agent's sub-agent."""

import pytest

from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from studio.protocol.requests import Breakpoint, StateEdit
from tests.support.debugger import Debugger, write_program
from tests.support.interpreter import RUNNER_PYTHON

PROGRAM = '''
    from langchain.agents import create_agent
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult

    class Model(BaseChatModel):
        leads: bool = False
        _llm_type = property(lambda self: "scripted")

        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, stop=None, run_manager=None, **options):
            tasks = [{"description": d, "subagent_type": "buyer"} for d in ("tea", "rice")]
            wanted = tasks if self.leads else [{"item": messages[-1].text}]
            name = "task" if self.leads else "buy"
            calls = [{"name": name, "args": a, "id": f"{name}{n}"} for n, a in enumerate(wanted)]
            results = ", ".join(m.text for m in messages if m.type == "tool")
            reply = AIMessage(results, tool_calls=[] if results else calls)
            return ChatResult(generations=[ChatGeneration(message=reply)])

    def buy(item: str) -> str:
        """Buy."""
        print(f"bought:{item}")
        return item

    def deep():
        from deepagents import create_deep_agent
        buyer = {"name": "buyer", "description": "", "system_prompt": "Buy.", "tools": [buy]}
        return create_deep_agent(Model(leads=True), subagents=[{**buyer, "model": Model()}])

    def built():
        def task(description: str, subagent_type: str) -> str:
            """Delegate."""
            result = create_agent(Model(), [buy]).invoke({"messages": description})
            return result["messages"][-1].text
        return create_agent(Model(leads=True), [task])

    def awaited():
        async def task(description: str, subagent_type: str) -> str:
            """Delegate."""
            result = await create_agent(Model(), [buy]).ainvoke({"messages": description})
            return result["messages"][-1].text
        return create_agent(Model(leads=True), [task])

    def divides():
        def outer(state):
            inner = chain("first").add_conditional_edges("first", lambda s: [END][: 1 // s["n"]])
            return {} if os.path.exists("skip") else inner.compile().invoke(state)
        return chain(outer)

    def make(config):
        return globals()[config["configurable"]["name"]]()
'''
ITEM = ("messages", 1, "tool_calls", 0, "args", "item")


@pytest.fixture(scope="module")
def debugger(tmp_path_factory):
    file = write_program(tmp_path_factory.mktemp("sub_agents"), PROGRAM)
    debugger = Debugger(f"{file}:make", RUNNER_PYTHON)
    yield debugger
    debugger.shut()


def buying(debugger, item):
    """The step of the sub-agent that is about to buy it."""
    steps = (step for step in debugger.thread.steps.values() if ("tools", "tools") in step.next)
    return next(s for s in steps if debugger.thread.plain(s)["messages"][0]["content"] == item)


@pytest.mark.parametrize("name", ["deep", "built", "awaited"])
def test_a_tool_call_is_changed_in_one_of_two_parallel_sub_agents(debugger, name):
    if name == "deep" and RUNNER_PYTHON:
        pytest.skip("only the editor's own environment has deepagents")
    debugger.fresh(Breakpoint("before", ("tools", "tools")), name=name).options.record = True
    debugger.run({"messages": "Shop."})
    debugger.session.breakpoints = []
    step = next(s for s in debugger.thread.steps.values() if ("tools", "tools") in s.next)
    bought = "tea, rice".replace(debugger.thread.plain(step)["messages"][0]["content"], "milk")
    debugger.fork(step, [StateEdit(ITEM, "milk")], pace="pause")
    assert debugger.status == "held" and not debugger.printed
    debugger.go()
    assert debugger.values["messages"][-1]["content"] == bought
    assert sorted(debugger.printed.split()) == sorted(f"bought:{x}" for x in bought.split(", "))

    replayer = Replayer(debugger.session, Recording(debugger.thread, debugger.branch))
    debugger.loop.run_until_complete(replayer.start())
    assert debugger.values["messages"][-1]["content"] == bought
    assert replayer.divergence() is None


def test_a_finished_call_is_run_anew_and_the_edit_outlasts_its_runner(debugger):
    debugger.fresh(name="built").run({"messages": "Shop."})
    debugger.fork(buying(debugger, "rice"), [StateEdit(ITEM, "salt")], pace="pause")
    debugger.release()
    debugger.runners.drop_current()
    debugger.open_thread(debugger.thread.id)
    debugger.session.may_restart_node = True
    debugger.go()
    assert debugger.values["messages"][-1]["content"] == "tea, salt"


def test_an_edit_that_cannot_be_made_there_ends_the_run_and_says_so(debugger):
    debugger.fresh(name="divides").run({"n": 1})
    step = next(step for step in debugger.thread.steps.values() if "first" in step.saved.ran)
    debugger.fork(step, [StateEdit(("n",), 0)])
    assert "the edit was not made. ZeroDivisionError" in debugger.ended.error.message
    (debugger.target.folder / "skip").touch()
    debugger.fork(step, [StateEdit(("n",), 2)])
    assert "did not come to that subgraph again" in debugger.ended.error.message
    assert debugger.values["n"] == 1 and debugger.next == ["outer"]

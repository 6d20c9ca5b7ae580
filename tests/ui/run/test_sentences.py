"""Messages from a run are translated by their templates, and the user's words are left alone."""

import pytest

from studio.model import edits
from studio.protocol.requests import Breakpoint
from studio.ui.kit.i18n import set_language
from tests.evals.test_cases import CHAT
from tests.support.model_server import ModelServer

PROGRAM = """
    class State(TypedDict):
        n: int

    def count(state):
        return {"n": state["n"] + 1}

    builder = StateGraph(State).add_node(count).add_edge(START, "count")
    graph = builder.add_edge("count", "count").compile()
"""
BANK = """
    from langgraph.types import RetryPolicy

    class State(TypedDict):
        n: int

    def pay(state):
        raise ValueError("The bank raised the limit")

    twice = RetryPolicy(initial_interval=0.01, max_attempts=2, jitter=False, retry_on=ValueError)
    builder = StateGraph(State).add_node("Mr. Smith", pay, retry_policy=twice)
    graph = builder.add_edge(START, "Mr. Smith").compile()
"""


@pytest.fixture
def chinese(qapp):
    yield lambda: set_language("zh_CN")
    set_language("en")


def test_each_reason_for_a_pause_is_given_in_chinese(ui, run, chinese):
    run.open_python(PROGRAM)
    run.session.options.max_steps = 2
    run.start(n="0")
    chinese()
    run.view.refresh()
    assert run.status == "已在 2 步后暂停，以防循环失控"
    for point, said in (
        (Breakpoint("change", key="n"), "n 已改变"),
        (Breakpoint("condition", condition='state["n"] > 3'), 'state["n"] > 3 为真'),
        (Breakpoint("condition", condition="1 / 0"), "条件 1 / 0 出错：ZeroDivisionError"),
    ):
        run.parts.breakpoints.set([point])
        run.press("F5")
        assert run.status.startswith(said)


def test_a_users_error_stays_whole_inside_translated_messages(ui, run, chinese):
    error = "ValueError: The bank raised the limit"
    run.open_python(BANK)
    run.parts.breakpoints.set([Breakpoint("error")])
    chinese()
    ui.run(run.parts.runs.run({"n": 0}))
    run.rest()
    assert run.status == "Mr. Smith 抛出了 ValueError"
    run.press("F5")
    assert run.status == "在 Mr. Smith 失败"
    assert {"Mr. Smith 失败", error} <= set(run.texts().splitlines())
    assert run.mark("Mr. Smith").message == error
    run.command("show.console")
    assert run.parts.console.text.toPlainText().endswith(f"{error}\n")


@pytest.mark.parametrize("name", ["n changed", "a {node}"])
def test_a_name_that_reads_like_a_message_is_not_translated(ui, run, chinese, name):
    run.open_python(BANK.replace("Mr. Smith", name))
    chinese()
    ui.run(run.parts.runs.run({"n": 0}, until=(name,)))
    run.rest()
    assert run.status == f"已到达 {name}"


def test_phrases_inside_a_replays_message_are_translated(ui, run, chinese, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    with ModelServer("Hello.") as server:
        run.open_toml(CHAT.format(url=server.url))
        run.rename("agent", "Mr. Smith")
        ui.run(run.parts.runs.run({"messages": ["Hello"]}))
        run.rest()
        project = ui.workspace.project
        node = project.root.node("Mr. Smith")
        edits.update(project, project.root, node, settings={**node.settings, "system": "Be kind."})
        chinese()
        run.command("run.replay")
        ui.until(lambda: "重放已停止。" in run.texts())
    wanted = "“Mr. Smith”发起的对模型 gpt-4o-mini 的调用与录制不同：第 1 条消息（system）。"
    assert wanted in run.texts()

import pytest

from studio.protocol.requests import Breakpoint
from studio.ui.kit.i18n import set_language, translated

PROGRAM = """
    class State(TypedDict):
        n: int

    def count(state):
        return {"n": state["n"] + 1}

    builder = StateGraph(State).add_node(count).add_edge(START, "count")
    graph = builder.add_edge("count", "count").compile()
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


def test_phrases_inside_a_sentence_are_translated_and_names_are_not(chinese):
    said = "“a {b}” made a call to the model m that differs in message 1 (system), temperature."
    assert translated(said) == said
    chinese()
    wanted = "“a {b}”发起的对模型 m 的调用与录制不同：第 1 条消息（system）、temperature。"
    assert translated(said) == wanted
    assert translated("Reached n changed") == "已到达 n changed"

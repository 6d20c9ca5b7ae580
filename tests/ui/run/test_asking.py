"""Forms, questions and the chat."""

import sqlite3

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QComboBox

from studio.core.errors import StudioError
from studio.ui.values.fields import UNSET, AnyField
from studio.ui.values.schema_form import SchemaForm
from tests.support.model_server import ModelServer, Reply

QUESTIONS = """
    class State(TypedDict, total=False):
        left: list
        right: Any
        joined: Annotated[list, operator.add]

    def left(state):
        return {"left": [interrupt(f"Answer {n}?") for n in range(5)]}

    def right(state):
        parts = {"size": {"type": "integer"}, "note": {"type": "string", "default": "none"}}
        schema = {"type": "object", "properties": parts, "required": ["size"]}
        question = {"question": "<b>Size?</b>", "unit": "cm"}
        return {"right": interrupt(question, response_schema=schema)}

    def join(state):
        return {"joined": [input("Your name? ")]}

    builder = StateGraph(State)
    builder.add_node(left)
    builder.add_node(right)
    builder.add_node(join)
    builder.add_edge(START, "left")
    builder.add_edge(START, "right")
    builder.add_edge(["left", "right"], "join")
    graph = builder.compile()
"""
SCHEMAS = """
    from dataclasses import dataclass

    class Base(TypedDict):
        topic: str

    class Input(Base):
        count: int

    class State(Input):
        result: str

    @dataclass
    class Context:
        token: str

    def work(state, runtime, config):
        sizes = len(runtime.context.token), len(config["configurable"]["pin"])
        return {"result": f"{state['topic'] * state['count']} {sizes}"}

    builder = StateGraph(State, Context, input_schema=Input)
    builder.add_node(work)
    builder.add_edge(START, "work")
    graph = builder.compile()
"""
CHAT = """
    format = 1
    name = "Chat"
    [state]
    messages = {{ type = "list[AnyMessage]", reducer = "add_messages" }}
    [models.main]
    kind = "openai"
    model = "small"
    base_url = "{url}"
    [tools.calculator]
    kind = "calculator"
    [nodes.agent]
    kind = "agent"
    model = "main"
    tools = ["calculator"]
    [[edges]]
    from = "START"
    to = "agent"
    [[edges]]
    from = "agent"
    to = "END"
"""


def test_each_question_is_answered_on_its_own_and_keeps_its_type(ui, run):
    run.open_python(QUESTIONS)
    run.start()
    assert (run.marks()["left"], run.marks()["right"]) == ("waiting", "waiting")
    assert "<b>Size?</b>\nunit: cm" in run.texts()
    ui.fill("Answer", "a sentence", ui.find("left asks"))

    ui.click("Answer", ui.find("right asks"))
    assert "size: It needs a value." in run.texts()
    ui.fill("size", "12")
    run.press("Return")
    assert not ui.find_all("right asks")
    run.click("Answer")

    run.press("F5")
    assert "Answer 1?" in run.texts()
    for mode, text in (("JSON", "false"), ("JSON", "0"), ("Text", ""), ("JSON", '{"a": [1]}')):
        ui.find("Type of Answer", QComboBox).setCurrentText(mode)
        ui.fill("Answer", text)
        ui.press("Return")
        ui.until(lambda: not run.view.busy or run.session.prompt)

    assert "Your name?" in run.texts()
    ui.fill("Typed input", "Ada")
    run.press("Return")
    assert run.values["right"] == {"size": 12, "note": "none"}
    assert repr(run.values["left"]) == repr(["a sentence", False, 0, "", {"a": [1]}])
    assert run.values["joined"] == ["Ada"]


def test_the_input_form_has_the_input_fields_and_stores_no_context_or_config(ui, run, tmp_path):
    run.open_python(SCHEMAS)
    ui.press("F5")
    dialog = ui.dialog()
    assert list(dialog.inputs.fields) == ["topic", "count"]
    ui.fill("count", "two", dialog)
    ui.click("Run", dialog)
    assert dialog.error == "count: “two” is not a whole number."
    ui.click("Options", dialog)
    secrets = {"token": "marker-one", "Config values": '{"pin": "marker-two!"}'}
    run.submit("Run", topic="ab", count="2", **secrets)
    assert run.values["result"] == "abab (10, 11)"
    assert ui.until(lambda: ui.workspace.sample)["topic"] == "ab"

    run.open(run.file)
    run.pick("input")
    ui.press("F5")
    assert "never stored" in run.texts(ui.dialog())
    run.submit("Continue", **secrets)
    ui.until(lambda: len(run.lanes()) == 2 and run.status == "Finished")
    ui.press("F5")
    assert ui.dialog().inputs.value() == {"topic": "ab", "count": 2}
    ui.click("As JSON")
    run.submit("Run", **{"Input as JSON": '{"topic": "", "count": 1}'})
    ui.press("F5")
    assert ui.find("Input as JSON").text() == '{"topic": "", "count": 1}'
    ui.finish()
    for file in tmp_path.parent.rglob("*"):
        if file.is_file() and (tmp_path in file.parents or file.suffix == ".ini"):
            assert b"marker-" not in file.read_bytes()


def test_a_chat_with_tool_calls_a_stopped_reply_and_an_input_method(ui, run):
    replies = [
        Reply(tool="calculator", arguments={"expression": "6 * 7"}),
        "It is 42.",
        Reply("Once upon a time there was a graph", stall_after=4),
        "Hello again.",
    ]
    with ModelServer(*replies) as server:
        run.open_toml(CHAT.format(url=server.url))
        ui.editor.right.show_tab("chat")
        chat = run.parts.chat
        ui.fill("Message", "What is 6 * 7? ")
        QApplication.sendEvent(chat.composer, QInputMethodEvent("xiexie", []))
        ui.press("Return")
        assert run.session.phase == "idle"
        commit = QInputMethodEvent()
        commit.setCommitString("谢谢")
        QApplication.sendEvent(chat.composer, commit)
        ui.press("Return")
        ui.until(lambda: run.status == "Finished")
        asked, call, answer = chat.feed.rows
        assert (asked.text, answer.text) == ("What is 6 * 7? 谢谢", "It is 42.")
        assert (call.title, call.result) == ('calculator(expression="6 * 7")', "42")

        ui.type("A story\n")
        ui.until(lambda: run.cards(chat.feed)[-1].text.startswith("Once upon"))
        assert run.marks()["agent"] == "running"
        run.press("Shift+F5")
        last = run.cards(chat.feed)[-1]
        assert (last.note, last.text.startswith("Once upon")) == ("unfinished", True)

        ui.fill("Message", "Hello\n")
        ui.until(lambda: run.status == "Finished")
        assert run.cards(chat.feed)[-1].text == "Hello again."

    ui.editor.right.show_tab("state")
    run.act(("messages", 0), "Edit this message…")
    run.submit("Fork and pause", Content="Changed")
    run.act(("messages", 3), "Delete…")
    run.submit("Fork and pause")
    said = [message["content"] for message in run.values["messages"]]
    assert said == ["Changed", "", "42", "A story", "Hello", "Hello again."]


def test_threads_are_named_searched_exported_and_deleted(ui, run, tmp_path):
    run.open_python(SCHEMAS.replace('len(config["configurable"]["pin"])', "0"))
    run.start(topic="apples", count="1", token="t")
    run.start(topic="pears")
    run.command("thread.rename")
    run.submit("Rename", Name="R&D")
    assert run.parts.threads.title == "Thread: R&D"

    ui.press("Ctrl+Shift+T")
    dialog = ui.dialog()
    ui.until(lambda: len(dialog.results.entries) == 2)
    ui.type("apples (1")
    ui.until(lambda: len(dialog.results.entries) == 1)
    run.submit("Open")
    assert run.values["topic"] == "apples"

    run.command("thread.export")
    ui.dialog().accept()
    ui.until(lambda: any("Wrote" in text for text in ui.editor.notices.texts))
    stock = sqlite3.connect(next(tmp_path.glob("thread-*.sqlite")))
    assert stock.execute("SELECT count(*) FROM checkpoints").fetchone() == (3,)
    stock.close()

    run.command("thread.delete")
    run.submit("Delete")
    ui.until(lambda: [info.name for info in run.session.history.threads()] == ["R&D"])
    assert not run.marks()


@pytest.mark.parametrize(
    "value",
    [
        {"name": "0", "size": 0, "share": 0.5, "on": False, "mode": "b", "tags": [], "any": None},
        {"any": "false"},
        {},
    ],
)
def test_a_form_gives_back_what_it_was_given(qtbot, value):
    parts = {
        "name": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        "size": {"type": "integer"},
        "share": {"type": "number"},
        "on": {"type": "boolean"},
        "mode": {"$ref": "#/$defs/Mode"},
        "tags": {"type": "array", "items": {"type": "string"}},
        "any": {},
    }
    form = SchemaForm({"properties": parts, "$defs": {"Mode": {"enum": ["a", "b"]}}}, "Input")
    qtbot.addWidget(form)
    form.set_value(value)
    assert repr(form.value()) == repr(value)


def test_a_form_names_what_is_not_json(qtbot):
    form = SchemaForm({"type": "array"}, "Input")
    qtbot.addWidget(form)
    assert form.value() is UNSET
    form.focusProxy().editor.set_text("[1,")
    with pytest.raises(StudioError, match="not JSON"):
        form.value()


SINGLE = st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text()


@given(st.recursive(SINGLE, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)))
@example("one\r\ntwo")
@example(["a\u2029b"])
def test_a_value_comes_out_of_its_editor_exactly_as_it_went_in(qapp, value):
    field = AnyField("Value")
    field.set_value(value)
    assert repr(field.value()) == repr(value)

"""The Chat tab: tool calls, reasoning, replies that went wrong, and files."""

import base64

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication, QFileDialog, QLabel

from studio.ui.kit.feed.chat_rows import Chip, Fold, Prose
from tests.support.files import PDF, png
from tests.support.window import LEFT, PLAIN

AGENT = """
    import time
    from pathlib import Path

    from langchain.agents import create_agent
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage, AIMessageChunk
    from langchain_core.outputs import ChatGenerationChunk
    from langchain_core.tools import ToolException, tool

    @tool
    def look_up(order: str):
        "Finds an order."
        if order == "B2":
            raise ToolException("No such order")
        return "Sent\\ntoday"

    look_up.handle_tool_error = True
    calls = [{"name": "look_up", "args": {"order": o}, "id": o} for o in ("A1", "B2")]
    replies = [
        AIMessage("", tool_calls=calls, additional_kwargs={"reasoning_content": "Check *both*."}),
        AIMessage("One was sent", response_metadata={"finish_reason": "length"}),
        AIMessage("", additional_kwargs={"refusal": "I cannot say."}),
    ]

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, *args, **options):
            if messages[-1].text == "Think":
                list(Thinker(messages=iter(())).stream("Think"))
            return super()._generate(messages, *args, **options)

    class Thinker(GenericFakeChatModel):
        def _stream(self, *args, **options):
            for gate, text in (("speak", "<think>Hm."), ("fail", "</think>**So**")):
                yield ChatGenerationChunk(message=AIMessageChunk(text))
                while not Path(__file__).with_name(gate).exists():
                    time.sleep(0.01)
            raise ConnectionError("The line dropped")

    graph = create_agent(Model(messages=iter(replies)), [look_up])
"""
ECHO = """
    def reply(state):
        return {"messages": [("ai", f"Turn {len(state['messages'])}")] * 100}

    graph = StateGraph(MessagesState).add_node(reply).add_edge(START, "reply").compile()
"""


def rows(feed, kind):
    return [row for row in feed.rows if isinstance(row, kind)]


def click(feed, row):
    feed.reveal(at := feed.rows.index(row))
    QTest.mouseClick(
        feed.viewport(), LEFT, pos=feed.box_of(at).topRight().toPoint() + QPoint(-20, 9)
    )


def drop(widget, *files):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(file) for file in files])
    how = (Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, data, LEFT, PLAIN)
    for event in (QDragEnterEvent(QPointF(9, 9), *how), QDropEvent(QPointF(9, 9), *how)):
        QApplication.sendEvent(widget, event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction


def test_calls_reasoning_and_replies_that_went_wrong(ui, run):
    run.open_python(AGENT)
    run.command("show.chat")
    feed = run.parts.chat.feed
    ui.fill("Message", "Where are they?\n")
    ui.until(lambda: run.status == "Finished")
    thought, found, failed = rows(feed, Fold)
    assert thought.title.startswith("Thought for ") and not thought.texts(300)
    assert [(call.title, call.result, call.token, call.note[-1]) for call in (found, failed)] == [
        ('look_up(order="A1")', "Sent today", "success", "s"),
        ('look_up(order="B2")', "No such order", "danger", "s"),
    ]
    click(feed, found)
    click(feed, thought)
    assert [[text.section.source for text in row.texts(300)] for row in rows(feed, Fold)] == [
        ["Check *both*."],
        ['{\n  "order": "A1"\n}', "Sent\ntoday"],
        [],
    ]

    ui.fill("Message", "Why?\n")
    ui.until(lambda: len(rows(feed, Prose)) == 2 and not run.view.busy)
    ui.fill("Message", "Think\n")
    ui.until(lambda: rows(feed, Fold)[-1].title == "Thinking…")
    (ui.folder / "speak").touch()
    ui.until(lambda: rows(feed, Prose)[-1].note == "writing…")
    assert rows(feed, Fold)[-1].title.startswith("Thought for ")
    (ui.folder / "fail").touch()
    ui.until(lambda: run.status == "Failed in model")
    assert [(row.text, row.note) for row in rows(feed, Prose)] == [
        ("One was sent", "cut short"),
        ("I cannot say.", "refused"),
        ("**So**", "failed"),
    ]


def test_files_are_dropped_pasted_and_chosen_and_never_shown_as_base64(ui, run):
    files = {"a.png": png(200), "b.pdf": PDF, "c.txt": "茶壶到货时已经碎了，请退款。".encode("gbk")}
    bad = {"bomb.png": png(40_000, bytes(10**6)), "cut.png": png(200)[:999]}
    for name, data in (files | bad).items():
        (ui.folder / name).write_bytes(data)
    run.open_python(ECHO)
    run.command("show.chat")
    chat, tray = run.parts.chat, run.parts.chat.box.tray
    for name, why in zip(bad, ("has over 50 million pixels", "is a damaged image"), strict=True):
        drop(chat, ui.folder / name)
        ui.until(lambda: f"{name} {why}" in run.texts(chat))  # noqa: B023
    drop(chat.composer.viewport(), *(ui.folder / name for name in files))
    QApplication.clipboard().setImage(QImage.fromData(png(20)))
    ui.fill("Message", "Look")
    ui.press("Ctrl+V")
    QApplication.clipboard().clear()
    ui.until(lambda: not tray.is_reading)
    ui.click("Remove b.pdf")
    ui.press("Return")
    ui.until(lambda: run.status == "Finished")
    picture, text, pasted, words = run.values["messages"][0]["content"]
    assert base64.b64decode(picture["base64"]) == files["a.png"]
    assert ("已经碎了" in text["text"], pasted["type"], words["text"]) == (True, "image", "Look")
    assert (tray.blocks, run.session.thread.name) == ([], "Look")

    bar = chat.feed.verticalScrollBar()
    while not rows(chat.feed, Chip):  # Scrolling to the top brings the earlier messages.
        bar.triggerAction(QAbstractSlider.SliderAction.SliderToMinimum)
        ui.settle()
    chips = rows(chat.feed, Chip)
    assert [chip.name for chip in chips] == ["a.png", "c.txt", "image.png"]
    assert ui.until(chips[0].thumbnail).width() == 168
    click(chat.feed, chips[0])
    assert any(label.pixmap().width() == 200 for label in ui.dialog().findChildren(QLabel))
    ui.dialog().reject()

    ui.activate(ui.window)
    ui.press("Ctrl+F5")
    form = ui.dialog()
    ui.click("Attach an image, a PDF or a text file", form)
    ui.until(lambda: form.findChild(QFileDialog))
    chooser = ui.dialog()
    chooser.setDirectory(str(ui.folder))
    ui.focused().setText('"a.png" "b.pdf"')
    chooser.accept()
    ui.find("Remove b.pdf", within=form)
    ui.click("As JSON", form)
    assert '"base64": "<image/png, 40 kB>"' in ui.find("Input as JSON", within=form).text()
    ui.click("As JSON", form)  # It switches back.
    run.submit("Run", messages="")
    assert [block["type"] for block in run.values["messages"][0]["content"]] == ["image", "file"]
    assert run.values["messages"][0]["content"][0] == picture

    run.command("show.state")
    run.view.select(run.view.step.parent)
    state = run.parts.state.feed
    assert [chip.name for chip in rows(state, Chip)] == ["a.png", "b.pdf"]
    assert not any(picture["base64"][:20] in row.accessible_text for row in state.rows)


def test_the_state_tells_an_edited_message_from_a_new_one(ui, run):
    run.open_python("""
    def shorten(state):
        short = state["messages"][0].model_copy(update={"content": "Hi"})
        return {"messages": [short, ("ai", "Yes")]}

    graph = StateGraph(MessagesState).add_node(shorten).add_edge(START, "shorten").compile()
    """)
    run.start(messages="Hi there")
    run.command("show.state")
    assert [card.note for card in run.cards()[:2]] == ["changed", "new"]

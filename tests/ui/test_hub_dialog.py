"""Pulling a prompt into the editor, and pushing it."""

from langchain_core.load import dumpd
from langchain_core.prompts import ChatPromptTemplate
from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from tests.support.hub_server import KEY, HubServer


def test_a_message_is_pulled_edited_and_pushed(ui, monkeypatch):
    with HubServer() as hub:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", hub.url)
        monkeypatch.setenv("LANGSMITH_API_KEY", KEY)
        hub.add("desk", dumpd(ChatPromptTemplate([("system", "Be kind."), ("human", "On {a}")])))
        ui.open("format = 1")
        ui.editor.canvas.operations.add(ui.workspace.kinds.nodes["chat"], (300, 200))
        said = ui.workspace.graph.nodes[-1].name
        ui.fill("Prompt", "Old")
        ui.click("Expand", ui.find("Prompt", QPlainTextEdit).parentWidget().parentWidget())
        editor = ui.dialog()
        ui.click("Pull from LangSmith…", editor)
        pulling = ui.dialog()
        ui.type("desk")
        assert not hub.keys
        ui.click("Pull", pulling)
        ui.until(lambda: pulling.error)
        ui.find("Message", QComboBox, pulling).setCurrentText("2 human")
        ui.click("Pull", pulling)
        ui.until(lambda: ui.workspace.graph.node(said).settings["prompt"] == "On {a}")
        assert ui.find("Prompt", QPlainTextEdit, editor).toPlainText() == "On {a}"

        ui.click("Push…", editor)
        pushing, closed = ui.dialog(), []
        pushing.accepted.connect(lambda: closed.append(True))
        ui.type("fresh\n")
        ui.until(lambda: closed)
        assert hub.latest("fresh")["kwargs"]["template"] == "On {a}"
        ui.click("Done", editor)
        ui.press("Ctrl+Z")
        assert ui.workspace.graph.node(said).settings["prompt"] == "Old"

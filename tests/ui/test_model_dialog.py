"""Switching a project to a real model."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QLabel

from tests.support.model_server import ModelServer, Reply

KEY = "sk-marker-5f1c"


@pytest.fixture
def dialog(ui):
    ui.start()
    ui.click("Order desk")
    ui.until(lambda: ui.editor)
    status = ui.find("Choose a model…", QAbstractButton)
    assert status.text().strip() == "Scripted model"
    ui.click(status)
    return ui.dialog()


def said(dialog, words):
    return any(words in label.text() for label in dialog.findChildren(QLabel) if label.isVisible())


def test_a_model_is_tested_and_used_and_its_key_stays_out_of_the_project(ui, dialog):
    with ModelServer(Reply(status=401), "ready") as server:
        ui.fill("Address", server.url, dialog)
        ui.fill("Model", "small-one", dialog)
        ui.fill("API key", KEY, dialog)
        ui.click("Test the connection", dialog)
        ui.until(lambda: said(dialog, "401") and dialog._try.isEnabled())
        ui.click("Test the connection", dialog)
        ui.until(lambda: said(dialog, "ready"))
        assert said(dialog, "Tool calls failed") and said(dialog, "Structured output failed")
    assert server.requests[-1].body["model"] == "small-one"
    assert f"Bearer {KEY}" in server.requests[-1].headers.values()
    ui.click("Use this model", dialog)
    folder = ui.workspace.document.target.folder
    ui.until(lambda: ui.editor.notices.texts)
    status = ui.find("Choose a model…")
    ui.until(lambda: status.text().strip() == "small-one")
    ui.run(ui.editor.saving.save())
    holders = [f.name for f in folder.rglob("*") if f.is_file() and KEY.encode() in f.read_bytes()]
    assert holders == [".env"] and KEY not in ui.workspace.document.python()


def test_going_back_to_the_scripted_model_restores_its_replies(ui, dialog):
    def models():
        return {
            n: (m.kind, m.settings) for n, m in ui.workspace.project.resources("models").items()
        }

    before = models()
    ui.fill("Address", "http://127.0.0.1:9/v1", dialog)
    ui.click("Use this model", dialog)
    ui.until(lambda: models()["main"][0] == "openai")
    ui.editor.commands.run("model")
    ui.find("Providers", within=ui.dialog()).setFocus()
    ui.press("End")
    ui.click("Use this model", ui.dialog())
    ui.until(lambda: models() == before)


def test_a_key_typed_in_the_wrong_field_is_refused(ui, dialog):
    ui.fill("Address", "http://127.0.0.1:9/v1", dialog)
    ui.click("More settings", dialog)
    ui.fill("Key's variable", KEY, dialog)
    ui.until(lambda: said(dialog, "not the key itself"))
    ui.click("Use this model", dialog)
    assert KEY not in ui.workspace.document.diff()


def listed(box):
    return [box.itemText(index) for index in range(box.count())]


def test_the_model_is_chosen_from_its_package_or_from_the_server(ui, dialog):
    box = ui.fill("Model", "gpt-4o-mini", dialog)
    assert "gpt-6-luna" in listed(box) and "gpt-4o" not in listed(box)
    with ModelServer(models=["mine", "yours"]) as server:
        ui.fill("Address", server.url, dialog)
        ui.until(lambda: said(dialog, "is deprecated"))
        ui.fill("API key", KEY, dialog)
        ui.click("Use gpt-6-luna", dialog)
        assert box.currentText() == "gpt-6-luna" and not said(dialog, "is deprecated")
        ui.fill("Model", "", dialog)
        ui.click("List the server’s models", dialog)
        ui.until(lambda: listed(box) == ["", "mine", "yours"])
    box.hidePopup()
    dialog.reject()


def test_a_saved_model_is_offered_again_until_it_is_forgotten(ui, dialog):
    ui.fill("Address", "http://127.0.0.1:9/v1", dialog)
    ui.fill("Model", "small-one", dialog)
    ui.click("Save for other projects…", dialog)
    question = ui.until(lambda: dialog.findChild(QDialog))
    ui.fill("Name", "At work", question)
    ui.click("Save", question)
    ui.until(lambda: ui.find_all("Forget", within=dialog))
    dialog.reject()
    ui.settle()
    ui.editor.commands.run("model")
    again = ui.dialog()
    offers = ui.find("Providers", within=again)
    assert offers.currentItem().text() == "At work"
    assert ui.find("Model", QComboBox, again).currentText() == "small-one"
    ui.click("Forget", again)
    assert offers.currentItem().text() == "OpenAI"
    again.reject()


def test_a_number_that_cannot_be_read_is_not_dropped(ui, dialog):
    ui.fill("Address", "http://127.0.0.1:9/v1", dialog)
    ui.click("More settings", dialog)
    ui.fill("Longest reply (tokens)", "4,000", dialog)
    ui.fill("Retries", "3", dialog)
    ui.click("Use this model", dialog)
    ui.until(lambda: said(dialog, "Longest reply (tokens): Type a whole number."))
    ui.fill("Longest reply (tokens)", "4000", dialog)
    ui.click("Use this model", dialog)
    ui.until(lambda: ui.workspace.project.resources("models")["main"].kind == "openai")
    assert ui.workspace.project.resources("models")["main"].settings["max_tokens"] == 4000

import asyncio
import gc
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.theme import color
from studio.ui.run.questions.parts import Wording
from tests.support.canvas import project


@pytest.fixture
def code(ui, mouse):
    ui.open(project({"a": (0, 130)}))
    mouse.click("a")
    field = ui.fill("Code", "")
    ui.workspace.flush()
    return field


def test_indentation_follows_the_code(ui, code):
    ui.type("def a(state):\nif state:\nreturn 1\nx = 2\n")
    ui.press("Backspace")
    ui.type("y")
    assert code.text() == "def a(state):\n    if state:\n        return 1\n    x = 2\ny"


def test_lines_are_indented_and_commented_together(ui, code):
    ui.type("a\nb")
    ui.press("Ctrl+A", "Tab", "Ctrl+/")
    assert code.text() == "    # a\n    # b"
    ui.press("Ctrl+/", "Backtab")
    assert code.text() == "a\nb"
    ui.press("Escape")
    assert not code.hasFocus()


def test_state_keys_and_python_names_are_completed(ui, code):
    ui.type('state["c')
    ui.until(code.completion.popup.isVisible)
    ui.press("Tab")
    ui.type('] + "a".upp')
    ui.press("Ctrl+Space")
    ui.until(code.completion.popup.isVisible)
    ui.press("Return")
    assert code.text() == 'state["count"] + "a".upper'


def test_garbage_is_collected_on_the_windows_thread_only(ui, code):
    def allocate():
        gc.enable()  # as jedi does
        return [[] for _ in range(10_000)]

    threads = set()
    gc.callbacks.append(lambda *_: threads.add(threading.current_thread()))
    try:
        kept = ui.run(asyncio.to_thread(allocate))
        assert kept and ui.until(lambda: threads) == {threading.main_thread()}
    finally:
        gc.callbacks.pop()


def test_a_string_keeps_its_colour_across_lines(ui, code):
    code.set_text('x = """\ndef 😀\n""" if y else z')

    def colours(line):
        formats = code.document().findBlockByNumber(line).layout().formats()
        return [(part.start, part.format.foreground().color()) for part in formats]

    assert ui.until(lambda: colours(1)) == [(0, color("success"))]
    assert (4, color("purple")) in colours(2)


def test_unusual_characters_survive_an_edit_elsewhere(ui, code):
    code.set_text("a = '\u00a0😀'\nb = 1")
    code.set_text("a = '\u00a0😀'\nb = 2")
    ui.press("Ctrl+End")
    ui.type("3")
    ui.workspace.flush()
    assert ui.workspace.graph.node("a").settings["code"] == "a = '\u00a0😀'\nb = 23"


def test_the_expanded_editor_edits_the_same_code(ui, code):
    ui.click("Expand")
    dialog = ui.dialog()
    ui.fill("Code", "x = 1", dialog)
    ui.click("Done", dialog)
    assert code.text() == ui.workspace.graph.node("a").settings["code"] == "x = 1"


def test_text_that_just_fills_a_line_does_not_resize_its_box_without_end(ui):
    ui.start()
    box = Wording(text := "Send this notice to everyone?")
    box.setParent(ui.window)
    box.show()
    full = box.fontMetrics().horizontalAdvance(text)
    try:
        for width in range(full - 10, full + 40):
            box.setFixedWidth(width)
            sizes = []
            for _ in range(8):
                QApplication.sendPostedEvents()
                sizes.append((box.height(), box.verticalScrollBar().isVisible()))
            assert set(sizes[4:]) == {(box.height(), False)}, width
        box.set_text("line\n" * 40)
        ui.until(box.verticalScrollBar().isVisible)
    finally:
        box.hide()


def test_paragraphs_that_are_out_of_sight_count_for_the_height_and_the_bar(ui):
    """Qt counts one line for each, so the bar could come and go until the stack overflowed."""
    ui.start()
    for width in range(360, 440, 10):
        box = CodeEditor("prompt", (2, 10))
        box.setParent(ui.window)
        box.setFixedWidth(width)
        box.show()
        box.set_text("\n\n".join(["words " * 37, "words " * 51]))
        box.setFixedWidth(260)
        assert box.height() > 10 * box.fontMetrics().lineSpacing()
        assert box.verticalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAsNeeded


def test_no_bar_covers_text_that_wraps(ui):
    box = Wording("Send reply64 to <Write a letter about 250 for refund. Earlier> after 3 rounds?")
    ui.start()
    box.setParent(ui.window)
    box.show()
    for width in range(200, 340):
        box.setFixedWidth(width)
        QApplication.processEvents()
        assert not box.horizontalScrollBar().isVisible(), width

"""Markdown and selected text in a feed."""

import random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from studio.core.secrets import Secrets
from studio.debugger.threads.values import Value
from studio.ui.kit.dialogs.base import Dialog
from studio.ui.kit.feed import markdown
from studio.ui.kit.feed.background import background
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Block, CardRow
from studio.ui.kit.feed.selection import END
from studio.ui.kit.theme import color
from studio.ui.values.messages import message_card, read_message
from tests.support.window import LEFT


@pytest.fixture
def feed(ui):
    ui.start()
    ui.window.page.secrets = lambda: Secrets({"SHOP_AUTH": "marker-123", "PASSWORD": "pa*ss*w0rd9"})
    dialog, feed = Dialog(ui.window.page, "Rows"), Feed("Rows")
    feed.setFixedSize(400, 400)
    dialog.body.addWidget(feed)
    dialog.open()
    ui.dialog()
    feed.setFocus()

    def show(*texts):
        rows = enumerate(texts)
        feed.show_rows([CardRow("AI", "text", [Block(t, markdown=True)], id=n) for n, t in rows])
        for _ in ("the parser", "a lexer"):
            ui.until(lambda: not background.is_busy)
            ui.settle()

    feed.show_texts = show
    return feed


def shown(feed, row=0):
    return "".join(text.section.text(0, END) for text in feed.texts_of(row))


def point(feed, row, words, end=False):
    """Where these words begin or end on the screen."""
    (text,) = feed.texts_of(row)
    document = text.lay_out()
    found = document.find(words)
    place = (found.selectionEnd() if end else found.selectionStart()) - found.block().position()
    line = found.block().layout().lineForTextPosition(place)
    corner = document.documentLayout().blockBoundingRect(found.block()).topLeft()
    inside = QPoint(round(line.cursorToX(place)[0]), round(line.y() + line.height() / 2))
    return (text.box.topLeft() + corner).toPoint() + inside


def copied(ui, feed, start, stop):
    QTest.mousePress(feed.viewport(), LEFT, pos=start)
    QTest.mouseMove(feed.viewport(), stop)
    QTest.mouseRelease(feed.viewport(), LEFT, pos=stop)
    ui.press("Ctrl+C")
    return QApplication.clipboard().text()


def test_markdown_is_drawn_and_its_raw_text_is_a_click_away(ui, feed):
    text = (
        "It is **bold**\nand short\n\n| A | B |\n|-|-|\n| 1 | 2 |\n\n```python\ndef f(): ...\n```"
    )
    feed.show_texts(text)
    assert shown(feed) == "It is bold\nand short\nA\tB\n1\t2\ndef f(): ..."
    document = feed.texts_of(0)[0].lay_out()
    assert document.find("bold").charFormat().fontWeight() > 400
    assert document.find("def").charFormat().foreground().color() == color("purple")

    def press(title):
        box = next(box for action, box in feed.buttons_of(0) if action.title == title)
        QTest.mouseClick(feed.viewport(), LEFT, pos=box.center().toPoint())

    press("Show the raw text")
    assert shown(feed) == text
    press("Show it formatted")
    press("Copy the raw text")
    assert (shown(feed)[:10], QApplication.clipboard().text()) == ("It is bold", text)


def test_html_stays_text_nothing_is_loaded_and_only_a_click_opens_a_safe_link(feed, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    inert = [
        '<b>bold</b> <img src="a.png"> <style>p {}</style>',
        "[file](file:///a.txt) [script](javascript:alert(1)) [near](a.html) ![local](a.png)",
    ]
    links = "[site](https://example.com/a?b=1&c=2) ![chart](http://example.com/a.png)"
    feed.show_texts(*inert, f"{links} [mail](mailto:a@example.com) http://example.com/bare.")
    assert [shown(feed, 0), shown(feed, 1)] == inert
    assert not any(
        form.isImageFormat()
        for row in range(3)
        for form in feed.texts_of(row)[0].lay_out().allFormats()
    )
    places = [point(feed, 2, words) + QPoint(5, 0) for words in ("site", "chart", "mail", "bare")]
    for at in places:
        QTest.mouseMove(feed.viewport(), at)
    assert opened == []
    for at in [point(feed, 1, "file") + QPoint(5, 0), *places]:
        QTest.mouseClick(feed.viewport(), LEFT, pos=at)
    assert opened == [
        "https://example.com/a?b=1&c=2",
        "http://example.com/a.png",
        "mailto:a@example.com",
        "http://example.com/bare",
    ]


def test_a_selection_runs_over_rows_and_lasts_while_a_reply_grows(ui, feed):
    feed.show_texts("One 😀 *two* three", "- four\n- five six")
    start, stop = point(feed, 0, "two"), point(feed, 1, "five", end=True)
    assert copied(ui, feed, stop, start) == "two three\n- four\n- five"
    feed.show_texts("One 😀 *two* three", "- four\n- five six seven")
    assert feed.selection
    feed.show_texts("Another step", "- four\n- five six seven")
    assert not feed.selection
    QTest.mouseDClick(feed.viewport(), LEFT, pos=point(feed, 1, "six") + QPoint(5, 0))
    ui.press("Ctrl+C")
    assert QApplication.clipboard().text() == "six"


def test_no_part_of_a_secret_is_copied(ui, feed):
    feed.show_texts("Sent marker-123 today", "Use pa*ss*w0rd9 now")
    start = point(feed, 0, "Sent")
    assert copied(ui, feed, start, point(feed, 0, "today")) == "Sent [hidden:SHOP_AUTH] "
    assert copied(ui, feed, start, point(feed, 0, "23")) == "Sent [hidden:SHOP_AUTH]"
    ui.press("Ctrl+A", "Ctrl+C")
    expected = "Sent [hidden:SHOP_AUTH] today\nUse [hidden:PASSWORD] now"
    assert QApplication.clipboard().text() == expected


def test_a_folded_message_is_copied_whole_and_is_not_cut_inside_a_secret(ui, feed):
    text = "Sent marker-123 and then some more."
    card = message_card(read_message(Value.holding({"type": "ai", "content": text})), 10)
    feed.show_rows([card])
    ui.press("Down", "Ctrl+C")
    assert QApplication.clipboard().text() == "Sent [hidden:SHOP_AUTH] and then some more."
    ui.press("Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == "Sent [hidden:SHOP_AUTH]…"


def test_a_long_text_is_laid_out_only_where_it_is_seen_and_scrolls_evenly(ui, feed, monkeypatch):
    parsed, as_html = set(), markdown.as_html
    monkeypatch.setattr(markdown, "as_html", lambda text: parsed.add(text) or as_html(text))
    feed.sticks = True
    code = "".join(f"line_{n} = {n}\n" for n in range(3000))
    feed.show_texts(f"```python\n{code}```\n\nThe end")
    texts, bar = feed.texts_of(0), feed.verticalScrollBar()
    assert len(parsed) <= 3 < 30 < len(texts) and bar.value() == bar.maximum()
    for _ in range(20):
        before = feed.box_of(0).bottom()
        bar.setValue(bar.value() - 300)
        assert feed.box_of(0).bottom() == before + 300
    ui.press("Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == f"{code}The end"


def test_cutting_loses_nothing_and_a_growing_text_keeps_its_sections():
    rng = random.Random(1)
    parts = ["word ", "\n", "\n\n", "```\n", "|a|b|\n|-|-|\n", "- item\n", "字" * 900, "x " * 1500]
    for _ in range(40):
        text = "".join(rng.choices(parts, [40, 9, 9, 2, 2, 9, 1, 1], k=300))
        assert "".join(part for part, _ in markdown.cut(text, False)) == text
        whole, early = (list(markdown.cut(t, True)) for t in (text, text[: len(text) // 2]))
        assert whole[: max(len(early) - 2, 0)] == early[:-2]
        assert max(len(part) for part, _ in whole) < 7000


def test_a_table_loses_no_cell_and_chinese_can_be_bold(feed):
    texts = {
        "| A | B |\n|-|-|\n| `x|y` | 2 |": "A\tB\nx|y\t2",
        "A | B\n-|-\n1 | a \\| b | 3": "A\tB\n1\ta | b | 3",
        "> | A | B |\n> |-|-|\n> | 1 | 2 | 3 |": "A\tB\n1\t2 | 3",
        "**注意：**水温，叫**“龙井”**的茶，2 ** 3": "注意：水温，叫“龙井”的茶，2 ** 3",
    }
    feed.show_texts(*texts)
    assert [shown(feed, row).strip() for row in range(len(texts))] == list(texts.values())


@pytest.mark.parametrize(
    ("head", "part", "most"), [("|a|b|\n|-|-|\n", "|1|2|\n", 263), ("", "[", 300)]
)
def test_markdown_past_its_limits_stays_plain_text(feed, head, part, most):
    assert markdown.as_html(head + part * most)
    assert markdown.as_html(head + part * (most + 1)) is None

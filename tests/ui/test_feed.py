"""The list view behind State, Chat, Trace, Memory and Cases."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAccessible, QContextMenuEvent, QHoverEvent
from PySide6.QtTest import QAbstractItemModelTester, QTest
from PySide6.QtWidgets import QApplication

from studio.core.secrets import Secrets
from studio.ui.kit.dialogs.base import Dialog
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Block, Caption, CardRow, KeyRow, Row, RowAction
from tests.support.window import LEFT


def card(number, text="", **more):
    return CardRow("AI", "accent", [Block(text or f"message {number}")], id=number, **more)


@pytest.fixture
def feed(ui):
    ui.start()
    dialog, feed = Dialog(ui.window, "Rows"), Feed("Rows")
    feed.setFixedSize(400, 300)
    dialog.body.addWidget(feed)
    dialog.add_buttons("Done")
    dialog.open()
    ui.dialog()
    feed.setFocus()
    QAbstractItemModelTester(
        feed.model(), QAbstractItemModelTester.FailureReportingMode.Fatal, feed
    )
    return feed


def test_the_keyboard_moves_activates_and_copies(ui, feed):
    done = []
    edit = RowAction("pencil", "Edit", lambda: done.append("edit"))
    link = Caption("More", click=lambda: done.append("more"))
    feed.show_rows([link, Row(), KeyRow("count", "7", actions=[edit]), *map(card, range(30))])
    ui.type("m")
    assert not feed.currentIndex().isValid()
    ui.press("Down", "Return", "Down", "Space", "Ctrl+C")
    assert (done, QApplication.clipboard().text()) == (["more", "edit"], "7")
    assert feed.window().isVisible()
    ui.press("End", "Up", "Ctrl+C")
    assert QApplication.clipboard().text() == "message 28"
    assert feed.viewport().rect().contains(feed.box_of(31).toRect())


def test_a_screen_reader_is_given_each_row(feed):
    feed.show_rows([KeyRow("count", "7"), card(0)])
    reader = QAccessible.queryAccessibleInterface(feed)
    names = [reader.child(n).text(QAccessible.Text.Name) for n in range(reader.childCount())]
    assert (reader.role(), names) == (QAccessible.Role.List, ["count: 7", "AI: message 0"])


def test_the_pointer_selects_a_row_and_presses_its_newest_buttons(ui, feed):
    done, keys = [], []
    feed.key_hovered.connect(keys.append)
    for name in ("old", "new"):
        edit = RowAction("pencil", "Edit", lambda name=name: done.append(name))
        feed.show_rows([card(0), KeyRow("count", "7", key="count", actions=[edit])])

    def point_at(place):
        QTest.mouseMove(feed.window().windowHandle(), feed.viewport().mapTo(feed.window(), place))

    on_name = feed.box_of(1).topLeft().toPoint() + QPoint(20, 10)
    on_button = feed.buttons_of(1)[0][1].center().toPoint()
    point_at(on_name)
    QTest.mouseClick(feed.viewport(), LEFT, pos=on_name)
    assert (feed.currentIndex().row(), done) == (1, [])
    point_at(on_button)
    QTest.mouseClick(feed.viewport(), LEFT, pos=on_button)
    QTest.mouseDClick(feed.viewport(), LEFT, pos=on_name)
    assert (done, keys) == (["new", "new"], ["count", ""])


def test_it_follows_a_growing_reply_until_the_user_scrolls_away(ui, feed):
    feed.sticks = feed.rests_low = True
    bar = feed.verticalScrollBar()
    for words in (1, 40, 400, 800):
        feed.show_rows([card(0), card(1, "word " * words)])
        ui.settle()
        assert feed.viewport().y() + feed.box_of(1).bottom() == feed.height() - 8
    feed.setFixedSize(300, 200)
    ui.settle()
    assert bar.value() == bar.maximum() > 0
    bar.setValue(50)
    feed.show_rows([card(0), card(1, "word " * 900), card(2)])
    ui.settle()
    assert bar.value() == 50


def test_the_selection_stays_on_its_row_as_others_come_and_go(ui, feed):
    feed.show_rows([card(n) for n in range(30)])
    ui.press("Down", "Down", "Down", "Down")
    feed.verticalScrollBar().setValue(100)
    for numbers in (range(2, 32), range(-5, 20), [1, 3, *range(40, 60)]):
        feed.show_rows([card(n) for n in numbers])
        ui.settle()
        assert feed.currentIndex().data() == "message 3"
        assert feed.verticalScrollBar().value() == 100
    feed.show_rows([])
    ui.press("Down", "Ctrl+C")
    assert not feed.currentIndex().isValid()


def test_only_the_rows_that_changed_are_measured_again(ui, feed, monkeypatch):
    feed.show_rows([card(n, click=lambda: None) for n in range(100)])
    ui.settle()
    measured, changed, height = [], [], CardRow.height
    monkeypatch.setattr(CardRow, "height", lambda r, w: measured.append(r.id) or height(r, w))
    feed.model().dataChanged.connect(lambda first, last: changed.append((first.row(), last.row())))
    feed.show_rows([*(card(n, click=lambda: None) for n in range(99)), card(99, "longer")])
    ui.settle()
    assert (measured, changed) == ([99], [(99, 99)])
    assert feed.model().index(99).data(Qt.ItemDataRole.DisplayRole) == "longer"


def test_a_copied_row_holds_no_secret(ui, feed):
    page = ui.window.page
    page.secrets = lambda: Secrets({"SHOP_AUTH": "marker-123"})
    feed.window().setParent(page, feed.window().windowFlags())
    feed.show_rows([card(1, "Sent marker-123.")])
    feed.setCurrentIndex(feed.model().index(0, 0))
    QTest.keyClick(feed, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "Sent [hidden:SHOP_AUTH]."


def test_a_card_still_holds_its_text_after_the_width_changes(feed):
    feed.show_rows([card(0, "one two three four five six seven eight\n" * 2 + "nine")])
    for width in (400, 420, 440, 600):
        feed.setFixedWidth(width)
        assert feed.box_of(0).bottom() > feed.texts_of(0)[-1].box.bottom()


def test_a_rows_buttons_go_when_its_menu_closes(ui, feed):
    feed.show_rows([card(0, actions=[RowAction("pencil", "Edit", print)])])
    view, buttons = feed.viewport(), feed.buttons_of(0)[0][1].toRect().adjusted(4, 4, -4, -4)
    plain, at = view.grab(buttons).toImage(), feed.box_of(0).center()
    QApplication.sendEvent(view, QHoverEvent(QEvent.Type.HoverMove, at, at, at))
    assert view.grab(buttons).toImage() != plain
    reason = QContextMenuEvent.Reason.Mouse
    feed.contextMenuEvent(QContextMenuEvent(reason, at.toPoint(), at.toPoint()))
    QApplication.activePopupWidget().close()
    assert view.grab(buttons).toImage() == plain

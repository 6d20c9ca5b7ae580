"""Every editing task without a pointer."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)

from studio.model.records import Edge
from studio.ui.kit.dialogs.base import Dialog
from studio.ui.kit.notices import banner
from tests.support.canvas import arcs, project
from tests.support.window import LEFT

CHAIN = project(
    {"a": (0, 130), "b": (0, 260), "c": (0, 390)},
    [("START", "a"), ("a", "b"), ("b", "c"), ("c", "END")],
)


def test_a_loop_is_built_by_keys_alone(ui):
    ui.open(project({}))
    ui.press("Down", "A")
    ui.type("python\n")
    ui.press("F2")
    ui.type("work\n")
    ui.press("C")
    ui.type("end\n")
    ui.press("R")
    ui.type("work\nrules\n")
    graph = ui.workspace.graph
    assert arcs(graph) == ["START>work", "work>END:otherwise", "work>work:work"]
    ui.press("F2")
    ui.type("again\n")
    ui.press("E", "Del")
    assert arcs(graph) == ["START>work", "work>work:again"]


def test_arrows_select_and_nudge(ui, mouse):
    ui.open(CHAIN)
    ui.press("Down", "Down", "Down", "Shift+Right", "Shift+Right")
    assert mouse.selected() == ["b"] and ui.workspace.graph.positions["b"] == (20, 260)
    assert "writes seen" in ui.editor.canvas.accessibleDescription()
    ui.press("Ctrl+Z")
    assert ui.workspace.graph.positions["b"] == (0, 260)


def test_an_edge_is_reconnected_in_the_inspector(ui):
    ui.open(CHAIN)
    ui.press("Down", "Down", "E")
    ui.find("To", QComboBox).setFocus()
    ui.press("Down")
    assert ui.workspace.selected(Edge)[0].target == "c"


def test_find_selects_and_scrolls(ui, mouse):
    ui.open(project({"a": (0, 130), "far away": (4000, 3000)}))
    ui.press("Ctrl+1", "Ctrl+F")
    ui.type("away\n")
    assert mouse.selected() == ["far away"] and ui.editor.canvas.area().holds((4000, 3000))


def test_align_and_space(ui):
    ui.open(project({"a": (10, 100), "b": (70, 180), "c": (-50, 400)}))
    for name in "abc":
        ui.press("S")
        ui.type(f"{name}\n")
    ui.press("V", "Shift+V")
    assert [ui.workspace.graph.positions[name] for name in "abc"] == [
        (10, 100),
        (10, 250),
        (10, 400),
    ]


def test_automatic_layout_from_the_command_palette_is_one_undo_step(ui):
    ui.open(project({"a": (300, 400), "b": (0, 100)}, [("START", "a"), ("a", "b"), ("b", "END")]))
    positions = ui.workspace.graph.positions
    before = dict(positions)
    ui.press("Ctrl+K")
    ui.type("lay out\n")
    ui.until(lambda: positions["a"][1] < positions["b"][1])
    ui.press("Ctrl+Z")
    assert positions == before


def test_a_subgraph_is_made_entered_and_left(ui, mouse):
    ui.open(CHAIN)
    mouse.drag((-200, 90), (200, 300))
    ui.press("Ctrl+Shift+G")
    assert arcs(ui.workspace.graph) == ["START>subgraph", "c>END", "subgraph>c"]
    ui.press("Return")
    assert ui.workspace.path == ("subgraph",)
    assert arcs(ui.workspace.graph) == ["START>a", "a>b", "b>END"]
    ui.click("Top level")
    assert ui.workspace.path == ()
    mouse.double_click("subgraph")
    assert ui.workspace.path == ("subgraph",)
    ui.press("Ctrl+Z")
    assert ui.workspace.path == () and len(ui.editor.canvas.scene.cards) == 5


def test_no_two_commands_share_a_key(ui):
    table = ui.open(CHAIN).commands.table
    used = Counter(keys for command in table.values() for keys in command.keys.split())
    assert [keys for keys, count in used.items() if count > 1] == []


def test_every_control_has_an_accessible_name(ui):
    ui.open(CHAIN)
    for kind in ui.workspace.kinds.nodes.values():
        ui.editor.canvas.operations.add(kind, (400, 0))
        ui.find("Node name")
        sorts = (QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, QAbstractItemView)
        controls = [w for sort in sorts for w in ui.editor.findChildren(sort) if w.isVisible()]
        inner = (QComboBox, QLineEdit)
        assert [
            w for w in controls if not w.accessibleName() and not isinstance(w.parent(), inner)
        ] == []
        ui.settle()


def test_an_open_menu_keeps_its_keys_from_the_canvas(ui, mouse):
    ui.open(CHAIN)
    mouse.click("b")
    bar = ui.window.menuBar()
    QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(bar.actions()[0]).center())
    menu = ui.until(QApplication.activePopupWidget)
    QTest.keyClick(ui.window.windowHandle(), Qt.Key.Key_Delete)
    assert ui.workspace.graph.node("b")
    menu.close()
    ui.until(ui.editor.canvas.hasFocus)


def test_enter_presses_the_button_of_a_dialog_that_has_the_focus(ui):
    ui.open(CHAIN)
    for keys, accepted in ((["Return"], True), (["Tab", "Return"], False)):
        dialog = Dialog(ui.editor.canvas.window(), "This may happen twice")
        dialog.body.addWidget(banner("The tool book ran once", "warning"))
        primary = dialog.add_buttons("Fork anyway")
        dialog.open()
        ui.until(primary.hasFocus)
        ui.press(*keys)
        assert not dialog.isVisible() and bool(dialog.result()) == accepted


def test_a_click_on_the_evaluate_tab_lets_you_type(ui):
    ui.open(CHAIN)
    bar = next(x for x in ui.editor.canvas.window().findChildren(QTabBar) if "Evaluate" in tabs(x))
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(tabs(bar).index("Evaluate")).center())
    ui.until(ui.find("Expression", QLineEdit).hasFocus)


def tabs(bar):
    return [bar.tabText(at) for at in range(bar.count())]

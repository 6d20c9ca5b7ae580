"""Drawing a graph with the pointer."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from studio.model.records import Note
from studio.ui.workspace.overlay import Dot, Hop, NodeMark, NodeState
from tests.support.canvas import arcs, project
from tests.support.window import LEFT, PLAIN

THREE = {"a": (0, 130), "b": (-150, 300), "c": (150, 300)}


@pytest.fixture
def graph(ui):
    ui.open(project(THREE, [("START", "a")]))
    return ui.workspace.graph


def test_a_kind_dragged_from_the_palette_lands_under_the_pointer(ui, mouse, graph):
    mouse.drag(mouse.in_palette("Set state"), (-300, 180))
    assert graph.positions["set state"] == (-300, 180)
    assert mouse.selected() == ["set state"]
    ui.press("Ctrl+Z")
    assert graph.node("set state") is None


def test_a_kind_dropped_outside_the_canvas_adds_nothing(ui, mouse, graph):
    mouse.drag(mouse.in_palette("Python"), (-300, 180), mouse.in_palette("Agent"))
    assert len(graph.nodes) == 3


def test_clicks_in_the_palette_build_a_chain(ui, mouse):
    ui.open(project({}))
    for title in ("Python", "Set state", "Python", "Python"):
        mouse.click(mouse.in_palette(title))
    graph = ui.workspace.graph
    assert arcs(graph) == [
        "START>python",
        "python 2>python 3",
        "python>set state",
        "set state>python 2",
    ]
    assert graph.positions["END"][1] > graph.positions["python 3"][1]


def test_edges_joins_and_self_loops_are_drawn_from_the_handle(ui, mouse, graph):
    mouse.connect("a", "b")
    mouse.connect("a", "c")
    mouse.connect("b", "END")
    mouse.drag(mouse.handle("c"), mouse.wire("b", "END"))
    mouse.drag(mouse.handle("c"), (330, 330), "c")
    assert arcs(graph) == ["START>a", "a>b", "a>c", "b+c>END", "c>c"]


def test_a_refused_edge_says_why(ui, mouse, graph):
    mouse.connect("START", "a")
    assert ui.editor.notices.texts == ["That edge is already there."]


def test_a_conditional_route_leaves_the_old_edge_as_the_default(ui, mouse, graph):
    mouse.connect("a", "b")
    mouse.connect("a", "c", route=True)
    ui.type("rules\n")
    assert arcs(graph) == ["START>a", "a>b:otherwise", "a>c:c"]
    ui.fill("Label", "too many")
    mouse.connect("a", "a", route=True)
    assert arcs(graph) == ["START>a", "a>a:a", "a>b:otherwise", "a>c:too many"]


def test_a_router_is_dropped_on_a_node(ui, mouse, graph):
    mouse.connect("a", "b")
    mouse.drag(mouse.in_palette("Rules"), "a")
    assert arcs(graph) == ["START>a", "a>b:otherwise"]


def test_an_edge_dropped_on_nothing_offers_a_new_node(ui, mouse, graph):
    mouse.drag(mouse.handle("a"), (300, 150))
    ui.type("approv\n")
    assert "a>approval" in arcs(graph)
    assert graph.state["approved"].type == "bool"
    ui.press("Ctrl+Z")
    assert arcs(graph) == ["START>a"] and "approved" not in graph.state


def test_a_double_click_searches_and_escape_leaves(ui, mouse, graph):
    mouse.double_click((-300, 100))
    ui.press("Escape")
    assert ui.editor.canvas.hasFocus() and len(graph.nodes) == 3
    mouse.double_click((-300, 100))
    ui.type("set\n")
    assert graph.positions["set state"] == (-300, 100)


def test_a_node_dropped_on_an_edge_is_inserted_and_room_is_made(ui, mouse, graph):
    mouse.drag("b", mouse.wire("START", "a"))
    assert arcs(graph) == ["START>b", "b>a"]
    assert graph.positions["a"][1] - graph.positions["b"][1] >= 130
    ui.press("Ctrl+Z")
    assert arcs(graph) == ["START>a"] and graph.positions["a"] == (0, 130)


def test_an_edge_is_reconnected_by_either_end(mouse, graph):
    mouse.connect("a", "b")
    mouse.click(mouse.wire("a", "b"))
    mouse.drag(mouse.wire("a", "b", 1), "c")
    assert "a>c" in arcs(graph)
    mouse.drag(mouse.wire("a", "c", 0.07), "b")
    assert arcs(graph) == ["START>a", "b>c"]


def test_a_box_selects_and_a_drag_moves_all_in_one_step(ui, mouse, graph):
    mouse.drag((-320, 240), (320, 360))
    assert mouse.selected() == ["b", "c"]
    mouse.drag("b", (-162 + 41, 302 + 79))
    assert (graph.positions["b"], graph.positions["c"]) == ((-110, 380), (190, 380))
    assert len(ui.workspace.project.done) == 1
    mouse.click("c", Qt.KeyboardModifier.ShiftModifier)
    assert mouse.selected() == ["b"]


def test_a_drag_lines_up_with_a_neighbour(ui, mouse):
    ui.open(project({"a": (3, 133), "b": (-260, 300)}))
    mouse.drag("b", (-280, 139))
    assert ui.workspace.graph.positions["b"][1] == 133


def test_escape_cancels_a_drag(ui, mouse, graph):
    mouse.drag("b", (-300, 100), release=False)
    ui.press("Escape")
    QTest.mouseRelease(ui.window.windowHandle(), LEFT, PLAIN, QPoint(600, 300))
    assert ui.editor.canvas.scene.cards["b"].box.centre == graph.positions["b"] == (-150, 300)
    assert not ui.workspace.project.done


def test_a_node_is_renamed_in_place(ui, mouse, graph):
    mouse.double_click((0, 118))
    ui.type("first step\n")
    assert arcs(graph) == ["START>first step"]
    ui.press("F2")
    ui.type("a/b\n")
    assert graph.node("first step") and "“/”" in ui.editor.notices.texts[0]


def test_a_group_carries_its_nodes_and_a_note_is_resized(ui, mouse, graph):
    mouse.drag((-320, 240), (320, 360))
    ui.press("Ctrl+G")
    ui.type("Workers\n")
    (group,) = graph.all(Note)
    left, top = group.box[:2]
    mouse.drag((left + 60, top + 12), (left + 64, top + 76))
    assert group.text == "Workers" and graph.positions["b"][1] == graph.positions["c"][1] > 350
    mouse.click((-320, 60))
    ui.press("N")
    ui.type("Read me")
    ui.press("Ctrl+Return")
    x, y, width, height = graph.all(Note)[1].box
    mouse.drag((x + width - 8, y + height - 8), (x + width + 12, y + height + 32))
    assert (graph.all(Note)[1].text, graph.all(Note)[1].box) == ("Read me", (x, y, 240, 140))


def wheel(canvas, at, pixels, angle, phase=Qt.ScrollPhase.NoScrollPhase):
    none = Qt.MouseButton.NoButton
    event = QWheelEvent(at, canvas.mapToGlobal(at), pixels, angle, none, PLAIN, phase, False)
    QApplication.sendEvent(canvas, event)


def test_the_wheel_zooms_about_the_pointer_and_a_trackpad_pans(ui, graph):
    canvas, at = ui.editor.canvas, QPointF(200, 100)
    zoom, under = canvas.zoom, canvas.to_scene(at)
    wheel(canvas, at, QPoint(), QPoint(0, 240))
    assert canvas.zoom > zoom and canvas.to_scene(at) == pytest.approx(under, abs=1)
    wheel(canvas, at, QPoint(30, -20), QPoint(60, -40), Qt.ScrollPhase.ScrollUpdate)
    assert canvas.to_scene(at + QPointF(30, -20)) == pytest.approx(under, abs=1)
    ui.press("Ctrl+0")
    assert canvas.zoom == zoom


def test_a_panned_frame_equals_one_drawn_afresh(ui, mouse, graph):
    canvas = ui.editor.canvas
    canvas.grab()
    before = canvas.area()
    mouse.drag((-300, 100), (-180, 260), button=Qt.MouseButton.RightButton)
    assert canvas.area().left < before.left and not QApplication.activePopupWidget()
    scrolled = canvas.grab().toImage()
    canvas.redraw()
    assert canvas.grab().toImage() == scrolled


def test_the_minimap_moves_the_view(ui, graph):
    minimap, canvas = ui.find("Minimap"), ui.editor.canvas
    minimap.grab()
    QTest.mouseClick(minimap, LEFT, PLAIN, QPoint(minimap.width() // 2, 12))
    assert canvas.area().y < 40


def test_the_context_menu_acts_on_what_was_clicked(ui, mouse, graph):
    mouse.click("b", button=Qt.MouseButton.RightButton)
    menu = ui.until(QApplication.activePopupWidget)
    (delete,) = (action for action in menu.actions() if action.text() == "Delete")
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(delete).center())
    assert [node.name for node in graph.nodes] == ["a", "c"]


def test_only_the_route_taken_lights_up_and_the_model_is_untouched(ui, mouse):
    routes = '[{ label = "x", when = "True", to = "b" }, { label = "y", to = "b" }]'
    ui.open(project(THREE, extra=f'[[routers]]\nfrom = "a"\nkind = "rules"\nroutes = {routes}'))
    canvas, overlay = ui.editor.canvas, ui.workspace.overlay
    plain = canvas.grab().toImage()
    overlay.show({("a",): NodeMark(NodeState.DONE, 2, 1.4)}, [Hop((), "a", "b", "y")])
    wires = canvas.scene.cards["a"].wires
    assert {w.edge.label: canvas.decor.wire_token(w) for w in wires} == {
        "x": "edge",
        "y": "success",
    }
    assert canvas.grab().toImage() != plain and not ui.workspace.document.modified
    overlay.clear()
    assert canvas.grab().toImage() == plain


def test_a_click_on_the_left_edge_sets_a_breakpoint(ui, mouse, graph):
    mouse.click((-110, 130))
    assert ui.editor.canvas.decor.dots == {"a": Dot.PLAIN}

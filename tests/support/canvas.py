"""Uses the canvas with a pointer, through the window, and makes small projects to use it on."""

import json

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from studio.model.records import Node
from studio.ui.canvas.drawing.wiring import along
from tests.support.window import LEFT, PLAIN


def project(nodes, edges=(), extra=""):
    """A project file. Each node, given with its place, appends its name to `seen`."""
    lines = ['format = 1\nname = "Test"\n[state]\nseen = { type = "list[str]", reducer = "add" }']
    lines.append('count = { type = "int" }')
    for name in nodes:
        code = f"def step(state):\n    return {{'seen': [{json.dumps(name)}]}}\n"
        lines.append(f'[nodes.{json.dumps(name)}]\nkind = "python"\ncode = {json.dumps(code)}')
    lines += (f"[[edges]]\nfrom = {json.dumps(a)}\nto = {json.dumps(b)}" for a, b in edges)
    places = {"START": (0, 0), "END": (0, 520), **nodes}
    lines += [extra, "[layout]", *(f"{json.dumps(n)} = {list(at)}" for n, at in places.items())]
    return "\n".join(lines) + "\n"


def arcs(graph):
    """Every edge as text, such as `a+b>c` for a join and `a>b:label` for a route."""
    return sorted(
        f"{'+'.join(edge.sources)}>{edge.target}" + (f":{edge.label}" if edge.label else "")
        for edge in graph.edges
    )


class Pointer:
    """A place is a node's name, a point of the scene, or a QPoint of the window."""

    def __init__(self, ui):
        self.ui = ui

    @property
    def canvas(self):
        return self.ui.editor.canvas

    def handle(self, name, route=False):
        card = self.canvas.scene.cards[name]
        beside = route and not self.ui.workspace.graph.routers_from(name)
        self.move(name)
        return card.flow.moved(card.outlet, 0, 26 * beside)

    def wire(self, source, target, share=0.5):
        self.canvas.scene.route(None)
        wires = self.canvas.scene.cards[source].wires
        line = next(w for w in wires if (w.source.name, w.target.name) == (source, target)).line
        return along(line, share)

    def in_palette(self, title):
        palette = self.ui.editor.node_palette
        item = palette.item([entry.title for entry in palette.entries].index(title))
        palette.scrollToItem(item)
        return palette.viewport().mapTo(self.ui.window, palette.visualItemRect(item).center())

    def move(self, place):
        QTest.mouseMove(self._window(), self._point(place))

    def click(self, place, modifiers=PLAIN, button=LEFT):
        self.move(place)
        QTest.mouseClick(self._window(), button, modifiers, self._point(place))
        self.ui.settle()

    def double_click(self, place):
        self.move(place)
        QTest.mouseDClick(self._window(), LEFT, PLAIN, self._point(place))
        self.ui.settle()

    def drag(self, *places, button=LEFT, modifiers=PLAIN, release=True):
        first, *rest = map(self._point, places)
        QTest.mouseMove(self._window(), first)
        QTest.mousePress(self._window(), button, modifiers, first)
        for point in rest:
            QTest.mouseMove(self._window(), (first + point) / 2)
            QTest.mouseMove(self._window(), point)
        if release:
            QTest.mouseRelease(self._window(), button, modifiers, rest[-1])
        self.ui.settle()

    def connect(self, source, target, route=False):
        self.drag(self.handle(source, route), target)

    def selected(self):
        return [node.name for node in self.ui.workspace.selected(Node)]

    def _window(self):
        return self.ui.window.windowHandle()

    def _point(self, place):
        if isinstance(place, QPoint):
            return place
        if isinstance(place, str):
            box = self.canvas.scene.cards[place].box
            place = box.x - 12, box.y + 2
        shown = QPointF(self.canvas.to_view(place)).toPoint()
        assert self.canvas.rect().contains(shown), f"{place} is out of view"
        return self.canvas.mapTo(self.ui.window, shown)

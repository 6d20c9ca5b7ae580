"""NodeGraphQt under the canvas workload: `python canvas_peer.py NODES PRESET` prints JSON.

It needs an environment of its own, with PySide6-Essentials, NodeGraphQt, psutil and setuptools.
No preset is fastest at everything, so each figure is compared with the best of them.
"""

import json
import sys

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPixmapCache
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsView

from tests.benchmarks.canvas_harness import HEIGHT, WIDTH, measure, settle

PRESETS = ("default", "tuned", "live-edges", "uncached")


class Peer:
    """Loaded through its cheapest public calls, with no undo and no signals."""

    def __init__(self, preset):
        import NodeGraphQt

        self.library, self.preset, self.nodes = NodeGraphQt, preset, []
        self.graph = NodeGraphQt.NodeGraph()
        self.graph.set_acyclic(False)
        self.graph.set_pipe_collision(False)
        self.view = self.graph.viewer()
        self.surface = self.view.viewport()
        if preset != "default":
            self.graph.set_grid_mode(NodeGraphQt.constants.ViewerEnum.GRID_DISPLAY_NONE.value)
            self.view.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
            QPixmapCache.setCacheLimit(256 * 1024)
        self.view.resize(WIDTH, HEIGHT)
        self.view.show()
        assert QTest.qWaitForWindowExposed(self.view)

    def load(self, workload):
        for index, position in enumerate(workload.positions):
            node = self.library.BaseNode()
            node.NODE_NAME = f"node_{index}"
            node.add_input("in", multi_input=True)
            node.add_output("out")
            self.graph.add_node(node, pos=list(position), selected=False, push_undo=False)
            self.nodes.append(node)
        for source, target in workload.edges:
            port = self.nodes[target].input(0)
            self.nodes[source].output(0).connect_to(port, push_undo=False, emit_signal=False)
        if self.preset in ("live-edges", "uncached"):
            for item in self.view.all_pipes() if self.preset == "live-edges" else self.view.items():
                item.setCacheMode(QGraphicsItem.CacheMode.NoCache)

    def rest(self):
        settle()

    def look_at(self, centre, zoom):
        # fitInView, which it calls, keeps a margin of 2 px on each side.
        width, height = (self.surface.width() - 4) / zoom, (self.surface.height() - 4) / zoom
        self.view.set_scene_rect([centre[0] - width / 2, centre[1] - height / 2, width, height])

    def pan(self, dx, dy):
        x, y, width, height = self.view.scene_rect()
        self.view.set_scene_rect([x + dx, y + dy, width, height])

    def select(self, indices):
        self.view.scene().clearSelection()
        for index in indices:
            self.nodes[index].view.setSelected(True)

    def centre(self, index):
        return QPointF(self.view.mapFromScene(self.nodes[index].view.sceneBoundingRect().center()))


if __name__ == "__main__":
    app = QApplication([])
    print(json.dumps(measure(Peer(sys.argv[2]), int(sys.argv[1]))))

"""Shows the run on the canvas, and takes the canvas to where the run is."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import QObject, QTimer

from studio.core.paths import END, START, NodePath
from studio.debugger.session import Session
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.picture import NodeRun, Picture, handled_errors, picture_of
from studio.debugger.threads.steps import Step
from studio.model.kinds.nesting import follow_into_tools
from studio.model.records import EdgeKind
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.preferences import recall, remember
from studio.ui.run.view import RunView
from studio.ui.workspace.overlay import Hop, NodeMark, NodeState
from studio.ui.workspace.workspace import Workspace

_STATES = {
    "done": NodeState.DONE,
    "cached": NodeState.DONE,
    "running": NodeState.RUNNING,
    "next": NodeState.NEXT,
    "stopped": NodeState.NEXT,
    "waiting": NodeState.WAITING,
    "failed": NodeState.FAILED,
}
_DWELL_MS = 300
"""How long a run must stay in a subgraph before the canvas goes after it."""


class RunHighlight(QObject):
    def __init__(self, workspace: Workspace, session: Session, view: RunView) -> None:
        super().__init__(view)
        self.follows: bool = recall("follow", True)
        self._workspace, self._session, self._view = workspace, session, view
        self._hop, self._unreported = cache(self._find_hop), cache(self._find_unreported)
        self._drawn = cache(self._find_drawn)
        self._place: NodePath | None = ()
        self._nodes: list[NodePath] = []
        self._dwell = QTimer(self, singleShot=True, interval=_DWELL_MS)
        self._dwell.timeout.connect(self._follow_running)
        view.changed.connect(self._show)
        workspace.changed.connect(self._forget_edges)

    def toggle_following(self) -> None:
        self.follows = not self.follows
        remember("follow", self.follows)

    def _show(self) -> None:
        moment, overlay = self._view.moment, self._workspace.overlay
        if moment is None:
            if overlay.nodes:
                overlay.clear()
            return
        if self._view.busy and not self._view.selected:
            if not self._dwell.isActive():
                self._dwell.start()
        else:
            self._go(*self._resting_place(moment))
        picture = picture_of(moment)
        taken, latest = self._edges(picture)
        marks = self._marks(moment, picture)
        marks |= {(*hop.path, END): NodeMark(NodeState.DONE) for hop in taken if hop.target == END}
        overlay.show(marks, taken, latest)

    def _edges(self, picture: Picture) -> tuple[set[Hop], set[Hop]]:
        """The edges taken so far, and the edges that led to this moment."""
        taken = {self._hop(*hop) for hop in picture.hops}
        recent = [(task.path, task.ended.routes) for task in picture.latest if task.ended]
        latest = {self._hop(path, to, label) for path, routes in recent for label, to in routes}
        # A node that jumped elsewhere did not end the run, although it has an edge to END.
        went_on = {hop[0] for hop in picture.hops} - {path for path, went in recent if not went}
        paths = {path for path, _ in recent}
        for path, node in picture.nodes.items():
            for hop in self._unreported(path) if node.count else ():
                ends = hop.target == END and path not in went_on
                if ends or (*hop.path, hop.target) in picture.nodes:
                    taken.add(hop)
                    latest.update([hop] if path in paths else [])
        return taken, latest

    def _marks(self, moment: Moment, picture: Picture) -> dict[NodePath, NodeMark]:
        view, warnings = self._view, dict[NodePath, str]()
        for notice in view.notices():
            earlier = warnings.get(notice.path, "")
            warnings[notice.path] = f"{earlier}\n{translated(notice.message)}".strip()
        paused = not (view.in_past or view.stopped) and (view.selected or not view.busy)
        if (failure := view.failure) and failure.path:
            node = picture.nodes.setdefault(failure.path, NodeRun())
            node.status, node.error = "waiting" if node.status == "waiting" else "failed", failure
        marks, heat, events = {}, view.heat(), self._session.thread.events
        for path, node in picture.nodes.items():
            state = _STATES[node.status]
            warmth, amount = heat.get(path, (0, ""))
            handled = handled_errors(events[index] for index in sorted(node.handled)[-3:])[-3:]
            if path[-1] == START and state is not NodeState.FAILED:
                state = NodeState.DONE
            marks[path] = NodeMark(
                NodeState.PAUSED if paused and state is NodeState.NEXT else state,
                node.count,
                node.seconds if node.status == "done" and node.seconds else None,
                translated(node.error.message) if node.error else "",
                "\n".join([warnings.get(path, ""), *map(translated, handled)]).strip(),
                warmth,
                amount or _note(node),
            )
        return marks

    def _find_hop(self, source: NodePath, target: str, label: str) -> Hop:
        drawn = (target, label) in self._drawn(source)
        return Hop(source[:-1], source[-1], target, label if drawn else None)

    def _find_drawn(self, source: NodePath) -> set[tuple[str, str]]:
        graph = self._workspace.project.graph_at(source[:-1])
        return {(e.target, e.label) for e in graph.edges_from(source[-1])} if graph else set()

    def _find_unreported(self, source: NodePath) -> list[Hop]:
        """A node's joins and plain edges to END, for which a run sends no event."""
        graph = self._workspace.project.graph_at(source[:-1])
        return [
            Hop(source[:-1], source[-1], edge.target, edge.label)
            for edge in (graph.edges_from(source[-1]) if graph else ())
            if edge.kind is EdgeKind.JOIN or (edge.kind is EdgeKind.NORMAL and edge.target == END)
        ]

    def _forget_edges(self) -> None:
        for known in (self._hop, self._drawn, self._unreported):
            known.cache_clear()

    def _resting_place(self, moment: Moment) -> tuple[NodePath, list[NodePath]]:
        """A graph's path, and those of the nodes in it that the run is at."""
        view = self._view
        if view.selected and view.in_past:
            return view.selected.path, _nodes_at(view.selected)
        if (failure := view.failure) and failure.path:
            return failure.path[:-1], [failure.path]
        if (paused := self._session.paused) and paused.tasks and not view.selected:
            return paused.tasks[0].path[:-1], [paused.tasks[0].path]
        return (moment.step.path, _nodes_at(moment.step)) if moment.step else ((), [])

    def _follow_running(self) -> None:
        view, project = self._view, self._workspace.project
        if view.busy and view.step and not view.selected and not self._workspace.selection:
            self._enter_tools(nodes := _nodes_at(view.step))
            # The canvas enters an agent node only when the user steps into it.
            graph = project.graph_at(view.step.path)
            if graph and graph.name not in project.revealed:
                self._go(view.step.path, nodes)

    def _enter_tools(self, nodes: list[NodePath]) -> None:
        """Only a move of the run chooses again, so the user may look into another tool."""
        if self.follows and nodes != self._nodes and any(len(node) > 1 for node in nodes):
            project = self._workspace.project
            before = dict(project.tool_graphs)
            follow_into_tools(project, self._workspace.kinds, nodes)
            if project.tool_graphs != before:
                self._place = None
                self._forget_edges()
        self._nodes = nodes

    def _go(self, place: NodePath, nodes: list[NodePath]) -> None:
        self._enter_tools(nodes)
        if place != self._place:
            self._place = place
            # Another graph on the canvas would take away the field that is being written in.
            if self.follows and not keyboard().is_writing:
                self._workspace.open_path(place)


def _nodes_at(step: Step) -> list[NodePath]:
    return [*step.next, *(task.path for task in step.tasks)]


def _note(node: NodeRun) -> str:
    if node.status == "cached":
        return tr("cached")
    if node.handled:
        return tr("tool error")
    return tr("try {n}", n=node.retries + 1) if node.retries else ""

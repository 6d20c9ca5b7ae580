"""Shows the run on the canvas, and takes the canvas to where the run is."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial

from PySide6.QtCore import QObject, QTimer

from studio.core.errors import StudioError
from studio.core.paths import END, START, NodePath
from studio.debugger.session import Session
from studio.debugger.summaries.agent_state import named_parts
from studio.debugger.summaries.tallies import Tallies
from studio.debugger.threads.built_agents import with_built_agents
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.picture import NodeRun, Picture, handled_errors, picture_of
from studio.debugger.threads.steps import Step, TaskRun
from studio.documents.document import Capability
from studio.documents.revealed import reveal_named
from studio.model.agents import Role, agent_of, is_prebuilt
from studio.model.kinds.nesting import follow_into_tools
from studio.model.places import card_at, locate
from studio.model.project import Change
from studio.model.records import EdgeKind, Node
from studio.protocol.events import Event, Held, RunStarted
from studio.protocol.graphs import GraphInfo
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.preferences import recall, remember
from studio.ui.run.agent_marks import AgentMarks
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
_NAMING_STEPS = 100
_DWELL_MS = 300
"""How long a run must stay in a subgraph before the canvas goes after it."""


class RunHighlight(QObject):
    def __init__(self, workspace: Workspace, session: Session, view: RunView) -> None:
        super().__init__(view)
        self.follows: bool = recall("follow", True)
        self._workspace, self._session, self._view = workspace, session, view
        self._hop, self._unreported = cache(self._find_hop), cache(self._find_unreported)
        self._drawn = cache(self._find_drawn)
        self._locate = cache(partial(locate, workspace.project))
        self._tallies = lru_cache(4)(lambda branch: Tallies(session.thread, branch))
        self._place: NodePath | None = ()
        self._nodes: list[NodePath] = []
        self._running = ""
        """The version of the graph, while a run of it goes on."""
        self._revealed: tuple[int, GraphInfo | None] = 0, None
        """How many of the agents that it built have been looked at, and the shape with them."""
        self._dwell = QTimer(self, singleShot=True, interval=_DWELL_MS)
        self._dwell.timeout.connect(self._follow_running)
        view.heard.connect(self._note_version)
        view.changed.connect(self._reveal_built_agents)
        view.changed.connect(self._name_parts)
        view.changed.connect(self._show)
        view.thread_opened.connect(self._tallies.cache_clear)
        view.thread_opened.connect(self._recall_agents)
        workspace.changed.connect(self._forget_edges)
        workspace.changed.connect(self._show_on_new_rows)

    def toggle_following(self) -> None:
        self.follows = not self.follows
        remember("follow", self.follows)

    def _recall_agents(self) -> None:
        """Until the graph is loaded, a stored run tells what the code does not."""
        session, document = self._session, self._workspace.document
        run = session.branch.run if session.branch else None
        if run and session.info is None and document.can(Capability.LOCAL_CODE):
            with suppress(StudioError):  # The panels report a damaged database.
                if version := session.history.version(run.version):
                    shape = with_built_agents(version.shape, run.version, session.thread)
                    if shape.has_agents:
                        document.recall(replace(version, shape=shape))

    def _note_version(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, RunStarted):
                self._running, self._revealed = event.version, (0, self._session.info)

    def _reveal_built_agents(self) -> None:
        """An agent that a node makes is in no loaded graph, so the run has to show it."""
        thread, info, (count, shown) = self._session.thread, self._session.info, self._revealed
        if info and self._running and len(thread.built) > count:
            shape = with_built_agents(info, self._running, thread)
            self._revealed = len(thread.built), shape
            if shape != shown:
                self._workspace.document.reveal(shape)
        if not (self._view.busy or self._session.live):
            self._running = ""

    def _name_parts(self) -> None:
        """A server tells nothing of an agent's model and tools, but its messages do."""
        project, branch = self._workspace.project, self._view.branch
        if branch is None or self._view.busy or self._workspace.document.can(Capability.LOCAL_CODE):
            return
        for step in branch.path_to()[-_NAMING_STEPS:]:
            graph = project.graph_at(step.path)
            if graph and (agent := agent_of(graph)) and not agent.maker:
                reveal_named(project, graph, *named_parts(self._session.thread, step))

    def _show_on_new_rows(self, changes: Sequence[Change]) -> None:
        records = (change.new for change in changes if isinstance(change.new, Node))
        if any("agent" in node.settings for node in records) and self._workspace.overlay.nodes:
            self._show()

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
        picture = picture_of(moment, self._locate)
        taken, latest = self._edges(picture)
        marks = self._marks(moment, picture)
        taken |= {hop for hop in map(self._call, picture.calls) if hop}
        marks |= {(*hop.path, END): NodeMark(NodeState.DONE) for hop in taken if hop.target == END}
        for path in (path for path in picture.nodes if self._role(path) == Role.ENTRYPOINT):
            taken.add(Hop(path[:-1], START, path[-1]))
            marks[(*path[:-1], START)] = NodeMark(NodeState.DONE)
        overlay.show(marks, taken, latest)

    def _edges(self, picture: Picture) -> tuple[set[Hop], set[Hop]]:
        """The edges taken so far, and the edges that led to this moment."""
        taken = {self._hop(*hop) for hop in picture.hops}
        recent = [(self._of(task), task.ended.routes) for task in picture.latest if task.ended]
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

    def _call(self, call: tuple[NodePath, NodePath]) -> Hop | None:
        """The edge to a task or a sub-agent that ran, from the card beside it that called it."""
        (*graph, caller), called = call
        is_beside = len(called) > len(graph) and called[len(graph)] != caller
        return Hop(tuple(graph), caller, called[len(graph)]) if is_beside else None

    def _of(self, part: TaskRun | Step) -> NodePath:
        return self._locate(part.path, part.place)

    def _marks(self, moment: Moment, picture: Picture) -> dict[NodePath, NodeMark]:
        view, warnings = self._view, dict[NodePath, str]()
        for notice in view.notices():
            earlier = warnings.get(at := self._named(notice.path), "")
            warnings[at] = f"{earlier}\n{translated(notice.message)}".strip()
        paused = not (view.in_past or view.stopped) and (view.selected or not view.busy)
        if (failure := view.failure) and failure.path:
            node = picture.nodes.setdefault(self._named(failure.path), NodeRun())
            node.status, node.error = "waiting" if node.status == "waiting" else "failed", failure
        waiting = self._session.paused.tasks if self._session.paused and not view.selected else ()
        for at in (self._held_at(task, moment) for task in waiting):
            if self._role(at) == Role.TASK:  # No step lists a task as next.
                picture.nodes.setdefault(at, NodeRun()).status = "next"
        marks, events = {}, self._session.thread.events
        for path, node in picture.nodes.items():
            state = _STATES[node.status]
            handled = handled_errors(events[index] for index in sorted(node.handled)[-3:])[-3:]
            if path[-1] == START and state is not NodeState.FAILED:
                state = NodeState.DONE
            marks[path] = NodeMark(
                NodeState.PAUSED if paused and state is NodeState.NEXT else state,
                node.count,
                node.seconds if node.status == "done" and node.seconds else None,
                translated(node.error.message) if node.error else "",
                "\n".join([warnings.get(path, ""), *map(translated, handled)]).strip(),
                note=_note(node),
            )
        held = [(self._held_at(task, moment), use.tool) for task in waiting for use in task.uses]
        assert view.branch
        totals = self._tallies(view.branch).at(moment)
        AgentMarks(self._workspace.project, self._locate, marks, bool(paused)).add(
            moment, totals, held
        )
        for path, (warmth, amount) in view.heat().items():
            if mark := marks.get(path):
                marks[path] = replace(mark, heat=warmth, note=amount or mark.note)
        return marks

    def _held_at(self, task: Held, moment: Moment) -> NodePath:
        """Sub-agents share their paths. The task that Step would move is in the shown one."""
        paused, shown = self._session.paused, self._view.step
        steps = [shown] if shown and paused and task is paused.tasks[0] else moment.live
        places = {step.place for step in steps if task.path in step.next}
        place = (*places.pop(), task.path[-1]) if len(places) == 1 else task.path
        return self._locate(task.path, place)

    def _named(self, path: NodePath) -> NodePath:
        """The node that a failure or a notice names."""
        moment = self._view.moment
        return self._locate(path, moment.place_of(path) if moment else path)

    def _find_hop(self, source: NodePath, target: str, label: str) -> Hop:
        project = self._workspace.project
        source, target = card_at(project, source), card_at(project, (*source[:-1], target))[-1]
        drawn = (target, label) in self._drawn(source)
        return Hop(source[:-1], source[-1], target, label if drawn else None)

    def _find_drawn(self, source: NodePath) -> set[tuple[str, str]]:
        graph = self._workspace.project.graph_at(source[:-1])
        return {(e.target, e.label) for e in graph.edges_from(source[-1])} if graph else set()

    def _find_unreported(self, source: NodePath) -> list[Hop]:
        """A node's joins and plain edges to END, for which a run sends no event."""
        graph = self._workspace.project.graph_at(source[:-1])
        if graph and (agent := agent_of(graph)):
            is_model = card_at(self._workspace.project, source)[-1] == agent.model_node
            return [Hop(source[:-1], agent.model_node, END)] * is_model
        if graph is None:
            return []
        return [
            Hop(source[:-1], source[-1], edge.target, edge.label)
            for edge in graph.edges_from(source[-1])
            if edge.kind is EdgeKind.JOIN
            or (edge.target == END and (edge.kind is EdgeKind.NORMAL or is_prebuilt(graph)))
        ]

    def _role(self, path: NodePath) -> object:
        graph = self._workspace.project.graph_at(path[:-1])
        return node.settings.get("role") if graph and (node := graph.node(path[-1])) else None

    def _forget_edges(self) -> None:
        for known in (self._hop, self._drawn, self._unreported, self._locate):
            known.cache_clear()

    def _resting_place(self, moment: Moment) -> tuple[NodePath, list[NodePath]]:
        """The picture's path to a graph, and LangGraph's paths of the nodes that the run is at."""
        view = self._view
        if view.selected and view.in_past:
            return self._of(view.selected), _nodes_at(view.selected)
        if (failure := view.failure) and failure.path:
            return self._named(failure.path)[:-1], [failure.path]
        if (paused := self._session.paused) and paused.tasks and not view.selected:
            held = paused.tasks[0]
            return self._held_at(held, moment)[:-1], [held.path]
        return (self._of(moment.step), _nodes_at(moment.step)) if moment.step else ((), [])

    def _follow_running(self) -> None:
        view, project = self._view, self._workspace.project
        if view.busy and view.step and not view.selected and not self._workspace.selection:
            self._enter_tools(nodes := _nodes_at(view.step))
            graph = project.graph_at(place := self._of(view.step))
            # Between sub-agents that run side by side, it would jump to and fro.
            live = view.moment.live if view.moment else ()
            beside = {x.place for x in live if x.path == view.step.path} - {view.step.place}
            # Any other graph that a node's code runs is entered only by stepping into it.
            if graph and (agent_of(graph) or graph.name not in project.revealed) and not beside:
                self._go(place, nodes)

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

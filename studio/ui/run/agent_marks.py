"""Puts a run on an agent's cards: their tokens, and the rows of their tools and middleware."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from studio.core.paths import NodePath, is_middleware
from studio.debugger.summaries.request_changes import summary
from studio.debugger.summaries.tallies import Counted, Key, Total
from studio.debugger.threads.moment import Moment
from studio.model.agents import TOOLS, Role, agent_of
from studio.model.cards import Row, rows_of
from studio.model.places import card_at
from studio.model.project import Project
from studio.protocol.approvals import asked_calls
from studio.protocol.calls import CallEnded, RequestChanged
from studio.protocol.graphs import AgentPart
from studio.ui.kit.i18n import tr, translated
from studio.ui.workspace.overlay import NodeMark, NodeState, RowMark, duration, state_word

Marks = dict[NodePath, NodeMark]
HeldCall = tuple[NodePath, str]
"""The card and the tool of a call that a pause holds."""
_URGENCY = (
    *(None, NodeState.DONE, NodeState.NEXT, NodeState.PAUSED),
    *(NodeState.RUNNING, NodeState.WAITING, NodeState.FAILED),
)
_UNFINISHED = {
    "running": NodeState.RUNNING,
    "waiting": NodeState.WAITING,
    "failed": NodeState.FAILED,
}


@dataclass
class _Work:
    """What one tool or middleware has done."""

    state: NodeState | None = None
    """It is set while its work is unfinished."""
    calls: int = 0
    failures: int = 0
    seconds: float = 0
    error: str = ""
    change: str = ""


class AgentMarks:
    """It changes `marks`, whose paths are those that `locate` gives, to fit the cards."""

    def __init__(
        self,
        project: Project,
        locate: Callable[[NodePath, NodePath], NodePath],
        marks: Marks,
        is_paused: bool,
    ) -> None:
        self._project, self._locate, self._marks = project, locate, marks
        self._is_paused = is_paused
        self._work: defaultdict[NodePath, defaultdict[str, _Work]] = defaultdict(
            lambda: defaultdict(_Work)
        )
        """By card, and then by the name of a tool or a middleware."""
        self._tokens = Counter[NodePath]()
        self._uncounted: set[NodePath] = set()

    def add(
        self, moment: Moment, totals: Iterable[tuple[Key, Total]], held: Iterable[HeldCall]
    ) -> None:
        for key, total in totals:
            self._add_total(key, total)
        self._add_tools_in_progress(moment, held)
        approving = self._add_approvals(moment)
        for path in [path for path in self._marks if is_middleware(path[-1])]:
            self._fold_middleware(path, path in approving)
        for card, mark in self._marks.items():
            if card in self._work or card in self._tokens:
                self._marks[card] = self._filled(card, mark)

    def _add_total(self, key: Key, total: Total) -> None:
        located = self._locate(key.path, key.place)
        card = card_at(self._project, located)
        around = [card[:depth] for depth in range(1, len(card) + 1)]
        match key.what, total.last:
            case Counted.TOKENS, _:
                self._tokens.update(dict.fromkeys(around, round(total.amount)))
            case Counted.UNCOUNTED, _:
                self._uncounted.update(around)
            case Counted.SUBAGENT, _ if located[-1] != key.path[-1]:
                mark = self._marks.get(card, NodeMark(NodeState.DONE))
                seconds = total.amount if mark.state is NodeState.DONE else None
                self._marks[card] = replace(mark, count=total.times, seconds=seconds)
            case Counted.CALL | Counted.FAILURE, CallEnded(error=error):
                work = self._work[card][key.name]
                work.calls += total.times
                work.seconds += total.amount
                if error:
                    work.failures, work.error = total.times, error
            case Counted.REQUEST_CHANGE, RequestChanged() as event:
                # One that wraps the calls of tools has its row on the model's card too.
                if model := self._model_beside(card):
                    self._work[model][key.name].change = translated(summary(event))
            case Counted.STATE_CHANGE, _:
                work = self._work[card][_owner(located[-1])]
                work.change = work.change or tr("changed the state")

    def _add_tools_in_progress(self, moment: Moment, held: Iterable[HeldCall]) -> None:
        for task in moment.tasks.values():
            if task.uses and (state := _UNFINISHED.get(moment.status[task.id])):
                for use in task.uses:
                    work = self._work[self._locate(task.path, task.place)][use.tool]
                    work.state = _most_urgent(work.state, state)
                    if state is NodeState.FAILED and task.error:
                        work.error = task.error.message
        for card, tool in held:
            self._work[card][tool].state = NodeState.PAUSED

    def _add_approvals(self, moment: Moment) -> set[NodePath]:
        """An approval waits on the row of its tool. It gives the middleware's nodes that ask."""
        asking = set()
        for task, question in moment.waiting:
            located = self._locate(task.path, task.place)
            tools, graph = (*located[:-1], TOOLS), self._project.graph_at(located[:-1])
            if not (question.path == task.path and graph and graph.has(TOOLS) and agent_of(graph)):
                continue
            _, calls = asked_calls(question.value, question.schema) or ("", [])
            for call in calls:
                asking.add(located)
                self._work[tools][call["name"]].state = NodeState.WAITING
                mark = self._marks.get(tools, NodeMark())
                self._marks[tools] = replace(mark, state=NodeState.WAITING)
        return asking

    def _fold_middleware(self, path: NodePath, is_approving: bool) -> None:
        if (card := card_at(self._project, path)) == path:
            return
        own, mark = self._marks.pop(path), self._marks.get(card, NodeMark())
        if own.state is not NodeState.DONE:
            work = self._work[card][_owner(path[-1])]
            work.state, work.error = own.state, own.message
        # A hook that follows the model is next on its own row, while the model itself is done.
        is_over = is_approving or (own.state is NodeState.NEXT and _follows_model(path[-1]))
        self._marks[card] = replace(
            mark,
            state=_most_urgent(mark.state, NodeState.DONE if is_over else own.state),
            seconds=mark.seconds and mark.seconds + (own.seconds or 0),
            message=mark.message or own.message,
            warning="\n".join(filter(None, (mark.warning, own.warning))),
        )

    def _filled(self, card: NodePath, mark: NodeMark) -> NodeMark:
        graph = self._project.graph_at(card[:-1])
        if graph is None or (node := graph.node(card[-1])) is None:
            return mark
        role, inner = node.settings.get("role"), self._project.inner(graph, node.name)
        is_agent = role in (Role.MODEL, Role.SUBAGENT) or (inner and agent_of(inner))
        if is_agent and self._tokens[card] and mark.state is NodeState.DONE and not mark.note:
            count = f"{'≥ ' * (card in self._uncounted)}{self._tokens[card]:,}"
            mark = replace(mark, note=tr("{n} tokens", n=count))
        return replace(mark, rows=tuple(self._row_mark(card, row) for row in rows_of(node)))

    def _row_mark(self, card: NodePath, row: Row) -> RowMark | None:
        known: Mapping[str, _Work] = self._work.get(card, {})
        if not (done := {_name(x): known[_name(x)] for x in row if _name(x) in known}):
            return None
        works = done.values()
        state = _most_urgent(*(work.state for work in works))
        calls, failures = sum(x.calls for x in works), sum(x.failures for x in works)
        changes = list(dict.fromkeys(work.change for work in works if work.change))
        about = [translated(work.error) for work in works if work.error]
        about += [", ".join(done)] * (len(row) > 1)
        if state is NodeState.RUNNING and self._is_paused:
            state = NodeState.PAUSED
        if state:
            text = state_word(state)
        elif failures:
            state, text = NodeState.FAILED, tr("{n} of {all} failed", n=failures, all=calls)
            text = tr("failed") if calls == 1 else text
        elif calls:
            took = duration(sum(work.seconds for work in works))
            state, text = NodeState.DONE, f"{calls}×  {took}" if calls > 1 else took
        else:
            text = changes[0] if len(changes) == 1 else tr("made changes")
        return RowMark(state, text, "\n".join(about))

    def _model_beside(self, card: NodePath) -> NodePath | None:
        graph = self._project.graph_at(card[:-1])
        agent = agent_of(graph) if graph else None
        return (*card[:-1], agent.model_node) if agent else None


def _name(part: AgentPart) -> str:
    """What a run calls a tool or a middleware."""
    return part.node or part.name


def _owner(node: str) -> str:
    """The middleware that a node belongs to."""
    return node.rpartition(".")[0] or node


def _follows_model(node: str) -> bool:
    return node.endswith((".after_model", ".after_agent", "post_model_hook"))


def _most_urgent(*states: NodeState | None) -> NodeState | None:
    return max(states, key=_URGENCY.index)

"""The state at the shown step, and what made it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

from PySide6.QtCore import QTimer

from studio.core.errors import ErrorCode, suppressed
from studio.core.paths import START, is_middleware
from studio.debugger.approvals import approval_of
from studio.debugger.session import Session
from studio.debugger.step_names import folded, names_after, task_names
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.picture import handled_errors
from studio.debugger.threads.steps import Step, TaskRun
from studio.debugger.threads.values import Value
from studio.model.places import card_at, graph_of, locate
from studio.model.schemas.types import brief_type
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.feed.chat_rows import Fold
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Block, Caption, CardRow, KeyRow, Row, RowAction
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import L, M, S
from studio.ui.kit.widgets import ElidedLabel, EmptyState, column, frame, row
from studio.ui.run.attention import Attention
from studio.ui.run.commands import RunCommands
from studio.ui.run.editing import StateEditor
from studio.ui.run.replies import reply_rows
from studio.ui.run.view import Panel, RunView
from studio.ui.run.words import name_list, place, step_name, step_number
from studio.ui.state.key_history import HistoryDialog
from studio.ui.state.result import result_keys
from studio.ui.values.messages import SHORT
from studio.ui.values.outline import Outline, Path
from studio.ui.values.shapes import brief, clipped, whole
from studio.ui.workspace.overlay import duration
from studio.ui.workspace.shell import Shell

_TASKS_SHOWN = 20
_SAMPLE_MS = 250


class StatePanel(Panel):
    def __init__(self, shell: Shell, session: Session, view: RunView, runs: RunCommands) -> None:
        super().__init__(shell, view)
        self._session, self._workspace = session, shell.workspace
        self._editor = StateEditor(shell, session, view, runs)
        self.title, self.subtitle = ElidedLabel("", "strong"), ElidedLabel("", "hint")
        self.feed = Feed(tr("State"))
        self.feed.key_hovered.connect(self._workspace.highlight_requested)
        self.attention = Attention(shell, session, view, runs, self)
        self._outline = Outline(self, self.follow, self._actions, thought=view.thought)
        view.thread_opened.connect(self._outline.pager.clear)
        edit = shell.commands.button("run.edit", "", tr("Edit"))
        head = row(column(self.title, self.subtitle, spacing=2), edit)
        head.setStretch(0, 1)
        head.setContentsMargins(L + S, M, M, S)
        self._head = frame(head)
        self._empty = EmptyState(
            "play-circle", tr("Press Run. The state appears here, step by step, as it changes.")
        )
        layout = self._layout = column(
            self._head, self.attention, self.feed, self._empty, spacing=0
        )
        layout.setStretch(2, 1)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self._result = lru_cache(1)(self._find_result)
        self._workspace.changed.connect(self._forget_result)
        self._shows_private = False
        self._revealed: tuple[Step, bool, bool] | None = None
        self._sample = lru_cache(64)(_sample)
        self._sampling = QTimer(self, singleShot=True, interval=_SAMPLE_MS)
        self._sampling.timeout.connect(self._share_sample)
        view.changed.connect(self._sampling.start)

    def refresh(self) -> None:
        step = self.view.step
        self.attention.refresh()
        for part in (self._head, self.feed):
            part.setVisible(step is not None)
        self._empty.setVisible(step is None)
        if step:
            self.title.setText(self._title(step))
            drawn = self.view.as_drawn(step)
            self.subtitle.setText(
                tr("{step}, {changes}", step=step_number(drawn), changes=_changes_text(drawn))
            )
            replies = list(reply_rows(self.view, self._outline))
            self.feed.sticks = bool(replies)
            result = self._result(step) if self._is_finished(step) else []
            self.feed.show_rows([*self._keys(step, result), *replies, *self._tasks(step)])
            shown = step, self.attention.isVisible(), bool(result)
            if shown != self._revealed and not replies:
                self._revealed = shown
                self._layout.activate()  # The cards above decide how much room the rows have.
                self._reveal_changes()

    def _title(self, step: Step) -> str:
        view = self.view
        if view.busy and not view.selected and (running := self._session.thread.running):
            names = self._without_folded(name for task in running for name in task_names(task))
            return tr("Running {nodes}", nodes=name_list(names)) if names else tr("Running")
        if (paused := self._session.paused) and paused.tasks and not view.selected:
            held = (name for task in paused.tasks for name in task_names(task))
            return self._before(step, list(held))
        if view.moment and not view.in_past and (asked := _asked_tools(view.moment)):
            return tr("Before {nodes}", nodes=name_list(asked))
        pending = view.moment.next if view.moment and not view.in_past else step.next
        if view.moment and step is view.moment.failed_step and not view.in_past:
            pending = list((Counter(step.next) & Counter(pending)).elements()) or pending
        if not pending:
            return tr("End of {graph}", graph=place(step.place)) if step.path else tr("Final state")
        if pending == step.next:
            return self._before(step, names_after(self._session.thread, step))
        return self._before(step, [path[-1] for path in pending])

    def _before(self, step: Step, upcoming: list[str]) -> str:
        if names := self._without_folded(upcoming):
            return tr("Before {nodes}", nodes=name_list(names))
        return tr("After {nodes}", nodes=step_name(step.unfolded))

    def _without_folded(self, names: Iterable[str]) -> list[str]:
        return list(names) if self._session.options.shows_middleware else folded(names)

    def _is_finished(self, step: Step) -> bool:
        return not (step.path or step.next or self.view.busy or self.view.failure)

    def _find_result(self, step: Step) -> list[str]:
        return result_keys(self._workspace, self.view, step, partial(self.view.is_private, step))

    def _forget_result(self) -> None:
        self._result.cache_clear()

    def _keys(self, step: Step, result: list[str]) -> list[Row]:
        view, made = self.view, self.view.as_drawn(step)
        saved = made.saved
        graph = graph_of(self._workspace.project, step.path, step.place)
        declared = graph.state if graph else {}
        keys = {**declared, **step.state, **saved.changes}
        private = [key for key in keys if self.view.is_private(step, key)]
        first: list[list[Row]] = [[], []]
        groups: defaultdict[tuple[bool, bool, bool], list[Row]] = defaultdict(list)
        for key in keys if self._shows_private else (k for k in keys if k not in private):
            value, changed = view.value_at(step, key), key in saved.changes
            old = view.value_at(made.parent, key)
            rows = self._outline.rows((key,), value, old, changed, unfolded=key in result)
            if isinstance(head := rows[0], KeyRow):
                head.writer = _writer(made, key) if changed else ""
                about = (
                    [brief_type(declared[key].type), declared[key].reducer]
                    if key in declared
                    else []
                )
                hints = [
                    ", ".join(filter(None, about)),
                    head.writer,
                    translated(saved.lossy.get(key, "")),
                ]
                head.hint = "\n".join(filter(None, hints))
            is_chat = value is not None and self._outline.holds_messages(value)
            if key in result:
                first[is_chat] += rows
            else:
                groups[key in private, not changed, is_chat] += [Row(), *rows] if is_chat else rows
        if private := [key for key in private if key in step.state or key in saved.changes]:
            groups[True, False, False].insert(0, self._private_fold(step, private))
        ordered = [each for _, group in sorted(groups.items()) for each in group]
        ordered = ordered[1:] if ordered and type(ordered[0]) is Row else ordered
        if (leading := [*first[0], *first[1]]) and any(map(_is_key, ordered)):
            return [Caption(tr("RESULT")), *leading, Caption(tr("OTHER KEYS")), *ordered]
        return [*leading, *ordered]

    def _private_fold(self, step: Step, keys: list[str]) -> Row:
        def toggle() -> None:
            self._shows_private = not self._shows_private
            self.follow()

        changed = sum(key in step.saved.changes for key in keys)
        note = tr("{n} changed", n=changed) if changed else ""
        title = tr("Private keys ({n})", n=len(keys))
        return Fold(title, note=note, id="private", opened=self._shows_private, click=toggle)

    def _reveal_changes(self) -> None:
        """Changed keys come first, but what is new in a conversation is at its end."""
        rows = self.feed.rows
        is_result = bool(rows) and isinstance(rows[0], Caption)
        start = 2 if is_result else 1
        first = next(iter(rows[start - 1 :]), None)
        if not (isinstance(first, KeyRow) and (first.changed or is_result)):
            return
        own = list(takewhile(_belongs_to_key, rows[start:]))
        new = [at for at, each in enumerate(own, start) if _is_marked(each)]
        if is_result and not new:
            new = [at for at, each in enumerate(own, start) if isinstance(each, CardRow)][-1:]
        for index in (0, *new[-1:], *new[:1]):
            self.feed.reveal(index)

    def _tasks(self, step: Step) -> Iterator[Row]:
        view = self.view
        for notice in view.notices()[:_TASKS_SHOWN]:
            reveal = partial(self._workspace.reveal, notice.path) if notice.path else None
            title = place(notice.path) or tr("This run")
            yield CardRow(
                title, "warning", [Block(translated(notice.message))], notice.code, click=reveal
            )
        current = list(view.moment.tasks.values()) if view.moment and not view.in_past else []
        if not self._session.options.shows_middleware:
            current = [t for t in current if t.status != "done" or not is_middleware(t.path[-1])]
        made = self.view.as_drawn(step).tasks
        groups = (
            (tr("SINCE THIS STEP"), [t for t in reversed(current) if t.index > step.index]),
            (tr("WHAT MADE THIS STEP"), made),
        )
        for title, tasks in groups:
            if shown := [task for task in tasks if task.path[-1] != START][:_TASKS_SHOWN]:
                yield Caption(title)
                yield from (self._task_card(task, tasks is not made) for task in shown)

    def _task_card(self, task: TaskRun, with_writes: bool) -> CardRow:
        ended = task.ended
        writes = ended.writes.items() if ended and with_writes else ()
        blocks = [Block(f"{key} ← {brief(self.view.value(new))}", True) for key, new in writes]
        blocks += [
            Block(
                tr("Retried after: {error}", error=clipped(translated(retry.message), 200)),
                token="warning",
            )
            for retry in task.retries[-5:]
        ]
        blocks += [
            Block(clipped(translated(said), 300), token="warning")
            for said in handled_errors([ended])[:5]
        ]
        if printed := "".join(event.text[-SHORT:] for event in task.printed[-8:]).rstrip():
            blocks.append(Block(printed[-SHORT:], True, "muted"))
        note = {
            "done": duration(ended.seconds) if ended and ended.seconds else "",
            "cached": tr("from the cache"),
            "running": tr("running"),
            "waiting": tr("waiting"),
            "failed": tr("failed"),
            "stopped": tr("stopped"),
        }[task.status]
        token = "danger" if task.status == "failed" else "text"
        project = self._workspace.project
        card = card_at(project, locate(project, task.path, task.place))
        reveal = partial(self._workspace.reveal, card)
        return CardRow(place(task.place), token, blocks, note, id=task.id, click=reveal)

    def _actions(self, path: Path, value: Value | None, is_message: bool) -> list[RowAction]:
        editor, step, spawn = self._editor, self.view.step, self.shell.spawn
        if step is None:
            return []
        actions = []
        if not self.view.busy:
            edit = editor.edit_message if is_message else editor.edit_value
            title = tr("Edit this message…") if is_message else tr("Edit this value…")
            actions.append(
                RowAction("pencil-simple", title, lambda: spawn(edit(step, path, value)))
            )
            if len(path) > 1:
                delete = partial(editor.delete_part, step, path)
                actions.append(RowAction("trash", tr("Delete…"), lambda: spawn(delete())))
        if len(path) == 1:
            history = partial(self._show_history, step, str(path[0]))
            actions.append(RowAction("clock-counter-clockwise", tr("History"), history))
        return actions

    def _show_history(self, step: Step, key: str) -> None:
        self.shell.spawn(answered(HistoryDialog(self.shell, self.view, step, key)))

    def _share_sample(self) -> None:
        """Give the inspector's prompt preview a real state."""
        view = self.view
        if (step := view.step) and not view.busy:
            with suppressed(ErrorCode.STORAGE):  # `follow` reports an unreadable value.
                values = {key: self._sample(view.value(new)) for key, new in step.state.items()}
                self._workspace.set_sample(values)


def _asked_tools(moment: Moment) -> list[str]:
    approvals = filter(None, map(approval_of, moment.questions))
    return [call.tool for approval in approvals for call in approval.calls]


def _is_key(shown: Row) -> bool:
    return isinstance(shown, KeyRow) and not shown.depth


def _belongs_to_key(shown: Row) -> bool:
    is_heading = isinstance(shown, Caption) and not shown.click
    return type(shown) is not Row and not _is_key(shown) and not is_heading


def _is_marked(shown: Row) -> bool:
    return shown.changed if isinstance(shown, KeyRow) else getattr(shown, "edge", "") == "success"


def _sample(value: Value) -> Any:
    with suppressed(ErrorCode.TOO_LARGE):
        return whole(value)
    return value.preview(10, 2)


def _writer(step: Step, key: str) -> str:
    if step.saved.source == "fork":
        return tr("edited by you")
    writers = step.saved.writers.get(key, [])
    if writers == [START]:
        return tr("input")
    return tr("by {nodes}", nodes=name_list(writers)) if writers else tr("changed in place")


def _changes_text(step: Step) -> str:
    count = len(step.saved.changes)
    if count > 1:
        return tr("{n} keys changed", n=count)
    return tr("1 key changed") if count else tr("nothing changed")

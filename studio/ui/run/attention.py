"""What the run needs from the user now: answers, a choice of task, or a fix."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from studio.debugger.approvals import approval_of, asking_agent
from studio.debugger.session import Session
from studio.debugger.step_names import folded, held_place
from studio.debugger.threads.moment import Moment
from studio.model.agents import agent_of
from studio.model.places import graph_of
from studio.protocol.events import Held, Question
from studio.protocol.requests import Pace
from studio.ui.kit.dialogs.form import FittedScrollArea
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.keyboard import is_field, keyboard
from studio.ui.kit.notices import banner
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import ElidedLabel, button, column, frame, label, row, tip
from studio.ui.run.commands import RunCommands
from studio.ui.run.failures import FailureCards
from studio.ui.run.questions.approvals import ApprovalCards
from studio.ui.run.questions.cards import QuestionCard, prompt_card
from studio.ui.run.view import RunView
from studio.ui.run.words import place
from studio.ui.workspace.shell import Shell

_MOST = 20
_MOST_QUESTIONS = 8


class Attention(FittedScrollArea):
    """A column of cards, which takes up to two thirds of `panel` and hides when it is empty."""

    def __init__(
        self, shell: Shell, session: Session, view: RunView, runs: RunCommands, panel: QWidget
    ) -> None:
        self._column = column()
        self._column.setContentsMargins(M, S, M, S)
        super().__init__(frame(self._column), lambda: panel.height() * 2 // 3)
        self._shell, self._session, self._view, self._runs = shell, session, view, runs
        self._failures = FailureCards(shell, session, view, runs)
        self._cards = view.cards
        self._shown: list[Hashable] = []
        self._view.attention_needed.connect(self._offer_focus)
        shell.commands.blocked_changed.connect(self._show_block)
        self._show_block()
        self.hide()

    def refresh(self) -> None:
        wanted = dict(self._wanted())
        are_here = all(key in self._cards and self.isAncestorOf(self._cards[key]) for key in wanted)
        if list(wanted) != self._shown or not are_here:
            self._shown = list(wanted)
            moving = (c for k, c in self._cards.items() if k in wanted and not self.isAncestorOf(c))
            focused = next(filter(None, (card.focusWidget() for card in moving)), None)
            for index, (key, make) in enumerate(wanted.items()):
                card = self._cards[key] = self._cards.get(key) or make()
                self._column.insertWidget(index, card)
            for key, card in self._cards.items():
                card.setVisible(key in wanted)
            self.setVisible(bool(wanted))
            self.fit()
            if focused:  # Qt would pass it on, perhaps to a button that decides.
                focused.setFocus()
        # Answering one question hides the others for a moment; what was typed in them stays.
        if not self._view.busy and not self._view.in_past:
            for key in self._cards.keys() - wanted.keys():
                self._cards.pop(key).deleteLater()

    def _show_block(self) -> None:
        reason = self._shell.commands.blocked.get("run.go", "")
        self.setEnabled(not reason)
        self.setToolTip(tip(reason))

    def _wanted(self) -> Iterator[tuple[Hashable, Callable[[], QWidget]]]:
        view, session = self._view, self._session
        if obstacle := view.obstacle:
            yield obstacle, partial(self._failures.for_obstacle, obstacle)
        if prompt := session.prompt:
            yield id(prompt), partial(prompt_card, session, prompt)
        if view.moment is None or view.in_past or view.busy:
            return
        if (failure := view.failure) and not obstacle:
            yield id(failure), partial(self._failures.for_failure, failure)
        asked = view.moment.questions
        for question in asked[:_MOST_QUESTIONS]:
            key = (view.moment.branch.id, question.id, repr(question.value))
            yield key, partial(self._question, view.moment, question)
        if (rest := len(asked) - _MOST_QUESTIONS) > 0:
            yield rest, partial(label, tr("and {n} more", n=f"{rest:,}"), "hint")
        if (paused := session.paused) and not view.selected:
            if paused.reason == "limit":
                yield paused.detail, partial(banner, translated(paused.detail), "warning")
            if len(paused.tasks) > 1:
                yield tuple(task.id for task in paused.tasks), partial(self._tasks, paused.tasks)
        elif view.stopped and view.moment.live and not view.moment.questions:
            yield "stopped", self._stopped

    def _question(self, moment: Moment, question: Question) -> QWidget:
        answer = partial(self._answer, question.id)
        if approval := approval_of(question):
            return ApprovalCards(approval, *asking_agent(moment, question), answer)
        return QuestionCard(question, moment.place_of_question(question), answer)

    def _answer(self, question: str, value: Any) -> None:
        self._shell.spawn(self._runs.answer(question, value))

    def _held_name(self, task: Held) -> str:
        *outer, name = held_place(self._session.thread, task)
        shown = [] if self._session.options.shows_middleware else folded([name])
        return place((*outer, *(shown or [name])))

    def _tasks(self, tasks: list[Held]) -> QWidget:
        layout = column(label(tr("Which goes next?"), "strong"), spacing=0)
        layout.setContentsMargins(M, S, XS, XS)
        names = [self._held_name(task) for task in tasks]
        for number, task in enumerate(tasks[:_MOST], 1):
            name = names[number - 1]
            name = f"{name} #{number}" if names.count(name) > 1 else name
            line = row(ElidedLabel(name), spacing=0)
            line.setStretch(0, 1)
            if task.nested or self._runs_subagent(task):
                into = button(tr("Into"), self._resume_task("into", task), "link")
                into.setAccessibleName(tr("Step into {node}", node=name))
                line.addWidget(into)
            step = button(tr("Step"), self._resume_task("step", task), "link")
            step.setAccessibleName(tr("Step {node}", node=name))
            line.addWidget(step)
            layout.addLayout(line)
        if len(tasks) > _MOST:
            layout.addWidget(label(tr("and {n} more", n=len(tasks) - _MOST), "hint"))
        return frame(layout, "box")

    def _runs_subagent(self, task: Held) -> bool:
        path = task.path[:-1]
        graph = graph_of(self._shell.workspace.project, path, path)
        agent, used = agent_of(graph) if graph else None, {use.tool for use in task.uses}
        return bool(agent and any(tool.calls and tool.name in used for tool in agent.tools))

    def _resume_task(self, pace: Pace, task: Held) -> Callable[[], object]:
        return lambda: self._shell.spawn(self._runs.resume(pace, task.id))

    def _stopped(self) -> QWidget:
        resume = button(tr("Resume"), lambda: self._shell.spawn(self._runs.resume()))
        return banner(tr("Stopped. The finished steps are saved."), "info", resume)

    def _offer_focus(self) -> None:
        """Put the cursor in the first question, unless the user is typing elsewhere."""
        typing = is_field(QApplication.focusWidget()) or keyboard().is_typing
        asking = (self._cards[key] for key in self._shown if self._cards[key].focusProxy())
        if self.isVisible() and not typing and (card := next(asking, None)):
            card.setFocus()

"""Tries a model call again with another prompt or model, beside the reply that it gave."""

from __future__ import annotations

import asyncio
from itertools import zip_longest

from PySide6.QtWidgets import QComboBox

from studio.core.errors import StudioError
from studio.debugger.session import Session
from studio.debugger.threads import prices
from studio.debugger.threads.trace import Span, Trace
from studio.evals.playground import Attempt, Playground, Reach
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import Dialog, answered, ask
from studio.ui.kit.dialogs.form import titled
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Caption, Pair, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import L, M
from studio.ui.kit.widgets import button, column, frame, label, row, scrolling
from studio.ui.run.words import place, time_text
from studio.ui.trace.call_rows import value_rows
from studio.ui.trace.totals import usage_text
from studio.ui.values.messages import text_card
from studio.ui.workspace.shell import Shell

_LATEST = 20


class PlaygroundDialog(Dialog):
    def __init__(self, shell: Shell, session: Session, ground: Playground) -> None:
        span = ground.original.span
        about = tr("The node runs on the state that it had, up to this call. Nothing is saved.")
        title = tr("Playground: {node}", node=place(span.place))
        super().__init__(shell, title, about, min(1040, shell.width() - 80))
        self._shell, self._session, self._ground = shell, session, ground
        self._attempt: Attempt | None = None
        self._note = tr("Change the prompt or the model, and press Try.")
        self._work: asyncio.Task[None] | None = None
        self.editors = {name: _editor(name, text) for name, text in ground.prompts.items()}
        self.model = QComboBox(editable=True)
        self.model.setEnabled(ground.model is not None)
        self.model.setAccessibleName(tr("Model"))
        self.model.addItems(ground.models)
        self.model.setCurrentText(ground.model or span.name)
        self._first_prompts = self._changes()[0]
        form = column(titled(tr("Model"), self.model), spacing=M)
        for name, editor in self.editors.items():
            called = ground.labels.get(name)
            form.addWidget(titled(tr(called), editor, name) if called else titled(name, editor))
        if not self.editors:
            form.addWidget(label(tr("No text in the code went into this call."), "hint", wrap=True))
        form.addStretch(1)
        self.feed = Feed(tr("Replies"), 0)
        self.feed.setMinimumHeight(max(min(440, shell.height() - 260), 200))
        sides = row(scrolling(frame(form)), self.feed, spacing=L)
        sides.setStretch(0, 2)
        sides.setStretch(1, 3)
        self.body.addLayout(sides, 1)
        self._try = button(tr("Try"), self._start, "primary", "play-fill")
        close, apply = (
            button(tr("Close"), self.leave),
            button(tr("Apply to the node"), self._apply),
        )
        for each in (close, apply, self._try):
            self.buttons.addWidget(each)
        self.finished.connect(lambda: self._work and self._work.cancel())
        self._show()

    def would_lose_work(self) -> bool:
        return self._changes()[0] != self._first_prompts

    def _changes(self) -> tuple[dict[str, str], str | None]:
        model = self.model.currentText().strip() if self.model.isEnabled() else None
        return {name: editor.text() for name, editor in self.editors.items()}, model

    def _start(self) -> None:
        self._work = self._shell.spawn(self._ask())

    async def _ask(self) -> None:
        self._try.setEnabled(False)
        self._attempt, self._note = None, tr("Asking the model…")
        self._show()
        try:
            if await self._shell.may_run():
                self._attempt = await self._ground.attempt(*self._changes())
                self._session.warm()  # The next try then starts at once.
                await asyncio.to_thread(prices.warm)
        except StudioError as error:
            self._note = translated(error)
        self._try.setEnabled(True)
        self._show()

    def _apply(self, reach: Reach | None = None) -> None:
        try:
            self._ground.apply(*self._changes(), reach)
        except StudioError as error:
            if "own" in error.values:
                self._shell.spawn(self._choose_reach(error))
            else:
                self._attempt, self._note = None, translated(error)
                self._show()
        else:
            self.accept()

    async def _choose_reach(self, shared: StudioError) -> None:
        choices = {"all": tr("Change it for all")}
        if shared.values["own"]:
            choices["own"] = tr("Only this agent")
        if chosen := await ask(self, tr("This text is shared"), translated(shared), choices):
            self._apply("all" if chosen == "all" else "own")

    def _show(self) -> None:
        waiting: list[Row] = [text_card(tr("No reply"), "muted", self._note)]
        old, new = self._ground.original, self._attempt
        rows: list[Row] = [Pair(Caption(tr("IN THE RUN")), Caption(tr("NOW")))]
        for left, right in (
            (_reply(old), _reply(new) if new else waiting),
            (_sent(old), _sent(new) if new else []),
        ):
            rows += [Pair(*sides) for sides in zip_longest(left, right)]
        self.feed.show_rows(rows)


def _editor(name: str, text: str) -> CodeEditor:
    editor = CodeEditor(language="text", lines=(5 if text else 2, 14))
    editor.setAccessibleName(name)
    editor.set_text(text)
    return editor


def _reply(attempt: Attempt) -> list[Row]:
    span = attempt.span
    about = " · ".join(
        filter(None, [span.name, time_text(span.seconds), usage_text(span.totals())])
    )
    said = (
        [text_card(tr("Error"), "danger", translated(span.error))]
        if span.error
        else value_rows(attempt.reply)
    )
    return [*said, Caption(about)]


def _sent(attempt: Attempt) -> list[Row]:
    rows = value_rows(attempt.sent)
    if len(rows) > _LATEST:
        rows[1:-_LATEST] = [Caption("…")]
    return [Caption(tr("SENT")), *rows]


async def show_playground(shell: Shell, session: Session, trace: Trace, span: Span) -> None:
    shell.workspace.flush()
    try:
        ground = Playground(shell.workspace.document, session, trace, span)
    except StudioError as error:
        shell.notify(str(error), "warning")
        return
    if await answered(PlaygroundDialog(shell, session, ground)):
        shell.notify(tr("Applied. Undo takes it back."), "success")

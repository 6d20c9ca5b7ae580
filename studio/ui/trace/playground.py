"""Tries a model call again with another prompt, model or options, beside the reply that it gave."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from PySide6.QtWidgets import QComboBox

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.session import Session
from studio.debugger.threads import prices
from studio.debugger.threads.trace import Span, Trace
from studio.evals.playground import options as model_options
from studio.evals.playground.tries import Attempt, Setup
from studio.evals.playground.trying import Playground, Reach
from studio.protocol.packing import to_json
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import Dialog, answered, ask
from studio.ui.kit.dialogs.form import titled
from studio.ui.kit.feed.diff_rows import marked_pair
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Caption, Pair, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import L, M
from studio.ui.kit.widgets import button, column, frame, label, row, scrolling
from studio.ui.run.fork_questions import may_have_effects
from studio.ui.run.words import place, time_text, usage_text
from studio.ui.trace.call_rows import value_rows
from studio.ui.values.messages import text_card
from studio.ui.workspace.shell import Shell

_LATEST = 20


class PlaygroundDialog(Dialog):
    def __init__(self, shell: Shell, session: Session, ground: Playground) -> None:
        span = ground.original.span
        about = tr(
            "The node runs on the state that it had, up to this call. The thread stays as it is."
        )
        title = tr("Playground: {node}", node=place(span.place))
        super().__init__(shell, title, about, min(1040, shell.width() - 80))
        self._shell, self._session, self._ground = shell, session, ground
        self._tries: list[Attempt] = []
        self._note = tr("Change the prompt, the model or its options, and press Try.")
        self._work: asyncio.Task[None] | None = None
        self.editors = {name: _editor(name, text) for name, text in ground.prompts.items()}
        self.model = QComboBox(editable=True)
        self.model.setEnabled(ground.model is not None)
        self.model.setAccessibleName(tr("Model"))
        self.model.addItems(ground.models)
        self.model.setCurrentText(ground.model or span.name)
        self.options = CodeEditor(language="text", lines=(2, 6))
        self.options.setAccessibleName(tr("Options"))
        self.options.setPlaceholderText("temperature = 0.2")
        self.options.setEnabled(ground.model is not None)
        self._show_options(ground.options)
        self._tried = self._texts()
        self.model.textActivated.connect(lambda name: self._show_options(ground.options_of(name)))
        form = column(titled(tr("Model"), self.model), spacing=M)
        one_each = tr("One on each line, named as in the profile or the class.")
        form.addWidget(titled(tr("Options"), self.options, help_text=one_each))
        for name, editor in self.editors.items():
            called = ground.labels.get(name)
            form.addWidget(titled(tr(called), editor, name) if called else titled(name, editor))
        if not self.editors:
            form.addWidget(label(tr("No text in the code went into this call."), "hint", wrap=True))
        form.addStretch(1)
        self.feed = Feed(tr("Replies"), 0)
        self.feed.setMinimumHeight(max(min(440, shell.height() - 300), 200))
        self.left, self.right = QComboBox(), QComboBox()
        for box, name in ((self.left, tr("Left try")), (self.right, tr("Right try"))):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setAccessibleName(name)
            box.activated.connect(lambda: self._show())
        self.right.setPlaceholderText(tr("No try yet"))
        self._reuse = button(tr("Edit from this try"), self._take_up, "flat", "arrow-u-up-left")
        self.buttons.insertWidget(0, self._reuse)
        replies = column(row(self.left, self.right, spacing=M), self.feed)
        sides = row(scrolling(frame(form)), replies, spacing=L)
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
        self._list_tries()
        self._show()

    def would_lose_work(self) -> bool:
        """What has been tried is kept."""
        return self._texts() != self._tried

    def _texts(self) -> dict[str, str]:
        return {name: editor.text() for name, editor in self.editors.items()}

    def _setup(self) -> Setup:
        if not self.model.isEnabled():
            return Setup(self._texts())
        model, typed = self.model.currentText().strip(), self.options.text().splitlines()
        removed = dict.fromkeys(self._ground.options_of(model))
        return Setup(self._texts(), model, removed | model_options.parse(typed))

    def _show_options(self, options: Mapping[str, Any]) -> None:
        lines = (f"{k} = {to_json(value)}" for k, value in options.items() if value is not None)
        self.options.set_text("\n".join(lines))

    def _list_tries(self) -> None:
        self._tries, chosen = self._ground.tries.read(), max(self.left.currentIndex(), 0)
        titles = [_title(number, each) for number, each in enumerate(self._tries, 1)]
        first = " · ".join([tr("In the run"), self._ground.original.span.name])
        for box, items in ((self.left, [first, *titles]), (self.right, titles)):
            box.clear()
            box.addItems(items)
        self.left.setCurrentIndex(chosen)
        self.right.setCurrentIndex(len(titles) - 1)

    def _take_up(self) -> None:
        setup = self._ground.as_in(self._tries[self.right.currentIndex()])
        for name, text in setup.prompts.items():
            self.editors[name].set_text(text)
        self.model.setCurrentText(setup.model or self.model.currentText())
        self._show_options(setup.options)
        self._tried = self._texts()

    def _say(self, note: str) -> None:
        self._note = note
        self.right.setCurrentIndex(-1)
        self._show()

    def _start(self) -> None:
        self._work = self._shell.spawn(self._ask())

    async def _ask(self) -> None:
        self._try.setEnabled(False)
        self._say(tr("Asking the model…"))
        try:
            setup = self._setup()
            if await self._shell.may_run():
                await self._attempt(setup)
                self._tried = setup.prompts
                self._session.warm()  # The next try then starts at once.
                await asyncio.to_thread(prices.warm)
            self._list_tries()
        except StudioError as error:
            self._note = translated(error)
        self._try.setEnabled(True)
        self._show()

    async def _attempt(self, setup: Setup) -> None:
        try:
            await self._ground.attempt(setup)
        except StudioError as error:
            if error.code != ErrorCode.EFFECTS:
                raise
            names = dict.fromkeys(error.values["names"], "")
            about = tr("Each try runs this on its way to the call.")
            if not await may_have_effects(self, about, names):
                raise
            self._ground.allowed.update(names)
            await self._attempt(setup)

    def _apply(self, reach: Reach | None = None) -> None:
        try:
            self._ground.apply(self._setup(), reach)
        except StudioError as error:
            if "own" in error.values:
                self._shell.spawn(self._choose_reach(error))
            else:
                self._say(translated(error))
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
        old = [self._ground.original, *self._tries][self.left.currentIndex()]
        new = self._tries[at] if (at := self.right.currentIndex()) >= 0 else None
        self._reuse.setEnabled(new is not None)
        self.right.setEnabled(bool(self._tries))
        rows: list[Row] = []
        for left, right in (
            (_reply(old), _reply(new) if new else waiting),
            (_settings(old, new), _settings(new, old)) if new else ([], []),
            (_sent(old), _sent(new) if new else []),
        ):
            rows += [(marked_pair if new else Pair)(*pair) for pair in zip_longest(left, right)]
        self.feed.show_rows(rows)


def _title(number: int, attempt: Attempt) -> str:
    options = (f"{name} {to_json(value)}" for name, value in attempt.setup.options.items())
    return " · ".join([tr("Try {n}", n=number), attempt.span.name, *options])


def _settings(own: Attempt, other: Attempt) -> list[Row]:
    """The settings in which the two requests differ."""
    mine, theirs = own.settings, other.settings
    names = [name for name in sorted({*mine, *theirs}) if mine.get(name) != theirs.get(name)]
    lines = (f"{name} = {to_json(mine[name]) if name in mine else tr('not set')}" for name in names)
    return [text_card(tr("Settings"), "muted", "\n".join(lines))] if names else []


def _editor(name: str, text: str) -> CodeEditor:
    editor = CodeEditor(language="text", lines=(5 if text else 2, 14))
    editor.setAccessibleName(name)
    editor.set_text(text)
    return editor


def _reply(attempt: Attempt) -> list[Row]:
    span = attempt.span
    about = " · ".join(filter(None, [time_text(span.seconds), usage_text(span.totals())]))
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

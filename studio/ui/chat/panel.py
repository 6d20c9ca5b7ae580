"""A conversation with the graph on the current thread."""

from __future__ import annotations

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.session import Session
from studio.debugger.threads.values import Value
from studio.protocol.graphs import GraphInfo
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Caption
from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.theme import M, S
from studio.ui.kit.widgets import EmptyState, button, column, frame, row
from studio.ui.run.attention import Attention
from studio.ui.run.commands import RunCommands
from studio.ui.run.replies import reply_cards
from studio.ui.run.view import Panel, RunView
from studio.ui.run.words import name_list
from studio.ui.values.fields import Composer
from studio.ui.values.messages import LONG
from studio.ui.values.outline import Outline
from studio.ui.workspace.shell import Shell


class ChatPanel(Panel):
    def __init__(self, shell: Shell, session: Session, view: RunView, runs: RunCommands) -> None:
        super().__init__(shell, view)
        self._session, self._runs = session, runs
        self._outline = Outline(self, self.follow, text_limit=LONG // 3)
        self.view.thread_opened.connect(self._outline.pager.clear)
        self._sending = False
        self.feed = Feed(tr("Conversation"))
        self.feed.sticks = self.feed.rests_low = True
        self.attention = Attention(shell, session, view, runs, self)
        self._empty = EmptyState(
            "chats-circle", tr("Talk to the graph. Each message runs it once, on the same thread.")
        )
        self.composer = Composer(lines=(2, 8))
        self.composer.setAccessibleName(tr("Message"))
        self.composer.setPlaceholderText(tr("Write a message, then press Enter"))
        self.composer.submitted.connect(self._submit)
        self._send = button(tr("Send"), self._submit, "icon", "paper-plane-right-fill")
        bar = row(self.composer, column(None, self._send))
        bar.setContentsMargins(M, S, S, M)
        self._bar = frame(bar)
        layout = column(self.feed, self._empty, self.attention, self._bar, spacing=0)
        layout.setContentsMargins(0, S, 0, 0)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.composer)

    def refresh(self) -> None:
        view = self.view
        messages, replies = self._messages(), reply_cards(view)
        rows = [*(self._outline.messages(("",), messages) if messages else ()), *replies]
        if view.busy and not replies and not view.selected:
            running = name_list(task.path[-1] for task in self._session.thread.running)
            rows.append(Caption(tr("Running {nodes}", nodes=running) + "…"))
        self.feed.show_rows(rows)
        self.feed.setVisible(bool(rows))
        self._empty.setVisible(not rows)
        asked, focused = self._is_asked(), self.window().focusWidget()
        has_draft = bool(self.composer.text()) and not self._sending
        writing = focused is self.composer and (keyboard().is_writing or has_draft)
        if asked and focused is self.composer and not writing:
            self.feed.setFocus()  # Otherwise the next key would go to the next widget.
        self._bar.setVisible(writing or not asked)
        self.attention.refresh()
        if not asked and focused and self.attention.isAncestorOf(focused):
            self.composer.setFocus()
        self._send.setEnabled(not view.busy and not asked)

    def _is_asked(self) -> bool:
        view = self.view
        asked = self._session.prompt or (view.moment and view.moment.questions)
        return bool(asked) and not view.in_past

    def _messages(self) -> Value | None:
        """The top graph's messages, or a running subgraph's if it has added to them."""
        moment = self.view.moment
        if moment is None or moment.root is None:
            return None
        info, state = self._session.info, moment.root.state
        keys = [*(_chat_keys(info) if info else ()), "messages", *state]
        for key in keys:
            values = [self.view.value_at(step, key) for step in (moment.root, *moment.live)]
            if chats := [one for one in values if one and self._outline.holds_messages(one)]:
                return max(chats, key=lambda one: one.length)
        return None

    def _submit(self) -> None:
        if self._is_asked():  # A new message would leave the question behind.
            self.shell.notify(tr("The run is waiting for an answer."), key="run")
        elif self.composer.text().strip() and not self.view.busy and not self._sending:
            self._sending = True
            self.shell.spawn(self._say(self.composer.text()))

    async def _say(self, text: str) -> None:
        try:
            if (info := await self._runs.load(self._submit)) is None:
                return
            if not (keys := _chat_keys(info)):
                raise StudioError(
                    ErrorCode.REQUEST,
                    "This graph’s input has no list of messages. Press Run instead.",
                )
            if await self._runs.run({keys[0]: [{"role": "user", "content": text}]}):
                self.composer.set_text(self.composer.text().removeprefix(text))
                self._outline.pager.clear()
                bar = self.feed.verticalScrollBar()
                bar.setValue(bar.maximum())
        except StudioError as refused:
            self.view.report(refused)
        finally:
            self._sending = False


def _chat_keys(info: GraphInfo) -> list[str]:
    parts = info.input_schema.get("properties", {})
    keys = [key for key, part in parts.items() if part.get("format") == "messages"]
    return sorted(keys, key=lambda key: key != "messages")

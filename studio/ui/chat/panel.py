"""A conversation with the graph on the current thread."""

from __future__ import annotations

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.session import Session
from studio.debugger.threads.values import Value
from studio.documents.attaching import chat_keys
from studio.ui.chat.conversation import Conversation
from studio.ui.kit.feed.chat_rows import Prose
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Caption
from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.theme import M, S
from studio.ui.kit.widgets import EmptyState, button, column, frame, row
from studio.ui.run.attention import Attention
from studio.ui.run.commands import RunCommands
from studio.ui.run.replies import reply_rows
from studio.ui.run.view import Panel, RunView
from studio.ui.run.words import name_list
from studio.ui.values.composing import MessageBox
from studio.ui.values.outline import Outline
from studio.ui.workspace.shell import Shell


class ChatPanel(Panel):
    def __init__(self, shell: Shell, session: Session, view: RunView, runs: RunCommands) -> None:
        super().__init__(shell, view)
        self._session, self._runs = session, runs
        self._outline = Outline(self, self.follow, thought=view.thought)
        self._conversation = Conversation(view, self._outline)
        self.view.thread_opened.connect(self._outline.forget)
        self._sending = False
        self.feed = Feed(tr("Conversation"))
        self.feed.sticks = self.feed.rests_low = True
        self.feed.scroll_on()
        self.attention = Attention(shell, session, view, runs, self)
        """The cards of what the run needs from the user. They take the message box's place."""
        self._empty = EmptyState(
            "chats-circle", tr("Talk to the graph. Each message runs it once, on the same thread.")
        )
        self._send = button(tr("Send"), self._submit, "icon", "paper-plane-right")
        self.box = MessageBox(tr("Write a message, then press Enter"), (2, 8), self._send)
        self.box.tray.accept_drops(self)
        self.composer = self.box.editor
        self.composer.setAccessibleName(tr("Message"))
        self.composer.submitted.connect(self._submit)
        bar = row(self.box)
        bar.setContentsMargins(M, S, M, M)
        self._bar = frame(bar)
        layout = column(self.feed, self._empty, self.attention, self._bar, spacing=0)
        layout.setContentsMargins(0, S, 0, 0)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.composer)

    def refresh(self) -> None:
        view = self.view
        messages, replies = self._messages(), list(reply_rows(view, self._outline, Prose))
        rows = [*(self._conversation.rows(messages) if messages else ()), *replies]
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
        keys = [*(chat_keys(info) if info else ()), "messages", *state]
        for key in keys:
            values = [self.view.value_at(step, key) for step in (moment.root, *moment.live)]
            if chats := [one for one in values if one and self._outline.holds_messages(one)]:
                return max(chats, key=lambda one: one.length)
        return None

    def _submit(self) -> None:
        if self._is_asked():  # A new message would leave the question behind.
            self.shell.notify(tr("The run is waiting for an answer."), key="run")
        elif not self.view.busy and not self._sending:
            self._sending = True
            self.shell.spawn(self._say())

    async def _say(self) -> None:
        tray = self.box.tray
        try:
            if tray.is_reading and not await tray.read_well():
                return
            text, files, messages = self.composer.text(), tray.blocks, self.box.messages()
            if not messages or (info := await self._runs.load(self._submit)) is None:
                return
            if not (keys := chat_keys(info)):
                raise StudioError(
                    ErrorCode.REQUEST,
                    "This graph’s input has no list of messages. Press Run instead.",
                )
            if await self._runs.run({keys[0]: messages}):
                self.composer.set_text(self.composer.text().removeprefix(text))
                tray.remove(files)
                self._outline.pager.clear()
                bar = self.feed.verticalScrollBar()
                bar.setValue(bar.maximum())
        except StudioError as refused:
            self.view.report(refused)
        finally:
            self._sending = False

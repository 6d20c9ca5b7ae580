"""Streams what models say as they say it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler

from ...protocol.events import Tokens
from ...protocol.reasoning import ReplyReader
from ..batches import Batches
from ..secrets import redact_arriving
from ..tasks import current


class _Words(Batches):
    """Only the runner knows a key of the context or a header before the state holds it."""

    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__(self._hide)
        self._send_words, self._held = send, list[str]()

    def end(self) -> None:
        with self._lock:
            self.flush()
            self._release(keep=0)

    def _hide(self, text: str) -> None:
        self._held.append(text)
        words, begun = redact_arriving(whole := "".join(self._held))
        if words + begun != whole:
            self._held = list(filter(None, [words, begun]))
        self._release(keep=len(begun))

    def _release(self, keep: int) -> None:
        """Send the pieces as they came, except those that have the last `keep` characters."""
        while self._held and sum(map(len, self._held[1:])) >= keep:
            self._send_words(self._held.pop(0))


class _LiveReply:
    """Its parts are made at their first words, as many calls never stream."""

    def __init__(self, task: str, send: Callable[[Tokens], None]) -> None:
        self.task, self._send = task, send
        self._reader = ReplyReader()
        self._reasoning: _Words | None = None
        self._text: _Words | None = None

    @property
    def has_text(self) -> bool:
        return self._text is not None

    def add(self, chunk: Mapping[str, Any], is_last: bool = False) -> None:
        reasoning, text = self._reader.read(chunk, is_last)
        if reasoning:
            self._reasoning = self._reasoning or _Words(self._send_reasoning)
            self._reasoning.add(reasoning)
        if text:
            self._text = self._text or _Words(self._send_text)
            self._text.add(text)

    def end(self) -> None:
        self.add({}, is_last=True)
        for words in filter(None, (self._reasoning, self._text)):
            words.end()

    def _send_reasoning(self, words: str) -> None:
        self._send(Tokens(self.task, "", reasoning=words))

    def _send_text(self, words: str) -> None:
        self._send(Tokens(self.task, words))


class TokenStream(BaseCallbackHandler):
    """It only listens. Whether a model streams is up to the program, or to `live_tokens`."""

    def __init__(self, send: Callable[[Tokens], None]) -> None:
        self._send = send
        self._speaking: dict[UUID, _LiveReply] = {}
        self._broken_off: set[str] = set()
        """The tasks whose latest reply failed. It stays on show until another model is asked."""

    def on_chat_model_start(
        self, *args: Any, run_id: UUID, tags: list[str] | None = None, **kwargs: Any
    ) -> None:
        if (task := current.get()) and "nostream" not in (tags or ()):
            if task.id in self._broken_off:
                self._broken_off.discard(task.id)
                self._send(Tokens(task.id, "", done=True))
            self._speaking[run_id] = _LiveReply(task.id, self._send)

    def on_llm_new_token(self, token: Any, *, run_id: UUID, **kwargs: Any) -> None:
        if reply := self._speaking.get(run_id):
            chunk = getattr(kwargs.get("chunk"), "message", None)
            reply.add({"content": token} if chunk is None else vars(chunk))

    def on_llm_end(self, response: Any, *, run_id: UUID, **kwargs: Any) -> None:
        if reply := self._speaking.pop(run_id, None):
            reply.end()
            self._send(Tokens(reply.task, "", done=True))

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        if reply := self._speaking.pop(run_id, None):
            reply.end()
            self._broken_off.add(reply.task)

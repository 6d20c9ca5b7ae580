"""Streams what models say as they say it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from uuid import UUID

from ..protocol.events import Tokens
from .internals import StreamMessagesHandler
from .tasks import current


class TokenStream(StreamMessagesHandler):
    """Models stream when they see this base class, which leaves nodes to run as in `invoke`."""

    ignore_chain = True

    def __init__(self, send: Callable[[Tokens], None]) -> None:
        super().__init__(lambda chunk: None, subgraphs=True)
        self._send = send
        self._speaking: dict[UUID, str] = {}

    def on_chat_model_start(
        self, *args: Any, run_id: UUID, tags: list[str] | None = None, **kwargs: Any
    ) -> None:
        if (task := current.get()) and "nostream" not in (tags or ()):
            self._speaking[run_id] = task.id

    def on_llm_new_token(self, token: Any, *, run_id: UUID, **kwargs: Any) -> None:
        chunk = kwargs.get("chunk")
        text = token if isinstance(token, str) else chunk.text if chunk else ""
        if text and run_id in self._speaking:
            self._send(Tokens(self._speaking[run_id], str(text)))

    def on_llm_end(self, response: Any, *, run_id: UUID, **kwargs: Any) -> None:
        if task := self._speaking.pop(run_id, None):
            self._send(Tokens(task, "", done=True))

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        self._speaking.pop(run_id, None)

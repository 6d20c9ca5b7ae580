"""Streams what models say as they say it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler

from ...protocol.events import Tokens
from ..batches import Batches
from ..tasks import current


class TokenStream(BaseCallbackHandler):
    """It only listens. Whether a model streams is up to the program, or to `live_tokens`."""

    def __init__(self, send: Callable[[Tokens], None]) -> None:
        self._send = send
        self._speaking: dict[UUID, tuple[str, Batches]] = {}

    def on_chat_model_start(
        self, *args: Any, run_id: UUID, tags: list[str] | None = None, **kwargs: Any
    ) -> None:
        if (task := current.get()) and "nostream" not in (tags or ()):
            self._speaking[run_id] = (
                task.id,
                Batches(lambda text: self._send(Tokens(task.id, text))),
            )

    def on_llm_new_token(self, token: Any, *, run_id: UUID, **kwargs: Any) -> None:
        chunk = kwargs.get("chunk")
        text = token if isinstance(token, str) else chunk.text if chunk else ""
        if text and run_id in self._speaking:
            self._speaking[run_id][1].add(text)

    def on_llm_end(self, response: Any, *, run_id: UUID, **kwargs: Any) -> None:
        if task := self._end(run_id):
            self._send(Tokens(task, "", done=True))

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        self._end(run_id)

    def _end(self, call: UUID) -> str:
        task, batches = self._speaking.pop(call, ("", None))
        if batches:
            batches.flush()
        return task

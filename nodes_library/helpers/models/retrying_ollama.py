"""Ollama's client never tries again."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

import httpx
from langchain_ollama import ChatOllama
from ollama import ResponseError


class RetryingOllama(ChatOllama):
    """Tries again after a timeout, a rate limit or a server's error, until the reply begins."""

    max_retries: int = 2

    def _create_chat_stream(self, *args: Any, **options: Any) -> Iterator[Any]:
        for attempt in itertools.count():
            pieces = super()._create_chat_stream(*args, **options)
            try:
                first = next(pieces, None)
                break
            except (ConnectionError, httpx.TransportError, ResponseError) as error:
                time.sleep(self._pause(attempt, error))
        if first is not None:
            yield first
            yield from pieces

    async def _acreate_chat_stream(self, *args: Any, **options: Any) -> AsyncIterator[Any]:
        for attempt in itertools.count():
            pieces = super()._acreate_chat_stream(*args, **options)
            try:
                first = await anext(pieces, None)
                break
            except (ConnectionError, httpx.TransportError, ResponseError) as error:
                await asyncio.sleep(self._pause(attempt, error))
        if first is not None:
            yield first
            async for piece in pieces:
                yield piece

    def _pause(self, attempt: int, error: Exception) -> float:
        """The seconds to wait. It raises the error if another attempt is not due."""
        status = getattr(error, "status_code", 500)
        if attempt >= self.max_retries or (status < 500 and status not in (408, 429)):
            raise error
        return min(0.5 * 2.0**attempt, 8)

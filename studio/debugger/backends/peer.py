"""Another process that takes requests, and the calls that wait for its replies."""

from __future__ import annotations

import asyncio
import itertools
from abc import ABC, abstractmethod
from typing import Any, TypeVar, cast

from studio.core.errors import ErrorCode, StudioError
from studio.protocol.requests import Envelope, Refusal, Reply, Request

T = TypeVar("T")


class Peer(ABC):
    def __init__(self) -> None:
        self._ids = itertools.count(1)
        self._calls: dict[int, asyncio.Future[Any]] = {}
        self._gone = False

    def send(self, request: Request[Any]) -> int:
        """Send a request without waiting for its answer."""
        call = Envelope(next(self._ids), request)
        try:
            self._post(call)
        except TypeError:
            raise StudioError(
                ErrorCode.REQUEST,
                "A value is nested too deeply, or holds a whole number past 64 bits.",
            ) from None
        return call.id

    async def call(self, request: Request[T]) -> T:
        if self._gone:
            raise self._end_error()
        answer = self._calls[self.send(request)] = asyncio.get_running_loop().create_future()
        if isinstance(result := await answer, Refusal):
            raise result.error()
        return cast(T, result)

    def answer(self, reply: Reply) -> None:
        if (answer := self._calls.pop(reply.id, None)) and not answer.done():
            answer.set_result(reply.result)

    def ended(self) -> None:
        """Fail the calls that are left, and all later ones."""
        self._gone = True
        while self._calls:
            if not (answer := self._calls.popitem()[1]).done():
                answer.set_exception(self._end_error())

    @abstractmethod
    def _post(self, call: Envelope) -> None:
        """Raises `TypeError` if the call cannot be encoded."""

    @abstractmethod
    def _end_error(self) -> StudioError: ...

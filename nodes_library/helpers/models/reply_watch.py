"""Clients wait for as long as any bytes come, and do not say what came in place of a reply."""

import re
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

ASKS_MODEL = re.compile(r"(/(completions|responses|messages|chat)|[gG]enerateContent)$")
REPLY_BEGINS = re.compile(rb'"(role|delta|output|candidates|promptFeedback)"\s*:\s*[\[{"]')
KEEP_ALIVE = re.compile(
    rb'(?m)^(:|(event: ?|data: ?\{\s*"type": ?")(ping|keepalive)).*'
    rb'|^data:.*"delta": ?\{("\w+": ?("assistant"|""|null),? ?)*\}.*'
)


def reply_watch(timeout: float) -> dict[str, list[Any]]:
    """The `event_hooks` of a model's HTTP client, whether that is async or not."""
    return {"response": [lambda response: WatchedReply(response, timeout)]}


class WatchedReply:
    """Fails a response of status 200 that holds no reply, or only keeps its connection alive."""

    def __init__(self, response: Any, timeout: float) -> None:
        self.timeout, self.since = timeout, time.monotonic()
        self.start: bytes | None = b""
        """What has come so far, until it is known to be a reply."""
        if response.status_code == 200 and ASKS_MODEL.search(response.url.path):
            pieces, async_pieces = response.iter_bytes, response.aiter_bytes
            response.iter_bytes = lambda *size: self.read(pieces(*size))
            response.aiter_bytes = lambda *size: self.aread(async_pieces(*size))

    def __await__(self) -> Iterator[None]:
        return iter(())  # An async client awaits what its hook returns.

    def read(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            yield self.passed(piece)
        self.end()

    async def aread(self, pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for piece in pieces:
            yield self.passed(piece)
        self.end()

    def passed(self, piece: bytes) -> bytes:
        if self.start is not None:
            piece = self.start = self.start + piece
            if REPLY_BEGINS.search(piece):
                self.start = None
            elif len(piece) > 1_000_000:
                self.end()
        if self.start is None and KEEP_ALIVE.sub(b"", piece).strip():
            self.since = time.monotonic()
        elif time.monotonic() - self.since > self.timeout:
            said = f"For {self.timeout:g} s the server sent only: {shown(piece[-100:])}"
            raise NoReplyError(f"The model's reply timed out. {said}")
        return piece if self.start is None else b""

    def end(self) -> None:
        if self.start is not None:
            raise NoReplyError(f"The server sent no reply from a model, but: {shown(self.start)}")


class NoReplyError(ConnectionError):
    """The server answered with status 200, but not with a model's reply."""


def shown(body: bytes) -> str:
    text = re.sub(
        r"(?is)<(script|style)\b.*?</\1>|<[^<>]*>", " ", body[:50_000].decode(errors="replace")
    )
    return " ".join(text.split())[:300] or "(blank)"

"""A client of a LangGraph server, whose failures are sentences."""

from __future__ import annotations

import contextlib
import functools
import itertools
import ssl
from collections.abc import AsyncIterator
from typing import Any

import httpx
from langgraph_sdk.client import LangGraphClient

from ...core.errors import ErrorCode, StudioError
from ...protocol.addresses import Address

KEY_NAME = "LANGGRAPH_API_KEY"
_SILENCE = httpx.Timeout(60, connect=5)
"""A server that streams sends a heartbeat every few seconds."""


@functools.cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@contextlib.asynccontextmanager
async def connected(address: Address, joins: int = 0) -> AsyncIterator[Any]:
    """The SDK's own `get_client` would send the user's LangSmith key to any host.

    `joins` is how many streams of runs in progress the caller will ask for.
    """
    asked = itertools.count(1)

    async def no_rejoining(request: httpx.Request) -> None:
        # Event ids repeat, so a stream that the SDK picks up again may have lost some.
        if request.method == "GET" and request.url.path.endswith("/stream") and next(asked) > joins:
            raise StudioError(
                ErrorCode.REQUEST,
                "The connection to {server} was lost.",
                server=address.title,
            )

    if (address.key or address.password) and not address.is_private:
        raise StudioError(
            ErrorCode.REQUEST,
            "A key or password is not sent to {server} unencrypted. Use https.",
            server=address.title,
        )
    if not (address.key.isascii() and address.key.isprintable()):
        raise StudioError(
            ErrorCode.REQUEST, "The API key holds characters that no key has. Paste it again."
        )
    url = httpx.URL(address.place)
    async with httpx.AsyncClient(
        base_url=url.copy_with(userinfo=b""),
        auth=(url.username, address.password) if address.password else None,
        headers={"x-api-key": address.key} if address.key else None,
        timeout=_SILENCE,
        transport=httpx.AsyncHTTPTransport(verify=_certificates()),
        event_hooks={"request": [no_rejoining]},
    ) as http:
        try:
            yield LangGraphClient(http)
        except httpx.HTTPStatusError as error:
            raise _refusal(address, error) from None
        except httpx.TransportError as error:
            cause = str(error) or type(error).__name__
            raise StudioError(
                ErrorCode.REQUEST,
                "{place} does not answer ({cause}).",
                place=address.place,
                cause=cause,
            ) from None
        except (ValueError, LookupError, TypeError) as error:
            cause = f"{type(error).__name__}: {error}"
            raise StudioError(
                ErrorCode.REQUEST,
                "{place} is not a LangGraph server ({cause}).",
                place=address.place,
                cause=cause,
            ) from None


def _refusal(address: Address, error: httpx.HTTPStatusError) -> StudioError:
    status, said = error.response.status_code, str(error).partition("\n")[0][:400]
    if status in (401, 403):
        return StudioError(
            ErrorCode.REQUEST,
            "{server} refused access ({status}). Give its key in {key_name}.",
            server=address.title,
            status=status,
            key_name=KEY_NAME,
        )
    if status in (502, 503, 504):
        return StudioError(
            ErrorCode.REQUEST,
            "{place} does not answer ({status}).",
            place=address.place,
            status=status,
        )
    if status in (404, 405, 501) and error.request.url.path.endswith("/assistants/search"):
        return StudioError(
            ErrorCode.REQUEST,
            "{place} is not a LangGraph server: it answered {status}.",
            place=address.place,
            status=status,
        )
    return StudioError(
        ErrorCode.REQUEST,
        "{server} answered {status}: {said}",
        server=address.title,
        status=status,
        said=said,
    )

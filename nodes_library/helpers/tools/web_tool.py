"""A request that a model makes."""

from typing import Any

import httpx

from .web import send_request


def response_text(method: str, url: str, **options: Any) -> str:
    """What a model is told of a request: the start of the body, or the server's refusal."""
    try:
        text = send_request(method, url, **options)
    except httpx.HTTPStatusError as error:
        return f"Error: {error}"
    if len(text) > 20_000:
        return f"{text[:20_000]}\n[The rest is left out.]"
    return text or "The request succeeded, and the response is empty."

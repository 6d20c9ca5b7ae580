"""HTTP requests."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import httpx

from ..decoding import encoding_of


def in_url(value: object) -> str:
    """A value as one piece of an address, whatever it holds."""
    text = quote(str(value), safe="")
    return text.replace(".", "%2E") if text in (".", "..") else text


def send_request(
    method: str,
    url: str,
    query: dict[str, Any] | None = None,
    clean: Callable[[str], str] = str,
    **options: Any,
) -> str:
    """The response's body. Errors name only the host, as the rest may hold something private."""
    address = httpx.URL(url).copy_merge_params(query) if query else httpx.URL(url)
    host = address.netloc.decode()
    try:
        # A redirect would carry a key in a header to another host.
        response = httpx.request(
            method, address, follow_redirects="headers" not in options, **options
        )
    except httpx.LocalProtocolError:
        raise ValueError(f"A header for {host} holds a line break or ends in a space.") from None
    except httpx.TimeoutException:
        raise TimeoutError(f"{host} did not answer in time.") from None
    except httpx.TransportError as error:
        raise ConnectionError(f"The request to {host} failed: {error}") from None
    # On the web, these labels stand for the wider encodings that browsers read them as.
    wider = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "utf-8": "utf-8-sig"}
    label = response.charset_encoding or ""
    if label in wider:
        response.encoding = wider[label]
    response.default_encoding = lambda data: encoding_of(data) or "utf-8"
    text = clean(response.text)
    if not response.is_success:
        status = f"{response.status_code} {response.reason_phrase}"
        message = f"{host} answered {status}: {text[:300]}"
        raise httpx.HTTPStatusError(message, request=response.request, response=response)
    return text


def response_text(method: str, url: str, **options: Any) -> str:
    """What a model is told of a request: the start of the body, or the server's refusal."""
    try:
        text = send_request(method, url, **options)
    except httpx.HTTPStatusError as error:
        return f"Error: {error}"
    return text if len(text) <= 20_000 else f"{text[:20_000]}\n[The rest is left out.]"

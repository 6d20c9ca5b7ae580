"""HTTP requests."""

import codecs
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import httpx

from ..decoding import encoding_of
from ..loopback import is_loopback


def in_url(value: object) -> str:
    """A value as one piece of an address, whatever it holds."""
    text = quote(str(value), safe="")
    return text.replace(".", "%2E") if text in (".", "..") else text


def send_request(
    method: str,
    url: str,
    query: dict[str, Any] | None = None,
    headers: dict[str, str] | None = None,
    clean: Callable[[str], str] = str,
    timeout: float = 30,
    **body: Any,
) -> str:
    """The response's body. Errors name only the host, as the rest may hold something private."""
    address = httpx.URL(url).copy_merge_params(query) if query else httpx.URL(url)
    host = address.netloc.decode()
    options = {"headers": httpx.Headers(headers, encoding="utf-8"), "timeout": timeout, **body}
    try:
        response = follow_redirects(method, address, options)
    except httpx.LocalProtocolError:
        raise ValueError(f"A header for {host} holds a line break or ends in a space.") from None
    except httpx.TimeoutException:
        raise TimeoutError(f"{host} did not answer in time.") from None
    except httpx.TransportError as error:
        raise ConnectionError(f"The request to {host} failed: {error}") from None
    text = clean(page_text(response))
    if not response.is_success:
        said = text[:300]
        if moved := response.next_request:
            place = clean(str(moved.url.copy_with(query=None)))
            said = f"it points to {place}. The request was not sent on. Use that address."
        message = f"{host} answered {response.status_code} {response.reason_phrase}: {said}"
        raise httpx.HTTPStatusError(message, request=response.request, response=response)
    return text


def follow_redirects(method: str, url: httpx.URL, options: dict[str, Any]) -> httpx.Response:
    """It stops at a redirect that would drop the body, or take it or a header to another host."""
    for _ in range(20):
        # A client that is given a transport uses no proxy.
        direct = httpx.HTTPTransport() if is_loopback(str(url)) else None
        with httpx.Client(transport=direct) as client:
            response = client.request(method, url, **options)
        if not (moved := response.next_request):
            break
        if response.status_code == 303:  # The work is done, and its result is at that address.
            method, options = "GET", {name: options[name] for name in ("headers", "timeout")}
        is_private = options["headers"] or method != "GET"
        is_upgrade = moved.url.scheme == "https" or url.scheme == "http"
        is_same_host = moved.url.netloc == url.netloc and is_upgrade
        is_changed = method != "GET" and response.status_code in (301, 302)
        if is_changed or (is_private and not is_same_host):
            break
        url = moved.url
    return response


def page_text(response: httpx.Response) -> str:
    """The body, in the encoding that its first bytes, its header or the page itself names."""
    data = response.content
    if data.startswith(codecs.BOM_UTF8):
        return data.decode("utf-8-sig", "replace")
    tag = rb"<(?:meta\b[^>]*?charset|\?xml\b[^>]*?encoding)\s*=\s*[\"']?([\w-]+)"
    is_json = "json" in response.headers.get("content-type", "")
    declared = None if is_json else re.search(tag, data[:4096], re.IGNORECASE)
    # On the web, these labels stand for the wider encodings that browsers read them as.
    wider = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "shift_jis": "cp932"}
    for label in filter(None, [response.charset_encoding, declared and declared[1].decode()]):
        try:
            return data.decode(wider.get(label.lower(), label), "replace")
        except LookupError:
            continue
    return data.decode(encoding_of(data) or "utf-8", "replace")

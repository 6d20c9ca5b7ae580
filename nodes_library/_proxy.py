"""Keeps requests to this machine away from a proxy, which would look for the server on its own."""

from __future__ import annotations

from ipaddress import ip_address
from urllib.parse import urlsplit

from nodes_library._writing import imported
from studio.model.kinds import Code


def is_loopback(url: str) -> bool:
    """Whether an address is this machine's. Its client is then given `trust_env=False`."""
    try:
        host = urlsplit(url.strip()).hostname or ""
        if host.rpartition(".")[2] == "localhost":
            return True
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return False


def direct_clients(url: str, code: Code, sdk: str = "openai", **options: str) -> dict[str, str]:
    """The arguments that make a LangChain client on OpenAI's or Anthropic's SDK skip the proxy.

    `options` are further arguments of its HTTP clients, as expressions.
    """
    options |= {"trust_env": "False"} if is_loopback(url) else {}
    if not (given := ", ".join(f"{name}={value}" for name, value in options.items())):
        return {}
    return {
        "http_client": f"{imported(code, sdk)}.DefaultHttpxClient({given})",
        "http_async_client": f"{imported(code, sdk)}.DefaultAsyncHttpxClient({given})",
    }

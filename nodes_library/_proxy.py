"""Keeps requests to this machine away from a proxy, which would look for the server on its own."""

from __future__ import annotations

from nodes_library._writing import imported
from nodes_library.helpers.loopback import is_loopback
from studio.model.kinds import Code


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

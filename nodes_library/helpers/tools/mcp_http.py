"""The HTTP client for an MCP server."""

from typing import Any

import httpx2

from ..loopback import is_loopback


class McpHttpClient(httpx2.AsyncClient):
    """Makes a refusal an MCP error that names the status, which the MCP client would leave out."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        response = await super().send(request, **options)
        status = response.status_code
        if status not in (401, 403, 407, 429, 502, 503, 504):
            return response
        await response.aclose()
        message = f"{request.url.host} answered {status} {response.reason_phrase}."
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": status, "message": message}}
        return httpx2.Response(status, json=body, request=request)


def mcp_over_http(transport: Any, url: str, **options: Any) -> Any:
    def client(**given: Any) -> McpHttpClient:
        direct = httpx2.AsyncHTTPTransport() if is_loopback(url) else None
        return McpHttpClient(transport=direct, **given)

    return transport(url, httpx_client_factory=client, **options)

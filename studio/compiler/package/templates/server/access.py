"""Who may call the server."""

import ipaddress
import secrets

from fastapi import HTTPException, Request


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


async def require_access(request: Request) -> None:
    if token := request.app.state.settings.token:
        given = request.headers.get("authorization", "")
        if not secrets.compare_digest(given.encode(), f"Bearer {token}".encode()):
            raise HTTPException(401, "A bearer token is needed.", {"WWW-Authenticate": "Bearer"})
        return
    # However it was started, no other machine and no web page gets in without a token.
    hosts = [request.url.hostname, (request.scope.get("server") or [None])[0]]
    if not all(map(is_loopback, hosts)) or "origin" in request.headers:
        raise HTTPException(403, "Set SERVER_TOKEN to serve anything but local programs.")

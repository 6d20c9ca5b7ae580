"""Lists and fetches threads, from a database or a server."""

from __future__ import annotations

import asyncio

from ...protocol.outside import Fetched, FetchThread, Listing, ListThreads
from ..host import Host
from . import served, stored


async def list_threads(request: ListThreads, host: Host) -> Listing:
    if request.address.kind == "server":
        return await served.list_threads(request)
    return await asyncio.to_thread(stored.list_threads, request)


async def fetch_thread(request: FetchThread, host: Host) -> Fetched | None:
    if request.address.kind == "server":
        return await served.fetch_thread(request)
    return await asyncio.to_thread(stored.fetch_thread, request)

"""Lists and fetches threads, from a database or a server."""

from __future__ import annotations

import asyncio

from ...protocol.remote import Fetched, FetchThread, Listing, ListThreads
from ..host import Host
from . import database_threads, server_threads


async def list_threads(request: ListThreads, host: Host) -> Listing:
    if request.address.kind == "server":
        return await server_threads.list_threads(request)
    return await asyncio.to_thread(database_threads.list_threads, request)


async def fetch_thread(request: FetchThread, host: Host) -> Fetched | None:
    if request.address.kind == "server":
        return await server_threads.fetch_thread(request)
    return await asyncio.to_thread(database_threads.fetch_thread, request)

"""Records what is read from an MCP server, so that a replay need not start or reach it."""

from __future__ import annotations

import contextlib
import functools
import importlib
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from ..compat.patches import Patches
from .masking import public_url
from .recorder import CallRequest, covered
from .tracer import Tracing

_READS = (
    "list_tools",
    "list_prompts",
    "list_resources",
    "list_resource_templates",
    "get_prompt",
    "read_resource",
)


def _server_of(client: Any) -> str:
    """It is empty for a server that is neither a command nor an address."""
    transport: Any = getattr(client, "transport", None)
    if command := getattr(transport, "command", None):
        # The interpreter's path differs from one machine to the next.
        return " ".join(["python" if command == sys.executable else command, *transport.args])
    return public_url(str(getattr(transport, "url", "")))


@contextlib.contextmanager
def _unrecorded() -> Iterator[None]:
    """The tasks that carry a session's requests are made as it opens, and inherit this."""
    token = covered.set(True)
    try:
        yield
    finally:
        covered.reset(token)


def tap_adapter(module: ModuleType, patches: Patches) -> None:
    """In a replay, LangChain's `MCPAdapter` connects only for what the recording lacks."""
    adapter, client_class = module.MCPAdapter, importlib.import_module("fastmcp").Client
    enter, leave = adapter.__aenter__, adapter.__aexit__
    connected: WeakKeyDictionary[Any, bool] = WeakKeyDictionary()

    async def entered(self: Any) -> Any:
        if not ((recorder := Tracing.recorder()) and _server_of(self.client)):
            connected.pop(self.client, None)
            return await enter(self)
        connected[self.client] = not recorder.replaying
        with _unrecorded():
            return self if recorder.replaying else await enter(self)

    async def left(self: Any, *error: Any) -> None:
        if connected.get(self.client, True):
            await leave(self, *error)

    async def read(client: Any, name: str, stock: Any, /, *args: Any, **options: Any) -> Any:
        if not ((recorder := Tracing.recorder()) and client in connected):
            return await stock(client, *args, **options)
        request = {"server": _server_of(client), "method": name, "arguments": [args, options]}
        asked = CallRequest.of("listing", name, request)
        if not recorder.replaying:
            with _unrecorded():
                result = await stock(client, *args, **options)
            recorder.keep(asked, {"result": result})
            return result
        if outcome := recorder.find(asked):
            return outcome["result"]
        async with client:
            return await stock(client, *args, **options)

    patches.replace(adapter, "__aenter__", entered)
    patches.replace(adapter, "__aexit__", left)
    patches.replace(client_class, "call_tool", _blocked(client_class.call_tool))
    for name in _READS:
        tapped = functools.partialmethod(read, name, getattr(client_class, name))
        patches.replace(client_class, name, tapped)


def tap_session(module: ModuleType, patches: Patches) -> None:
    """Where a replay lets an MCP server start, it must see to it that none of its tools runs."""
    patches.replace(module.ClientSession, "call_tool", _blocked(module.ClientSession.call_tool))


def _blocked(call_tool: Any) -> Any:
    @functools.wraps(call_tool)
    async def guarded(owner: Any, name: str, *args: Any, **options: Any) -> Any:
        if (recorder := Tracing.recorder()) and recorder.replaying:
            recorder.block("mcp", name)
        return await call_tool(owner, name, *args, **options)

    return guarded

"""Records the tools that an MCP server lists, so that a replay need not start or reach it."""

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
from .recorder import CallRequest, Recorder, covered
from .tracer import Tracing


def _recorder() -> Recorder | None:
    return tracer.recorder if (tracer := Tracing.find()) else None


def _listing(client: Any) -> CallRequest | None:
    """Returns `None` for a server that is neither a command nor an address."""
    transport = getattr(client, "transport", None)
    if url := getattr(transport, "url", None):
        server = public_url(str(url))
    elif command := getattr(transport, "command", None):
        # The interpreter's path differs from one machine to the next.
        program = "python" if command == sys.executable else command
        server = " ".join([program, *client.transport.args])
    else:
        return None
    return CallRequest.of("listing", "MCP", {"server": server})


@contextlib.contextmanager
def _unrecorded() -> Iterator[None]:
    """The tasks that carry a session's requests are made as it opens, and inherit this."""
    token = covered.set(True)
    try:
        yield
    finally:
        covered.reset(token)


def tap_adapter(module: ModuleType, patches: Patches) -> None:
    """Serves LangChain's `MCPAdapter`. A recording with no list has its server started."""
    adapter, client_class = module.MCPAdapter, importlib.import_module("fastmcp").Client
    enter, leave, ask = adapter.__aenter__, adapter.__aexit__, client_class.list_tools
    tool_class = importlib.import_module("mcp.types").Tool
    connected: WeakKeyDictionary[Any, bool] = WeakKeyDictionary()

    async def entered(self: Any) -> Any:
        recorder, asked = _recorder(), _listing(self.client)
        if not (recorder and asked) or (recorder.replaying and not recorder.holds(asked)):
            connected.pop(self.client, None)
            return await enter(self)
        connected[self.client] = not recorder.replaying
        with _unrecorded():
            return self if recorder.replaying else await enter(self)

    async def left(self: Any, *error: Any) -> None:
        if connected.get(self.client, True):
            await leave(self, *error)

    async def listed(client: Any, *args: Any, **options: Any) -> Any:
        recorder, asked = _recorder(), _listing(client)
        if not (recorder and asked and client in connected):
            return await ask(client, *args, **options)
        if recorder.replaying:
            return list(map(tool_class.model_validate, recorder.take(asked)["tools"]))
        with _unrecorded():
            tools = await ask(client, *args, **options)
        data = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]
        recorder.keep(asked, {"tools": data})
        return tools

    patches.replace(adapter, "__aenter__", entered)
    patches.replace(adapter, "__aexit__", left)
    patches.replace(client_class, "list_tools", listed)


def tap_session(module: ModuleType, patches: Patches) -> None:
    """Where a replay lets an MCP server start, it must see to it that none of its tools runs."""
    call_tool = module.ClientSession.call_tool

    @functools.wraps(call_tool)
    async def guarded(session: Any, name: str, *args: Any, **options: Any) -> Any:
        if (recorder := _recorder()) and recorder.replaying:
            recorder.block("mcp", name)
        return await call_tool(session, name, *args, **options)

    patches.replace(module.ClientSession, "call_tool", guarded)

"""Serves the tools over standard input and output."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import io
from collections.abc import Callable, Mapping
from importlib import metadata
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from studio.cli.arguments import any_target
from studio.cli.driving import new_driver
from studio.cli.finding import latest_thread, stored
from studio.cli.mcp.live import Live
from studio.cli.mcp.replies import Reply
from studio.cli.mcp.tools import TOOLS, Parameter, command_words, input_schema, offered, require_fit
from studio.cli.text import WRONG_CALL
from studio.core.errors import ErrorCode, StudioError
from studio.debugger import following

Invoke = Callable[[list[str]], int]

_INSTRUCTIONS = (
    "Debugs LangGraph agents. Set `breakpoints`, `run`, then `step`, `eval` and `fork`. Tools act "
    "on the target and thread that were used last. A run reports only what changed. Edited code is "
    "loaded by the next call. `run`, `step`, `resume`, `fork` and `blame` make real model and tool "
    "calls; `replay` makes none."
)
_BREAKPOINTS = "Replace the breakpoints of later calls. With no arguments, clear them."
_MORE = "Read the next page of what the last reply left out, or the one that you name."
_PAGE = {"type": "object", "properties": {"page": {"type": "integer", "minimum": 1}}}


class Debugging:
    """What the tools remember between calls."""

    def __init__(
        self, commands: Mapping[str, Any], invoke: Invoke, target: str, live: Live
    ) -> None:
        self._invoke, self._live = invoke, live
        self._declared = {
            name: list(map(Parameter.of, commands[tool.command].params))
            for name, tool in TOOLS.items()
        }
        self._tools = {
            name: _tool(
                name,
                tool.about or commands[tool.command].help,
                input_schema(offered(tool, self._declared[name]), tool.defaults),
                tool.reads,
            )
            for name, tool in TOOLS.items()
        }
        breaks = [each for each in self._declared["run"] if each.is_breakpoint]
        self._tools["breakpoints"] = _tool("breakpoints", _BREAKPOINTS, input_schema(breaks, {}))
        self._tools["more"] = _tool("more", _MORE, _PAGE, reads=True)
        self._place: dict[str, Any] = {"target": target}
        self._thread: str | None = None
        self._breakpoints: dict[str, Any] = {}
        self._pages: list[str] = []
        self._page_read = 0
        self._turn = asyncio.Lock()

    async def list_tools(self, context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(self._tools.values()))

    async def call_tool(
        self, context: Any, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        values = {
            name: value for name, value in (call.arguments or {}).items() if value is not None
        }
        try:
            if call.name not in self._tools:
                raise StudioError(ErrorCode.REQUEST, "There is no tool “{name}”.", name=call.name)
            require_fit(self._tools[call.name].input_schema, values)
            async with self._turn:
                text, failed = await self._answer(call.name, values)
        except StudioError as error:
            text, failed = Reply(f"Error: {error}").first, True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    async def _answer(self, name: str, values: dict[str, Any]) -> tuple[str, bool]:
        if name == "more":
            return self._page(values.get("page", self._page_read + 1)), False
        if name == "breakpoints":
            self._breakpoints = values
            return f"Breakpoints: {values or 'none'}.", False
        tool = TOOLS[name]
        place = {"target": values["target"]} if "target" in values else self._place
        place = place | {key: values[key] for key in values.keys() & {"graph"}}
        points = {} if "times" in values else self._breakpoints  # Reruns do not pause.
        given = {**tool.defaults, **points, **place, **values}
        thread = self._thread if place == self._place else None
        if tool.on_thread and any(each.name == "thread" for each in self._declared[name]):
            thread = given["thread"] = values.get("thread") or thread or await _latest(place)
        self._live.task = None
        text, status = await self._run([tool.command, *command_words(self._declared[name], given)])
        if status != WRONG_CALL:
            session = self._live.session if self._live.task else None
            self._place = place
            self._thread = session.thread.id if session and session.thread.events else thread
            if self._thread:
                target = any_target(place["target"], place.get("graph"))
                following.point_at(target, self._thread, values.get("at", "") if tool.reads else "")
        reply = Reply(text.strip() or "Done.")
        self._pages, self._page_read = reply.pages, 0
        return reply.first, status == WRONG_CALL

    async def _run(self, words: list[str]) -> tuple[str, int]:
        new_driver.set(self._live.driver)
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            running = asyncio.ensure_future(asyncio.to_thread(self._invoke, words))
            try:
                status = await asyncio.shield(running)
            except asyncio.CancelledError:
                with anyio.CancelScope(shield=True):
                    await self._stop(running)
                raise
        return output.getvalue(), status

    async def _stop(self, running: asyncio.Future[int]) -> None:
        """A call that the client gives up on stops its run, which can be resumed."""
        while not running.done():
            self._live.cancel()
            await asyncio.wait([running], timeout=0.1)
        with contextlib.suppress(asyncio.CancelledError, concurrent.futures.CancelledError):
            running.result()

    def _page(self, number: int) -> str:
        count = len(self._pages)
        if number > count:
            raise StudioError(ErrorCode.REQUEST, "{count} page(s) were left out.", count=count)
        self._page_read = number
        return f"{self._pages[number - 1]}\n[Page {number} of {count}.]"


async def _latest(place: Mapping[str, Any]) -> str:
    with stored(place["target"], place.get("graph")) as backend:
        return await latest_thread(backend)


def _tool(name: str, about: str, schema: dict[str, Any], reads: bool = False) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=reads)
    return types.Tool(name=name, description=about, input_schema=schema, annotations=hints)


async def serve(
    commands: Mapping[str, Any], invoke: Invoke, target: str, python: str | None
) -> None:
    live = Live(python)
    debugging = Debugging(commands, invoke, target, live)
    server = Server(
        "sgstudio",
        version=metadata.version("stategraph-studio"),
        instructions=_INSTRUCTIONS,
        on_list_tools=debugging.list_tools,
        on_call_tool=debugging.call_tool,
    )
    try:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
    finally:
        await live.close()

"""An MCP server's tools, under names and with results that every model takes."""

import base64
import json
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fastmcp import Client
from langchain_core.tools import ToolException

from .mcp_sessions import McpSession, mcp_sessions
from .schema_tool import SchemaTool


def block_text(block: dict[str, Any]) -> str:
    sort = block.get("mime_type") or block["type"]
    if "url" in block:
        return f"[Link to {block['url']} ({sort})]"
    if "base64" in block and (sort.startswith("text/") or sort == "application/json"):
        return base64.b64decode(block["base64"]).decode(errors="replace")
    return str(block.get("text", f"[Attachment: {sort}]"))


@dataclass
class McpServer:
    name: str
    transport: Callable[[], Any]
    timeout: float
    clean: Callable[[str], str]
    only: Sequence[str] = ()
    taken: Sequence[str] = ()
    """The names of the other tools that a model gets with these."""
    after: Sequence["McpServer"] = ()
    """The servers whose tools keep a name that this one has too."""

    async def tools(self) -> list[Any]:
        sessions, listed = mcp_sessions.current()
        if self.name not in listed:
            taken = set(self.taken)
            for other in self.after:
                taken.update(tool.name for tool in await other.tools())
            tools = [SchemaTool(**dict(each)) for each in await self._offered(sessions)]
            own = {tool.name for tool in tools}
            for each in tools:
                each.name = self._free_name(each.name, taken, own)
                taken.add(each.name)
                each.coroutine = self._readable(each.coroutine)
                each.handle_tool_error = self._failure
                each.metadata = {**(each.metadata or {}), "mcp_server": self.name}
            listed[self.name] = tools
        return listed[self.name]

    async def _offered(self, sessions: dict[str, McpSession]) -> list[Any]:
        if self.name not in sessions or sessions[self.name].task.done():
            client = Client(self.transport(), timeout=self.timeout, init_timeout=self.timeout)
            sessions[self.name] = McpSession(client)
        try:
            tools = await sessions[self.name].list_tools()
        except Exception as error:
            why = self.clean(str(error) or type(error).__name__)
            raise ConnectionError(f"The MCP server {self.name} gave no tools: {why}") from error
        names = [tool.name for tool in tools]
        if unknown := [name for name in self.only if name not in names]:
            raise ValueError(
                f"The MCP server {self.name} has no tool called {', '.join(unknown)}. "
                f"It has: {', '.join(names) or 'none'}."
            )
        return [tool for tool in tools if not self.only or tool.name in self.only]

    def _failure(self, error: Exception) -> str:
        return self.clean(f"{error} {error.__cause__ or ''}".strip())

    def _free_name(self, name: str, taken: set[str], own: set[str]) -> str:
        """Models take a letter or _ and then up to 63 letters, digits, _ and -."""
        plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
        longer = re.sub(r"[^A-Za-z0-9_-]", "_", f"{self.name}_{name}")
        for each in (plain, longer) if name.isascii() else ():
            is_free = each not in taken and (each == name or each not in own)
            if is_free and re.fullmatch(r"[A-Za-z_].{0,63}", each):
                return each
        return f"mcp_{longer[-51:]}_{zlib.crc32(f'{self.name} {name}'.encode()):08x}"

    @staticmethod
    def _readable(call: Any) -> Callable[..., Any]:
        """Most vendors take only text as a tool's result, so files go in its artifact."""

        async def run(**arguments: Any) -> tuple[str, dict[str, Any] | None]:
            try:
                blocks, artifact = await call(**arguments)
            except NotImplementedError as error:
                raise ToolException(f"The tool ran, but its result is lost. {error}") from None
            lines = [block_text(block) for block in blocks]
            if artifact and not any(block.get("text") for block in blocks):
                lines.append(json.dumps(artifact["structured_content"], ensure_ascii=False))
            if files := [block for block in blocks if "base64" in block]:
                artifact = {**(artifact or {}), "attachments": files}
            return "\n".join(lines) or "The tool ran, and returned nothing.", artifact

        return run

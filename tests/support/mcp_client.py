"""The MCP SDK's own client, connected to a real `sgstudio mcp`."""

import contextlib
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


class Agent:
    def __init__(self, session):
        self.session = session

    async def call(self, tool, **arguments):
        result = await self.session.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    async def refused(self, tool, **arguments):
        result = await self.session.call_tool(tool, arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@contextlib.asynccontextmanager
async def coding_agent(*arguments, folder):
    words = ["-m", "studio.cli", "mcp", *map(str, arguments)]
    server = StdioServerParameters(
        command=sys.executable, args=words, env=dict(os.environ), cwd=folder
    )
    async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as session:
        await session.initialize()
        yield Agent(session)

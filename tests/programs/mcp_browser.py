"""A stdio server on the `mcp` package's own classes, which remembers a page as a browser does."""

import os
from pathlib import Path

from mcp.server.mcpserver import MCPServer

server, pages = MCPServer("Browser", log_level="ERROR"), []


@server.tool()
def open_page(name: str) -> str:
    pages.append(name)
    return "Opened."


@server.tool()
def read_page() -> str:
    return pages[-1] if pages else "No page is open."


if __name__ == "__main__":
    with Path("started").open("a") as started:
        print(os.getpid(), file=started)
    server.run()

"""A small MCP server over stdio."""

from fastmcp import FastMCP

STOCK = {"teapot": 7, "cup": 40}
server = FastMCP("Stock")


@server.tool
def in_stock(item: str) -> int:
    """How many of an item the shop has."""
    return STOCK.get(item.lower().removesuffix("s"), 0)


@server.tool
def reserve(item: str) -> str:
    """Put one of an item aside for the customer."""
    return f"One {item} is put aside." if in_stock(item) else f"There is no {item}."


if __name__ == "__main__":
    server.run(show_banner=False, log_level="ERROR")

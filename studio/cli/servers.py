"""The command that adds MCP servers to a project."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from studio.cli.arguments import AsJson, TargetText
from studio.cli.finding import open_target
from studio.documents.locating import locate
from studio.documents.servers import config_text, read_servers


def add_mcp(
    target: TargetText,
    file: Annotated[
        str, Argument(metavar="FILE", help="A file of mcpServers JSON, or - for standard input.")
    ],
    as_json: AsJson = False,
) -> None:
    """Add MCP servers to a project's tools. Their keys go to the keyring or to .env."""
    document = open_target(locate(target))
    servers = read_servers(document, sys.stdin.read() if file == "-" else config_text(Path(file)))
    places = servers.save_keys(document)
    names = [tool.name for tool in servers.add(document)]
    document.save()
    if as_json:
        print(json.dumps({"tools": names, "keys": places}, ensure_ascii=False))
        return
    print(f"Added {', '.join(names)}. To use one, list it in the tools of a node.")
    for variable, place in places.items():
        print(f"{variable} is kept in {'the keyring' if place == 'keyring' else place}.")

"""The command that tries a query on a project's documents."""

from __future__ import annotations

import asyncio
import json
import sys
import textwrap
from typing import Annotated

from typer import Argument, Option

from studio.cli.arguments import AsJson, TargetText
from studio.cli.graphs import open_target
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.parts import indexed_parts, search_folder
from studio.documents import locate


def search(
    target: TargetText,
    query: Annotated[str, Argument(metavar="QUERY", help="What to search for.")],
    part: Annotated[
        str | None, Option("--in", metavar="NAME", help="Which Retrieve node or tool to use.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print the passages that a Retrieve node or tool finds, without running the graph."""
    document = open_target(locate(target))
    parts = indexed_parts(document.project, document.kinds)
    if not parts:
        raise StudioError(ErrorCode.REQUEST, "It has no Retrieve node or tool.")
    if part not in parts and (part or len(parts) > 1):
        raise StudioError(
            ErrorCode.REQUEST, "Name one of these with --in: {names}.", names=", ".join(parts)
        )
    found = asyncio.run(search_folder(document.target, parts[part or min(parts)], query))
    for cause in found.unreadable:
        print(f"Left out: {cause}.", file=sys.stderr)
    if as_json:
        print(json.dumps(found.passages, ensure_ascii=False))
        return
    for passage in found.passages:
        page = f", page {passage['page']}" if "page" in passage else ""
        print(f"{passage['source']}{page} (score {passage['score']})")
        print(textwrap.indent(passage["text"], "  "), end="\n\n")
    if not found.passages:
        print("Nothing was found.")

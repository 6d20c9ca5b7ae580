"""The table of commands, and how a user's mistake becomes a sentence and an exit status."""

from __future__ import annotations

import asyncio
import functools
import importlib.util
import pkgutil
import sys
from importlib import resources
from pathlib import Path
from typing import Annotated, Any

import typer

from studio.cli.arguments import GraphName
from studio.cli.text import WRONG_CALL, error_json
from studio.core.errors import ErrorCode, StudioError
from studio.core.hints import did_you_mean
from studio.debugger.backends.remote.target import remote_target
from studio.documents.locating import locate
from studio.protocol.addresses import without_passwords

INTERRUPTED = 130


def open_editor(
    target: Annotated[str | None, typer.Argument(help="What to open.")] = None,
    graph: GraphName = None,
) -> int:
    """Open the editor. The word `open` may be left out."""
    from studio.ui.app import launch  # It leads to Qt, which no other command needs.

    if target and (remote := remote_target(target, graph)):
        return launch.main(remote)
    return launch.main(locate(target, graph) if target and graph else target)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata  # It is slow to import, and few commands need it.

        print(metadata.version("stategraph-studio"))
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Print the version.")
    ] = False,
) -> None:
    """Draw, run, step and rewind LangGraph agents.

    TARGET is a project folder, a graph.toml, file.py:name or a langgraph.json. To run or read
    threads it may be a LangGraph server's URL, and to read them a SQLite file or postgresql:// URL.
    """


def serve_mcp(
    target: Annotated[
        str, typer.Argument(help="What tools act on, until one names another.")
    ] = ".",
    python: Annotated[
        str | None, typer.Option(metavar="PATH", help="The interpreter that runs graphs.")
    ] = None,
) -> None:
    """Serve the debugger to a coding agent, over MCP on standard input and output."""
    if not importlib.util.find_spec("mcp"):
        raise StudioError(
            ErrorCode.UNSUPPORTED, 'This needs the extra “mcp”: in a clone, pip install ".[mcp]".'
        )
    from studio.cli.mcp.server import serve

    asyncio.run(serve(_parser().commands, invoke, target, python))


def skill() -> None:
    """Print a skill file that teaches a coding agent to debug with these commands."""
    print((resources.files("studio.cli.mcp") / "SKILL.md").read_text("utf-8"), end="")


COMMANDS = {
    "open": "app:open_editor",
    "check": "graphs:check",
    "graph": "graphs:graph",
    "graphs": "graphs:graphs",
    "export": "graphs:export",
    "add-mcp": "servers:add_mcp",
    "run": "runs:run",
    "resume": "runs:resume",
    "fork": "forking:fork",
    "blame": "experiments.commands:blame",
    "experiments": "experiments.commands:experiments",
    "try": "runs:try_node",
    "eval": "runs:evaluate",
    "search": "parts:search",
    "models": "parts:models",
    "exec": "programs.command:execute",
    "replay": "calls.replaying:replay",
    "test": "cases.running:test",
    "cases": "cases.keeping:cases",
    "trace": "calls.tracing:trace",
    "playground": "calls.playground:playground",
    "share": "calls.sharing:share",
    "versions": "versions:versions",
    "history": "threads:history",
    "state": "threads:state",
    "compare": "comparing.runs:compare",
    "threads": "threads:threads",
    "copy": "copying:copy",
    "mcp": "app:serve_mcp",
    "skill": "app:skill",
}
"""The module and function of each. A command imports only its own."""


@functools.cache
def _parser(*names: str) -> Any:
    """It knows the commands that are named, or else all."""
    app = typer.Typer(add_completion=False, callback=_options, rich_markup_mode=None)
    for name in names or COMMANDS:
        command = pkgutil.resolve_name(f"studio.cli.{COMMANDS[name]}")
        # What follows the first word of a program's command is that command's own.
        app.command(name, context_settings={"allow_interspersed_args": name != "exec"})(command)
    return typer.main.get_command(app)


def invoke(arguments: list[str]) -> int:
    first = arguments[0]
    opens = first not in COMMANDS and not first.startswith("-")
    try:
        if opens and not Path(first).exists() and first.isalpha():
            hint = did_you_mean(first, COMMANDS) or "See sgstudio --help."
            raise StudioError(
                ErrorCode.REQUEST,
                "“{word}” is neither a command nor a folder. {hint}",
                word=first,
                hint=hint,
            )
        words = ["open"] * opens + arguments
        parser = _parser(words[0]) if words[0] in COMMANDS else _parser()
        status = parser(words, prog_name="sgstudio", standalone_mode=False)
    except typer.TyperException as error:
        message = without_passwords(error.format_message(), arguments)
        return _fail(ErrorCode.REQUEST, message, arguments)
    except StudioError as error:
        return _fail(error.code, str(error), arguments)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    return int(status or 0)


def _fail(code: ErrorCode, message: str, arguments: list[str]) -> int:
    if "--json" in arguments and arguments[0] != "exec":
        print(error_json(code, message))
    print(f"Error: {message}", file=sys.stderr)
    return WRONG_CALL

"""The command that copies a thread out of a LangGraph database."""

from __future__ import annotations

import asyncio
import contextlib
import json
from typing import Annotated

from typer import Argument

from studio.cli.arguments import AsJson, GraphName, TargetText, ThreadId
from studio.cli.graphs import open_target
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.opening import open_backend, remote_backend
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.copying import copy_thread
from studio.debugger.backends.remote.target import remote_target
from studio.debugger.program import Program
from studio.documents import locate


def copy(
    database: Annotated[
        str, Argument(metavar="DATABASE", help="A LangGraph SQLite file or a postgresql:// URL.")
    ],
    target: TargetText,
    thread: ThreadId,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> None:
    """Copy a thread out of a database, to step and fork it against TARGET's code."""
    if not (origin := remote_target(database)):
        raise StudioError(
            ErrorCode.REQUEST, "DATABASE must be a SQLite file or a postgresql:// URL."
        )
    found = locate(target, graph)
    try:
        program = open_target(found).program() if found.is_project else Program(found)
    except StudioError as error:
        if error.code != ErrorCode.COMPILE:
            raise
        raise StudioError(
            ErrorCode.REQUEST, "Put the project right first. {error}", error=error
        ) from None
    with (
        contextlib.closing(remote_backend(RemoteConnection(origin.address))) as remote,
        contextlib.closing(open_backend(found)) as local,
    ):
        local.require(Ability.LOCAL_CODE)
        made = asyncio.run(copy_thread(remote, thread, local.history, program))
    print(json.dumps({"thread": made}) if as_json else f"Copied as thread {made} of {target}.")

"""The command that copies a thread out of a LangGraph database or a data folder."""

from __future__ import annotations

import asyncio
import contextlib
import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from studio.cli.arguments import AsJson, GraphName, TargetText, ThreadId
from studio.cli.finding import open_target
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.data_folder import DataFolderBackend
from studio.debugger.backends.opening import open_backend, remote_backend
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.copying import copy_thread
from studio.debugger.backends.remote.target import remote_target
from studio.debugger.program import Program
from studio.documents.locating import locate
from studio.target import DataFolder, Target, is_data_folder


def copy(
    database: Annotated[
        str,
        Argument(metavar="DATABASE", help="A data folder, a SQLite file or a postgresql:// URL."),
    ],
    target: TargetText,
    thread: ThreadId,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> None:
    """Take a thread from a database or a data folder, to step and fork it on TARGET."""
    if is_data_folder(folder := Path(database).expanduser().resolve()):
        made = _hand_over(folder, thread, locate(target, graph))
        said = f"The thread {made} is now one of {target}."
    else:
        made = _copy(database, thread, target, graph)
        said = f"Copied as thread {made} of {target}."
    print(json.dumps({"thread": made}) if as_json else said)


def _hand_over(folder: Path, thread_id: str, target: Target) -> str:
    open_target(target).program()  # This refuses an entry that cannot be run.
    with (
        contextlib.closing(DataFolderBackend(DataFolder.at(folder))) as recorded,
        contextlib.closing(open_backend(target)) as local,
    ):
        recorded.hand_over(recorded.history.load(thread_id), local)
    return thread_id


def _copy(database: str, thread: str, target: str, graph: str | None) -> str:
    if not (origin := remote_target(database)):
        raise StudioError(
            ErrorCode.REQUEST,
            "DATABASE must be a data folder, a SQLite file or a postgresql:// URL.",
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
        return asyncio.run(copy_thread(remote, thread, local.history, program))

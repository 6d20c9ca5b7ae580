"""Where a coding agent is looking, noted in the data folder for a window that follows it."""

from __future__ import annotations

import contextlib
import json
import uuid
from pathlib import Path
from typing import NamedTuple

from studio.core.files import write_atomically
from studio.target import Target


class Look(NamedTuple):
    thread: str
    checkpoint: str
    """The end of a checkpoint's id. It is empty for the present."""
    call: str
    """It differs for each call of a tool."""


def point_at(target: Target, thread: str, checkpoint: str) -> None:
    look = Look(thread, checkpoint, uuid.uuid4().hex)
    if target.data_folder.is_dir():
        with contextlib.suppress(OSError):  # The agent's call has been carried out all the same.
            write_atomically(_file(target), json.dumps(look).encode())


def latest_look(target: Target) -> Look | None:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return Look(*map(str, json.loads(_file(target).read_bytes())))
    return None


def _file(target: Target) -> Path:
    return target.data_folder / "agent.json"

"""Opens the channel to the window, from the program's side."""

from __future__ import annotations

import os
import sys
from multiprocessing.connection import Client
from pathlib import Path

from ...protocol.attached import Connection

if sys.platform == "win32":
    from ..owner_pipe import is_own


def connect(address: str) -> Connection:
    """Once the window has closed, anyone may listen at its address, and could send code to run."""
    connection = Client(address)
    if sys.platform == "win32":
        is_ours = is_own(connection.fileno())
    else:
        is_ours = Path(address).parent.lstat().st_uid == os.geteuid()
    if not is_ours:
        connection.close()
        raise PermissionError(f"Another user listens at {address}.")
    return connection

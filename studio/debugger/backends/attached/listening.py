"""The place at which programs find the window. Only the user can open it."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
import threading
import uuid
from collections.abc import Callable
from multiprocessing.connection import Client, Listener
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.protocol.attached import Connection

if sys.platform == "win32":
    from studio.hosted.owner_pipe import OwnerPipeListener
else:
    from studio.protocol.attached import clear_abandoned, lock_folder

_PREFIX = "sgstudio-ui-"
_BACKLOG = 128
"""All the workers of a server may start at once."""


class PrivateListener:
    def __init__(self, connected: Callable[[Connection], None]) -> None:
        """`connected` is called on a thread of the listener's."""
        self._connected, self._closed = connected, False
        self._owned = contextlib.ExitStack()
        folder = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        self.folder = Path(self._owned.enter_context(folder))
        """Nobody else can enter it."""
        try:
            if sys.platform == "win32":
                self.address = rf"\\.\pipe\sgstudio-{uuid.uuid4().hex}"
                self._listener = OwnerPipeListener(self.address)
            else:
                self.address = str(self.folder / "socket")
                self._owned.callback(os.close, lock_folder(self.folder))
                for left in self.folder.parent.glob(f"{_PREFIX}*/socket"):
                    clear_abandoned(left)
                self._listener = Listener(self.address, "AF_UNIX", _BACKLOG)
        except OSError as error:
            self._owned.close()
            raise StudioError(
                ErrorCode.REQUEST,
                "The window cannot listen at {address}: {cause}. Set TMPDIR to another folder.",
                address=self.address,
                cause=error.strerror or error,
            ) from None
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            with contextlib.suppress(OSError):  # Its folder may have been cleared away.
                Client(self.address).close()  # Nothing else ends a wait in `accept`.
                self._accepting.join()
            with contextlib.suppress(OSError):
                self._listener.close()
            self._owned.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while not self._closed:
                connection = self._listener.accept()
                if self._closed:
                    connection.close()
                else:
                    self._connected(connection)

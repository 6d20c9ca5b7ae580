"""A command that the window has started. It outlives the window."""

from __future__ import annotations

import asyncio
import codecs
import contextlib
import os
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.hosted.environment import recorded_cmd_line, recorded_line

_POLL_SECONDS = 0.1
_GRACE = 3
_AT_ONCE = 1 << 18


class ShellCommand:
    def __init__(self, line: str, folder: Path, env: Mapping[str, str], private: Path) -> None:
        """Its output goes to a file in `private`, since a pipe would break with the window."""
        self.line = line
        file = private / uuid.uuid4().hex
        try:
            with file.open("ab") as output:
                self._process = subprocess.Popen(
                    recorded_cmd_line(line) if sys.platform == "win32" else recorded_line(line),
                    shell=True,
                    cwd=folder,
                    env={"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8", **env},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            self._output = file.open("rb", buffering=0)
        except (OSError, ValueError) as error:
            raise StudioError(
                ErrorCode.REQUEST,
                "The command cannot be started in {folder}: {cause}.",
                folder=folder,
                cause=getattr(error, "strerror", error),
            ) from None
        with contextlib.suppress(OSError):  # Windows keeps the name for as long as it is open.
            file.unlink()

    @property
    def status(self) -> int | None:
        """Its exit status, or `None` while it runs."""
        return self._process.poll()

    async def follow(self, show: Callable[[str], None]) -> None:
        """Pass on what it prints, until it ends."""
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        while not self._output.closed:
            status = self.status
            if data := self._output.read(_AT_ONCE):
                show(decode(data))
            if len(data) < _AT_ONCE and status is not None:
                return
            await asyncio.sleep(_POLL_SECONDS if len(data) < _AT_ONCE else 0)

    def close(self) -> None:
        self._output.close()

    async def stop(self) -> None:
        """Do what Ctrl+C does. Whatever that has not ended after a while is killed."""
        if self.status is not None:
            return
        import psutil  # It is slow to import, and every window loads this module.

        def lives(process: psutil.Process) -> bool:
            with contextlib.suppress(psutil.Error):
                return process.status() != psutil.STATUS_ZOMBIE
            return False

        with contextlib.suppress(psutil.Error, OSError):
            shell = psutil.Process(self._process.pid)
            processes = [*shell.children(recursive=True), shell]
            if sys.platform != "win32":
                os.killpg(shell.pid, signal.SIGINT)
                deadline = time.monotonic() + _GRACE
                while any(map(lives, processes)) and time.monotonic() < deadline:
                    await asyncio.sleep(_POLL_SECONDS)
            for process in processes:
                with contextlib.suppress(psutil.Error):
                    process.kill()
        await asyncio.to_thread(self._process.wait)

"""Finds a runner's interpreter and starts it. It imports little, so a command can do that first."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.target import Target

_BOOT = Path(__file__).parents[3] / "runner" / "boot.py"
_HIDDEN_AND_SUSPENDED = 0x08000004
_ENVIRONMENTS = (".venv", "venv")
_INTERPRETERS = ("bin/python", "Scripts/python.exe")


def find_python(target: Target) -> str:
    """The project's own interpreter if it has one, else the editor's."""
    for folder in (target.folder, *target.folder.parents):
        for python in (folder / env / name for env in _ENVIRONMENTS for name in _INTERPRETERS):
            if os.access(python, os.X_OK):
                return str(python)
        if target.is_project or (folder / ".git").exists() or (folder / "pyproject.toml").exists():
            break
        if folder.parent in (Path.home(), Path(folder.anchor)):
            break
    return sys.executable


class RunnerProcess:
    def __init__(self, python: str, env: Mapping[str, str] | None = None) -> None:
        self.python = python
        try:
            self.popen = subprocess.Popen(
                [python, str(_BOOT)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, **(env or {})},
                start_new_session=True,
                creationflags=_HIDDEN_AND_SUSPENDED if sys.platform == "win32" else 0,
            )
        except OSError as error:
            raise StudioError(
                ErrorCode.INTERPRETER,
                "The interpreter {python} cannot be started: {cause}.",
                python=python,
                cause=error.strerror,
            ) from None
        if sys.platform == "win32":
            from studio.debugger.backends.local.job import WindowsJob  # It is Windows-only.

            self._job = WindowsJob(self.popen.pid)

    def end(self) -> None:
        """End it, with all that it started."""
        if sys.platform in ("linux", "win32"):
            self.popen.terminate()  # Its reaper or its job does the rest.
            return

        import psutil  # Only macOS needs it here.

        with contextlib.suppress(psutil.Error):
            runner = psutil.Process(self.popen.pid)
            runner.suspend()  # It must start nothing while we look.
            for child in runner.children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
        self.popen.kill()

    def wait(self) -> None:
        """Wait until it has ended, and end what it has left behind."""
        self.popen.wait()
        if sys.platform == "win32":
            self._job.close()
        else:
            with contextlib.suppress(OSError):
                os.killpg(self.popen.pid, signal.SIGKILL)

"""The line that a program prints if its runs were not all recorded, or a fork is in its way."""

import contextlib
import os


def say(problem: str) -> None:
    """A test runner may have replaced `sys.stderr`, or closed it."""
    with contextlib.suppress(OSError):
        os.write(2, ("sgstudio exec " + problem + "\n").encode(errors="replace"))

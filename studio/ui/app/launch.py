"""Starts the window."""

from __future__ import annotations

import builtins
import ctypes
import gc
import importlib
import os
import re
import sys
from collections.abc import Callable
from typing import Any

from studio.protocol import wire
from studio.protocol.attached import Launch
from studio.target import Target

_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_PACKAGES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def main(
    target: Target | Launch | str | None, shown: Callable[[Any], None] = lambda window: None
) -> int:
    """Run the window until it is closed. Returns the exit status."""
    if problem := missing_libraries() or _missing_display():
        print(problem, file=sys.stderr)
        return 2
    gc.disable()  # The window's `Collector` takes over.
    _load_qt()
    from studio.ui.app.window import run

    run(target, shown)
    return 0


def attend() -> int:
    """Run the window for `sgstudio exec`, which waits to be told where it listens."""

    def shown(window: Any) -> None:
        if window.editor is None:
            print(*window.page.notices.texts, flush=True)
            window.closed.set()
            return
        address = window.editor.workspace.document.processes.listener.address
        os.write(1, b"\0" + os.fsencode(address))
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)

    return main(wire.decode(sys.stdin.buffer.read()), shown)


def missing_libraries(display: bool = True) -> str | None:
    """What to install before Qt can start. Qt itself would abort without naming a package."""
    if sys.platform != "linux":
        return None
    wanted = _PACKAGES | (_X11_PACKAGES if display and _platform() == "xcb" else {})
    packages = dict.fromkeys(package for name, package in wanted.items() if not _loads(name))
    if not packages:
        return None
    return (
        "Qt needs system libraries that are not installed. On Debian or Ubuntu, run:\n"
        f"  sudo apt install {' '.join(packages)}"
    )


def _load_qt() -> None:
    """PySide would read the source of every later import, for a `__feature__` that we never use."""
    plain_import = builtins.__import__
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = plain_import


def _missing_display() -> str | None:
    if sys.platform == "linux" and _platform() == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no display to open the window on. See sgstudio --help for what works here."
    return None


def _platform() -> str:
    default = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    return re.split("[:;]", os.environ.get("QT_QPA_PLATFORM") or default)[0]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True

"""Lets an IDE step through a node's Python lines."""

from __future__ import annotations

import os
from collections.abc import Callable

from ..core.errors import ErrorCode, StudioError
from ..protocol.events import Printed

LOOPBACK = "127.0.0.1"


def wait(port: int, send: Callable[[Printed], None]) -> None:
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
    import debugpy

    debugpy.configure(subProcess=False)
    try:
        debugpy.listen((LOOPBACK, port))
    except RuntimeError as error:
        raise StudioError(
            ErrorCode.REQUEST,
            "debugpy cannot listen on port {port}: {error}. Choose another.",
            port=port,
            error=error,
        ) from None
    send(Printed("", f"Waiting for an IDE to attach to {LOOPBACK}:{port}\n", True, kept=False))
    debugpy.wait_for_client()

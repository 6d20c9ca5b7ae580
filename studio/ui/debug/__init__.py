"""Everything in the window about running. Panels follow a `RunView` and act through `Runs`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from studio.ui.debug.debugger import Debugger
    from studio.ui.shell import Shell

WARM_MS = 400
"""How long after a document is shown its spare runner starts."""


def install(shell: Shell) -> Debugger:
    from studio.ui.debug.debugger import Debugger

    return Debugger(shell, WARM_MS)

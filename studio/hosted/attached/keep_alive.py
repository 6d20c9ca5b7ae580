"""Makes a process wait for the window where it would end, so that its runs can still be forked."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Any

from ...core.text import Text
from .window import Window

CurrentWindow = Callable[[], Window]


def at_exit(window: CurrentWindow) -> None:
    reason = Text("The program is kept alive at its exit.")
    if (3, 12) <= sys.version_info < (3, 12, 3):
        reason = Text(
            "The program is at its exit, where its Python starts no thread. A fork there needs "
            "3.12.3 or newer."
        )

    def wait() -> None:
        with contextlib.suppress(KeyboardInterrupt):
            window().keep_alive(reason)

    # By the time of `atexit`, no thread pool takes work. These are called before, last first.
    threading._register_atexit(wait)  # type: ignore[attr-defined]


def at_failure(window: CurrentWindow) -> None:
    """A plugin that is named in the environment would fail each pytest that cannot import it."""
    if (pytest := sys.modules.get("pytest")) is None:
        return
    plugin, stock = _FailedTests(window), pytest.TestReport.from_item_and_call

    def report(cls: type, item: Any, call: Any) -> Any:
        if not item.config.pluginmanager.is_registered(plugin):
            item.config.pluginmanager.register(plugin, "sgstudio")
        return stock.__func__(cls, item, call)

    pytest.TestReport.from_item_and_call = classmethod(report)


class _FailedTests:
    def __init__(self, window: CurrentWindow) -> None:
        self._window = window

    def pytest_exception_interact(self, node: Any) -> None:
        """Here `--pdb` would stop, with the test's fixtures not yet torn down."""
        window, test = self._window(), node.nodeid
        if window.last_test.startswith(f"{test} ("):
            window.keep_alive(Text("The program is kept alive, as {test} failed.", test=test))

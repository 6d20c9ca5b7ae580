"""Starts to record once LangGraph has been imported, or says at the exit why it could not.

Old versions of Python must be able to read this file, in order to say so.
"""

import atexit
import contextlib
import importlib
import sys
from typing import Any

from .report import say

_PACKAGES = ("langgraph", "langchain")


class _ImportWatcher:
    """The engine imports LangGraph too, so it waits for the end of the outermost import."""

    def __init__(self) -> None:
        self._depth = 0

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if self._depth or name.partition(".")[0] not in _PACKAGES:
            return None
        finders = [x for x in sys.meta_path if x is not self and hasattr(x, "find_spec")]
        spec = next(filter(None, (x.find_spec(name, path, target) for x in finders)), None)
        if spec and hasattr(spec.loader, "exec_module"):
            self._follow(spec.loader)
        return spec

    def _follow(self, loader: Any) -> None:
        run = loader.exec_module

        def run_and_start(module: Any) -> None:
            vars(loader).pop("exec_module", None)
            self._depth += 1
            try:
                run(module)
            finally:
                self._depth -= 1
            if not self._depth and "langgraph.pregel" in sys.modules and self in sys.meta_path:
                sys.meta_path.remove(self)
                _start()

        loader.exec_module = run_and_start


def wait() -> _ImportWatcher:
    watcher = _ImportWatcher()
    sys.meta_path.insert(0, watcher)
    return watcher


def _start() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        _refuse("It needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ".")
        return
    version = "?"
    with contextlib.suppress(Exception):
        version = importlib.import_module("importlib.metadata").version("langgraph")
    if version.startswith("0."):
        _refuse("It needs LangGraph 1.0 or newer, and this is " + version + ".")
        return
    try:
        importlib.import_module(".start", __package__).start()
    except Exception as error:
        _refuse("It does not work with LangGraph " + version + " (" + repr(error) + ").")


def _refuse(why: str) -> None:
    atexit.register(say, "recorded nothing in " + sys.executable + ". " + why)

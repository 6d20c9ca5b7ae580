"""Taps each library that makes calls, once the program has imported it."""

from __future__ import annotations

import functools
import importlib.abc
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import call_taps, http_tap

_TAPS: dict[str, Callable[[ModuleType], None]] = {
    "httpx": http_tap.tap_httpx,
    "httpx2": http_tap.tap_httpx,
    "requests.adapters": http_tap.tap_requests,
    "langchain_core.tools.base": call_taps.tap_tools,
    "langchain_core.language_models.chat_models": call_taps.tap_models,
}


@functools.cache
def install() -> None:
    for name, tap in _TAPS.items():
        if name in sys.modules:
            tap(sys.modules[name])
    sys.meta_path.insert(0, _TapOnImport())


class _TapOnImport(importlib.abc.MetaPathFinder):
    """Importing them all ahead would slow the start of a graph that uses none."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name not in _TAPS:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec: Any = next(filter(None, (f.find_spec(name, path, target) for f in others)), None)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_tap(module: ModuleType) -> None:
                run(module)
                _TAPS[name](module)

            spec.loader.exec_module = run_and_tap
        return spec

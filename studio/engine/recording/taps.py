"""Taps each library that makes calls, once the program has imported it."""

from __future__ import annotations

import importlib.abc
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ..compat.connections import GRPC_MODULES
from ..compat.patches import Patches
from . import call_taps, connection_tap, http_tap, live_tokens, mcp_taps, request_changes, tool_taps


def _tap_models(module: ModuleType, patches: Patches) -> None:
    live_tokens.tap_models(module, patches)
    call_taps.tap_models(module, patches)


_TAPS: dict[str, Callable[[ModuleType, Patches], None]] = {
    "httpx": http_tap.tap_httpx,
    "httpx2": http_tap.tap_httpx,
    "requests.adapters": http_tap.tap_requests,
    "langchain_core.tools.base": tool_taps.tap_tools,
    "langchain.agents.factory": request_changes.tap_middleware,
    "mcp.client.session": mcp_taps.tap_session,
    "langchain.mcp.adapter": mcp_taps.tap_adapter,
    "langchain_core.language_models.chat_models": _tap_models,
    **dict.fromkeys(GRPC_MODULES, connection_tap.tap_grpc),
}


def _install(patches: Patches) -> None:
    for name, tap in _TAPS.items():
        if name in sys.modules:
            tap(sys.modules[name], patches)
    sys.meta_path.insert(0, finder := _TapOnImport())
    patches.on_undo(lambda: finder in sys.meta_path and sys.meta_path.remove(finder))  # type: ignore[func-returns-value]


installed = Patches(_install)


class _TapOnImport(importlib.abc.MetaPathFinder):
    """Importing them all ahead would slow the start of a graph that uses none."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name not in _TAPS:
            return None
        others = (x for x in sys.meta_path if x is not self and hasattr(x, "find_spec"))
        spec: Any = next(filter(None, (f.find_spec(name, path, target) for f in others)), None)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_tap(module: ModuleType) -> None:
                vars(spec.loader).pop("exec_module", None)  # A zip file has one loader for all.
                run(module)
                if installed.active:
                    _TAPS[name](module, installed)

            spec.loader.exec_module = run_and_tap
        return spec

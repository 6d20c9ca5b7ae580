"""Sets the trace function of every thread, also of those that are running already."""

from __future__ import annotations

import ctypes
import sys
import threading
from typing import Any

from ...compat.patches import Patches

_POINTER = ctypes.c_void_p


class AllThreads:
    def __init__(self) -> None:
        self._function: Any = None
        self._patches = Patches(self._install)

    def trace(self, function: Any) -> None:
        self._function = function
        if not self._patches.active:
            self._patches.__enter__()
        _set_trace(function)

    def stop(self) -> None:
        """Go back to what traced them before, such as a tool that measures coverage."""
        self._function = None
        self._patches.__exit__()
        _set_trace(threading.gettrace())

    def _install(self, patches: Patches) -> None:
        earlier = threading.gettrace()
        patches.on_undo(lambda: threading.settrace(earlier))
        if sys.version_info < (3, 12):
            # Python 3.11 would kill a new thread that sets its trace function while another does.
            threading.settrace(None)
            stock = threading.Thread._bootstrap_inner  # type: ignore[attr-defined]

            def begin(thread: threading.Thread) -> None:
                with _threads_lock():
                    sys.settrace(self._function)
                stock(thread)

            patches.replace(threading.Thread, "_bootstrap_inner", begin)


def _threads_lock() -> Any:
    """A thread takes it before it ends and frees its state."""
    return threading._active_limbo_lock  # type: ignore[attr-defined]


def _api(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))


def _set_trace(function: Any) -> None:
    if sys.version_info >= (3, 12):
        threading.settrace_all_threads(function)
        return
    # Python 3.11 has the parts of that function, but only in its C API.
    set_trace = _api("_PyEval_SetTrace", ctypes.c_int, _POINTER, _POINTER, _POINTER)
    first = _api("PyInterpreterState_ThreadHead", _POINTER, _POINTER)
    following = _api("PyThreadState_Next", _POINTER, _POINTER)
    with _threads_lock():
        sys.settrace(function)
        hook = argument = None
        if function:
            # A thread's state has the C function that calls ours two words before ours.
            words = (_POINTER * 16).from_address(_api("PyThreadState_Get", _POINTER)())[:]
            argument = id(function)
            hook = words[words.index(argument) - 2]
        state = first(_api("PyInterpreterState_Get", _POINTER)())
        while state:
            set_trace(state, hook, argument)
            state = following(state)

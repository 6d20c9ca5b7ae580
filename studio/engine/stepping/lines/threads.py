"""Sets the trace function of every thread, also of those that are running already."""

from __future__ import annotations

import sys
import threading
from typing import Any

if sys.version_info >= (3, 12):
    trace_all_threads = threading.settrace_all_threads
else:
    import ctypes

    _POINTER = ctypes.c_void_p

    def _api(name: str, result: Any, *arguments: Any) -> Any:
        return ctypes.PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))

    def trace_all_threads(function: Any) -> None:
        """Python 3.11 has all the parts of `settrace_all_threads`, but only in its C API."""
        threading.settrace(function)
        sys.settrace(function)
        hook = argument = None
        if function:
            # A thread's state has the C function that calls ours two words before ours.
            words = (_POINTER * 16).from_address(_api("PyThreadState_Get", _POINTER)())[:]
            argument = id(function)
            hook = words[words.index(argument) - 2]
        set_trace = _api("_PyEval_SetTrace", ctypes.c_int, _POINTER, _POINTER, _POINTER)
        following = _api("PyThreadState_Next", _POINTER, _POINTER)
        interpreter = _api("PyInterpreterState_Get", _POINTER)()
        first = _api("PyInterpreterState_ThreadHead", _POINTER, _POINTER)
        # A thread takes this lock before it ends and frees its state.
        with threading._active_limbo_lock:  # type: ignore[attr-defined]
            state = first(interpreter)
            while state:
                set_trace(state, hook, argument)
                state = following(state)

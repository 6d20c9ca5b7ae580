"""On Windows, a job that ends a runner with all it started, even when this process is killed."""

from __future__ import annotations

import ctypes
import struct
import sys
from ctypes import wintypes

import psutil

assert sys.platform == "win32"

_EXTENDED_LIMITS, _KILL_ON_CLOSE, _QUOTA_AND_TERMINATE = 9, 0x2000, 0x0101
_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class WindowsJob:
    def __init__(self, pid: int) -> None:
        """The process must be suspended, so that it has started nothing yet. It is resumed."""
        self._handle = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with only its flags set.
        limits = struct.pack("2qI2NIN2I6Q4N", 0, 0, _KILL_ON_CLOSE, *[0] * 16)
        _kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, limits, len(limits))
        process = wintypes.HANDLE(_kernel.OpenProcess(_QUOTA_AND_TERMINATE, False, pid))
        _kernel.AssignProcessToJobObject(self._handle, process)
        _kernel.CloseHandle(process)
        psutil.Process(pid).resume()

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)

"""On Windows, a named pipe that only its owner can open, and only from this machine."""

from __future__ import annotations

import ctypes
import sys
from ctypes import wintypes
from multiprocessing import connection

assert sys.platform == "win32"

import _winapi  # noqa: E402

_OWNER_ONLY = "O:{user}D:P(A;;GA;;;{user})"
"""By default, everyone could open a pipe to read it, and its owner might be a group."""
_OWN_TOKEN, _TOKEN_USER = wintypes.HANDLE(-4), 1
_REJECT_REMOTE_CLIENTS, _BUFFER = 0x8, 8192


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (
        ("length", wintypes.DWORD),
        ("descriptor", wintypes.LPVOID),
        ("inherited", wintypes.BOOL),
    )


def _user() -> str:
    """The security identifier of the user who runs this process."""
    api, text, size = ctypes.windll.advapi32, wintypes.LPWSTR(), wintypes.DWORD()
    user = (wintypes.LPVOID * 32)()  # It begins with a pointer to the identifier.
    if not (
        api.GetTokenInformation(
            _OWN_TOKEN, _TOKEN_USER, user, ctypes.sizeof(user), ctypes.byref(size)
        )
        and api.ConvertSidToStringSidW(wintypes.LPVOID(user[0]), ctypes.byref(text))
    ):
        raise ctypes.WinError()
    return str(text.value)


class OwnerPipeListener(connection.PipeListener):  # type: ignore[name-defined, misc]
    def __init__(self, address: str) -> None:
        descriptor = wintypes.LPVOID()
        parse = ctypes.windll.advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW
        if not parse(_OWNER_ONLY.format(user=_user()), 1, ctypes.byref(descriptor), None):
            raise ctypes.WinError()
        self._security = _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)
        super().__init__(address)

    def _new_handle(self, first: bool = False) -> int:
        access = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED
        return _winapi.CreateNamedPipe(
            self._address,
            access | (_winapi.FILE_FLAG_FIRST_PIPE_INSTANCE if first else 0),
            _winapi.PIPE_TYPE_MESSAGE | _winapi.PIPE_READMODE_MESSAGE | _REJECT_REMOTE_CLIENTS,
            _winapi.PIPE_UNLIMITED_INSTANCES,
            _BUFFER,
            _BUFFER,
            _winapi.NMPWAIT_WAIT_FOREVER,
            ctypes.addressof(self._security),
        )

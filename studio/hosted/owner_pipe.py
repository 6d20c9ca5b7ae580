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
_KERNEL_OBJECT, _OWNER = 6, 1
_REJECT_REMOTE_CLIENTS, _BUFFER = 0x8, 8192
_api = ctypes.WinDLL("advapi32")


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (
        ("length", wintypes.DWORD),
        ("descriptor", wintypes.LPVOID),
        ("inherited", wintypes.BOOL),
    )


def _text(identifier: wintypes.LPVOID) -> str:
    text = wintypes.LPWSTR()
    if not _api.ConvertSidToStringSidW(identifier, ctypes.byref(text)):
        raise ctypes.WinError()
    return str(text.value)


def _user() -> str:
    """The security identifier of the user who runs this process."""
    user = (wintypes.LPVOID * 32)()  # It begins with a pointer to the identifier.
    size = ctypes.byref(wintypes.DWORD())
    if not _api.GetTokenInformation(_OWN_TOKEN, _TOKEN_USER, user, ctypes.sizeof(user), size):
        raise ctypes.WinError()
    return _text(wintypes.LPVOID(user[0]))


def is_own(pipe: int) -> bool:
    """Whether this user made the pipe of which this is a handle."""
    owner, whole = wintypes.LPVOID(), ctypes.byref(wintypes.LPVOID())
    failed = _api.GetSecurityInfo(
        wintypes.HANDLE(pipe), _KERNEL_OBJECT, _OWNER, ctypes.byref(owner), None, None, None, whole
    )
    return not failed and _text(owner) == _user()


class OwnerPipeListener(connection.PipeListener):  # type: ignore[name-defined, misc]
    def __init__(self, address: str) -> None:
        descriptor = wintypes.LPVOID()
        parse = _api.ConvertStringSecurityDescriptorToSecurityDescriptorW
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

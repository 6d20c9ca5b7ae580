"""What `exec` does in one way on Windows, and in another elsewhere."""

import os
import subprocess
import sys
from multiprocessing.connection import Client

import pytest

from studio.debugger.backends.attached.listening import PrivateListener
from studio.engine.hosting.tables import is_alive
from studio.hosted import environment
from studio.hosted.attached.connecting import connect


def test_another_process_is_known_to_be_running():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert is_alive(other.pid)
        other.communicate(b"\n")
    assert other.returncode == 0 and not is_alive(other.pid) and not is_alive(0)


@pytest.mark.parametrize(
    ("line", "recorded"),
    [
        ("set PYTHONPATH=src&& pytest", r"set PYTHONPATH=C:\R^&D;src&& pytest"),
        ('cd a && SET "PythonPath=a=b" & x', r'cd a && SET "PythonPath=C:\R&D;a=b" & x'),
        ('echo "& set PYTHONPATH=a" ^& set PYTHONPATH=b', None),
    ],
)
def test_a_line_for_cmd_keeps_our_folder_in_its_path(line, recorded, monkeypatch):
    monkeypatch.setattr(environment, "_STARTUP", r"C:\R&D")
    assert environment.recorded_cmd_line(line) == (recorded or line)


def test_a_program_listens_to_no_other_users_window(monkeypatch):
    listener = PrivateListener([].append)
    try:
        connect(listener.address).close()
        if sys.platform == "win32":
            monkeypatch.setattr("studio.hosted.owner_pipe._user", lambda: "S-1-5-21-1-2-3-4")
        else:
            monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
        with pytest.raises(PermissionError, match="Another user"):
            connect(listener.address)
    finally:
        monkeypatch.undo()
        listener.close()


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere it is a socket")
def test_the_pipe_admits_its_user_and_nobody_else():
    import win32api
    import win32security as security

    token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
    user = security.GetTokenInformation(token, security.TokenUser)[0]
    listener = PrivateListener([].append)
    with Client(listener.address) as pipe:
        asked = security.OWNER_SECURITY_INFORMATION | security.DACL_SECURITY_INFORMATION
        found = security.GetSecurityInfo(pipe.fileno(), security.SE_KERNEL_OBJECT, asked)
    listener.close()
    rules = found.GetSecurityDescriptorDacl()
    assert found.GetSecurityDescriptorOwner() == user
    assert [rules.GetAce(n)[2] for n in range(rules.GetAceCount())] == [user]

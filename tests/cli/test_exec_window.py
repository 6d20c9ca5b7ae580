"""`sgstudio exec --window`, with the window in a process of its own."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from studio.cli.programs import window
from studio.debugger.threads.history import History
from studio.target import DataFolder
from tests.support.cli import sgstudio

PROGRAM = Path(__file__).parents[1] / "programs" / "attached.py"
EXEC = [sys.executable, "-m", "studio.cli", "exec", "--window"]


def kill_window(folder):
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if Path(process.cwd()) == folder and "attend" in process.cmdline()[-1]:
                process.kill()


@pytest.mark.parametrize("option", [["--break", "price"], ["--keep-alive", "exit"]])
def test_nothing_waits_without_a_window(option):
    result = sgstudio("exec", *option, "--", "no-such-command")
    assert result.status == 2 and f"{option[0]} needs --window" in result.err


@pytest.mark.parametrize(
    "line, cause", [("nowhere.py:3", "cannot be read"), ("app.py:2 if (", "not a Python")]
)
def test_a_wrong_breakpoint_is_refused_before_anything_starts(line, cause, tmp_path, monkeypatch):
    (tmp_path / "app.py").write_text("def node(state):\n    return state\n")
    monkeypatch.chdir(tmp_path)
    result = sgstudio("exec", "--window", "--break-line", line, "--", "no-such-command")
    assert result.status == 2 and cause in result.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_the_command_does_not_start_if_the_window_cannot(tmp_path):
    env = {**os.environ, "QT_QPA_PLATFORM": "xcb", "DISPLAY": ""}
    done = subprocess.run(
        [*EXEC, "--", "touch", "ran"], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.returncode == 2 and "The window did not open" in done.stderr
    assert not (tmp_path / "ran").exists()


HOLDS_ITS_STREAMS = r"""
import os, time
os.write(1, b"A warning.\n\0here")
while not os.path.exists("done"):
    time.sleep(0.01)
"""


def test_the_command_starts_although_the_windows_streams_stay_open(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(window, "_WINDOW", HOLDS_ITS_STREAMS)
    try:
        assert window.open_window(["app"], [], None, None, None) == "here"
    finally:
        (tmp_path / "done").touch()


def test_a_paused_run_goes_on_when_the_window_is_killed(tmp_path, tmp_path_factory):
    command = [*EXEC, "--break", "price", "--", sys.executable, PROGRAM]
    temporary = tmp_path_factory.mktemp("t")
    env = {**os.environ, "TMPDIR": str(temporary)}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    history = History(DataFolder.at(tmp_path / ".sgstudio"))

    def is_before_price():
        threads = [history.load(info.id) for info in history.threads()]
        return any("price" in step.saved.next for one in threads for step in one.steps.values())

    with subprocess.Popen(command, cwd=tmp_path, env=env, text=True, **pipes) as program:
        try:
            program.stdin.write('{"name": "one", "n": 4}\n')
            program.stdin.flush()
            while not is_before_price():
                assert program.poll() is None, program.stderr.read()
                time.sleep(0.05)
            assert [info.status for info in history.threads()] == ["paused"]
        finally:
            kill_window(tmp_path)
        out, err = program.communicate()
    history.close()
    assert (program.returncode, json.loads(out), err) == (0, ["one", 8], "")
    assert not list(temporary.glob("*/socket"))

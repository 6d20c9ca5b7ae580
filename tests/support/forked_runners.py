"""Forks the tests' runners from a process that has LangChain imported.

That import is most of what a runner costs. Everything from `boot.py` on is the real runner. A test
marked `cold`, or every test with `SGSTUDIO_COLD=1`, starts its runners as the product does.
"""

import contextlib
import functools
import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import types
from pathlib import Path

from tests.support.interpreter import RUNNER_PYTHON

_SERVER = Path(__file__).with_name("fork_server.py")
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "OPENAI_LOG")
_turns = itertools.cycle([0, 1])


def _settings(environment):
    return {name: value for name, value in environment.items() if name.startswith(_READ_AT_START)}


@functools.cache
def _server(python, turn):
    """Two take turns, so that a runner has another hash seed than the one before it."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [python, _SERVER, str(theirs.fileno())]
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()], start_new_session=True
        )
    return ours, process


class ForkedProcess:
    """The part of `subprocess.Popen` that a `Runner` uses."""

    def __init__(self, python, script, environment):
        link, control = socket.socketpair()
        (their_in, our_in), (our_out, their_out), (our_err, their_err) = (os.pipe() for _ in "ioe")
        theirs = [control.detach(), their_in, their_out, their_err]
        socket.send_fds(_server(python, next(_turns))[0], [b"."], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        self.stdin, self.stdout = os.fdopen(our_in, "wb"), os.fdopen(our_out, "rb")
        self.stderr = os.fdopen(our_err, "rb")
        with link:
            self._lines = link.makefile("rw")
        print(json.dumps([script, str(Path.cwd()), environment]), file=self._lines, flush=True)
        self.pid = int(self._lines.readline())
        self.returncode = None

    def wait(self):
        with self._lines:
            self.returncode = int(self._lines.readline())

    def terminate(self):
        if self.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGTERM)


def forking_subprocess():
    """A stand-in for the `subprocess` module. Any other interpreter or setting gets a real one."""
    usual = _settings(os.environ)

    def start(command, env, **options):
        python, script = command
        if python == (RUNNER_PYTHON or sys.executable) and _settings(env) == usual:
            return ForkedProcess(python, script, env)
        return subprocess.Popen(command, env=env, **options)

    return types.SimpleNamespace(**vars(subprocess) | {"Popen": start})

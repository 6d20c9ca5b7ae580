"""The interpreter that the runner's tests use. CI names one for each release of LangGraph."""

import functools
import os
import re
import subprocess
import sys

import pytest

RUNNER_PYTHON = os.environ.get("SGSTUDIO_TEST_PYTHON")


@functools.cache
def installed(package):
    """The numbers of its version in that interpreter; none if it is not there."""
    code = f"from importlib.metadata import version; print(version({package!r}))"
    found = subprocess.run([RUNNER_PYTHON or sys.executable, "-c", code], capture_output=True)
    return tuple(map(int, re.findall(rb"\d+", found.stdout)[:3]))


def needs(*version, package="langgraph"):
    """Skip a test of something that an older release lacks."""
    if not installed(package) or installed(package) < version:
        pytest.skip(f"needs {package} {'.'.join(map(str, version))}")

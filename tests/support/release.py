"""A copy of what the first release stored, and commands on it."""

import shutil
from pathlib import Path

from tests.support.cli import sgstudio

RELEASE_1 = Path(__file__).parents[1] / "formats" / "release-1"
RECORDED_URL = "http://127.0.0.1:9/v1"
"""Where the model server stood. Nothing listens there in a test."""


def copy_release(folder):
    shutil.copytree(RELEASE_1, folder)
    for runs in list(folder.glob("*/sgstudio")):
        runs.rename(runs.with_name(".sgstudio"))
    return folder


def call(*arguments, status=0):
    result = sgstudio(*arguments, "--json")
    assert result.status == status, result
    return result.json


def said(result):
    return [message["content"] for message in result["values"]["messages"]]


def replace_in(file, old, new):
    data = file.read_bytes()
    assert old.encode() in data
    file.write_bytes(data.replace(old.encode(), new.encode()))

"""A run database of each released format opens whole, resumes and replays."""

import shutil
from pathlib import Path

import pytest

from tests.support.cli import sgstudio


@pytest.fixture
def call(tmp_path, monkeypatch):
    folder = shutil.copytree(Path(__file__).with_name("runs-1"), tmp_path / "我的 项目")
    monkeypatch.setenv("SGSTUDIO_DATA", str(folder))

    def on_thread(command, *more):
        result = sgstudio(command, folder / "agent.py", "--thread", "t", "--json", *more)
        assert result.status == 0, result
        return result.json

    return on_thread


def test_both_branches_are_read_with_their_values(call):
    history = call("history")
    assert [step["branch"] for step in history] == [1] * 7 + [2]
    values = call("state", "--at", history[6]["id"])["values"]
    assert (values["verdict"], values["stops"][39]) == ("yes at 2 kg", "39 站" * 99)
    assert [message["content"] for message in values["messages"]] == ["Where is it?", "On its way"]


def test_the_waiting_branch_resumes_with_its_own_class(call):
    assert call("state")["next"] == ["desk/approve"]
    assert call("resume", "--answer", '"no"')["values"]["verdict"] == "no at 7 kg"


def test_the_recording_replays(call):
    assert call("replay", "--branch", "1")["values"]["verdict"] == "yes at 2 kg"

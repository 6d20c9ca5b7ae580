"""Opt-in: records against a real model server, stops it, and replays.

SGSTUDIO_TEST_MODEL_FOLDER=FOLDER pytest tests/real_parts/test_replay.py
"""

import contextlib
import os
import re
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from tests.projects.test_examples import copied
from tests.support.cli import sgstudio

FOLDER = os.environ.get("SGSTUDIO_TEST_MODEL_FOLDER")


@contextlib.contextmanager
def model_server():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["bash", Path(__file__).with_name("serve"), FOLDER, str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health").is_success:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.mark.skipif(not FOLDER, reason="SGSTUDIO_TEST_MODEL_FOLDER names no folder")
@pytest.mark.timeout(1800)
def test_a_real_run_replays_to_the_same_state_and_a_changed_prompt_is_named(tmp_path):
    file = copied("tool-agent", tmp_path) / "graph.toml"
    given = {"messages": [{"role": "user", "content": "What time is it in Europe/Paris?"}]}
    with model_server() as url:
        profile = f'[models.main]\nkind = "openai"\nmodel = "smol"\nbase_url = "{url}"\n'
        profile += "temperature = 0.3\nmax_tokens = 80\n"
        file.write_text(
            re.sub(r"(?s)\[models\.main\].*?\n\]\n", profile, file.read_text(), count=1)
        )
        recorded = sgstudio("run", file, "--record", "--thread", "t", "--input", given, "--json")
    assert recorded.json["status"] == "done"
    assert "tool" in [message["type"] for message in recorded.json["values"]["messages"]]
    trace = sgstudio("trace", file, "--json").json
    assert trace["tokens"] > 0 and trace["cost"] is None

    replayed = sgstudio("replay", file, "--thread", "t", "--json")
    assert (replayed.status, replayed.json["values"]) == (0, recorded.json["values"])

    sgstudio("playground", file, "--thread", "t", "--prompt", "agent.system=Be curt.", "--apply")
    changed = sgstudio("replay", file, "--thread", "t")
    assert changed.status == 1
    assert "“agent” made a call to the model smol that differs in message 1 (system)" in changed.out
    assert "now:      Be curt." in changed.out

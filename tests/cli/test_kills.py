"""After `kill -9` of either process, every finished step is there and nothing is left running."""

import contextlib
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

from studio.debugger.threads.history import History
from studio.target import find_target
from tests.support.cli import sgstudio
from tests.support.debugger import write_program

KILLS = int(os.environ.get("SGSTUDIO_TEST_KILLS", "8"))
KILLS_A_RUN = 4
ROUNDS = 40


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def is_gone(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("seed", range(KILLS // KILLS_A_RUN))
def test_a_killed_run_resumes_and_repeats_only_what_was_running(tmp_path, seed):
    rng, bodies = random.Random(seed), tmp_path / "bodies"
    file = shutil.copy(Path(__file__).parent.parent / "programs" / "long_run.py", tmp_path)
    bodies.touch()
    common = [file, "--thread", "t", "--max-steps", "1000", "--json"]
    resume = ["resume", *common, "--restart-node"]

    def lines():
        return bodies.read_text().splitlines()

    for kill in range(KILLS_A_RUN):
        start = len(lines())
        command = resume if kill else ["run", *common, "--input", '{"n": 0}']
        client = subprocess.Popen(
            [sys.executable, "-m", "studio.cli", *command], stdout=subprocess.DEVNULL
        )
        wanted = start + 2 + rng.randrange(12)
        wait_for(lambda: len(lines()) >= wanted)  # noqa: B023
        time.sleep(rng.random() / 200)
        runner, child = map(int, lines()[start].split()[1:])
        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(runner if kill % 2 else client.pid).kill()
        client.wait()
        wait_for(lambda: is_gone(runner) and is_gone(child))  # noqa: B023

    result = sgstudio(*resume).json
    assert result["values"]["log"] == [f"{x}{n}" * 100 for n in range(ROUNDS) for x in "abc"]
    ran = Counter(line for line in lines() if not line.startswith("pids"))
    assert len(ran) == 5 * ROUNDS and ran.total() - len(ran) <= 2 * KILLS_A_RUN
    with contextlib.closing(History(find_target(file))) as history:
        thread = history.load("t")
        with history.database() as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert len(thread.steps) == 2 + ROUNDS * (3 + 4)
    finished = Counter(i.id for i in thread.branches[0].items if getattr(i, "status", "") == "done")
    assert set(finished.values()) == {1}


def test_commands_started_together_on_a_new_project_all_finish(tmp_path):
    file = shutil.copy(Path(__file__).parent.parent / "programs" / "long_run.py", tmp_path)
    command = [sys.executable, "-m", "studio.cli", "run", file, "--input", '{"n": 0}']
    clients = [
        subprocess.Popen([*command, "--max-steps", "1000"], stdout=subprocess.DEVNULL)
        for _ in range(3)
    ]
    assert [client.wait() for client in clients] == [0] * 3
    assert [t["status"] for t in sgstudio("threads", file, "--json").json] == ["done"] * 3


@pytest.mark.skipif(sys.platform == "darwin", reason="there the runner has no keeper or job")
@pytest.mark.parametrize("victim", ["command", "runner"])
def test_nothing_outlives_a_kill_not_even_a_daemon_or_a_node_that_never_yields(tmp_path, victim):
    body = """
        import re, subprocess, sys
        DAEMON = (
            "import subprocess as s, sys; "
            "sleeper = [sys.executable, '-c', 'import time; time.sleep(120)']; "
            "print(s.Popen(sleeper, stdout=s.DEVNULL).pid)"
        )
        def stuck(state):
            daemon = subprocess.check_output([sys.executable, "-c", DAEMON], start_new_session=True)
            print(os.getpid(), int(daemon))
            re.match("(a+)+$", "a" * 64 + "b")
        graph = chain(stuck).compile()
    """
    command = [sys.executable, "-m", "studio.cli", "run", write_program(tmp_path, body)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as client:
        runner, daemon = map(int, client.stdout.readline().split())
        psutil.Process(runner if victim == "runner" else client.pid).kill()
    wait_for(lambda: is_gone(runner) and is_gone(daemon))

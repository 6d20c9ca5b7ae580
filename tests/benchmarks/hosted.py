"""What `sgstudio exec` costs a program, as ratios to the same program without it.

    python -m tests.benchmarks.hosted
    unshare -n sh -c 'ip link set lo up; python -m tests.benchmarks.hosted FOLDER PYTHON [TEST ...]'

The second form runs LangGraph's own tests twice. FOLDER has the `tests` of its source
distribution, and PYTHON has that release and its test group installed.
"""

import collections
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import psutil

from studio.debugger.threads.history import History
from studio.hosted.environment import Settings
from studio.target import DataFolder
from tests.benchmarks.hosted_app import RUNS, USERS

EXEC = [sys.executable, "-m", "studio.cli", "exec", "--"]
APPS = ("chat in asyncio", "chat on threads", "agent in asyncio")


def row(name, plain, recorded, goal=""):
    print(f"| {name} | {plain:,.1f} | {recorded:,.1f} | {recorded / plain:.2f}x | {goal} |")


def timed(command, **options):
    """Seconds on the clock and on the processor."""
    began = time.perf_counter()
    _, _, usage = os.wait4(subprocess.Popen(command, **options).pid, 0)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime


def start():
    both = dict(os.environ), Settings.at(Path.cwd()).environment(os.environ)
    times = [[timed([sys.executable, "-c", "pass"], env=x) for x in both] for _ in range(100)]
    for at, unit in enumerate(("ms", "ms of CPU")):
        medians = (
            statistics.median(x[at] for x in side) * 1000 for side in zip(*times, strict=True)
        )
        row(f"A Python child starts, {unit}", *medians, "1.2x")


def serving(recorder, title, folder):
    command = [sys.executable, Path(__file__).with_name("hosted_app.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}

    def serve(process, app):
        print(app, file=process.stdin)
        return [float(figure) * 1000 for figure in process.stdout.readline().split()]

    with contextlib.ExitStack() as stack:
        started = (subprocess.Popen(x + command, cwd=folder, **pipes) for x in ([], recorder))
        both = list(map(stack.enter_context, started))
        for app in APPS:
            sides = list(zip(*([serve(x, app) for x in both] for _ in range(7)), strict=True))
            clock, cpu = ([statistics.median(x[at] for x in s[1:]) for s in sides] for at in (0, 1))
            row(f"{title}, {app}, ms", *(x / RUNS for x in clock), "1.1x")
            row("  ms of CPU for each run", *(x / RUNS / USERS for x in cpu))


def serving_with_window(folder):
    """The window outlives its command, and is known by the folder that it was started in."""
    os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder)
    try:
        serving([*EXEC[:-1], "--window", "--"], "With a window", folder)
    finally:
        for process in psutil.process_iter(["cwd"]):
            if process.info["cwd"] == os.path.realpath(folder):
                process.kill()


def passes(report):
    cases = ElementTree.parse(report).iter("testcase")
    unsound = ("failure", "error", "skipped")
    return {
        f"{case.get('classname')}::{case.get('name')}"
        for case in cases
        if not any(part.tag in unsound for part in case)
    }


def stored(data):
    """Every thread is read, so a damaged one fails here."""
    with contextlib.closing(History(DataFolder.at(data))) as history:
        listed = history.threads(limit=sys.maxsize)
        steps = sum(len(history.load(each.id).steps) for each in listed)
    statuses = dict(collections.Counter(each.status for each in listed))
    return f"{len(listed):,} threads with {steps:,} steps are stored: {statuses}"


def suite(data, folder, python, *tests):
    command = [python, "-m", "pytest", "-qq", "--tb=no", "--disable-warnings", "-o", "addopts="]
    command += ["-p", "no:cacheprovider", "--continue-on-collection-errors", *(tests or ["tests"])]
    os.environ["NO_DOCKER"] = "true"
    reports = data / "plain.xml", data / "exec.xml"
    plain, recorded = (
        timed([*before, *command, f"--junitxml={report}"], cwd=folder, stdout=subprocess.DEVNULL)
        for before, report in zip(([], EXEC), reports, strict=True)
    )
    row("LangGraph's tests, s", plain[0], recorded[0], "1.5x")
    row("LangGraph's tests, s of CPU", plain[1], recorded[1])
    without, under = map(passes, reports)
    print(f"\n{len(without):,} pass without it, and {len(under):,} under it. {stored(data)}")
    print(*sorted(without ^ under), sep="\n")


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(SGSTUDIO_DATA=scratch, LANGSMITH_TRACING="false")
        print("| | Plain | Under exec | Ratio | Goal |\n|---|---|---|---|---|")
        if sys.argv[1:]:
            suite(Path(scratch), *sys.argv[1:])
        else:
            start()
            serving(EXEC, f"{USERS} runs at once", scratch)
            serving_with_window(scratch)

"""Repeats runs, steps, forks, stops and edits in the window, and prints what it holds meanwhile.

python -m tests.benchmarks.soak [MINUTES]
"""

import asyncio
import itertools
import json
import sys
import time

import psutil

from studio.protocol.requests import StateEdit
from tests.benchmarks import window_runs

MINUTES = float(sys.argv.pop(1)) if sys.argv[1:] else 60


def held(bench):
    from PySide6.QtCore import QObject

    editor = psutil.Process()
    runner = psutil.Process(bench.session.runners.current.runner.pid)
    runner = next(iter(runner.children()), runner)  # on Linux it lives inside a saving
    return {
        "processes": 1 + len(editor.children(recursive=True)),
        "qt_objects": len(bench.editor.findChildren(QObject)),
        **{
            f"{name}_{what}": read(process)
            for name, process in (("editor", editor), ("runner", runner))
            for what, read in (
                ("mb", lambda process: process.memory_info().rss >> 20),
                ("threads", psutil.Process.num_threads),
                ("files", psutil.Process.num_fds),
            )
        },
    }


async def one_round(bench, number):
    if number % 200 == 100:
        bench.file.write_text(window_runs.GRAPH.replace("REVISION = 0", f"REVISION = {number}"))
    await bench.run(20)
    step = bench.session.branch.steps[11]
    await bench.timed(lambda: bench.runs.fork(step, [StateEdit(("limit",), 15)]), 15)
    await bench.run(20, "pause")
    await bench.timed(lambda: bench.runs.resume("step"), 1)
    await bench.runs.stop()


async def soak(bench):
    start, samples = time.monotonic(), []
    for number in itertools.count():
        await one_round(bench, number)
        await asyncio.sleep(1)
        minutes = (time.monotonic() - start) / 60
        if minutes >= len(samples) * MINUTES / 12:
            samples.append({"minutes": round(minutes), "rounds": number + 1, **held(bench)})
            print(json.dumps(samples[-1]), file=sys.stderr)
        if minutes >= MINUTES:
            break
    return {"first": samples[1], "last": samples[-1]}


if __name__ == "__main__":
    window_runs.Bench.soak = soak
    sys.argv.append("soak")
    window_runs.main()

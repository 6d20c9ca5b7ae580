"""A long agent and a chat in a `DeltaChannel`, as whole commands, and a step over MCP.

python -m tests.benchmarks.agents [agent|chat|step ...]
"""

import asyncio
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.mcp_client import coding_agent

FILE = "agent_graphs.py"
STUDIO = Path(sys.executable).with_name("sgstudio")
FAR = ["--max-steps", "100000"]


def seconds(*command, calls=500):
    start, environment = time.perf_counter(), {**os.environ, "CALLS": str(calls)}
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def megabytes(pattern):
    return sum(file.stat().st_size for file in Path().glob(pattern)) / 1e6


def row(name, ours, *others):
    beside = ", ".join(f"{who} {value:.3g} ({ours / value:.2f}x)" for who, value in others)
    print(f"| {name} | {ours:.3g} | {beside} |", flush=True)


def agent():
    for calls in (2, 100, 500):  # The first warms the bytecode.
        thread = [f"{FILE}:agent", "--thread", str(calls)]
        alone, stock = (
            seconds(sys.executable, FILE, "agent", saver, calls=calls)
            for saver in ("none", "stock")
        )
        Path("stock.db").unlink()
        given = ["--record", "--input", '{"messages": "Read."}']
        run = seconds(STUDIO, "run", *thread, *FAR, *given, calls=calls)
        trace = seconds(STUDIO, "trace", *thread, "--json")
        replay = seconds(STUDIO, "replay", *thread, *FAR, calls=calls)
        row(f"{calls} tool calls, recorded, s", run, ("no saver", alone), ("stock", stock))
        row("Its replay, s", replay, ("no saver", alone))
        row("Its `trace --json`, s", trace, ("the run", run))


def chat():
    alone, stock = (seconds(sys.executable, FILE, "chat", saver) for saver in ("none", "stock"))
    run = seconds(STUDIO, "run", f"{FILE}:chat", *FAR, "--input", '{"messages": []}')
    row("A chat of 2,000 steps, s", run, ("stock", stock), ("no saver", alone))
    row("The same, MB", megabytes(".sgstudio/runs.*"), ("stock", megabytes("stock.*")))


def step():
    async def live():
        async with coding_agent(f"{FILE}:deep", folder=Path.cwd()) as client:
            await client.call("run", input={"messages": "Read."}, step=True)
            times = []
            for _ in range(20):
                start = time.perf_counter()
                await client.call("step")
                times.append(time.perf_counter() - start)
            return statistics.median(times)

    async def edited():
        async with coding_agent(f"{FILE}:deep", folder=Path.cwd()) as client:
            times = []
            for revision in range(6):
                await asyncio.sleep(5)  # An edit takes a person at least this long.
                start = time.perf_counter()
                Path(FILE).write_text(f"{Path(FILE).read_text()}\nREVISION = {revision}\n")
                await client.call("run", input={"messages": "Read."}, step=True)
                times.append(time.perf_counter() - start)
            return statistics.median(times[1:])

    thread = [f"{FILE}:deep", "--thread", "t", "--step"]
    seconds(STUDIO, "run", *thread, "--input", '{"messages": "Read."}')
    command = statistics.median(seconds(STUDIO, "resume", *thread) for _ in range(5))
    row("One step of a deep agent by command, s", command, ("over MCP", asyncio.run(live())))
    row("Its first step after an edit, over MCP, s", asyncio.run(edited()), ("command", command))


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| | Studio | Beside it |\n|---|---|---|")
    source, home = Path(__file__).with_name(FILE).resolve(), Path.cwd()
    for part in (agent, chat, step):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                shutil.copy(source, scratch)
                os.chdir(scratch)
                part()
                os.chdir(home)

"""Whole commands, start to exit, on a small project and on two large ones; prints a table.

python -m tests.benchmarks.commands [NODES ...]
"""

import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NODE = """
[nodes.n{n}]
kind = "python"
code = '''
def step_{n}(state):
    return {{"total": state.get("total", 0) + {n}, "log": ["n{n}"]}}
'''
"""
CHAT = '\n[nodes.n{n}]\nkind = "chat"\nmodel = "main"\nhistory = "messages"\n'
HEAD = """\
format = 1
name = "Ladder"

[state]
messages = { type = "list[AnyMessage]", reducer = "add_messages" }
total = { type = "int" }
log = { type = "list[str]", reducer = "add" }

[models.main]
kind = "scripted"
replies = [{ text = "Noted." }]
delay = 0
"""


def write_ladder(folder, count):
    """A row of nodes in which every seventh asks a scripted model."""
    names = ["START", *(f"n{n}" for n in range(count)), "END"]
    text = HEAD + "".join((NODE if n % 7 else CHAT).format(n=n) for n in range(count))
    for source, target in itertools.pairwise(names):
        text += f'\n[[edges]]\nfrom = "{source}"\nto = "{target}"\n'
    text += "\n[layout]\n" + "".join(f"{name} = [0, {130 * y}]\n" for y, name in enumerate(names))
    folder.mkdir()
    (folder / "graph.toml").write_text(text)


def write_library(folder, count):
    """The repair desk, with a manual for each node."""
    shutil.copytree(Path(__file__).parents[2] / "projects" / "repair-desk", folder)
    for n in range(count):
        words = " ".join(f"part{(n * 31 + i * 7) % 5003}" for i in range(600))
        (folder / "manuals" / f"{n}.md").write_text(f"# Machine {n}\n\n{words}\n")


def measure(count, folder):
    times = {}

    def timed(name, *arguments):
        command = [Path(sys.executable).with_name("sgstudio"), *arguments]
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        times[name] = time.perf_counter() - start
        assert done.returncode == 0, (name, done.stdout[-500:], done.stderr[-500:])
        return done.stdout

    write_ladder(folder / "p", count)
    write_library(folder / "desk", count)
    thread, far = ["p", "--thread", "t"], ["--max-steps", "100000"]
    timed("check", "check", "p")
    timed("graph as SVG", "graph", "p", "-o", "p.svg")
    timed("export a file", "export", "p", "-o", "out.py")
    timed("export a package", "export", "p", "-o", "package")
    timed("check the exported Python", "check", "out.py")
    timed("run, recorded", "run", *thread, *far, "--record", "--input", '{"messages": "Hi"}')
    steps = [step["id"] for step in json.loads(timed("history", "history", *thread, "--json"))]
    timed("state", "state", *thread, "--json")
    timed("compare", "compare", *thread, steps[2], steps[-1])
    timed("trace", "trace", *thread)
    timed("replay", "replay", *thread, *far)
    timed("save as a case", "cases", "p", "--from-thread", "t", "--name", "whole")
    timed("test", "test", "p", *far)
    timed("fork and one step", "fork", *thread, "--at", steps[-4], "--step")
    timed("resume for one step", "resume", *thread, "--step")
    timed("index as many files", "run", "desk", "--step", "--input", '{"messages": "part77"}')
    return times


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[1:])) or [10, 200, 2000]
    columns = []
    for size in [3, *sizes]:  # the first warms the bytecode
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(measure(size, Path(scratch)))
    print("| Seconds |", *(f"{size:,} nodes |" for size in sizes))
    print("|---" * (len(sizes) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name]:.2f} |" for column in columns[1:]))

"""Whole commands, start to exit, on drawn projects and on hand-written agents; prints tables.

python -m tests.benchmarks.commands [drawn | agents]
"""

import contextlib
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from studio.debugger.threads.history import History
from studio.target import find_target
from tests.benchmarks import shop
from tests.support.files import png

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


def drawn(count, folder, timed):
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


def agents(size, folder, timed):
    file, line = shop.write_agent(folder / "shop", size)
    book = shop.write_book(file.parent, size)

    def run(name, said, *options, status=0):
        given = json.dumps({"messages": said})
        timed(name, "run", file, "--thread", name, "--input", given, *options, status=status)

    timed("check an agent", "check", file)
    timed("draw it as SVG", "graph", file, "-o", "shop.svg")
    run("run", "audit")
    run("run to a line", "audit", "--break-line", f"{file}:{line}")
    run("run to a tool", "audit", "--break-tool", "audit")
    run("fail, with locals", "crash", status=1)
    run("ask for approvals", "refund")
    timed("approve all", "resume", file, "--thread", "ask for approvals", "--answer", '"approve"')
    timed("eval", "eval", file, "state['messages']", "--thread", "ask for approvals")
    timed("share", "share", file, "--thread", "ask for approvals", "-o", "run.sgrun")
    (folder / "photo.png").write_bytes(png(30 * size))
    run("run with an image", "Look.", "--attach", "photo.png")
    timed("check a notebook", "check", book)
    timed("step it", "run", book, "--step", "--input", "{}")
    with contextlib.closing(History(find_target(file))) as history:
        shop.copy_thread(history, "run", 100 * size)
    timed("search a data folder", "threads", file.parent / ".sgstudio", "--search", "absent")


def measure(part, size):
    times = {}

    def timed(name, *arguments, status=0):
        command = [Path(sys.executable).with_name("sgstudio"), *arguments]
        start = time.perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        times[name] = time.perf_counter() - start
        assert done.returncode == status, (name, done.stdout[-500:], done.stderr[-500:])
        return done.stdout

    with tempfile.TemporaryDirectory() as folder:
        part(size, Path(folder), timed)
    return times


if __name__ == "__main__":
    for part, unit, sizes in ((drawn, "nodes", (10, 200, 2000)), (agents, "tools", shop.SIZES)):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            measure(part, 5)  # It warms the bytecode.
            columns = [measure(part, size) for size in sizes]
            print("| Seconds |", *(f"{size:,} {unit} |" for size in sizes))
            print("|---" * (len(sizes) + 1) + "|")
            for name in columns[0]:
                print(f"| {name} |", *(f"{column[name]:.2f} |" for column in columns))

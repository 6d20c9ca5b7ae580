"""Runs every benchmark beside its peer and prints the ratios.

    xvfb-run -s "-screen 0 2560x1440x24" python -m tests.benchmarks [PART ...]

The peers are installed with uv into environments of their own, under `build/peers`.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil

HERE = Path(__file__).parent
PEERS = {
    "server": ["langgraph-cli[inmem]"],
    "canvas": ["PySide6-Essentials", "NodeGraphQt", "psutil", "setuptools"],
}


def peer(name):
    folder = HERE.parent.parent / "build" / "peers" / name
    subprocess.run(
        ["uv", "venv", "-q", "--allow-existing", "-p", sys.executable, folder], check=True
    )
    install = ["uv", "pip", "install", "-q", "--compile-bytecode", "-p", folder]
    subprocess.run([*install, *PEERS[name]], check=True)
    return folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"


def ours(module, *arguments):
    return [sys.executable, "-m", f"tests.benchmarks.{module}", *arguments]


def figures(command):
    return json.loads(subprocess.check_output(command))


def runs():
    sections = ["cold", "step", "loop", "history", "reload"]
    server = figures([peer("server"), "-m", "tests.benchmarks.peer_server", *sections])
    window = figures(ours("window_runs"))
    bare = figures(ours("runs", "cold", "history", "chat"))

    def theirs(section, name):
        return server[section][name]["median_ms"]

    def shown(section):
        return window[section]["median_ms"]

    chat = bare["chat"]
    rows = [
        ("One step, click to paint, ms", shown("step"), theirs("step", "server_with_pauses"), 30),
        ("Cold command to first result, ms", bare["cold"]["ms"], theirs("cold", "server"), 2),
        ("1,000-step loop, window open, ms", shown("loop"), theirs("loop", "server_1000"), 2),
        ("Saved edit to first result, ms", shown("edit"), theirs("reload", "server"), 10),
        (
            "List 1,000 checkpoints, ms",
            bare["history"]["list_ms"],
            theirs("history", "server_history_1000"),
            5,
        ),
        ("Fork and five steps, ms", shown("fork"), theirs("history", "server_fork_and_run"), 10),
        ("Chat of 2,000 steps, ms", chat["ms"], chat["stock_ms"], 2),
        ("Chat of 2,000 steps, MB", chat["mb"], chat["stock_mb"], 50),
    ]
    print("| | Studio | Peer | Ratio | Goal |\n|---|---|---|---|---|")
    for name, mine, other, goal in rows:
        print(f"| {name} | {mine:,.0f} | {other:,.0f} | {other / mine:.1f}x | {goal}x |")
    print(json.dumps({"versions": server["versions"], "scrub": window["scrub"]}))


def canvas():
    subprocess.run(ours("canvas", "--peer", peer("canvas")), check=True)


def alone(module):
    return lambda: subprocess.run(ours(module), check=True)


OTHERS = (
    *("launch", "responsiveness", "window_editing", "window_patching", "window_debugging"),
    *("commands", "shapes", "evals", "remote", "vector_search", "window_chat", "hosted", "agents"),
    "window_agents",
)
PARTS = {"runs": runs, "canvas": canvas, **{name: alone(name) for name in OTHERS}}

if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for part in sys.argv[1:] or PARTS:
        print(f"\n## {part} (load {psutil.getloadavg()[0]:.1f})\n", flush=True)
        PARTS[part]()

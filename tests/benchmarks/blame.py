"""How often `sgstudio blame` names the step with a planted fault; print JSON.

python -m tests.benchmarks.blame [SEED [RUNS]]

Each of 20 steps adds noise to a sum, and a run passes if the sum ends above 0 and nothing is
broken. In four runs of five, one step broke the run, as it does with some chance, and the last step
may mend that. The others have no deciding step: they began too low, or drifted down bit by bit.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import NormalDist, median

STEPS = 20
PROGRAM = """
import json, random
from pathlib import Path
from typing import TypedDict
from langgraph.graph import START, StateGraph

world = json.loads(Path("world.json").read_text())
draws = random.Random(world["seed"])

class State(TypedDict):
    total: float
    broken: bool
    passed: bool

def step(n):
    def node(state):
        failing = world["noise"]
        total = state["total"] + (failing[n] if failing else draws.gauss(0, 1))
        broken = state["broken"]
        if n == world["fault"] and (failing or draws.random() < world["breaks"]):
            broken = True
        elif n == 19 and not failing and draws.random() < world["mends"]:
            broken = False
        return {"total": total, "broken": broken, "passed": total > 0 and not broken}
    return node

graph = StateGraph(State).add_sequence([(f"s{n}", step(n)) for n in range(20)])
graph = graph.add_edge(START, "s0").compile()
"""


def chances(start, noise):
    """The true chance that the sum ends above 0, before each step and at the end."""
    *totals, last = accumulate(noise, initial=start)
    before = [NormalDist().cdf(total / (STEPS - n) ** 0.5) for n, total in enumerate(totals)]
    return [*before, float(last > 0)]


def world_of(sort, draws):
    """Runs are drawn until one is of this sort, by its true chances."""
    while True:
        start = {"fault": draws.uniform(2, 8), "start": -9, "drift": draws.uniform(1, 5)}[sort]
        noise = [draws.gauss(0, 1) for _ in range(STEPS)]
        odds, fault = chances(start, noise), draws.randrange(STEPS) if sort == "fault" else None
        breaks = draws.uniform(0.1, 0.5)
        if {
            "fault": odds[-1] and min(odds) > 0.6,
            "start": max(odds) < 0.05,
            "drift": not odds[-1] and max(a - b for a, b in pairwise(odds)) < 0.2,
        }[sort]:
            world = {"fault": fault, "breaks": breaks, "mends": draws.uniform(0, 0.1)}
            return start, {**world, "noise": noise, "seed": draws.random()}


def blamed(folder, start, world):
    def sgstudio(*words):
        command = [Path(sys.executable).with_name("sgstudio"), *words, "--thread", "t", "--json"]
        return json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)

    (folder / "noisy.py").write_text(PROGRAM)
    (folder / "world.json").write_text(json.dumps(world))
    sgstudio("run", "noisy.py:graph", "--input", json.dumps({"total": start, "broken": False}))
    (folder / "world.json").write_text(json.dumps({**world, "noise": None}))
    expect = json.dumps({"exact": True, "key": "passed"})
    # One at a time, the reruns draw their numbers in the same order on every machine.
    options = "--expect", expect, "--allow-effects", "all", "--concurrency", "1"
    return sgstudio("blame", "noisy.py:graph", *options)


def main(seed=1, runs=50):
    draws, counts, reruns = random.Random(seed), Counter(), []
    for number in range(runs):
        sort = {4: "start", 9: "drift"}.get(number % 10, "fault")
        start, world = world_of(sort, draws)
        with tempfile.TemporaryDirectory() as folder:
            found = blamed(Path(folder), start, world)
        if found["node"]:
            answer = "right" if found["node"] == f"s{world['fault']}" else "false blame"
        else:
            answer = f"no blame ({found['verdict']})"
        counts[f"{sort}: {answer}"] += 1
        reruns.append(found["runs"])
    figures = {"median reruns": median(reruns), "most reruns": max(reruns)}
    print(json.dumps({**dict(sorted(counts.items())), **figures}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

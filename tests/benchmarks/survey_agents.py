"""How many of the agents in some checkouts are drawn right, judged by the loaded objects.

    python -m tests.benchmarks.survey_agents CHECKOUT... [--each N] [--python PYTHON]

An agent is a call of a maker or an `@entrypoint`, outside tests. `--each` takes that many from a
checkout, by a hash of their places, and its first supervisor, swarm and entrypoint besides.
With `--python`, or a `.venv` in the checkout, THE PROGRAMS ARE RUN as far as their
first run of a graph, in a network namespace of their own. Use copies that you have looked at.
"""

import argparse
import ast
import fnmatch
import hashlib
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from studio.core.errors import StudioError
from studio.source.reader.discovery import PREBUILT, lacks_arguments
from studio.source.reader.externals import MAKERS, TEAMS
from studio.source.reader.reading import found_in, read_program
from studio.target import find_target, listed_graphs

FIELDS = ("tools", "middleware", "subagents")
LOADER = Path(__file__).with_name("survey_loader.py")


@dataclass
class Site:
    file: Path
    line: int
    maker: str
    target: object = None
    """The entry that shows it, if any does."""
    drawn: dict = field(default_factory=dict)
    """The agent under the empty name, and the sub-agents that it describes under theirs."""


def files(checkout, pattern):
    """It passes over hidden folders, as a `.venv` is large."""
    for folder, inner, names in os.walk(checkout):
        inner[:] = [name for name in inner if not name.startswith(".")]
        yield from (Path(folder, name) for name in fnmatch.filter(names, pattern))


def programs(checkout):
    for file in sorted(files(checkout, "*.py")):
        if not re.search(r"\btests?\b|test_|_test", file.relative_to(checkout).as_posix()):
            yield file


def sites(checkout):
    for file in programs(checkout):
        with suppress(SyntaxError, ValueError):
            data = file.read_bytes()
            is_named = any(name.encode() in data for name in PREBUILT)
            nodes = list(ast.walk(ast.parse(data))) if is_named else []
            makers = {
                alias.asname or alias.name: alias.name
                for node in nodes
                if isinstance(node, ast.ImportFrom)
                and (node.module or "").partition(".")[0] in MAKERS.values()
                for alias in node.names
                if alias.name in PREBUILT
                and (node.module, alias.name) != ("langchain.agents", "create_react_agent")
            }
            for node in nodes:
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in makers:
                    yield Site(file, node.lineno, makers[node.func.id])


def sample(checkout, each):
    def rank(site):
        return hashlib.sha1(f"{site.file.relative_to(checkout)}:{site.line}".encode()).digest()

    ranked = sorted(sites(checkout), key=rank)
    rare = {x.maker: x for x in reversed(ranked) if x.maker in (*TEAMS, "entrypoint")}
    return ranked[:each] + [x for x in rare.values() if x not in ranked[:each]]


def readings(checkout, file):
    """What a user can open: each `langgraph.json`, the file, and the files that import it."""
    configs = (x for x in files(checkout, "langgraph.json") if x.parent in file.parents)
    targets = [target for config in configs for target in listed_graphs(config)]
    imports = re.compile(rf"^ *(from|import) .*\b{re.escape(file.stem)}\b", re.MULTILINE)
    users = (x for x in programs(checkout) if imports.search(x.read_text(errors="replace")))
    for target in chain(targets, *map(entries, (file, *users))):
        with suppress(StudioError):
            yield read_program(target, {})


def entries(file):
    with suppress(StudioError):
        own = find_target(file)
        yield from (replace(own, entry=x.entry) for found in found_in(own) for x in found)


def draw(checkout, site):
    """Takes the first picture of the site. One from a factory without its arguments comes last."""
    for reading in readings(checkout, site.file):
        is_given = not lacks_arguments(reading.reader.modules[reading.target.file], reading.found)
        for name, calls in reading.prebuilt.calls.items():
            if any((x.place.file.path, x.place.line) == (site.file, site.line) for x in calls):
                if is_given or not site.drawn:
                    site.target, site.drawn = reading.target, picture(reading, name)
                if is_given:
                    return


def picture(reading, name):
    graph, codes = reading.project.graphs[name], reading.prebuilt.agents
    if name not in codes:
        unknown = any(x.unknown_targets for x in (*graph.nodes, *graph.routers))
        nodes = {"sure": [x.name for x in graph.nodes], "maybe": [], "is_open": unknown}
        return {"": {"nodes": nodes}}
    inner = {x.name: codes[x.inside] for x in graph.nodes if x.inside in codes}
    described = {k: x for k, x in inner.items() if x.call.by.path == "create_agent"}
    return {k: lists(x.info) for k, x in {"": codes[name], **described}.items()}


def lists(agent):
    found = {}
    for name in FIELDS:
        parts = [part for part in getattr(agent, name) if not part.is_added]
        sure, maybe = ([x.name for x in parts if x.is_sure is way] for way in (True, False))
        found[name] = {"sure": sure, "maybe": maybe, "is_open": name in agent.unknown}
    texts = {name: getattr(agent, name) for name in ("model", "prompt")}
    return found | {name: x for name, x in texts.items() if name not in agent.unknown}


def load(python, jobs):
    """The agents that each job's program makes at its site."""
    with tempfile.TemporaryDirectory() as home:
        (listed := Path(home, "jobs.json")).write_text(json.dumps(jobs))
        command = ["unshare", "-n", python, "-I", LOADER, listed]
        environment = {"HOME": home, "PATH": "/usr/bin:/bin"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as loader:
            for _ in jobs:
                line = loader.stdout.readline()
                yield json.loads(line) if line else {"agents": [], "error": "the loader failed"}


def variables(checkout):
    """The environment variables that the program reads without a default, and its keys."""
    pattern = r"(?:getenv\(|environ\.get\(|environ\[)[\"'](\w+KEY\b|\w+(?=[\"'][)\]]))"
    texts = (file.read_text(errors="replace") for file in files(checkout, "*.py"))
    return sorted({name for text in texts for name in re.findall(pattern, text)})


def job(checkout, site):
    target = site.target or find_target(site.file)
    paths = [*target.import_paths, target.folder, *target.project_paths, target.file.parent]
    above = (x for x in site.file.parents if checkout in x.parents)
    return {
        "checkout": str(checkout),
        "site": [str(site.file), site.line],
        "maker": site.maker,
        "variables": variables(checkout),
        "file": str(target.file),
        "entry": target.entry,
        "paths": list(map(str, [*paths, checkout, checkout / "src", *above])),
    }


def differences(drawn, real):
    """Each thing that is false, and each that is left for a run to tell."""
    for agent, fields in drawn.items():
        for name, read in fields.items():
            where, loaded = f"{agent} {name}".strip(), real.get(agent, {}).get(name)
            if loaded is None:
                continue
            if isinstance(read, str):
                if read.rpartition(":")[2].strip() not in loaded:
                    yield "false", f"{where}: {read[:60]!r} is {loaded[:60]!r}"
                continue
            shown = [x for x in (*read["sure"], *read["maybe"]) if x in loaded]
            missing = list(Counter(loaded) - Counter(shown))
            if wrong := [x for x in read["sure"] if x not in loaded]:
                yield "false", f"{where}: {wrong} are not among {loaded}"
            if missing:
                yield "marked" if read["is_open"] else "false", f"{where}: {missing} are not shown"
            elif read["is_open"]:
                yield "marked", f"{where}: all of {loaded} are shown, but not as sure"
            if name == "middleware" and not (wrong or missing or read["maybe"]) and shown != loaded:
                yield "false", f"{where}: the order is {loaded}"


def verdict(site, made):
    """A site in a loop or a factory makes several agents, and the picture shows one of them."""
    if not site.drawn:
        return "not drawn", []
    if not made["agents"]:  # An entrypoint never is, since only its code tells its tasks.
        return "not loaded", [made["error"], json.dumps(site.drawn, ensure_ascii=False)]
    found = min((list(differences(site.drawn, real)) for real in made["agents"]), key=len)
    kinds = {kind for kind, _ in found}
    return min(kinds, default="right"), [text for _, text in found]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--each", type=int)
    parser.add_argument("--python", type=Path)
    options, by_python, total = parser.parse_args(), {}, Counter()
    for checkout in options.checkouts:
        own = checkout / ".venv/bin/python"
        for site in sample(checkout, options.each):
            draw(checkout, site)
            by_python.setdefault(own if own.exists() else options.python, []).append(
                (checkout, site)
            )
    for python, chosen in by_python.items():
        unloaded = [{"agents": [], "error": "no environment"}] * len(chosen)
        results = load(python, [job(*each) for each in chosen]) if python else unloaded
        for (checkout, site), made in zip(chosen, results, strict=True):
            kind, notes = verdict(site, made)
            total[kind] += 1
            place = f"{site.file.relative_to(checkout.parent)}:{site.line}"
            print(f"{kind}: {place} {site.target.entry if site.target else ''}", *notes, sep="\n  ")
    print(dict(total))


if __name__ == "__main__":
    main()

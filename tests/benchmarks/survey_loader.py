"""Runs programs in their own environment for `survey_agents`, and prints the agents that they make.

Each program runs in a fork, with dummy keys and loopback URLs, until it first runs a graph.
If it stops at a package that the environment lacks, it runs again with a mock in its place.
"""

import asyncio
import contextlib
import functools
import importlib
import importlib.machinery
import inspect
import json
import os
import runpy
import signal
import sys
import traceback
from pathlib import Path
from unittest.mock import MagicMock

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

sys.path.append(str(Path(__file__).parents[2]))
from studio.engine.agent_parts import describe_agent
from studio.engine.compat import agents

SECONDS = 90
LOOPBACK = "http://127.0.0.1:9"
VENDORS = ("OPENAI", "ANTHROPIC", "GOOGLE", "GROQ", "DEEPSEEK", "TAVILY", "XAI")
SLOW_IMPORTS = ("langchain.agents", "langchain_openai", "deepagents")


def environment(variables):
    found = {f"{x}_API_KEY": "dummy" for x in VENDORS}
    found |= {f"{x}_{y}": LOOPBACK for x in VENDORS for y in ("BASE_URL", "API_BASE")}
    for name in variables:
        if name.endswith(("KEY", "TOKEN", "MODEL", "DEPLOYMENT")):
            found[name] = "dummy"
        elif name.endswith(("URL", "ENDPOINT", "BASE")):
            found[name] = LOOPBACK
    return found | {"LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false"}


class Mocks:
    """Imports a mock for each module of some packages."""

    def __init__(self, packages):
        self.packages = packages

    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] in self.packages:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__getattr__ = functools.partial(getattr, MagicMock())


def lists(graph):
    agent, _ = describe_agent(graph)
    if agent is None:
        return {"nodes": list(graph.builder.nodes)}
    found = {"model": agent.model, "prompt": agent.prompt}
    for name in ("tools", "middleware", "subagents"):
        found[name] = [part.name for part in getattr(agent, name) if not part.is_added]
    return found


def watch(job, made):
    """Notes the graphs that the job's site makes, and ends the program at its first run."""
    compile_, create = StateGraph.compile, StateGraph.__init__
    builders = []

    def creating(builder, *args, **options):
        stack = ([x.filename, x.lineno] for x in traceback.extract_stack())
        builders.extend([builder] * (job["site"] in stack))
        create(builder, *args, **options)

    def compiling(builder, *args, **options):
        graph = compile_(builder, *args, **options)
        made.extend([graph] * (builder in builders))
        return graph

    def stop(*args, **options):
        raise SystemExit("it runs a graph first")

    StateGraph.__init__, StateGraph.compile = creating, compiling
    Pregel.stream = Pregel.astream = stop


def is_needed(parameter):
    return parameter.default is parameter.empty


def call_entry(job):
    file = Path(job["file"])
    root = next(x for x in file.parents if not (x / "__init__.py").exists())
    sys.path.insert(0, str(root))
    module = importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts))
    value = eval(job["entry"] or "None", vars(module))
    if inspect.isroutine(value):
        wanted = inspect.signature(value).parameters
        value = value(
            **(
                {"config": {"configurable": {}}}
                if "config" in wanted and is_needed(wanted["config"])
                else {}
            )
        )
    if hasattr(value, "__aenter__"):
        value = value.__aenter__()
    if inspect.iscoroutine(value):
        value = asyncio.run(value)
    if isinstance(value, StateGraph):
        value.compile()


def run(job, mocked):
    sys.meta_path.append(Mocks(mocked))
    os.environ.update(environment(job["variables"]))
    os.chdir(job["checkout"])
    sys.path[:0], sys.argv = job["paths"], [job["file"]]
    made, errors, missing = [], [], []
    watch(job, made)
    script = functools.partial(runpy.run_path, job["file"], run_name="__main__")
    for attempt in (functools.partial(call_entry, job), script):
        try:
            if not made:
                attempt()
        except BaseException as error:
            errors.append(repr(error)[:200])
            if isinstance(error, ModuleNotFoundError) and (error.name or "").isidentifier():
                missing.append(error.name)
    error = "; ".join(errors) or "it is not reached"
    return {"agents": list(described(job, made)), "error": error, "missing": missing}


def described(job, made):
    for graph in made:
        agent, inner = describe_agent(graph)
        is_team = job["maker"] in ("create_supervisor", "create_swarm")
        if agent is None if is_team else agent and agent.maker == job["maker"]:
            yield {"": lists(graph)} | {name: lists(each) for name, each in inner.items()}


def forked(job, mocked):
    answers, answer = os.pipe()
    if not (child := os.fork()):
        signal.alarm(SECONDS)
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        with agents.installed, os.fdopen(answer, "w") as output:
            json.dump(run(job, mocked), output)
        os._exit(0)
    os.close(answer)
    with os.fdopen(answers) as output:
        text = output.read()
    os.waitpid(child, 0)
    return json.loads(text) if text else {"agents": [], "error": "it ended", "missing": []}


def main():
    for name in SLOW_IMPORTS:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    for job in json.loads(Path(sys.argv[1]).read_text()):
        mocked = set()
        while not (made := forked(job, mocked))["agents"] and set(made["missing"]) - mocked:
            mocked.update(made["missing"])
        print(json.dumps(made), flush=True)


if __name__ == "__main__":
    main()

"""The files around a package's code."""

from __future__ import annotations

import inspect
import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

import tomlkit

from studio.compiler.package import server
from studio.core import comparing
from studio.model.kinds import Secret

_IGNORED = ".env .venv/ __pycache__/ *.egg-info/ build/ dist/ .langgraph_api/ **/.index/"
_ABOUT_CASES = """
Each line of `tests/cases.jsonl` is a test. One that would call a real model or service is skipped
unless `LIVE_TESTS=1` and its keys are set. `pytest` says what each skipped test needs.
"""


@dataclass(frozen=True)
class Facts:
    name: str
    title: str
    requirements: list[str]
    unknown: list[str]
    """Imported modules whose distribution is not known."""
    extras: dict[str, list[str]]
    variables: list[str]
    """Other environment variables than `secrets` that the project sets or reads."""
    description: str = ""
    secrets: Sequence[Secret] = ()
    nodes: list[str] = field(default_factory=list)
    example: object = None
    services: list[str] = field(default_factory=list)
    """The hosts that a run contacts, and the commands that it starts."""
    cases: Sequence[Any] = ()


def template(name: str) -> str:
    return resources.files(__package__).joinpath("templates", name).read_text("utf-8")


def files(facts: Facts) -> dict[str, str]:
    name = facts.name
    config = {"dependencies": ["."], "graphs": {name: f"./{name}/graph.py:graph"}, "env": ".env"}
    return {
        **_common_files(facts),
        "langgraph.json": json.dumps(config, indent=2) + "\n",
        "README.md": _readme(facts),
        "tests/test_smoke.py": _smoke_test(facts),
        **(_case_tests(facts) if facts.cases else {}),
    }


def service_files(facts: Facts) -> dict[str, str]:
    """For a hand-written graph, whose package is only its server."""
    readme = f"""\
# {facts.title}

A LangGraph agent behind an HTTP server. `{facts.name}/project/` is a copy of its code, and
`{facts.name}/graph.py` names the graph. Copy `.env.example` to `.env` and fill it in.

{server.manual(facts.name, "{}")}"""
    return {**_common_files(facts), "README.md": readme}


def _common_files(facts: Facts) -> dict[str, str]:
    ignored = "".join(f"{line}\n" for line in (*_IGNORED.split(), f"{facts.name}/graph.sqlite*"))
    return {
        "pyproject.toml": _pyproject(facts),
        ".env.example": _env(facts),
        ".gitignore": ignored,
        ".dockerignore": ignored,
    }


def _case_tests(facts: Facts) -> dict[str, str]:
    keys = sorted({secret.name for secret in facts.secrets if secret.required})
    source = template("test_cases.py").replace("your_package", facts.name, 1)
    for name, values in (("KEYS", keys), ("SERVICES", facts.services)):
        source = source.replace(f"\n{name}: list[str] = []", f"\n{name} = {values!r}", 1)
    # The tests need nothing of ours, so they get a copy of the rules that they go by.
    rules = [rule for _, rule in inspect.getmembers(comparing, inspect.isfunction)]
    source = re.sub(r"from studio.*\n", lambda line: "import unicodedata\n", source, count=1)
    lines = (json.dumps(case, ensure_ascii=False) + "\n" for case in facts.cases)
    return {
        "tests/test_cases.py": "\n\n".join([source, *(inspect.getsource(rule) for rule in rules)]),
        "tests/cases.jsonl": "".join(lines).encode(errors="backslashreplace").decode(),
    }


def _pyproject(facts: Facts) -> str:
    dependencies = tomlkit.array().multiline(True)
    dependencies.extend(facts.requirements)
    for name in facts.unknown:
        dependencies.add_line(comment=f"Add the package that provides {name}.")
    project = {
        "name": facts.name.replace("_", "-"),
        "version": "0.1.0",
        "description": facts.description or facts.title,
        "readme": "README.md",
        "requires-python": ">=3.11",
        "dependencies": dependencies,
        "optional-dependencies": {**facts.extras, "test": ["pytest>=8"]},
    }
    setuptools = {
        "packages": [facts.name],
        "include-package-data": False,
        "package-data": {facts.name: ["**/*"]},
        "exclude-package-data": {facts.name: ["graph.sqlite*", "**/__pycache__/*"]},
    }
    build = {"requires": ["setuptools>=77"], "build-backend": "setuptools.build_meta"}
    tool = {
        "setuptools": setuptools,
        "pytest": {"ini_options": {"pythonpath": ["."], "addopts": "-rs"}},
    }
    return tomlkit.dumps({"build-system": build, "project": project, "tool": tool})


def _env(facts: Facts) -> str:
    lines = ["# Copy this file to .env and fill it in. Never commit the copy."]
    keys = {secret.name: secret for secret in facts.secrets}
    for name, secret in keys.items():
        about = " ".join(f"Sent to {secret.host}.".split()) if secret.host else "A key."
        lines += ["", f"# {about}", f"{name}=" if secret.required else f"# {name}="]
    if others := [name for name in facts.variables if name not in keys]:
        lines += ["", "# Other settings of the project.", *(f"# {name}=" for name in others)]
    if facts.extras:
        lines.append(server.VARIABLES)
    return "".join(f"{line}\n" for line in lines)


def _readme(facts: Facts) -> str:
    name, example = facts.name, json.dumps(facts.example or {}, ensure_ascii=False)
    about = f"{facts.description}\n\n" if facts.description else ""
    text = f"""\
# {facts.title}

{about}A LangGraph agent. `{name}.graph` exposes `builder` and the compiled `graph`.

## Run

With [uv](https://docs.astral.sh/uv/):

```sh
cp .env.example .env    # then fill it in
uv run --env-file .env python -m {name}.graph {shlex.quote(example)}
uv run --extra test pytest
```

Or `pip install -e ".[test]"`, and set the variables of `.env.example` yourself.
{_ABOUT_CASES * bool(facts.cases)}
## Serve with LangGraph's server

```sh
uv run --with "langgraph-cli[inmem]" langgraph dev      # on this machine
uvx --from langgraph-cli langgraph build -t {name.replace("_", "-")}    # an image to deploy
```
"""
    return f"{text}\n{server.manual(name, example)}" if facts.extras else text


def _smoke_test(facts: Facts) -> str:
    keys = sorted({secret.name for secret in facts.secrets})
    stand_ins = f"""
for name in {keys!r}:
    os.environ.setdefault(name, "not-a-key")
"""
    loads = f"""NODES = {facts.nodes!r}


def test_the_graph_has_its_nodes():
    assert set(NODES) <= set(graph.nodes)
"""
    if facts.example is None or facts.secrets or facts.services:
        head = f"import os\n{stand_ins}\n" if keys else ""
        late = "  # noqa: E402" if keys else ""
        about = '"""It calls no model and no service."""'
        return f"{about}\n\n{head}from {facts.name}.graph import graph{late}\n\n{loads}"
    return f'''\
"""Loads the graph and runs the example input, keeping nothing."""

import asyncio

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from {facts.name}.graph import builder, graph

EXAMPLE = {facts.example!r}
{loads}

def test_the_example_runs_to_its_end_or_to_a_question():
    compiled = builder.compile(checkpointer=InMemorySaver(), store=InMemoryStore())
    config = {{"configurable": {{"thread_id": "smoke"}}, "recursion_limit": 100}}
    asyncio.run(compiled.ainvoke(EXAMPLE, config, context={{}}, durability="sync"))
    state = compiled.get_state(config)
    assert state.values
    assert state.interrupts or not state.next
'''

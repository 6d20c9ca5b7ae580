"""The main file of every export, as it was last reviewed.

After a change to what is generated, rewrite the files and read their difference:

    SGSTUDIO_GOLDEN=write pytest -n0 tests/compiler/test_golden.py
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from studio.compiler import compile_project
from studio.compiler.export import formatted
from studio.core.paths import HELPERS_MODULE
from studio.documents.starters import examples
from studio.model.kinds import Part, editing, identifier
from studio.model.project_file import read_project
from tests.support.graphs import MESSAGES, kinds, project_of, start_router

GOLDEN = Path(__file__).with_name("golden")


def beginning_with(kind):
    project = project_of(f"[state]\n{MESSAGES}")
    node = editing.add_node_of_kind(project, kinds(), project.root, kind)
    editing.connect_nodes(project, kinds(), project.root, "START", node.name)
    return project, Part(project, kinds(), project.root, project.root.node(node.name))


def with_node(kind):
    project, part = beginning_with(kind)
    for target in {"loop": [part.name, "END"], "approval": ["END", "END"]}.get(kind, ["END"]):
        editing.connect_nodes(project, kinds(), project.root, part.name, target)
    return project


def with_router(kind):
    project, part = beginning_with("approval" if kind == "approved" else "chat")
    target = editing.add_node_of_kind(project, kinds(), project.root, "python").name
    start_router(project, kinds(), project.root, part.name, kind, target)
    return project


def with_resource(section, kind, preset):
    project, part = beginning_with("agent" if section == "tools" else "chat")
    name = editing.add_resource(project, kinds(), section, kind, "", preset).name
    editing.set_fields(part, {"model": name} if section == "models" else {"tools": [name]})
    return project


def projects():
    for example in examples():
        yield f"examples/{example.folder.name}", read_project(example.folder / "graph.toml")
    yield from ((f"nodes/{kind}", with_node(kind)) for kind in kinds().nodes)
    yield from ((f"routers/{kind}", with_router(kind)) for kind in kinds().routers)
    for section, of_section in kinds().resources.items():
        for kind in of_section.values():
            for title, preset in (kind.presets or {kind.id: None}).items():
                yield f"{section}/{identifier(title)}", with_resource(section, kind.id, preset)


@pytest.fixture(scope="module")
def exports():
    sources = {}
    for name, project in projects():
        module = compile_project(project, kinds())
        sources |= {name: module.source, f"{name} helpers": module.helpers}
    return formatted(sources, HELPERS_MODULE)


@pytest.fixture(scope="module")
def mains(exports):
    return {name: text for name, text in exports.items() if not name.endswith(" helpers")}


def test_exports_are_as_they_were_reviewed(mains):
    wanted = {GOLDEN / f"{name}.py.txt": text for name, text in mains.items()}
    if os.environ.get("SGSTUDIO_GOLDEN") == "write":
        for file in GOLDEN.glob("*/*"):
            file.unlink()
        for file, text in wanted.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
    assert sorted(GOLDEN.glob("*/*")) == sorted(wanted), __doc__
    for file, text in wanted.items():
        assert text == file.read_text("utf-8"), f"{file.name} has changed. {__doc__}"


def test_main_files_are_short_and_narrow(mains):
    lines = {name: text.splitlines() for name, text in mains.items()}
    assert len(lines["examples/chatbot"]) < 80
    assert {name: len(text) for name, text in lines.items() if len(text) >= 200} == {}
    assert [line for text in lines.values() for line in text if len(line) > 100] == []


def test_each_file_imports_all_that_it_uses_and_no_more(exports, tmp_path):
    for name, text in exports.items():
        (tmp_path / f"{identifier(name)}.py").write_bytes(text.encode())
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F"]
    done = subprocess.run(ruff, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout

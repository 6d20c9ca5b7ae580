"""What the window asks of a runner, other than runs."""

import asyncio
from pathlib import Path

import pytest

from studio.core.errors import StudioError
from studio.debugger.parts import index_folder, list_tools, reach_model
from studio.model.kinds import Part
from studio.model.project_file import read_project
from studio.model.records import Resource
from studio.protocol.services import DeleteMemory, ListMemories, PutMemory
from studio.target import Target
from tests.projects.test_examples import copied
from tests.support.graphs import debugger_of, kinds, project_of
from tests.support.model_server import ModelServer, Reply


def opened(folder: Path):
    project = read_project(folder / "graph.toml")
    target = Target(folder / "graph.toml", folder)
    return target, project, lambda record: Part(project, kinds(), project.root, record)


def test_a_model_is_tried_with_a_key_that_is_not_saved(tmp_path):
    project, target = project_of(""), Target(tmp_path / "graph.toml", tmp_path)
    with ModelServer("OK", Reply("Wrong key: marker-1234", status=401)) as server:
        settings = {"model": "m", "base_url": server.url, "key_env": "SOME_KEY"}
        part = Part(
            project, kinds(), project.root, Resource("models", "new", "openai", settings=settings)
        )
        with pytest.raises(StudioError, match="SOME_KEY is not set"):
            asyncio.run(reach_model(target, part))
        assert asyncio.run(reach_model(target, part, "marker-1234")).reply == "OK"
        with pytest.raises(StudioError, match="Check the API key") as caught:
            asyncio.run(reach_model(target, part, "marker-1234"))
    assert server.requests[0].headers["authorization"] == "Bearer marker-1234"
    assert "marker" not in str(caught.value)


def test_a_folder_is_indexed_with_progress(tmp_path):
    target, project, part = opened(copied("repair-desk", tmp_path))
    seen = []
    node = part(project.root.node("search manuals"))
    (target.folder / "manuals" / "scan.txt").write_bytes(bytes(range(256)))
    done = asyncio.run(index_folder(target, node, seen.append))
    assert (done.files, done.changed, done.passages) == (3, 3, 4)
    assert (seen[-1].done, seen[-1].total, seen[-1].text) == (3, 4, "washing-machine.md")
    assert done.unreadable == ["scan.txt: it is not text"]


def test_the_tools_of_an_mcp_server_are_listed(tmp_path):
    target, project, part = opened(copied("mcp-tools", tmp_path))
    (tool,) = asyncio.run(list_tools(target, part(project.resources("tools")["stock"])))
    assert (tool.name, list(tool.parameters)) == ("in_stock", ["item"])


def test_memories_are_browsed_and_edited(tmp_path):
    with debugger_of(copied("long-term-memory", tmp_path)) as debugger:
        debugger.run({"messages": [{"role": "user", "content": "I like 绿茶"}]})
        debugger.ask(PutMemory(("memories", "guests"), "k", {"text": "other"}))
        page = debugger.ask(ListMemories(("memories", "guest"), "绿茶"))
        (item,) = page.items
        assert page.namespaces == [("memories", "guest"), ("memories", "guests")]

        debugger.ask(PutMemory(item.namespace, item.key, {"text": "The user likes coffee"}))
        debugger.fresh().run({"messages": [{"role": "user", "content": "Hello"}]})
        assert debugger.values["memories"] == ["The user likes coffee"]

        debugger.ask(DeleteMemory(item.namespace, item.key))
        assert debugger.ask(ListMemories()).total == 1
        with pytest.raises(StudioError, match="namespace"):
            debugger.ask(PutMemory(("a.b",), "k", {}))

"""The `mcpServers` JSON that other programs use."""

import json

import pytest
from dotenv import dotenv_values

from studio.compiler import compile_part
from studio.model.kinds import Part
from studio.model.project_file import read_project
from tests.support.cli import sgstudio
from tests.support.graphs import kinds, load

SERVERS = {
    "github": {
        "command": "npx",
        "args": ["-y", "@example/server-github@2025.4.8", "C:\\My Files", 'it\'s "so"', ""],
        "env": {"GITHUB_TOKEN": "MARK1a2b3c4d5e6f", "LOG_LEVEL": "debug", "PORT": "8080"},
    },
    "orders db": {"command": "uvx", "args": ["db", "postgresql://ann:MARK%402@localhost/shop"]},
    "flags": {"command": "run", "args": ["--api-key", "MARK3-abcdefgh", "--token=MARK4-abcdefg"]},
    "bridge": {"command": "bridge", "args": ["--header", "Authorization: Bearer MARK5-abcdefgh"]},
    "docker": {"command": "docker", "args": ["run", "-e", "API_KEY=MARK6-abcdefgh", "a/b:1"]},
    "same": {"command": "db", "args": ["postgresql://admin:admin@localhost/admin"]},
    "remote": {"command": "x", "args": ["Auth:${AUTH}"], "env": {"AUTH": "Bearer MARK-abc-123"}},
    "docs": {
        "type": "http",
        "url": "http://localhost/mcp?api_key=MARK7-abcdefgh&v=2",
        "headers": {"Authorization": "Bearer MARK8", "X-Team": "tea"},
    },
    "old": {"url": "http://localhost/MARK9a8b7c6d5e4f3/sse"},
}


@pytest.fixture
def add(tmp_path):
    (tmp_path / "graph.toml").write_text("format = 1\n")

    def add(config):
        (file := tmp_path / "mcp.json").write_text(
            config if isinstance(config, str) else json.dumps(config)
        )
        return sgstudio("add-mcp", tmp_path, file, "--json")

    return add


def settings_in(folder):
    tools = read_project(folder / "graph.toml").resources("tools")
    return {name: tool.settings for name, tool in tools.items()}


def test_a_server_gets_just_what_the_json_said_and_the_project_no_key(add, tmp_path, monkeypatch):
    pytest.importorskip("fastmcp")
    done = add({"mcpServers": {**SERVERS, "off": {"command": "x", "disabled": True}}})
    assert done.json["tools"] == list(SERVERS)
    assert "MARK" not in (tmp_path / "graph.toml").read_text() + done.out
    assert "//admin:${env:SAME_KEY}@localhost/admin" in settings_in(tmp_path)["same"]["command"]
    keys = dotenv_values(tmp_path / ".env")
    assert len(keys) == 11 and "GITHUB_TOKEN" in keys
    for name, key in keys.items():
        monkeypatch.setenv(name, key)
    project = read_project(tmp_path / "graph.toml")
    for name, given in SERVERS.items():
        part = Part(project, kinds(), project.root, project.resources("tools")[name])
        transport = load(compile_part(part).source).part.__self__.transport()
        wanted = {key: value for key, value in given.items() if key != "type"}
        assert {key: getattr(transport, key) for key in wanted} == wanted
    assert type(transport).__name__ == "SSETransport"


def test_a_variable_that_is_taken_keeps_its_value(add, tmp_path):
    for key in ("MARK-first-1", "MARK-second-2"):
        add({"mcpServers": {"a": {"command": "x", "env": {"API_KEY": key}}}})
    rows = [tool["environment"][0] for tool in settings_in(tmp_path).values()]
    keys = dotenv_values(tmp_path / ".env")
    assert [keys[row["key_env"]] for row in rows] == ["MARK-first-1", "MARK-second-2"]


def test_comments_references_and_examples(add, tmp_path):
    text = """{ // An editor's settings.
    "servers": {"a": {"command": "python", "args": ["${workspaceFolder}/a.py", "http://b//c"],
        "env": {"A_TOKEN": "<YOUR_TOKEN>", "B": "${input:b-key}", "C": "${env:MY_C}"}, /* , */
    }}}"""
    assert add(text).json == {"tools": ["a"], "keys": {}}
    found = settings_in(tmp_path)["a"]
    assert found["command"] == "python ./a.py http://b//c"
    assert [row["key_env"] for row in found["environment"]] == ["A_TOKEN", "B_KEY", "MY_C"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{\n"mcpServers": {]}', "line 2"),
        ("[1]", "names no server"),
        ('"a": {"command": "x", "args": "y"}', "a.args"),
        ('{"a": {"url": "ws://localhost"}}', "must start with http"),
    ],
)
def test_what_cannot_be_read_changes_nothing(add, tmp_path, text, said):
    done = add(text)
    assert done.status == 2 and said in done.err
    assert (tmp_path / "graph.toml").read_text() == "format = 1\n"

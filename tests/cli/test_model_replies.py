"""What a terminal shows of a model's reply, and of its refusal."""

import json
import sys

from studio.compiler import compile_project
from studio.model.project_file import parse_project
from tests.support.cli import sgstudio
from tests.support.graphs import MESSAGES, kinds, load
from tests.support.model_server import ModelServer, Reply


def chat_on(server):
    return f"""format = 1
        edges = [{{ from = "START", to = "a" }}]
        [state]
        {MESSAGES}
        [models.main]
        kind = "provider"
        provider = "anthropic"
        model = "claude-sonnet-5-5"
        base_url = "{server.url}"
        reasoning = "high"
        [nodes.a]
        kind = "chat"
        model = "main"
    """


def test_a_refusal_is_quoted_with_no_frame_of_the_helpers(tmp_path):
    with ModelServer(Reply("I cannot.", finish="refusal"), vendor="Anthropic") as server:
        (tmp_path / "graph.toml").write_text(chat_on(server))
        error = sgstudio("run", tmp_path, "--input", {"messages": "Hi"}, "--json").json["error"]
    assert error["message"].endswith("is a refusal. I cannot.")
    assert [frame["place"] for frame in error["frames"]] == ["generated code"]


def test_an_export_prints_a_reply_without_its_reasoning(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["graph.py", "Hi"])
    with ModelServer(Reply("Hello.", reasoning="They greet me."), vendor="Anthropic") as server:
        module = load(compile_project(parse_project(chat_on(server)), kinds()), tmp_path)
        module.run_in_terminal(module.graph, module.__file__)
    assert json.loads(capsys.readouterr().out) == {"messages": ["Hi", "Hello."]}

"""A drawn project's export, and its tools' errors, go by the same policy as its runs."""

import pytest

from tests.support.cli import sgstudio
from tests.support.graphs import MESSAGES

SERVER = """
import os
from fastmcp import FastMCP
server = FastMCP("Shop")
@server.tool
def order() -> str:
    "Order."
    raise ValueError(f"bad key {os.environ['SHOP']}")
server.run(show_banner=False, log_level="CRITICAL")
"""


@pytest.mark.parametrize(("value", "status"), [("open-sesame", 2), ("gpt-4o-mini", 0)])
def test_an_export_is_refused_only_for_a_secret_of_the_env_file(value, status, tmp_path):
    (tmp_path / ".env").write_text("SHOP_AUTH=open-sesame\nMODEL=gpt-4o-mini\n")
    (tmp_path / "graph.toml").write_text(f"""
        format = 1
        state.text = {{ type = "str" }}
        nodes.a = {{ kind = "python", code = "def a(state): return {{'text': '{value}'}}" }}
        edges = [{{ from = "START", to = "a" }}]
    """)
    result = sgstudio("export", tmp_path, "-o", tmp_path / "out.py")
    assert (result.status, "SHOP_AUTH" in result.err) == (status, bool(status))
    assert (tmp_path / "out.py").exists() == (not status)


def test_the_error_of_an_mcp_tool_carries_no_key_to_the_model(tmp_path):
    pytest.importorskip("fastmcp")
    (tmp_path / ".env").write_text("SHOP=open-sesame\n")
    (tmp_path / "shop.py").write_text(SERVER)
    (tmp_path / "graph.toml").write_text(f"""
        format = 1
        edges = [{{ from = "START", to = "chat" }}, {{ from = "chat", to = "tools" }}]
        models.m = {{ kind = "scripted", replies = [{{ tool = "order" }}] }}
        tools.shop = {{ kind = "mcp", command = "python shop.py", variables = "SHOP" }}
        nodes.chat = {{ kind = "chat", model = "m", tools = ["shop"], prompt = "Go." }}
        nodes.tools = {{ kind = "tools" }}
        [state]
        {MESSAGES}
    """)
    result = sgstudio("run", tmp_path, "--json")
    assert "bad key [hidden:SHOP]" in result.json["values"]["messages"][-1]["content"]

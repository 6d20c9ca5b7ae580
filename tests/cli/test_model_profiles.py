"""Switching, saving, testing and pricing a project's models."""

import os
import re
from pathlib import Path

import pytest

from tests.support.cli import sgstudio
from tests.support.graphs import MESSAGES
from tests.support.model_server import ModelServer, Reply, Usage

WEATHER = Reply(tool="get_weather", arguments={"city": "Oslo"})
CLAUDE = 'kind = "provider"\nprovider = "anthropic"\nmodel = "claude-sonnet-5-5"\nkey_env = "K"'


def project(folder, profile):
    folder.mkdir(exist_ok=True)
    (folder / ".env").write_text("K=key-marker-1\nTEAM=plain\n")
    (folder / "graph.toml").write_text(
        f'format = 1\n[state]\n{MESSAGES}\n[models.main]\n{profile}\n[nodes.a]\nkind = "chat"\n'
        'model = "main"\n[[edges]]\nfrom = "START"\nto = "a"\n[[edges]]\nfrom = "a"\nto = "END"\n'
    )
    return folder


def test_a_test_says_which_of_the_three_work(tmp_path):
    with ModelServer(
        "OK", WEATHER, "Sunny.", Reply("No schemas", status=400), vendor="Anthropic"
    ) as server:
        done = sgstudio(
            "models", project(tmp_path, f'{CLAUDE}\nbase_url = "{server.url}"'), "--test"
        )
    assert done.status == 1 and server.refusals == []
    assert "s: OK\n  Tool calls work.\n  Structured output failed." in done.out
    assert "No schemas" in done.out and server.requests[2].asked.turns[-1].text == "Sunny"


def test_a_model_that_ignores_its_tool_fails_the_test(tmp_path):
    with ModelServer("OK", "No.", Reply(data={"city": "Oslo"}), vendor="LM Studio") as server:
        folder = project(tmp_path, f'kind = "openai"\nmodel = "m"\nbase_url = "{server.url}"')
        (report,) = sgstudio("models", folder, "--test", "--served", "--json").json
    assert (report["reply"], list(report["faults"])) == ("OK", ["tools"])
    assert report["served"] == ["local-model"]


def test_a_saved_model_is_copied_into_another_project_without_its_key(tmp_path):
    headers = 'headers = [{ name = "X-Team", key_env = "TEAM" }]'
    first = project(tmp_path / "first", f'{CLAUDE}\nreasoning = "low"\n{headers}')
    second = project(tmp_path / "second", 'kind = "scripted"\nreplies = [{ text = "Mine." }]')
    assert sgstudio("models", first, "--save", "工作 model").status == 0
    saved = {"name": "工作 model", "model": "claude-sonnet-5-5", "saved": True}
    assert sgstudio("models", "--json").json[0] == saved
    assert sgstudio("models", second, "--use", "工作 model").status == 0
    (file,) = Path(os.environ["XDG_CONFIG_HOME"]).rglob("models.toml")
    assert "marker" not in file.read_text("utf-8") + (second / "graph.toml").read_text()
    assert saved not in sgstudio("models", "--forget", "工作 model", "--json").json
    text = (second / "graph.toml").read_text()
    assert 'reasoning = "low"' in text and "X-Team" in text
    assert sgstudio("check", second).out == "No problems.\n"
    sgstudio("models", second, "--use", "scripted")
    text = (second / "graph.toml").read_text()
    assert "Mine." in text and "claude" not in text


@pytest.mark.parametrize(
    ("profile", "arguments", "said"),
    [
        (CLAUDE, ["--use", "Antropic"], "Did you mean “Anthropic”?"),
        (CLAUDE, ["--profile", "other"], "The models are: main"),
        (CLAUDE, ["--forget", "none"], "No model is saved"),
        (f'{CLAUDE}\napi_key = "sk-1f2e3d4c5b6a7988"', ["--save", "x"], "api_key"),
        ('kind = "scripted"', ["--save", "x"], "Only a real model"),
    ],
)
def test_a_mistake_is_named(tmp_path, profile, arguments, said):
    done = sgstudio("models", project(tmp_path, profile), *arguments)
    assert done.status == 2 and said in done.err
    assert not any(offer["saved"] for offer in sgstudio("models", "--json").json)


def test_own_prices_count_in_the_budget_and_a_headers_value_is_never_stored(tmp_path):
    prices = "input_price = 10\noutput_price = 100\ncache_read_price = 1"
    headers = 'headers = [{ name = "X-Team", key_env = "K" }]'
    reply = Reply("Hello.", usage=Usage(input=3000, output=500, cached=1000))
    with ModelServer(reply, Reply("Bad header key-marker-1", status=400)) as server:
        profile = f'kind = "openai"\nmodel = "mine"\nbase_url = "{server.url}"'
        folder = project(tmp_path, f"{profile}\n{prices}\n{headers}")
        file = folder / "graph.toml"
        second = 'to = "b"\n[nodes.b]\nkind = "chat"\nmodel = "main"'
        file.write_text(file.read_text().replace('to = "END"', second))
        run = ("run", folder, "--input", {"messages": "hi"}, "--thread", "t")
        paused = sgstudio(*run, "--max-cost", 0.05)
        failed = sgstudio(*run[:-1], "other")
    assert "Paused at $0.071" in paused.out + paused.err
    assert "Bad header [hidden:K]" in failed.out + failed.err
    assert server.requests[0].headers["x-team"] == "key-marker-1"
    assert not any(b"marker" in f.read_bytes() for f in (folder / ".sgstudio").glob("runs*"))


def test_claudes_cache_writes_for_an_hour_cost_more_even_when_streamed(tmp_path):
    usages = [Usage(1010, 1, written=1000), *[Usage(1010, 1, written_for_an_hour=1000)] * 2]
    replies = [Reply("Hi.", usage=usage) for usage in usages]
    with ModelServer(*replies, vendor="Anthropic") as server:
        code = f"""
from langchain_anthropic import ChatAnthropic
from langgraph.func import entrypoint

model = ChatAnthropic(model="claude-haiku-4-5", base_url="{server.url}", api_key="k", max_tokens=9)

@entrypoint()
def graph(given: dict):
    hour = {{"type": "ephemeral", "ttl": "1h"}}
    list(model.stream("hi", cache_control={{"type": "ephemeral"}}))
    list(model.stream([("human", [{{"type": "text", "text": "hi", "cache_control": hour}}])]))
    model.invoke("hi", cache_control=hour)
"""
        (tmp_path / "agent.py").write_text(code)
        assert sgstudio("run", tmp_path / "agent.py", "--input", {}).status == 0
    trace = sgstudio("trace", tmp_path / "agent.py", "--json").out
    costs = {round(float(cost), 6) for cost in re.findall(r'"cost": ([\d.]+)', trace)}
    # A million tokens cost $1 to read, $1.25 or $2 to cache, and $5 to write.
    assert costs == {0.001265, 0.002015, 0.005295}

"""A drawn project's requests with an effect are counted by a server."""

import asyncio
import json

import pytest

from tests.support.cli import sgstudio
from tests.support.mcp_client import coding_agent
from tests.support.model_server import ModelServer

PROJECT = """
format = 1
edges = [{ from = "START", to = "look" }, { from = "look", to = "pay" }]
[state]
out = { type = "dict" }
[nodes.look]
kind = "http"
url = "URL/look"
output = "out"
[nodes.pay]
kind = "http"
method = "POST"
url = "URL/pay"
output = "out"
"""


@pytest.fixture
def paid(tmp_path):
    """Gives the number of payments so far."""
    with ModelServer('{"ok": true}') as server:
        (tmp_path / "graph.toml").write_text(PROJECT.replace("URL", server.url))
        yield lambda: sum(each.path.endswith("/pay") for each in server.requests)


def test_a_live_case_posts_only_when_allowed_and_a_replayed_one_never(tmp_path, paid):
    cases = tmp_path / "own.jsonl"
    cases.write_text(json.dumps({"input": {}, "expect": [{"status": "error"}]}))
    refused = sgstudio("test", tmp_path, cases, "--allow-effects", "pays")
    assert (refused.status, paid()) == (2, 0) and "Did you mean “pay”?" in refused.err
    assert "--allow-effects pay" in refused.err and "0 of 1 passed" in refused.out
    sgstudio("run", tmp_path, "--input", {}, "--thread", "t", "--record")
    sgstudio("cases", tmp_path, "--from-thread", "t")
    assert (sgstudio("test", tmp_path).status, paid()) == (0, 1)
    live = "test", tmp_path, "--live"
    assert (sgstudio(*live, "--pin", 'pay={"out": {"ok": true}}').status, paid()) == (0, 1)
    assert (sgstudio(*live, "--repeat", 2, "--allow-effects", "pay").status, paid()) == (0, 3)


def test_a_live_case_runs_a_hand_written_tool_only_when_allowed(bench):
    run = bench("paying", chat=True)
    (cases := run.folder / "own.jsonl").write_text(json.dumps({"input": "Well?"}))
    refused = sgstudio("test", run.target, cases)
    assert (refused.status, run.effects) == (2, []) and "--allow-effects refund" in refused.err
    allowed = sgstudio("test", run.target, cases, "--allow-effects", "refund")
    assert (allowed.status, run.effects) == (0, ["refund"])


def test_reruns_post_only_when_allowed(tmp_path, paid):
    sgstudio("run", tmp_path, "--input", {}, "--thread", "t")
    times = "fork", tmp_path, "--thread", "t", "--from-node", "look", "--times", 3
    assert (sgstudio(*times).status, paid()) == (2, 1)
    assert (sgstudio(*times, "--alone").status, paid()) == (0, 1)
    slip = sgstudio(*times, "--allow-effects", "pya")
    assert (slip.status, paid()) == (2, 1) and "Did you mean “pay”?" in slip.err
    allowed = sgstudio(*times, "--allow-effects", "pay")
    assert (allowed.status, paid()) == (0, 4) and "Warning" not in allowed.err


def test_a_coding_agent_repeats_and_blames_whatever_its_breakpoints(bench):
    run = bench("flat")

    async def debug():
        async with coding_agent(run.target, folder=run.folder) as agent:
            await agent.call("breakpoints", **{"break": ["tell"]})
            good = {"expect": {"exact": "good"}}
            assert "allow-effects" in await agent.refused("blame", **good)
            allowed = {"allow_effects": ["all"]}
            assert "“pick” decided it" in await agent.call("blame", **good, **allowed)
            assert "3 of 3" in await agent.call("fork", from_node="pick", times=3, **allowed)

    asyncio.run(debug())

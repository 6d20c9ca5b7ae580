"""Live cases say what they will spend, and keep to a budget."""

import json
import re

import pytest

from tests.evals.test_cases import CHAT
from tests.support.cli import sgstudio
from tests.support.model_server import ModelServer


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Each of ten cases makes one call of five tokens."""
    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    cases = (json.dumps({"name": f"{n}", "input": "Hi"}) for n in range(10))
    (tmp_path / "cases.jsonl").write_text("\n".join(cases))
    with ModelServer(lambda body: "Hello there") as server:
        (tmp_path / "graph.toml").write_text(CHAT.format(url=server.url))
        yield server


@pytest.mark.parametrize("limit", [("--max-calls", 3), ("--max-tokens", 19)])
def test_cases_that_would_not_fit_do_not_begin(server, tmp_path, limit):
    first = sgstudio("test", tmp_path, *limit)
    assert (first.status, len(server.requests)) == (1, 3)
    assert "3 of 3 passed, 7 cancelled" in first.out and "keep to the budget" in first.err
    assert sorted(re.findall(r"✓ (\d)", first.out)) == ["0", "1", "2"]
    second = sgstudio("test", tmp_path, "--repeat", 2, *limit)
    assert "about 20 model calls, 100 tokens, $" in second.err and len(server.requests) == 6


def test_replayed_cases_spend_nothing(server, tmp_path):
    sgstudio("test", tmp_path, "--record")
    replayed = sgstudio("test", tmp_path, "--max-calls", 1)
    assert (replayed.status, replayed.err, len(server.requests)) == (0, "", 10)
    sgstudio("test", tmp_path, "--live-models", "--max-calls", 4)
    assert len(server.requests) == 14


def test_a_model_without_a_price_stops_a_budget_in_dollars(server, tmp_path):
    result = sgstudio("test", tmp_path, "--model", "homemade", "--max-cost", 1)
    assert "cannot count homemade" in result.err and len(server.requests) == 1

"""Scores, and whether two versions really differ."""

import re

from tests.evals.test_cases import CHAT, ROUGH, run_cases
from tests.support.debugger import write_program
from tests.support.model_server import ModelServer


def test_a_function_gives_a_score(tmp_path):
    tenth = {"python": "lambda s: s['value'] / 100", "at_least": 0.18}
    given = {
        "low": (8, [tenth]),
        "enough": (9, [tenth, {"python": "lambda s: 0.1 + 0.7", "at_least": 0.8}]),
        "turned": (8, [tenth | {"not": True}]),
        "crashed": (1, [tenth]),
        "killed": (2, [tenth]),
        "no score": (80, [tenth]),
        "plain": (8, [{"exact": 16}]),
    }
    cases = [{"name": name, "n": n, "expect": expect} for name, (n, expect) in given.items()]
    _, found = run_cases(write_program(tmp_path, ROUGH), tmp_path, cases)
    assert [(r["status"], r["score"] and round(r["score"], 6)) for r in found.values()] == [
        ("failed", 0.16),
        ("passed", 0.49),
        ("passed", 0.84),
        ("error", 0),
        ("error", 0),
        ("error", None),
        ("passed", None),
    ]
    assert "returned 1.6" in found["no score"]["message"]


def test_a_judge_gives_a_score(tmp_path, monkeypatch):
    def reply(body):
        said = re.search("<criterion>\n(.*)", body["messages"][-1]["content"])
        return said[1] if said else "Hello"

    monkeypatch.setenv("SHOP_KEY", "a-real-key-1")
    wanted = {"7 It is kind.": 0.7, "**Score: 10/10**": 1, "2.5": 0.25}
    wanted |= dict.fromkeys(["4/5", "85", "-3", "PASS"])
    cases = [{"name": s, "input": "Hi", "expect": [{"judge": s, "at_least": 0.7}]} for s in wanted]
    with ModelServer(reply) as server:
        (tmp_path / "graph.toml").write_text(CHAT.format(url=server.url))
        _, found = run_cases(tmp_path, tmp_path, cases)
    assert {name: result["score"] for name, result in found.items()} == wanted
    assert [r["status"] for r in found.values()] == ["passed", "passed", "failed", *["error"] * 4]

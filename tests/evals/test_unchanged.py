"""A case gets the requests, the context and the seed that its program would have by itself."""

import subprocess
import sys

from tests.evals.test_cases import CHAT, run_cases
from tests.support.debugger import write_program
from tests.support.model_server import ModelServer

SEEDED = """
    import contextvars, random

    TENANT = contextvars.ContextVar("tenant", default="unset")
    TENANT.set("acme")

    def draw(state):
        first = random.random()
        time.sleep(0.02)
        return {"value": f"{TENANT.get()} {first} {random.random()}"}

    graph = chain(draw).compile()
    random.seed(7)
"""
ASKING = """
    from langchain_openai import ChatOpenAI

    def ask(state):
        return {"value": ChatOpenAI(base_url="URL", api_key="none").invoke("Hi").content}

    graph = chain(ask).compile()
"""


def test_cases_that_run_at_once_each_get_the_context_and_the_seed(tmp_path):
    file = write_program(tmp_path, SEEDED)
    code = "from agent import graph; print(end=graph.invoke({'n': 1})['value'])"
    plain = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    cases = [{"input": {"n": n}, "expect": [{"exact": plain, "key": "value"}]} for n in range(6)]
    status, found = run_cases(file, tmp_path, cases)
    assert (status, len(found), plain[:4]) == (0, 6, "acme")


def test_a_written_program_streams_in_a_case_only_if_asked(tmp_path):
    with ModelServer() as server:
        file = write_program(tmp_path, ASKING.replace("URL", server.url))
        for options in ([], ["--live-tokens"]):
            assert run_cases(file, tmp_path, [{"input": {"n": 1}}], *options)[0] == 0
    assert [bool(request.body.get("stream")) for request in server.requests] == [False, True]


def test_a_drawn_project_streams_in_a_live_case(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "none")
    with ModelServer() as server:
        (tmp_path / "graph.toml").write_text(CHAT.format(url=server.url))
        status, _ = run_cases(tmp_path, tmp_path, [{"input": "Hi", "contains": "Hello"}])
    assert (status, [request.body["stream"] for request in server.requests]) == (0, [True])

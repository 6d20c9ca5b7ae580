"""A key that a server repeats reaches neither the state nor a model."""

from urllib.parse import quote_plus

import pytest

from tests.support.graphs import MESSAGES, Thread, graph_of, project_of
from tests.support.model_server import ModelServer, Reply

KEY = "marker+1/234"
ECHO = f"The key {KEY}, or {quote_plus(KEY)}."
FAILS = '\n[[edges]]\nfrom = "a"\nto = "END"\nkind = "goto"\non_error = true\nerror_key = "text"'
HEADER = 'url = "{url}"\nheaders = [{{ name = "X-Key", key_env = "SHOP" }}]'
CALLS = """
kind = "agent"
model = "m"
tools = ["t"]
prompt = "Go."
[models.m]
kind = "scripted"
replies = [{{ tool = "t" }}, {{ text = "{{result}}" }}]
[tools.t]
"""
REPORTS = """
kind = "chat"
model = "m"
tools = ["t"]
[models.m]
kind = "scripted"
replies = [{{ tool = "t" }}]
[tools.t]
kind = "python"
code = "import os\\ndef t(): raise ValueError(os.environ['OWN_API_KEY'])"
[nodes.b]
kind = "tools"
report_errors = true
[[edges]]
from = "a"
to = "b"
"""
MODEL = '[models.m]\nkind = "openai"\nmodel = "m"\nbase_url = "{url}"\nkey_env = "SHOP"'


def run(node, server):
    state = f'[state]\n{MESSAGES}\ntext = {{ type = "str" }}'
    project = project_of(f"{state}\n[nodes.a]\n{node.format(url=server.url)}", "START", "a")
    return Thread(graph_of(project)).say("Hello.")


@pytest.mark.parametrize(
    ("node", "status", "variable"),
    [
        (f'kind = "http"\n{HEADER}{FAILS}', 401, "SHOP"),
        (f'kind = "http"\noutput = "text"\n{HEADER}', 200, "SHOP"),
        (f'kind = "chat"\nmodel = "m"\n{MODEL}{FAILS}', 401, "SHOP"),
        (f'{CALLS}kind = "http"\ndescription = "?"\n{HEADER}', 500, "SHOP"),
        (REPORTS, 200, "OWN_API_KEY"),
    ],
)
def test_a_repeated_key_is_hidden(node, status, variable, monkeypatch):
    monkeypatch.setenv(variable, KEY)
    with ModelServer(Reply(ECHO, status=status)) as server:
        state = str(run(node, server))
    assert f"[hidden:{variable}]" in state and "marker" not in state


def test_a_body_takes_a_key_from_its_variable(monkeypatch):
    monkeypatch.setenv("SHOP", KEY)
    body = 'body = [{{ name = "api_key", key_env = "SHOP" }}]'
    with ModelServer("{}") as server:
        run(f'kind = "http"\nmethod = "POST"\nurl = "{{url}}"\n{body}', server)
    assert server.requests[0].body == {"api_key": KEY}

"""The JSON of a trace grows with its calls, and loses nothing of what they were sent."""

import pytest

from tests.support.cli import sgstudio

AGENT = """
from langchain.agents import create_agent
from langchain.agents.middleware import dynamic_prompt
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage

class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self

def page(n: int) -> str:
    "A page."
    return f"page {n} " * 100

@dynamic_prompt
def prompt(request):
    return PROMPT

calls = [AIMessage("", tool_calls=[dict(name="page", args={"n": n}, id=str(n))]) for n in range(40)]
agent = create_agent(Model(messages=iter([*calls, "done"])), [page], middleware=[prompt])
"""


def spans(span):
    yield span
    for child in span["children"]:
        yield from spans(child)


@pytest.mark.parametrize("prompt", ["'Read.'", "str(len(request.messages))"])
def test_a_long_conversation_is_not_repeated_and_every_input_can_be_rebuilt(tmp_path, prompt):
    (file := tmp_path / "agent.py").write_text(AGENT.replace("PROMPT", prompt))
    sgstudio("run", file, "--input", {"messages": "go"}, "--json")
    (run,) = sgstudio("trace", file, "--json").json["runs"]
    calls = [span for span in spans(run) if span["kind"] == "model"]
    sent = {}
    for call in calls:
        sent[call["call"]] = whole = []
        for item in call["input"]:
            is_earlier = item["type"] == "earlier"
            whole += sent[item["call"]][item["start"] : item["stop"]] if is_earlier else [item]
    assert max(len(call["input"]) for call in calls[20:]) <= 4
    last = calls[-1]["call"]
    assert sent[last] == sgstudio("trace", file, "--call", last, "--json").json["input"]
    assert len(sent[last]) == 82

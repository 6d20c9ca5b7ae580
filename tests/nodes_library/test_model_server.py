"""The tests' own model server: real clients read it, and it refuses what their vendors do."""

import pytest
from langchain.chat_models import init_chat_model
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from tests.support.model_server import ModelServer, Reply, Usage

CLIENTS = {
    "chat": ("OpenAI", "openai:gpt-4.1", {"stream_usage": True}),
    "responses": ("OpenAI", "openai:gpt-6-luna", {"use_responses_api": True}),
    "anthropic": ("Anthropic", "anthropic:claude-sonnet-5-5", {}),
    "gemini": ("Google", "google_genai:gemini-3.8-flash", {}),
    "ollama": ("Ollama", "ollama:qwen3", {}),
}
each_protocol = pytest.mark.parametrize("protocol", CLIENTS)
streamed_and_not = pytest.mark.parametrize("streamed", [False, True])


def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


def serve(protocol, *replies):
    return ModelServer(*replies, vendor=CLIENTS[protocol][0])


def client(protocol, server):
    _, name, options = CLIENTS[protocol]
    return init_chat_model(name, base_url=server.url, api_key="key", max_retries=0, **options)


def ask(model, messages, streamed):
    if not streamed:
        return model.invoke(messages)
    first, *rest = model.stream(messages)
    return sum(rest, first)


@each_protocol
@streamed_and_not
def test_a_real_client_calls_tools_and_reads_the_counts(protocol, streamed):
    calls = Reply(tool="add", arguments={"a": 1, "b": 2}, more_calls=[("add", {"a": 3, "b": 4})])
    with serve(protocol, calls, Reply("Three and seven.", usage=Usage(100, 20, 5))) as server:
        model, messages = client(protocol, server).bind_tools([add]), [HumanMessage("Add.")]
        messages.append(ask(model, messages, streamed))
        for call in messages[-1].tool_calls:
            messages.append(ToolMessage(add(**call["args"]), tool_call_id=call["id"]))
        last = ask(model, messages, streamed)
    assert last.text == "Three and seven."
    assert (last.usage_metadata["input_tokens"], last.usage_metadata["output_tokens"]) == (100, 20)
    asked = server.requests[-1].asked
    assert asked.protocol == protocol
    assert [turn.role for turn in asked.turns] == ["user", "assistant", "tool", "tool"]
    assert "7" in asked.turns[-1].text


@each_protocol
def test_a_real_client_gets_structured_output(protocol):
    schema = {"title": "Mood", "type": "object", "properties": {"mood": {"type": "string"}}}
    with serve(protocol, Reply(data={"mood": "glad"})) as server:
        model = client(protocol, server).with_structured_output(schema, method="json_schema")
        assert model.invoke("How are you?") == {"mood": "glad"}
    assert "mood" in server.requests[0].asked.schema["properties"]


@each_protocol
def test_a_call_with_no_result_is_refused(protocol):
    call = AIMessage("", tool_calls=[{"name": "add", "args": {"a": 1, "b": 2}, "id": "one"}])
    with serve(protocol) as server, pytest.raises(Exception, match="followed by a result"):
        client(protocol, server).invoke([HumanMessage("Add."), call, HumanMessage("Well?")])

"""Each rule of the tests' model server says no, and only for the vendors that have it."""

import json
import urllib.error
import urllib.request

import pytest

from tests.support.model_server import ModelServer, Reply

CHAT, RESPONSES, MESSAGES = "/v1/chat/completions", "/v1/responses", "/v1/messages"
GEMINI = "/v1beta/models/gemini-3.8-flash:generateContent"
USER, SAID = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}
ASKED = {"role": "user", "parts": [{"text": "Hi"}]}
USUAL = {
    "": (CHAT, {"model": "any", "messages": [USER]}),
    "OpenAI": (CHAT, {"model": "gpt-6-luna", "messages": [USER]}),
    "Responses": (RESPONSES, {"model": "gpt-6-luna", "input": [USER]}),
    "DeepSeek": (CHAT, {"model": "deepseek-flash", "messages": [USER]}),
    "Qwen": (CHAT, {"model": "qwen3.8-max", "messages": [USER]}),
    "LM Studio": (CHAT, {"model": "any", "messages": [USER]}),
    "llama.cpp": (CHAT, {"model": "any", "messages": [USER]}),
    "Anthropic": (MESSAGES, {"model": "claude-sonnet-5-5", "max_tokens": 99, "messages": [USER]}),
    "Google": (GEMINI, {"contents": [ASKED]}),
}


def tools(*names):
    return [{"type": "function", "function": {"name": name, "parameters": {}}} for name in names]


def exchange(result="3", arguments="{}", call_id="one", **more):
    call = {"id": call_id, "type": "function", "function": {"name": "add", "arguments": arguments}}
    answer = {"role": "tool", "tool_call_id": call_id, "content": result}
    return [USER, {"role": "assistant", "tool_calls": [call], **more}, answer]


def image(url):
    return [{"type": "image_url", "image_url": {"url": url}}]


def schema(**value):
    whole = {"properties": {"a": value}, "required": ["a"], "additionalProperties": False}
    shape = {"strict": True, "schema": {"type": "object", **whole}}
    return {"response_format": {"type": "json_schema", "json_schema": shape}}


def claude(*blocks):
    result = {"type": "tool_result", "tool_use_id": "a.b", "content": "3"}
    last = {"role": "user", "content": [result]} if blocks[-1]["type"] == "tool_use" else USER
    return {"messages": [USER, {"role": "assistant", "content": list(blocks)}, last]}


CALL = {"role": "model", "parts": [{"functionCall": {"name": "add", "args": {}}}]}
RESULT = {"role": "user", "parts": [{"functionResponse": {"name": "add", "response": {}}}]}
BOTH_THINKINGS = {"thinkingConfig": {"thinkingLevel": "low", "thinkingBudget": 9}}
EVERYWHERE = [
    ({"messages": []}, "empty array"),
    ({"messages": exchange()[:2]}, "followed by a result"),
    ({"messages": exchange()[::2]}, "follows no such call"),
    ({"tools": tools("files.read")}, "must match"),
    ({"tools": tools("add", "add")}, "unique"),
    ({"messages": [{**USER, "content": image("data:image/png;base64,!")}]}, "base64"),
]
BY_VENDOR = [
    ("OpenAI", {"model": "gpt-0"}, "does not exist"),
    ("OpenAI", {"tools": tools("add")}, "/v1/responses"),
    ("OpenAI", {"max_tokens": 5}, "max_tokens"),
    ("OpenAI", {"temperature": 0}, "temperature"),
    ("OpenAI", schema(type="object"), "additionalProperties"),
    ("OpenAI", schema(type="array", items={}), "'type' key"),
    ("OpenAI", {"response_format": {"type": "json_object"}}, "word 'json'"),
    ("OpenAI", {"messages": exchange(image("data:image/png;base64,AAAA"))}, "only allowed"),
    ("OpenAI", {"messages": [{**USER, "content": image("data:image/bmp;base64,AAAA")}]}, "bmp"),
    ("Responses", {"seed": 1}, "seed"),
    ("Responses", {"input": [{"type": "reasoning", "summary": []}, USER]}, "following item"),
    ("DeepSeek", {"tools": tools("add"), "tool_choice": "required"}, "tool_choice"),
    ("DeepSeek", schema(type="string"), "unavailable"),
    ("DeepSeek", {"messages": exchange()}, "reasoning_content"),
    ("Qwen", {"tools": tools("add"), "tool_choice": "required"}, "tool_choice"),
    ("LM Studio", {"tools": tools("add"), "tool_choice": tools("add")[0]}, "'object'"),
    ("llama.cpp", {"messages": [USER, SAID, SAID]}, "2 or more"),
    ("llama.cpp", {"messages": exchange(arguments='{"a":')}, "parse"),
    ("Anthropic", {"messages": [USER, SAID]}, "prefill"),
    ("Anthropic", {"messages": [{**USER, "content": " "}]}, "non-empty"),
    ("Anthropic", {"temperature": 0}, "temperature"),
    ("Anthropic", claude({"type": "thinking", "thinking": "Hm", "signature": "x"}), "signature"),
    ("Anthropic", claude({"type": "tool_use", "id": "a.b", "name": "a", "input": {}}), "id"),
    ("Google", {"contents": [ASKED, {**ASKED, "role": "model"}]}, "prefill"),
    ("Google", {"contents": [ASKED, CALL, RESULT]}, "thought_signature"),
    ("Google", {"contents": [CALL, RESULT, ASKED]}, "right after"),
    ("Google", {"generationConfig": BOTH_THINKINGS}, "only set one"),
]


def post(server, usual, key="key", **changes):
    path, body = USUAL[usual]
    data, headers = json.dumps({**body, **changes}).encode(), {"Authorization": f"Bearer {key}"}
    request = urllib.request.Request(f"http://{server.host}{path}", data, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)


def refusal(server, usual, **changes):
    with pytest.raises(urllib.error.HTTPError) as caught:
        post(server, usual, **changes)
    with caught.value as response:
        return json.load(response)["error"]["message"]


@pytest.mark.parametrize(("changes", "reason"), EVERYWHERE)
def test_a_rule_of_every_server(changes, reason):
    with ModelServer() as server:
        assert reason in refusal(server, "", **changes)


@pytest.mark.parametrize(("usual", "changes", "reason"), BY_VENDOR)
def test_a_rule_of_one_vendor(usual, changes, reason):
    with ModelServer(vendor=usual.replace("Responses", "OpenAI")) as server, ModelServer() as lax:
        assert post(server, usual) and post(lax, usual, **changes)
        assert reason in refusal(server, usual, **changes)


def test_a_hosted_vendor_wants_a_key():
    with ModelServer(vendor="Qwen") as server:
        assert "key" in refusal(server, "Qwen", key="")


def test_reasoning_must_come_back_as_it_was_given():
    with ModelServer(Reply(tool="add", reasoning="Sums."), vendor="DeepSeek") as server:
        call_id = post(server, "DeepSeek")["choices"][0]["message"]["tool_calls"][0]["id"]
        dropped, kept = (exchange(call_id=call_id, reasoning_content=x) for x in ("", "Sums."))
        assert "unchanged" in refusal(server, "DeepSeek", messages=dropped)
        assert post(server, "DeepSeek", messages=kept)


@pytest.mark.parametrize(
    ("name", "end"), [("max_tokens", "length"), ("max_completion_tokens", "stop")]
)
def test_a_limit_counts_only_in_the_spelling_that_the_vendor_reads(name, end):
    with ModelServer("One two three", vendor="DeepSeek") as server:
        assert post(server, "DeepSeek", **{name: 2})["choices"][0]["finish_reason"] == end

"""A model call is matched by what it asks, not by how its client spelt that."""

import copy

import pytest

from studio.protocol.matching import digest_of

CALL = {"id": "1", "type": "function", "function": {"name": "add", "arguments": '{"a": 1, "b": 2}'}}
TOOL = {"type": "function", "function": {"name": "add", "parameters": {"type": "object"}}}
REQUEST = {
    "method": "POST",
    "url": "http://127.0.0.1:8000/v1/chat/completions",
    "body": {
        "model": "m",
        "max_tokens": 9,
        "temperature": 0,
        "tools": [TOOL],
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "assistant", "content": None, "tool_calls": [CALL]},
        ],
    },
}


def changed(path, value):
    request = part = copy.deepcopy(REQUEST)
    *outer, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in outer:
        part = part[step]
    part[last] = value
    return digest_of("http", request)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("url", "https://models.example/openai/v1/chat/completions?api-version=1"),
        ("body.n", 1),
        ("body.stream", False),
        ("body.stop", None),
        ("body.tool_choice", "auto"),
        ("body.stream_options", {"include_usage": True}),
        ("body.tools.0.function.strict", False),
        ("body.messages.0.role", "developer"),
        ("body.messages.0.content", [{"type": "text", "text": "Be brief."}]),
        ("body.messages.1.content", ""),
        ("body.messages.1.reasoning_content", "I should add."),
        ("body.messages.1.tool_calls.0.function.arguments", '{"b":2,"a":1}'),
    ],
)
def test_another_spelling_is_the_same_call(path, value):
    assert changed(path, value) == digest_of("http", REQUEST)


def test_both_names_of_the_token_limit_are_the_same_call():
    request = copy.deepcopy(REQUEST)
    request["body"]["max_completion_tokens"] = request["body"].pop("max_tokens")
    assert digest_of("http", request) == digest_of("http", REQUEST)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("url", "http://127.0.0.1:8000/v1/responses"),
        ("body.model", "n"),
        ("body.stream", True),
        ("body.temperature", None),
        ("body.max_tokens", 10),
        ("body.tool_choice", "required"),
        ("body.tools.0.function.parameters", {"type": "object", "properties": {"strict": {}}}),
        ("body.messages.0.role", "user"),
        ("body.messages.0.content", "Be brief"),
        ("body.messages.0.content", [{"type": "text", "text": "Be brief."}, {"type": "image"}]),
        ("body.messages.1.tool_calls.0.function.arguments", '{"a": 1, "b": 3}'),
    ],
)
def test_other_content_is_another_call(path, value):
    assert changed(path, value) != digest_of("http", REQUEST)


def test_any_other_request_is_matched_whole():
    order = {"method": "POST", "url": "http://127.0.0.1/a", "body": {"model": "T", "stream": False}}
    assert digest_of("http", order) != digest_of("http", order | {"url": "http://127.0.0.2/a"})
    assert digest_of("http", order) != digest_of("http", order | {"body": {"model": "T"}})

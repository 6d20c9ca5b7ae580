"""Calls of models that do not go through LangChain are counted too."""

import json

import pytest

from studio.debugger.threads.trace import Trace
from studio.engine.recording.model_requests import model_asked, read_reply
from studio.protocol.calls import Usage
from studio.protocol.requests import Options
from tests.support.debugger import Debugger, write_program
from tests.support.interpreter import RUNNER_PYTHON
from tests.support.model_server import ModelServer, Reply

PROGRAM = """
    import http.client, json, urllib.parse
    from langchain_openai import ChatOpenAI
    from openai import AsyncOpenAI, OpenAI

    ASK = {"model": "gpt-4o", "messages": [{"role": "user", "content": "a b c"}]}
    COUNTED = {"stream": True, "stream_options": {"include_usage": True}}

    def make(config):
        server = {"base_url": config["configurable"]["url"], "api_key": "none"}
        model = ChatOpenAI(model="gpt-4o", stream_usage=True, **server)
        create = OpenAI(**server).chat.completions.create

        def whole(state):
            model.invoke("a b c")
            create(**ASK)

        def streamed(state):
            list(model.stream("a b c"))
            list(create(**ASK, **COUNTED))

        async def at_once(state):
            sdk = AsyncOpenAI(**server).chat.completions
            await asyncio.gather(model.ainvoke("a b c"), sdk.create(**ASK))

        def uncounted(state):
            model.invoke("a b c")
            list(create(**ASK, stream=True))

        address = urllib.parse.urlsplit(server["base_url"])

        def unseen(state):
            model.invoke("a b c")
            connection = http.client.HTTPConnection(address.netloc)
            for _ in range(2):
                connection.request("POST", f"{address.path}/chat/completions", json.dumps(ASK))
                connection.getresponse().read()

        async def unseen_async(state):
            await model.ainvoke("a b c")
            _, writer = await asyncio.open_connection(address.hostname, address.port)
            writer.write(b"\\r\\n")
            writer.close()

        def structured(state):
            list(model.stream("a b c", response_format={"type": "json_object"}))

        def often(state):
            for _ in range(4):
                create(**ASK)

        return chain(locals()[config["configurable"]["node"]])
"""


@pytest.fixture(scope="module")
def debugger(tmp_path_factory):
    file = write_program(tmp_path_factory.mktemp("sdk"), PROGRAM)
    debugger = Debugger(f"{file}:make", RUNNER_PYTHON)
    yield debugger
    debugger.shut()


def totals_of(debugger, server, node, **options):
    debugger.fresh().session.options = Options(config={"url": server.url, "node": node}, **options)
    debugger.run({})
    return Trace(debugger.thread, debugger.branch).runs[0].totals()


@pytest.mark.parametrize("record", [False, True])
@pytest.mark.parametrize("node", ["whole", "streamed", "at_once"])
def test_each_call_is_counted_once(debugger, node, record):
    with ModelServer(Reply("one two", delay=0.01)) as server:
        totals = totals_of(debugger, server, node, record=record)
    assert (totals.calls, totals.input, totals.output) == (2, 6, 4)
    assert totals.cost == pytest.approx((6 * 2.5 + 4 * 10) / 1e6)


def test_a_reply_with_no_counts_makes_the_total_a_lower_bound(debugger):
    with ModelServer("one two", Reply(status=500), "one two") as server:
        totals = totals_of(debugger, server, "uncounted")
    assert (totals.calls, totals.tokens, totals.tokens_text()) == (2, None, "≥ 5")


@pytest.mark.parametrize("node", ["unseen", "unseen_async"])
def test_so_does_a_connection_that_the_trace_cannot_see_into(debugger, node):
    with ModelServer("one two") as server:
        totals = totals_of(debugger, server, node)
    assert debugger.status == "done"
    assert (totals.calls, totals.tokens, totals.tokens_text()) == (2, None, "≥ 5")


def test_a_structured_stream_is_counted_although_its_server_repeats_the_role(debugger):
    with ModelServer('{"a": 1}') as server:
        assert totals_of(debugger, server, "structured").tokens == 5


def test_they_count_against_a_budget(debugger):
    with ModelServer("one two") as server:
        totals_of(debugger, server, "often", max_tokens=11)
        assert (debugger.paused.reason, len(server.requests)) == ("limit", 3)
        debugger.go()
        assert (debugger.status, len(server.requests)) == ("done", 4)


def events(*parts):
    return "".join(f"event: part\r\ndata: {json.dumps(part)}\r\n\r\n" for part in parts)


RESPONSES = {"input_tokens": 9, "output_tokens": 4, "input_tokens_details": {"cached_tokens": 2}}
ANTHROPIC = {"input_tokens": 6, "cache_read_input_tokens": 2, "cache_creation_input_tokens": 1}
GEMINI = {"promptTokenCount": 9, "candidatesTokenCount": 3, "thoughtsTokenCount": 1}
GEMINI_PARTS = [{"usageMetadata": {"promptTokenCount": 9}}, {"usageMetadata": GEMINI}]
OLLAMA = {"message": {"content": ""}, "prompt_eval_count": 9, "eval_count": 4}


@pytest.mark.parametrize(
    ("reply", "usage"),
    [
        (json.dumps({"usage": RESPONSES}), Usage(9, 4, 2)),
        (events({"response": {"usage": None}}, {"response": {"usage": RESPONSES}}), Usage(9, 4, 2)),
        (json.dumps({"usage": {**ANTHROPIC, "output_tokens": 4}}), Usage(9, 4, 2, 1)),
        (
            events(
                {"message": {"usage": {**ANTHROPIC, "output_tokens": 1}}},
                {"usage": {"input_tokens": None, "output_tokens": 4}},
            ),
            Usage(9, 4, 2, 1),
        ),
        (json.dumps({"usageMetadata": GEMINI}), Usage(9, 4, reasoning=1)),
        (json.dumps(GEMINI_PARTS, indent=2), Usage(9, 4, reasoning=1)),
        (events(*GEMINI_PARTS), Usage(9, 4, reasoning=1)),
        (json.dumps(OLLAMA), Usage(9, 4)),
        (f'{{"message": {{"content": "a"}}}}\n{json.dumps(OLLAMA)}\n', Usage(9, 4)),
        (json.dumps({"usage": {"prompt_tokens": "many"}}), None),
        ("<html>", None),
    ],
)
def test_the_counts_are_read_in_each_vendors_form(reply, usage):
    assert read_reply(reply.encode())[0] == usage


@pytest.mark.parametrize(
    ("path", "body", "model"),
    [
        ("/v1/messages?beta=true", {"model": "claude"}, "claude"),
        ("/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse", {}, "gemini-2.5-pro"),
        ("/api/chat", {"model": "llama3"}, "llama3"),
        ("/v1/messages/count_tokens", {"model": "claude"}, ""),
        ("/messages", {"text": "Hello"}, ""),
        ("/cars", {"model": "T"}, ""),
    ],
)
def test_a_request_to_a_model_is_told_from_others(path, body, model):
    assert model_asked("POST", f"http://127.0.0.1{path}", body) == model

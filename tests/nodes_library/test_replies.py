"""Only a whole reply counts as one, and reasoning stays apart from it, with every client."""

import asyncio
import json
import random
import sys
from functools import partial

import pytest

from studio.protocol.reasoning import split_reasoning
from tests.support.graphs import MESSAGES, Thread, graph_of, project_of
from tests.support.model_server import ModelServer, Reply, Usage

PROFILES = {
    "": 'kind = "openai"\nmodel = "small"',
    "OpenAI": 'kind = "openai"\nmodel = "gpt-6-luna"',
    "DeepSeek": 'kind = "provider"\nprovider = "deepseek"\nmodel = "deepseek-flash"',
    "Anthropic": 'kind = "provider"\nprovider = "anthropic"\nmodel = "claude-sonnet-5-5"',
    "Google": 'kind = "provider"\nprovider = "google_genai"\nmodel = "gemini-3.8-flash"',
    "Ollama": 'kind = "provider"\nprovider = "ollama"\nmodel = "qwen3"',
}
PAY = """
[tools.pay]
kind = "python"
code = '''
def pay(to: str = "", amount: int = 0) -> str:
    "Pay someone."
    PAID.append((to, amount))
    return "Paid."
'''
"""
AGENT = 'kind = "agent"\ntools = ["pay"]'
TO_TEXT = 'prompt = "Hi"\noutput = "out"'
STRUCTURED = 'kind = "structured"\nprompt = "Hi"\nfields = [{ key = "out" }]'
JSON_CHAIN = 'kind = "chain"\nprompt = "Hi"\nparser = "json"\noutput = "facts"'
PAGE = "<html><style>p {}</style><title>Sign in</title><p>Accept the terms of this network"

every_vendor = pytest.mark.parametrize("vendor", PROFILES)
both_ways = pytest.mark.parametrize("streamed", [False, True])


def thread(server, node='kind = "chat"', streamed=True, profile="", more=""):
    text = f"""code = "PAID = []"
        [state]
        {MESSAGES}
        out = {{ type = "str" }}
        facts = {{ type = "dict" }}
        [models.main]
        {PROFILES[server.vendor.name]}
        base_url = "{server.url}"
        retries = 0
        {profile}
        [nodes.a]
        model = "main"
        {node}
        {more}"""
    return Thread(graph_of(project_of(text + PAY, "START", "a")), streamed=streamed)


def module():
    return sys.modules["drawn_graph"]


def ways():
    """The model of the latest graph, asked whole and streamed, sync and async."""
    whole = module().main_model
    with asyncio.Runner() as runner:
        for model in (whole, whole.model_copy(update={"streaming": True})):
            yield partial(model.invoke, "Hi")
            yield lambda model=model: runner.run(model.ainvoke("Hi"))


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


ENDINGS = {
    "": ["insufficient_system_resource", "content_filter", "abort"],
    "OpenAI": ["content_filter"],
    "DeepSeek": ["insufficient_system_resource"],
    "Anthropic": ["refusal", "model_context_window_exceeded", "pause_turn"],
    "Google": ["RECITATION", "MALFORMED_FUNCTION_CALL"],
    "Ollama": ["unload"],
}


@every_vendor
def test_what_is_no_whole_reply_is_an_error_that_says_what_came(vendor):
    cases = [(Reply("Half", finish=reason), reason) for reason in ENDINGS[vendor]]
    cases += [
        (Reply("Half", finish="length"), "(?i)length|max_.*tokens"),
        (Reply(""), "is empty"),
        (Reply("", reasoning="Hm."), "is empty"),
        (Reply(raw={"error": {"message": "Out of credit"}}), "Out of credit"),
        (Reply(raw={"code": 1113, "msg": "余额不足"}), "1113"),
        (Reply(raw=PAGE, content_type="text/html"), "but: Sign in Accept the terms"),
        (Reply(raw=""), "blank"),
    ]
    if vendor in ("", "OpenAI", "DeepSeek"):
        cases.append((Reply(refusal="I cannot help."), "refused: I cannot help."))
    if vendor in ("", "Ollama"):
        cases.append((Reply("<think>Hm, so"), "is empty"))
    with ModelServer(vendor=vendor) as server:
        thread(server)
        for reply, said in cases:
            server.replies = [reply]
            for ask in ways():
                with pytest.raises((ValueError, ConnectionError), match=said):
                    ask()
    assert server.refusals == []
    assert module().main_model.callbacks[0].calls == {}


@every_vendor
def test_keep_alives_do_not_outlast_the_timeout(vendor):
    with ModelServer(Reply(keep_alive=True), vendor=vendor) as server:
        thread(server, profile="timeout = 0.1")
        for ask in ways():
            with pytest.raises(Exception, match=r"(?i)timed out|timeout"):
                ask()


@pytest.mark.parametrize("delta", [{}, {"role": "assistant", "content": ""}])
def test_empty_pieces_after_the_start_do_not_outlast_it_either(delta):
    reply = Reply(raw=[chunk(content="Half"), *[chunk(**delta)] * 10_000], delay=0.01)
    with ModelServer(reply) as server, pytest.raises(Exception, match=r"(?i)timed out|timeout"):
        thread(server, profile="timeout = 0.1").say("Hi")


@pytest.mark.parametrize("node", ['kind = "chat"', AGENT, f'kind = "chain"\n{TO_TEXT}', STRUCTURED])
def test_the_fallback_is_asked_after_each_bad_reply(node):
    bad = [Reply(""), Reply(refusal="No."), Reply(raw=PAGE), Reply("A", finish="abort")]
    with ModelServer(*bad) as server, ModelServer('{"out": "spare"}') as spare:
        other = f'[models.b]\n{PROFILES[""]}\nbase_url = "{spare.url}"'
        chat = thread(server, f'{node}\nfallback = "b"', more=other)
        for _ in bad:
            values = chat.say("Hi")
            assert "spare" in (values.get("out") or values["messages"][-1].text)
    assert len(spare.requests) == len(server.requests) == len(bad)


@pytest.mark.parametrize(
    ("vendor", "streamed"),
    [("", False), ("", True), ("OpenAI", False), ("OpenAI", True), ("Anthropic", True)],
)
def test_a_tool_never_runs_on_arguments_that_broke_off(vendor, streamed):
    whole = '{"to": "Mira", "amount": 1250}'
    cuts = [(whole[:end], finish) for end in (1, 14, 27, 29) for finish in ("", "length")]
    with ModelServer(vendor=vendor) as server:
        chat = thread(server, AGENT, streamed, profile="max_tokens = 2000")
        for arguments, finish in [*cuts, ("", "length")]:
            server.replies = [Reply(tool="pay", arguments=arguments, finish=finish), "Done."]
            with pytest.raises(ValueError, match=r"broke off|cut the model's reply short"):
                chat.say("Pay Mira.")
    assert module().PAID == []


@every_vendor
def test_text_may_be_cut_at_the_length_that_was_set(vendor):
    with ModelServer(Reply("One two", finish="length"), vendor=vendor) as server:
        thread(server, profile="max_tokens = 2000")
        assert [ask().text for ask in ways()] == ["One two"] * 4


@both_ways
@pytest.mark.parametrize("node", [STRUCTURED, JSON_CHAIN])
def test_json_that_broke_off_is_not_completed(node, streamed):
    with ModelServer(Reply('{"out": "12', finish="length"), '{"out": "12') as server:
        chat = thread(server, node, streamed, profile="max_tokens = 200")
        for _ in range(2):
            with pytest.raises(ValueError, match=r"broke off|cut the model's|in the form"):
                chat.run({})


@both_ways
@pytest.mark.parametrize(
    ("node", "answer", "key", "value"),
    [
        (f'kind = "chat"\n{TO_TEXT}', "high", "out", "high"),
        (f'kind = "agent"\n{TO_TEXT}', "high", "out", "high"),
        (f'kind = "chain"\n{TO_TEXT}', "high", "out", "high"),
        (STRUCTURED, '{"out": "high"}', "out", "high"),
        (JSON_CHAIN, '```json\n{"a": 1}\n```\nThere.', "facts", {"a": 1}),
    ],
)
def test_reasoning_reaches_no_text_key_and_no_parser(node, answer, key, value, streamed):
    thought = 'Not {"out": "low"}.'
    replies = [
        f"<think>\n{thought}\n</think>\n\n{answer}",
        f"{thought}\n</think>\n\n{answer}",
        Reply(answer, reasoning=thought),
    ]
    with ModelServer(*replies) as server:
        chat = thread(server, node, streamed)
        assert [chat.run({})[key] for _ in replies] == [value] * 3


def test_a_streamed_preamble_is_set_apart_wherever_it_is_cut():
    chance = random.Random(16)
    texts = {"<think>a <b> c</think>\n\nIt is </think>.": "a <b> c", "<": "", "<thin ice": ""}
    with ModelServer() as server:
        thread(server)
        for text, thought in [*texts.items()] * 8:
            cuts = sorted(chance.choices(range(len(text)), k=12))
            pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
            server.replies = [Reply(raw=[*(chunk(content=p) for p in pieces), chunk("stop")])]
            chunks = list(module().main_model.stream("Hi"))
            reasoning = "".join(c.additional_kwargs.get("reasoning_content", "") for c in chunks)
            said = "It is </think>." if thought else text
            assert (reasoning, "".join(c.text for c in chunks)) == (thought, said)


@both_ways
@every_vendor
def test_reasoning_is_kept_and_goes_back_with_the_tools_result(vendor, streamed):
    replies = Reply(tool="pay", reasoning="I owe her."), Reply("Done.", reasoning="All paid.")
    with ModelServer(*replies, vendor=vendor) as server:
        asks = 'reasoning = "on"'
        if vendor == "OpenAI":
            asks += """\nextra_body = '{"reasoning": {"summary": "auto"}}'"""
        chat = thread(server, AGENT, streamed, profile=asks)
        chat.say("Pay Mira.")
        messages = chat.say("Thanks.")["messages"]
    assert server.refusals == []
    parts = [split_reasoning(message.model_dump()) for message in messages[1:4:2]]
    assert parts == [("I owe her.", ""), ("All paid.", "Done.")]
    calling = next(turn for turn in server.requests[1].asked.turns if turn.calls)
    assert calling.reasoning == "I owe her." or calling.signature


@both_ways
def test_a_server_gets_back_the_fields_that_it_sent_and_another_gets_none(streamed):
    signature = {"google": {"thought_signature": "c2lnbmVk"}}
    function = {"name": "pay", "arguments": "{}"}
    call = {"id": "c1", "type": "function", "function": function, "extra_content": signature}
    said = {"role": "assistant", "reasoning": "Hm.", "reasoning_details": [{"data": "abc"}]}
    whole = {"message": {**said, "tool_calls": [call]}, "finish_reason": "tool_calls"}
    pieces = [chunk(**said), chunk("tool_calls", tool_calls=[{**call, "index": 0}])]
    first = Reply(raw=pieces if streamed else {"choices": [whole]})
    with ModelServer(first, Reply(status=500)) as server, ModelServer("Done.") as spare:
        other = f'[models.b]\nkind = "openai"\nmodel = "large"\nbase_url = "{spare.url}"'
        thread(server, f'{AGENT}\nfallback = "b"', streamed, more=other).say("Pay.")
    assert server.requests[1].body["messages"][1] == {**said, "content": None, "tool_calls": [call]}
    del call["extra_content"]
    plain = {"role": "assistant", "content": None, "tool_calls": [call]}
    assert spare.requests[0].body["messages"][1] == plain


@pytest.mark.parametrize(
    ("first", "second"),
    [("", "DeepSeek"), ("Google", "Anthropic"), ("Anthropic", "Ollama"), ("OpenAI", "Ollama")],
)
def test_a_fallback_takes_over_another_vendors_tool_call(first, second):
    failing = ModelServer(Reply(tool="pay", reasoning="I owe her."), Reply(""), vendor=first)
    with failing as server, ModelServer("Done.", vendor=second) as spare:
        other = f'[models.b]\n{PROFILES[second]}\nbase_url = "{spare.url}"'
        chat = thread(server, f'{AGENT}\nfallback = "b"', profile='reasoning = "on"', more=other)
        assert chat.say("Pay.")["messages"][-1].text == "Done."


def test_streamed_calls_keep_their_arguments_however_they_are_numbered():
    def piece(index, arguments, call=None, name=None):
        function = {"name": name or (call and "pay"), "arguments": arguments}
        return chunk(tool_calls=[{"index": index, "id": call, "function": function}])

    a, b = '{"to": "Mira", "amount": 1}', '{"to": "Olek", "amount": 2}'
    unnamed = {"index": 0, "id": "a", "function": {}}
    streams = [
        *([piece(n, a, "a"), piece(n, b, "b")] for n in (0, None)),
        *([piece(n, "", "a"), piece(n, a), piece(n, "", "b"), piece(n, b)] for n in (0, None)),
        [chunk(tool_calls=[unnamed]), piece(0, a, name="pay"), piece(1, b, "b")],
        [piece(0, "", "a"), piece(1, "", "b"), piece(1, b), piece(0, a)],
        [piece(0, a[:5], "a"), piece(0, a[5:], "a"), piece(0, "", "b"), piece(0, b, name="pay")],
    ]
    with ModelServer() as server:
        chat = thread(server, AGENT)
        for stream in streams:
            server.replies = [Reply(raw=[*stream, chunk("tool_calls"), chunk("tool_calls")]), "Ok."]
            calls = chat.say("Pay both.")["messages"][-4].tool_calls
            assert [(c["id"], c["name"], json.dumps(c["args"])) for c in calls] == [
                ("a", "pay", a),
                ("b", "pay", b),
            ]


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
def test_a_stream_may_have_blocks_and_end_with_no_delta():
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    end = {"choices": [{"index": 0, "finish_reason": "stop"}]}
    with ModelServer(Reply(raw=[chunk(content=[thought]), chunk(content="Yes."), end])) as server:
        reply = thread(server).say("Hi")["messages"][-1]
    assert split_reasoning(reply.model_dump()) == ("Hm.", reply.text) == ("Hm.", "Yes.")


def test_a_prompt_that_gemini_blocks_is_an_error_that_says_why():
    blocked = Reply(raw=[{"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}])
    with ModelServer(blocked, vendor="Google") as server, pytest.raises(ValueError, match="PROHIB"):
        thread(server).say("Hi")


@every_vendor
def test_a_replys_own_count_of_tokens_is_right(vendor):
    reply = Reply("One two three", usage=Usage(input=100, output=30), running_usage=True)
    with ModelServer(reply, vendor=vendor) as server:
        thread(server)
        counts = [ask().usage_metadata for ask in ways()]
    assert [(count["input_tokens"], count["output_tokens"]) for count in counts] == [(100, 30)] * 4

"""Reasoning and token counts reach the editor, and a hand-written program is left alone."""

import pytest

from studio.debugger.threads.trace import Trace
from studio.protocol.events import Tokens
from studio.protocol.reasoning import split_reasoning
from studio.protocol.requests import Options
from tests.support.debugger import Debugger, write_program
from tests.support.interpreter import RUNNER_PYTHON
from tests.support.model_server import ModelServer, Reply, Usage

PROGRAM = """
    from langchain_openai import ChatOpenAI

    def make(config):
        server = {"base_url": config["configurable"]["url"], "api_key": "none"}
        model = ChatOpenAI(model="small", stream_usage=True, streaming=True, **server)

        def ask(state):
            reply = model.with_fallbacks([model]).invoke("Hi")
            return {"value": [reply.content, reply.usage_metadata["input_tokens"]]}

        return chain(ask)
"""


@pytest.fixture(scope="module")
def debugger(tmp_path_factory):
    file = write_program(tmp_path_factory.mktemp("reasoning"), PROGRAM)
    debugger = Debugger(f"{file}:make", RUNNER_PYTHON)
    yield debugger
    debugger.shut()


def call_of(debugger, *replies):
    with ModelServer(*replies) as server:
        debugger.fresh().session.options = Options(config={"url": server.url})
        debugger.run({})
    return Trace(debugger.thread, debugger.branch).calls[0]


def test_a_preamble_is_shown_apart_and_the_program_still_gets_it(debugger):
    call = call_of(debugger, "<think>Let me see.</think> It is four.")
    live = [event for event in debugger.events if isinstance(event, Tokens)]
    assert "".join(event.reasoning for event in live) == "Let me see."
    assert "".join(event.text for event in live) == "It is four."
    traced = debugger.thread.value(call.ended.output).plain()
    assert split_reasoning(traced) == ("Let me see.", "It is four.")
    assert debugger.values["value"][0] == "<think>Let me see.</think> It is four."


def test_running_counts_are_not_added_up_though_the_program_does_so(debugger):
    usage = Usage(input=100, output=30, reasoning=20, cached=64)
    call = call_of(debugger, Reply("One two three", usage=usage, running_usage=True))
    totals = call.totals()
    assert (totals.input, totals.output, totals.reasoning) == (100, 30, 20)
    assert call.usage.cache_read == 64
    assert debugger.values["value"][1] == 400


def test_a_fallbacks_reply_does_not_run_on_from_the_one_that_failed(debugger):
    half = {"choices": [{"index": 0, "delta": {"role": "assistant", "content": "Half"}}]}
    call_of(debugger, Reply(raw=[half, {"error": {"message": "Busy"}}]), "Whole.")
    live = [(event.text, event.done) for event in debugger.events if isinstance(event, Tokens)]
    assert live == [("Half", False), ("", True), ("Whole.", False), ("", True)]


def test_zeros_are_no_count(debugger):
    assert call_of(debugger, Reply("Hi", usage=Usage(0, 0))).totals().tokens is None


def test_reasoning_that_only_the_total_includes_is_counted(debugger):
    counts = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 51}
    choice = {"index": 0, "delta": {"role": "assistant", "content": "Hi"}, "finish_reason": "stop"}
    totals = call_of(debugger, Reply(raw=[{"choices": [choice], "usage": counts}])).totals()
    assert (totals.tokens, totals.reasoning) == (51, 40)

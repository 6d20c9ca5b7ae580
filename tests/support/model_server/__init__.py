"""A loopback model server that refuses what the real ones refuse, for tests of real clients.

    with ModelServer(Reply(tool="add", arguments={"a": 1}), "It is one.") as server:
        ...  # base_url = server.url

It speaks OpenAI's chat completions and Responses, Anthropic, Gemini and Ollama, and keeps the
rules that hold everywhere. Given a vendor, it speaks only what that vendor does, wants a key, knows
only its models, thinks when they would, cuts a reply at the limit, and keeps its `rules` too:

    with ModelServer("Hello.", vendor="Anthropic") as server:  # One of VENDORS.
        ChatAnthropic(model="claude-sonnet-5-5", base_url=server.url, api_key="k").invoke("Hi")
    server.requests[0].body   # What was sent, beside .path and .headers.
    server.requests[0].asked  # The same in no protocol's spelling: .turns, .tools, .schema, ...
    server.refusals           # What it said to each request that broke a rule.

A reply is written once, and each protocol spells it:

    Reply("Four.", reasoning="Two and two.")      # Signed where the vendor signs it.
    Reply(data={"mood": "glad"})                  # JSON or a tool call, as the request asks.
    Reply("Half", finish="length")                # Also max_tokens, MAX_TOKENS and so on.
    Reply("Half", finish="RECITATION")            # Any other reason is sent as it is.
    Reply(refusal="I cannot help with that.")
    Reply(tool="pay", arguments='{"amount": 1')   # Text is sent as it is.
    Reply("Hi", usage=Usage(input=1000, output=50, cached=800))
    Reply(raw={"error": {"message": "Busy"}})     # The whole body, with status 200.
    Reply(raw="<html>", content_type="text/html")
    Reply(raw=[{...}, {...}])                     # The events of a stream.
    lambda body: Reply(...)                       # Chosen by the request's body.
"""

from tests.support.model_server.exchange import Asked, Reply, Usage
from tests.support.model_server.server import ModelServer
from tests.support.model_server.vendors import VENDORS

__all__ = ["VENDORS", "Asked", "ModelServer", "Reply", "Usage"]

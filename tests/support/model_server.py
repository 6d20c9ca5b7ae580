"""A loopback server that speaks OpenAI's protocol, for tests that use the real client.

with ModelServer(Reply(tool="add", arguments={"a": 1}), "It is one.") as server:
    ...  # base_url = server.url; server.requests holds what was received
"""

import json
import re
import threading
import time
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    tool: str = ""
    arguments: dict = field(default_factory=dict)
    more_calls: list = field(default_factory=list)
    """Further (tool, arguments) pairs in the same message."""
    status: int = 200
    hang: bool = False
    """Send nothing until the server closes."""
    cut_after: int | None = None
    """End a stream after this many chunks, with no finish reason."""
    stall_after: int | None = None
    """Hold a stream open after this many chunks, until the server closes."""
    finish: str = ""
    delay: float = 0
    """Seconds before the reply, and between its chunks."""

    @property
    def calls(self):
        return [(self.tool, self.arguments), *self.more_calls] if self.tool else []

    @property
    def reason(self):
        return self.finish or ("tool_calls" if self.tool else "stop")


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: object


class ModelServer:
    """Gives its replies in order and then repeats the last. One may be a function of the body.

    `/embeddings` hashes words, and any other path gets the next reply's text as it is.
    """

    def __init__(self, *replies):
        self.replies = list(replies or ["Hello."])
        self.requests = []
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.host = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.host}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def next_reply(self, body):
        with self._lock:
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(body) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, str) else reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """A client that gives up is what several tests are about."""


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def answer(self):
        owner = self.server.owner
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(data) if data else None
        headers = {name.lower(): value for name, value in self.headers.items()}
        owner.requests.append(Received(self.command, self.path, headers, body))
        if self.path.endswith("/embeddings"):
            return self.send(200, json.dumps(_embeddings(body)))
        reply = owner.next_reply(body)
        owner.closing.wait(None if reply.hang else reply.delay)
        if reply.status != 200:
            error = {"message": reply.text or f"Status {reply.status}", "type": "error"}
            return self.send(reply.status, json.dumps({"error": error}))
        if not self.path.endswith("/chat/completions"):
            return self.send(200, reply.text)
        if body.get("stream"):
            return self.stream(reply, body)
        message = {"role": "assistant", "content": reply.text, "tool_calls": _calls(reply, body)}
        choice = {"index": 0, "message": message, "finish_reason": reply.reason}
        whole = _envelope(body, "chat.completion", [choice], usage=_usage(reply, body))
        return self.send(200, json.dumps(whole))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def send(self, status, text):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def stream(self, reply, body):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for number, delta in enumerate(_deltas(reply, body)):
            if number == reply.stall_after:
                self.server.owner.closing.wait()
            if number in (reply.cut_after, reply.stall_after):
                return
            self.event(body, [{"index": 0, "delta": {"role": "assistant", **delta}}])
            time.sleep(reply.delay)
        self.event(body, [{"index": 0, "delta": {}, "finish_reason": reply.reason}])
        if body.get("stream_options", {}).get("include_usage"):
            self.event(body, [], usage=_usage(reply, body))
        self.wfile.write(b"data: [DONE]\n\n")

    def event(self, body, choices, **more):
        chunk = _envelope(body, "chat.completion.chunk", choices, **more)
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())


def _envelope(body, sort, choices, **more):
    name = f"chatcmpl-{id(body)}-{len(body['messages'])}"
    return {
        "id": name,
        "object": sort,
        "created": 0,
        "model": body["model"],
        "choices": choices,
        **more,
    }


def _calls(reply, body):
    return [
        {
            "id": f"call_{len(body['messages'])}_{number}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for number, (name, arguments) in enumerate(reply.calls)
    ]


def _deltas(reply, body):
    yield from ({"content": word} for word in re.findall(r"\s*\S+", reply.text))
    for index, call in enumerate(_calls(reply, body)):
        text, name = call["function"]["arguments"], call["function"]["name"]
        first = {**call, "index": index, "function": {"name": name, "arguments": text[:3]}}
        yield {"tool_calls": [first]}
        yield {"tool_calls": [{"index": index, "function": {"arguments": text[3:]}}]}


def _usage(reply, body):
    sent = sum(len(str(message.get("content") or "").split()) for message in body["messages"])
    written = len(reply.text.split()) + 5 * len(reply.calls)
    return {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written}


def _embeddings(body):
    def vector(text):
        values = [0.0] * 256
        for word in re.findall(r"[a-z]+|\w", text.lower()):
            values[zlib.crc32(word.encode()) % 256] += 1
        return values

    texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
    data = [
        {"index": n, "object": "embedding", "embedding": vector(t)} for n, t in enumerate(texts)
    ]
    return {"object": "list", "model": body["model"], "data": data}

"""The server: it checks a request, takes the next reply, and has the protocol spell it."""

import json
import re
import threading
import time
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.model_server import catalogue, chat, rules
from tests.support.model_server.exchange import (
    Answer,
    Asked,
    Call,
    Piece,
    RefusedError,
    Reply,
    Usage,
    require,
    sign,
    words,
)
from tests.support.model_server.vendors import ANY, VENDORS

THOUGHT = "Let me think."


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: object
    asked: Asked | None = None


class ModelServer:
    """Gives its replies in order and then repeats the last. A refused request takes none.

    `models` are the only ones that it lists and takes. `/embeddings` hashes words, and a path that
    no protocol has gets the next reply's text as it is.
    """

    def __init__(self, *replies, vendor="", models=()):
        self.replies = list(replies or ["Hello."])
        self.vendor = VENDORS[vendor] if vendor else ANY
        self.models = list(models) or self.vendor.models
        self.requests = []
        self.refusals = []
        self.closing = threading.Event()
        self._takes_any_model = not (models or self.vendor.package)
        self._reasoning_by_call = {}
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.host = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.host}{self.vendor.path}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def next_reply(self, received):
        with self._lock:
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(received.body) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, str) else reply

    def check_key(self, received):
        names = ("authorization", "x-api-key", "x-goog-api-key")
        given = any(received.headers.get(name, "").removeprefix("Bearer").strip() for name in names)
        require(given or not self.vendor.wants_key, "No API key was provided.", 401)

    def check(self, received, protocol, path):
        """Reads the request into `received.asked`, and raises if the vendor would refuse it."""
        vendor = self.vendor
        require(protocol in vendor.protocols, f"There is nothing at {path}.", 404)
        self.check_key(received)
        try:
            asked = received.asked = protocol.read(received.body, path)
        except (KeyError, TypeError, AttributeError) as error:
            raise RefusedError(f"A field is missing or has the wrong type: {error!r}") from error
        known = self._takes_any_model or {asked.model, f"{asked.model}:latest"} & set(self.models)
        require(known, f"The model `{asked.model}` does not exist.", 404)
        asked.thinks = vendor.thinks(asked)
        if protocol is chat and vendor.reads_only_max_tokens:
            asked.limit = asked.body.get("max_tokens")
        for rule in (*rules.EVERYWHERE, *vendor.rules):
            rule(asked)
        if vendor.name in ("Anthropic", "Google", "DeepSeek"):
            self._check_reasoning(asked)

    def _check_reasoning(self, asked):
        """These vendors ask for their own reasoning back, so a stand-in for it is not enough."""
        for turn in asked.under_way:
            if given := turn.calls and self._reasoning_by_call.get(turn.calls[0].id):
                same = turn.reasoning == given or turn.signature == sign(given)
                require(same, "The reasoning before a tool call must be passed back unchanged.")

    def answer(self, reply, asked):
        name, text = uuid.uuid4().hex[:12], reply.text
        wanted = [(reply.tool, reply.arguments), *reply.more_calls] if reply.tool else []
        if reply.data is not None and asked.tools and asked.format == "text":
            wanted = [(asked.tools[-1]["name"], reply.data)]
        elif reply.data is not None:
            text = json.dumps(reply.data)
        # Without a vendor the ids depend only on the request, so that two runs can be compared.
        stem = name if self.vendor.name else len(asked.turns)
        calls = [Call(f"call_{stem}_{number}", *call) for number, call in enumerate(wanted)]
        reasoning = THOUGHT * asked.thinks if reply.reasoning is None else reply.reasoning
        self._reasoning_by_call.update({call.id: reasoning for call in calls})
        finish = reply.finish or ("tool_calls" if calls else "stop")
        if self.vendor.name and asked.limit and 0 < asked.limit < len(words(text)):
            text, calls, finish = "".join(words(text)[: asked.limit]), [], "length"
        thought = len(words(reasoning))
        usage = reply.usage or Usage(
            input=sum(len(words(turn.text)) for turn in asked.turns),
            output=len(words(text)) + 5 * len(calls) + thought,
            reasoning=thought,
        )
        return Answer(name, reply, text, reasoning, calls, finish, usage)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """A client that gives up is what several tests are about."""


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def respond(self):
        owner, path = self.server.owner, urlsplit(self.path).path
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        received = Received(self.command, self.path, headers, json.loads(data) if data else None)
        owner.requests.append(received)
        protocol = next((one for one in ANY.protocols if re.search(one.PATH, path)), None)
        spelling = protocol or owner.vendor.protocols[0]
        try:
            if protocol:
                owner.check(received, protocol, path)
            elif path.endswith("/embeddings"):
                return self.send(200, catalogue.embeddings(received.body))
            elif listed := catalogue.listing(path, owner.models, owner.vendor):
                owner.check_key(received)
                return self.send(200, listed)
        except RefusedError as refusal:
            owner.refusals.append(str(refusal))
            return self.send(refusal.status, spelling.error(refusal.status, str(refusal)))
        return self.give(owner.next_reply(received), received.asked, spelling)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def give(self, reply, asked, protocol):
        owner = self.server.owner
        owner.closing.wait(None if reply.hang else reply.delay)
        if reply.keep_alive:
            self.keep_alive(protocol, asked.stream)
        elif isinstance(reply.raw, list):
            self.stream(reply, protocol, map(Piece, reply.raw))
        elif reply.raw is not None:
            self.send(reply.status, reply.raw, reply.content_type)
        elif reply.status != 200:
            message = reply.text or f"Status {reply.status}"
            self.send(reply.status, protocol.error(reply.status, message))
        elif asked is None:
            self.send(200, reply.text, reply.content_type)
        elif asked.stream:
            answer = owner.answer(reply, asked)
            self.stream(reply, protocol, protocol.events(answer, asked, owner.vendor))
        else:
            self.send(200, protocol.whole(owner.answer(reply, asked), asked, owner.vendor))

    def send(self, status, body, content_type=""):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type or "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def begin(self, content_type):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def keep_alive(self, protocol, stream):
        self.begin(protocol.STREAM_TYPE if stream else "application/json")
        while not self.server.owner.closing.wait(0.02):
            self.wfile.write(protocol.KEEP_ALIVE.encode() if stream else b"\n")

    def stream(self, reply, protocol, events):
        self.begin(protocol.STREAM_TYPE)
        sent = 0
        for event in events:
            if isinstance(event, Piece):
                if sent == reply.stall_after:
                    self.server.owner.closing.wait()
                if sent in (reply.cut_after, reply.stall_after):
                    return
                sent += 1
            self.wfile.write(protocol.frame(event).encode())
            time.sleep(reply.delay if isinstance(event, Piece) else 0)
        self.wfile.write(protocol.STREAM_END.encode())

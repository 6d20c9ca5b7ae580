"""A request and a reply, in no protocol's spelling."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field


@dataclass
class Call:
    id: str
    name: str
    arguments: dict | str

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass
class Attachment:
    media_type: str
    data: str | None
    """Base64, or None for one that is given by its address."""

    @classmethod
    def at(cls, url):
        found = re.fullmatch(r"data:([^;,]*);base64,(.*)", url, re.DOTALL)
        return cls(*found.groups()) if found else cls("", None)


@dataclass
class Turn:
    role: str
    """One of system, user, assistant and tool. Each tool result is a turn of its own."""
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    answers: str = ""
    """The id of the call whose result this is."""
    attachments: list[Attachment] = field(default_factory=list)
    reasoning: str | None = None
    signature: str = ""


@dataclass
class Asked:
    protocol: str
    body: dict
    model: str
    turns: list[Turn]
    stream: bool
    tools: list[dict] = field(default_factory=list)
    """Each has a `name` and `parameters`, and may be `strict`."""
    forced: bool = False
    """Whether the reply has to be a tool call."""
    format: str = "text"
    """One of text, json_object and json_schema."""
    schema: dict | None = None
    strict: bool = False
    limit: int | None = None
    """The longest reply, if it was given in a spelling that the vendor reads."""
    thinks: bool = False

    @property
    def under_way(self):
        """The turns since the user last spoke."""
        spoke = [number for number, turn in enumerate(self.turns) if turn.role == "user"]
        return self.turns[max(spoke, default=-1) + 1 :]


@dataclass
class Usage:
    """As in LangChain, `input` includes what the cache read and wrote, and `output` reasoning."""

    input: int
    output: int
    reasoning: int = 0
    cached: int = 0
    written: int = 0
    """Written to the cache for five minutes."""
    written_for_an_hour: int = 0


@dataclass
class Reply:
    text: str = ""
    tool: str = ""
    arguments: dict | str = field(default_factory=dict)
    more_calls: list = field(default_factory=list)
    """Further (tool, arguments) pairs in the same message."""
    status: int = 200
    hang: bool = False
    """Send nothing until the server closes."""
    cut_after: int | None = None
    """End a stream after this many pieces, with no finish reason."""
    stall_after: int | None = None
    """Hold a stream open after this many pieces, until the server closes."""
    finish: str = ""
    delay: float = 0
    """Seconds before the reply, and between its pieces."""
    reasoning: str | None = None
    """With None there is some if the vendor's model would think."""
    refusal: str = ""
    data: dict | None = None
    """Structured output: a call of the last tool if tools are the only way offered, else JSON."""
    usage: Usage | None = None
    """With None, a word is a token and a call is five."""
    running_usage: bool = False
    """Give the count so far in each piece of a chat completion, as Gemini always does."""
    one_index: bool = False
    """Stream every call of a chat completion under index 0."""
    keep_alive: bool = False
    """Send only what keeps the connection open, until the server closes."""
    raw: str | dict | list | None = None
    content_type: str = ""


@dataclass
class Answer:
    """A reply as it is given to one request, with its ids and counts."""

    id: str
    reply: Reply
    text: str
    reasoning: str
    calls: list[Call]
    finish: str
    usage: Usage

    def reason(self, **spelling):
        return spelling.get(self.finish, self.finish)


class Piece(dict):
    """An event that carries some of the reply, which `cut_after` and `stall_after` count."""


class RefusedError(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def require(condition, message, status=400):
    if not condition:
        raise RefusedError(message, status)


def words(text):
    return re.findall(r"\s*\S+", text)


def sign(reasoning):
    return base64.b64encode(hashlib.sha256(reasoning.encode()).hexdigest()[:24].encode()).decode()


def event(data, named=False):
    """One server-sent event."""
    return (f"event: {data['type']}\n" if named else "") + f"data: {json.dumps(data)}\n\n"

"""What a node asks of models, tools and servers, and the recording of what they answered."""

from __future__ import annotations

from dataclasses import field
from typing import Any, Literal

from ..core.paths import NodePath
from ..core.secrets import Secrets, nameless
from ..core.text import Text
from .events import Event, Frame, Packed
from .graphs import GraphInfo
from .pins import Pin
from .wire import Message

CallKind = Literal["model", "tool", "retrieval", "http"]
ExchangeKind = Literal["model", "tool", "http", "memory", "graph", "listing"]
"""`graph` is the end of a graph that a tool ran. Its request holds that graph's output.

`listing` is something that was read from an MCP server, such as its tools.
"""
Blocked = Literal["connection", "process", "file", "database", "mcp"]
"""What a replay does not do."""

IMPORT = "import"
"""Stands for the task of a call that the program made while it was loaded."""


class Usage(
    Message, tag="Usage", fields="input output cache_read cache_write reasoning hour_write"
):
    input: int
    output: int
    cache_read: int = 0
    """The part of `input` that the provider had cached."""
    cache_write: int = 0
    reasoning: int = 0
    """The part of `output` that the model spent on reasoning, if the server says."""
    hour_write: int = 0
    """The part of `cache_write` that is kept for an hour, and so costs more."""


class Prices(Message, tag="Prices", fields="input output cache_read cache_write"):
    """A user's own prices for a model, in US dollars for a million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float


class CallStarted(
    Event,
    tag="CallStarted",
    fields="id task parent kind name time input settings provider address prices",
):
    id: str
    task: str
    parent: str
    """The call that made this one; empty if the task did."""
    kind: CallKind
    name: str
    time: float
    input: Packed
    """Messages, a tool's arguments, a query, or an HTTP request without its headers."""
    settings: Packed | None = None
    """What else a model was given, such as its temperature and tools."""
    provider: str = ""
    address: str = ""
    """A model's base URL, where its client names one. An HTTP request to a model has it too."""
    prices: Prices | None = None

    @property
    def asks_model(self) -> bool:
        return self.kind == "model" or (self.kind == "http" and bool(self.address))


class CallEnded(
    Event,
    tag="CallEnded",
    fields="id seconds output error usage model first_token replayed frames subject first_word",
):
    id: str
    seconds: float
    """The time spent paused is left out."""
    output: Packed | None
    error: str = ""
    usage: Usage | None = None
    model: str = ""
    """The name under which the model answered. An HTTP request has it if it went to a model."""
    first_token: float | None = None
    replayed: bool = False
    frames: list[Frame] = field(default_factory=list)
    """The user's own lines that the error came through, outermost first."""
    subject: str = ""
    """The id of a model's reply, or the id that a model gave the call of a tool."""
    first_word: float | None = None
    """The seconds until a streamed reply's text began, after any reasoning."""


class Change(Message, tag="Change", fields="part before after"):
    """Of messages, tools, settings and arguments, it holds only those that differ."""

    part: str
    """`prompt`, `messages`, `tools`, `model` or `settings`; for a tool, `tool` or `arguments`."""
    before: Packed
    after: Packed


class RequestChanged(Event, tag="RequestChanged", fields="task middleware time changes"):
    """A middleware passed on another request than it was given."""

    task: str
    middleware: str
    time: float
    changes: list[Change]


class MiddlewareKeys(Event, tag="MiddlewareKeys", fields="namespace keys"):
    """The keys that an agent's middleware keep for themselves, such as a count of calls."""

    namespace: str
    keys: list[str]


class AgentBuilt(Event, tag="AgentBuilt", fields="namespace shape"):
    """An agent that a node or a tool runs, and that the loaded graph does not hold.

    With no namespace, it is the graph of a recorded run, whose prompts may not be its version's.
    """

    namespace: str
    shape: GraphInfo


class PinUsed(Event, tag="PinUsed", fields="task tool call"):
    """A pin stood in for a task, or for a call of that tool within it."""

    task: str
    tool: str = ""
    call: str = ""
    """The id of the call in the trace."""


class InputGiven(Event, tag="Given", fields="value question"):
    """The input of a run or the answer to a question, as it was typed."""

    value: Packed
    question: str = ""
    """The question's id; empty for an input."""


class OverBudget(Event, tag="OverBudget", fields="message unknown"):
    message: str
    unknown: str = ""
    """A model whose tokens or cost cannot be counted. Empty if the budget is spent."""


class RecordingBegan(Event, tag="RecordingBegan", fields="keys replay live_tokens"):
    keys: list[str]
    """The names of the keys that were set, for which a replay has stand-ins."""
    replay: str
    """In a replay, the `source` of its recording."""
    live_tokens: bool = True
    """Whether `model.invoke()` was made to stream, as it always was in the first release."""


class Recorded(Event, tag="Recorded", fields="task kind name digest request outcome"):
    task: str
    kind: ExchangeKind
    name: str
    digest: str
    request: Packed
    outcome: Packed


class Diverged(Event, tag="Diverged", fields="path kind name request expected why"):
    """A replay met a call that its recording does not have."""

    path: NodePath
    kind: ExchangeKind | Blocked
    name: str
    request: Packed
    expected: int = -1
    """The number of the recorded call that stood in its place, if one did."""
    why: str = ""
    """It is set if the call was recorded, but cannot be replayed."""


class Exchange(Message):
    """A recorded call, as a runner needs it."""

    number: int
    path: NodePath
    kind: ExchangeKind
    digest: str
    outcome: bytes
    """It is in LangGraph's own encoding, with no references."""
    live_tokens: bool = False
    name: str = ""


class Replay(Message):
    source: str
    """A saved run's path, or a thread's id, `#` and the number of a branch."""
    exchanges: list[Exchange]
    """Those that have not been used yet."""
    message_ids: list[tuple[str, str]] = field(default_factory=list)
    """The `likeness` and id of each message in the recorded state."""
    graph_tools: list[str] = field(default_factory=list)
    """The tools that were recorded running a graph."""
    pins: list[Pin] = field(default_factory=list)
    """Those of the recorded run."""
    tasks: int = 0
    """How many tasks that run had. A replay with no more steps is no runaway loop."""
    had_store: bool = False
    """A program ran it with a store, whose contents are not recorded."""


def blocked_text(who: str, kind: str, what: str) -> Text | None:
    """Why a replay stopped, if `kind` is something that it does not do."""
    return {
        "connection": Text(
            "{who} tried to connect to {host}. A replay makes only recorded calls.",
            who=who,
            host=what,
        ),
        "process": Text(
            "{who} tried to start a process ({command}), which a replay does not do. "
            "Start it from a tool, whose result is recorded, or go on live.",
            who=who,
            command=what,
        ),
        "file": Text(
            "{who} tried to remove or rename {file}, which a replayed tool does not do.",
            who=who,
            file=what,
        ),
        "database": Text(
            "{who} tried to change the database {file}, which a replayed tool does not do. "
            "Open it inside the tool, which then gets a scratch copy, or go on live.",
            who=who,
            file=what,
        ),
        "mcp": Text(
            "{who} called the MCP tool {tool} directly, so its result was not recorded. "
            "Call it as a LangChain tool, or go on live.",
            who=who,
            tool=what,
        ),
    }.get(kind)


def likeness(message: dict[str, Any], secrets: Secrets | None = None) -> str:
    """What a message has in common with its replay."""
    parts = [message["type"], message["content"], message.get("tool_call_id")]
    return repr(parts) if secrets is None else nameless(secrets.hide(repr(parts)))

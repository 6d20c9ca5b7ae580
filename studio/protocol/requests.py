"""What the editor asks of a runner. `Request[T]` is answered with a `T` or a `Refusal`."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import field
from typing import Any, Generic, Literal, TypeVar

from ..core.errors import ErrorCode, StudioError
from ..core.paths import NodePath, parse_path
from ..core.text import Text
from .calls import OverBudget, Replay
from .events import (
    Event,
    Failure,
    LineReached,
    MemoryReplaced,
    MemoryWritten,
    Packed,
    Question,
    RandomSaved,
    Route,
    RunEnded,
    TaskEnded,
)
from .graphs import GraphInfo
from .loading import ListedGraph
from .pins import Pin
from .wire import Message

T = TypeVar("T")

Pace = Literal["continue", "pause", "step", "into", "out"]
"""How far a run goes. `pause` stops before the next task."""

LineStep = Literal["over", "into", "out"]


class Request(Message, Generic[T]):
    pass


class Envelope(Message):
    id: int
    request: Request[Any]


class Reply(Message):
    id: int
    result: Any


class Mismatch(Message):
    """Something that a stored run needs and the graph no longer has."""

    name: str
    """The key under which `Fork.repairs` takes one of `choices`, or "" to go on without it."""
    message: str
    choices: list[str]
    suggestion: str = ""


class LostValue(Message):
    """A value that a stored run needs and that cannot come back."""

    namespace: str
    key: str
    """It is empty for a value in a Send, or in the writes of a task that has finished."""


class Refusal(Message):
    """A `StudioError` on its way through the pipe."""

    code: str
    failure: Failure
    mismatches: list[Mismatch] = field(default_factory=list)
    lost: list[LostValue] = field(default_factory=list)

    @classmethod
    def of(cls, error: StudioError) -> Refusal:
        return cls(
            error.code,
            failure_of(error),
            *(error.values.get(name, []) for name in ("mismatches", "lost")),
        )

    def error(self) -> StudioError:
        message = Text("{message}", message=self.failure.message)
        values = {"failure": self.failure, "mismatches": self.mismatches, "lost": self.lost}
        return StudioError(ErrorCode(self.code), message, **values)


def failure_of(error: StudioError) -> Failure:
    """The error with the node and the lines that it came from, where it has them."""
    return error.values.get("failure") or Failure(error.message)


class Preload(Request[None]):
    """Import installed libraries ahead of need. Comes before any of the user's code."""

    modules: list[str]


class Configure(Request[None]):
    """Enter the project. Runs none of its code."""

    folder: str
    import_paths: list[str]
    env: dict[str, str]
    data_folder: str
    secrets: list[str]
    """The variables that the project declares to be keys, whatever they are called."""


class AwaitIde(Request[None]):
    """Listen for debugpy on loopback, and wait until an IDE has attached."""

    port: int


class Load(Request[GraphInfo]):
    file: str
    module: str
    source: str | None
    """Generated code to run in place of reading `file`."""
    entry: str
    config: dict[str, Any]
    """A factory that takes a config is given these values."""
    unsaved: dict[str, str] = field(default_factory=dict)
    """By path, texts to import in place of files."""
    recorded: dict[str, list[bytes]] | None = None
    """In a replay, the outcomes of the calls that it may make, by digest."""
    listing: ListedGraph | None = None
    context: dict[str, Any] | None = None


class Breakpoint(Message):
    kind: Literal["before", "after", "condition", "change", "error", "tool", "line"]
    path: NodePath = ()
    """The node, for `before` and `after`."""
    condition: str = ""
    """A Python expression over `state`; optional on `before` and `after`.

    On `tool` it is optional too, and has `args` and each argument by its name. On `line` it
    is optional, and has the names of the frame.
    """
    key: str = ""
    """The state key, for `change`."""
    enabled: bool = True
    tool: str = ""
    """The tool's name, for `tool`."""
    hits: int = 1
    """The first call of that tool to pause at, counted from the run's input."""
    file: str = ""
    line: int = 0
    """For `line`, the line of `file`, or that within the `anchor`. It counts from 1."""
    anchor: tuple[str, ...] = ()
    """The part of a drawn project that has the line, as in `Module.anchors`."""


class Head(Message):
    """The latest step of one namespace."""

    namespace: str
    checkpoint: str
    step: str
    owner: str
    state: dict[str, Packed]
    next: list[str]
    lossy: dict[str, str]
    live: bool
    """It has tasks that have yet to finish."""
    counts_from: int
    """The number of the step from which its graph's recursion limit is counted."""
    described: bool = True
    """Its graph is the one that `GraphInfo` shows there. A node may call any graph it likes."""
    input: Packed | None = None
    """What a subgraph was called with."""


class Position(Message):
    """Where in a thread a run begins."""

    thread: str
    lineage: list[str]
    """The branch, then those it descends from."""
    heads: list[Head]
    events: int
    """How many events the thread has."""
    entered: list[str] = field(default_factory=list)
    """Tasks that were stopped at a task inside them."""
    random: RandomSaved | None = None
    memories: list[MemoryWritten] = field(default_factory=list)
    tool_calls: dict[str, int] = field(default_factory=dict)
    """How often the finished tasks have called each tool since the last input."""
    repeated_calls: dict[str, int] = field(default_factory=dict)
    """For each task that starts again, how many calls of tools its own code had come to."""
    repeated_lines: list[LineReached] = field(default_factory=list)
    """The line breakpoints that such tasks had come to."""
    chosen_context: list[str] = field(default_factory=list)
    chosen_config: list[str] = field(default_factory=list)
    had_store: bool = False
    """These three come from the `RunStarted` of the last run that a program made."""
    is_from_outside: bool = False
    """A program made the thread, or it was copied from a database."""


SENDS = "__sends__"
"""An edit whose path begins with this and a Send's number changes that Send's payload."""


class StateEdit(Message):
    path: tuple[str | int, ...]
    """A state key, then optionally indexes and field names inside its value."""
    value: Any = None
    delete: bool = False


class EditedStep(Message):
    """How the step that is edited came about."""

    tasks: list[tuple[str, TaskEnded]]
    """Each node that made it, with its result."""
    state: dict[str, Packed]
    """The state as they left it, before any edit."""
    routes: dict[str, list[Route]]
    """By task, the routes that its routers chose after earlier edits."""
    replaced: list[str]
    """The keys that this or an earlier edit replaces whole."""
    finished: list[TaskEnded]
    """The tasks that have finished since."""


class Fork(Message):
    branch: str
    origin: str
    cut: int
    namespace: str
    kept: list[str]
    """The tasks whose results and answers carry over."""
    edits: list[StateEdit]
    repairs: dict[str, str]
    edited: EditedStep | None = None
    keep_routes: bool = False
    """Whether the step's routes and Sends stay as they were chosen, whatever the edits."""
    dropped: list[str] = field(default_factory=list)
    """The tasks that start afresh, although they had begun."""


class Options(Message):
    context: dict[str, Any] | None = None
    config: dict[str, Any] | None = None
    """The `configurable` values."""
    max_steps: int = 100
    record: bool = False
    max_tokens: int = 0
    """The run's budget, like `max_cost` in US dollars. 0 is none."""
    max_cost: float = 0
    live_tokens: bool = False
    """Whether `model.invoke()` is made to stream. In a drawn project it always is."""
    exits: bool = False
    """The run is let go where it pauses, so budgets and errors wait for their node to end."""
    shows_middleware: bool = False
    """Each node of a middleware is a step of its own."""
    pins: list[Pin] = field(default_factory=list)
    """A run also keeps the pins of the run that it goes on from."""

    @property
    def given(self) -> list[str]:
        """The names of its values, as `RunStarted` keeps them."""
        kinds = {"context": self.context, "config": self.config}
        return [f"{kind}.{name}" for kind, values in kinds.items() for name in values or ()]

    @property
    def has_budget(self) -> bool:
        return bool(self.max_tokens or self.max_cost)


def require_given(kind: str, names: Iterable[str], values: Collection[str] | None) -> None:
    """Refuse a context or config that lacks one of the values which an earlier run had."""
    if lacking := [name for name in names if name not in (values or ())]:
        raise StudioError(
            ErrorCode.OPTIONS,
            "This run had the {kind} values {names}, which are never stored. "
            "Give its {kind} again.",
            kind=kind,
            names=", ".join(lacking),
        )


def names_given(kind: str, given: Iterable[str]) -> list[str]:
    """The names of one kind, out of those like `context.user` and `config.model`."""
    return [name.partition(".")[2] for name in given if name.startswith(f"{kind}.")]


class Asker(Message):
    namespace: str
    task: str
    kept: int | None
    """If it is answered anew, how many of its earlier answers still stand."""


class Consent(Message):
    """What a run that nobody watches may repeat."""

    allowed: list[str]
    """Names or ends of paths, or `all`."""
    nodes: list[str] | None = None
    tools: list[str] | None = None
    """Those that have to be allowed. `None` stands for every tool, or every hand-written node."""

    def allows(self, *paths: NodePath) -> bool:
        ends = map(parse_path, self.allowed)
        return any(end == ("all",) or any(p[-len(end) :] == end for p in paths) for end in ends)


class Rerun(Message):
    """It makes a fork one of many that add to a thread at once, and share no store or cache."""

    experiment: str
    time: float
    """When the step was saved that it begins at."""
    replaced: list[MemoryReplaced]
    """The thread's writes to the project's store since then."""


class Start(Request[RunEnded]):
    """Run until the graph ends, fails, asks or is drained."""

    kind: Literal["input", "resume", "fork"]
    position: Position
    version: str
    options: Options
    pace: Pace
    breakpoints: list[Breakpoint]
    until: NodePath | None = None
    input: Any = None
    answers: dict[str, Any] = field(default_factory=dict)
    fork: Fork | None = None
    replay: Replay | None = None
    unattended: bool = False
    """One of many at once. Its events are only stored, and it ends where it would pause."""
    askers: dict[str, Asker] = field(default_factory=dict)
    """Who put each question that `answers` has."""
    waiting: dict[str, list[Question]] = field(default_factory=dict)
    """The tasks that stay at their questions without being run, with those that they put."""
    consent: Consent | None = None
    rerun: Rerun | None = None


class Go(Request[None]):
    pace: Pace
    task: str = ""
    """Which of the held tasks steps; the first by default."""
    until: NodePath | None = None
    shows_middleware: bool = False
    lines: LineStep | None = None
    """With the pace `step`, the task pauses again at a line, if it comes to one."""


class Drain(Request[None]):
    """Let running tasks finish, start no more, and end the run."""


class SetBreakpoints(Request[None]):
    breakpoints: list[Breakpoint]


class Priced(Request[None]):
    """Lets a model call of a run with a budget end."""

    call: str
    over: OverBudget | None
    at_once: bool = True
    """Whether a node is held in the middle, and not let to end."""


class Typed(Request[None]):
    """The reply to `input()`; `None` is end of file."""

    text: str | None


class Trial(Message):
    writes: dict[str, Any]
    routes: list[tuple[str, str]]
    seconds: float
    error: Failure | None
    questions: list[Any]
    calls: list[Event] = field(default_factory=list)
    """Its trace, with no references in the values."""
    unallowed: str = ""
    """The node or tool before which it was ended, for want of consent."""


class TryNode(Request[Trial]):
    """Run one node on a step's state, saving nothing."""

    position: Position
    namespace: str
    node: str
    options: Options
    replies: int = 0
    """If not 0, the node is stopped once models have given this many replies."""
    sequel: tuple[bytes, int] | None = None
    """A conversation, whose messages from this index on are added to that last call's."""
    task: str = ""
    """Which of the node's Sends to take; without it, the first."""
    tool_call: str = ""
    """The only one of the node's tool calls to make."""
    consent: Consent | None = None

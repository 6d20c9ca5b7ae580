"""What happens in a run. Every view of a thread is a fold of these, live or from disk."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from typing import Any, Literal

from ..core.paths import NodePath
from .pins import Pin
from .wire import Message

Packed = bytes
"""A value in the form of `packing`: small, or a reference to stored content."""

RunStatus = Literal["done", "paused", "waiting", "error"]
PauseReason = Literal["", "step", "breakpoint", "static", "limit", "stopped", "diverged"]
TaskStatus = Literal["done", "cached", "failed", "waiting", "stopped"]


class Frame(Message, tag="Frame", fields="file line function text locals"):
    """One line of the user's own code in a traceback, or on the stack of a pause."""

    file: str
    line: int
    function: str
    text: str
    locals: dict[str, str] = field(default_factory=dict)
    """Each variable as text, cut short and without secrets."""


class Failure(Message, tag="Failure", fields="message path frames is_final"):
    message: str
    path: NodePath = ()
    frames: list[Frame] = field(default_factory=list)
    """The outermost frame comes first."""
    is_final: bool = False
    """Going on from here would fail in the same way, whatever was mended."""


class ToolError(Message, tag="ToolError", fields="tool call failure"):
    tool: str
    call: str
    """The id that the model gave the call, if one did."""
    failure: Failure


class Question(Message, tag="Question", fields="id path value schema earlier tools"):
    """A pending `interrupt()`."""

    id: str
    path: NodePath
    value: Any
    schema: dict[str, Any] | None = None
    earlier: int = 0
    """How many questions its task has had answered before it."""
    tools: dict[str, dict[str, Any]] | None = None
    """If it asks for approval, the agent's tools, with the schema of each that it asks about."""


NO_ROUTER = -1


class Route(Message, tag="Route", fields="router label target sent"):
    """A node that a task scheduled."""

    router: int
    """Which of the node's routers chose it; `NO_ROUTER` for an edge or the node's own command."""
    label: str
    target: str
    sent: bool


class ToolUse(Message, tag="ToolUse", fields="id tool about"):
    """A call that a model asked for, and that a task of a `ToolNode` makes."""

    id: str
    """The id that the model gave it."""
    tool: str
    about: str = ""
    """The first words of its main argument."""


class Event(Message):
    @property
    def stored(self) -> bool:
        return True


class LiveEvent(Event):
    """Matters only while the run is going."""

    @property
    def stored(self) -> bool:
        return False


class RunStarted(
    Event,
    tag="RunStarted",
    fields="branch kind time version given origin cut dropped chosen_context had_store"
    " pins experiment had_other_state",
):
    branch: str
    kind: Literal["input", "resume", "fork"]
    time: float
    version: str
    """The hash of the graph's source."""
    given: list[str]
    """The names of context and config values. The values never reach the disk."""
    origin: str = ""
    """For a new branch, the step that it leaves from."""
    cut: int = -1
    """For a new branch, the number of the last event that it shares with the origin's."""
    dropped: list[str] = field(default_factory=list)
    """For a new branch, the tasks that had begun at that step and do not carry over."""
    chosen_context: list[str] | None = None
    """Only for a program's own run, the context's fields that did not have their defaults."""
    had_store: bool = False
    """It is a program's own run with a store, whose contents are not recorded."""
    pins: Sequence[Pin] = ()
    experiment: str = ""
    """The experiment of which it is a rerun."""
    had_other_state: bool = False
    """It is a program's own run, and began with state that no recorded run had made."""


class StepSaved(
    Event,
    tag="StepSaved",
    fields="id checkpoint parent namespace owner number source time ran next"
    " changes writers lossy input routes replaced subagent tool_call",
):
    """A checkpoint is on disk."""

    id: str
    checkpoint: str
    """LangGraph's id. A fork keeps its origin's, because task ids derive from it."""
    parent: str
    namespace: str
    owner: str
    """The task that runs this subgraph; empty at the top."""
    number: int
    source: str
    """`input`, `loop` or `fork`."""
    time: float
    ran: list[str]
    next: list[str]
    changes: dict[str, Packed | None]
    writers: dict[str, list[str]]
    lossy: dict[str, str]
    """Keys whose value a checkpoint cannot hold whole, with the reason."""
    input: Packed | None = None
    routes: dict[str, list[Route]] = field(default_factory=dict)
    """After edits, the routes of each task whose routers decided again."""
    replaced: list[str] = field(default_factory=list)
    """The keys that those edits replaced whole."""
    subagent: str = ""
    """If a tool runs this graph, its name among the agent's `subagents`."""
    tool_call: str = ""
    """The id of that tool's call."""


class TasksDropped(Event, tag="TasksDropped", fields="tasks"):
    """It adds to `RunStarted.dropped`, for an edit that was made after its branch had begun."""

    tasks: list[str]


class MemoryWritten(Event, tag="MemoryWritten", fields="id puts"):
    """The run has changed the graph's own store, which lives only in its process."""

    id: str
    puts: Packed


class MemoryReplaced(Event, tag="MemoryReplaced", fields="namespace key value updated"):
    """What the project's store held before the run wrote there, which a rerun needs back."""

    namespace: tuple[str, ...]
    key: str
    value: Packed
    updated: float


class TaskStarted(Event, tag="TaskStarted", fields="id namespace path time has_code uses item"):
    id: str
    namespace: str
    path: NodePath
    time: float
    has_code: bool = False
    """It is a function, which starts again after a kill. A compiled graph goes on where it was."""
    uses: Sequence[ToolUse] = ()
    item: str = ""
    """If a Send made it, the first words of what tells it from the other Sends."""


class TaskEnded(
    Event,
    tag="TaskEnded",
    fields="id status seconds writes routes error questions inside repeats handled routers passed",
):
    id: str
    status: TaskStatus
    seconds: float
    """The time spent paused is left out."""
    writes: dict[str, Packed]
    routes: list[tuple[str, str]]
    """Label and target of each route, goto and Send taken."""
    error: Failure | None = None
    questions: list[Question] = field(default_factory=list)
    inside: bool = False
    """It was stopped at a task inside it."""
    repeats: bool = False
    """A pause ended it in the middle of its function, which going on would start again."""
    handled: list[ToolError] = field(default_factory=list)
    """The errors of tools that it finished in spite of."""
    routers: list[list[tuple[str, str]]] | None = None
    """For each router, the label and target of its routes and Sends. `None` if that is unknown."""
    passed: dict[str, Packed] = field(default_factory=dict)
    """What the node returned beside the state's keys, which only its routers see."""


class Retried(Event, tag="Retried", fields="task attempt message"):
    task: str
    attempt: int
    message: str


class LineReached(Event, tag="LineReached", fields="task file line"):
    """A task has come to a line breakpoint. If it has to start again, it passes that."""

    task: str
    file: str
    line: int


class RandomSaved(Event, tag="RandomSaved", fields="words gauss"):
    """The state of Python's `random`, which the program has seeded."""

    words: bytes
    gauss: float | None


class Printed(Event, tag="Printed", fields="task text stderr kept"):
    task: str
    text: str
    stderr: bool = False
    kept: bool = True
    """False once a run has printed more than is stored."""

    @property
    def stored(self) -> bool:
        return self.kept


class Notice(Event, tag="Notice", fields="code path message"):
    """A mistake or a loss that LangGraph lets through in silence."""

    code: str
    path: NodePath
    message: str


class RunEnded(Event, tag="RunEnded", fields="status reason error time unfinished unallowed"):
    status: RunStatus
    reason: PauseReason = ""
    error: Failure | None = None
    time: float = 0
    unfinished: dict[str, str] = field(default_factory=dict)
    """By task, the text of a model reply that was cut short."""
    unallowed: str = ""
    """The node or tool before which it was ended, for want of consent."""


class Tokens(LiveEvent):
    task: str
    text: str
    done: bool = False
    """The reply is whole."""
    reasoning: str = ""
    """What the model thought, which is no part of `text`."""


class Held(Message):
    """A task that waits for the user to let it go."""

    id: str
    path: NodePath
    nested: bool
    """It can be stepped into."""
    uses: Sequence[ToolUse] = ()
    item: str = ""
    namespace: str = ""


class Paused(LiveEvent):
    reason: PauseReason
    detail: str
    tasks: list[Held]
    """They stand in the order in which Step takes them."""
    busy: bool
    """Tasks that started before the pause are still running."""
    moves: int
    """How many moves the run has had. An older pause has crossed a move on the pipe."""
    frames: list[Frame] = field(default_factory=list)
    """For a pause at a line, the stack, outermost frame first. Its task is the first of `tasks`."""
    blocks_loop: bool = False
    """The line is on an event loop's thread, so all else on that loop waits too."""


class InputAsked(LiveEvent):
    """A node called `input()`."""

    task: str
    prompt: str
    secret: bool


class Watching(LiveEvent):
    """A file of the user's was read as code or at import. If it changes, the runner is stale."""

    file: str
    digest: str


class DataRead(LiveEvent):
    """A case has read a file of the user's. If it changes, the result is stale."""

    file: str


class Progress(LiveEvent):
    """How far a long request has come."""

    done: int
    total: int
    text: str = ""

"""Values that a checkpoint would alter or lose, and each of LangGraph's channels."""

import collections
import dataclasses
import datetime
import enum
import functools
import operator
import threading
import zoneinfo
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from langchain_core.messages import AIMessage, ToolMessage
from langgraph import channels, types
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send, interrupt
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    RootModel,
    SecretStr,
    field_serializer,
    field_validator,
)
from typing_extensions import TypedDict

T = TypeVar("T")


@dataclasses.dataclass
class Price:
    cents: float

    def __post_init__(self):
        self.cents *= 100
        self.history = [self.cents]


@dataclasses.dataclass(frozen=True, slots=True)
class Point:
    at: tuple


class Name(BaseModel):
    text: str

    @field_validator("text")
    @classmethod
    def title(cls, text):
        return "Dr " + text


class Pet(BaseModel):
    name: str


class Dog(Pet):
    breed: str


class Owner(BaseModel):
    model_config = ConfigDict(extra="allow")

    class Mood(enum.Enum):
        GLAD = (1, "glad")

    pet: Pet
    age: int = 3
    born: datetime.datetime | None = None
    _visits: list = PrivateAttr(default_factory=list)


class Tags(BaseModel):
    tags: list[str]
    draft: str = Field("", exclude=True)

    @field_serializer("tags")
    def joined(self, tags):
        return ",".join(tags)

    @field_validator("tags", mode="before")
    @classmethod
    def split(cls, tags):
        return tags.split(",") if isinstance(tags, str) else tags


class Box(BaseModel, Generic[T]):
    item: T


PetBox = Box[Pet]


class Numbers(RootModel[list[int]]):
    pass


class Pair(NamedTuple):
    left: Any
    right: Any


class Access(enum.IntFlag):
    READ = 1
    WRITE = 2


class Shout(str):
    def __new__(cls, text):
        return super().__new__(cls, text + "!")

    def __str__(self):
        return "not this"


class Stack(list):
    def __init__(self, limit):
        super().__init__([limit])
        self.limit = limit


@functools.cache
def local_class():
    @dataclasses.dataclass
    class Local:
        n: int

    return Local


local_class()


def storable():
    """LangGraph can store each of these, though not as it is."""
    owner = Owner(pet=Dog(name="Rex", breed="pug"), nickname=("O",))
    owner._visits.append(Price(2))
    return {
        "price": Price(1),
        "name": Name(text="Who"),
        "owner": owner,
        "tags": Tags(tags=["a", "b"], draft="unsent"),
        "pair": (1, Pair((2,), Price(3))),
        "last": collections.deque([1, 2], maxlen=2),
        "when": datetime.datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=zoneinfo.ZoneInfo("CET")),
        "groups": collections.defaultdict(list, a=[1]),
        "same": [Pet(name="Tom"), {"n": 1.5, 2: None}, Access.READ, frozenset([1])],
    }


def others():
    ordered = collections.OrderedDict(a=1, b=2)
    ordered.move_to_end("a")
    return [
        {Point((1, 2)): 1, Access.READ: 2, (1, (2,)): 3, datetime.date(2024, 1, 1): 4, 2**70: 5},
        {(1, 2), (3, 4)},
        collections.Counter("abb"),
        ordered,
        [Shout("hey"), Stack(3), Owner.Mood.GLAD, Access.READ | Access.WRITE, "\ud800"],
        [PetBox(item=Dog(name="Rex", breed="pug")), Numbers([1]), local_class()(1)],
        Owner(pet=Pet(name="Tom"), born="2024-01-01T10:00:00+02:00"),
        ToolMessage("found", tool_call_id="1", id="1", artifact=(Price(1), Name(text="No"))),
        datetime.time(1, 2, tzinfo=datetime.timezone(datetime.timedelta(hours=1), "One")),
    ]


def portrait(value):
    """Text that differs if anything does that a node could notice."""
    parts = [type(value).__qualname__]
    if isinstance(value, BaseModel):
        parts += [sorted(value.model_fields_set), value.model_extra, value.__pydantic_private__]
    if isinstance(value, dict):
        parts += [getattr(value, "default_factory", 0), *map(portrait, value.items())]
    elif isinstance(value, list | tuple | collections.deque):
        parts += [getattr(value, "maxlen", 0), *map(portrait, value)]
    elif isinstance(value, set):
        parts += sorted(map(portrait, value))
    else:
        parts.append(ascii(value))
    if hasattr(value, "__dict__") and not isinstance(value, enum.Enum):
        parts += map(portrait, vars(value).items())
    return f"({' '.join(map(str, parts))})"


def state_of(keys):
    return TypedDict("State", {**keys, "seen": Annotated[list, operator.add]}, total=False)


def line(schema, **nodes):
    return StateGraph(schema).add_sequence(nodes.items()).add_edge(START, next(iter(nodes)))


def everywhere(asks):
    """The values lie in the state, in a Send and in a finished task's writes at once."""

    def look(state):
        if asks and "sent" in state:
            interrupt("go on?")
        return {"seen": [portrait({k: state[k] for k in sorted(state) if k != "seen"})]}

    values = storable if asks else lambda: {**storable(), "others": others()}
    schema = state_of(dict.fromkeys([*values(), "late"], Any))
    builder = line(schema, make=lambda state: values(), early=lambda state: {"late": values()})
    builder.add_node("sent", look).add_node("look", look).add_edge("sent", "look")
    return builder.add_conditional_edges("make", lambda state: Send("sent", {"sent": values()}))


def shared():
    def make(state):
        return dict.fromkeys("ab", [1])  # noqa: RUF024

    def look(state):
        return {"seen": [state["a"] is state["b"]]}

    return line(state_of(dict.fromkeys("ab", Any)), make=make, look=look)


LOST = {
    "lock": threading.Lock,
    "secret": lambda: [SecretStr("never-" + "on-disk")],
    "error": lambda: ValueError("no"),
    "untracked": lambda: "never-" + "on-disk",
}


def lost(kind, where="state"):
    def look(state):
        return {"seen": [type(state.get("value")).__name__]}

    def wait(state):
        return {}

    annotation = Annotated[Any, channels.UntrackedValue] if kind == "untracked" else Any
    schema, make = state_of({"value": annotation}), lambda state: {"value": LOST[kind]()}
    if where == "state":
        return line(schema, first=wait, make=make, wait=wait, look=look)
    builder = line(schema, first=wait, make=wait if where == "send" else make)
    builder.add_node("look", look)
    if where == "send":
        return builder.add_conditional_edges("make", lambda state: Send("look", make(state)))
    return builder.add_node("wait", wait).add_edge("first", "wait").add_edge("wait", "look")


def routed_by_untracked():
    def route(state):
        return "look" if state["n"] and state.get("value") else END

    schema = state_of({"value": Annotated[Any, channels.UntrackedValue], "n": int})
    builder = line(schema, make=lambda state: {"value": True}, count=lambda state: {"n": 1})
    builder.add_node("look", lambda state: {"seen": [state["n"]]})
    return builder.add_conditional_edges("count", route)


def extend(items, writes):
    return [*items, *(item for write in writes for item in write)]


def transcript():
    from langgraph.channels.transcript import TranscriptChannel  # Only 1.3 has it.

    return TranscriptChannel(list)


CHANNELS = {
    "last": lambda: channels.LastValue(list),
    "after_finish": lambda: channels.LastValueAfterFinish(list),
    "any": lambda: channels.AnyValue(list),
    "ephemeral": lambda: channels.EphemeralValue(list),
    "untracked": lambda: channels.UntrackedValue(list),
    "topic": lambda: channels.Topic(str),
    "accumulating": lambda: channels.Topic(str, accumulate=True),
    "barrier": lambda: channels.NamedBarrierValue(str, {"a", "b"}),
    "late_barrier": lambda: channels.NamedBarrierValueAfterFinish(str, {"a", "b"}),
    "reducer": lambda: channels.BinaryOperatorAggregate(list, operator.add),
    "overwrite": lambda: channels.BinaryOperatorAggregate(list, operator.add),
    "delta": lambda: channels.DeltaChannel(extend, snapshot_frequency=3),
    "transcript": transcript,
}


def channel(kind):
    """Each node notes what it finds in the channel, and the first two write to it."""

    def node(name):
        def run(state):
            found = state.get("value", "empty")
            if isinstance(found, list):
                found = [getattr(item, "content", item) for item in found]
            write = name if "barrier" in kind else [name]
            if kind == "transcript":
                write = [AIMessage(name)]
            if kind == "overwrite" and name == "b":
                write = types.Overwrite(write)
            return {"seen": [found]} | ({"value": write} if name != "c" else {})

        return run

    schema = state_of({"value": Annotated[list, CHANNELS[kind]()]})
    return line(schema, **{name: node(name) for name in "abc"}).add_edge("c", END)


def make(config):
    given = config["configurable"]
    return globals()[given["graph"]](*given.get("given", ())).compile()

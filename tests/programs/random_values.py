"""Seeded values of the kinds that a state holds, and that a checkpoint is apt to change."""

import collections
import dataclasses
import datetime
import decimal
import enum
import pathlib
import random
import typing
import uuid
import zoneinfo

from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage
from pydantic import BaseModel, field_validator


class Size(enum.Enum):
    SMALL = 1
    LARGE = "large"


class Point(typing.NamedTuple):
    x: typing.Any
    y: typing.Any


@dataclasses.dataclass
class Price:
    cents: int
    note: typing.Any

    def __post_init__(self):
        self.cents *= 100


class Person(BaseModel):
    name: str
    holds: typing.Any

    @field_validator("name")
    @classmethod
    def titled(cls, name):
        return f"Dr {name}"


def random_text(rng):
    return "".join(rng.choices('ab Z9"\\{}é茶🍵', k=rng.randint(1, 12)))


def random_value(seed):
    rng = random.Random(seed)
    return [_nested(rng, 2) for _ in range(3)]


def _leaf(rng):
    zone = rng.choice([None, datetime.UTC, zoneinfo.ZoneInfo("Asia/Shanghai")])
    leaves = [
        *(None, True, rng.randint(-(2**62), 2**62), rng.random(), -0.0, float("inf")),
        *(random_text(rng), rng.randbytes(4), decimal.Decimal("1.10"), rng.choice(list(Size))),
        datetime.datetime(2024, rng.randint(1, 12), 2, 3, 4, 5, 6, zone),
        datetime.date(2024, 2, 29),
        datetime.timedelta(seconds=rng.random()),
        uuid.UUID(int=rng.getrandbits(128)),
        pathlib.Path("a") / "b",
    ]
    return rng.choice(leaves)


def _nested(rng, depth):
    if not depth:
        return _leaf(rng)
    a, b = (_nested(rng, rng.randrange(depth)) for _ in range(2))
    text = random_text(rng)
    makers = [
        lambda: [a, b],
        lambda: (a, b),
        lambda: {text: a, 7: b},
        lambda: {text, 7},
        lambda: frozenset([text]),
        lambda: collections.deque([a, b], maxlen=rng.choice([None, 5])),
        lambda: collections.OrderedDict(a=a, b=b),
        lambda: Point(a, b),
        lambda: Price(rng.randint(1, 9), a),
        lambda: Person(name=text, holds=a),
        lambda: Document(text, metadata={"a": a}),
        lambda: rng.choice([AIMessage, HumanMessage])(text, id="kept"),
    ]
    return rng.choice(makers)()

"""Stored values come back as they were, and nothing of their classes is called for it."""

import collections
import dataclasses
import random
import sys
import threading

import ormsgpack
import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic import BaseModel, Field, PrivateAttr

from studio.debugger.threads.values import Value
from studio.engine.storage import held
from studio.engine.storage.journal import Journal
from studio.engine.storage.serde import Serde
from studio.protocol import packing
from tests.programs import held_values
from tests.programs.held_values import Name, Pair, Point, Price, others, portrait, storable


@pytest.fixture
def journal():
    return Journal(None, None, "thread", 0)


@pytest.fixture
def serde(journal):
    return Serde(journal)


def nested(rng, depth):
    if not depth:
        return rng.choice([*storable().values(), *others(), 1, "text", None, 2**65])
    items = [nested(rng, depth - 1) for _ in range(rng.randrange(3))]
    return rng.choice(
        [
            items * rng.choice([1, 20]),
            tuple(items),
            dict(enumerate(items)),
            {(n, "key"): item for n, item in enumerate(items)},
            collections.OrderedDict(items=items),
            Pair(items, Point(tuple(items))),
            held_values.Box(item=items),
        ]
    )


def test_values_come_back_as_they_were_with_no_call_of_their_classes(serde, journal):
    rng, called = random.Random(1), set()

    def watch(frame, event, _):
        if event == "call" and frame.f_code.co_filename == held_values.__file__:
            called.add(frame.f_code.co_name)

    for value in [
        *storable().values(),
        *others(),
        bytearray(1),
        [b"a", {"b": [bytearray(b"a")]}, (bytearray(300),), held_values.Box(item=bytearray(2))],
        *(nested(rng, 3) for _ in range(60)),
    ]:
        packed = serde.pack(value)
        assert not serde.left_out
        sys.setprofile(watch)
        try:
            restored = Serde(journal).unpack(packed)
        finally:
            sys.setprofile(None)
        assert portrait(restored) == portrait(value)
        packing.to_json(Value.of(packed, lambda digest, size: journal.fetch(digest)).plain())
    assert not called


def test_arrays_and_their_scalars_come_back(serde):
    numpy = pytest.importorskip("numpy")
    values = [numpy.array([["a", (1,)]], dtype=object), numpy.float64(0.9), numpy.int8(3)]
    *restored, array = serde.unpack(serde.pack([*values, numpy.arange(4)]))
    array += 1
    assert repr(restored) == repr(values) and array.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("key", storable())
def test_a_round_trip_is_langgraphs_own_and_knows_what_it_changed(serde, journal, key):
    stock, value = JsonPlusSerializer(), storable()[key]
    expected, packed = stock.loads_typed(stock.dumps_typed(value)), serde.pack(value)
    assert portrait(serde.unpack(packed, round_trip=True)) == portrait(expected)
    assert bool(serde.objects.changed) == (key != "same")
    exported = stock.loads_typed(("msgpack", packing.as_stock(packed, journal.fetch)))
    assert type(exported) is type(expected)
    assert key == "owner" or repr(exported) == repr(expected)


def test_a_row_in_langgraphs_form_is_built_as_langgraph_would(serde):
    stock = JsonPlusSerializer()
    assert serde.unpack(stock.dumps_typed(held_values.Pet(name="Tom"))[1]).name == "Tom"
    assert not serde.objects.changed
    price, name = serde.unpack(stock.dumps_typed([Price(1), Name(text="Who")])[1])
    assert (price.cents, name.text, serde.objects.changed) == (10_000, "Dr Dr Who", 2)


def test_a_chat_is_no_larger_than_langgraphs_and_is_not_stored_again_after_a_turn(serde):
    stock, message = JsonPlusSerializer(), AIMessage("Hello", id="1")
    theirs, ours = stock.dumps_typed(message)[1], serde.pack(message)
    assert len(ours) < len(theirs)
    for packed in (theirs, ours):
        assert serde.pack(serde.unpack(packed, round_trip=True)) == packed


class Client(BaseModel):
    user: str
    password: str = Field(exclude=True)
    _headers: dict = PrivateAttr(default_factory=lambda: {"Authorization": "marker-private"})


def test_a_key_that_a_model_keeps_to_itself_is_not_stored(serde, journal, monkeypatch):
    packed = serde.pack(Client(user="me", password="marker-excluded"))
    assert b"marker" not in packing.pack(serde.unbuilt(packed)) and serde.left_out
    assert serde.unpack(packed).password == "marker-excluded"
    monkeypatch.setattr(held, "_held", {})
    serde.unpack(packed)
    assert sorted(each.type for each in serde.objects.missing) == ["dict", "str"]


@dataclasses.dataclass
class Node:
    other: object = None


def test_what_cannot_be_rebuilt_is_held_and_then_missing(serde, monkeypatch):
    ring = Node()
    ring.other = Node(ring)
    values = [ring, threading.Lock(), KeyError("x"), collections.defaultdict(lambda: 1)]
    packed = serde.pack(values)
    assert all(a is b for a, b in zip(serde.unpack(packed), values, strict=True))
    monkeypatch.setattr(held, "_held", {})
    missing = serde.unpack(packed)
    assert missing == serde.objects.missing and serde.pack(missing) == packed


def test_a_class_that_gained_a_field_gives_its_default_or_is_missing(serde, monkeypatch):
    packed = serde.pack(Node(1))
    for field, fits in [(("more", list, dataclasses.field(default_factory=list)), 1), ("more", 0)]:
        newer = dataclasses.make_dataclass("Node", ["other", field])
        monkeypatch.setitem(globals(), "Node", newer)
        found = Serde(Journal(None, None, "thread", 0)).unpack(packed)
        assert found == newer(1) if fits else found.class_is_gone


@pytest.mark.parametrize(
    "record",
    [
        ["subprocess", "Popen", {"args": "true"}, 2],
        ["tempfile", "_TemporaryFileCloser", {"name": "x"}, 2],
        ["collections", "defaultdict", {}, None, {"factory": "eval"}],
        ["this", "s", "", None],
    ],
)
def test_a_record_names_only_classes_that_hold_data(serde, record):
    found = serde.unpack(ormsgpack.packb(ormsgpack.Ext(packing.EXACT, ormsgpack.packb(record))))
    assert isinstance(found, held.Missing) and "this" not in sys.modules

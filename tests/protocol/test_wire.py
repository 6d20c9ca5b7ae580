"""Damaged bytes give a named error, never a crash or a hang."""

import contextlib
import typing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.core.paths import parse_path, path_text
from studio.core.text import Text
from studio.debugger.threads.run_file import SharedRun
from studio.protocol import events, graphs, wire
from studio.protocol.requests import Envelope, Go

MESSAGES = [
    Envelope(1, Go("step", until=("a", "中"))),
    events.RunStarted("b", "input", 1.0, "v", []),
    events.TaskEnded("t", "done", 0.1, {"k": b"\x01"}, [("", "END")], events.Failure("no")),
]


@given(st.lists(st.sampled_from(MESSAGES), max_size=5), st.integers(1, 40))
def test_messages_survive_any_cutting_of_the_stream(messages, size):
    stream, frames = b"".join(wire.frame(wire.encode(m)) for m in messages), wire.Frames()
    pieces = (stream[at : at + size] for at in range(0, len(stream), size))
    assert [wire.decode(frame) for piece in pieces for frame in frames.feed(piece)] == messages


@given(st.sampled_from(MESSAGES), st.lists(st.tuples(st.integers(0, 99), st.binary(max_size=3))))
@settings(max_examples=500)
def test_a_damaged_message_is_refused_or_read_as_data(message, damage):
    data = bytearray(wire.encode(message))
    for at, other in damage:
        data[at : at + 1] = other
    with contextlib.suppress(wire.WireError):
        found = wire.decode(bytes(data))
        assert wire.decode(wire.encode(found)) == found or "nan" in repr(found)


def test_deep_nesting_and_huge_frames_are_refused_at_once():
    data = b"\x90"
    for _ in range(20_000):
        data = b"\xc9" + len(data).to_bytes(4) + b"\x02" + data
    with pytest.raises(wire.WireError):
        wire.decode(data)
    with pytest.raises(wire.WireError, match="past the limit"):
        wire.Frames().feed(b"\xff\xff\xff\xff")


@given(st.lists(st.text("ab /中", min_size=1), min_size=1))
def test_a_path_reads_back_as_it_is_written(names):
    assert parse_path(path_text(tuple(names))) == tuple(names)


def stored_records():
    """The stored events, and every record that one of them, a version or a shared run can hold."""
    found = [kind for kind in events.Event.__subclasses__() if kind is not events.LiveEvent]
    found += [graphs.GraphInfo, SharedRun]
    for kind in found:
        parts = list(typing.get_type_hints(kind).values())
        for part in parts:
            parts += typing.get_args(part)
            if isinstance(part, type) and issubclass(part, wire.Message) and part not in found:
                found.append(part)
    return found


def test_every_stored_record_declares_its_tag():
    assert len(stored_records()) > 20
    assert [kind.__name__ for kind in stored_records() if kind._tag.startswith(".")] == []


def test_a_stored_record_outlives_a_new_name_and_order_of_its_class(monkeypatch):
    data = wire.encode(events.Frame("a.py", 3, "f", "pass"))
    monkeypatch.delitem(wire._types, "Frame")

    class Line(wire.Message, tag="Frame", fields="path number function text names column"):
        text: str
        function: str
        number: int
        path: str
        names: dict
        column: int = 0

    assert wire.decode(data) == Line("pass", "f", 3, "a.py", {})


def test_a_message_keeps_its_template_and_its_values_stay_text():
    inner = Text("{key} changed", key="{key} {0.__class__}")
    found = wire.decode(wire.encode(events.Failure(Text("In “{node}”: {why}", node=7, why=inner))))
    assert found.message == "In “7”: {key} {0.__class__} changed"
    assert found.message.values["why"].template == "{key} changed"

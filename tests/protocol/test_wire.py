"""Damaged bytes give a named error, never a crash or a hang."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.core.paths import parse_path, path_text
from studio.protocol import events, wire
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

"""A fingerprint that comes from a snapshot is the one that reading the messages afresh gives."""

import copy
import gc
import weakref

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from pydantic import PrivateAttr

from studio.engine.storage import fingerprints as module
from studio.engine.storage.fingerprints import fingerprints


class Noted(HumanMessage):
    _notes: list = PrivateAttr(default_factory=list)


def conversation():
    call = {"name": "add", "args": {"a": 1, "b": 1}, "id": "1"}
    return [
        Noted("Add them.", id="0", mood=1),
        AIMessage("", id="1", tool_calls=[call], response_metadata={"cost": 0.0}),
        ToolMessage([{"type": "text", "text": "2"}], id="2", tool_call_id="1"),
        AIMessage("It is 2.", id="3"),
    ]


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for part in value.values() if isinstance(value, dict) else value:
            yield from containers(part)


def parts_of(messages):
    own = [[vars(m), m.__pydantic_extra__, m.__pydantic_private__] for m in messages]
    return [part for slots in own for slot in slots for part in containers(slot)]


def change(messages, how, place, value):
    parts, message = parts_of(messages), messages[place % len(messages)]
    part = parts[place % len(parts)]
    keys = list(part) if isinstance(part, dict) else list(range(len(part)))
    key = keys[place // 7 % len(keys)] if keys else None
    is_nested = not any(part is vars(each) for each in messages)
    if how == "set" and keys:
        part[key] = value
    elif how == "add" and isinstance(part, list):
        part.append(value)
    elif how == "add":
        part[f"key {place % 3}"] = value
    elif how == "remove" and keys and is_nested:
        del part[key]
    elif how in ("rename", "reorder") and keys and is_nested and isinstance(part, dict):
        part[key + "s" * (how == "rename")] = part.pop(key)
    elif how == "copy":
        messages[place % len(messages)] = copy.deepcopy(message)
    elif how == "reply":
        messages.append(AIMessage(str(value)))
    elif how == "drop" and len(messages) > 1:
        del messages[place % len(messages)]


values = st.sampled_from([None, 1, 1.0, True, 0.0, -0.0, "", "1", [], {}, [1], [True], {"a": 1.0}])
ways = st.sampled_from(["set", "add", "remove", "rename", "reorder", "copy", "reply", "drop"])


@given(st.lists(st.tuples(ways, st.integers(0, 500), values), max_size=12))
@settings(max_examples=400)
def test_every_change_in_place_is_noticed(changes):
    messages = conversation()
    for how, place, value in changes:
        fingerprints(messages)
        change(messages, how, place, copy.deepcopy(value))
        assert fingerprints(messages) == fingerprints(copy.deepcopy(messages))


@pytest.mark.parametrize("equal", [1.0, True])
def test_a_number_of_another_type_is_a_change(equal):
    messages = conversation()
    before = fingerprints(messages)
    messages[1].tool_calls[0]["args"]["a"] = equal
    assert fingerprints(messages) != before


@pytest.mark.parametrize("field", ["name", "tool_calls"])
def test_a_message_that_is_given_an_array_has_none(field):
    messages = conversation()
    fingerprints(messages)
    setattr(messages[1], field, numpy.zeros(3))
    with pytest.raises(TypeError):
        fingerprints(messages)


def test_nothing_of_a_conversation_is_kept_after_it():
    messages = conversation()
    fingerprints(messages)
    key, last = id(messages[0]), weakref.ref(messages[-1])
    assert key in module._snapshots
    del messages
    gc.collect()
    assert key not in module._snapshots
    assert last() is None

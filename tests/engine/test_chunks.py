"""The old parts of a conversation are worked on once, with the result of working on the whole."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessage

from studio.engine.recording import masking
from studio.engine.recording.recorder import CallRequest
from studio.engine.secrets import known
from studio.engine.storage.chunks import Remembered
from studio.protocol.matching import digest_of

KEY = "zq81Xv27LmP4aa90Tt"
leaves = st.sampled_from([None, 1, 1.0, True, 2**70, "", "task-1", f"a {KEY}", "\ud800"])
long_lists = st.builds(lambda items, times: items * times, st.lists(leaves), st.integers(0, 40))
long_dicts = long_lists.map(lambda items: {f"/file{n}": item for n, item in enumerate(items)})
requests = st.recursive(
    leaves | long_lists | long_dicts,
    lambda inner: st.dictionaries(st.sampled_from(["a", KEY, 3]), inner),
)


@pytest.fixture(autouse=True)
def forgotten():
    yield
    known.forget([KEY])


def conversation():
    return [AIMessage(f"reply {n}", additional_kwargs={"n": [1]}) for n in range(70)]


@given(requests)
@settings(max_examples=100)
def test_a_request_is_as_if_it_were_taken_whole(request):
    known.add("SHOP_KEY", KEY)
    whole = masking._masked(json.loads(json.dumps(request)))
    assert repr(CallRequest.of("model", "m", request).request) == repr(whole)
    assert KEY not in repr(whole)


@given(st.lists(st.tuples(st.integers(0, 99), st.sampled_from(["add", "change", "drop"]), leaves)))
@settings(max_examples=50)
def test_a_conversation_has_the_digest_that_the_editor_finds_afresh(edits):
    messages = conversation()
    for place, edit, value in edits:
        place %= len(messages)
        if edit == "add":
            messages += [AIMessage("more")] * (place % 5)
        elif edit == "drop" and len(messages) > 1:
            del messages[place]
        else:
            messages[place].content = [{"type": "text", "n": value}]
        asked = CallRequest.of("model", "m", {"messages": messages})
        assert repr([each["content"] for each in asked.request["messages"]]) == repr(
            masking._masked([each.content for each in messages])
        )
        assert asked.digest == digest_of("model", json.loads(json.dumps(asked.request)))


def test_only_the_new_messages_of_a_conversation_are_worked_on():
    seen = []
    texts = Remembered(lambda messages: seen.extend(messages) or [m.text for m in messages])
    messages = conversation()
    for turn in range(3):
        seen.clear()
        messages += [AIMessage(f"turn {turn}")]
        given = [AIMessage("The prompt.", id=f"made anew {turn}"), *messages]
        assert texts(given) == [message.text for message in given]
    assert seen == [given[0], given[-1]]


def test_a_secret_that_a_late_message_names_is_hidden_in_an_early_one():
    messages = [{"text": f"reply {n}"} for n in range(70)]
    messages[3]["text"], messages[-1]["api_key"] = f"It is {KEY}.", KEY
    assert KEY not in repr(CallRequest.of("model", "m", messages))


def test_a_secret_that_is_met_later_is_hidden_in_old_messages():
    messages = conversation()
    messages[3].content = f"The key is {KEY}."
    assert KEY in repr((masking.masked(messages), CallRequest.of("model", "m", messages)))
    known.add("SHOP_KEY", KEY)
    assert KEY not in repr((masking.masked(messages), CallRequest.of("model", "m", messages)))


def test_an_old_message_that_is_changed_in_place_makes_another_request():
    messages = conversation()
    messages[3].content = [{"type": "text", "text": "a", "n": 1}]
    first = CallRequest.of("model", "m", messages)
    messages[3].content[0]["n"] = True
    assert CallRequest.of("model", "m", messages).digest != first.digest
    assert repr(first.request[3]["content"][0]["n"]) == "1"

"""A model's reasoning is told from its text, in every vendor's form."""

import random

import pytest

from studio.protocol.reasoning import ReplyReader, split_reasoning

TEXT = {"type": "text", "text": "Yes."}
SUMMARY = [{"type": "summary_text", "text": "Hm."}]


@pytest.mark.parametrize(
    ("content", "beside"),
    [
        ("Yes.", {"reasoning_content": "Hm."}),
        ("Yes.", {"reasoning": {"type": "reasoning", "summary": SUMMARY}}),
        ("\n<think>\nHm.\n</think>\n\nYes.", {}),
        ([{"type": "thinking", "thinking": "Hm.", "signature": "abc"}, TEXT], {}),
        ([{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, TEXT], {}),
        ([{"type": "reasoning", "summary": SUMMARY, "encrypted_content": "abc"}, TEXT], {}),
        ([{"type": "reasoning", "reasoning": "Hm."}, TEXT], {"reasoning_content": "Hm."}),
        ([{"type": "reasoning_content", "reasoning_content": {"text": "Hm."}}, "Yes."], {}),
        ([{"type": "redacted_thinking", "data": "abc"}, TEXT], {"reasoning_content": "Hm."}),
    ],
)
def test_each_form_of_reasoning_is_found(content, beside):
    message = {"type": "ai", "content": content, "additional_kwargs": beside}
    assert split_reasoning(message) == ("Hm.", "Yes.")


@pytest.mark.parametrize(
    ("kind", "text"),
    [("ai", "Write <think>a</think> first."), ("ai", " <thin"), ("human", "<think>a</think>b")],
)
def test_a_tag_that_is_no_preamble_stays_text(kind, text):
    assert split_reasoning({"type": kind, "content": text}) == ("", text)


def test_a_stream_gives_the_same_wherever_it_is_cut():
    chance = random.Random(16)
    for _ in range(2000):
        words = ["<think>", "</think>", "<", "</th", "\n", " ", "a", "想"]
        text = "<think>" * chance.randrange(2) + "".join(chance.choices(words, k=6))
        cuts = sorted(chance.choices(range(len(text)), k=8))
        pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        reader = ReplyReader()
        read = [*(reader.read({"content": p}) for p in pieces), reader.read({}, is_last=True)]
        reasoning, said = map("".join, zip(*read, strict=True))
        assert (reasoning.strip(), said) == split_reasoning({"type": "ai", "content": text})

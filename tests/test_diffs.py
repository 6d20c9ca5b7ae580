import random

import pytest

from studio.core.diffs import inline, shortened, stretches, word_diff


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("Refund $42.50 now.", "Refund $42.99 now.", "Refund $[-42.50-]{+42.99+} now."),
        ("brief", "Be brief, please", "{+Be +}brief{+, please+}"),
        ("a b", "a\nb", "a[- -]{+\n+}b"),
        ("我们会退款给您", "我们不会退款给您", "我们{+不+}会退款给您"),
        ("Sorry the parcel", "Glad the teapot", "[-Sorry-]{+Glad+} the [-parcel-]{+teapot+}"),
        ("", "new", "{+new+}"),
    ],
)
def test_only_the_words_that_differ_are_marked(old, new, marked):
    assert inline(word_diff(old, new)) == marked


def test_the_pieces_give_back_both_texts():
    rng, parts = (
        random.Random(1),
        ["the", " ", "  ", "\n", "\r\n", "茶", "é", "🙂", "1.5", "."],
    )
    for size in [*range(40), 5000]:
        old = rng.choices(parts, k=size)
        new = [rng.choice([*parts, ""]) if rng.random() < 0.2 else part for part in old]
        pieces = word_diff("".join(old), "".join(new))
        assert ["".join(p[side] for p in pieces) for side in (0, 1)] == ["".join(old), "".join(new)]


def test_far_changes_in_a_long_text_are_found_and_the_rest_is_left_out():
    old = "\n".join(f"Rule {n} is about the order of the day." for n in range(20_000))
    pieces = word_diff(old, old.replace("Rule 7 is", "Rule 7 was").replace("19990", "x"))
    assert [piece for piece in pieces if not piece.is_same] == [("is", "was"), ("19990", "x")]
    assert len(inline(shortened(pieces))) < 1200


def test_many_scattered_edits_and_a_move_in_a_long_list_are_each_found():
    old = list(range(20_000))
    new = [-n if n % 10 == 5 else n for n in [*old[1:], 0]]
    found = [(old[a], new[b]) for is_same, a, b in stretches(old, new) if not is_same]
    assert found == [([0], []), *(([n], [-n]) for n in old[5::10]), ([], [0])]

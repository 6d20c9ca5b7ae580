"""Where documents are cut."""

import csv
import io
import itertools
import random

import pytest

from nodes_library.helpers.retrieval.splitting import Splitter

SENTENCES = (
    "第{}条：先关闭电源，再检查“滤网”。",
    "Step {} costs 3.5 euros, at most. ",
    "真的是{}吗？！",
)


@pytest.mark.parametrize("seed", range(20))
def test_a_long_paragraph_is_cut_between_sentences_which_overlap(seed):
    chance = random.Random(seed)
    size, overlap = chance.randrange(120, 400), chance.choice((0, 50))
    sentences = [chance.choice(SENTENCES).format(number) for number in range(80)]
    passages = Splitter(size, overlap).split_text("".join(sentences))
    held = [[n for n, each in enumerate(sentences) if each.strip() in p] for p in passages]
    assert passages == ["".join(sentences[n] for n in numbers).strip() for numbers in held]
    assert set().union(*held) == set(range(80)) and max(map(len, passages)) <= size
    for first, second in itertools.pairwise(held):
        shared = sum(len(sentences[number]) for number in {*first} & {*second})
        assert 0 < shared <= overlap if overlap else not shared


def test_paragraphs_that_fit_are_joined_as_in_recordings_of_release_1():
    text = "# Tea\n\nGreen.\nBlack.\n\n\nWhite.\n\n" + "x" * 40 + "\n\n## Milk\n\nLast."
    joined = ["# Tea\n\nGreen.\nBlack.\n\nWhite.", "x" * 40, "## Milk\n\nLast."]
    assert Splitter(50, 10).split_text(text) == joined


def test_a_list_is_cut_between_its_items():
    items = [f"{number}. Turn knob number {number} left" for number in range(1, 30)]
    passages = Splitter(100, 0).split_text("\n".join(items))
    assert [line for passage in passages for line in passage.split("\n")] == items


@pytest.mark.parametrize("text", ["长" * 999, "|" * 99_999, "word " * 200, '"' + "a,\n" * 300])
def test_text_with_no_sentences_is_kept_whole_within_the_size(text):
    passages = Splitter(50, 0).split_text(text)
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert max(map(len, passages)) <= 50


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("| Part | Price |\n|:--|--:|\n", "| No. {0} | {0}。 |"),
        ("Part | Price\n--- | ---\n", "{0} | a"),
    ],
)
def test_each_part_of_a_markdown_table_has_its_header(header, row):
    rows = [row.format(number) for number in range(60)]
    text = f"# Prices\n{header}" + "\n".join(rows) + "\nThey include tax."
    first, *rest, last = Splitter(200, 40).split_text(text)
    parts = [first.removeprefix("# Prices\n"), *rest]
    assert first != parts[0] and rest and all(part.startswith(header) for part in parts)
    assert [line for part in parts for line in part[len(header) :].split("\n")] == rows
    assert last == "They include tax."


@pytest.mark.parametrize("delimiter", ",;\t")
def test_each_part_of_a_csv_file_has_its_header_and_whole_records(delimiter):
    rows = [[str(number), f'A 5" pipe.\n\nIt fits {delimiter} "{number}"'] for number in range(40)]
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(
        [["id", "note"], *rows]
    )
    parts = Splitter(200, 40).split_csv(text.getvalue())
    tables = [list(csv.reader(io.StringIO(part), delimiter=delimiter)) for part in parts]
    assert len(tables) > 5 and all(table[0] == ["id", "note"] for table in tables)
    assert [row for table in tables for row in table[1:]] == rows


def test_a_row_longer_than_a_passage_keeps_its_header_too():
    parts = Splitter(60, 0).split_csv("id,note\n1," + "It is long. " * 20 + "\n2,short\n")
    assert all(part.startswith("id,note\n") and len(part) <= 60 for part in parts)
    assert "".join(parts).count("It is long.") == 20
    assert [Splitter(60, 0).split_csv(text) for text in ("", "a,b\n")] == [[], ["a,b"]]

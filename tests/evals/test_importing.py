import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.core.errors import StudioError
from studio.debugger.replay.script import Answer
from studio.evals.cases import Case, Expectation, write_cases
from studio.evals.importing import read_cases

KEYS = {"messages": "list[AnyMessage]", "order_id": "str", "days": "int", "price": "float"}
KEYS |= {"approved": "bool"}
CLEAN = 'name,input,contains\nlate,"Where, please, is A123?",five days\nkanji,注文,届く\n'
CASES = [
    Case("late", "Where, please, is A123?", [], [], [Expectation("contains", "five days")]),
    Case("kanji", "注文", [], [], [Expectation("contains", "届く")]),
]


@pytest.fixture
def read(tmp_path):
    def read(text, name="cases.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_cases(tmp_path / name, KEYS)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "name;input;contains\nlate;Where, please, is A123?;five days\nkanji;注文;届く",
        "sep=\t\nname\tinput\tcontains\n"
        "late\tWhere, please, is A123?\tfive days\nkanji\t注文\t届く",
        "Cases for the input, May\n,,\n\n" + CLEAN + ",,\n\n",
        "Input\n" + CLEAN,
        CLEAN.replace("name,input,contains", " Name , INPUT ,Contains"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\nkanji", "\n\nname,input,contains\nkanji"),
    ],
)
def test_a_table_is_read_as_people_save_it(read, text):
    assert read(text) == CASES


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gb18030", "我的订单在哪里？"),
        ("gb18030", "退款 €5"),
        ("cp1252", "café"),
        ("cp1252", "“Größe” – 5 €"),
        ("utf-16", "订单 café"),
        ("utf-16-le", "订单 café"),
    ],
)
def test_a_table_is_read_as_windows_saves_it(read, encoding, text):
    above = "plain,x\r\n" * 25_000  # Detection must not stop at the start of the file.
    for rows in ("", above) if text == "café" else ("",):
        assert read(f"input,exact\r\n{rows}{text},x\r\n".encode(encoding))[-1].input == text
    assert read(f'{{"input": "{text}"}}'.encode(encoding), "a.jsonl")[0].input == text


@pytest.mark.parametrize(
    ("name", "start", "repeated", "times", "limit"),
    [
        ("a.csv", "input\n", "a\n", 30_000_000, "50,000 rows"),
        ("a.csv", "input\n", "a\n", 50_001, "50,000 rows"),
        ("a.jsonl", "", '{"input": 1}\n', 50_001, "50,000 rows"),
        ("a.csv", "input", ",contains", 1_000, "1,001 columns, and the limit is 1,000"),
        ("a.csv", "input\na", ",", 4_000_000, "3,000,000 cells"),
        ("a.jsonl", '{"input": [', "[],", 2_000_000, "3,000,000 cells"),
    ],
)
def test_too_much_is_refused_with_the_limit(read, name, start, repeated, times, limit):
    with pytest.raises(StudioError, match=limit):
        read(start + repeated * times, name)


def test_no_more_is_saved_than_can_be_read_again(tmp_path):
    write_cases(tmp_path / "a.jsonl", CASES)
    with pytest.raises(StudioError, match="50,000 rows"):
        write_cases(tmp_path / "a.jsonl", [Case("a", "b")] * 50_001)
    assert read_cases(tmp_path / "a.jsonl", KEYS) == CASES


def test_cells_take_the_types_of_their_keys(read):
    (case,) = read(
        "Order ID;days;price;approved;answers;path;exact.days\n007;5;1,5;TRUE;FALSE;a > b;6"
    )
    assert case.input == {"order_id": "007", "days": 5, "price": 1.5, "approved": True}
    assert case.answers == [Answer(False)]
    assert case.expect == [Expectation("path", ["a", "b"]), Expectation("exact", 6, "days")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "input,contians\na,b",
            "line 1: “contians” is not a known heading. Did you mean “contains”?",
        ),
        ("input,exact\nHello, world,x", "line 2: “x” stands in a column with no heading"),
        ("input,exact\na,b\nTotal: 1", "line 3: “Total: 1” has 1 of the header's 2 cells"),
        ("input,exact\n,b", "line 2: this case has no input"),
        ("name,days,exact\na,1,x\nTotal,1,", "line 3: “Total” looks like a sum"),
        ("input,Input\na,b", "two headings give “input”"),
        ('input,exact\n"a,b\nc,d', "line 2: unexpected end of data"),
        ("price;exact\n1.234;b", "“1.234” in “price” could be a fraction or thousands"),
        ('price,exact\n"1,234",b', "could be a fraction or thousands"),
        ("days\n1.5", "“days” is a whole number"),
        ("input,pattern\na,(", "not a regular expression"),
        ("question,answer\na,b", "no row is a header"),
        (bytes(range(256)), "is not text"),
    ],
)
def test_what_is_ambiguous_is_named(read, text, said):
    with pytest.raises(StudioError) as refused:
        read(text)
    assert said in str(refused.value)


def test_json_lines_may_be_flat_spaced_or_an_array(read):
    rows = [{"Name": c.name, "INPUT": c.input, "contains": c.expect[0].value} for c in CASES]
    lines = "\ufeff" + "\r\n\r\n".join(map(json.dumps, rows))
    assert read(lines, "a.jsonl") == read(json.dumps(rows, indent=2), "a.json") == CASES
    with pytest.raises(StudioError, match="line 3: this is not valid JSON"):
        read(lines[:-3], "a.jsonl")
    with pytest.raises(StudioError, match="“input” stands twice"):
        read('{"input": 1, "input": 2}', "a.jsonl")


words = st.text(
    st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('\n,;"'), min_size=1
)
words = words.map(lambda text: f"<{text}>")


@settings(max_examples=60)
@given(st.lists(st.tuples(words, words), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_a_table_and_the_saved_file(tmp_path_factory, rows, delimiter):
    folder, out = tmp_path_factory.mktemp("cases"), io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([("input", "expected"), *rows])
    (folder / "a.csv").write_bytes(out.getvalue().encode())
    cases = read_cases(folder / "a.csv", KEYS)
    assert [(case.input, case.expect[0].value) for case in cases] == rows
    write_cases(folder / "a.jsonl", cases)
    assert read_cases(folder / "a.jsonl", KEYS) == cases

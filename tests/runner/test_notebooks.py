"""Notebooks as targets: what is read, what is left out, and runs on the real runner."""

import ast
import random

import pytest

from studio.core.errors import StudioError
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.model.kinds import load_kinds
from studio.notebooks import cells
from studio.notebooks.script import script_of
from tests.support.cli import sgstudio
from tests.support.notebooks import TUTORIAL, write_notebook


@pytest.fixture
def book(tmp_path):
    return write_notebook(tmp_path / "my book.ipynb", *TUTORIAL)


def values_of(tmp_path, *sources, entry="result"):
    """What the text for an entry leaves in its names. `demo` must never be asked."""
    script = script_of(write_notebook(tmp_path / "book.ipynb", *sources), entry)
    assert script.obstacle is None
    exec(script.text, names := {})
    return names


def test_it_runs_steps_and_forks_and_loads_no_demo(book):
    before, given = book.read_bytes(), ("--thread", "t", "--json")
    assert sgstudio("graph", book, "--json").json["nodes"] == ["add", "divide"]
    paused = sgstudio("run", book, "--input", {"n": 1}, "--step", *given).json
    assert (paused["status"], paused["values"]) == ("paused", {"n": 11})
    at = sgstudio("history", book, *given).json[-1]["id"]
    assert sgstudio("resume", book, *given).json["values"] == {"n": 10}
    assert sgstudio("fork", book, "--at", at, "--set", {"n": 55}, *given).json["values"] == {"n": 2}
    assert sorted(x.name for x in book.parent.iterdir()) == [".sgstudio", book.name]
    assert book.read_bytes() == before


def test_a_graph_whose_name_is_taken_again_is_as_it_was_then(book):
    assert sgstudio("graphs", book).out.split() == ["*", "graph", "graph_cell4"]
    older = f"{book}:graph_cell4"
    assert sgstudio("graph", older, "--json").json["nodes"] == ["add"]
    assert sgstudio("run", older, "--input", {"n": 1}, "--json").json["values"] == {"n": 2}
    assert sgstudio("threads", book, "--json").json == []


def test_a_broken_cell_matters_only_to_a_graph_that_needs_it(book):
    write_notebook(book, *TUTORIAL[:3], "def unused(:", *TUTORIAL[3:])
    assert sgstudio("check", book).status == 0
    write_notebook(book, *TUTORIAL[:6], "\nSTEP = = 1", *TUTORIAL[6:])
    assert "my book.ipynb, cell 7, line 2: invalid syntax." in sgstudio("check", book).err


def test_a_call_that_the_graph_needs_runs_only_when_its_cell_is_tagged(book):
    asking = (
        "from langchain_core.runnables import RunnableLambda\n"
        "STEP = RunnableLambda(abs).invoke(-109)"
    )
    write_notebook(book, *TUTORIAL[:6], asking, *TUTORIAL[6:])
    assert sgstudio("check", book, "--json").json[0].items() >= {"cell": 7, "line": 2}.items()
    assert "cell 7, line 2 runs a model" in sgstudio("run", book, "--input", {"n": 1}).err
    for tag, result in (("run-on-load", 1), ("skip-execution", 10)):
        write_notebook(book, *TUTORIAL[:6], (asking, tag), *TUTORIAL[6:])
        assert sgstudio("run", book, "--input", {"n": 1}, "--json").json["values"] == {"n": result}


def test_other_variants_are_listed(book):
    write_notebook(
        book,
        *TUTORIAL[:6],
        "FAST = True\nif not FAST:\n  builder.add_node('slow', add)",
        *TUTORIAL[6:],
    )
    assert "my book.ipynb:7:2: warning [other-variant]" in sgstudio("check", book).out


@pytest.mark.parametrize(
    ("sources", "result"),
    [
        (["a = []", "b = a; b.append(1)", "result = a"], [1]),
        (["def make():\n  display(g.draw_mermaid_png(\n))\n  return 1", "result = make()"], 1),
        (["a = []", "def fill(x):\n  x.append(2)", "fill(a)", "result = a"], [2]),
        (["a = []", "result = [a]", "_ = a.extend([3])", "print(demo)"], [[3]]),
        (["def make():\n  global a\n  a = 4", "make()", "result = a"], 4),
        (["if __name__ == '__main__':\n  result = 5\n  demo.invoke(result)"], 5),
        (
            [
                "try:\n  import absent\nexcept ImportError:\n  !pip install x\n  absent = 6",
                "result = absent",
            ],
            6,
        ),
        (['result = """\n%d\n!x"""\n%pip install \\\n  x'], "\n%d\n!x"),
        (["%%time\nresult = 7", "%%bash\nresult=8"], 7),
        (
            [
                "a = 1",
                "from __future__ import annotations\ndef f(x: Later): return a",
                "result = f(0)",
            ],
            1,
        ),
        (["r = []", "@r.append\ndef f(): pass", "result = len(r)"], 1),
        (["x = 1", "if x > 1:\n  demo()\nelif x:\n  result = 2\nelse:\n  result = 3"], 2),
        (["class A:\n  def go(s):\n    s.x = 9", "a = A()\na.go()", "result = a.x"], 9),
        (
            [
                "import os\nos.system('exit 1')\nkey = input()\nos.environ['K'] = key",
                "result = os.sep[:0]",
            ],
            "",
        ),
    ],
)
def test_what_a_value_depends_on_is_kept(tmp_path, sources, result):
    assert values_of(tmp_path, *sources)["result"] == result


@pytest.mark.parametrize("seed", range(40))
def test_the_script_gives_what_running_every_cell_gives(tmp_path, seed):
    forms = ["A = [B[:]]", "A = [N]", "A.append(N)", "A += [len(B)]", "def fA():\n  return B[:]"]
    forms += ["A = [fB()]", "if len(B) % 2:\n  A = [N]\nelse:\n  C.append(N)", "A = B", "A[0] = N"]
    forms += ["for x in B[:2]:\n  A.append(N)", "def gA(x):\n  x.append(N)\ngA(B)"]
    rng, sources = random.Random(seed), [f"{x} = [0]\ndef f{x}():\n  return 0" for x in "abcd"]
    for number in range(14):
        letters = dict(zip("ABCN", [*rng.sample("abcd", 3), str(number)], strict=True))
        sources.append(rng.choice(forms).translate(str.maketrans(letters)))
    sources.append("result = repr((a, fb()))")
    exec("\n".join(sources), plain := {})
    assert values_of(tmp_path, *sources)["result"] == plain["result"]


def test_syntax_of_a_newer_python_is_read(book):
    write_notebook(book, "a = 1", "b = 2", 'def f():\n  return f"{"x" * a}"', "result = f")
    assert "\na = 1\n" in (text := script_of(book, "result").text) and "\n# b = 2\n" in text


def test_a_request_is_not_made_unasked(book):
    write_notebook(book, "import requests\nrates = requests.get(URL).json()", "graph = rates")
    assert "cell 1, line 2 runs" in script_of(book, "graph").obstacle[1]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("a = 1\n" * 2001, "over 2,000 statements"),
        ("\n" * 20_000 + "a = 1", "over 20,000 lines"),
        (f"a = [{'1,' * 10**6}]", "over 2 MB of code"),
        ("a = 1\n" + "!ls\n" * 101, "over 100 magics"),
    ],
    ids=["statements", "lines", "bytes", "magics"],
)
def test_a_notebook_past_a_limit_is_refused(book, code, words):
    refused = sgstudio("check", f"{write_notebook(book, code)}:a")
    assert refused.status == 2 and words in refused.err


def test_a_notebook_at_its_limits_is_read(book):
    write_notebook(book, "!ls\n" * 100 + "a = 1", "\n" * 19_898 + "b = a")
    assert "\na = 1\n" in script_of(book, "b").text


def test_every_line_keeps_its_place(book):
    text = script_of(book, "graph").text
    compile(text, "book", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    line = cells.text_line(book, 6, 5)
    assert "110 //" in text.split("\n")[line - 1] and cells.cell_line(book, line) == (6, 5)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"{", "not a notebook of format 4"),
        (b'{"cells": [{"cell_type": "code", "source": 3}]}', "not a notebook of format 4"),
        (b'{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "is in R, not Python"),
        (b'{"cells": []}', "No graph was found"),
        (None, "larger than 50 MB"),
    ],
)
def test_bad_files_are_refused(book, data, words):
    with book.open("wb") as file:
        file.write(data) if data else file.truncate(cells.MAX_FILE + 1)
    with pytest.raises(StudioError, match=words):
        open_document(locate(book), load_kinds())


def test_errors_and_line_breakpoints_name_the_cell_and_its_line(book):
    run = ("run", book, "--input", {"n": -10})
    assert f"{book}:6:5" in sgstudio(*run).err
    paused = sgstudio(*run, "--break-line", f"{book}:6:5")
    assert f"{book}:6:5" in paused.out + paused.err and "ZeroDivision" not in paused.err
    assert "cell 6, line 1." in sgstudio(*run, "--break-line", f"{book}:6:1").err

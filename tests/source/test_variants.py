"""What another value of a default argument would build is listed, and is what it does build."""

import re
import textwrap

import pytest

from studio.documents.locating.choices import graphs_beside
from tests.support.written import load, open_text

PROGRAM = """
def tell(builder):
    builder.add_node("tell", lambda state: {{}}).add_edge("work", "tell")

def make(mode={default}):
    builder = StateGraph(MessagesState).add_node("work", lambda state: {{}})
    builder.add_edge(START, "work")
{body}
    return builder.compile()
"""


def program(default, body):
    return PROGRAM.format(default=default, body=textwrap.indent(body, "    "))


@pytest.mark.parametrize(
    ("default", "other", "body"),
    [
        (True, False, "if mode:\n    tell(builder)\nelse:\n    builder.add_edge('work', END)"),
        (False, True, "if mode:\n    tell(builder)"),
        (False, True, "if not mode:\n    return builder.compile()\ntell(builder)"),
        (0, 2, "if mode == 0:\n    pass\nelif mode == 1:\n    pass\nelif mode:\n    tell(builder)"),
        (False, True, "builder.add_edge(START if mode else 'work', END)"),
        (False, True, "mode and tell(builder)"),
        (0, 1, "steps = []\nif mode:\n    steps.append(tell)\nfor x in steps:\n    x(builder)"),
    ],
)
def test_the_edges_of_another_variant_are_listed(default, other, body, tmp_path):
    document = open_text(tmp_path, program(default, body), "make")
    variant = open_text(tmp_path, program(default, body), f"make({other})")
    new = load(variant).builder.edges - load(document).builder.edges
    messages = " ".join(x.message for x in document.problems() if x.code == "other-variant")
    listed = set(re.findall(r"(\w+) → (\w+)", messages))
    assert listed == {tuple(x.strip("_").upper() if "_" in x else x for x in edge) for edge in new}
    assert listed


@pytest.mark.parametrize(
    "body",
    [
        "if mode is None:\n    mode = 'fast'",
        "if not mode:\n    tell(builder)",
        "last = None\nfor name in 'a', 'b':\n    builder.add_node(name, lambda state: {})\n"
        "    if last:\n        builder.add_edge(last, name)\n    else:\n"
        "        builder.add_edge('work', name)\n    last = name",
    ],
)
def test_a_condition_that_hides_nothing_is_not_listed(body, tmp_path):
    assert open_text(tmp_path, program(None, body), "make").problems() == []


@pytest.mark.parametrize(
    ("default", "body"),
    [
        ((), "for _ in mode:\n    tell(builder)"),
        ("'a'", "{'a': lambda x: x, 'b': tell}[mode](builder)"),
        ("'a'", "{'a': lambda x: x}.get(mode, tell)(builder)"),
    ],
)
def test_what_a_default_passes_over_is_listed(default, body, tmp_path):
    (problem,) = open_text(tmp_path, program(default, body), "make").problems()
    assert "`mode`" in problem.message and "the node “tell”" in problem.message


def test_a_node_that_a_table_turns_off_is_listed(tmp_path):
    body = "for name, on in {'a': True, 'b': False}.items():\n    if on:\n"
    body += "        builder.add_node(name, lambda state: {}).add_edge('work', name)"
    (problem,) = open_text(tmp_path, program(None, body), "make").problems()
    assert "`on`" in problem.message and "the node “b”" in problem.message


def test_graphs_that_the_environment_chooses_between_are_all_offered(tmp_path):
    text = "import os\n"
    for name in ("fast", "slow"):
        text += f"def {name}():\n    return StateGraph(dict).add_node('{name}', print).compile()\n"
    document = open_text(tmp_path, text + "graph = fast() if os.getenv('FAST') else slow()")
    assert document.target.entry == "graph"
    assert {x.name for x in graphs_beside(document.target)} == {"graph", "fast", "slow"}

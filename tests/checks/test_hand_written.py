"""The same checks, on programs that are read from Python."""

import pytest

from studio.documents.opening import open_document
from studio.target import find_target
from tests.support.debugger import HEADER, write_program
from tests.support.graphs import kinds

INNER = "inner = StateGraph(State)\ninner.add_node('x', logs('x'))\ninner.add_edge(START, 'x')\n"
BUILDER = "builder = StateGraph(State)\n"
UNEVEN = (
    "for name in 'a', 'b', 'c':\n    builder.add_node(name, logs(name), defer=DEFER)\n"
    "builder.add_edge(START, 'a').add_edge('a', 'b').add_edge('b', 'c').add_edge('a', 'c')"
)


def problems(tmp_path, body):
    file = write_program(tmp_path, f"{body}\ngraph = builder.compile()\n")
    return open_document(find_target(f"{file}:graph"), kinds()).problems()


def test_a_problem_is_on_its_line(tmp_path):
    body = "def a(state):\n    x = 1\n    return {'valeu': x}\n"
    (problem,) = problems(tmp_path, f"{body}{BUILDER}builder.add_node(a).add_edge(START, 'a')")
    assert (problem.code, problem.span.line) == ("dropped-key", HEADER.count("\n") + 3)
    assert "Did you mean “value”?" in problem.message


@pytest.mark.parametrize(
    ("codes", "body"),
    [
        (["runs-twice"], BUILDER + UNEVEN.replace("DEFER", "False")),
        ([], BUILDER + UNEVEN.replace("DEFER", "True")),
        (
            ["doubled-items"],
            f"{INNER}{BUILDER}builder.add_node('a', inner.compile()).add_edge(START, 'a')",
        ),
        (
            [],
            f"{INNER}def fan(state):\n    return [Send('a', {{'n': n}}) for n in range(3)]\n"
            f"{BUILDER}builder.add_node('a', inner.compile())\n"
            "builder.add_conditional_edges(START, fan, ['a'])",
        ),
        (
            [],
            f"def a(state):\n    return {{'next': END}}\n{BUILDER}"
            "builder.add_node(a).add_edge(START, 'a')\n"
            "builder.add_conditional_edges('a', lambda state: state['next'], [END])",
        ),
    ],
)
def test_only_real_mistakes_are_reported(codes, body, tmp_path):
    assert [problem.code for problem in problems(tmp_path, body)] == codes

"""Input past a limit is refused in a process that has little memory and time."""

import json
import subprocess
import sys

import pytest

from tests.support.written import open_text

pytest.importorskip("resource", reason="This system has no caps on a process.")

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from tests.support.cli import sgstudio
results = {name: sgstudio("check", name) for name in sys.argv[1:]}
print(json.dumps({name: [result.status, result.err] for name, result in results.items()}))
"""
GRAPH = 'from langgraph.graph import StateGraph\ng = StateGraph(dict).add_node("a", print)\n'
NODE = 'format = 1\n[nodes.a]\nkind = "subgraph"\ngraph = "0"\n'
TOO_MUCH = "too long or too deeply nested"
HUGE = 2_000_000_000


def repeated(text, count):
    return "".join(text.replace("#+", str(n + 1)).replace("#", str(n)) for n in range(count))


CASES = {
    "huge.toml": (HUGE, "larger than 16 MB"),
    "nodes.toml": (NODE + repeated("[nodes.n#]\n", 10_000), "more than 10,000 nodes"),
    "edges.toml": (NODE + "[[edges]]\n" * 50_001, "more than 50,000 edges"),
    "graphs.toml": (NODE + repeated("[graphs.#]\n", 1_001), "more than 1,000 subgraphs"),
    "nested.toml": (
        NODE + repeated('[graphs.#.nodes.a]\nkind = "subgraph"\ngraph = "#+"\n', 100),
        "subgraphs more than 100 deep",
    ),
    "spaced.toml": (NODE + repeated("[ nodes . n# ]\n", 10_000), "more than 10,000 nodes"),
    "many.toml": (
        NODE + repeated('[nodes.n#]\nkind = "python"\n', 400_000),
        "more than 10,000 nodes",
    ),
    "values.toml": (NODE + "x = [" + "1," * 6_000_000 + "]", "more than 500,000 lines and values"),
    "quoted.toml": (NODE + '"x" . ' * 100_000 + "y = 1", "more than 32 deep"),
    "lists.toml": (NODE + "x = " + "[" * 100_000, "more than 32 deep"),
    "dotted.toml": (NODE + "x." * 100_000 + "y = 1", "more than 32 deep"),
    "huge.py": (HUGE, "larger than 2 MB"),
    "nodes.py": (
        GRAPH + "for i in range(300):\n for j in range(100): g.add_node(f'{i} {j}', print)",
        TOO_MUCH,
    ),
    "idle.py": (GRAPH + "R = range(9999)\nfor i in R:\n for j in R: pass", TOO_MUCH),
    "copies.py": (GRAPH + "R = range(9999)\nfor i in R: x = R + R", TOO_MUCH),
    "texts.py": (
        GRAPH + f"s = '{'a' * 999}'\nfor i in range(9999): t = s.replace('a', s)",
        TOO_MUCH,
    ),
    "routes.py": (
        GRAPH + "N = [f'{i}' for i in range(300)]\nfor n in N: g.add_conditional_edges(n, max, N)",
        TOO_MUCH,
    ),
    "nested.py": (
        GRAPH + "for i in range(900): g = StateGraph(dict).add_node(f'{i}', g.compile())",
        TOO_MUCH,
    ),
    "branches.py": (GRAPH + "if x: pass\n" + "elif x: pass\n" * 3000, TOO_MUCH),
    "brackets.py": (GRAPH + "x = " + "(" * 5000, "line 3"),
    "sum.py": (GRAPH + "x = " + "1 + " * 20_000 + "1\nnot Python at all", "line 4|" + TOO_MUCH),
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("limits")
    for name, (content, _) in CASES.items():
        with (folder / name).open("w") as stream:
            stream.truncate(content) if content == HUGE else stream.write(content)
    command = [sys.executable, "-c", CAPPED, *(str(folder / name) for name in CASES)]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return dict(zip(CASES, json.loads(done.stdout).values(), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused(refusals, name):
    status, message = refusals[name]
    assert status == 2 and name in message
    assert any(words in message for words in CASES[name][1].split("|"))


def test_fifty_levels_of_nesting_are_read(tmp_path):
    text = GRAPH + "".join(f"{' ' * n}if input():\n" for n in range(50)) + " " * 50 + "pass\n"
    text += "x = " + "[" * 50 + "]" * 50 + "\n"
    text += "for i in range(50): g = StateGraph(dict).add_node(f'{i}', g.compile())\n"
    text += "class A0: pass\n" + repeated("class A#+(A#, A#): pass\n", 50) + "A50().x"
    assert len(open_text(tmp_path, text).project.graphs) == 51

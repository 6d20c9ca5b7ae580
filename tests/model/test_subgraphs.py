import runpy
from itertools import combinations

import pytest

from studio.compiler import compile_project
from studio.core.errors import StudioError
from studio.model import subgraphs
from studio.model.kinds import load_kinds
from studio.model.project_file import parse_project
from tests.support.canvas import arcs, project

EDGES = [("START", "a"), ("a", "b"), ("a", "c"), (["b", "c"], "d"), ("d", "e"), ("e", "END")]
DIAMOND = project(dict.fromkeys("abcde", (0, 0)), EDGES)


def extracted(names):
    made = parse_project(DIAMOND)
    subgraphs.extract(made, load_kinds(), made.root, names, "subgraph", "inner")
    return made


def test_every_selection_is_refused_or_runs_the_same_nodes_in_order(tmp_path):
    kinds, accepted = load_kinds(), []
    for names in (pick for count in range(1, 6) for pick in combinations("abcde", count)):
        try:
            made = extracted(names)
        except StudioError:
            continue
        accepted.append("".join(names))
        (tmp_path / "m.py").write_text(
            compile_project(made, kinds, inline=True).source, encoding="utf-8"
        )
        graph = runpy.run_path(str(tmp_path / "m.py"))["graph"]
        updates = graph.stream(
            {"seen": []}, {"recursion_limit": 20}, stream_mode="updates", subgraphs=True
        )
        ran = [name for _, update in updates for name in update if name != "inner"]
        assert (ran[0], sorted(ran[1:3]), ran[3:]) == ("a", ["b", "c"], ["d", "e"]), names
    assert {"a", "bc", "de", "abcde"} <= set(accepted)


def test_parallel_branches_become_one_node():
    made = extracted("bc")
    assert arcs(made.root) == ["START>a", "a>inner", "d>e", "e>END", "inner>d"]
    assert arcs(made.graphs["inner"]) == ["START>b", "START>c", "b+c>END"]


def test_half_of_a_join_is_refused():
    with pytest.raises(StudioError, match="join"):
        extracted("b")

"""What leads where in a graph, for many questions at the cost of one pass."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import networkx as nx


class Reachability:
    """Reachability. A set of nodes is the bits of a number, so that thousands stay quick."""

    def __init__(self, graph: nx.DiGraph[str], order: Iterable[str] = ()) -> None:
        """`names` lists nodes in this `order`, and any others after them."""
        self._names = list(dict.fromkeys([*order, *graph]))
        self._bits = {name: 1 << place for place, name in enumerate(self._names)}
        self._after: dict[str, int] = {}
        cycles = nx.condensation(graph)
        for cycle in reversed(list(nx.topological_sort(cycles))):
            names = cycles.nodes[cycle]["members"]
            after = 0
            for target in (target for name in names for target in graph.successors(name)):
                after |= self._bits[target] | self._after.get(target, 0)
            self._after.update(dict.fromkeys(names, after))

    def group(self, names: Iterable[str]) -> int:
        return sum(self._bits.get(name, 0) for name in set(names))

    def after(self, name: str) -> int:
        """The nodes that one or more edges lead to."""
        return self._after.get(name, 0)

    def names(self, group: int) -> Iterator[str]:
        while group:
            yield self._names[(group & -group).bit_length() - 1]
            group &= group - 1


def without_ways_back(graph: nx.DiGraph[str], start: str) -> nx.DiGraph[str]:
    """The graph without its back edges: those to a node that dominates their source."""
    tree = nx.DiGraph((a, b) for b, a in nx.immediate_dominators(graph, start).items() if a != b)
    tree.add_node(start)
    first = {name: place for place, name in enumerate(nx.dfs_preorder_nodes(tree, start))}
    last = {name: place for place, name in enumerate(nx.dfs_postorder_nodes(tree, start))}
    return nx.DiGraph(
        (a, b)
        for a, b in graph.edges()
        if a in first and not (first[b] <= first[a] and last[a] <= last[b])
    )

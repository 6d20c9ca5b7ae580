"""How many of the graphs in a folder of checkouts are drawn whole, and can be edited.

    python -m tests.benchmarks.survey_programs FOLDER [--edges]

Nothing is run and nothing is saved. `--edges` lists the edges that the cross-check cannot confirm.
"""

import ast
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from studio.core.errors import StudioError
from studio.documents.opening import open_document
from studio.documents.pictures import unknown_targets
from studio.model import edits
from studio.model.kinds import editing, load_kinds
from studio.model.records import Edge
from studio.source.reader.reading import found_in
from studio.target import find_target

COLUMNS = ("graphs", "whole", "editable", "renamed", "edges", "literal")
_TERMINALS = {"__start__": "START", "__end__": "END"}


def targets(checkout):
    for file in sorted(checkout.rglob("*.py")):
        is_test = re.search(r"\btests?\b|test_|_test", file.relative_to(checkout).as_posix())
        data = file.read_bytes()
        if not is_test and b"langgraph" in data and re.search(rb"= *\(?\s*(State)?Graph\(", data):
            target = find_target(file)
            entries = [found.entry for found in found_in(target)[0]]
            yield from (replace(target, entry=entry) for entry in entries)
            if not entries:
                yield None


def literal_edges(file):
    """A second, naive reading: the pairs of names that one builder call spells out."""

    def names(node):
        for each in ast.walk(node):
            if isinstance(each, ast.Constant) or getattr(each, "id", "") in ("START", "END"):
                value = each.value if isinstance(each, ast.Constant) else each.id
                yield _TERMINALS.get(value, value)

    found = set()
    for node in ast.walk(file.tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            match node.func.attr, given:
                case "add_edge", [start, end]:
                    pairs = names(start), names(end)
                case "set_entry_point", [end]:
                    pairs = ["START"], names(end)
                case "set_finish_point", [start]:
                    pairs = names(start), ["END"]
                case "add_conditional_edges", [start, _, ast.Dict() | ast.List() as table]:
                    ends = table.values if isinstance(table, ast.Dict) else table.elts
                    pairs = names(start), [name for end in ends for name in names(end)]
                case _:
                    continue
            starts, ends = map(list, pairs)
            found |= {(node.func.end_lineno, start, end) for start in starts for end in ends}
    return found


def is_whole(graph_code):
    return not graph_code.gaps and not unknown_targets(graph_code.graph)


def accepted(project, change):
    try:
        change()
    except StudioError as error:
        print("    refused:", str(error).replace("\n", " | ")[:200])
        return False
    return True


def survey(target, kinds, list_edges):
    document = open_document(target, kinds)
    project, graph, reading = document.project, document.project.root, document.reading
    files = {str(path): module.file for path, module in reading.reader.modules.items()}
    counts = Counter(graphs=1, edges=len(graph.edges))
    counts["whole"] = bool(reading.graph_codes) and all(map(is_whole, reading.graph_codes.values()))
    literal = {name: literal_edges(files[name]) for name in {x.span.file for x in graph.edges}}
    for edge in graph.edges:
        spelled = literal[edge.span.file]
        if all((edge.span.line, source, edge.target) in spelled for source in edge.sources):
            counts["literal"] += 1
        elif list_edges:
            print(f"    {edge.span.line}: {'+'.join(edge.sources)} -{edge.kind}-> {edge.target}")
    nodes = [node for node in graph.nodes if not node.locked]
    plain = [edge for edge in graph.edges if edge.kind == "normal"]

    def edit():
        node = editing.add_node_of_kind(project, kinds, graph, "python", name="surveyed")
        edits.connect(project, graph, Edge((nodes[0].name,), node.name))
        edits.remove(project, graph, plain[-1:])
        edits.remove(project, graph, [node])

    if nodes:
        counts["editable"] = accepted(project, edit)
        first = graph.node(nodes[0].name)
        counts["renamed"] = accepted(project, lambda: edits.rename_node(project, graph, first, "x"))
    return counts


def main(folder, list_edges):
    kinds, total, rows = load_kinds(), Counter(), []
    for checkout in sorted(path for path in folder.iterdir() if path.is_dir()):
        counts = Counter()
        for target in targets(checkout):
            print(
                target.file.relative_to(folder) if target else "no entry found",
                target and target.entry,
            )
            counts.update(survey(target, kinds, list_edges) if target else {"graphs": 1})
        total.update(counts)
        rows += [(checkout.name, counts)] if counts else []
    print("| Program | " + " | ".join(COLUMNS) + " |")
    for name, counts in (*rows, ("All", total)):
        print(f"| {name} | " + " | ".join(str(int(counts[key])) for key in COLUMNS) + " |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), "--edges" in sys.argv)

"""Checks a hand-written program with its own rules and the general ones that apply."""

from __future__ import annotations

from dataclasses import replace

from studio.checks import check_project
from studio.core.text import Text
from studio.model.kinds import Kinds, Problem
from studio.model.project import ROOT, Project
from studio.source.callees import callees
from studio.source.lint import lint
from studio.source.reader.reading import Reading
from studio.source.variants import hidden_variants

_NEED_ALL_EDGES = ("no-entry", "unreachable", "endless-cycle", "stuck-join", "runs-twice")


def check_program(reading: Reading, project: Project, kinds: Kinds) -> list[Problem]:
    problems = [*lint(reading), *hidden_variants(reading)]
    if not project.root.nodes and ROOT not in reading.graph_codes:
        entry = reading.target.entry
        message = Text(
            "“{entry}” cannot be read from the code alone. Run it to see its steps.", entry=entry
        )
        problems.append(Problem("needs-run", "warning", message))
    for problem in check_project(project, kinds, callees=callees(reading)):
        graph_code = reading.graph_codes.get(problem.graph)
        if graph_code and not (graph_code.gaps and problem.code in _NEED_ALL_EDGES):
            problems.append(replace(problem, span=problem.span or graph_code.builder.place.span))
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.severity != "error")

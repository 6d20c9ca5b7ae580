"""The checks of a drawn project, as far as they hold for a hand-written one, and its own."""

from __future__ import annotations

from studio.checks import check_project
from studio.model.kinds import Kinds, Problem
from studio.model.project import Project
from studio.source.lint import lint
from studio.source.reading import Reading


def check_program(reading: Reading, project: Project, kinds: Kinds) -> list[Problem]:
    return [*lint(reading), *check_project(project, kinds)]

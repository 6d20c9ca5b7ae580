"""Problems found before a run."""

from studio.compiler.blockers import blockers
from studio.model.kinds import Fix, Kinds, Problem
from studio.model.project import Project

__all__ = ["Fix", "Problem", "check_project"]


def check_project(project: Project, kinds: Kinds) -> list[Problem]:
    return list(blockers(project, kinds))

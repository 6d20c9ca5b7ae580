"""Keys, packages and files that a drawn project needs and this machine lacks."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from importlib.machinery import PathFinder
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

from studio.checks.subject import Subject, code_of
from studio.compiler.blockers import part_problems
from studio.compiler.forms import part_title
from studio.compiler.scan import scan, syntax_error
from studio.core.text import Text
from studio.model.kinds import Problem


def missing_keys(subject: Subject) -> Iterator[Problem]:
    if subject.surroundings is None:
        return
    for part in subject.drawn:
        secrets = list(part.kind.secrets(part)) if part.kind else []
        # A key pasted in place of its variable's name has a problem of its own, and is not shown.
        if secrets and any(each.code == "secret-in-project" for each in part_problems(part)):
            continue
        for secret in secrets:
            if secret.required and not subject.surroundings.has_key(secret):
                message = Text(
                    "{variable} is not set, and {part} needs it for {host}. "
                    "Set it in the environment or in .env, or save it in the keyring.",
                    variable=secret.name,
                    part=part_title(part),
                    host=secret.host,
                )
                yield part.problem("missing-key", message, severity="warning")


def missing_packages(subject: Subject) -> Iterator[Problem]:
    if subject.surroundings is None:
        return
    folder = subject.surroundings.folder

    @lru_cache
    def lacks(module: str) -> bool:
        return not _is_installed(module, folder)

    @lru_cache
    def older(requirement: str) -> str:
        return _older_version(requirement, folder)

    for module in filter(lacks, _imports(subject.project.code) if subject.has_shared_code else ()):
        message = Text(
            "The shared code imports {module}, which is not installed. Install its package.",
            module=module,
        )
        yield Problem("missing-package", "warning", message, field="code")
    for part in subject.drawn:
        needed = part.kind.packages(part) if part.kind else {}
        for module in filter(lacks, [*needed, *_imports(code_of(part))]):
            remedy = f'pip install "{needed[module]}"' if module in needed else Text("its package")
            message = Text(
                "{module} is not installed, and {part} needs it. Get it with {remedy}.",
                module=module,
                part=part_title(part),
                remedy=remedy,
            )
            yield part.problem("missing-package", message, severity="warning")
        for requirement in needed.values():
            if version := older(requirement):
                message = Text(
                    "The project's environment has version {version}, and {part} needs "
                    '{requirement}. Get it with pip install "{requirement}".',
                    version=version,
                    part=part_title(part),
                    requirement=requirement,
                )
                yield part.problem("missing-package", message, severity="warning")


def missing_files(subject: Subject) -> Iterator[Problem]:
    if subject.surroundings is None:
        return
    for part in subject.drawn:
        for holder, field, (_, name) in part.references("path"):
            path = subject.surroundings.folder / name.replace("\\", "/")
            if not os.path.exists(path):  # noqa: PTH110 - it never raises
                message = Text(
                    "There is no “{name}”, which {part} reads. Add it, or correct it.",
                    name=name,
                    part=part_title(part),
                )
                yield holder.problem("missing-file", message, severity="warning", field=field.key)


def _imports(code: str) -> list[str]:
    leading = (
        scan(code).leading if code and not syntax_error(code) and "sys.path" not in code else ()
    )
    return [name for item, _ in leading if (name := item.module.partition(".")[0])]


def _is_installed(module: str, folder: Path) -> bool:
    """Whether a top-level module can be found, which runs none of it."""
    if module in sys.stdlib_module_names or PathFinder.find_spec(module, [str(folder)]):
        return True
    own = _own_packages(folder)
    return bool(PathFinder.find_spec(module, own) if own else find_spec(module))


def _older_version(requirement: str, folder: Path) -> str:
    """The version in the project's own environment, if it is below the requirement's `>=`."""

    def numbers(version: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", version)]

    if not (bound := re.match(r"([\w.-]+)>=([\d.]+)", requirement)):
        return ""
    versions = (each.version for each in distributions(name=bound[1], path=_own_packages(folder)))
    return next((each for each in versions if numbers(each) < numbers(bound[2])), "")


def _own_packages(folder: Path) -> list[str]:
    return [
        str(path)
        for environment in (".venv", "venv")
        for pattern in ("lib/python*/site-packages", "Lib/site-packages")
        for path in (folder / environment).glob(pattern)
    ]

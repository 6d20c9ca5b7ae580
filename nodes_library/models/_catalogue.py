"""What a vendor's LangChain package says of its models, read as data without importing it."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from studio.model.kinds import parse_module

Abilities = Mapping[str, Any]
"""LangChain's `ModelProfile`. It is empty for a model that the package does not know."""

_NOT_CHAT = re.compile(r"image|live|research|healthcare")


@cache
def catalogue(module: str) -> Mapping[str, Abilities]:
    """A package's models by name; empty if it is not installed or lists none."""
    spec = find_spec(module) if module.isidentifier() else None
    file = Path(spec.origin).parent / "data" / "_profiles.py" if spec and spec.origin else None
    if file is None or not file.is_file():
        return {}
    for statement in parse_module(file.read_bytes()).body:
        match statement:
            case ast.AnnAssign(target=ast.Name(id="_PROFILES"), value=ast.Dict() as table):
                return dict(ast.literal_eval(table))
    return {}


def abilities(module: str, model: str) -> Abilities:
    """A dated snapshot that is not listed is taken to be like the model that it is named after."""
    models, name = catalogue(module), model.removeprefix("models/")
    return models.get(name) or models.get(re.sub(r"-(\d{4}-?\d\d-?\d\d|\d{3})$", "", name), {})


def current_models(module: str) -> list[str]:
    """The chat models that are not deprecated, newest first."""
    models = catalogue(module)
    names = [
        name
        for name, able in models.items()
        if able.get("tool_calling") and not able.get("status") and not _NOT_CHAT.search(name)
    ]
    return sorted(names, key=lambda name: models[name].get("release_date", ""), reverse=True)

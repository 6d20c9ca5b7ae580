"""The name of an agent's model, and its prompt."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from studio.source.reader.naming import text_of
from studio.source.reader.operators import known_text
from studio.source.reader.values import (
    Const,
    ExternalResult,
    PlacedValue,
    StaticValue,
    constant_of,
    made_by,
    options,
)

MODEL_NAMES = ("model", "model_name", "model_id", "azure_deployment", "deployment_name")
_ENVIRONMENT = ("os.getenv", "os.environ.get", "os.environ")
_ANY = "…"


def written(item: PlacedValue | None) -> str:
    return " ".join(item.place.text.split()) if item and item.place else ""


def model_text(item: PlacedValue) -> tuple[str, bool]:
    """The model's name and whether it is sure. Otherwise it gives the choices, or the code."""
    names = dict(_model_names(item.value))
    if len(names) == 1 and all(names.values()):
        return next(iter(names)), True
    choices = sorted(names, key=lambda name: (not names[name], name == _ANY))
    return " or ".join(choices) if set(choices) - {_ANY} else written(item), False


def prompt_text(item: PlacedValue) -> tuple[str, bool]:
    """The prompt and whether it is sure. Otherwise it gives the template, or the code."""
    if message := made_by(item.value, "SystemMessage"):
        return prompt_text(message.arguments.possible(0, "content"))
    if indented := made_by(item.value, "dedent", "cleandoc"):
        return textwrap.dedent(prompt_text(indented.arguments.possible(0))[0]).strip(), False
    if isinstance(text := constant_of(item.value), str | None):
        return text or "", True
    return known_text(item.value) or written(item), False


def _model_names(value: StaticValue) -> Iterator[tuple[str, bool]]:
    """What the model may be called, each with whether that is a name and not a stand-in."""
    for each in options(value):
        if isinstance(each, Const):
            if isinstance(each.value, str) and each.value:
                yield each.value, True
        elif not isinstance(each, ExternalResult):
            yield known_text(each) or _ANY, False
        elif each.by.path in _ENVIRONMENT:
            yield from _model_names(each.arguments.possible(1, "default").value)
            yield f"${text_of(each.arguments.get(0, 'key')) or _ANY}", False
        elif each.by.name == "Field":
            yield from _model_names(each.arguments.possible(0, "default").value)
            yield _ANY, False
        elif "chat" in each.by.name.lower() or each.by.path.startswith("langchain"):
            names = list(_model_names(each.arguments.possible(0, *MODEL_NAMES).value))
            yield from names or [(_ANY, False)]
        else:
            yield _ANY, False

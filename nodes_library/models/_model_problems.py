"""A model that its vendor has given up, and options that would not reach the server."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from nodes_library.models._catalogue import catalogue, current_models
from nodes_library.models._client import Client
from nodes_library.models._options import extra_body, prices
from studio.model.kinds import (
    Fix,
    Part,
    Problem,
    Settings,
    Text,
    did_you_mean,
    is_typed_secret,
    listed,
    sentences,
)


def model_problems(client: Client, presets: Iterable[Settings]) -> Iterator[Problem]:
    part, model, package = client.part, client.model, client.catalogue.replace("_", "-")
    if client.abilities.get("status") == "deprecated":
        code = "deprecated-model"
        message: str = Text(
            "{model}, the model of “{name}”, is deprecated and may stop answering. "
            "Choose a current one.",
            model=model,
            name=part.name,
        )
    elif model and client.is_at_vendor and not client.abilities and catalogue(client.catalogue):
        code = "unlisted-model"
        cause = Text(
            "{package} does not list {model}, the model of “{name}”. It is retired, mistyped, or "
            "newer than that package. Test the connection to find out.",
            package=package,
            model=model,
            name=part.name,
        )
        message = sentences(cause, did_you_mean(model, current_models(client.catalogue)))
    else:
        return
    current = current_models(client.catalogue)
    successor = next((p["model"] for p in presets if p["model"] in current), "".join(current[:1]))
    fix = part.fix(Text("Use {model}", model=successor), model=successor) if successor else None
    yield part.problem(code, message, severity="warning", field="model", fix=fix)


def option_problems(client: Client) -> Iterator[Problem]:
    part, model = client.part, client.model
    for key in dict.fromkeys(client.lacks()):
        if part[key] not in (None, "", (), []):
            message = Text(
                "“{field}” of “{name}” cannot be sent to {model}. Clear it.",
                field=_label(part, key),
                name=part.name,
                model=model,
            )
            yield part.problem("unsupported-option", message, field=key, fix=_clear(part, key))
    for key in () if client.samples() else ("temperature", "top_p"):
        if part[key] is not None:
            message = Text(
                "{model} has no use for “{field}” with this reasoning, so “{name}” does not send "
                "it. Clear it.",
                model=model,
                field=_label(part, key),
                name=part.name,
            )
            fix = _clear(part, key)
            yield part.problem(
                "unsupported-option", message, severity="warning", field=key, fix=fix
            )
    yield from _reasoning_problems(client)
    yield from _body_problems(part)
    if (part["top_p"] or 0) > 1:
        message = Text("The top-p of “{name}” must be from 0 to 1.", name=part.name)
        yield part.problem("bad-setting", message, field="top_p")
    if (given := prices(part)) and not {"input", "output"} <= given.keys():
        message = Text("Give “{name}” both an input price and an output price.", name=part.name)
        missing = "output_price" if "input" in given else "input_price"
        yield part.problem("missing-setting", message, field=missing)


def _reasoning_problems(client: Client) -> Iterator[Problem]:
    part, allowed = client.part, ("default", *client.reasoning_choices())
    if client.reasoning not in allowed:
        message = Text(
            "{model} does not have the reasoning that “{name}” asks for. It has: {choices}.",
            model=client.model,
            name=part.name,
            choices=listed(
                [Text(shown) for key, shown in part.by_key["reasoning"].choices if key in allowed]
            ),
        )
        fix = _clear(part, "reasoning")
        yield part.problem("unsupported-option", message, field="reasoning", fix=fix)


def _body_problems(part: Part) -> Iterator[Problem]:
    body = extra_body(part)
    if body is None:
        message = Text(
            'The extra body of “{name}” is not a JSON object. Write it like {"top_k": 40}.',
            name=part.name,
        )
        yield part.problem("bad-setting", message, field="extra_body")
    elif _holds_secret(body):
        message = Text(
            "The extra body of “{name}” holds a key, which would be saved and exported. "
            "Put it in .env, and name its variable in a header.",
            name=part.name,
        )
        yield part.problem("secret-in-project", message, field="extra_body")


def _holds_secret(value: Any, name: str = "") -> bool:
    if isinstance(value, dict):
        return any(_holds_secret(item, key) for key, item in value.items())
    if isinstance(value, list):
        return any(_holds_secret(item, name) for item in value)
    return isinstance(value, str) and is_typed_secret(name, value)


def _label(part: Part, key: str) -> Text:
    return Text(part.by_key[key].label)


def _clear(part: Part, key: str) -> Fix:
    return part.fix(Text("Clear “{field}”", field=_label(part, key)), **{key: None})

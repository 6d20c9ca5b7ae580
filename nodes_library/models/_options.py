"""The settings that every served model has."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from nodes_library._http import headers_field
from studio.model.kinds import Control, Field, Part

MODEL_NAME = Field("model", "Model", Control.SUGGESTED, required=True)
KEY = Field(
    "key_env",
    "Key's variable",
    help="The environment variable that holds the key. Leave empty if the server needs none.",
    placeholder="OPENAI_API_KEY",
)
_OPTIONS = (
    Field(
        "reasoning",
        "Reasoning",
        Control.CHOICE,
        "default",
        choices=(
            ("default", "As the model does by default"),
            ("none", "Off"),
            ("on", "On"),
            ("minimal", "Minimal effort"),
            ("low", "Low effort"),
            ("medium", "Medium effort"),
            ("high", "High effort"),
            ("xhigh", "Very high effort"),
            ("max", "Highest effort"),
        ),
    ),
    Field("temperature", "Temperature", Control.NUMBER, minimum=0),
    Field("top_p", "Top-p", Control.NUMBER, minimum=0),
    Field("seed", "Seed", Control.INTEGER),
    Field(
        "max_tokens",
        "Longest reply (tokens)",
        Control.INTEGER,
        0,
        help="A reply is cut there. With 0, one that the server cuts is an error.",
        minimum=0,
    ),
    Field(
        "stop",
        "Stop at",
        Control.LONG_TEXT,
        help="Texts that end a reply, one on each line. \\n stands for a line break.",
    ),
    Field("timeout", "Timeout (s)", Control.NUMBER, 60, minimum=0.01),
    Field(
        "retries",
        "Retries",
        Control.INTEGER,
        2,
        help="After a timeout, a rate limit or a server's error.",
        minimum=0,
    ),
    Field(
        "structured",
        "Structured output by",
        Control.CHOICE,
        "auto",
        choices=(
            ("auto", "What the model accepts"),
            ("json_schema", "JSON schema"),
            ("function_calling", "A tool call"),
        ),
    ),
    Field(
        "extra_body",
        "Extra body (JSON)",
        Control.LONG_TEXT,
        help="Added to every request, in the server's own words.",
        placeholder='{"top_k": 40}',
    ),
    headers_field(Control.TEXT),
    Field(
        "input_price",
        "Input price",
        Control.NUMBER,
        help="Your own prices, in US dollars for a million tokens, replace the listed ones.",
        minimum=0,
    ),
    Field("output_price", "Output price", Control.NUMBER, minimum=0),
    Field(
        "cache_read_price",
        "Cache read price",
        Control.NUMBER,
        help="A cache price that is left empty is the input price.",
        minimum=0,
    ),
    Field("cache_write_price", "Cache write price", Control.NUMBER, minimum=0),
)
OPTIONS = tuple(replace(field, advanced=True) for field in _OPTIONS)


def stops(part: Part) -> list[str]:
    return [line.replace("\\n", "\n") for line in part["stop"].splitlines() if line]


def extra_body(part: Part) -> dict[str, Any] | None:
    """`None` if the setting is not a JSON object."""
    try:
        body = json.loads(part["extra_body"].strip() or "{}")
        json.dumps(body, allow_nan=False)
    except (ValueError, RecursionError):
        return None
    return body if isinstance(body, dict) else None


def prices(part: Part) -> dict[str, float]:
    names = ("input", "output", "cache_read", "cache_write")
    given = {name: part[f"{name}_price"] for name in names}
    return {name: price for name, price in given.items() if price is not None}

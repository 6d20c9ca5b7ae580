"""Leaves the optional fields that have no value out of a request."""

from typing import Any


def given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}

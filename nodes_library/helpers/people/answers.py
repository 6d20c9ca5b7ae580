"""Holding a person's answer to its form. LangGraph passes on whatever it is given."""

from typing import Any

from pydantic import ConfigDict, TypeAdapter


def fitted(value: Any, schema: dict[str, Any]) -> Any:
    """The value in the schema's type, so "no" is False and "5" is 5. Otherwise, a ValueError."""
    if value is None and schema.get("nullable"):
        return None
    types = {"string": str, "integer": int, "number": float, "boolean": bool}
    wanted = {**types, "array": list, "object": dict}.get(schema.get("type", ""), Any)
    value = TypeAdapter(wanted, config=ConfigDict(coerce_numbers_to_str=True)).validate_python(
        value
    )
    if value not in schema.get("enum", [value]):
        raise ValueError(f"{value!r} is not among {schema['enum']}.")
    if "items" in schema:
        return [fitted(item, schema["items"]) for item in value]
    for name, inner in schema.get("properties", {}).items():
        if value.get(name) is not None or name in schema.get("required", ()):
            value = {**value, name: fitted(value.get(name), inner)}
    return value

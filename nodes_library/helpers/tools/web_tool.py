"""A request that a model makes."""

from typing import Any

import httpx
from langchain_core.tools import ToolException
from pydantic import ConfigDict, TypeAdapter, ValidationError

from .web import send_request


def checked_arguments(values: dict[str, Any], types: dict[str, Any]) -> dict[str, Any]:
    """The values, each of its type. LangChain checks no call against a plain JSON schema."""
    if missing := [name for name in types if name not in values]:
        raise ToolException(f"Error: give {missing}.")
    if unknown := [name for name in values if name not in types]:
        raise ToolException(f"Error: this tool takes {list(types)}, and not {unknown}.")
    checked, config = {}, ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
    for name, wanted in types.items():
        try:
            # An adapter takes a config for a class only if something holds that class.
            adapter = TypeAdapter(list[wanted], config=config)  # type: ignore[valid-type]
            (checked[name],) = adapter.validate_python([values[name]])
        except ValidationError as error:
            cause = error.errors()[-1]
            place = ".".join(map(str, [name, *cause["loc"][1:]]))
            raise ToolException(f"Error: {place} is wrong. {cause['msg']}.") from None
    return checked


def response_text(method: str, url: str, **options: Any) -> str:
    """What a model is told of a request: the start of the body, or the server's refusal."""
    try:
        text = send_request(method, url, **options)
    except httpx.HTTPStatusError as error:
        raise ToolException(f"Error: {error}") from None
    if len(text) > 20_000:
        return f"{text[:20_000]}\n[The rest is left out.]"
    return text or "The request succeeded, and the response is empty."

"""A response as items for a list that adds."""

from typing import Any

from .web_json import response_data


def response_items(text: str, as_text: bool = False) -> list[Any]:
    """A JSON array gives its items, and any other response is one item.

    In a list of texts, so is an array that holds anything but texts.
    """
    try:
        data = response_data(text, if_empty=[])
    except ValueError:
        if not as_text:
            raise
        return [text]
    items = data if isinstance(data, list) else [data]
    return [text] if as_text and not all(isinstance(item, str) for item in items) else items

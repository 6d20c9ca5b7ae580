"""A response as data."""

import json
from typing import Any


def response_data(text: str, if_empty: Any) -> Any:
    try:
        return json.loads(text) if text.strip() else if_empty
    except ValueError:
        raise ValueError(f"The response is not JSON. It begins: {text[:200]}") from None

"""Copied into generated code. The compiler lists the project's variables in `KEY_VARIABLES`."""

import json
import os
from urllib.parse import quote, quote_plus

KEY_VARIABLES: list[str] = []


def without_keys(text: str) -> str:
    """A server may repeat the key that it was sent, and the state is saved and shown to models."""
    endings = ("_API_KEY", "_TOKEN", "_SECRET", "_PASSWORD")
    keys = [v for name, v in os.environ.items() if name in KEY_VARIABLES or name.endswith(endings)]
    for key in sorted(keys, key=len, reverse=True):
        if len(key) >= 8:  # a shorter one is a dummy, and may be an ordinary word
            for form in (key, quote(key), quote_plus(key), json.dumps(key)[1:-1]):
                text = text.replace(form, "[hidden]")
    return text

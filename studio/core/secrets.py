"""How a key or a password is told from other values."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

SECRET_NAME = re.compile(r"(?i)key|token|secret|passw|credential|cookie|auth(?!or)|authoriz")
URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
# Words with hyphens, as in an address that ends in sk-learn-in-2024-part-one, are no key.
API_KEY = re.compile(
    r"\b(sk-(?=[\w-]*[^\W_]{16})|lsv2_|tvly-|gh[po]_|xox[bp]-|AIza|AKIA)(?=[\w-]*\d)[\w-]{16,}"
)
SHORTEST = 8
"""Shorter values, such as the dummy key of a local server, would hide ordinary words."""


def holds_secret(name: str, value: Any, env: Mapping[str, str]) -> bool:
    """Whether any text in JSON data is named like a key, looks like one, or has one of `env`."""
    if isinstance(value, dict):
        return any(holds_secret(f"{name}.{key}", item, env) for key, item in value.items())
    if isinstance(value, list):
        return any(holds_secret(name, item, env) for item in value)
    if not isinstance(value, str):
        return False
    known = (key for var, key in env.items() if SECRET_NAME.search(var) and len(key) >= SHORTEST)
    looks_so = SECRET_NAME.search(name) or URL_PASSWORD.search(value) or API_KEY.search(value)
    return bool(looks_so) or value.startswith("Bearer ") or any(key in value for key in known)

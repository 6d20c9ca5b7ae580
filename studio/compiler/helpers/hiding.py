"""Copied into generated code, with the part of the policy that it imports."""

import os

from studio.core.secret_rules import is_ordinary, secrets_in, spellings

KEY_VARIABLES: list[str] = []


def without_keys(text: str) -> str:
    """A server may repeat the key that it was sent, and the state is saved and shown to models."""
    names = {
        spelling: name
        for name, value in os.environ.items()
        for secret in secrets_in(name, value, declared=name in KEY_VARIABLES)
        if not is_ordinary(secret)
        for spelling in spellings(secret)
    }
    for spelling in sorted(names, key=len, reverse=True):
        text = text.replace(spelling, f"[hidden:{names[spelling]}]")
    return text

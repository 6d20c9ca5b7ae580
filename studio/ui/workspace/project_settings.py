"""What the user has chosen for one project."""

from __future__ import annotations

import hashlib

from studio.target import Target


def setting_key(target: Target, name: str) -> str:
    """The key of a setting in the user's preferences, where a project cannot plant it."""
    return f"project-{hashlib.sha256(bytes(target.file)).hexdigest()[:24]}/{name}"

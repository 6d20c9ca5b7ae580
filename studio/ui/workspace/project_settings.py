"""What the user has chosen for one project."""

from __future__ import annotations

import hashlib
import json
from dataclasses import replace
from typing import Any

from studio.protocol.requests import Options
from studio.target import Target
from studio.ui.kit.preferences import recall, remember


def setting_key(target: Target, name: str) -> str:
    """The key of a setting in the user's preferences, where a project cannot plant it."""
    return f"project-{hashlib.sha256(bytes(target.file)).hexdigest()[:24]}/{name}"


def remembered_values(target: Target, kind: str) -> dict[str, Any]:
    """The `context` or `config` values that the user ticked."""
    try:
        values = json.loads(recall(setting_key(target, kind), "{}"))
    except ValueError:
        return {}
    return values if isinstance(values, dict) else {}


def remember_values(target: Target, kind: str, values: dict[str, Any]) -> None:
    if values != remembered_values(target, kind):
        remember(setting_key(target, kind), json.dumps(values))


def with_remembered(target: Target, options: Options) -> Options:
    """Use it for new input only. A stored run may have had other values, and asks for its own."""
    return replace(
        options,
        context=options.context or remembered_values(target, "context") or options.context,
        config=options.config or remembered_values(target, "config") or options.config,
    )

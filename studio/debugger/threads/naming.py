"""Names that threads and branches get without being asked."""

from __future__ import annotations

from typing import Any

from studio.core.secrets import Secrets
from studio.debugger.threads.steps import Branch
from studio.protocol.attachments import encoded_type, text_file

_LONGEST = 48


def thread_name(given: Any) -> str:
    """The first words of a thread's first input."""
    text = " ".join(_first_text(given)[: _LONGEST * 4].split())
    text = text.encode(errors="replace").decode()
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"


def public_name(name: str, secrets: Secrets) -> str:
    """A name without secrets, even one that was cut short with it."""
    name = secrets.hide(name)
    for form, _ in secrets.forms() if name.endswith("…") else ():
        if (at := name.rfind(form[:4])) >= 0 and form.startswith(name[at:-1]):
            return f"{name[:at]}…"
    return name


def edited_keys(branch: Branch) -> list[str]:
    """The keys that were changed when the branch was made."""
    return [
        key
        for step in branch.steps[:8]
        if step.saved.source == "fork"
        for key in step.saved.changes
    ]


def _first_text(value: Any) -> str:
    if isinstance(value, dict) and value.get("type") in ("text", "image", "file"):
        value = {key: part for key, part in value.items() if key not in ("type", "mime_type")}
    if isinstance(value, dict):
        parts = [value["content"]] if "content" in value else list(value.values())
        return next(filter(None, map(_first_text, parts)), "")
    if isinstance(value, list):
        return _first_text(value[-1]) if value else ""
    if not isinstance(value, str) or encoded_type(value):
        return ""
    return file[0] if (file := text_file(value)) else value

"""Text with `{key}` or `{key.field}` in it. Other braces are text, and `{{key}}` gives `{key}`."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from studio.model.schemas.types import renamed_path

# A field's name may come from someone's JSON, as `order-id` or `first name`.
_PATH = r"[^\W\d]\w*(?:\.\w+(?:[ -]\w+)*)*"
_VARIABLE = re.compile(rf"\{{(\{{{_PATH}\}})\}}|\{{({_PATH})\}}")
_BRACED = re.compile(rf"\{{{_PATH}\}}")
_NEAR_MISS = re.compile(
    r"""(?x) \{+ \ * (?:state\[['"](?=\w+['"]\]))? ([^\W\d]\w*)
    (?: ['"]\] | (?:[.\[|!]|\ \||:[.,<>^]|:\d+[.a-z]) [^{}\n]{0,60} )? \ * \}+"""
)


class Variable(NamedTuple):
    key: str
    path: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{{{'.'.join((self.key, *self.path))}}}"


def prompt_pieces(text: str) -> list[str | Variable]:
    pieces: list[str | Variable] = []
    position = 0
    for found in _VARIABLE.finditer(text):
        key, *path = (found[2] or "").split(".")
        pieces += [text[position : found.start()], found[1] or Variable(key, tuple(path))]
        position = found.end()
    return [piece for piece in (*pieces, text[position:]) if piece]


def prompt_text(pieces: Iterable[str | Variable]) -> str:
    """The reverse of `prompt_pieces`, unless a text ends and the next begins with a brace."""
    escaped = (_BRACED.sub(r"{\g<0>}", x) if isinstance(x, str) else str(x) for x in pieces)
    return "".join(escaped)


def prompt_keys(text: str) -> list[str]:
    return list(dict.fromkeys(p.key for p in prompt_pieces(text) if isinstance(p, Variable)))


def near_misses(text: str, keys: Container[str]) -> Iterator[tuple[str, str]]:
    """Braces that name a key as Python or Jinja would, and so stay text. Each is with its key."""
    for found in _NEAR_MISS.finditer(text):
        if found[1] in keys and not _VARIABLE.search(found[0]):
            yield found[0], found[1]


def rename_variable(text: str, old: str, new: str) -> str:
    """The text once the key `old`, or the field at that path, is called `new`."""
    return _VARIABLE.sub(
        lambda found: f"{{{renamed_path(found[2], old, new)}}}" if found[2] else found[0], text
    )


def render_prompt(text: str, values: Mapping[str, Any]) -> str:
    """The prompt as a model would get it, for a preview on a run's state."""
    return "".join(
        piece if isinstance(piece, str) else as_text(pick(values.get(piece.key), *piece.path))
        for piece in prompt_pieces(text)
    )


# The compiler copies these two into generated code, so they use nothing else of this module.
def pick(value: Any, *path: str) -> Any:
    """A field, key or position inside a value; `None` if it is not there."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list | tuple) and step.isdigit():
            value = value[int(step)] if int(step) < len(value) else None
        elif isinstance(value, list | tuple) and step == "last":
            value = value[-1] if value else None
        else:
            value = getattr(value, step, None)
    return value


def as_text(value: Any) -> str:
    """A state value as it reads in a prompt."""

    def is_block(item: Any, *types: str) -> bool:
        return isinstance(item, dict) and item.get("type") in types

    def without_bytes(item: Any) -> Any:
        attachments = ("image", "image_url", "file", "document", "audio", "video", "text-plain")
        if is_block(item, *attachments) and "base64" in str(item):
            name = item.get("filename") or (item.get("extras") or {}).get("filename")
            return f"[{name or item['type']}]"
        if isinstance(item, dict):
            return {key: without_bytes(each) for key, each in item.items()}
        if isinstance(item, list | tuple):
            return list(map(without_bytes, item))
        return as_text(item) if hasattr(item, "content_blocks") else item

    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list | tuple):
        thoughts = ("reasoning", "thinking", "redacted_thinking")
        return "\n".join(as_text(item) for item in value if not is_block(item, *thoughts))
    if hasattr(value, "model_dump"):
        value = value.model_dump()
    if is_block(value, "text", "text-plain") and "text" in value:
        return str(value["text"])
    if is_block(value, "human", "ai", "system", "tool") and "content" in value:
        return f"{value['type']}: {as_text(value['content'])}"
    if isinstance(plain := without_bytes(value), dict):
        return json.dumps(plain, ensure_ascii=False, default=str)
    return str(plain)

"""Files in messages: their content blocks, and how to know one in base64 wherever it stands."""

from __future__ import annotations

import base64
import html
import re
from typing import Any

_SIGNATURES = {
    "image/png": re.compile(rb"\x89PNG\r\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "application/pdf": re.compile(rb"%PDF-\d"),
}
_ENCODED = re.compile(r"(data:([\w.+/-]{1,100});base64,)?([A-Za-z0-9+/_-]{32})")
_TEXT_FILE = re.compile(r'<file name="([^"\n]*)">\n')
_TEXT_END = "\n</file>\n"


def media_type(data: bytes) -> str:
    """The type of an image or a PDF that every vendor takes. It is empty for any other file."""
    return next((name for name, start in _SIGNATURES.items() if start.match(data)), "")


def file_block(name: str, data: bytes) -> dict[str, Any]:
    """LangChain's standard block for an image or a PDF."""
    mime = media_type(data)
    return {
        "type": "image" if mime.startswith("image/") else "file",
        "base64": base64.b64encode(data).decode(),
        "mime_type": mime,
        "extras": {"filename": name},
    }


def text_block(name: str, text: str) -> dict[str, Any]:
    """Few clients take LangChain's block for a text file, and all of them take text."""
    name = html.escape(" ".join(name.splitlines()))
    return {"type": "text", "text": f'<file name="{name}">\n{text}{_TEXT_END}'}


def text_file(text: str) -> tuple[str, str] | None:
    """The name and the content of a file, if this is the text of a `text_block`."""
    if (found := _TEXT_FILE.match(text)) is None:
        return None
    return html.unescape(found[1]), text[found.end() :].removesuffix(_TEXT_END)


def encoded_type(text: str) -> str:
    """The media type of a file in base64, bare or as a `data:` address. It is empty for text."""
    if (found := _ENCODED.match(text)) is None:
        return ""
    return found[2] or media_type(base64.urlsafe_b64decode(found[3]))


def decoded(text: str) -> bytes:
    return base64.urlsafe_b64decode(text.rpartition(",")[2])


def describe_file(text: str, length: int) -> str:
    """What is shown in place of a file in base64, given its start. It is empty for other text."""
    return f"<{mime}, {size_text(length * 3 // 4)}>" if (mime := encoded_type(text)) else ""


def respelt(text: str) -> tuple[str, str, bool] | None:
    """The parts of `packing.TEXT`, if this is a file that is not in plain base64."""
    if not encoded_type(text):
        return None
    start = text.find(",", 0, 120) + 1 if text.startswith("data:") else 0
    prefix, rest = text[:start], text[start:]
    if ("-" in rest or "_" in rest) and "+" not in rest and "/" not in rest:
        return prefix, rest.replace("-", "+").replace("_", "/"), True
    return (prefix, rest, False) if prefix else None


def size_text(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 999_500 else f"{max(size / 1e3, 1):.0f} kB"

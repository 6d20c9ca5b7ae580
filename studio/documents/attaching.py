"""Makes the content of a message from what the user typed and attached."""

from __future__ import annotations

import contextlib
import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import reading
from studio.debugger.attachments import attachment_in
from studio.debugger.threads.values import Value
from studio.model.decoding import encoding_of
from studio.protocol.attachments import file_block, media_type, text_block
from studio.protocol.graphs import GraphInfo

LARGEST_FILE = 10_000_000
LARGEST_TEXT = 1_000_000
LARGEST_MESSAGE = 20_000_000
"""In base64 it still fits in a request that is recorded."""
MOST_FILES = 10
MOST_PIXELS = 50_000_000

ContentBlock = dict[str, Any]


def read_attachment(file: Path) -> ContentBlock:
    with reading(file, ErrorCode.REQUEST):
        if file.exists() and not file.is_file():  # A pipe or a device may never end.
            raise StudioError(ErrorCode.REQUEST, "{file} is not a file.", file=file)
        with file.open("rb") as stream:
            return attachment(file.name, stream.read(LARGEST_FILE + 1))


def attachment(name: str, data: bytes) -> ContentBlock:
    """The content decides what a file is, not its name."""
    if (mime := media_type(data)) and len(data) <= LARGEST_FILE:
        if mime.startswith("image/"):
            _check_image(name, data)
        return file_block(name, data)
    if len(data) > LARGEST_TEXT:
        raise StudioError(
            ErrorCode.TOO_LARGE,
            "{file} cannot be attached. A PNG, JPEG, GIF, WebP or PDF file may have {largest} MB, "
            "and a text file {text} MB.",
            file=name,
            largest=LARGEST_FILE // 10**6,
            text=LARGEST_TEXT // 10**6,
        )
    if not data:
        raise StudioError(ErrorCode.REQUEST, "{file} is empty.", file=name)
    with contextlib.suppress(UnicodeError):
        if encoding := encoding_of(data):
            return text_block(name, data.decode(encoding))
    raise StudioError(
        ErrorCode.REQUEST,
        "{file} cannot be attached. It is not text, nor a PNG, JPEG, GIF, WebP or PDF file.",
        file=name,
    )


def _check_image(name: str, data: bytes) -> None:
    from PIL import Image  # Most starts attach nothing.

    try:
        quiet = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
        with quiet, Image.open(io.BytesIO(data)) as image:
            refuse_huge_image(name, image.width * image.height)
            image.load()
    except Image.DecompressionBombError:
        refuse_huge_image(name, MOST_PIXELS + 1)
    except (OSError, SyntaxError, ValueError):  # Pillow raises each of these for bad data.
        raise StudioError(ErrorCode.REQUEST, "{file} is a damaged image.", file=name) from None


def refuse_huge_image(name: str, pixels: int) -> None:
    if pixels > MOST_PIXELS:
        raise StudioError(
            ErrorCode.TOO_LARGE,
            "{file} has over {most} million pixels. Make it smaller.",
            file=name,
            most=MOST_PIXELS // 10**6,
        )


def refuse_too_many(count: int, blocks: Sequence[ContentBlock] = ()) -> None:
    size = sum(
        len(block.get("base64", "")) * 3 // 4 + len(block.get("text", "")) for block in blocks
    )
    if count > MOST_FILES or size > LARGEST_MESSAGE:
        raise StudioError(
            ErrorCode.TOO_LARGE,
            "A message may have {most} files, of {largest} MB in all.",
            most=MOST_FILES,
            largest=LARGEST_MESSAGE // 10**6,
        )


def content_of(text: str, files: Sequence[ContentBlock]) -> str | list[ContentBlock]:
    """The files come first, as the vendors advise. Some refuse a block with no words."""
    if not files:
        return text
    return [*files, *([{"type": "text", "text": text}] if text.strip() else [])]


def files_and_rest(content: str | list[Any]) -> tuple[list[ContentBlock], str | list[Any]]:
    """Takes apart what `content_of` has made."""
    if isinstance(content, str):
        return [], content
    files = [block for block in content if attachment_in(Value.holding(block))]
    return files, [block for block in content if block not in files]


def chat_keys(info: GraphInfo) -> list[str]:
    """The keys of a graph's input that take messages, the likeliest first."""
    parts = info.input_schema.get("properties", {})
    keys = [key for key, part in parts.items() if part.get("format") == "messages"]
    return sorted(keys, key=lambda key: key != "messages")


def with_files(given: Any, files: Sequence[ContentBlock], keys: Sequence[str]) -> Any:
    """An input with files in its last message from the person, or in a new one."""
    given = {} if given is None else given
    if not (isinstance(given, dict) and keys):
        raise StudioError(
            ErrorCode.REQUEST, "This graph’s input has no list of messages to attach a file to."
        )
    key = next((key for key in keys if key in given), keys[0])
    messages = given.get(key) or []
    *earlier, last = (messages if isinstance(messages, list) else [messages]) or [""]
    match last:
        case str(said) | ["user" | "human", said]:
            last = {"role": "user", "content": said}
        case {"role": "user" | "human", "content": _} | {"type": "human", "content": _}:
            pass
        case _:
            earlier, last = [*earlier, last], {"role": "user", "content": ""}
    said = last["content"]
    content = [*files, *said] if isinstance(said, list) else content_of(str(said), files)
    return {**given, key: [*earlier, {**last, "content": content}]}

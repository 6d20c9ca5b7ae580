"""LangChain's estimate takes all text for English, and a file's base64 for its words."""

import base64
import json
import math
import re
from collections.abc import Iterable
from typing import Any

from langchain_core.messages import convert_to_messages

PICTURE_TOKENS = 1500
"""About what the larger vendors count for one image, or for one page of a PDF."""


def count_tokens(messages: Iterable[Any]) -> int:
    """An estimate that holds for any language, and for attachments."""
    return sum(
        4 + math.ceil(sum(block_tokens(dict(block)) for block in message.content_blocks))
        for message in convert_to_messages(messages)
    )


def block_tokens(block: dict[str, Any]) -> float:
    if block["type"] == "image":
        return PICTURE_TOKENS
    if "text" in block or block["type"] == "reasoning":
        return text_tokens(block.get("text") or block.get("reasoning") or "")
    if block["type"] not in ("file", "text-plain", "audio", "video"):
        return text_tokens(json.dumps(block, ensure_ascii=False, default=str))
    data = base64.b64decode(block.get("base64") or "")
    if str(block.get("mime_type")).startswith("text/") and data:
        return text_tokens(data.decode(errors="replace"))
    # Where pages cannot be counted, 50 kB stands for one.
    pages = len(re.findall(rb"/Type\s*/Page\b", data)) or 1 + len(data) // 50_000
    return pages * PICTURE_TOKENS


def text_tokens(text: str) -> float:
    """A token is four letters of English, or one Chinese character, which has three bytes."""
    return len(text) / 4 + (len(text.encode(errors="replace")) - len(text)) * 3 / 8

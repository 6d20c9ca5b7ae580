"""Passages as a tool's result."""

from typing import Any


def with_sources(passages: list[dict[str, Any]]) -> str:
    """Each passage under the name of its file, so that the model can cite it."""
    texts = []
    for passage in passages:
        page = f", page {passage['page']}" if "page" in passage else ""
        texts.append(f"[{passage['source']}{page}]\n{passage['text']}")
    return "\n\n".join(texts) or "Nothing was found."

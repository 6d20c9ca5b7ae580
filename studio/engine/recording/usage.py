"""The tokens of a model call, however its server or its client reports them."""

from __future__ import annotations

import contextlib
from typing import Any

from ...protocol.calls import Usage


def usage_in(counts: Any) -> Usage | None:
    """Token counts in any vendor's form, or `None` if that is not what they are."""
    with contextlib.suppress(TypeError, ValueError, AttributeError, OverflowError):
        return _reported(_usage(counts))
    return None


def usage_of(message: Any, chunks: list[Any]) -> Usage | None:
    """The tokens of a LangChain reply. `chunks` has the counts that came while it streamed."""
    counts = getattr(message, "usage_metadata", None)
    # LangChain adds up the chunks. One that counts the whole prompt again is a running count.
    if len(chunks) > 1 and 0 < max(c["input_tokens"] for c in chunks) == chunks[-1]["input_tokens"]:
        counts = chunks[-1]
    if not counts:
        # A structured stream has them only here, if its server repeats the role in each chunk.
        return usage_in(message.response_metadata.get("token_usage"))

    def part(side: str, *names: str) -> int:
        """OpenAI's client puts the service tier before a name."""
        details = counts.get(f"{side}_token_details") or {}
        return sum(count or 0 for name, count in details.items() if name.endswith(names))

    # Anthropic's client counts cache writes by their lifetime, if the server tells it.
    written = part("input", "cache_creation") or part("input", "m_input_tokens", "h_input_tokens")
    read, reasoning = part("input", "cache_read"), part("output", "reasoning")
    usage = Usage(counts["input_tokens"], counts["output_tokens"], read, written, reasoning)
    return _reported(_up_to(counts.get("total_tokens") or 0, usage))


def _reported(usage: Usage | None) -> Usage | None:
    """A server that does not count may send zeros."""
    return usage if usage and (usage.input or usage.output) else None


def _up_to(total: int, usage: Usage) -> Usage:
    """Gemini and xAI count reasoning in the total only, when they speak OpenAI's API."""
    if (unlisted := total - usage.input - usage.output) > 0 and usage.input:
        usage.output, usage.reasoning = usage.output + unlisted, usage.reasoning or unlisted
    return usage


def _usage(counts: dict[str, Any]) -> Usage | None:
    def total(*names: str) -> int:
        return sum(int(counts.get(name) or 0) for name in names)

    def part(details: str, name: str) -> int:
        return int((counts.get(f"{details}_tokens_details") or {}).get(f"{name}_tokens") or 0)

    if "prompt_tokens" in counts:  # OpenAI's chat completions and embeddings
        sent = total("prompt_tokens")
        read = part("prompt", "cached") or total("prompt_cache_hit_tokens")
        written, reasoning = part("prompt", "cache_write"), part("completion", "reasoning")
        usage = Usage(sent, total("completion_tokens"), read, written, reasoning)
        return _up_to(total("total_tokens"), usage)
    if "input_tokens" in counts:  # OpenAI's responses, or Anthropic, which counts its cache apart
        read, written = total("cache_read_input_tokens"), total("cache_creation_input_tokens")
        sent = total("input_tokens") + read + written
        read, written = read + part("input", "cached"), written + part("input", "cache_write")
        reasoning = part("output", "reasoning") + part("output", "thinking")
        return Usage(sent, total("output_tokens"), read, written, reasoning)
    if "promptTokenCount" in counts:  # Gemini
        sent = total("promptTokenCount", "toolUsePromptTokenCount")
        received = total("candidatesTokenCount", "thoughtsTokenCount")
        reasoning = total("thoughtsTokenCount")
        return Usage(sent, received, total("cachedContentTokenCount"), reasoning=reasoning)
    if counts.keys() & {"prompt_eval_count", "eval_count"}:  # Ollama
        return Usage(total("prompt_eval_count"), total("eval_count"))
    return None

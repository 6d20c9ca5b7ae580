"""The tokens of a model call, however its server or its client reports them."""

from __future__ import annotations

import contextlib
import math
from typing import Any

from ...protocol.calls import Prices, Usage


def usage_in(counts: Any) -> Usage | None:
    """Token counts in any vendor's form, or `None` if that is not what they are."""
    with contextlib.suppress(TypeError, ValueError, AttributeError, OverflowError):
        return _reported(_usage(counts))
    return None


def prices_in(metadata: dict[str, Any]) -> Prices | None:
    """The prices that a model was given as `metadata={"token_prices": {"input": 1, ...}}`."""
    with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
        given = metadata["token_prices"]
        prices = [float(given["input"]), float(given["output"])]
        prices += [float(given.get(name, prices[0])) for name in ("cache_read", "cache_write")]
        return Prices(*prices) if all(0 <= price < math.inf for price in prices) else None
    return None


def caches_for_hour(messages: list[Any], settings: dict[str, Any]) -> bool:
    """Whether a request to Claude asks for the one-hour cache, which its stream does not say."""
    blocks = (block for one in messages if isinstance(one.content, list) for block in one.content)
    holders = (settings, settings.get("model_kwargs"), *(settings.get("tools") or ()), *blocks)
    marks = (holder.get("cache_control") for holder in holders if isinstance(holder, dict))
    return any(isinstance(mark, dict) and mark.get("ttl") == "1h" for mark in marks)


def usage_of(message: Any, chunks: list[Any], for_hour: bool = False) -> Usage | None:
    """The tokens of a LangChain reply. `chunks` has the counts that came while it streamed.

    With `for_hour`, cache writes whose lifetime the reply does not give are kept for an hour.
    """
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
    untimed = part("input", "cache_creation")
    written = untimed or part("input", "m_input_tokens", "h_input_tokens")
    hour = part("input", "1h_input_tokens") or untimed * for_hour
    read, reasoning = part("input", "cache_read"), part("output", "reasoning")
    usage = Usage(counts["input_tokens"], counts["output_tokens"], read, written, reasoning, hour)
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
        hour = int((counts.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0)
        return Usage(sent, total("output_tokens"), read, written, reasoning, hour)
    if "promptTokenCount" in counts:  # Gemini
        sent = total("promptTokenCount", "toolUsePromptTokenCount")
        received = total("candidatesTokenCount", "thoughtsTokenCount")
        reasoning = total("thoughtsTokenCount")
        return Usage(sent, received, total("cachedContentTokenCount"), reasoning=reasoning)
    if counts.keys() & {"prompt_eval_count", "eval_count"}:  # Ollama
        return Usage(total("prompt_eval_count"), total("eval_count"))
    return None

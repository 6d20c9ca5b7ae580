"""What a model call cost, from the table that genai-prices brings. Nothing is fetched."""

from __future__ import annotations

import contextlib
import math
from datetime import UTC, datetime
from typing import Any

from studio.protocol.calls import CallEnded, CallStarted

_MAKERS = ("openai", "anthropic", "google", "x-ai")
_OPEN_WEIGHTS = ("-oss", "gemma", "llama")
_PROVIDERS = {"google_genai": "google", "google_vertexai": "google", "amazon_bedrock": "aws"}


def cost_of(started: CallStarted, ended: CallEnded) -> float | None:
    """In US dollars; `None` if it is not known. The first call takes about a second."""
    if ended.usage is None:
        return None
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=ended.usage.input,
        output_tokens=ended.usage.output,
        cache_read_tokens=ended.usage.cache_read,
        cache_write_tokens=ended.usage.cache_write,
    )
    when = datetime.fromtimestamp(started.time, UTC)

    def price(**where: Any) -> Any:
        for name in filter(None, (ended.model, started.name)):
            with contextlib.suppress(LookupError, ValueError):
                return genai_prices.calc_price(usage, name, genai_request_timestamp=when, **where)
        return None

    if not started.address:
        provider = _PROVIDERS.get(started.provider, started.provider)
        found = price(provider_id=provider) if provider else None
    elif (found := price(provider_api_url=started.address)) is None:
        # Behind an unknown address, only a model that nobody else can serve has a known price.
        found = price()
        if found and (
            found.provider.id not in _MAKERS or any(w in found.model.id for w in _OPEN_WEIGHTS)
        ):
            return None
    return float(found.total_price) if found else None


def warm() -> None:
    """Read the table, on any thread."""
    from genai_prices import data_snapshot

    data_snapshot.get_snapshot()


def dollars(cost: float) -> str:
    if cost >= 0.1 or not cost:
        return f"${cost:,.2f}"
    return f"${cost:.{1 - math.floor(math.log10(cost))}f}"

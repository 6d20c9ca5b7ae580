"""What a model call cost, at its own prices or those that genai-prices brings. None is fetched."""

from __future__ import annotations

import contextlib
import functools
import math
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from studio.protocol.calls import CallEnded, CallStarted, Prices, Usage

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

_MAKERS = ("openai", "anthropic", "google", "x-ai")
_OPEN_WEIGHTS = ("-oss", "gemma", "llama")
_PROVIDERS = {"google_genai": "google", "google_vertexai": "google", "amazon_bedrock": "aws"}


def cost_of(started: CallStarted, ended: CallEnded) -> float | None:
    """The cost in US dollars, or `None` if unknown. The first call takes about a second."""
    if ended.usage is None:
        return None
    if started.prices:
        return _own_cost(started.prices, ended.usage)
    found = _listed((ended.model, started.name), started.provider, started.address)
    if found is None:
        return None
    # genai_prices takes a second to load, and only costs need it.
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=ended.usage.input,
        output_tokens=ended.usage.output,
        cache_read_tokens=ended.usage.cache_read,
        cache_write_tokens=ended.usage.cache_write,
        cache_write_1h_tokens=ended.usage.hour_write,
    )
    when = datetime.fromtimestamp(started.time, UTC)
    try:
        price = found.model.calc_price(usage, found.provider, genai_request_timestamp=when)
    except ValueError:  # The counts contradict each other.
        return None
    return float(price.total_price)


def _own_cost(prices: Prices, counts: Usage) -> float | None:
    uncached = counts.input - counts.cache_read - counts.cache_write
    if uncached < 0:
        return None
    cached = counts.cache_read * prices.cache_read + counts.cache_write * prices.cache_write
    return (uncached * prices.input + cached + counts.output * prices.output) / 1e6


@functools.lru_cache(256)
def _listed(names: tuple[str, ...], provider: str, address: str) -> PriceCalculation | None:
    # genai_prices takes a second to load, and only costs need it.
    import genai_prices

    def find(**where: Any) -> PriceCalculation | None:
        for name in filter(None, names):
            with contextlib.suppress(LookupError, ValueError):
                one = genai_prices.Usage(input_tokens=1, output_tokens=1)
                return genai_prices.calc_price(one, name, **where)
        return None

    if not address:
        return find(provider_id=_PROVIDERS.get(provider, provider)) if provider else None
    if found := find(provider_api_url=address):
        return found
    # Behind an unknown address, only a model that nobody else can serve has a known price.
    if (found := find()) and found.provider.id in _MAKERS:
        return None if any(word in found.model.id for word in _OPEN_WEIGHTS) else found
    return None


def warm() -> None:
    """Read the table, on any thread."""
    # genai_prices takes a second to load, and only costs need it.
    from genai_prices import data_snapshot

    data_snapshot.get_snapshot()


def dollars(cost: float) -> str:
    if cost >= 0.1 or not cost:
        return f"${cost:,.2f}"
    return f"${max(cost, 1e-6):.{min(1 - math.floor(math.log10(cost)), 6)}f}"

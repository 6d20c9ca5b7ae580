"""Prometheus metrics. No label takes its value from a client, so their number is bounded."""

import os
import time
from http import HTTPMethod

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SECONDS = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300, 900)
MAX_NODE_NAMES = 200

REQUESTS = Histogram(
    "agent_http_request_seconds",
    "Time to answer a request, or to end a stream.",
    ["method", "route", "status"],
    buckets=SECONDS,
)
RUNS_STARTED = Counter("agent_runs_started", "Runs that have started.")
RUNS = Histogram("agent_run_seconds", "Runs that have ended.", ["status"], buckets=SECONDS)
NODES = Histogram(
    "agent_node_seconds", "Finished nodes of the top graph.", ["node"], buckets=SECONDS
)
TOKENS = Counter("agent_model_tokens", "Tokens, as the models report them.", ["direction"])

_node_names: set[str] = set()


def observe_node(name: str, seconds: float) -> None:
    if len(_node_names) < MAX_NODE_NAMES:  # A factory may make up new names for every run.
        _node_names.add(name)
    NODES.labels(name if name in _node_names else "other").observe(seconds)


def report() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


class RequestMetrics:
    """Middleware that times each request under its route's pattern, never its path."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        status, start = 500, time.monotonic()

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, noting_status)
        finally:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            route = getattr(scope.get("route"), "path", "other")
            REQUESTS.labels(method, route, status).observe(time.monotonic() - start)

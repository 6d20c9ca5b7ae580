"""The runners in which cases run, many at once."""

from __future__ import annotations

import asyncio
import contextlib
import os
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from typing import Any

from studio.debugger.backends.local.runners import Lease, Runners
from studio.debugger.program import Program

_WORKERS = 16
"""How many cases at once keep one process busy, if a model takes 100 ms."""
_PROCESSES = 4


class RunnerPool:
    """One runner for each program and config in use, started when it is first needed."""

    def __init__(self, runners: Runners) -> None:
        self._runners = runners
        self._leases: dict[tuple[int, str, int], Lease] = {}
        self._all: list[Lease] = []
        self._users: Counter[int] = Counter()
        self._loading: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    @contextlib.asynccontextmanager
    async def lease(
        self,
        program: Program,
        config: dict[str, Any] | None,
        worker: int = 0,
        context: dict[str, Any] | None = None,
    ) -> AsyncIterator[Lease]:
        lane = worker // _WORKERS % min(os.cpu_count() or 1, _PROCESSES)
        key = id(program), repr(config) if self._is_factory(program, config) else "", lane
        async with self._loading[key]:
            if (lease := self._leases.get(key)) is None or not lease.runner.alive:
                if (lease := self._take_idle(key)) is None:
                    self._all.append(lease := self._runners.new_lease(program))
                await lease.load(program, config or {}, context)
                self._leases[key] = lease
        self._users[id(lease)] += 1
        try:
            yield lease
        finally:
            self._users[id(lease)] -= 1
            if not self._users[id(lease)] and not any(
                lease is kept for kept in self._leases.values()
            ):
                lease.runner.kill()

    def retire(self, lease: Lease) -> None:
        """Stop handing out a runner that hangs. It is ended once its other cases are done."""
        self._leases = {key: kept for key, kept in self._leases.items() if kept is not lease}

    def watched(self) -> set[tuple[str, str]]:
        """Each file that a runner has depended on, with every digest that it was seen to have."""
        return {each for lease in self._all for each in lease.watched.items()}

    def data(self) -> set[str]:
        return {file for lease in self._all for file in lease.data}

    def close(self) -> None:
        for lease in self._all:
            lease.runner.kill()

    def _take_idle(self, wanted: tuple[int, str, int]) -> Lease | None:
        """Cases may have thousands of configs, so a runner goes on from one to the next."""
        for (program, config, lane), lease in self._leases.items():
            is_free = lease.runner.alive and not self._users[id(lease)]
            if is_free and (program, lane) == (wanted[0], wanted[2]):
                return self._leases.pop((program, config, lane))
        return None

    def _is_factory(self, program: Program, config: dict[str, Any] | None) -> bool:
        """Whether the graph itself may depend on the config."""
        entry = program.target.entry
        return bool(config) and program.source is None and f"def {entry}(" in program.version_text

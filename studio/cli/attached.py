"""Takes a run command to a LangGraph server."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from studio.cli.arguments import RunArguments
from studio.cli.driving import Driver
from studio.debugger.outside import limits
from studio.debugger.outside.session import OutsideSession
from studio.debugger.outside.source import Source
from studio.debugger.outside.target import OutsideTarget
from studio.protocol.requests import Refused


def drive(target: OutsideTarget, how: RunArguments, act: Callable[[Driver], Awaitable[int]]) -> int:
    if target.address.kind != "server":
        raise Refused(f"{limits.READ_ONLY} See sgstudio copy.")
    if how.task:
        raise Refused("A server steps parallel tasks together. Use --step without --task.")
    if how.python or how.debugpy:
        raise Refused("--python and --debugpy are for code that runs on this machine.")
    source, options = Source(target.address), how.options()

    async def attached(driver: Driver) -> int:
        await driver.session.load()
        driver.report.target_words = [source.address.place, "--graph", source.address.graph]
        return await act(driver)

    return Driver(target, how, options, source.runner, OutsideSession(target, source)).run(attached)

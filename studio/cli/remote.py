"""Takes a run command to a LangGraph server."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from studio.cli.arguments import RunArguments
from studio.cli.driving import Driver
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.remote import limits
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.session import RemoteSession
from studio.debugger.backends.remote.target import RemoteTarget


def drive(target: RemoteTarget, how: RunArguments, act: Callable[[Driver], Awaitable[int]]) -> int:
    if target.address.kind != "server":
        raise StudioError(
            ErrorCode.REQUEST, "{read_only} See sgstudio copy.", read_only=limits.READ_ONLY
        )
    if how.task:
        raise StudioError(
            ErrorCode.REQUEST, "A server steps parallel tasks together. Use --step without --task."
        )
    if how.python or how.debugpy:
        raise StudioError(
            ErrorCode.REQUEST, "--python and --debugpy are for code that runs on this machine."
        )
    source, options = RemoteConnection(target.address), how.options()

    async def attached(driver: Driver) -> int:
        await driver.session.load()
        driver.report.target_words = [source.address.place, "--graph", source.address.graph]
        return await act(driver)

    return Driver(target, how, options, source.runner, RemoteSession(target, source)).run(attached)

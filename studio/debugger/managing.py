"""Renames, exports and deletes the threads of a session's target."""

from __future__ import annotations

import asyncio
from pathlib import Path

from studio.debugger.backends.abilities import Ability
from studio.debugger.session import Session
from studio.debugger.threads import stock_export


def rename_thread(session: Session, name: str) -> None:
    session.require(Ability.MANAGE_THREADS)
    session.history.rename(session.thread.id, name)
    session.thread.name = name


async def export_thread(session: Session, file: Path) -> list[str]:
    """Write the open thread for LangGraph's own SQLite saver. Returns the ids in the file."""
    session.require(Ability.MANAGE_THREADS)
    return await asyncio.to_thread(
        stock_export.export_thread, session.history, session.thread, file
    )


async def delete_thread(session: Session, thread_id: str) -> None:
    session.require(Ability.MANAGE_THREADS)
    await asyncio.to_thread(session.history.delete, thread_id)

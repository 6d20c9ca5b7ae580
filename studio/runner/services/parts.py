"""Trying one model, tool or index, through the very code that a run would use."""

from __future__ import annotations

import inspect
import os
import sys
from types import ModuleType
from typing import Any

from ...core.errors import ErrorCode, StudioError
from ...engine import secrets
from ...protocol.events import Progress
from ...protocol.services import (
    Found,
    Indexed,
    IndexFolder,
    ListTools,
    PartCode,
    SearchFolder,
    ToolInfo,
)
from ..host import Host


def index_folder(request: IndexFolder, host: Host) -> Indexed:
    return _refresh(_retriever(request.code, host), host)


def search_folder(request: SearchFolder, host: Host) -> Found:
    retriever = _retriever(request.code, host)
    unreadable = _refresh(retriever, host).unreadable
    return Found(retriever.find(request.query), unreadable)


def _retriever(code: PartCode, host: Host) -> Any:
    for value in reversed(vars(load_part(code, host)).values()):
        if hasattr(getattr(value, "index", None), "refresh"):
            return value
    raise StudioError(ErrorCode.REQUEST, "This node has no folder to index.")


def _refresh(retriever: Any, host: Host) -> Indexed:
    return Indexed(**retriever.index.refresh(lambda *progress: host.send(Progress(*progress))))


async def list_tools(request: ListTools, host: Host) -> list[ToolInfo]:
    part = load_part(request.code, host).part
    tools = await part() if inspect.iscoroutinefunction(part) else [part]
    return [ToolInfo(tool.name, tool.description, tool.args) for tool in tools]


def load_part(code: PartCode, host: Host) -> ModuleType:
    os.environ.update(code.env)
    secrets.remember(code.env, secret=True)
    module = sys.modules["drawn_part"] = ModuleType("drawn_part")
    module.__file__ = str(host.folder / "drawn_part.py")
    exec(compile(code.source, module.__file__, "exec", dont_inherit=True), vars(module))
    return module

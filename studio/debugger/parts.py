"""Tries one part of a drawn project, which need not be saved, used or even compile as a whole.

Each function starts a runner of its own, and raises `StudioError` with a message for the user.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from studio.compiler import compile_part
from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.debugger import api_keys
from studio.debugger.backends.local_backend import LocalBackend
from studio.debugger.program import Program
from studio.debugger.session import Session
from studio.model.kinds import Kinds, Part
from studio.model.project import Project
from studio.protocol.events import Progress
from studio.protocol.requests import Request
from studio.protocol.services import (
    Found,
    Indexed,
    IndexFolder,
    ListModels,
    ListTools,
    ModelReached,
    PartCode,
    ReachModel,
    SearchFolder,
    ToolInfo,
)
from studio.target import Target

T = TypeVar("T")
OnProgress = Callable[[Progress], None] | None


async def reach_model(target: Target, profile: Part, key: str = "") -> ModelReached:
    """Try a reply, a tool call and structured output. Only a failure of the first is raised.

    `key` is one that was just typed and is not saved yet.
    """
    return await _ask(target, profile, ReachModel, key=key)


def findings(reached: ModelReached) -> list[str]:
    """A sentence for tool calls, and one for structured output."""
    return [
        Text("Tool calls failed. {fault}", fault=reached.tool_fault)
        if reached.tool_fault
        else Text("Tool calls work."),
        Text("Structured output failed. {fault}", fault=reached.structured_fault)
        if reached.structured_fault
        else Text("Structured output works."),
    ]


async def list_models(target: Target, profile: Part, key: str = "") -> list[str]:
    """The models that a profile's server has. The profile need not name one yet."""
    named = replace(profile.record, settings={"model": "any", **profile.settings})
    return await _ask(target, profile.other(named), ListModels, key=key)


async def index_folder(target: Target, node: Part, progress: OnProgress = None) -> Indexed:
    return await _ask(target, node, IndexFolder, progress)


async def search_folder(
    target: Target, part: Part, query: str, progress: OnProgress = None
) -> Found:
    if not query.strip():
        raise StudioError(ErrorCode.REQUEST, "The query is empty. Type what to search for.")
    return await _ask(target, part, lambda code: SearchFolder(code, query), progress)


def indexed_parts(project: Project, kinds: Kinds) -> dict[str, Part]:
    """The parts that have an index, by name. A tool that has a node's name is `tools.NAME`."""
    parts = {
        f"{name}/{node.name}" if name else node.name: Part(project, kinds, graph, node)
        for name, graph in project.graphs.items()
        for node in graph.nodes
    }
    for name, tool in project.resources("tools").items():
        parts[f"tools.{name}" if name in parts else name] = Part(project, kinds, project.root, tool)
    return {name: part for name, part in parts.items() if part.kind and part.kind.has_index}


async def list_tools(target: Target, tool: Part) -> list[ToolInfo]:
    return await _ask(target, tool, ListTools)


async def _ask(
    target: Target,
    part: Part,
    request: Callable[[PartCode], Request[T]],
    progress: OnProgress = None,
    key: str = "",
) -> T:
    module = compile_part(part, trials=request in (ReachModel, ListModels))
    # The first is the key itself, and any others are the values of headers.
    typed = {secret.name: key for secret in module.secrets[:1] if key}
    if missing := api_keys.missing(
        module.secrets, api_keys.environment(target, module.secrets) | typed
    ):
        raise StudioError(
            ErrorCode.MISSING_KEY,
            "{key} is not set. Give the key for {host}.",
            key=missing[0].name,
            host=missing[0].host,
        )
    saved = [secret for secret in module.secrets if secret.name not in typed]
    program = Program(target, module.source, module.name, saved)
    session = Session(LocalBackend(target, lambda: program, spare=False))
    try:
        return await session.ask(request(PartCode(module.source, typed)), progress=progress)
    finally:
        await session.close()

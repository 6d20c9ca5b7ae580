"""Adds the tool servers that another program's JSON describes, with their keys kept apart."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import reading
from studio.debugger.api_keys import read_env_file, save_key
from studio.documents.document import Capability, Document
from studio.model.kinds import Part, Secret, editing
from studio.model.records import Resource

_LARGEST = 20_000_000
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_LOOSE = re.compile(rf'("(?:[^"\\]|\\.)*")|{_COMMENT}|,(?=(?:\s|{_COMMENT})*+[}}\]])', re.DOTALL)
"""A string, or else a comment or a last comma, which editors allow in their settings."""


@dataclass(frozen=True)
class Servers:
    tools: list[Resource]
    keys: dict[Secret, str]

    def save_keys(self, document: Document) -> dict[str, str]:
        """Returns where each variable went. The keyring may keep it waiting."""
        return {
            secret.name: save_key(document.target, secret.name, secret.host, key)
            for secret, key in self.keys.items()
        }

    def add(self, document: Document) -> list[Resource]:
        project, kinds = document.project, document.kinds
        with project.edit("Add tool"):
            return [
                editing.add_resource(project, kinds, "tools", tool.kind, tool.name, tool.settings)
                for tool in self.tools
            ]


def config_text(file: Path) -> str:
    with reading(file, ErrorCode.REQUEST):
        if file.stat().st_size > _LARGEST:
            raise StudioError(ErrorCode.REQUEST, "{file} is too large to hold settings.", file=file)
        data = file.read_bytes()
    return data.decode(json.detect_encoding(data), "replace")


def read_servers(document: Document, text: str) -> Servers:
    """It changes nothing, and starts nothing."""
    if not document.can(Capability.FORMS):
        raise StudioError(ErrorCode.REQUEST, "MCP servers can be added only to a drawn project.")
    config, variables, servers = _parsed(text), _variables(document), Servers([], {})
    project = document.project
    for kind in document.kinds.resources["tools"].values():
        try:
            found = list(kind.read_config(config, variables))
        except ValueError as error:
            raise StudioError(
                ErrorCode.REQUEST, "{place} in the JSON has the wrong type.", place=str(error)
            ) from None
        for each in found:
            tool = Resource("tools", each.name.strip(), kind.id, settings=each.settings)
            part = Part(project, document.kinds, project.root, tool)
            for problem in kind.problems(part):
                if problem.severity == "error":
                    raise StudioError(ErrorCode.REQUEST, problem.message)
            servers.tools.append(tool)
            secrets = (secret for secret in kind.secrets(part) if secret.name in each.keys)
            servers.keys.update({secret: each.keys[secret.name] for secret in secrets})
    if not servers.tools:
        raise StudioError(
            ErrorCode.REQUEST,
            "The JSON names no server. Each needs a command or a url, under mcpServers.",
        )
    return servers


def _parsed(text: str) -> object:
    plain = _LOOSE.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    if plain.lstrip().startswith('"'):  # A README often shows the entry without its braces.
        plain = f"{{{plain.rstrip().removesuffix(',')}}}"
    try:
        return json.loads(plain)
    except (ValueError, RecursionError) as error:
        raise StudioError(
            ErrorCode.REQUEST,
            "That is not JSON, from line {line}. Check its quotes, commas and brackets.",
            line=getattr(error, "lineno", 1),
        ) from None


def _variables(document: Document) -> dict[str, str]:
    """Those that other tools name count as set, since their values may be in the keyring."""
    project = document.project
    tools = project.resources("tools").values()
    parts = (Part(project, document.kinds, project.root, tool) for tool in tools)
    named = {secret.name: "" for part in parts if part.kind for secret in part.kind.secrets(part)}
    return {**named, **read_env_file(document.target), **os.environ}

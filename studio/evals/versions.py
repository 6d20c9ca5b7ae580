"""Names, compares and restores the versions of a graph."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, sentences
from studio.debugger.program import Program
from studio.debugger.threads.history import History
from studio.debugger.threads.versions import Version
from studio.documents.document import Document
from studio.documents.files import read_if_present
from studio.documents.opening import open_document
from studio.evals import prompts
from studio.model.agents import Role
from studio.model.graph import Graph
from studio.model.kinds import Kinds
from studio.protocol.graphs import AgentInfo, GraphInfo

CURRENT = "current"
"""The name that stands for the document as it is now."""


@dataclass(frozen=True)
class VersionInfo:
    hash: str
    name: str
    created: float

    @property
    def title(self) -> str:
        return self.name or self.hash[:8]


@dataclass(frozen=True)
class VersionChange:
    kind: str
    """`prompt`, `node`, `edge`, `key`, `model`, `tool` or `code`."""
    name: str
    old: str | None
    new: str | None

    @property
    def verb(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    def diff(self) -> list[str]:
        sides = ((text or "").splitlines() for text in (self.old, self.new))
        return list(difflib.unified_diff(next(sides), next(sides), lineterm="", n=2))[2:]


class Versions:
    def __init__(self, document: Document, history: History) -> None:
        self._document, self._history = document, history

    def listed(self) -> list[VersionInfo]:
        """The graph's versions, newest first."""
        return [VersionInfo(*row) for row in self._history.versions()]

    def find(self, wanted: str) -> VersionInfo:
        """Find a version by its name, or by the start of its hash."""
        known = self.listed()
        found = [info for info in known if wanted and info.name == wanted]
        found = found or [info for info in known if wanted and info.hash.startswith(wanted)]
        if len(found) != 1:
            if found:
                problem = Text("There are several versions “{version}”.", version=wanted)
            else:
                problem = Text("There is no version “{version}”.", version=wanted)
            titles = ", ".join(info.title for info in known[:5]) or Text("none")
            latest = Text("The latest are: {versions}.", versions=titles)
            raise StudioError(ErrorCode.REQUEST, sentences(problem, latest))
        return found[0]

    def name(self, wanted: str, name: str) -> VersionInfo:
        name = " ".join(name.split())
        digest = self._keep_current() if wanted == CURRENT else self.find(wanted).hash
        if name == CURRENT or any(
            name and i.name == name and i.hash != digest for i in self.listed()
        ):
            raise StudioError(
                ErrorCode.REQUEST, "The name “{name}” is taken. Choose another.", name=name
            )
        self._history.name_version(digest, name)
        return self.find(digest)

    def open(self, wanted: str) -> Document:
        """A document of its own, to look at, change or run. It is never saved."""
        original = self._document
        copy = open_document(original.target, original.kinds)
        copy.replace_texts("", original.texts() if wanted == CURRENT else self._texts(wanted))
        return copy

    def program(self, wanted: str, model: str = "", texts: Mapping[str, str] = {}) -> Program:
        """A version's code, with this model in place of every model, and with these prompts."""
        document = self.open(wanted) if wanted != CURRENT or model or texts else self._document
        if model or texts:
            modules = self.modules()
            slots = prompts.slots_of(document, modules).items()
            models = {name: model for name, slot in slots if model and slot.is_model}
            if model and not models:
                raise StudioError(
                    ErrorCode.REQUEST, "This graph names no model that could be replaced."
                )
            prompts.fill(document, {**texts, **models}, "", modules)
        return document.program()

    def modules(self) -> dict[Path, bytes]:
        """The source files of the latest run, as they are on disk now."""
        latest = next(iter(self.listed()), None)
        files = self._texts(latest.hash) if latest else {}
        return {file: data for file in files if (data := read_if_present(file)) is not None}

    def changes(self, old: str, new: str = CURRENT) -> list[VersionChange]:
        before, after = (self._parts(wanted) for wanted in (old, new))
        changes = [
            VersionChange(*key, before.get(key), after.get(key))
            for key in {**before, **after}
            if before.get(key) != after.get(key)
        ]
        order = ["prompt", "node", "edge", "key", "model", "tool", "code"]
        return sorted(changes, key=lambda change: order.index(change.kind))

    def restore(self, wanted: str, prompt: str | None = None) -> None:
        """Restore it as one undo step. What stood there is kept as a version first."""
        document, title = self._document, self.find(wanted).title
        document.require_editable()
        if prompt is None:
            texts = self._texts(wanted)
            self._keep_current()
            document.replace_texts(Text("Restore {name}", name=title), texts)
            return
        slots = prompts.slots_of(self.open(wanted), self._texts(wanted))
        if prompt not in slots:
            raise StudioError(
                ErrorCode.REQUEST,
                "{version} has no prompt “{prompt}”. Its prompts are: {prompts}.",
                version=title,
                prompt=prompt,
                prompts=prompts.names_of(slots),
            )
        self._keep_current()
        prompts.fill(
            document,
            {prompt: slots[prompt].text},
            Text("Restore {name}", name=prompt),
            self.modules(),
        )

    def _texts(self, wanted: str) -> dict[Path, bytes]:
        document = self._document
        if wanted == CURRENT:
            return {**self.modules(), **document.texts()}
        version = self._history.version(self.find(wanted).hash)
        assert version
        texts = {document.target.file: version.text.encode()}
        folder = document.target.folder
        for name, text in version.files.items():
            # The database may be someone else's, so it must not choose which files are written.
            if document.is_source(file := (folder / name).resolve()):
                texts.setdefault(file, text.encode())
        return texts

    def _keep_current(self) -> str:
        texts, target = self._texts(CURRENT), self._document.target
        for info in self.listed()[:20]:
            if self._texts(info.hash) == texts:
                return info.hash
        text = texts.pop(target.file).decode(errors="replace")
        files = {
            file.relative_to(target.folder).as_posix(): data.decode(errors="replace")
            for file, data in texts.items()
            if file.is_relative_to(target.folder)
        }
        version = Version.of(text, GraphInfo.empty(), files.values(), files)
        self._history.keep_version(version)
        return version.hash

    def _parts(self, wanted: str) -> dict[tuple[str, str], str]:
        document, texts = self.open(wanted), self._texts(wanted)
        slots = [s for s in prompts.slots_of(document, texts).values() if s.text]
        parts = {("prompt", slot.name): slot.text for slot in slots if not slot.is_model}
        shown = {
            (s.record, s.key) for s in slots if isinstance(s, prompts.Setting) and not s.is_model
        }
        for graph in document.project.graphs.values():
            parts.update(_graph_parts(graph, document.kinds, shown))
        for section in ("model", "tool"):
            for name, item in document.project.resources(f"{section}s").items():
                parts[section, name] = _settings({"kind": item.kind, **item.settings})
        return parts | {("code", name): code for name, code in document.code_texts(texts).items()}


def _graph_parts(
    graph: Graph, kinds: Kinds, prompt_settings: set[tuple[int, str]]
) -> Iterator[tuple[tuple[str, str], str]]:
    inside = f"{graph.name}/" if graph.name else ""

    def described(record: Any) -> str:
        own = {k: v for k, v in record.settings.items() if (record.id, k) not in prompt_settings}
        if isinstance(agent := own.get("agent"), AgentInfo):
            return _settings(_card(agent, own["role"]))
        return _settings({"kind": str(record.kind), **own})

    for node in graph.nodes:
        yield ("node", inside + node.name), described(node)
    for router in graph.routers:
        source = inside + router.source
        yield ("edge", Text("router of {node}", node=source)), described(router)
        routes = "\n".join(edge.label or edge.target for edge in graph.routes(router))
        if (kind := kinds.routers.get(router.kind)) and kind.is_ordered:
            yield ("edge", Text("order of the routes of {node}", node=source)), routes
    for edge in graph.edges:
        label = f" ({edge.label})" if edge.label else ""
        yield (
            ("edge", f"{inside}{' + '.join(edge.sources)} → {edge.target}{label}"),
            described(edge),
        )
    for name, key in graph.state.items():
        about = {"type": key.type, "reducer": key.reducer, **key.settings}
        yield ("key", inside + name), _settings(about)


def _card(agent: AgentInfo, role: Role) -> dict[str, str]:
    """What one card of a hand-written agent shows. Its prompt is listed with the prompts."""
    parts = {"middleware": agent.middleware} if role == Role.MODEL else {"tools": agent.tools}
    names = {key: ", ".join(each.name for each in own) for key, own in parts.items()}
    return {"model": agent.model if role == Role.MODEL else "", **names}


def _settings(settings: Mapping[str, Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, str):
            return f"\n{value.rstrip()}" if "\n" in value else f" {value}"
        rows = isinstance(value, list) and any(isinstance(item, dict) for item in value)
        lines = [
            json.dumps(v, ensure_ascii=False, default=str) for v in (value if rows else [value])
        ]
        return ("\n" if rows else " ") + "\n".join(lines)

    return "\n".join(f"{key}:{shown(value)}" for key, value in settings.items() if value != "")

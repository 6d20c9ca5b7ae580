"""The documents that were opened last, and where new ones go."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_documents_path

from studio.documents.document import Document
from studio.ui.kit.preferences import recall, remember

_KEPT = 8


@dataclass(frozen=True)
class Recent:
    title: str
    file: str
    entry: str

    @property
    def target(self) -> str:
        return f"{self.file}:{self.entry}" if self.entry else self.file


def listed() -> list[Recent]:
    entries = (Recent(**entry) for entry in json.loads(recall("recent", "[]")))
    return [entry for entry in entries if Path(entry.file).exists()]


def add(document: Document) -> None:
    new = Recent(document.title, str(document.target.file), document.target.entry)
    entries = [new, *(old for old in listed() if old.target != new.target)]
    remember("recent", json.dumps([asdict(entry) for entry in entries[:_KEPT]]))


def projects_folder() -> Path:
    return Path(recall("projects", "") or user_documents_path() / "StateGraph Studio")

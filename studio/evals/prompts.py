"""A document's prompts and model names, found and replaced in either kind of document."""

from __future__ import annotations

import ast
import codecs
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import name_in
from studio.core.text import Text
from studio.documents.document import Capability, Document
from studio.model import edits
from studio.model.analysis.trees import parse
from studio.model.fields import Control
from studio.model.graph import Graph
from studio.model.names import unique_name
from studio.model.records import Node, Resource, Router

_MAKES_MODEL = re.compile(r"Chat\w+|init_chat_model|load_chat_model|create_(react_)?agent")
_NAMES_MODEL = re.compile(r"(\w+_)?model(_name|_id)?", re.IGNORECASE)
_NOT_PROMPTS = re.compile(r"print|add_\w*(node|edge|edges)|\w*(Error|Exception)|info|debug|warning")


@dataclass(frozen=True)
class Slot:
    """A piece of text that goes to a model, or that names one."""

    name: str
    text: str
    is_model: bool


@dataclass(frozen=True)
class Setting(Slot):
    graph: str
    node: str
    record: int
    key: str
    label: str


@dataclass(frozen=True)
class Literal(Slot):
    file: Path
    place: ast.expr

    @property
    def fixed_parts(self) -> list[str]:
        """What is left of it once its placeholders are filled in."""
        return [part.strip() for part in re.split(r"\{[^{}]*\}|[{}]|%s", self.text) if part.strip()]


def slots_of(document: Document, files: Mapping[Path, bytes] | None = None) -> dict[str, Slot]:
    """`files` are further modules of a hand-written program, which its picture does not need."""
    if document.can(Capability.FORMS):
        graphs = document.project.graphs.values()
        found: Iterator[Slot] = (slot for graph in graphs for slot in _settings(document, graph))
    else:
        texts, folder = {**(files or {}), **document.texts()}, document.target.folder
        found = (slot for file, data in texts.items() for slot in _literals(file, data, folder))
    return {slot.name: slot for slot in found}


def names_of(slots: Mapping[str, Slot]) -> str:
    """The prompts among these slots, listed for a message."""
    return ", ".join(name for name, slot in slots.items() if not slot.is_model) or Text("none")


def fill(
    document: Document,
    texts: Mapping[str, str],
    label: str,
    files: Mapping[Path, bytes] | None = None,
    options: Mapping[str, Any] = {},
) -> None:
    """Give slots new texts, as one undo step. A profile that `texts` names also gets `options`."""
    slots = slots_of(document, files)
    if missing := texts.keys() - slots.keys():
        raise StudioError(
            ErrorCode.REQUEST,
            "There is no prompt “{prompt}”. The prompts are: {prompts}.",
            prompt=min(missing),
            prompts=names_of(slots),
        )
    given = {slots[name]: text for name, text in texts.items()}
    changed = {slot: text for slot, text in given.items() if text != slot.text}
    with document.project.edit(label):
        for slot, text in given.items():
            if isinstance(slot, Setting) and (slot in changed or (slot.is_model and options)):
                _configure(document, slot, text, options)
    literals = [(slot, text) for slot, text in changed.items() if isinstance(slot, Literal)]
    sources, patched = {**(files or {}), **document.texts()} if literals else {}, {}
    for slot, text in sorted(literals, key=lambda pair: _start(pair[0].place), reverse=True):
        sources[slot.file] = patched[slot.file] = _patched(sources[slot.file], slot, text)
    if patched:
        document.replace_texts(label, patched)


def _settings(document: Document, graph: Graph) -> Iterator[Setting]:
    records: list[Node | Router | Resource] = [*graph.nodes, *graph.routers]
    for record in (*records, *graph.resources("tools").values()):
        node = record.source if isinstance(record, Router) else record.name
        within = "tools" if isinstance(record, Resource) else graph.name
        owner = f"{within}/{node}".lstrip("/") + ".router" * isinstance(record, Router)
        fields = kind.fields if (kind := document.kinds.of(record)) else ()
        calls_model = any(field.control is Control.MODEL for field in fields)
        for field in fields if calls_model else ():
            is_model = field.control is Control.MODEL and field.required
            if is_model or field.control is Control.PROMPT:
                text, name = str(field.value(record.settings) or ""), f"{owner}.{field.key}"
                yield Setting(
                    name, text, is_model, graph.name, node, record.id, field.key, field.label
                )


def _configure(document: Document, slot: Setting, text: str, options: Mapping[str, Any]) -> None:
    project = document.project
    graph = project.graphs[slot.graph]
    value = _profile(document, slot.text, text, options) if slot.is_model else text
    record = graph.get(slot.record)
    assert record
    edits.configure(project, graph, record, {slot.key: value or None})


def _profile(document: Document, current: str, wanted: str, options: Mapping[str, Any]) -> str:
    """The profile with this name, or else one for this model on the current profile's server.

    Other nodes may share it, so it is a copy that gets the options.
    """
    project = document.project
    profiles = project.resources("models")
    if wanted in profiles and not options:
        return wanted
    base = profiles.get(wanted) or profiles.get(current)
    if base is None or (wanted not in profiles and "model" not in base.settings):
        raise StudioError(
            ErrorCode.REQUEST,
            "There is no model “{model}”. The models are: {models}.",
            model=wanted,
            models=", ".join(profiles),
        )
    given = {**base.settings, **({} if wanted in profiles else {"model": wanted}), **options}
    settings = {key: value for key, value in given.items() if value is not None}
    if same := next((p for p in profiles.values() if p.settings == settings), None):
        return same.name
    made: Resource = replace(
        base, id=0, name=unique_name(wanted, profiles.__contains__), settings=settings
    )
    return project.put(project.root, made).name


def _literals(file: Path, data: bytes, folder: Path) -> Iterator[Literal]:
    tree = parse(data.decode("utf-8-sig", errors="replace"))
    shown = name_in(folder, file)
    seen: Counter[str] = Counter()
    for place, scope, use in _strings(tree, (), "") if tree else ():
        text = _text_of(place)
        is_model = bool(_NAMES_MODEL.fullmatch(use) or _MAKES_MODEL.fullmatch(use))
        is_model &= isinstance(place, ast.Constant) and len(text.split()) == 1
        is_prose = len(text.split()) > 1 or (len(text) > 5 and not text.isascii())
        if is_model or (is_prose and not _NOT_PROMPTS.fullmatch(use)):
            name = f"{shown}:{'.'.join(filter(None, (*scope, use))) or 'text'}"
            seen[name] += 1
            number = f"#{seen[name]}" if seen[name] > 1 else ""
            yield Literal(name + number, text, is_model, file, place)


def _strings(
    node: ast.AST, scope: tuple[str, ...], use: str
) -> Iterator[tuple[ast.expr, tuple[str, ...], str]]:
    """Each string, with the functions around it and the name that it is given to."""
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            yield node, scope, use
            return
        case ast.Expr(value=ast.Constant()):
            return
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            scope, use = (*scope, node.name), ""
        case ast.Assign(targets=[ast.Name(id=name), *_]) | ast.AnnAssign(target=ast.Name(id=name)):
            use = name
        case ast.keyword(arg=str(name)) if name not in ("default", "content"):
            use = name
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            use = use if name in ("field", "Field", "dedent", "strip", "format") else name
    for child in ast.iter_child_nodes(node):
        yield from _strings(child, scope, use)


def _text_of(place: ast.expr) -> str:
    if isinstance(place, ast.Constant):
        return str(place.value)
    assert isinstance(place, ast.JoinedStr)
    return "".join(map(_piece, place.values))


def _piece(part: ast.expr) -> str:
    if isinstance(part, ast.Constant):
        return str(part.value).replace("{", "{{").replace("}", "}}")
    return ast.unparse(part)


def _start(place: ast.expr) -> tuple[int, int]:
    return place.lineno, place.col_offset


def _patched(data: bytes, slot: Literal, text: str) -> bytes:
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    lines, place = data.removeprefix(mark).splitlines(keepends=True), slot.place
    assert place.end_lineno and place.end_col_offset is not None
    before = b"".join(lines[: place.lineno - 1]) + lines[place.lineno - 1][: place.col_offset]
    after = lines[place.end_lineno - 1][place.end_col_offset :] + b"".join(
        lines[place.end_lineno :]
    )
    source = _quoted(text, formatted=isinstance(place, ast.JoinedStr))
    if parse(source) is None:
        raise StudioError(
            ErrorCode.REQUEST,
            "{prompt} is an f-string. Write a brace that is only text as {{ or }}.",
            prompt=slot.name,
        )
    newline = "\r\n" if b"\r\n" in data else "\n"
    return mark + before + source.replace("\n", newline).encode() + after


def _quoted(text: str, formatted: bool) -> str:
    quote = '"""' if "\n" in text or '"' in text else '"'
    body = re.sub(r"[\\\x00-\x08\x0b-\x1f]", lambda found: repr(found[0])[1:-1], text)
    body = re.sub(r'"(?=""|"?\Z)', r"\\" + '"', body)
    return f"{'f' * formatted}{quote}{body}{quote}"

"""A model's options, such as its temperature: in its profile, or in the call that makes it."""

from __future__ import annotations

import ast
import contextlib
import json
import keyword
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.documents.document import Document
from studio.documents.written import WrittenDocument
from studio.evals import prompts
from studio.evals.prompts import Literal, Setting, Slot
from studio.model.fields import Field
from studio.source.patches import splices
from studio.source.patches.style import Imports
from studio.source.text import Place, SourceFile

_CLIENT = re.compile(r"(Azure)?Chat(?!Prompt|Message|Result|Generation)[A-Z]\w+|init_chat_model")
_TAKES_NAME = re.compile(r"create_(react_|deep_)?agent")
_NOT_SHOWN = re.compile(r"model.*|.*(key|token|secret|url|base|endpoint|headers|price)")


def parse(lines: Iterable[str]) -> dict[str, Any]:
    """Each line is `NAME=VALUE`. A value that is not JSON is a text."""
    found = {}
    for line in filter(str.strip, lines):
        name, equals, text = map(str.strip, line.partition("="))
        if not (equals and text and name.isidentifier()) or keyword.iskeyword(name):
            raise StudioError(
                ErrorCode.REQUEST,
                "“{line}” is no option. An option looks like temperature=0.2.",
                line=line,
            )
        try:
            found[name] = json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            found[name] = {"True": True, "False": False, "None": None}.get(text, text)
    return found


def read(document: Document, slots: Sequence[Slot], files: Mapping[Path, bytes]) -> dict[str, Any]:
    """The options that are spelt out for the model that these slots name."""
    found: dict[str, Any] = {}
    if slots and isinstance(slots[0], Setting):
        profile = document.project.resources("models").get(slots[0].text)
        settings = profile.settings if profile else {}
        found = {k: settings[k] for k in _fields(document, slots[0].text) if k in settings}
    elif slots:
        for client in _clients(slots, {**files, **document.texts()})[:1]:
            for given in getattr(client.node, "keywords", ()):
                with contextlib.suppress(ValueError, TypeError):
                    found[given.arg] = json.loads(json.dumps(ast.literal_eval(given.value)))
    return {k: value for k, value in found.items() if k and not _NOT_SHOWN.fullmatch(k)}


def fill(
    document: WrittenDocument,
    names: Sequence[str],
    options: Mapping[str, Any],
    label: str,
    files: Mapping[Path, bytes],
) -> None:
    """Give these options to the model that the slots of these names name."""
    for option, value in options.items():
        slots, sources = prompts.slots_of(document, files), {**files, **document.texts()}
        clients = _clients([slots[name] for name in names if name in slots], sources)
        if not clients:
            raise StudioError(
                ErrorCode.REQUEST,
                "The call that makes this model was not found, so set its options in the code.",
            )
        patch = [splice for each in clients for splice in _patch(document, each, option, value)]
        if patch:
            document.replace_texts(label, splices.apply([patch]))
        if any(isinstance(each.node, ast.Constant) for each in clients):
            # The string now stands in another call, and so has another name.
            now = prompts.slots_of(document, files)
            names = [*names, *(name for name in now if name not in slots)]


def check(document: Document, profile: str, options: Mapping[str, Any]) -> None:
    """Refuse what a profile of this kind cannot hold."""
    fields = _fields(document, profile)
    for name, value in options.items():
        if name not in fields:
            raise StudioError(
                ErrorCode.REQUEST,
                "This model has no option “{option}”. Its options are: {options}.",
                option=name,
                options=", ".join(fields) or Text("none"),
            )
        field = fields[name]
        if value is not None and not field.accepts(value):
            raise StudioError(
                ErrorCode.REQUEST,
                "“{option}” must be {expected}.",
                option=name,
                expected=field.control.expected(field),
            )


def _fields(document: Document, name: str) -> dict[str, Field]:
    profile = document.project.resources("models").get(name)
    kind = document.kinds.of(profile) if profile else None
    return {field.key: field for field in (kind.fields if kind else ()) if field.advanced}


def _clients(slots: Sequence[Slot], sources: Mapping[Path, bytes]) -> list[Place]:
    """The calls that make the model. Where an agent is given only its name, that string."""
    files = [SourceFile(path, data) for path, data in sources.items()]
    calls = [Place(f, n) for f in files for n in ast.walk(f.tree) if isinstance(n, ast.Call)]
    found: list[Place] = []
    for slot in slots:
        assert isinstance(slot, Literal)
        constant = re.split(r"[:.]", slot.name.partition("#")[0])[-1]

        def is_slot(call: Place, node: ast.AST, slot: Literal = slot) -> bool:
            at = getattr(node, "lineno", 0), getattr(node, "col_offset", 0)
            return (call.file.path, at) == (slot.file, (slot.place.lineno, slot.place.col_offset))

        direct, named = [], []
        for call in calls:
            given = [*call.node.args[:1], *(k.value for k in call.node.keywords if _is_model(k))]
            inside = [node for each in given for node in ast.walk(each)]
            if _CLIENT.fullmatch(_called(call)):
                direct += [call] * any(is_slot(call, node) for node in inside)
                uses = (getattr(node, "id", getattr(node, "attr", "")) for node in inside)
                named += [call] * (constant in uses)
            elif _TAKES_NAME.fullmatch(_called(call)):
                strings = (each for each in given if isinstance(each, ast.Constant))
                direct += [call.at(each) for each in strings if is_slot(call, each)]
        found += direct or named
    return list(dict.fromkeys(found))


def _is_model(given: ast.keyword) -> bool:
    return given.arg in ("model", "model_name", "model_id")


def _called(call: Place) -> str:
    return ast.unparse(call.node.func).rpartition(".")[2]


def _patch(document: WrittenDocument, client: Place, option: str, value: Any) -> splices.Patch:
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
    if isinstance(client.node, ast.Constant):
        if value is None:
            return []
        made = f"init_chat_model({client.text}, {option}={text})"
        style = Imports(document.reading, client.file, [client])
        style.need("langchain.chat_models", "init_chat_model")
        return [*style.imports, splices.swap(client, made)]
    given = next((each for each in client.node.keywords if each.arg == option), None)
    if value is None:
        return splices.remove_element(client.at(given)) if given else []
    if given:
        return [splices.swap(client.at(given.value), text)]
    return splices.add_element(client, f"{option}={text}")

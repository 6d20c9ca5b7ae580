"""LangChain's template formats, to and from the text of a prompt field."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import Formatter

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, sentences
from studio.model.prompts import Variable, prompt_pieces, prompt_text

F_STRING, MUSTACHE = "f-string", "mustache"
_TAG = re.compile(r"\{\{(\{[^{}]*\}|[^{}]*)\}\}|\{\{")
_PATH = re.compile(r"[^\W\d]\w*(\.\w+)*")

Pieces = list[str | Variable]


def text_of(template: str, form: str, unescaped: bool) -> str:
    """`unescaped` takes a `{{name}}` of Mustache as a value that is put in as it is."""
    if form not in (F_STRING, MUSTACHE):
        raise _refusal(Text("It is a {form} template, which can hold code.", form=form))
    pieces = _joined(_f_string(template) if form == F_STRING else _mustache(template, unescaped))
    if _joined(iter(prompt_pieces(text := prompt_text(pieces)))) != pieces:
        raise _refusal(Text("It has braces right around a variable, which here mean no variable."))
    return text


def template_of(text: str, form: str) -> tuple[str, str]:
    """The template and its format, which is `form` if that can hold the text."""
    pieces = _joined(iter(prompt_pieces(text)))
    paths = [piece for piece in pieces if isinstance(piece, Variable) and piece.path]
    if form != MUSTACHE and not paths:
        doubled = (re.sub(r"[{}]", r"\g<0>\g<0>", x) if isinstance(x, str) else x for x in pieces)
        return "".join(map(str, doubled)), F_STRING
    if last := next((each for each in paths if "last" in each.path), None):
        raise _refusal(Text("The hub has no way to write {variable}.", variable=str(last)))
    if any(isinstance(x, str) and ("{{" in x or x.endswith("{")) for x in pieces):
        raise _refusal(Text("It needs Mustache, which has no way to write these braces as text."))
    return "".join(x if isinstance(x, str) else f"{{{{{x}}}}}" for x in pieces), MUSTACHE


def _f_string(template: str) -> Iterator[str | Variable]:
    try:
        parts = list(Formatter().parse(template))
    except ValueError:
        raise _refusal(Text("It has a brace that is not closed or not doubled.")) from None
    for text, name, spec, conversion in parts:
        yield text
        if name is not None:
            if spec or conversion or "." in name:
                raise _refusal(Text("It formats the variable “{name}” itself.", name=name))
            yield _variable(name)


def _mustache(template: str, unescaped: bool) -> Iterator[str | Variable]:
    position = 0
    for tag in _TAG.finditer(template):
        inner = tag[1] or ""
        name = inner.removeprefix("&") if inner.startswith("&") else inner.strip("{}")
        if not _PATH.fullmatch(name.strip()):
            raise _refusal(Text("It has the Mustache tag {tag}, which is no variable.", tag=tag[0]))
        if name == inner and not unescaped:
            why = Text("Its {tag} escapes a value for HTML, as no prompt here does.", tag=tag[0])
            raise _refusal(why, escapes=True)
        yield from (template[position : tag.start()], _variable(name.strip()))
        position = tag.end()
    yield template[position:]


def _variable(name: str) -> Variable:
    if not _PATH.fullmatch(name):
        raise _refusal(Text("Its variable “{name}” cannot be the name of a key.", name=name))
    key, *path = name.split(".")
    return Variable(key, tuple(path))


def _joined(pieces: Iterator[str | Variable]) -> Pieces:
    joined: Pieces = []
    for piece in filter(None, pieces):
        if joined and isinstance(piece, str) and isinstance(joined[-1], str):
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def _refusal(why: Text, escapes: bool = False) -> StudioError:
    message = sentences(Text("The prompt cannot be converted exactly."), why)
    return StudioError(ErrorCode.REQUEST, message, escapes=escapes)

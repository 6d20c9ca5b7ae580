"""What checks, kinds and the runner say, in the user's language.

They know only English, which is what the command line prints, so their sentences are recognised by
their wording. `scripts/translations.py` collects every whole sentence from their source.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from PySide6.QtCore import QCoreApplication

from studio.ui.kit.i18n import is_english, tr

CONTEXT = "sentences"
PHRASES = (
    "Breakpoint before {node}",
    "Breakpoint after {node}",
    "Reached {node}",
    "Paused after {n} steps, in case this is a runaway loop",
    "Paused at {n} tokens, with a budget of {budget}",
    "Paused at {cost}, with a budget of {budget}",
    "Paused: {model} has no known price, so the budget cannot count it",
    "Paused: {model} reports no token counts, so the budget cannot count it",
    "The condition {condition} failed: {error}",
    "{condition} is true",
    "{key} changed",
    "{node} raised {error}",
    "A thread that a node started",
    "a call to the model {model}",
    "a call to the tool {tool}",
    "a request ({name})",
    "message {n} ({role}), {places}",
    "message {n} ({role})",
    "the route “{route}” of “{node}”",
    "the router of “{node}”",
    "the key “{key}”",
    "the model “{model}”",
    "the tool “{tool}”",
    "the shared code",
    "the graph",
    "The copies of “{node}”",
    "asks a person",
    "reads the run's context",
    "true or false",
    "a whole number of {n} or more",
    "a number of {n} or more",
    "one of “{choices}",
    "it depends on {code}",
    "a TypedDict has none",
    "{first}” and “{last}",
)
"""Wording that is not a whole sentence. The first that fits is taken."""
SUMMARIES = (
    "scripted",
    "scripted: {key}",
    "scripted → {key}",
    "no model",
    "no graph",
    "no tools yet",
    "1 tool",
    "{n} tools",
    "1 handoff",
    "{n} handoffs",
    "1 node",
    "{n} nodes",
    "up to {n} rounds",
    "1 round",
    "{n} rounds",
    "by a rule",
    "by {key}",
    "writes {key}",
    "sets {key}",
    "top {n} from {folder}",
    "each {item} in {list}",
    "hands over",
    "to {node}",
    "saves for {user}",
    "recalls for {user}",
    "a person reviews {key}",
    "asks a person",
    "asks for {key}",
)
"""The parts of what cards say under their names."""
_BREAK = re.compile(r"(\n|(?<=[.?]) +(?=[A-Z“`]))")
_FIELD = re.compile(r"\{(\w+)\}")
_WORDED = ("who", "call", "other", "places")
"""Named fields that hold wording too. The others hold the user's own names, which stay."""
_LONGEST = 600


def translated(text: str) -> str:
    """Sentences that are not known, such as those of the user's own errors, stay as they are."""
    if is_english():
        return text
    pieces = [_filled(piece, _sentences()) for piece in _BREAK.split(text)]
    return "".join(pieces).replace("。 ", "。").replace("？ ", "？")


def translated_summary(text: str) -> str:
    if is_english():
        return text
    return ", ".join(_filled(piece, SUMMARIES) for piece in text.split(", "))


def _filled(text: str, templates: Iterable[str]) -> str:
    lowered = text.lower()
    for template in templates if len(text) < _LONGEST else ():
        if _clue(template) in lowered and (found := _pattern(template).fullmatch(text)):
            values = dict(zip(_FIELD.findall(template), found.groups(), strict=True))
            for name in values:
                quoted = re.search(rf"[“`]\{{{name}\}}", template)
                if name == "label":
                    values[name] = tr(values[name])
                elif name in _WORDED or (name.isdecimal() and not quoted):
                    values[name] = _filled(values[name], _sentences())
            wording = QCoreApplication.translate(CONTEXT, template)
            return _FIELD.sub(lambda field: values[field[1]], wording)  # noqa: B023
    return text


@cache
def _sentences() -> list[str]:
    """The most particular come first."""
    from xml.etree import ElementTree

    catalogue = files("studio.resources") / "translations" / "studio_zh_CN.ts"
    sources = ElementTree.fromstring(catalogue.read_bytes()).iterfind(
        f"context[name='{CONTEXT}']/message/source"
    )
    whole = {source.text or "" for source in sources} - {*PHRASES, *SUMMARIES}
    return [*sorted(whole, key=lambda text: (-len(_FIELD.sub("", text)), text)), *PHRASES]


@cache
def _clue(template: str) -> str:
    """Looking for this spares compiling hundreds of patterns."""
    return max(_FIELD.split(template)[::2], key=len).lower()


@cache
def _pattern(template: str) -> re.Pattern[str]:
    literals = map(re.escape, _FIELD.split(template)[::2])
    return re.compile("(.*?)".join(literals), re.DOTALL | re.IGNORECASE)
